use proptest::prelude::*;
use sinew::clip::Level;
use sinew::curve::{Channel, Key};
use sinew::glam::Vec3;
use sinew::player::Layer;
use sinew::pose::{Mask, Pose};
use sinew::skin::Skin;
use sinew::{Asset, Buffers, Clip, Error, Play, Player, Skinning};

use crate::fixtures::*;
use crate::random::Random;

fn levels(asset: &Asset, clip: &Clip, skinning: Skinning) -> [Clip; 3] {
    [
        clip.clone(),
        clip.bake_model_space().unwrap(),
        clip.bake_palettes(asset.skin(), skinning).unwrap(),
    ]
}

fn arm() -> Asset {
    let (skeleton, [shoulder, ..]) = chain::<3>();
    let swing = Channel::linear([(0.0, rz(0.0)), (1.0, rz(90.0))]).unwrap();
    let swing = Clip::builder("Swing", &skeleton).rotation(shoulder, swing).build().unwrap();
    let clips =
        [swing, turned("Low", &skeleton, &[]), turned("High", &skeleton, &[(shoulder, rz(120.0))])];
    Asset::builder(&skeleton).skin(Skin::at_rest(&skeleton)).set_clips(clips).build().unwrap()
}

fn playing(asset: &Asset, clip: &Clip, how: Play, seconds: f64) -> Player {
    let mut player = Player::new(asset);
    player.play(clip, how).and_then(|()| player.update(seconds)).unwrap();
    player
}

#[track_caller]
fn assert_needs_level_0<T: std::fmt::Debug>(result: sinew::Result<T>) {
    assert!(matches!(result, Err(Error::Level { needed: Level::ParentSpace, .. })), "{result:?}");
    assert_refused(result, "needs clips at level 0");
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn all_levels_give_the_same_points_at_their_frames(seed: u64, joints in 8_usize..40, scaled: bool, steps: bool) {
        let asset = Random(seed).asset(joints, scaled, steps);
        let [plain, baked @ ..] = levels(&asset, &asset.clips()[0], Skinning::Linear);
        for clip in baked {
            for time in clip.frame_times().step_by(7) {
                let [a, b] = [&plain, &clip].map(|clip| points_of(&playing(&asset, clip, Play::once(), time.seconds()), Skinning::Linear));
                prop_assert!(farthest(&a, &b) < 2e-4, "{} is {} off", clip.level(), farthest(&a, &b));
            }
        }
    }
}

#[test]
fn level_2_lends_the_nearest_frame_unless_asked_to_interpolate() {
    let asset = arm();
    let clip = asset.clips()[0].bake_palettes(asset.skin(), Skinning::DualQuat).unwrap();
    let angle = |how, frames: f64| {
        degrees_z(pose_of(&playing(&asset, &clip, how, frames / 30.0))[0].rotation)
    };
    assert_close(angle(Play::once(), 10.4), 30.0, 0.01);
    assert_close(angle(Play::once(), 10.6), 33.0, 0.01);
    assert_close(angle(Play::once().interpolated(), 10.4), 31.2, 0.01);

    let player = playing(&asset, &clip, Play::once(), 0.5);
    let mut buffers = [(); 2].map(|()| Buffers::new(&asset, Skinning::DualQuat));
    let [a, b] = buffers.each_mut().map(|buffers| match player.evaluate(buffers).palette() {
        sinew::skin::Palette::DualQuats { rigid, .. } => rigid.as_ptr(),
        other => panic!("{other:?}"),
    });
    assert_eq!(a, b, "both frames borrow the clip's own palette");
}

#[test]
fn fades_between_any_two_levels_keep_the_limbs_length() {
    let asset = arm();
    for from in levels(&asset, &asset.clips()[1], Skinning::Linear) {
        for to in levels(&asset, &asset.clips()[2], Skinning::Linear) {
            let mut player = playing(&asset, &from, Play::looping(), 0.1);
            player.play(&to, Play::looping().fade(1.0)).and_then(|()| player.update(0.5)).unwrap();
            assert_near(points_of(&player, Skinning::Linear)[2], rz(60.0) * Vec3::X * 2.0, 1e-4);
        }
    }
}

#[test]
fn what_a_level_cannot_do_is_a_typed_error_either_way_round() {
    let asset = arm();
    let (skeleton, joint) = (asset.skeleton(), asset.skeleton().joint("J1").unwrap());
    let [plain, baked @ ..] = levels(&asset, &asset.clips()[0], Skinning::Linear);
    for baked in baked {
        let mut player = playing(&asset, &baked, Play::looping(), 0.1);
        let masked = player.add_layer(Layer::new("Masked").mask(Mask::all(skeleton))).unwrap();
        let before = player.snapshot();
        assert_needs_level_0(player.override_rotation(joint, rz(10.0)));
        assert_needs_level_0(player.layer_mut(masked).play(&plain, Play::once()));
        assert_eq!(player.snapshot(), before);

        player.play(&plain, Play::looping()).unwrap();
        assert_needs_level_0(player.layer_mut(masked).play(&baked, Play::once()));
        player.add_rotation(joint, rz(10.0)).unwrap();
        assert_needs_level_0(player.queue(&baked, Play::once()));
        player.clear_overrides();
        player.layer_mut(masked).play(&plain, Play::once()).unwrap();
        assert_needs_level_0(player.change(&baked, Play::once()));

        assert_needs_level_0(baked.sample(0.0, &mut Pose::new(skeleton)));
        assert_needs_level_0(baked.bake_model_space());
    }
}

#[test]
fn palettes_of_another_skin_are_refused() {
    let asset = arm();
    let other = Skin::new(asset.skeleton(), asset.skin().bones().take(1)).unwrap();
    let clip = asset.clips()[0].bake_palettes(&other, Skinning::Linear).unwrap();
    assert_refused(Player::new(&asset).play(&clip, Play::once()), "another skin");
}

#[test]
fn a_baked_clip_can_go_back_to_level_0() {
    let asset = arm();
    for clip in levels(&asset, &asset.clips()[0].with_marker("hit", 0.5).unwrap(), Skinning::Linear)
    {
        let plain = clip.to_builder().build().unwrap();
        assert_eq!((plain.level(), plain.markers()), (Level::ParentSpace, clip.markers()));
        assert_close(
            degrees_z(pose_of(&playing(&asset, &plain, Play::once(), 0.51))[0].rotation),
            45.9,
            0.02,
        );
    }
}

#[test]
fn level_one_keeps_the_jumps_of_every_cycle_of_a_channel() {
    let (skeleton, [joint, _]) = chain();
    let keys = [(0.0, 0.0), (0.11, 1.0), (0.207, 1.0)];
    let blink = Channel::new(keys.map(|(time, x)| Key::new(time, Vec3::X * x).step())).unwrap();
    let ways = [
        (blink.clone().looping(0.25).unwrap(), [(0.36, 0.0, 1.0), (0.75, 1.0, 0.0)]),
        (blink.ping_pong(), [(0.304, 1.0, 0.0), (0.524, 0.0, 1.0)]),
    ];
    for (channel, jumps) in ways {
        let clip = Clip::builder("Blink", &skeleton).translation(joint, channel).duration(1.0);
        let baked = clip.build().and_then(|clip| clip.bake_model_space()).unwrap();
        assert_eq!(baked.frame_count(), 31);
        let mut player = player_of([baked]);
        player.play("Blink", Play::once()).unwrap();
        for (time, before, after) in jumps {
            for (offset, x) in [(-1e-5, before), (1e-5, after)] {
                player.seek(time + offset).unwrap();
                assert_close(x_of(&player), x, 1e-4);
            }
        }
    }
}
