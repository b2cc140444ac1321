//! What the demo's two-layer controller takes as it comes, with no room reserved.

use sinew::{Buffers, Controller, Skinning};

#[test]
fn it_takes_under_1536_bytes_and_ten_minutes_of_play_allocate_nothing() {
    let hero = sinew_mannequin::asset();
    let source = sinew_machine::load_text(&sinew_mannequin::CONTROLLER).unwrap();
    let machine = source.machine();
    let mut controller = Controller::new(&hero, machine).unwrap();
    let bytes = allocation_counter::measure(|| drop(Box::new(controller.clone()))).bytes_total;
    println!("{bytes} bytes");
    assert!(bytes < 1536, "{bytes}");

    let triggers = ["JUMP", "ATTACK"].map(|name| machine.trigger(name).unwrap());
    let crouch = machine.flag("CROUCH").unwrap();
    let speed = machine.float("speed").unwrap();
    let mut buffers = Buffers::new(&hero, Skinning::DualQuat);
    let mut rng = fastrand::Rng::with_seed(1);
    let played = allocation_counter::measure(|| {
        for _ in 0..36_000 {
            match rng.u8(..40) {
                index @ 0..2 => controller.trigger(triggers[usize::from(index)]),
                2 => controller.set_flag(crouch, rng.bool()),
                3 => controller.set_float(speed, f32::from(rng.u8(..4))).unwrap(),
                _ => {}
            }
            controller.update(1.0 / 60.0).unwrap();
            controller.evaluate(&mut buffers);
        }
    });
    assert_eq!(played.count_total, 0);
}
