mod cases;
mod feet;
mod player;
mod properties;
mod solvers;

use sinew::glam::Vec3;
use sinew::ik::{Body, Goal, Outcome, Scratch, Solver};
use sinew::pose::{ModelPose, Pose};
use sinew::{JointId, Skeleton, Transform};

/// A skeleton of one chain, and a pose of it to start from.
#[derive(Clone)]
struct Rig {
    pose: Pose,
    joints: Vec<JointId>,
}

struct Solved {
    pose: Pose,
    model: ModelPose,
    points: Vec<Vec3>,
    outcome: Outcome,
}

impl Rig {
    fn new(transforms: impl IntoIterator<Item = Transform>) -> Self {
        let (mut builder, mut joints) = (Skeleton::builder(), Vec::new());
        for (index, rest) in transforms.into_iter().enumerate() {
            joints.push(builder.add(format!("J{index}"), joints.last().copied(), rest));
        }
        Self { pose: Pose::new(&builder.build().unwrap()), joints }
    }

    fn straight(bones: &[f32], axis: Vec3) -> Self {
        Self::new(
            [0.0].iter().chain(bones).map(|&length| Transform::from_translation(axis * length)),
        )
    }

    fn skeleton(&self) -> &Skeleton {
        self.pose.skeleton()
    }

    fn tip(&self) -> JointId {
        self.joints[self.joints.len() - 1]
    }

    fn chain(&self) -> sinew::ik::Chain {
        sinew::ik::Chain::new(self.skeleton(), self.joints[0], self.tip()).unwrap()
    }

    /// Both solvers, for a rig of two bones.
    fn limbs(&self) -> [Solver; 2] {
        [
            self.chain().into(),
            sinew::ik::TwoBone::new(self.skeleton(), self.joints[0], self.joints[1], self.tip())
                .unwrap()
                .into(),
        ]
    }

    fn points(&self) -> Vec<Vec3> {
        let mut model = ModelPose::new(self.skeleton());
        self.pose.to_model(&mut model).unwrap();
        self.joints.iter().map(|&joint| model.joint(joint).translation()).collect()
    }

    /// Also checks that model space is what the new pose gives.
    fn solve(&self, solver: &(impl Into<Solver> + Clone), goals: &[Goal]) -> Solved {
        let (mut pose, mut model, mut scratch) =
            (self.pose.clone(), ModelPose::new(self.skeleton()), Scratch::default());
        pose.to_model(&mut model).unwrap();
        let outcome = solver
            .clone()
            .into()
            .solve(&mut Body::new(&mut pose, &mut model, &mut scratch).unwrap(), goals)
            .unwrap();
        let mut again = model.clone();
        pose.to_model(&mut again).unwrap();
        assert!(self.skeleton().joints().all(|joint| again.joint(joint) == model.joint(joint)));
        Solved {
            points: self.joints.iter().map(|&joint| model.joint(joint).translation()).collect(),
            pose,
            model,
            outcome,
        }
    }
}

fn lengths(points: &[Vec3]) -> Vec<f32> {
    points.windows(2).map(|pair| pair[0].distance(pair[1])).collect()
}
