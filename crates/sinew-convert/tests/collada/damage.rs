//! Files that are cut short, damaged, or made to exhaust the reader.

use crate::controllers::character;
use crate::fixture::*;
use crate::materials::textured;

#[track_caller]
fn assert_refused(text: &str, words: &[&str]) {
    let Err(error) = read(text.as_bytes(), &[]) else { panic!("it was accepted") };
    let message = error.to_string();
    assert!(words.iter().chain(&["model.dae"]).all(|word| message.contains(word)), "{message}");
}

fn with_entities(declarations: &str, name: &str) -> String {
    file("", &node(name, "")).replacen(
        "<COLLADA",
        &format!("<!DOCTYPE a [{declarations}]><COLLADA"),
        1,
    )
}

/// A scene of 2 to the power of `levels` copies of `leaf`.
fn doubling(levels: usize, libraries: &str, leaf: &str) -> String {
    let copies = |level| format!(r##"<instance_node url="#n{level}"/>"##).repeat(2);
    let nodes: String = (1..levels).map(|n| node(&format!("n{n}"), &copies(n - 1))).collect();
    let library = format!("{libraries}<library_nodes>{}{nodes}</library_nodes>", node("n0", leaf));
    file(&library, &node("Top", &copies(levels - 1)))
}

#[test]
fn a_file_that_is_cut_anywhere_is_called_truncated() {
    let text = character();
    for length in (60..text.len()).step_by(41) {
        assert_refused(&text[..length], &["truncated"]);
    }
}

#[test]
fn other_content_is_called_not_collada() {
    assert_refused("Dear reader,", &["not COLLADA"]);
    assert_refused("<html/>", &["<html>", "not COLLADA"]);
}

#[test]
fn an_error_names_the_item_and_what_was_found() {
    for (good, bad, words) in [
        ("<p>0 1 2", "<p>0 1 7", ["Mesh-points", "index 7"]),
        ("<p>0 1 2", "<p>0 1", ["\"Mesh\"", "2 indices"]),
        ("0 0 1 0</rotate>", "0 0 1</rotate>", ["\"Bone\"", "3 numbers"]),
        ("0 90", "0 ninety", ["b-OUTPUT", "ninety"]),
        ("0 90", "0 NaN", ["b-OUTPUT", "not finite"]),
        (">0 1</float_array>", ">1 0</float_array>", ["a-sampler", "back in time"]),
        ("<v>0 0", "<v>5 0", ["\"Skin\"", "joint 5"]),
        ("<vcount>1", "<vcount>4000000000", ["\"Skin\"", "fewer weights"]),
        (r#"count="9""#, r#"count="4000000000""#, ["Mesh-points", "4000000000"]),
        (r#"count="3" stride"#, r#"count="300" stride"#, ["declares 300", "holds 3"]),
        (r#"stride="3""#, r#"stride="99999999999999999999""#, ["Mesh-points", "stride"]),
        (r##"<morph source="#Mesh""##, r##"<morph source="#Skin""##, ["\"Skin\"", "second skin"]),
    ] {
        assert_refused(&character().replace(good, bad), &[&["line "][..], &words].concat());
    }
}

#[test]
fn an_external_entity_is_never_read() {
    let text = with_entities(r#"<!ENTITY name SYSTEM "name.txt">"#, "&name;");
    let message = read(text.as_bytes(), &[("name.txt", b"Hidden")]).unwrap_err().to_string();
    assert!(message.contains("&name;") && !message.contains("Hidden"), "{message}");
}

#[test]
fn entities_that_multiply_are_refused() {
    let level = |n: u8| format!("<!ENTITY e{n} \"{}\">", format!("&e{};", n - 1).repeat(10));
    let nested = "<!ENTITY e0 \"ha\">".to_owned() + &(1..10).map(level).collect::<String>();
    assert_refused(&with_entities(&nested, "&e9;"), &["entities"]);
    let long = format!("<!ENTITY e \"{}\">", "a".repeat(100_000));
    assert_refused(&with_entities(&long, &"&e;".repeat(100_000)), &["entities"]);
}

#[test]
fn a_long_chain_of_nodes_is_read_and_an_endless_one_refused() {
    let chain = |depth| file("", &("<node>".repeat(depth) + &"</node>".repeat(depth)));
    assert_eq!(asset(&chain(16_384)).skeleton().len(), 16_384);
    assert_refused(&chain(200_000), &["nest"]);
}

#[test]
fn instances_that_circle_or_multiply_are_refused() {
    let circle = node("A", &node("B", r##"<instance_node url="#A"/>"##));
    assert_refused(&file("", &circle), &["\"A\"", "itself"]);
    assert_refused(&doubling(60, "", ""), &["instances", "65535"]);
    let faces = format!("<triangles>{VERTEX}<p>{}</p></triangles>", "0 1 2 ".repeat(20_000));
    let mesh = geometry("Mesh", "0 0 0 1 0 0 0 1 0", &faces);
    assert_refused(&doubling(14, &mesh, SHOW), &["\"Mesh\"", "too much"]);
}

#[test]
fn keys_a_day_apart_are_not_sampled_without_bound() {
    let libraries = channel("a", "A/r.ANGLE", "-80000 80000", "0 1e9", &[]);
    let clip = r##"<library_animation_clips><animation_clip start="-1e9" end="1e9">
<instance_animation url="#a"/></animation_clip></library_animation_clips>"##;
    let nodes = node("A", r#"<rotate sid="r">0 0 1 0</rotate>"#);
    assert_refused(&file(&(libraries.clone() + clip), &nodes), &["within a day"]);
    assert_refused(&file(&libraries, &nodes), &["\"A\"", "too much"]);
}

#[test]
fn changed_words_never_cause_a_panic() {
    const WORDS: [&str; 12] =
        ["", "0", "-1", "2", "16", "1e38", "1e300", "NaN", "4294967295", "0 0", "#Skin", "STEP"];
    let tangents = [("INTERPOLATION", "BEZIER"), ("IN_TANGENT", "0 0 1 1"), ("OUT_TANGENT", "0 1")];
    let faces = format!("<polygons>{VERTEX}<ph><p>0 1 2 3</p><h>1 2 3</h></ph></polygons>");
    let libraries = geometry("Mesh", "0 0 0 2 1 0 4 0 0 2 3 0", &faces)
        + &channel("a", "A/k(0)", "0 1", "0 1", &tangents);
    let skewed = node("A", &format!(r#"<skew sid="k">9 0 1 0 1 0 0</skew>{SHOW}"#));
    let files = [character(), textured("<data>89504E47</data>", ""), file(&libraries, &skewed)];
    let mut state = 0x2545_f491_u64;
    let mut below = |limit: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % limit
    };
    for original in files.iter().cycle().take(1500) {
        let mut text = original.clone();
        for _ in 0..=below(3) {
            let starts: Vec<_> =
                text.match_indices(|c: char| c.is_ascii_digit() || c == '#').collect();
            let start = starts[below(starts.len())].0;
            let length = text[start..].find([' ', '"', '<']).unwrap_or(0);
            text.replace_range(start..start + length, WORDS[below(WORDS.len())]);
        }
        let _ = read(text.as_bytes(), &[]);
    }
}
