use crate::curve::Channel;
use crate::{mesh, names};

/// A curve's name, ready for quick use. It is the same in every clip.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CurveId(u64);

impl CurveId {
    pub(crate) fn of(name: &str) -> Self {
        Self(names::hash(name.bytes()))
    }

    /// The id as a number, to pass to another language. It depends only on the curve's name.
    #[must_use]
    pub fn to_bits(self) -> u64 {
        self.0
    }

    /// The id with these [bits](Self::to_bits).
    #[must_use]
    pub fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// A named float channel in a clip. One with a [morph](crate::mesh::Morph)'s name drives that morph.
#[derive(Clone, Debug)]
pub struct Curve {
    id: CurveId,
    /// That of its name with the sides swapped.
    mirrored_id: CurveId,
    name: String,
    channel: Channel<f32>,
    is_visibility: bool,
}

impl Curve {
    pub(crate) fn new(name: String, channel: Channel<f32>) -> Self {
        let is_visibility = name.ends_with(mesh::VISIBILITY_SUFFIX);
        let mirrored_id = CurveId::of(names::other_side(&name).as_ref().unwrap_or(&name));
        Self { id: CurveId::of(&name), mirrored_id, name, channel, is_visibility }
    }

    /// The name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The id, for [`Player::curve`](crate::Player::curve).
    #[must_use]
    pub fn id(&self) -> CurveId {
        self.id
    }

    /// The keys.
    #[must_use]
    pub fn channel(&self) -> &Channel<f32> {
        &self.channel
    }

    /// The id that it drives in a clip that is played mirrored, or not.
    pub(crate) fn id_when(&self, mirrored: bool) -> CurveId {
        if mirrored { self.mirrored_id } else { self.id }
    }

    /// Whether it is named as a [visibility curve](mesh::visibility_curve) is.
    #[inline]
    pub(crate) fn is_visibility(&self) -> bool {
        self.is_visibility
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        size_of::<Self>() + self.name.len() + self.channel.size_in_bytes()
    }
}
