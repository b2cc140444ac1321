//! Keyframes made in code.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use sinew::Clip;
use sinew::curve::{Animation, Channel, Ease, Handle, Key, Value};
use sinew::glam::{Quat, Vec2, Vec3, Vec4};

use crate::arguments::*;
use crate::asset::SinewAsset;
use crate::clip::SinewClip;
use crate::plain::SinewText;
use crate::status::*;

/// Named channels of keyframes, which can be edited.
pub struct SinewAnimation(pub(crate) Animation);

/// A channel of 1 float.
pub const SINEW_VALUE_FLOAT: u32 = 0;
/// Of 2 floats.
pub const SINEW_VALUE_VEC2: u32 = 1;
/// Of 3 floats.
pub const SINEW_VALUE_VEC3: u32 = 2;
/// Of 4 floats.
pub const SINEW_VALUE_VEC4: u32 = 3;
/// Of a quaternion as x, y, z, w.
pub const SINEW_VALUE_QUAT: u32 = 4;

/// A key goes on to the next in a straight line.
pub const SINEW_KEY_LINEAR: u32 = 0;
/// It holds, and then jumps.
pub const SINEW_KEY_STEP: u32 = 1;
/// It goes in a straight line, at the pace of its `ease`.
pub const SINEW_KEY_EASED: u32 = 2;
/// It goes along a Bezier curve with automatic handles.
pub const SINEW_KEY_SMOOTH: u32 = 3;
/// It goes along a Bezier curve with its own handles.
pub const SINEW_KEY_BEZIER: u32 = 4;

/// Plays to the end, and holds it.
pub const SINEW_REPEAT_ONCE: u32 = 0;
/// Starts over at each end.
pub const SINEW_REPEAT_LOOP: u32 = 1;
/// Turns round at each end.
pub const SINEW_REPEAT_PING_PONG: u32 = 2;

/// A point on a channel's graph.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewPoint {
    /// Its time.
    pub seconds: f64,
    /// As many are used as the channel's values have.
    pub value: [f32; 4],
}

/// A keyframe. All zeros after `at` make a linear one.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct SinewKey {
    /// Its time and value.
    pub at: SinewPoint,
    /// `SINEW_KEY_*`.
    pub kind: u32,
    /// For `SINEW_KEY_EASED`: the four numbers of CSS's cubic-bezier.
    pub ease: [f32; 4],
    /// For `SINEW_KEY_BEZIER`: the left and the right handle, as points on the graph.
    pub handles: [SinewPoint; 2],
}

/// Describes an animation.
#[derive(Clone, Copy)]
#[repr(C)]
#[allow(missing_docs, reason = "the names say it all")]
pub struct SinewAnimationInfo {
    pub name: SinewText,
    /// In seconds.
    pub duration: f64,
}

/// A type of value, as C passes it.
pub(crate) trait Floats: Value {
    const COUNT: usize;
    fn from_floats(floats: [f32; 4]) -> Self;
    fn to_floats(self) -> [f32; 4];
}

macro_rules! floats {
    ($($value:ty: $count:literal),+) => {$(
        impl Floats for $value {
            const COUNT: usize = $count;
            fn from_floats(floats: [f32; 4]) -> Self {
                Self::from_slice(&floats)
            }
            fn to_floats(self) -> [f32; 4] {
                let mut floats = [0.0; 4];
                self.write_to_slice(&mut floats);
                floats
            }
        }
    )+};
}
floats!(Vec2: 2, Vec3: 3, Vec4: 4, Quat: 4);

impl Floats for f32 {
    const COUNT: usize = 1;
    fn from_floats(floats: [f32; 4]) -> Self {
        floats[0]
    }
    fn to_floats(self) -> [f32; 4] {
        [self, 0.0, 0.0, 0.0]
    }
}

/// Evaluates `$body` with `$value` as the type that a `SINEW_VALUE_*` stands for.
macro_rules! with_type {
    ($kind:expr, $value:ident => $body:expr) => {
        match pick("type of value", 0..5, $kind)? {
            $crate::animation::SINEW_VALUE_FLOAT => with_type!(@ f32, $value, $body),
            $crate::animation::SINEW_VALUE_VEC2 => with_type!(@ sinew::glam::Vec2, $value, $body),
            $crate::animation::SINEW_VALUE_VEC3 => with_type!(@ sinew::glam::Vec3, $value, $body),
            $crate::animation::SINEW_VALUE_VEC4 => with_type!(@ sinew::glam::Vec4, $value, $body),
            _ => with_type!(@ sinew::glam::Quat, $value, $body),
        }
    };
    (@ $type:ty, $value:ident, $body:expr) => {{
        type $value = $type;
        $body
    }};
}
pub(crate) use with_type;

