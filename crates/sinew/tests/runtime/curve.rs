use proptest::prelude::*;
use sinew::curve::{Animation, Channel, Ease, Handle, Key};
use sinew::glam::{Mat4, Quat, Vec3};
use sinew::player::Animator;
use sinew::{Play, Time};

use crate::fixtures::*;
use crate::random::Random;

fn ramp() -> Channel<f32> {
    Channel::linear([(1.0, 10.0), (2.0, 20.0)]).unwrap()
}

#[test]
fn a_channel_clamps_by_default() {
    assert_eq!([0.0, 1.25, 9.0].map(|time| ramp().sample(time)), [10.0, 12.5, 20.0]);
}

#[test]
fn a_ping_pong_channel_comes_back() {
    let channel = ramp().ping_pong();
    assert_eq!([2.25, 3.0, 3.5, 0.75].map(|time| channel.sample(time)), [17.5, 10.0, 15.0, 12.5]);
}

#[test]
fn a_looping_channel_interpolates_from_its_last_key_round_to_its_first() {
    let channel = ramp().looping(3.0).unwrap();
    assert_eq!(
        [2.5, 3.0, 0.5, 4.5, -1.0].map(|time| channel.sample(time)),
        [17.5, 15.0, 12.5, 15.0, 20.0]
    );
    assert_refused(ramp().looping(0.5), "period");
}

#[test]
fn keys_out_of_order_are_sorted() {
    assert_eq!(Channel::linear([(2.0, 20.0), (1.0, 10.0)]).unwrap(), ramp());
}

#[test]
fn a_non_finite_key_is_an_error() {
    assert_refused(Channel::linear([(0.5, f32::NAN)]), "0.5 s is not finite");
    assert_refused(Channel::linear([(f64::INFINITY, 1.0)]), "a key's time");
    let handle = Handle::new(f64::NAN, 0.0);
    assert_refused(Channel::new([Key::new(0.0, 0.0).bezier(handle, handle)]), "handle");
    assert_refused(Channel::<f32>::new([]), "at least one key");
}

#[test]
fn a_step_happens_at_its_exact_tick() {
    let channel = Channel::new([Key::new(0.0, 1.0).step(), Key::new(0.1, 2.0)]).unwrap();
    assert_eq!(
        [70_559_999, 70_560_000].map(|ticks| channel.sample_at(Time::from_ticks(ticks))),
        [1.0, 2.0]
    );
}

#[test]
fn keys_can_be_replaced_added_and_removed() {
    let mut channel = ramp();
    channel.insert(Key::new(2.0, 30.0)).unwrap();
    channel.insert(Key::new(0.0, 0.0)).unwrap();
    assert_eq!([0.5, 1.5].map(|time| channel.sample(time)), [5.0, 20.0]);
    assert_eq!(channel.remove(1).unwrap().value(), 10.0);
    assert_eq!(channel.sample(1.0), 15.0);
}

#[test]
fn bezier_handles_shape_both_time_and_value() {
    let from = Key::new(0.0, 0.0).bezier(Handle::new(-1.0, 0.0), Handle::new(0.4, 8.0));
    let to = Key::new(4.0, 4.0).bezier(Handle::new(2.0, -4.0), Handle::new(5.0, 4.0));
    let channel = Channel::new([from, to]).unwrap();
    // The curve's midpoint is (p0 + 3 p1 + 3 p2 + p3) / 8, in time as in value.
    assert_close(channel.sample(1.4), 2.0, 1e-5);
    // At a quarter, the weights are 27, 27, 9 and 1 over 64.
    assert_close(channel.sample(32.8 / 64.0), 184.0 / 64.0, 1e-5);
}

#[test]
fn a_handle_beyond_the_next_key_keeps_its_slope() {
    let with = |handle| {
        Channel::new([Key::new(0.0, 0.0).bezier(handle, handle), Key::new(1.0, 0.0)]).unwrap()
    };
    assert_close(
        with(Handle::new(4.0, 8.0)).sample(0.3),
        with(Handle::new(1.0, 2.0)).sample(0.3),
        1e-6,
    );
}

