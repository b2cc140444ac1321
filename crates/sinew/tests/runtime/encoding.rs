//! Segments and bends.

use proptest::prelude::*;
use sinew::clip::{ClipBuilder, Ending};
use sinew::curve::{Channel, Handle, Key};
use sinew::glam::Vec3;
use sinew::pose::{ModelPose, Pose};
use sinew::{Asset, Clip, Time, Transform};

use crate::fixtures::*;
use crate::random::Random;

fn through_a_file(clip: Clip) -> Clip {
    let bytes =
        Asset::builder(&clip.skeleton().clone()).clip(clip).build().unwrap().to_bytes().unwrap();
    let loaded = Asset::from_bytes(&bytes).unwrap();
    assert_eq!(loaded.to_bytes().unwrap(), bytes);
    loaded.clips()[0].clone()
}

fn tip_of(pose: &Pose) -> Vec3 {
    let mut model = ModelPose::new(pose.skeleton());
    pose.to_model(&mut model).unwrap();
    model.joint(pose.skeleton().joints().last().unwrap()).translation()
}

fn tip_at(clip: &Clip, time: Time) -> Vec3 {
    let mut pose = Pose::new(clip.skeleton());
    clip.sample_at(time, &mut pose).unwrap();
    tip_of(&pose)
}

proptest! {
    #![proptest_config(seeded(6))]

    #[test]
    fn a_long_clip_holds_its_tolerance_in_fewer_bits_and_never_jumps(seed: u64) {
        let (skeleton, joints) = chain::<4>();
        let random = &mut Random(seed);
        let tracks = joints.map(|joint| {
            let placed = |frame| Transform { translation: skeleton.rest(joint).translation, ..frame };
            Vec::from_iter(random.long_frames().into_iter().map(placed))
        });
        let clip_of = |tracks: &[Vec<Transform>]| {
            let with_track = |clip: ClipBuilder, (&joint, frames): (_, &Vec<_>)| clip.frames(joint, frames, 30.0, Ending::Closed);
            joints.iter().zip(tracks).fold(Clip::builder("Long", &skeleton), with_track).build().unwrap()
        };
        let clip = through_a_file(clip_of(&tracks));
        // The same values in another order: every segment spans the whole clip's range.
        let shuffled = tracks.clone().map(|frames| Vec::from_iter((0..601).map(|index| frames[index * 130 % 601])));
        let sizes = [clip.size_in_bytes(), clip_of(&shuffled).size_in_bytes()];
        prop_assert!(sizes[0] * 5 < sizes[1] * 4, "{sizes:?}");
        let mut exact = Pose::new(&skeleton);
        for (frame, time) in clip.frame_times().enumerate() {
            joints.iter().zip(&tracks).for_each(|(&joint, frames)| exact.set_joint(joint, frames[frame]));
            assert_near(tip_at(&clip, time), tip_of(&exact), 1e-4);
            assert_near(tip_at(&clip, time - Time::from_ticks(1)), tip_at(&clip, time), 5e-6);
        }
    }
}

/// From each frame at 30 Hz to the next, it hops 1 cm up along a parabola.
fn hops() -> (Channel<Vec3>, Clip) {
    let (skeleton, [joint, _]) = chain();
    let key = |frame: u32| {
        let seconds = f64::from(frame) / 30.0;
        let handle = |side: f64| Handle::new(seconds + side / 90.0, Vec3::Y * 0.04 / 3.0);
        Key::new(seconds, Vec3::ZERO).bezier(handle(-1.0), handle(1.0))
    };
    let channel = Channel::new((0..=30).map(key)).unwrap();
    (channel.clone(), Clip::builder("Hops", &skeleton).translation(joint, channel).build().unwrap())
}

#[test]
fn a_curve_between_frames_is_followed_with_no_more_frames() {
    let clip = through_a_file(hops().1);
    assert_eq!(clip.frame_count(), 31);
    for (share, height) in [(0.25, 0.0075), (0.5, 0.01), (1.0, 0.0)] {
        assert_close(
            tip_at(&clip, Time::from_seconds((7.0 + share) / 30.0).unwrap()).y,
            height,
            1e-3,
        );
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_clips_channels_give_what_it_plays_between_frames_too(seed: u64) {
        let random = &mut Random(seed);
        let skeleton = random.skeleton(6, true);
        let clip = random.clip("A", &skeleton, true, false);
        let mut pose = Pose::new(&skeleton);
        for time in (0..40).map(|step| Time::from_seconds(f64::from(step) * 0.0193).unwrap()) {
            clip.sample_at(time, &mut pose).unwrap();
            for channels in clip.channels() {
                let keyed = channels.sample_at(time, skeleton.rest(channels.joint));
                assert_near(keyed.transform_point(Vec3::ONE * 0.1), pose.joint(channels.joint).transform_point(Vec3::ONE * 0.1), 1e-4);
            }
        }
    }
}

#[test]
fn channels_keep_the_bends() {
    let (source, clip) = hops();
    let channels = clip.channels();
    assert_near(channels[0].translation.as_ref().unwrap().sample(0.11), source.sample(0.11), 1e-3);
}
