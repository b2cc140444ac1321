use sinew::skin::shaders::{GLSL_330, GLSL_ES_100, WGSL};

use crate::desk::Desk;

#[test]
fn each_language_is_printed_or_written() {
    let desk = Desk::new();
    for (language, text) in [("wgsl", WGSL), ("glsl330", GLSL_330), ("glsl-es", GLSL_ES_100)] {
        assert_eq!(desk.run(&format!("shader {language}"), 0), (text.into(), String::new()));
        desk.run(&format!("shader {language} -o shaders/skin.txt"), 0);
        assert_eq!(desk.read("shaders/skin.txt"), text.as_bytes());
        assert!(text.is_ascii(), "some compilers refuse anything else, even in a comment");
    }
}

#[test]
fn an_unknown_language_is_answered_with_the_known_ones() {
    let (_, message) = Desk::new().run("shader hlsl", 2);
    assert!(message.contains("wgsl, glsl330, glsl-es"), "{message}");
}
