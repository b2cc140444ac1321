use sinew::adjust::{BodyTarget, Ragdoll, StageId};
use sinew::glam::{Quat, Vec3, vec3};
use sinew::ik::Ground;
use sinew::{Buffers, Play, Player, Skinning, Transform};

use crate::fixtures::*;
use crate::performer::performer;
use crate::random::Random;

const STEP: f32 = 1.0 / 60.0;

#[derive(Clone)]
struct Doll {
    player: Player,
    id: StageId<Ragdoll>,
    place: Transform,
}

impl Doll {
    /// It has run for 0.2 s, at 1.5 m/s along the world's X.
    fn new() -> Self {
        let mut player = Player::new(&performer(&mut Random(1)));
        let id = player.add_stage(Ragdoll::new(player.asset()).unwrap()).unwrap();
        player.play("Cycle", Play::looping()).unwrap();
        let mut doll = Self {
            player,
            id,
            place: Transform {
                rotation: ry(90.0),
                ..Transform::from_translation(vec3(5.0, 1.0, 2.0))
            },
        };
        (0..12).for_each(|_| _ = doll.frame(STEP));
        doll
    }

    /// Every joint in the world.
    fn frame(&mut self, seconds: f32) -> Vec<Vec3> {
        self.player.update(seconds).unwrap();
        self.player.root_motion().apply(&mut self.place);
        self.player.set_place(self.place).unwrap();
        let mut buffers = Buffers::new(self.player.asset(), Skinning::Linear);
        let frame = self.player.evaluate_on(&mut buffers, Ground::level(1.0)).unwrap();
        self.player
            .asset()
            .skeleton()
            .joints()
            .map(|joint| self.place.transform_point(frame.joint(joint).translation()))
            .collect()
    }

    fn stage(&mut self) -> &mut Ragdoll {
        self.player.stage_mut(self.id).unwrap()
    }

    /// Puts all bodies where their targets are after a turn about the hips.
    fn tumble(&mut self, turn: Quat, shift: Vec3) {
        let hips = self.stage().target(0).unwrap().translation;
        for body in 0..4 {
            let BodyTarget { translation, rotation, .. } = self.stage().target(body).unwrap();
            self.stage()
                .set_body(body, hips + shift + turn * (translation - hips), turn * rotation, 1.0)
                .unwrap();
        }
    }
}

#[test]
fn targets_have_the_animations_places_and_velocities_in_the_world() {
    let mut doll = Doll::new();
    let joints = doll.frame(STEP);
    let [hips, thigh] = [0, 3].map(|body| doll.stage().target(body).unwrap());
    assert_near(hips.translation, joints[0], 1e-5);
    assert_near(hips.velocity, Vec3::X * 1.5, 1e-2);
    // The leg swings by 0.3 sin(2πt) about the character's X, which is the world's -Z.
    let swing = 0.3 * std::f32::consts::TAU * (std::f32::consts::TAU * 13.0 * STEP).cos();
    assert_near(thigh.angular_velocity, Vec3::NEG_Z * swing, 0.03);
}

#[test]
fn bodies_at_their_targets_change_nothing_and_tumbled_ones_take_every_joint_along() {
    for (turn, shift) in [(Quat::IDENTITY, Vec3::ZERO), (rz(80.0) * ry(30.0), vec3(1.0, -0.7, 0.3))]
    {
        let mut doll = Doll::new();
        let animated = doll.frame(0.0);
        doll.tumble(turn, shift);
        let wanted: Vec<_> = animated
            .iter()
            .map(|&joint| animated[0] + shift + turn * (joint - animated[0]))
            .collect();
        assert!(farthest(&doll.frame(0.0), &wanted) < 1e-4);
    }
}

#[test]
fn a_body_shows_by_its_weight_and_moves_no_other() {
    let mut doll = Doll::new();
    let animated = doll.frame(0.0);
    let [shoulder, hand, foot] = ["left-upper-arm", "left-hand", "left-foot"]
        .map(|role| doll.player.asset().role(role).unwrap().index());
    let arm = doll.stage().target(2).unwrap();
    doll.stage().set_body(2, arm.translation, ry(60.0) * arm.rotation, 0.5).unwrap();
    let shown = doll.frame(0.0);
    assert_near(
        shown[hand] - shown[shoulder],
        ry(30.0) * (animated[hand] - animated[shoulder]),
        1e-4,
    );
    assert_eq!(shown[foot], animated[foot]);
}

