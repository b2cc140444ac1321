//! Characters made from a seed, with arithmetic that is the same on every platform.

use sinew::clip::{ClipBuilder, Ending, Extraction};
use sinew::curve::{Channel, Ease, Key, Value};
use sinew::glam::{Quat, Vec3};
use sinew::ik::{Chain, Feet, Goal, Ground, Limit, LookAt, Solver, Tree, TwoBone};
use sinew::machine::{BlendSpace, Condition, Definition, Layer, Machine, State, Transition};
use sinew::mesh::{Binding, Geometry, Influences, Mesh, Morph, MorphTarget};
use sinew::player::{IkId, Player};
use sinew::skin::Skin;
use sinew::{Asset, Clip, Controller, Skeleton, Transform};

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.0 >> 33) % limit as u64) as usize
    }

    /// From -1 to 1.
    pub fn float(&mut self) -> f32 {
        self.below(20_001) as f32 / 10_000.0 - 1.0
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.float(), self.float(), self.float())
    }

    pub fn rotation(&mut self) -> Quat {
        let axis = self.vector() * 0.5;
        Quat::from_xyzw(axis.x, axis.y, axis.z, (1.0 - axis.length_squared()).sqrt())
    }

    /// One joint in six is scaled, unevenly, if `scaled`; one in twenty is mirrored too.
    pub fn skeleton(&mut self, joints: usize, scaled: bool) -> Skeleton {
        let (mut builder, mut ids) = (Skeleton::builder(), Vec::new());
        for index in 0..joints {
            let parent = (index > 0).then(|| ids[index - 1 - self.below(index.min(6))]);
            let scale = match self.below(20) {
                _ if !scaled || index == 0 => Vec3::ONE,
                0 => Vec3::new(1.0, -1.0, 1.0),
                1..4 => Vec3::ONE + self.vector() * 0.3,
                _ => Vec3::ONE,
            };
            let rest =
                Transform { translation: self.vector() * 0.2, rotation: self.rotation(), scale };
            ids.push(builder.add(format!("J{index}"), parent, rest));
        }
        builder.build().unwrap()
    }

    pub fn channel<T: Value>(
        &mut self,
        seconds: f64,
        steps: bool,
        mut value: impl FnMut(&mut Self) -> T,
    ) -> Channel<T> {
        let kind = self.below(if steps { 12 } else { 11 });
        let keys = (0..3).map(|index| {
            let key = Key::new(seconds * f64::from(index) / 2.0, value(self));
            match kind {
                0..5 => key,
                5..9 => key.smooth(),
                9..11 => key.eased(Ease::IN_OUT),
                _ => key.step(),
            }
        });
        Channel::new(keys).unwrap()
    }

    /// A clip with markers, a curve, and the first joint's travel as root motion.
    pub fn clip(&mut self, name: &str, skeleton: &Skeleton, scaled: bool, steps: bool) -> Clip {
        let seconds = (8 + self.below(8)) as f64 / 10.0;
        let mut clip = Clip::builder(name, skeleton).duration(seconds).frame_rate(30.0);
        for joint in skeleton.joints() {
            let (rest, steps) = (skeleton.rest(joint), steps && joint.index() > 0);
            if self.below(8) > 0 {
                clip = clip.rotation(joint, self.channel(seconds, steps, Self::rotation));
            }
            if joint.index() == 0 || self.below(10) == 0 {
                clip =
                    clip.translation(joint, self.channel(seconds, steps, |own| own.vector() * 0.3));
            }
            if scaled && joint.index() > 0 && self.below(12) == 0 {
                let scale = |own: &mut Self| rest.scale * (Vec3::ONE + own.vector() * 0.3);
                clip = clip.scale(joint, self.channel(seconds, steps, scale));
            }
        }
        let root = Extraction::new(skeleton.joint_at(0).unwrap());
        let clip =
            clip.marker("start", 0.0).marker("step", 0.3).marker("end", seconds).root_motion(root);
        clip.curve("Bulge", self.channel(seconds, steps, Self::float)).build().unwrap()
    }

    /// 20 s at 30 Hz, in which every joint trembles about a rotation that changes once.
    pub fn long_frames(&mut self) -> Vec<Transform> {
        let centres = [(); 2].map(|()| self.rotation().xyz() * 0.5);
        let frame = |index: usize| {
            let axis = centres[index / 333] + self.vector() * 0.002;
            Transform::from_rotation(Quat::from_xyzw(
                axis.x,
                axis.y,
                axis.z,
                (1.0 - axis.length_squared()).sqrt(),
            ))
        };
        (0..=600).map(frame).collect()
    }

    pub fn long_clip(&mut self, skeleton: &Skeleton) -> Clip {
        let with_joint = |clip: ClipBuilder, joint| {
            clip.frames(joint, &self.long_frames(), 30.0, Ending::Closed)
        };
        skeleton.joints().fold(Clip::builder("Long", skeleton), with_joint).build().unwrap()
    }

    /// Two arms on a chest, which are each other's reflections in X. Every joint has axes of its own.
    pub fn symmetrical_skeleton(&mut self) -> Skeleton {
        let mut builder = Skeleton::builder();
        let mut placed: Vec<(sinew::JointId, Transform)> = Vec::new();
        let arm = [0.2, 0.5, 0.8].map(|x| Vec3::new(x, 1.4, 0.0) + self.vector() * 0.05);
        let flip = Vec3::new(-1.0, 1.0, 1.0);
        let joints = [
            ("Hips", None, Vec3::Y),
            ("Chest", Some(0), Vec3::Y * 1.3),
            ("Arm.L", Some(1), arm[0]),
            ("Forearm.L", Some(2), arm[1]),
            ("Hand.L", Some(3), arm[2]),
            ("Arm.R", Some(1), arm[0] * flip),
            ("Forearm.R", Some(5), arm[1] * flip),
            ("Hand.R", Some(6), arm[2] * flip),
        ];
        for (name, parent, place) in joints {
            let in_model =
                Transform { rotation: self.rotation(), ..Transform::from_translation(place) };
            let parent = parent.map(|parent: usize| placed[parent]);
            let above = parent.map_or(Transform::IDENTITY, |(_, in_model)| in_model).to_matrix();
            let rest = Transform::from_matrix(above.inverse().unwrap() * in_model.to_matrix());
            let rest = Transform { scale: Vec3::ONE, ..rest };
            placed.push((builder.add(name, parent.map(|(joint, _)| joint), rest), in_model));
        }
        builder.build().unwrap()
    }

    pub fn meshes(&mut self, bones: usize) -> [Mesh; 3] {
        let rigid = Binding::Rigid(self.below(bones) as u16);
        let four = Binding::Four((0..37).map(|_| self.influences(bones)).collect());
        let eight = Binding::Eight((0..37).map(|_| self.influences(bones)).collect());
        [rigid, four, eight].map(|binding| {
            let mut geometry = Geometry::default();
            geometry.positions = (0..37).map(|_| (self.vector() * 0.3).into()).collect();
            geometry.normals = (0..37).map(|_| self.vector().normalize().into()).collect();
            geometry.tangents =
                (0..37).map(|_| self.vector().normalize().extend(-1.0).into()).collect();
            let target = MorphTarget::new(0, vec![3, 20], vec![self.vector().into(); 2]);
            Mesh::new("Mesh", geometry, binding).unwrap().with_target(target).unwrap()
        })
    }

    fn influences<const N: usize>(&mut self, bones: usize) -> Influences<N> {
        Influences::strongest((0..N).map(|_| (self.below(bones) as u16, self.float().abs() + 0.01)))
            .unwrap()
    }

    /// Layers `L0` and `L1` of the states `S0` to `S3`, for the clips of an [`asset`](Self::asset).
    pub fn machine(&mut self) -> Machine {
        let mut definition = Definition::new("Random");
        let (f, g) = (definition.flag("F"), definition.flag("G"));
        let (t, x) = (definition.trigger("T", 0.2), definition.float("x", 0.0));
        for layer in [Layer::new("L0"), Layer::new("L1").mask("J0", 0.8, 2)] {
            let layer = definition.layer(layer);
            let space =
                BlendSpace::line(x).at(-1.0, "A").at(0.0, "B").at(1.0, "C").synced_by(["step"]);
            let last = if layer.index() == 0 {
                State::clip("S3", "C").ping_pong()
            } else {
                State::nothing("S3")
            };
            let states = [
                State::space("S0", space),
                State::clip("S1", "A").once(),
                State::clip("S2", "B").speed(-1.3),
                last,
            ];
            let states = states.map(|state| definition.state(layer, state));
            for _ in 0..8 {
                let tests = [
                    f.into(),
                    !f,
                    g.into(),
                    !g,
                    t.into(),
                    x.above(0.3),
                    Condition::end(),
                    !Condition::end(),
                    Condition::always(),
                ];
                let (condition, to) = (
                    tests[self.below(9)].clone() & tests[self.below(9)].clone(),
                    states[self.below(4)],
                );
                let mut transition =
                    Transition::from_any(to).when(condition).blend(0.05 + self.float().abs());
                transition.from = states.get(self.below(5)).copied();
                (transition.exit, transition.after) =
                    ([0.0, 0.0, 0.6][self.below(3)], [0.0, 0.0, 0.3][self.below(3)]);
                (transition.priority, transition.locks) =
                    (self.below(3) as i32, self.below(6) == 0);
                definition.transition(transition);
            }
        }
        Machine::new(definition).unwrap()
    }

    /// Sets one of a [`machine`](Self::machine)'s inputs.
    pub fn input(&mut self, controller: &mut Controller) {
        let machine = controller.machine();
        match self.below(4) {
            0 => controller.trigger(machine.trigger("T").unwrap()),
            1 => controller.set_float(machine.float("x").unwrap(), self.float()).unwrap(),
            flag => {
                controller.set_flag(machine.flag(["F", "G"][flag - 2]).unwrap(), self.below(2) == 0)
            }
        }
    }

    /// Gives goals to the solvers of [`rig_for_ik`].
    pub fn aim(&mut self, player: &mut Player, solvers: &[IkId]) {
        for &solver in solvers {
            let goal = Goal::at(self.vector() * 0.5).pole(self.vector()).rotation(self.rotation());
            player.set_goal(solver, goal.weight([1.0, 0.6][self.below(2)])).unwrap();
        }
    }

    /// An asset in which only the first third of the joints moves. The others are at rest in the clips `A`
    /// and `B`, and posed in `C`. The last that moves is small.
    pub fn asset_with_still_joints(&mut self, joints: usize, scaled: bool) -> Asset {
        let skeleton = self.skeleton(joints, scaled);
        let clips = ["A", "B", "C"].map(|name| {
            let mut clip =
                Clip::builder(name, &skeleton).duration(1.0).frame_rate(30.0).marker("step", 0.3);
            for joint in skeleton.joints() {
                if joint.index() <= joints / 3 {
                    clip = clip.rotation(joint, self.channel(1.0, false, Self::rotation));
                } else if name == "C" && self.below(2) == 0 {
                    clip = clip.rotation(joint, Channel::linear([(0.0, self.rotation())]).unwrap());
                }
            }
            clip.build().unwrap()
        });
        let top = skeleton.joint_at(joints / 3).unwrap();
        let small = sinew::pose::Mask::none(&skeleton).with_joint(top, 1.0).unwrap();
        let asset = Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton)).mask("small", small);
        asset.set_clips(clips).build().unwrap()
    }

    /// With the clips `A`, `B` and `C`.
    pub fn asset(&mut self, joints: usize, scaled: bool, steps: bool) -> Asset {
        let skeleton = self.skeleton(joints, scaled);
        let clips = ["A", "B", "C"].map(|name| self.clip(name, &skeleton, scaled, steps));
        let asset = Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton)).set_clips(clips);
        let asset = self.meshes(joints).into_iter().fold(asset, |asset, mesh| asset.mesh(mesh));
        asset.morph(Morph::new("Bulge", 0.0)).build().unwrap()
    }
}