#[test]
fn automatic_handles_are_smooth_and_never_overshoot() {
    let keys = [(0.0, 0.0), (1.0, 1.0), (1.2, 5.0), (3.0, 5.2), (4.0, 0.0)];
    let channel = Channel::new(keys.map(|(time, value)| Key::new(time, value).smooth())).unwrap();
    for pair in keys.windows(2) {
        let ((start, from), (end, to)) = (pair[0], pair[1]);
        let values =
            (0..=50).map(|step| channel.sample(start + (end - start) * f64::from(step) / 50.0));
        assert!(values.is_sorted_by(|a, b| (b - a) * (to - from) >= -1e-6));
        let slope = |at: f64| (channel.sample(at + 5e-4) - channel.sample(at)) / 5e-4;
        assert_close(slope(start - 5e-4), slope(start), 0.2);
    }
}

#[test]
fn a_smooth_loop_keeps_its_speed_through_the_seam() {
    for last in [None, Some((4.0, 0.0))] {
        let keys = [(0.0, 0.0), (1.0, 1.0), (3.0, -1.0)].into_iter().chain(last);
        let channel =
            Channel::new(keys.map(|(time, value)| Key::new(time, value).smooth())).unwrap();
        let channel = channel.looping(4.0).unwrap();
        assert_close((channel.sample(4.001) - channel.sample(3.999)) / 0.002, 1.0, 0.01);
    }
}

#[test]
fn easing_follows_the_css_curves() {
    // The midpoint of cubic-bezier(0.25, 0.1, 0.25, 1).
    assert_close(Ease::EASE.apply(0.3125), 0.5375, 1e-6);
    assert_close(Ease::IN.apply(0.3), 1.0 - Ease::OUT.apply(0.7), 1e-6);
    assert_eq!([0.0, 1.0].map(|t| Ease::IN_OUT.apply(t)), [0.0, 1.0]);
    assert_refused(Ease::cubic_bezier(1.5, 0.0, 0.0, 1.0), "from 0 to 1");
}

#[test]
fn rotations_turn_the_short_way_at_constant_speed() {
    let channel = Channel::linear([(0.0, rz(0.0)), (1.0, -rz(160.0))]).unwrap();
    assert_close(degrees_z(channel.sample(0.25)), 40.0, 1e-3);
}

#[test]
fn matrices_are_interpolated_without_shrinking() {
    let channel =
        Channel::linear([(0.0, Mat4::IDENTITY), (1.0, Mat4::from_quat(rz(170.0)))]).unwrap();
    assert_near(channel.sample(0.5).transform_point3(Vec3::X), rz(85.0) * Vec3::X, 1e-5);
}

#[test]
fn a_mirrored_matrix_does_not_flatten_as_it_turns() {
    let at = |degrees| Mat4::from_quat(rz(degrees)) * Mat4::from_scale(Vec3::new(-1.0, 1.0, 1.0));
    let channel = Channel::linear([(0.0, at(0.0)), (1.0, at(150.0))]).unwrap();
    assert!(channel.sample(0.5).abs_diff_eq(at(75.0), 1e-5));
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn rotations_stay_unit_length(seed: u64, time in -1.0..3.0) {
        let channel = Random(seed).channel(2.0, true, |random| random.rotation() * random.rotation() * random.float());
        prop_assert!((Quat::length(channel.sample(time)) - 1.0).abs() < 1e-6);
    }
}

#[test]
fn an_animation_names_a_missing_channel_and_a_wrong_type() {
    let animation = Animation::new("Door").with("angle", ramp());
    assert_refused(animation.sample::<f32>("angel", 0.0), "did you mean \"angle\"");
    assert_refused(animation.sample::<Vec3>("angle", 0.0), "holds f32, not Vec3");
}

#[test]
fn an_animation_can_be_edited_in_place() {
    let mut animation = Animation::new("Door").with("angle", ramp());
    animation.channel_mut("angle").unwrap().insert(Key::new(4.0, 0.0_f32)).unwrap();
    assert_eq!((animation.sample::<f32>("angle", 3.0).unwrap(), animation.duration()), (10.0, 4.0));
}

#[test]
fn an_animator_plays_by_name_and_fades() {
    let still = Animation::new("Shut").with("angle", Channel::linear([(1.0, 0.0)]).unwrap());
    let mut door = Animator::new([Animation::new("Open").with("angle", ramp()), still]).unwrap();
    assert_refused(door.value::<f32>("angle"), "nothing plays");
    assert_refused(door.play("Opne", Play::once()), "did you mean \"Open\"");
    door.play("Open", Play::once()).unwrap();
    door.update(1.0).unwrap();
    door.change("Shut", Play::once().fade(1.0)).unwrap();
    door.update(0.5).unwrap();
    assert_eq!(door.value::<f32>("angle").unwrap(), 7.5);
    door.update(0.5).unwrap();
    assert!(door.is_finished());
}