#[test]
fn a_link_holds_the_pose_that_it_is_made_in() {
    let mut doll = Doll::new();
    assert_eq!(doll.stage().link(0).unwrap(), None);
    let link = doll.stage().link(3).unwrap().unwrap();
    assert_near(link.in_parent.translation, Vec3::X * 0.09, 1e-4);
    assert_close(link.limits[0][1], 0.3 * (std::f32::consts::TAU * 0.2).sin(), 2e-3);
    assert_eq!(link.limits[1], [-0.1, 0.1]);
}

#[test]
fn it_gets_up_by_the_clip_that_lies_as_it_does_and_with_no_jump() {
    for (fall, wanted) in [(rz(90.0), 0), (ry(140.0) * rz(-90.0), 1)] {
        let mut doll = Doll::new();
        let skeleton = doll.player.asset().skeleton().clone();
        let hips = skeleton.joint("hips").unwrap();
        let clips = [("Back", -90.0), ("Front", 90.0)]
            .map(|(name, lean)| turned(name, &skeleton, &[(hips, rx(lean))]));
        doll.tumble(fall, Vec3::X * 2.0);
        let mut before = doll.frame(0.0);
        let fallen = before.clone();
        assert_eq!(doll.player.get_up(doll.id, &clips, &mut doll.place, 0.5).unwrap(), wanted);
        for _ in 0..45 {
            let now = doll.frame(STEP);
            assert!(farthest(&before, &now) < 0.06);
            before = now;
        }
        assert!(!doll.stage().is_active());
        let head = skeleton.joint("head").unwrap().index();
        assert_near(before[head], fallen[head], 0.25);
    }
}

#[test]
fn a_ragdoll_is_in_a_snapshot_also_while_it_lets_go() {
    let mut doll = Doll::new();
    let mut copy = doll.clone();
    doll.tumble(rz(40.0), Vec3::X);
    doll.stage().release(0.5).unwrap();
    doll.frame(0.2);
    copy.place = doll.place;
    copy.player.restore(&doll.player.snapshot()).unwrap();
    assert_eq!(copy.frame(0.1), doll.frame(0.1));
    assert_eq!(copy.stage().target(3).unwrap(), doll.stage().target(3).unwrap());
}

#[test]
fn wrong_bodies_are_refused() {
    let mut doll = Doll::new();
    assert_refused(doll.stage().set_body(4, Vec3::ZERO, Quat::IDENTITY, 1.0), "the ragdoll has 4");
    assert_refused(doll.stage().set_body(0, Vec3::NAN, Quat::IDENTITY, 1.0), "not finite");
    assert_refused(doll.player.get_up(doll.id, &[], &mut doll.place, 0.5), "no clip");
    assert_refused(Ragdoll::new(doll.player.asset()).unwrap().target(0), "no pose yet");
    assert_refused(Ragdoll::new(&Random(1).asset(3, false, false)), "no ragdoll");
}

#[test]
fn the_move_to_where_it_gets_up_is_no_velocity_of_the_targets() {
    let mut doll = Doll::new();
    doll.tumble(Quat::IDENTITY, Vec3::Z * 0.5);
    let clip = doll.player.asset().clip("Cycle").unwrap();
    doll.player.get_up(doll.id, &[clip], &mut doll.place, 0.5).unwrap();
    doll.frame(STEP);
    assert_close(doll.stage().target(0).unwrap().velocity.length(), 1.5, 0.05);
}

#[test]
fn a_second_release_hastens_the_fade_from_where_it_is_and_never_draws_it_out() {
    let mut doll = Doll::new();
    doll.tumble(rz(40.0), Vec3::X);
    doll.stage().release(10.0).unwrap();
    let before = doll.frame(4.0);
    doll.stage().release(0.1).unwrap();
    assert!(farthest(&before, &doll.frame(0.0)) < 1e-4);
    doll.stage().release(5.0).unwrap();
    doll.frame(0.11);
    assert!(!doll.stage().is_active());
}
