//! The skeleton and the skin.

use super::wire::{Reader, Result, Wire, Writer, put_each, wire_struct};
use crate::pose::Mask;
use crate::skin::{Bone, Skin};
use crate::{JointId, Skeleton, Transform};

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
        Ok(builder.build()?)
    }
}

wire_struct!(Bone { joint, offset });

pub(super) fn put_skin(skin: &Skin, out: &mut Writer) {
    put_each(out, skin.bones(), |bone, out| bone.put(out));
}

pub(super) fn get_skin(input: &mut Reader<'_>, skeleton: &Skeleton) -> Result<Skin> {
    Ok(Skin::new(skeleton, input.get::<Vec<Bone>>()?)?)
}

pub(super) fn put_mask((name, mask): &(String, Mask), skeleton: &Skeleton, out: &mut Writer) {
    name.put(out);
    skeleton.joints().for_each(|joint| mask.weight(joint).put(out));
}

pub(super) fn get_mask(input: &mut Reader<'_>, skeleton: &Skeleton) -> Result<(String, Mask)> {
    let (name, none) = (input.get()?, Mask::none(skeleton));
    Ok((
        name,
        skeleton.joints().try_fold(none, |mask, joint| mask.with_joint(joint, input.get()?))?,
    ))
}
