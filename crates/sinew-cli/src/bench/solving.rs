//! The workloads of inverse kinematics, on chains of their own.

use std::hint::black_box;

use sinew::glam::{Quat, Vec3};
use sinew::ik::{Body, Chain, Goal, Scratch, Solver, TwoBone};
use sinew::pose::{ModelPose, Pose};
use sinew::{JointId, Result, Skeleton, Transform};

use super::workloads::Workload;

/// Solves in one call of a workload.
pub const SOLVES: usize = 1000;
/// The different chains that they are spread over.
const RIGS: usize = 8;

pub fn workloads() -> Result<Vec<(&'static str, Workload<'static>)>> {
    let mut limb = Rig::new(2, 2)?;
    let solver = limb.limb()?;
    let rotations = Box::new(move || {
        let body = Body::new(&mut limb.work.0, &mut limb.work.1, &mut limb.scratch)?;
        (0..RIGS).flat_map(|_| &limb.goals).try_for_each(|goal| {
            black_box(solver.rotations(&body, &black_box(*goal).pole(Vec3::Z))?);
            Ok(())
        })
    });
    Ok(vec![
        ("two_bone_rotations", rotations),
        ("two_bone", solving(2, |rig| rig.limb().map(Solver::from))?),
        (
            "fabrik10",
            solving(10, |rig| {
                Chain::new(rig.rest.0.skeleton(), rig.joints[0], rig.joints[10]).map(Solver::from)
            })?,
        ),
    ])
}

/// Each solve starts from the rest pose, and putting that back is part of the time.
fn solving(bones: usize, solver: fn(&Rig) -> Result<Solver>) -> Result<Workload<'static>> {
    let rigs = (0..RIGS).map(|seed| Rig::new(bones, seed).and_then(|rig| Ok((solver(&rig)?, rig))));
    let mut rigs = rigs.collect::<Result<Vec<_>>>()?;
    Ok(Box::new(move || {
        for (solver, Rig { rest, work, scratch, goals, .. }) in &mut rigs {
            for goal in goals.chunks(1) {
                work.0.copy_from(&rest.0)?;
                work.1.copy_from(&rest.1)?;
                black_box(solver.solve(&mut Body::new(&mut work.0, &mut work.1, scratch)?, goal)?);
            }
        }
        Ok(())
    }))
}

struct Rig {
    joints: Vec<JointId>,
    rest: (Pose, ModelPose),
    work: (Pose, ModelPose),
    scratch: Scratch,
    goals: Vec<Goal>,
}

impl Rig {
    /// Chains and targets like the accuracy test's: from straight to crumpled, with half of the targets
    /// near full extension and a quarter near the root.
    fn new(bones: usize, seed: usize) -> Result<Self> {
        let mut random = fastrand::Rng::with_seed(seed as u64);
        let mut vector = || Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0));
        let (mut builder, mut joints, mut length) = (Skeleton::builder(), Vec::new(), 0.0);
        for index in 0..=bones {
            let bone = if index == 0 { 0.0 } else { 0.2 + vector().x.abs() };
            let rotation = Quat::from_scaled_axis(vector() * [0.0, 0.02, 0.3, 1.0][seed % 4]);
            joints.push(builder.add(
                "",
                joints.last().copied(),
                Transform { rotation, ..Transform::from_translation(Vec3::X * bone) },
            ));
            length += bone;
        }
        let goals = (0..SOLVES / RIGS).map(|index| {
            let share = vector().x.abs();
            let share = [share, 1.0 - share * 0.02, 1.0 - share * 1e-3, share * 0.02][index % 4];
            let goal = Goal::at(vector().normalize_or(Vec3::Y) * length * share);
            if index % 3 == 0 { goal.pole(vector()) } else { goal }
        });
        let (goals, skeleton) = (goals.collect(), builder.build()?);
        let rest = (Pose::new(&skeleton), ModelPose::new(&skeleton));
        Ok(Self { joints, work: rest.clone(), rest, scratch: Scratch::new(&skeleton), goals })
    }

    fn limb(&self) -> Result<TwoBone> {
        TwoBone::new(self.rest.0.skeleton(), self.joints[0], self.joints[1], self.joints[2])
    }
}
