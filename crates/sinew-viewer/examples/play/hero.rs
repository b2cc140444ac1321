//! From a pad to a pose. No clip is named here: that is the controller's business.

use sinew::adjust::StageId;
use sinew::glam::{Quat, Vec3};
use sinew::ik::Feet;
use sinew::machine::{FlagId, FloatId, LayerId, StateId, TriggerId};
use sinew::{Asset, Buffers, Controller, Frame, JointId, Skinning, Transform};
use sinew_mannequin::{CONTROLLER, CROUCH_WALK_SPEED, RUN_SPEED, WALK_SPEED};

use crate::{Result, ground};

/// Metres a second, each second.
const ACCELERATION: f32 = 8.0;
/// Radians a second.
const TURN: f32 = 9.0;
/// Seconds into the rise at which the feet leave the ground, and into the fall at which they seek it.
const TAKE_OFF: f64 = 0.4;
const TOUCH_DOWN: f64 = 0.1;

/// What the player wants.
pub struct Pad {
    pub heading: Option<Vec3>,
    pub run: bool,
    pub crouch: bool,
    pub jump: bool,
    pub strike: bool,
}

pub struct Hero {
    pub place: Transform,
    /// The joint that holds the sword.
    pub grip: JointId,
    speed: f32,
    controller: Controller,
    ids: Ids,
    feet: StageId<Feet>,
    buffers: Buffers,
}

/// The controller's names, looked up once.
struct Ids {
    speed: FloatId,
    crouch: FlagId,
    jump: TriggerId,
    attack: TriggerId,
    body: LayerId,
    rise: StateId,
    fall: StateId,
}

impl Hero {
    pub fn new(asset: &Asset) -> Result<Self> {
        let source = sinew_machine::load_text(&CONTROLLER)?;
        let machine = source.machine();
        let skeleton = asset.skeleton();
        let mut controller = Controller::new(asset, machine)?;
        let feet = controller.add_stage(Feet::humanoid(skeleton)?)?;
        Ok(Self {
            place: Transform::IDENTITY,
            grip: skeleton.joint("Socket.R")?,
            speed: 0.0,
            controller,
            ids: Ids {
                speed: machine.float("speed")?,
                crouch: machine.flag("CROUCH")?,
                jump: machine.trigger("JUMP")?,
                attack: machine.trigger("ATTACK")?,
                body: machine.layer("Body")?,
                rise: machine.state("Body", "RISE")?,
                fall: machine.state("Body", "FALL")?,
            },
            feet,
            buffers: Buffers::new(asset, Skinning::DualQuat),
        })
    }

    pub fn update(&mut self, pad: &Pad, dt: f32) -> Result<()> {
        self.steer(pad, dt);
        let Self { controller, ids, .. } = self;
        controller.set_float(ids.speed, self.speed)?;
        controller.set_flag(ids.crouch, pad.crouch);
        if pad.jump {
            controller.trigger(ids.jump);
        }
        if pad.strike {
            controller.trigger(ids.attack);
        }
        controller.update(dt)?;
        Ok(())
    }

    /// The controller's pose, with the feet put on the ground.
    pub fn pose(&mut self) -> Result<Frame<'_>> {
        let Self { controller, ids, feet, buffers, place, .. } = self;
        let time = controller.time_in_state(ids.body).seconds();
        let is_airborne = controller.is_in(ids.rise) && time > TAKE_OFF
            || controller.is_in(ids.fall) && time < TOUCH_DOWN;
        controller.stage_mut(*feet)?.set_airborne(is_airborne);
        controller.set_place(*place)?;
        Ok(controller.evaluate_on(buffers, |above| Some(ground::under(above)))?)
    }

    fn steer(&mut self, pad: &Pad, dt: f32) {
        let wanted = match pad {
            Pad { heading: None, .. } => 0.0,
            Pad { crouch: true, .. } => CROUCH_WALK_SPEED,
            Pad { run: true, .. } => RUN_SPEED,
            _ => WALK_SPEED,
        };
        self.speed += (wanted - self.speed).clamp(-ACCELERATION * dt, ACCELERATION * dt);
        if let Some(heading) = pad.heading {
            let facing = Quat::from_rotation_y(heading.x.atan2(heading.z));
            self.place.rotation = self.place.rotation.rotate_towards(facing, TURN * dt).normalize();
        }
        let step = self.place.rotation * Vec3::Z * self.speed * dt;
        self.place.translation = ground::under(self.place.translation + step).point;
    }
}
