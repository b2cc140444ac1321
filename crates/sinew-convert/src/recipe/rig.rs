//! A recipe's `sockets` and `masks`.

use sinew::glam::{EulerRot, Quat, Vec3};
use sinew::pose::Mask;
use sinew::rig::Side;
use sinew::{Asset, Skeleton, Transform};
use sinew_machine::settings::{Table, Text, Value};

use super::values::{Result, entries, long_form, positive, vector};
use crate::error::Fault;
use crate::model::{extending, on_skeleton};
use crate::motion::{Character, find_joint};

pub(super) struct Rig {
    /// By name: what holds it, and the place on that.
    sockets: Vec<(Text, (Holder, Transform))>,
    masks: Vec<(Text, Vec<MaskPart>)>,
}

enum Holder {
    Joint(Text),
    Grip(Side),
}

/// A joint with its weight and its feather, as in a controller's layer.
type MaskPart = (Text, f32, u16);

impl Rig {
    pub fn read(root: &Table) -> Result<Self> {
        let sockets = entries(root, "sockets", socket)?;
        Ok(Self { sockets, masks: entries(root, "masks", mask_parts)? })
    }

    pub fn equip(&self, mut character: Character) -> Result<Character, Fault> {
        if !self.sockets.is_empty() {
            let skeleton = self.with_sockets(&character.model)?;
            character.model = on_skeleton(&character.model, &skeleton)?;
            character.edit_clips(|draft| draft)?;
        }
        let skeleton = character.model.skeleton();
        let mut model = character.model.to_builder();
        for (name, parts) in &self.masks {
            let mut mask = Mask::none(skeleton);
            for (joint, weight, feather) in parts {
                mask = mask.with_feathered(find_joint(joint, skeleton)?, *weight, *feather)?;
            }
            model = model.mask(&name.text, mask);
        }
        Ok(Character { model: model.build()?, ..character })
    }

    /// Sockets come last, so that the other joints keep their ids.
    fn with_sockets(&self, model: &Asset) -> Result<Skeleton, Fault> {
        let skeleton = model.skeleton();
        let mut builder = extending(skeleton);
        let mut joints = Vec::from_iter(skeleton.joints());
        let mut names = Vec::from_iter(skeleton.joints().map(|joint| skeleton.name(joint)));
        for (name, (holder, place)) in &self.sockets {
            if names.contains(&name.text.as_str()) {
                return Err(name.place.error("the model has a joint of this name already").into());
            }
            let (parent, place) = match holder {
                Holder::Joint(parent) => {
                    (joints[parent.find("joint", names.iter().copied())?], *place)
                }
                Holder::Grip(side) => {
                    let grip = model.grip(*side).map_err(|cause| name.place.error(cause))?;
                    (grip.joint(), Transform::from_matrix(grip.offset() * place.to_matrix()))
                }
            };
            joints.push(builder.add(&name.text, Some(parent), place));
            names.push(&name.text);
        }
        Ok(builder.build()?)
    }
}

fn socket(value: &Value) -> Result<(Holder, Transform)> {
    let table = long_form(value, &["joint", "grip", "translation", "rotation", "scale"])?;
    let degrees = table.read("rotation", vector)?.unwrap_or_default();
    let [x, y, z] = degrees.to_array().map(f32::to_radians);
    let place = Transform {
        translation: table.read("translation", vector)?.unwrap_or_default(),
        rotation: Quat::from_euler(EulerRot::ZYX, z, y, x),
        scale: Vec3::splat(table.read("scale", positive)?.unwrap_or(1.0)),
    };
    let side =
        |value: &Value| value.choice("hand", &[("left", Side::Left), ("right", Side::Right)]);
    let holder = match (table.read("grip", side)?, table.get("joint")) {
        (Some(_), Some(joint)) => {
            return Err(joint.place.error("a socket is on a joint or in a grip, not both"));
        }
        (Some(side), None) => Holder::Grip(side),
        (None, _) => Holder::Joint(table.require("joint", &value.place)?.text()?),
    };
    Ok((holder, place))
}

fn mask_parts(value: &Value) -> Result<Vec<MaskPart>> {
    let part = |(joint, value): (Text, Option<Value>)| {
        let Some(value) = value else { return Ok((joint, 1.0, 0)) };
        let table = long_form(&value, &["weight", "feather"])?;
        let feather = table.read("feather", |value| value.whole(0..=u16::MAX.into()))?;
        let weight = table.number("weight", 0.0..=1.0)?;
        Ok((joint, weight.unwrap_or(1.0), feather.unwrap_or(0) as u16))
    };
    value.entries()?.into_iter().map(part).collect()
}
