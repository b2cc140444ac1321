//! Files that are cut short, damaged or not FBX.

use sinew_convert::Options;

use crate::document::{Document, Keys, ROOT};
use crate::model::{Model, assert_near};

fn hop(end: f64, height: f64) -> String {
    let mut file = Document::new();
    let joint = file.node("Joint {", ROOT, &[]);
    let (_, layer) = file.take("Hop", 0.0, end);
    let keys = [(0.0, [0.; 3]), (1.0, [0., height, 0.])];
    file.animate(layer, (joint, "Lcl Translation"), Keys::Linear, &keys);
    file.text()
}

fn assert_refused(bytes: &[u8], words: &[&str]) {
    let Err(error) = Model::read(bytes, &Options::default(), &[]) else {
        panic!("{} bytes were accepted", bytes.len());
    };
    let message = error.to_string();
    let complete = message.contains("model.fbx") && words.iter().all(|word| message.contains(word));
    assert!(complete, "{} bytes: {message}", bytes.len());
}

/// The start of a binary file, to the end of its first record.
fn binary_start() -> Vec<u8> {
    let (version, end, values, value_bytes) = (7400, 58, 0, 0);
    let numbers = [version, end, values, value_bytes].map(u32::to_le_bytes);
    [b"Kaydara FBX Binary  \0\x1a\0", numbers.as_flattened(), b"\x12FBXHeaderExtension"].concat()
}

#[test]
fn text_that_is_cut_anywhere_is_called_truncated() {
    let text = hop(1.0, 1.0);
    let line_ends = text.trim_end().match_indices('\n').map(|(at, _)| at + 1);
    for length in line_ends.chain((30..text.len() - 2).step_by(37)) {
        assert_refused(&text.as_bytes()[..length], &["truncated"]);
    }
}

#[test]
fn a_binary_file_that_is_cut_is_called_truncated() {
    let bytes = binary_start();
    for length in 18..=bytes.len() {
        assert_refused(&bytes[..length], &["truncated"]);
    }
}

#[test]
fn other_content_is_called_empty_or_not_fbx() {
    assert_refused(b"", &["empty"]);
    assert_refused(b"Dear reader,\n", &["not", "FBX"]);
}

#[test]
fn a_later_version_that_cannot_be_read_is_called_too_new() {
    let text = hop(1.0, 1.0).replace("7.4.0", "9.0.0").replace("7400", "9000");
    let text = text.replace("Objects:  {", "Objects:  { = ");
    assert_refused(text.as_bytes(), &["9000", "too new"]);
}

#[test]
fn impossible_takes_are_refused_by_name() {
    assert_refused(hop(1e6, 1.0).as_bytes(), &["\"Hop\"", "at most a day"]);
    let endless = hop(1.0, 7.25).replace("7.25", "1e39");
    assert_refused(endless.as_bytes(), &["\"Hop\"", "\"Joint {\"", "not finite"]);
}

#[test]
fn line_ends_a_byte_order_mark_and_comments_change_nothing() {
    let text = format!("\u{feff}{}; an open {{ and \"\n", hop(1.0, 1.0));
    for text in ["\r\n", "\r"].map(|end| text.replace('\n', end)) {
        let model = Model::read(text.as_bytes(), &Options::default(), &[]).unwrap();
        assert_near(model.at(1.0).position("Joint {"), [0., 1., 0.]);
    }
}