pub(crate) fn ease([x1, y1, x2, y2]: [f32; 4]) -> Result<Ease> {
    Ok(Ease::cubic_bezier(x1, y1, x2, y2)?)
}

fn channel<T: Floats>(keys: &[SinewKey], repeat: u32, period: f64) -> Result<Channel<T>> {
    let key = |own: &SinewKey| {
        let key = Key::new(own.at.seconds, T::from_floats(own.at.value));
        let [left, right] =
            own.handles.map(|own| Handle::new(own.seconds, T::from_floats(own.value)));
        Ok(match pick("kind of key", 0..5, own.kind)? {
            SINEW_KEY_STEP => key.step(),
            SINEW_KEY_EASED => key.eased(ease(own.ease)?),
            SINEW_KEY_SMOOTH => key.smooth(),
            SINEW_KEY_BEZIER => key.bezier(left, right),
            _ => key,
        })
    };
    let channel = Channel::new(keys.iter().map(key).collect::<Result<Vec<_>>>()?)?;
    Ok(match pick("way to repeat", 0..3, repeat)? {
        SINEW_REPEAT_LOOP => channel.looping(period)?,
        SINEW_REPEAT_PING_PONG => channel.ping_pong(),
        _ => channel,
    })
}

/// Makes an animation with no channels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_animation_create(
    name: *const c_char,
    out: Option<&mut MaybeUninit<Box<SinewAnimation>>>,
) -> SinewStatus {
    guard(|| give(need!(out), SinewAnimation(Animation::new(text("name", name)?))))
}

/// Frees it. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animation_destroy(animation: Option<Box<SinewAnimation>>) {
    drop(animation);
}

/// Sets a channel of a `SINEW_VALUE_*` type. `repeat` is a `SINEW_REPEAT_*`, and only a loop needs its
/// `period` in seconds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_animation_set_channel(
    animation: Option<&mut SinewAnimation>,
    name: *const c_char,
    value_type: u32,
    keys: *const SinewKey,
    key_count: usize,
    repeat: u32,
    period: f64,
) -> SinewStatus {
    guard(|| {
        let (own, name, keys) =
            (&mut need!(animation).0, text("name", name)?, list("keys", keys, key_count)?);
        with_type!(value_type, T => own.insert(name, channel::<T>(keys, repeat, period)?));
        Ok(())
    })
}

/// Sets the length, which by default is the longest channel's.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_animation_set_duration(
    animation: Option<&mut SinewAnimation>,
    seconds: f64,
) -> SinewStatus {
    guard(|| {
        let own = &mut need!(animation).0;
        *own = own.clone().with_duration(seconds)?;
        Ok(())
    })
}

/// Writes a channel's value at a time to `out`, which has room for `capacity` floats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_animation_sample(
    animation: Option<&SinewAnimation>,
    channel: *const c_char,
    value_type: u32,
    seconds: f64,
    out: *mut f32,
    capacity: usize,
) -> SinewStatus {
    guard(|| {
        let (own, channel) = (&need!(animation).0, text("channel", channel)?);
        with_type!(value_type, T => copy_out("out", &own.sample::<T>(channel, seconds)?.to_floats()[..T::COUNT], out, capacity))
    })
}

/// Builds a clip for an asset's skeleton. The channels `Hand.translation`, `Hand.rotation` and `Hand.scale`
/// move the joint `Hand`; a float channel rides along as a curve.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_clip_create(
    animation: Option<&SinewAnimation>,
    asset: Option<&SinewAsset>,
    out: Option<&mut MaybeUninit<Box<SinewClip>>>,
) -> SinewStatus {
    guard(|| {
        give(
            need!(out),
            SinewClip(Clip::from_animation(&need!(animation).0, need!(asset).asset.skeleton())?),
        )
    })
}

/// Describes an animation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_animation_info(
    animation: Option<&SinewAnimation>,
    out: *mut SinewAnimationInfo,
    size: usize,
) -> SinewStatus {
    guard(|| {
        let own = &need!(animation).0;
        fill(
            out,
            size,
            SinewAnimationInfo { name: own.name().into(), duration: own.end().seconds() },
        )
    })
}

/// Whether it has a channel of this name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_animation_has_channel(
    animation: Option<&SinewAnimation>,
    name: *const c_char,
    out: Option<&mut MaybeUninit<bool>>,
) -> SinewStatus {
    guard(|| give(need!(out), need!(animation).0.has(text("name", name)?)))
}

/// Removes the channel of this name, if it has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_animation_remove_channel(
    animation: Option<&mut SinewAnimation>,
    name: *const c_char,
) -> SinewStatus {
    guard(|| {
        need!(animation).0.remove(text("name", name)?);
        Ok(())
    })
}
