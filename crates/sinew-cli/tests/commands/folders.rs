use crate::desk::Desk;

#[test]
fn a_bad_file_stops_no_other_and_the_status_tells() {
    for (line, format) in [
        ("convert . -o out", "sinew"),
        ("convert . -o out --format glb", "glb"),
        ("bbmod . out", "bbmod"),
    ] {
        let desk = Desk::new();
        std::fs::remove_file(desk.path("mannequin.glb")).unwrap();
        std::fs::create_dir(desk.path("out")).unwrap();
        desk.write("broken.FBX", "Kaydara FBX Binary");
        desk.write("notes.txt", "no model");
        let (_, messages) = desk.run(line, 1);
        assert!(
            messages.contains("broken.FBX: ") && messages.contains("1 of 3 files"),
            "{messages}"
        );
        assert!(
            ["arm", "mannequin"]
                .iter()
                .all(|stem| desk.path(&format!("out/{stem}.{format}")).is_file())
        );
    }
}

#[test]
fn converting_a_folder_again_gives_the_same_files() {
    let desk = Desk::new();
    std::fs::remove_file(desk.path("mannequin.fbx")).unwrap();
    for line in ["convert .", "bbmod ."] {
        desk.run(line, 0);
        let first = (desk.listing(), desk.read("arm.sinew"));
        desk.run(line, 0);
        assert_eq!((desk.listing(), desk.read("arm.sinew")), first);
    }
}

#[test]
fn two_models_of_one_name_do_not_overwrite_each_other() {
    let desk = Desk::new();
    let (_, messages) = desk.run("convert . -o out", 1);
    assert!(
        messages
            .replace('\\', "/")
            .contains("mannequin.glb: out/mannequin.sinew is ./mannequin.fbx's"),
        "{messages}"
    );
}

#[test]
fn a_model_in_the_format_that_is_written_is_converted_into_another_folder() {
    let desk = Desk::new();
    std::fs::remove_file(desk.path("mannequin.fbx")).unwrap();
    desk.run("convert . -o out --format glb", 0);
    assert!(desk.path("out/mannequin.glb").is_file());
}
