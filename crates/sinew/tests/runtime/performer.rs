//! A humanoid with takes to match, a vault to warp, a cycle and a ragdoll, with the same bits on every platform.

use std::f32::consts::TAU;

use sinew::adjust::{Ragdoll, StageId, StrideWarp};
use sinew::clip::{ClipBuilder, Ending, Stride};
use sinew::glam::{Quat, Vec3, vec3};
use sinew::ik::{Aim, Feet, Goal};
use sinew::matching::{Database, Steering, Take};
use sinew::player::IkId;
use sinew::rig::{Rig, RigidBody, Role, standard_skeleton};
use sinew::skin::Skin;
use sinew::{Asset, Buffers, Clip, JointId, Play, Player, Result, Transform};

use super::random::{Random, ramp};

const RATE: f32 = 30.0;

/// Its database `Moves` has the takes `Walk` and `Run`, at up to 1.5 and 3 m/s, and `Sneak`, which is tagged `crouch`.
/// `Vault` lasts 1 s, and has the range `Leap` from 0.2 to 0.8 s. `Cycle` has a stride of 1.5 m/s.
pub fn performer(random: &mut Random) -> Asset {
    let skeleton = standard_skeleton();
    let mut rig = Rig::default();
    rig.roles = Role::all().map(|role| (role, joint(&role.to_string()))).collect();
    rig.bodies = [
        ("hips", None),
        ("chest", Some(0)),
        ("left-upper-arm", Some(1)),
        ("left-upper-leg", Some(0)),
    ]
    .map(body)
    .into();
    let [walk, run, sneak] = [("Walk", 1.5), ("Run", 3.0), ("Sneak", 0.8)]
        .map(|(name, speed)| wander(random, name, speed));
    let takes = [
        Take::new(&walk).mirrored(true),
        Take::new(&run).mirrored(true),
        Take::new(&sneak).tag("crouch"),
    ];
    let database = takes
        .into_iter()
        .fold(Database::builder("Moves", &rig), |database, take| database.take(take));
    let vault = perform("Vault", 1.0, |_| [2.0, 0.4])
        .build()
        .and_then(|clip| clip.with_range("Leap", 0.2..0.8));
    let stride = Stride { velocity: Vec3::Z * 1.5, stances: None };
    let cycle =
        perform("Cycle", 1.0, |_| [1.5, 0.0]).build().and_then(|clip| clip.with_stride(stride));
    let asset = Asset::builder(skeleton).skin(Skin::at_rest(skeleton)).rig(rig);
    asset
        .set_clips([walk, run, sneak, vault.unwrap(), cycle.unwrap()])
        .database(database.build().unwrap())
        .build()
        .unwrap()
}

fn joint(name: &str) -> JointId {
    standard_skeleton().joint(name).unwrap()
}

fn body((name, parent): (&str, Option<u8>)) -> RigidBody {
    let ends = [Vec3::ZERO, vec3(0.1, 0.2, 0.0)];
    RigidBody {
        joint: joint(name),
        parent,
        ends,
        radius: 0.1,
        mass: 5.0,
        axes: Quat::IDENTITY,
        neutral: Quat::IDENTITY,
        limits: [[-0.1, 0.1]; 3],
    }
}

fn about(axis: Vec3, angle: f32) -> Quat {
    Quat::from_array((axis * libm::sinf(angle / 2.0)).extend(libm::cosf(angle / 2.0)).to_array())
}

/// Every 2 s it takes a new speed, and makes a turn in the first half of a second.
fn wander(random: &mut Random, name: &str, top_speed: f32) -> Clip {
    let orders = [1.0, 1.0, 0.0, 0.0, 0.6, 1.0, 1.0, 1.0, 1.0, 0.0, 1.0, 0.6, 1.0, 1.0, 0.0, 1.0]
        .map(|share| [share * top_speed, random.float() * 6.0]);
    let order = |seconds: f32| {
        let [speed, turn] = orders[(seconds / 2.0) as usize % orders.len()];
        [speed, if seconds % 2.0 < 0.5 && speed > 0.0 { turn } else { 0.0 }]
    };
    perform(name, 32.0, order).build().unwrap()
}

