//! KayKit's loops, which are all on the spot.

use std::path::Path;

use sinew::adjust::StrideWarp;
use sinew::glam::{Quat, Vec3};
use sinew::ik::{Feet, Ground};
use sinew::machine::{BlendSpace, Definition, Layer, LayerId, Machine, State};
use sinew::{Asset, Buffers, Controller, Skinning, Transform};
use sinew_convert::{Gait, Options, convert};

use crate::{Figure, Result, STEP};

const CLIPS: [&str; 5] =
    ["Idle", "Running_A", "Running_Strafe_Left", "Running_Strafe_Right", "Walking_Backwards"];

pub fn headings(corpus: &Path) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    let done = convert(
        corpus.join("gltf/kaykit-animations/Med_MovementAdvanced.glb"),
        &Options::default(),
    )?;
    let gaits = Gait::of_all(done.asset())?;
    for (name, heading) in [
        ("Walking_Backwards", 180.0),
        ("Sneaking", 0.0),
        ("Running_HoldingBow", 0.0),
        ("Running_Strafe_Left", 60.0_f32),
    ] {
        let gait = gait_of(done.asset(), &gaits, name)?;
        if ["left", "right"]
            .iter()
            .any(|side| gait.contacts.iter().all(|contact| contact.name != *side))
        {
            return Err(format!("a foot of {name} has no contact").into());
        }
        let miss =
            gait.velocity.angle_between(Quat::from_rotation_y(heading.to_radians()) * Vec3::Z);
        figures.push(Figure(format!("{name}, degrees from {heading}"), miss.to_degrees(), 2.0));
    }
    Ok(figures)
}

fn gait_of<'a>(asset: &Asset, gaits: &'a [Gait], name: &str) -> Result<&'a Gait> {
    let clip = asset.clip(name)?;
    Ok(asset.clips().iter().zip(gaits).find(|(other, _)| **other == clip).ok_or("no gait")?.1)
}

pub fn eight_ways(corpus: &Path) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    let done = convert(corpus.join("gltf/kaykit-adventurers/Knight.glb"), &Options::default())?;
    let knight = done.asset();
    let gaits = Gait::of_all(knight)?;
    let mut definition = Definition::new("Eight");
    let [x, z] = ["x", "z"].map(|name| definition.float(name, 0.0));
    let layer = definition.layer(Layer::new("Body"));
    definition.state(layer, State::space("Move", BlendSpace::plane(x, z).at_strides(CLIPS)));
    let plain = Controller::new(knight, &Machine::new(definition)?)?;
    for degrees in (0..360_u16).step_by(45) {
        let velocity = Quat::from_rotation_y(f32::from(degrees).to_radians()) * Vec3::Z * 2.0;
        let mut controller = plain.clone();
        controller.set_float(x, velocity.x)?;
        controller.set_float(z, velocity.z)?;
        let alone = slide(controller.clone(), velocity, &gaits)?;
        let warp = controller.add_stage(StrideWarp::humanoid(knight.skeleton())?)?;
        controller.stage_mut(warp)?.set_velocity(velocity)?;
        controller.add_stage(Feet::humanoid(knight.skeleton())?)?;
        figures.push(Figure(
            format!("Slide at {degrees}° in m/s, {alone:.2} with no stages"),
            slide(controller, velocity, &gaits)?,
            0.1,
        ));
    }
    Ok(figures)
}

/// The mean speed of a foot while the heaviest clip has it in a contact. A foot rolls, so the slower of its ankle and its toes counts.
fn slide(mut controller: Controller, velocity: Vec3, gaits: &[Gait]) -> Result<f32> {
    let asset = controller.asset().clone();
    let mut buffers = Buffers::new(&asset, Skinning::Linear);
    let mut last = [None::<[Vec3; 2]>; 2];
    let mut speeds = Vec::new();
    for index in 0..600_u16 {
        let place = Transform::from_translation(velocity * STEP * f32::from(index));
        controller.update(STEP)?;
        controller.set_place(place)?;
        let frame = controller.evaluate_on(&mut buffers, Ground::level(0.0))?;
        let (clip, time, _) = controller
            .layer(LayerId::BASE)
            .mix()
            .max_by(|a, b| a.2.total_cmp(&b.2))
            .ok_or("nothing plays")?;
        for (last, side) in last.iter_mut().zip(["left", "right"]) {
            let mut contacts = gait_of(&asset, gaits, clip.name())?
                .contacts
                .iter()
                .filter(|contact| contact.name == side);
            let is_down = contacts.any(|contact| {
                (time - contact.start).rem_euclid(clip.duration())
                    <= (contact.end - contact.start).rem_euclid(clip.duration())
            });
            let joints =
                [asset.role(&format!("{side}-foot"))?, asset.role(&format!("{side}-toes"))?];
            let now = is_down.then(|| {
                joints.map(|joint| place.translation + frame.joint(joint).translation().with_y(0.0))
            });
            if let Some((from, to)) = std::mem::replace(last, now).zip(now).filter(|_| index > 60) {
                speeds.push(from[0].distance(to[0]).min(from[1].distance(to[1])) / STEP);
            }
        }
    }
    Ok(speeds.iter().sum::<f32>() / speeds.len() as f32)
}
