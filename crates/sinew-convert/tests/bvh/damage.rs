//! Files that are cut short, miscounted or damaged.

use crate::model::{assert_says, mutations};
use crate::{WAVE, read};

#[test]
fn a_wrong_count_of_frames_is_a_warning_with_both_numbers() {
    for declared in ["0", "1", "3", "99999999999999999999"] {
        let model = read(WAVE.replace("Frames: 2", &format!("Frames: {declared}"))).unwrap();
        assert_says(&model.warnings(), &[&format!("declares {declared} frames"), "holds 2"]);
        assert_eq!(model.asset().clips()[0].duration(), 0.5);
    }
}

#[test]
fn a_cut_last_frame_is_dropped() {
    for end in ["0 1 0", "0 1 0 -", "0 1 0 1e"] {
        let model = read(WAVE.replace("Frames: 2", "Frames: 3") + end).unwrap();
        assert_says(&model.warnings(), &["declares 3", "holds 2", "3 of its 5"]);
        assert_eq!(model.asset().clips()[0].duration(), 0.5);
    }
}

#[test]
fn a_hierarchy_alone_is_a_skeleton() {
    let model = read(WAVE.split("MOTION").next().unwrap()).unwrap();
    assert_eq!((model.joints().len(), model.asset().clips().len()), (3, 0));
    assert_says(&model.warnings(), &["no MOTION"]);
}

#[test]
fn an_error_gives_the_line_and_what_is_there() {
    let cases = [
        ("1.0 0.0\n", "one 0.0\n", ["line 8", "\"one\""]),
        ("Xrotation", "Wrotation", ["line 9", "\"Wrotation\""]),
        ("CHANNELS 4", "CHANNELS 3", ["line 5", "more than 3"]),
        ("CHANNELS 1", "CHANNELS 4000000000", ["line 10", "\"End\""]),
        ("}\nMOTION", "MOTION", ["line 15", "\"Hips\""]),
        ("Time: 0.5", "Time: 0", ["line 18", "frame time is 0"]),
        ("0.5\n0.0 ", "0.5\n", ["line 19", "has 4 numbers"]),
        ("90.0\n", "90.0 1\n", ["line 20", "has 6 numbers"]),
        ("90.0 ", "NaN ", ["line 20", "\"NaN\""]),
    ];
    for (good, bad, words) in cases {
        assert_says(&read(WAVE.replace(good, bad)).unwrap_err(), &words);
    }
}

#[test]
fn a_file_that_is_cut_is_never_taken_for_whole() {
    for length in (0..WAVE.len() - "90.0\n".len()).step_by(3) {
        let model = read(&WAVE.as_bytes()[..length]);
        assert!(!model.is_ok_and(|model| model.warnings().is_empty()), "{length} bytes");
    }
}

#[test]
fn depth_is_bounded_only_by_the_number_of_joints() {
    let chain = |joints: usize| {
        let links = "JOINT B {\n".repeat(joints - 1);
        read(format!("HIERARCHY ROOT A {{ {links} {}", "}".repeat(joints)))
    };
    assert_eq!(chain(20_000).unwrap().joints().len(), 20_000);
    assert_says(&chain(70_000).unwrap_err(), &["joints", "65535"]);
}

#[test]
fn mutated_files_convert_or_are_refused() {
    assert!(mutations(WAVE, 600).filter(|text| read(text).is_ok()).count() > 0);
}