/// `order` gives the wanted speed, and the turn in radians a second.
pub fn perform(name: &str, seconds: f32, order: impl Fn(f32) -> [f32; 2]) -> ClipBuilder {
    let skeleton = standard_skeleton();
    let joints = ["hips", "left-upper-leg", "right-upper-leg"].map(joint);
    let mut tracks = [Vec::new(), Vec::new(), Vec::new()];
    let mut place = skeleton.rest(joints[0]).translation;
    let [mut speed, _] = order(0.0);
    let mut heading = 0.0;
    for frame in 0..=(seconds * RATE) as usize {
        let now = frame as f32 / RATE;
        let swing = libm::sinf(now * TAU) * speed * 0.2;
        tracks[0].push(Transform {
            rotation: about(Vec3::Y, heading),
            ..Transform::from_translation(place)
        });
        for (leg, angle) in [(1, swing), (2, -swing)] {
            tracks[leg]
                .push(Transform { rotation: about(Vec3::X, angle), ..skeleton.rest(joints[leg]) });
        }
        let [wanted, turn] = order(now);
        speed += (wanted - speed) * 0.2;
        heading += turn / RATE;
        place += vec3(libm::sinf(heading), 0.0, libm::cosf(heading)) * (speed / RATE);
    }
    let with_track = |clip: ClipBuilder, (joint, track): (JointId, &Vec<Transform>)| {
        clip.frames(joint, track, RATE, Ending::Closed)
    };
    joints
        .into_iter()
        .zip(&tracks)
        .fold(Clip::builder(name, skeleton), with_track)
        .root_motion(joints[0])
}

/// The frames of a [`Tour`].
pub const TOUR: usize = 150;

/// A [`performer`] that is steered, vaults, strafes, falls and gets up, and aims all the while.
pub struct Tour {
    pub player: Player,
    place: Transform,
    stride: StageId<StrideWarp>,
    ragdoll: StageId<Ragdoll>,
    aim: IkId,
}

impl Tour {
    pub fn new(asset: &Asset) -> Result<Self> {
        let skeleton = asset.skeleton();
        let mut player = Player::new(asset);
        let stride = player.add_stage(StrideWarp::humanoid(skeleton)?)?;
        player.add_stage(Feet::humanoid(skeleton)?)?;
        let ragdoll = player.add_stage(Ragdoll::new(asset)?)?;
        let aim = player.add_ik(Aim::new(
            skeleton,
            ["spine-1", "chest"].map(joint),
            joint("right-hand"),
            Transform::IDENTITY,
        )?)?;
        Ok(Self { player, place: Transform::IDENTITY, stride, ragdoll, aim })
    }

    pub fn frame(
        &mut self,
        frame: usize,
        random: &mut Random,
        buffers: &mut Buffers,
    ) -> Result<()> {
        let Self { player, place, .. } = self;
        player.set_goal(self.aim, Goal::at(random.vector() * 3.0))?;
        match frame {
            0 | 140 => player.play_matching("Moves")?,
            1..70 if frame % 9 == 1 => {
                player.steer(*place, Steering::velocity(random.vector() * 3.0))?
            }
            70 => player.play("Vault", Play::once().inertial(0.2))?,
            71..90 => player.warp_to("Leap", *place, Vec3::ONE, Vec3::X)?,
            100 => player.play("Cycle", Play::looping())?,
            101..115 => player.stage_mut(self.stride)?.set_velocity(random.vector())?,
            115..120 => player.stage_mut(self.ragdoll)?.set_body(
                frame % 4,
                random.vector(),
                random.rotation(),
                0.7,
            )?,
            120 => {
                _ = player.get_up(self.ragdoll, &player.asset().clone().clips()[3..], place, 0.3)?
            }
            _ => {}
        }
        player.update(0.033)?;
        player.root_motion().apply(place);
        player.set_place(*place)?;
        player.evaluate_on(buffers, ramp).map(drop)
    }
}
