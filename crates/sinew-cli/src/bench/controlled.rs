//! The workloads of a crowd under a two-layer controller.

use std::hint::black_box;

use sinew::crowd::Crowd;
use sinew::machine::{Condition, Definition, Layer, Machine, State, Transition};
use sinew::{Asset, Clip, Controller, Result, Skinning};

use super::workloads::{STEP, Workload};

/// Frames between two changes of gait, and between two attacks.
const GAIT: usize = 120;
const ATTACK: usize = 180;

/// Sets each character's inputs and updates it, and with `posed` computes its palette too.
pub fn workload(
    asset: &Asset,
    clips: &[Clip; 3],
    characters: usize,
    posed: bool,
) -> Result<Workload<'static>> {
    let controller = controller(asset, clips)?;
    let machine = controller.machine();
    let (walk, attack) = (machine.flag("WALK")?, machine.trigger("ATTACK")?);
    let mut controllers = vec![controller.clone(); characters];
    let (mut crowd, mut frame) = (Crowd::new(asset, Skinning::Linear), 0);
    Ok(Box::new(move || {
        frame += 1;
        for (index, controller) in black_box(&mut controllers).iter_mut().enumerate() {
            let phase = frame + index * 7;
            controller.set_flag(walk, phase / GAIT % 2 == 1);
            if phase.is_multiple_of(ATTACK) {
                controller.trigger(attack);
            }
            if !posed {
                controller.update(black_box(STEP))?;
            }
        }
        if posed { black_box(&mut crowd).update(&mut controllers, black_box(STEP)) } else { Ok(()) }
    }))
}

/// The models take turns in one crowd. Each character changes gait as soon as its last change is over.
pub fn mixed(models: &[(Asset, [Clip; 3])], characters: usize) -> Result<Workload<'static>> {
    const FADE: usize = 15;
    let kinds = models.iter().map(|(asset, clips)| controller(asset, clips));
    let kinds = kinds.collect::<Result<Vec<_>>>()?;
    let walk = kinds[0].machine().flag("WALK")?;
    let mut controllers: Vec<_> = kinds.into_iter().cycle().take(characters).collect();
    let mut crowd = Crowd::new(&models[0].0, Skinning::Linear);
    let mut frame = 0;
    let mut next_frame = move || {
        frame += 1;
        for (index, controller) in controllers.iter_mut().enumerate() {
            controller.set_flag(walk, (frame + index * 7) / FADE % 2 == 1);
        }
        black_box(&mut crowd).update(&mut controllers, black_box(STEP))
    };
    (0..2 * FADE).try_for_each(|_| next_frame())?;
    Ok(Box::new(next_frame))
}

fn controller(asset: &Asset, clips: &[Clip; 3]) -> Result<Controller> {
    let clips =
        clips.iter().zip(["Idle", "Walk", "Attack"]).map(|(clip, name)| clip.with_name(name));
    let asset = asset.to_builder().set_clips(clips).set_machines([]).build()?;
    Controller::new(&asset, &machine(&asset)?)
}

/// Two gaits, and an attack on the joints below the skeleton's middle one.
fn machine(asset: &Asset) -> Result<Machine> {
    let mut definition = Definition::new("Bench");
    let (walk, attack) = (definition.flag("WALK"), definition.trigger("ATTACK", 0.2));
    let side = definition.layer(Layer::new("Side"));
    let [idle, walking] =
        ["Idle", "Walk"].map(|name| definition.state(side, State::clip(name, name)));
    definition.transition(Transition::new(idle, walking).when(walk).blend(0.25));
    definition.transition(Transition::new(walking, idle).when(!walk).blend(0.25));

    let skeleton = asset.skeleton();
    let middle = skeleton.joint_at(skeleton.len() / 2).map(|joint| skeleton.name(joint));
    let arms = definition.layer(
        middle.into_iter().fold(Layer::new("Attack"), |layer, joint| layer.mask(joint, 1.0, 0)),
    );
    let [ready, swing] = [State::nothing("Ready"), State::clip("Swing", "Attack").once()]
        .map(|state| definition.state(arms, state));
    definition.transition(Transition::new(ready, swing).when(attack).blend(0.1));
    definition.transition(Transition::new(swing, ready).when(Condition::end()).blend(0.25));
    Machine::new(definition)
}
