use sinew::machine::{BlendSpace, Layer, Machine, Mode, State, Transition};
use sinew::{Asset, Controller, Error};

use super::{layer_of, ramps};
use crate::fixtures::*;

#[test]
fn an_unknown_name_gets_a_suggestion() {
    let (mut definition, [a, _]) = layer_of(["A", "Walking"]);
    let walk = definition.flag("WALK");
    let machine = Machine::new(definition).unwrap();
    assert_eq!((machine.flag("WALK").unwrap(), machine.state("Main", "A").unwrap()), (walk, a));
    assert_refused(machine.flag("WLAK"), "did you mean \"WALK\"");
    assert_refused(machine.state("Main", "Walkin"), "did you mean \"Walking\"");
    assert_refused(
        Controller::new(&ramps(), &machine),
        "layer \"Main\": state \"Walking\": there is no clip named \"Walking\"",
    );
    assert_refused(ramps().to_builder().machine(machine).build(), "no clip named \"Walking\"");
}

#[test]
fn a_faulty_definition_names_its_fault() {
    let faulty =
        |change: &dyn Fn(&mut sinew::machine::Definition, [sinew::machine::StateId; 2]), words| {
            let (mut definition, states) = layer_of(["A", "B"]);
            change(&mut definition, states);
            assert_refused(Machine::new(definition), words);
        };
    faulty(
        &|own, [a, b]| own.transition(Transition::new(a, b).blend(f32::NAN)),
        "transition to \"B\": its blend time is NaN",
    );
    faulty(
        &|own, [a, _]| own.layers[0].states[a.index()].name = "B".into(),
        "two states are named \"B\"",
    );
    faulty(&|own, _| own.layers.push(Layer::new("Empty")), "layer \"Empty\": it has no state");
    faulty(
        &|own, _| own.flags = (0..65).map(|flag| flag.to_string()).collect(),
        "65 flags are more than the limit of 64",
    );
    faulty(&|own, _| own.flags.push("END".into()), "named END");
    let across = |own: &mut sinew::machine::Definition, [a, _]: [_; 2]| {
        let top = own.layer(Layer::new("Top"));
        let other = own.state(top, State::nothing("C"));
        own.transition(Transition::new(a, other));
    };
    faulty(&across, "another layer");
}

#[test]
fn a_machine_comes_back_whole_from_a_file() {
    let (mut definition, [a, b]) = layer_of(["A", "B"]);
    let (flag, hit, x) =
        (definition.flag("F"), definition.trigger("HIT", 0.3), definition.float("x", 0.5));
    definition.transition(
        Transition::new(a, b)
            .when(!flag & hit | x.above(1.0))
            .priority(-3)
            .exit(0.5)
            .after(0.1)
            .locking(),
    );
    definition.transition(
        Transition::from_any(a).when(sinew::machine::Condition::end()).ease(sinew::curve::Ease::IN),
    );
    let top = definition.layer(
        Layer::new("Top")
            .mask("J0", 0.5, 2)
            .weight(0.7)
            .mode(Mode::Additive(Some(("C".into(), 0.1)))),
    );
    definition.state(
        top,
        State::space("S", BlendSpace::plane(x, x).at_xy(0.0, 1.0, "A").at(2.0, "B"))
            .speed(-2.0)
            .ping_pong(),
    );
    let asset =
        ramps().to_builder().machine(Machine::new(definition.clone()).unwrap()).build().unwrap();
    let loaded = Asset::from_bytes(&asset.to_bytes().unwrap()).unwrap();
    assert_eq!(loaded.machine("Test").unwrap().definition(), &definition);
}

#[test]
fn a_masked_controller_refuses_clips_of_level_1() {
    let (mut definition, _) = layer_of(["A"]);
    let asset = ramps()
        .to_builder()
        .set_clips([ramps().clips()[0].bake_model_space().unwrap()])
        .build()
        .unwrap();
    Controller::new(&asset, &Machine::new(definition.clone()).unwrap()).unwrap();
    let top = definition.layer(Layer::new("Top").mask("J0", 1.0, 0));
    definition.state(top, State::nothing("Off"));
    assert!(matches!(
        Controller::new(&asset, &Machine::new(definition).unwrap()),
        Err(Error::Level { .. })
    ));
}
