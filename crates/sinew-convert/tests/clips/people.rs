//! A person of rigid parts, whose right pose can be worked out, and rigs of any shape over that.

use sinew::clip::Ending;
use sinew::glam::{EulerRot, Quat, Vec3, vec3};
use sinew::math::Mat3x4;
use sinew::mesh::{Binding, Geometry, Influences, Mesh};
use sinew::skin::{Bone, Skin};
use sinew::{Asset, Clip, Skeleton, Transform};

/// Each part with the one that it hangs on, where it starts on that, and its bone, for the left side in a T-pose.
const PARTS: [(&str, &str, [f32; 3], [f32; 3]); 14] = [
    ("floor", "floor", [0.0; 3], [0.0, 1.0, 0.0]),
    ("hips", "floor", [0.0, 1.0, 0.0], [0.0, 0.08, 0.0]),
    ("back", "hips", [0.0, 0.08, 0.0], [0.0, 0.24, 0.0]),
    ("chest", "back", [0.0, 0.24, 0.0], [0.0, 0.18, 0.0]),
    ("neck", "chest", [0.0, 0.18, 0.0], [0.0, 0.09, 0.0]),
    ("head", "neck", [0.0, 0.09, 0.0], [0.0, 0.22, 0.0]),
    ("collar", "chest", [0.03, 0.13, 0.0], [0.16, 0.0, 0.0]),
    ("arm", "collar", [0.16, 0.0, 0.0], [0.3, 0.0, 0.0]),
    ("forearm", "arm", [0.3, 0.0, 0.0], [0.25, 0.0, 0.0]),
    ("hand", "forearm", [0.25, 0.0, 0.0], [0.1, 0.0, 0.0]),
    ("thigh", "hips", [0.1, -0.04, 0.0], [0.0, -0.44, 0.0]),
    ("shin", "thigh", [0.0, -0.44, 0.0], [0.0, -0.44, 0.0]),
    ("foot", "shin", [0.0, -0.44, 0.0], [0.0, -0.05, 0.12]),
    ("toe", "foot", [0.0, -0.05, 0.12], [0.0, 0.0, 0.06]),
];

/// For a part and a side, its turn from the part above in degrees: about Y, then X, then Z, from the outside in.
/// The right side is given as if it were the left. The `floor`'s is where the hips are moved to, in metres.
pub type Action<'a> = &'a dyn Fn(&str, usize) -> [f32; 3];

#[derive(Clone)]
pub struct Joint {
    pub name: String,
    pub parent: Option<usize>,
    pub part: &'static str,
    pub side: usize,
    /// How far along its part it is.
    pub along: f32,
    pub has_flesh: bool,
    pub axes: Quat,
}

#[derive(Clone, Debug)]
pub struct Person {
    pub joints: Vec<Joint>,
    pub size: f32,
    /// Factors on the arms' length, the shoulders' width, and the thickness of the trunk and the head.
    pub arms: f32,
    pub shoulders: f32,
    pub girth: f32,
    /// How far the arms hang at rest, in degrees.
    pub droop: f32,
    pub facing: Quat,
}

impl std::fmt::Debug for Joint {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} on {}",
            self.name,
            self.parent.map_or("nothing".into(), |parent| parent.to_string())
        )
    }
}

fn index(part: &str) -> usize {
    PARTS.iter().position(|own| own.0 == part).unwrap()
}

