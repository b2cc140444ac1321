//! Diagrams, read back by an XML parser.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sinew::machine::{BlendSpace, Condition, Definition, Layer, Machine, State, Transition};
use sinew_machine::{to_dot, to_svg};

/// States `S0`, `S1` and so on. An arrow from `states` or beyond is from any state.
fn web(states: usize, arrows: impl IntoIterator<Item = (usize, usize)>) -> Machine {
    let mut web = Definition::new("Web");
    let (go, layer) = (web.flag("GO"), web.layer(Layer::new("Base")));
    let ids: Vec<_> =
        (0..states).map(|n| web.state(layer, State::clip(format!("S{n}"), "Clip"))).collect();
    for (from, to) in arrows {
        let mut transition = Transition::from_any(ids[to % states]).when(go);
        transition.from = ids.get(from).copied();
        web.transition(transition);
    }
    Machine::new(web).unwrap()
}

fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap_or_default().into()).collect()
}

/// Left, top, right and bottom of each state and label in a picture of one layer.
fn boxes(svg: &str) -> Vec<[f32; 4]> {
    let document = roxmltree::Document::parse(svg).unwrap();
    // The first two are the page and the layer.
    let rectangles = document.descendants().filter(|node| node.has_tag_name("rect")).skip(2);
    let numbers = rectangles.map(|node| {
        ["x", "y", "width", "height"].map(|key| node.attribute(key).unwrap().parse().unwrap())
    });
    numbers.map(|[x, y, width, height]: [f32; 4]| [x, y, x + width, y + height]).collect()
}

/// For each arrowhead, the index of the box on whose edge its tip is.
fn targets(svg: &str) -> Vec<usize> {
    let (document, boxes) = (roxmltree::Document::parse(svg).unwrap(), boxes(svg));
    let heads = document.descendants().filter_map(|node| node.attribute("points"));
    let target = |points: &str| {
        let tip: Vec<f32> = points.split([',', ' ']).map(|n| n.parse().unwrap()).collect();
        let within = |value: f32, min: f32, max: f32| (min - 0.2..=max + 0.2).contains(&value);
        boxes.iter().position(|b| within(tip[0], b[0], b[2]) && within(tip[1], b[1], b[3])).unwrap()
    };
    heads.map(target).collect()
}

#[test]
fn both_formats_show_all_that_is_defined() {
    let mut hero = Definition::new("Hero");
    let (hit, pace) = (hero.trigger("HIT", 0.1), hero.float("pace", 0.0));
    let legs = hero.layer(Layer::new("Legs"));
    let space = BlendSpace::line(pace).at(1.0, "Walk").at(4.0, "Run");
    let moving = hero.state(legs, State::space("MOVE", space));
    let hurt = hero.state(legs, State::clip("HURT", "Flinch").once().speed(2.0));
    hero.transition(Transition::from_any(hurt).when(hit).blend(0.0).priority(3));
    hero.transition(Transition::new(hurt, moving).when(Condition::end()).blend(0.25));
    hero.transition(Transition::new(hurt, moving).when(pace.above(2.0)).exit(0.5));
    let arms = hero.layer(Layer::new("Arms").mask("Spine", 1.0, 0).weight(0.5));
    hero.state(arms, State::nothing("READY"));
    let hero = Machine::new(hero).unwrap();

    let (texts, dot) = (texts(&to_svg(&hero)), to_dot(&hero));
    let expected = "Legs;MOVE;by pace:;Walk at 1;Run at 4;HURT;Flinch;once;speed 2;any state;HIT;\
        cut, priority 3;END;0.25 s;pace > 2;0.2 s, exit at 0.5;Arms;mask Spine;weight 0.5;READY;\
        plays nothing";
    for line in expected.split(';') {
        assert!(texts.iter().any(|text| text == line), "{line} is not in {texts:?}");
        assert!(dot.contains(line), "{line} is not in {dot}");
    }
    for edge in ["start_0 -> s0_0", "s0_2 -> s0_1", "s0_1 -> s0_0", "start_1 -> s1_0"] {
        assert!(dot.contains(edge), "{edge} is not in {dot}");
    }
}

#[test]
fn names_stay_text() {
    let name = "</text><a>&lt;\"];\\N\n\0\u{ffff}";
    let mut odd = Definition::new(name);
    let layer = odd.layer(Layer::new(name));
    odd.state(layer, State::clip(name, name));
    let odd = Machine::new(odd).unwrap();
    assert_eq!(texts(&to_svg(&odd)).concat(), r#"</text><a>&lt;"];\N\n\u{0}\u{ffff}"#.repeat(3));
    let dot = to_dot(&odd);
    // The graph, the layer, the state and its clip: each time that the name appears, it is escaped.
    let escaped = dot.matches(r#"</text><a>&amp;lt;\"];\\N\\n\\u{0}"#).count();
    assert_eq!((escaped, dot.matches("</text>").count()), (4, 4), "{dot}");
}

#[test]
fn an_arrow_too_long_to_follow_names_its_target() {
    let ring = web(30, (0..30).map(|state| (state, state + 1)));
    let texts = texts(&to_svg(&ring));
    assert_eq!(texts.iter().filter(|text| text.starts_with('→')).collect::<Vec<_>>(), ["→ S0"]);
}

#[test]
fn a_thousand_states_are_all_drawn() {
    let chain = (0..1000).flat_map(|n| [(n, n + 1), (n, n / 2), (1000, n)]);
    let tangle = (0..8000).map(|n| (n / 8, n * n % 997));
    let star = (0..1000).flat_map(|n| [(0, n), (n, 0)]);
    for machine in [web(1000, chain), web(1000, tangle), web(1000, star)] {
        let texts = texts(&to_svg(&machine));
        let count = |wanted: &str| texts.iter().filter(|text| *text == wanted).count();
        assert_eq!(count("Clip"), 1000);
        assert_eq!(count("GO"), machine.definition().layers[0].transitions.len());
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_boxes_overlap_and_arrows_end_at_their_targets(
        arrows in prop::collection::btree_set((0..8_usize, 0..7_usize), 0..30),
    ) {
        let svg = to_svg(&web(7, arrows.iter().copied()));
        let boxes = boxes(&svg);
        for (index, a) in boxes.iter().enumerate() {
            for b in &boxes[..index] {
                prop_assert!(a[2] < b[0] || b[2] < a[0] || a[3] < b[1] || b[3] < a[1]);
            }
        }
        // Labels are drawn before states, and the start mark last.
        let states = arrows.iter().map(|&(_, to)| to).chain([0]);
        prop_assert_eq!(targets(&svg), states.map(|to| arrows.len() + to).collect::<Vec<_>>());
    }
}
