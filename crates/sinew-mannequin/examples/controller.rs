//! A two-layer controller built in code, and driven by inputs alone.

use sinew::machine::{
    BlendSpace, Condition, Definition, Layer, Machine, State, StateEvent, Transition,
};
use sinew::{Buffers, Controller, Skinning};
use sinew_mannequin::{RUN_SPEED, WALK_SPEED};

fn main() -> sinew::Result<()> {
    let mut hero = Definition::new("Hero");
    let (speed, attack) = (hero.float("speed", 0.0), hero.trigger("ATTACK", 0.2));

    let side = hero.layer(Layer::new("Side"));
    let gaits = BlendSpace::line(speed).at(WALK_SPEED, "Walk").at(RUN_SPEED, "Run");
    let idle = hero.state(side, State::clip("Idle", "Idle"));
    let moving = hero.state(side, State::space("Moving", gaits));
    hero.transition(Transition::new(idle, moving).when(speed.above(0.1)).blend(0.25));
    hero.transition(Transition::new(moving, idle).when(speed.at_most(0.1)).blend(0.25));

    let arms = hero.layer(Layer::new("Arms").mask("Spine", 1.0, 1));
    let ready = hero.state(arms, State::nothing("Ready"));
    let swing = hero.state(arms, State::clip("Swing", "Attack").once());
    hero.transition(Transition::new(ready, swing).when(attack).blend(0.1));
    hero.transition(Transition::new(swing, ready).when(Condition::end()).blend(0.25));

    let (asset, machine) = (sinew_mannequin::asset(), Machine::new(hero)?);
    let mut controller = Controller::new(&asset, &machine)?;
    let mut buffers = Buffers::new(&asset, Skinning::DualQuat);
    for tick in 0..240 {
        controller.set_float(speed, (tick - 30).max(0) as f32 / 60.0)?;
        if tick == 100 {
            controller.trigger(attack);
        }
        controller.update(1.0 / 60.0)?;
        for event in controller.state_events() {
            if let StateEvent::Enter(state) = *event {
                println!("{tick:3}: {}", machine.definition()[state].name);
            }
        }
        let _for_the_shader = controller.evaluate(&mut buffers).palette();
    }
    println!("not idle, since {}", controller.why_not(idle)[0]);
    Ok(())
}
