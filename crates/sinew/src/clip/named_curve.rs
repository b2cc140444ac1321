use crate::curve::Channel;
use crate::names;

/// A named float channel in a clip. One with a [morph](crate::mesh::Morph)'s name drives that morph.
#[derive(Clone, Debug)]
pub struct Curve {
    pub(crate) id: u64,
    name: String,
    channel: Channel<f32>,
}

impl Curve {
    pub(crate) fn new(name: String, channel: Channel<f32>) -> Self {
        Self { id: names::hash(name.bytes()), name, channel }
    }

    /// The name.
    #[must_use]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The keys.
    #[must_use]
    pub fn channel(&self) -> &Channel<f32> {
        &self.channel
    }

    pub(super) fn size_in_bytes(&self) -> usize {
        size_of::<Self>() + self.name.len() + self.channel.size_in_bytes()
    }
}