/// Adds a solver of each kind on the way to the last joint, which is at least three deep.
pub fn rig_for_ik(player: &mut Player) -> ([IkId; 4], Feet) {
    let skeleton = player.asset().skeleton().clone();
    let up: Vec<_> =
        std::iter::successors(skeleton.joints().last(), |&joint| skeleton.parent(joint)).collect();
    let (root, limb) = (
        up[up.len() - 1],
        TwoBone::new(&skeleton, up[2], up[1], up[0]).unwrap().with_softness(0.1).unwrap(),
    );
    let chain = Chain::new(&skeleton, root, up[0])
        .unwrap()
        .with_limit(up[1], Limit::hinge(Vec3::X, 0.0, 2.0))
        .unwrap();
    let solvers: [Solver; 4] = [
        chain.with_limit(up[2], Limit::ball(1.0, -0.5, 0.5)).unwrap().into(),
        limb.clone().into(),
        Tree::new(&skeleton, root, &up[..1]).unwrap().into(),
        LookAt::new(&skeleton, up[2], up[0], Vec3::Z)
            .unwrap()
            .with_limit(up[0], Limit::cone(1.0))
            .unwrap()
            .into(),
    ];
    (
        solvers.map(|solver| player.add_ik(solver).unwrap()),
        Feet::new(&skeleton, root, [limb]).unwrap(),
    )
}

/// Ground that rises gently along X.
pub fn ramp(above: Vec3) -> Option<Ground> {
    Some(Ground::new(above.with_y(above.x * 0.1), Vec3::new(-0.1, 1.0, 0.0)))
}

/// The index of each joint's twin in a [`Random::symmetrical_skeleton`].
#[allow(dead_code, reason = "only the tests of mirroring use it")]
pub const TWINS: [usize; 8] = [0, 1, 5, 6, 7, 2, 3, 4];