impl Person {
    /// Each line is a chain, after the name of what it hangs on or `-`. A joint is `name:part`, then `:share` if it
    /// lies along its part, and `?` if it has no vertices. A line with `#` is there for both `sides`.
    pub fn new(outline: &str, sides: [&str; 2]) -> Self {
        let mut joints: Vec<Joint> = Vec::new();
        for (side, line) in outline.lines().flat_map(|line| [(0, line), (1, line)]) {
            let words: Vec<_> = line
                .split_whitespace()
                .map(|word| word.replace('#', sides[side]).replace('~', " "))
                .collect();
            if words.is_empty() || (side == 1 && !line.contains('#')) {
                continue;
            }
            let mut parent = joints.iter().position(|joint| joint.name == words[0]);
            for word in &words[1..] {
                let fields: Vec<_> = word.trim_end_matches('?').split(':').collect();
                let along = fields.get(2).map_or(0.0, |share| share.parse().unwrap());
                let part = PARTS[index(fields[1])].0;
                let has_flesh = !word.ends_with('?');
                joints.push(Joint {
                    name: fields[0].into(),
                    parent,
                    part,
                    side,
                    along,
                    has_flesh,
                    axes: Quat::IDENTITY,
                });
                parent = Some(joints.len() - 1);
            }
        }
        Self {
            joints,
            size: 1.0,
            arms: 1.0,
            shoulders: 1.0,
            girth: 1.0,
            droop: 0.0,
            facing: Quat::IDENTITY,
        }
    }

    fn sized(&self, part: &str, side: usize, vector: [f32; 3]) -> Vec3 {
        let stretch = if ["arm", "forearm"].contains(&part) { self.arms } else { 1.0 };
        let width = if part == "collar" { self.shoulders } else { 1.0 };
        Vec3::from(vector) * vec3([1.0, -1.0][side] * stretch * width, 1.0, 1.0) * self.size
    }

    pub fn bone(&self, part: &str, side: usize) -> Vec3 {
        self.sized(part, side, PARTS[index(part)].3)
    }

    /// A part in model space.
    pub fn part(&self, part: &str, side: usize, action: Action<'_>) -> Mat3x4 {
        let (_, above, start, _) = PARTS[index(part)];
        if part == "floor" {
            return Transform::from_rotation(self.facing).to_matrix();
        }
        let side = if index(part) < index("collar") { 0 } else { side };
        let sign = [1.0, -1.0][side];
        let [y, x, z] = action(part, side).map(f32::to_radians);
        let shift =
            if part == "hips" { Vec3::from(action("floor", 0)) * self.size } else { Vec3::ZERO };
        let rotation = Quat::from_euler(EulerRot::YXZ, y * sign, x, z * sign);
        let own = Transform {
            translation: self.sized(above, side, start) + shift,
            rotation,
            scale: Vec3::ONE,
        };
        self.part(above, side, action) * own.to_matrix()
    }

    fn at_rest(&self) -> impl Fn(&str, usize) -> [f32; 3] + use<> {
        let droop = self.droop;
        move |part, _| if part == "arm" { [0.0, 0.0, -droop] } else { [0.0; 3] }
    }

    /// Each joint in parent space.
    fn pose(&self, action: Action<'_>) -> Vec<Transform> {
        let placed = |joint: &Joint| {
            let own = Transform {
                rotation: joint.axes,
                ..Transform::from_translation(self.bone(joint.part, joint.side) * joint.along)
            };
            self.part(joint.part, joint.side, action) * own.to_matrix()
        };
        let local = |joint: &Joint| {
            let into_parent =
                joint.parent.and_then(|parent| placed(&self.joints[parent]).inverse());
            Transform {
                scale: Vec3::ONE,
                ..Transform::from_matrix(into_parent.unwrap_or_default() * placed(joint))
            }
        };
        self.joints.iter().map(local).collect()
    }

    pub fn skeleton(&self) -> Skeleton {
        let mut builder = Skeleton::builder();
        let mut ids = Vec::new();
        for (joint, rest) in self.joints.iter().zip(self.pose(&self.at_rest())) {
            ids.push(builder.add(&joint.name, joint.parent.map(|parent| ids[parent]), rest));
        }
        builder.build().unwrap()
    }

