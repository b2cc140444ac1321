use crate::desk::Desk;

#[test]
fn the_report_has_every_workload() {
    let report = Desk::new().json("bench --characters 3 --seconds 0 --simd scalar");
    assert_eq!((&report["simd"], &report["joints"]), (&"scalar".into(), &23.into()));
    for workload in ["sample", "seek", "play", "blend3", "copy"] {
        assert!(report["ns_per_character"][workload].is_f64(), "{workload}");
    }
}

#[test]
fn only_the_named_workloads_run() {
    let report = Desk::new().json("bench --characters 3 --seconds 0 --only play,linear");
    let names =
        |group: &str| report[group].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(
        [names("ns_per_character"), names("ns_per_vertex"), names("ns_per_solve")].concat(),
        ["play", "linear"]
    );
}
