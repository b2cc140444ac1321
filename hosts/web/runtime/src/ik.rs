//! Solvers and their goals. JavaScript builds a solver in steps, adds a copy of it, and frees it.

use sinew::glam::{Quat, Vec3};
use sinew::ik::{Chain, Goal, Limit, LookAt, Solver, TwoBone};
use sinew::math::Mat3x4;

use crate::character::Character;
use crate::memory::{Matrix, Rotation, from_matrix};
use crate::names::Name;
use crate::status::{Status, answer, invalid};

fn boxed(solver: impl Into<Solver>) -> Box<Solver> {
    Box::new(solver.into())
}

#[unsafe(no_mangle)]
extern "C" fn solver_two_bone(
    character: &Character,
    root: Name,
    middle: Name,
    tip: Name,
    softness: f32,
) -> Status {
    let asset = character.asset();
    answer(|| {
        let limb = TwoBone::new(
            asset.skeleton(),
            root.joint(asset)?,
            middle.joint(asset)?,
            tip.joint(asset)?,
        )?;
        limb.with_softness(softness).map(boxed)
    })
}

#[unsafe(no_mangle)]
extern "C" fn solver_chain(character: &Character, root: Name, tip: Name) -> Status {
    let asset = character.asset();
    answer(|| Chain::new(asset.skeleton(), root.joint(asset)?, tip.joint(asset)?).map(boxed))
}

/// Without `forward`, the head looks the way that the character faces at rest.
#[unsafe(no_mangle)]
extern "C" fn solver_look_at(
    character: &Character,
    root: Name,
    head: Name,
    forward: Option<&Vec3>,
) -> Status {
    let asset = character.asset();
    answer(|| {
        let forward = forward.copied().unwrap_or(asset.rig().forward);
        LookAt::new(asset.skeleton(), root.joint(asset)?, head.joint(asset)?, forward).map(boxed)
    })
}

#[unsafe(no_mangle)]
extern "C" fn solver_aim(character: &Character, side: Name, barrel: Option<&Matrix>) -> Status {
    let barrel = barrel.map_or(Mat3x4::IDENTITY, from_matrix);
    answer(|| character.asset().aim(side.side()?, barrel).map(boxed))
}

/// A hinge if it has an axis, and else a ball. `angles` has the least, the most, and the cone's.
#[unsafe(no_mangle)]
extern "C" fn solver_limit(
    solver: &mut Solver,
    character: &Character,
    joint: Name,
    is_fixed: bool,
    axis: Option<&Vec3>,
    angles: &[f32; 3],
) -> Status {
    let [min, max, cone] = *angles;
    let limit = match axis {
        _ if is_fixed => Limit::FIXED,
        Some(&axis) => Limit::hinge(axis, min, max),
        None => Limit::ball(cone, min, max),
    };
    answer(|| {
        let joint = joint.joint(character.asset())?;
        *solver = match solver.clone() {
            Solver::Chain(chain) => chain.with_limit(joint, limit)?.into(),
            Solver::LookAt(look) => look.with_limit(joint, limit)?.into(),
            _ => return Err(invalid("only a chain and a look-at have limits")),
        };
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn solver_free(_solver: Box<Solver>) {}

#[unsafe(no_mangle)]
extern "C" fn ik_add(character: &mut Character, solver: &Solver) -> Status {
    answer(|| {
        character.solvers.push(character.player.add_ik(solver.clone())?);
        Ok(character.solvers.len() - 1)
    })
}

#[unsafe(no_mangle)]
extern "C" fn ik_set_goal(
    character: &mut Character,
    solver: usize,
    position: Option<&Vec3>,
    weight: f32,
    pole: Option<&Vec3>,
    rotation: Option<&Rotation>,
) -> Status {
    let goal = position.map(|&position| {
        let goal = pole.into_iter().copied().fold(Goal::at(position).weight(weight), Goal::pole);
        rotation.into_iter().copied().map(Quat::from_array).fold(goal, Goal::rotation)
    });
    answer(|| character.player.set_goal(character.solvers[solver], goal))
}