    /// Each joint with flesh has a tube of points along the rest of its part.
    pub fn model(&self) -> Asset {
        let skeleton = self.skeleton();
        let mut geometry = Geometry::default();
        let mut weights = Vec::new();
        let mut bones = Vec::new();
        for (id, joint) in skeleton.joints().zip(&self.joints).filter(|(_, joint)| joint.has_flesh)
        {
            let is_trunk = index(joint.part) < index("collar");
            let radius = self.size * if is_trunk { 0.12 * self.girth } else { 0.03 };
            let bone = self.bone(joint.part, joint.side);
            let (across, through) = bone.normalize().any_orthonormal_pair();
            for step in 0..24 {
                let (sine, cosine) = (step as f32 * std::f32::consts::FRAC_PI_4).sin_cos();
                let along = joint.along + (1.0 - joint.along) * (step / 8) as f32 / 2.0;
                let point = bone * along + (across * cosine + through * sine) * radius;
                geometry.positions.push(
                    self.part(joint.part, joint.side, &self.at_rest())
                        .transform_point(point)
                        .into(),
                );
                weights.push(Influences {
                    bones: [bones.len() as u16; 4],
                    weights: [1.0, 0.0, 0.0, 0.0],
                });
            }
            bones.push(Bone { joint: id, offset: skeleton.rest_in_model(id).inverse().unwrap() });
        }
        geometry.indices = (0..geometry.positions.len() as u32).collect();
        let mesh = Mesh::new("Body", geometry, Binding::Four(weights)).unwrap();
        Asset::builder(&skeleton)
            .skin(Skin::new(&skeleton, bones).unwrap())
            .mesh(mesh)
            .build()
            .unwrap()
    }

    /// The model with a clip `Act` of 1 s, which goes evenly from the T-pose to the action.
    pub fn acting(&self, action: Action<'_>) -> Asset {
        let model = self.model();
        let frames: Vec<_> = (0..=30)
            .map(|frame| {
                self.pose(&|part, side| action(part, side).map(|x| x * frame as f32 / 30.0))
            })
            .collect();
        let mut clip = Clip::builder("Act", model.skeleton()).tolerance(1e-5 * self.size);
        for joint in model.skeleton().joints() {
            clip = clip.frames(
                joint,
                &Vec::from_iter(frames.iter().map(|pose| pose[joint.index()])),
                30,
                Ending::Closed,
            );
        }
        model.to_builder().clip(clip.build().unwrap()).build().unwrap()
    }

    /// The first joint of a part that has flesh, or else any at its start.
    pub fn joint(&self, part: &str, side: usize) -> &str {
        let starts = self
            .joints
            .iter()
            .filter(|joint| (joint.part, joint.side, joint.along) == (part, side, 0.0));
        &starts.clone().find(|joint| joint.has_flesh).or(starts.clone().next()).unwrap().name
    }
}

pub fn plain() -> Person {
    Person::new(
        "- Hips:hips Spine:back Spine2:chest Neck:neck Head:head
         Spine2 #Shoulder:collar #Arm:arm #ForeArm:forearm #Hand:hand
         Hips #UpLeg:thigh #Leg:shin #Foot:foot #ToeBase:toe",
        ["Left", "Right"],
    )
}

/// Every limb goes its own way, with the feet in the air and the hands apart.
pub fn leap(part: &str, side: usize) -> [f32; 3] {
    match (part, side) {
        ("floor", _) => [0.2, 0.5, 0.4],
        ("hips", _) => [35.0, 10.0, 0.0],
        ("back" | "chest", _) => [8.0, 6.0, 4.0],
        ("head", _) => [-25.0, 10.0, 0.0],
        ("arm", 0) => [15.0, 20.0, 40.0],
        ("arm", _) => [20.0, -30.0, -35.0],
        ("forearm", _) => [-45.0, 0.0, 0.0],
        ("hand", _) => [0.0, 60.0, 10.0],
        ("thigh", 0) => [10.0, -60.0, 10.0],
        ("thigh", _) => [0.0, 15.0, 20.0],
        ("shin", _) => [0.0, 55.0, 0.0],
        _ => [0.0; 3],
    }
}
