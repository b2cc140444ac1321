use sinew::machine::Transition;

use super::*;

/// `A` chains to `B` on a press in its range `Cancel`, which is from 0.3 to 0.6 s.
fn combo(asset: &Asset, speed: f32) -> sinew::Result<Controller> {
    let (mut definition, [jab, cross]) = layer_of(["A", "B"]);
    definition[LayerId::BASE].states[0] = State::clip("A", "A").once().speed(speed);
    let condition = definition.trigger("PRESS", 0.1) & definition.range("Cancel");
    definition.transition(Transition::new(jab, cross).when(condition).inertial(0.1));
    let asset = asset.to_builder().machine(Machine::new(definition)?).build()?;
    let asset = Asset::from_bytes(&asset.to_bytes()?)?;
    Controller::new(&asset, &asset.machines()[0])
}

fn with_cancel_window() -> Asset {
    let asset = ramps();
    let clips = asset.clips().iter().map(|clip| clip.with_range("Cancel", 0.3..0.6).unwrap());
    asset.to_builder().set_clips(clips).build().unwrap()
}

/// When the second clip starts, for a press at this time.
fn chains_at(speed: f32, press: f64) -> Option<f64> {
    let mut controller = combo(&with_cancel_window(), speed).unwrap();
    controller.update(press).unwrap();
    let trigger = controller.machine().trigger("PRESS").unwrap();
    controller.trigger(trigger);
    controller.update(2.0).unwrap();
    let taken = controller.stepper().transitions().first()?;
    Some(((press + taken.offset.seconds()) * 1e6).round() / 1e6)
}

#[test]
fn a_press_chains_only_while_the_window_is_open() {
    let presses = [0.1, 0.25, 0.5, 0.6, 0.8];
    assert_eq!(presses.map(|at| chains_at(1.0, at)), [None, Some(0.3), Some(0.5), None, None]);
}

#[test]
fn the_window_goes_by_the_clips_time() {
    assert_eq!([0.1, 0.35].map(|at| chains_at(2.0, at)), [Some(0.15), None]);
    assert_eq!([0.35, 0.65, 0.75].map(|at| chains_at(-1.0, at)), [Some(0.4), Some(0.65), None]);
}

#[test]
fn a_range_that_no_clip_has_is_refused() {
    assert_refused(combo(&ramps(), 1.0), "no state's clip has a marker range \"Cancel\"");
}
