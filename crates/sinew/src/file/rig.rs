//! The skeleton and the skin.

use super::wire::{Reader, Wire, Writer, put_each, wire_struct};
use crate::skin::{Bone, Skin};
use crate::{JointId, Result, Skeleton, Transform};

impl Wire for Skeleton {
    fn put(&self, out: &mut Writer) {
        put_each(out, self.joints(), |joint, out| {
            (self.name(joint).to_owned(), self.parent(joint), self.rest(joint)).put(out);
        });
    }

    fn get(input: &mut Reader<'_>) -> Result<Self> {
        let mut builder = Self::builder();
        for (name, parent, rest) in input.get::<Vec<(String, Option<JointId>, Transform)>>()? {
            builder.add(name, parent, rest);
        }
        builder.build()
    }
}

wire_struct!(Bone { joint, offset });

pub(super) fn put_skin(skin: &Skin, out: &mut Writer) {
    put_each(out, skin.bones(), |bone, out| bone.put(out));
}

pub(super) fn get_skin(input: &mut Reader<'_>, skeleton: &Skeleton) -> Result<Skin> {
    Skin::new(skeleton, input.get::<Vec<Bone>>()?)
}
