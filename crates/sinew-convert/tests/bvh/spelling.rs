//! One capture, saved in many ways.

use crate::model::{assert_near, saved_forms};
use crate::{WAVE, read};

#[track_caller]
fn assert_waves(text: impl AsRef<[u8]>) {
    let model = read(text).unwrap();
    assert_eq!(model.joints(), ["Hips", "rig:Левая рука", "rig:Левая рука_end"]);
    assert_near(model.position("rig:Левая рука_end", 0.5), [-1., 1., 0.5]);
    assert_eq!(model.warnings(), "");
}

#[test]
fn encodings_line_ends_tabs_and_decimal_commas_change_nothing() {
    saved_forms(WAVE).into_iter().for_each(assert_waves);
}

#[test]
fn keywords_may_be_in_any_case() {
    assert_waves(WAVE.to_ascii_lowercase().replace("hips", "Hips"));
    assert_waves(WAVE.to_ascii_uppercase().replace("HIPS", "Hips").replace("RIG", "rig"));
}

#[test]
fn braces_and_colons_may_be_anywhere() {
    assert_waves(WAVE.replace("\n{", "{").replace("\n  {\n", " {").replace("\n    }", "}"));
    assert_waves(WAVE.replace("Frames: ", "Frames :").replace("Frame Time: ", "FrameTime:"));
}

#[test]
fn a_frame_may_take_several_lines() {
    assert_waves(WAVE.replace(" 90.0", "\n90.0"));
}
