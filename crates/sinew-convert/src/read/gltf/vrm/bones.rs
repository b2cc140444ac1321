//! The bone map.

use std::collections::BTreeMap;

use sinew::JointId;
use sinew::glam::Vec3;
use sinew::rig::{Limb, Rig, Role, Side};

use super::File;
use crate::error::Fault;
use crate::read::gltf::schema::{Link, objects};
use crate::warning::Warning;

objects! {
    Bone {
        bone: String,
        node: Link,
    }
}

/// The joints by VRM's names for them.
pub(super) fn by_name(file: &File<'_>) -> Result<BTreeMap<String, JointId>, Fault> {
    let mut bones = BTreeMap::<String, Bone>::new();
    for extension in ["VRMC_vrm", "VRMC_vrm_animation"] {
        bones.append(
            &mut file.get(&format!("{extension}/humanoid/humanBones"))?.unwrap_or_default(),
        );
    }
    let listed: Vec<Bone> = file.get("VRM/humanoid/humanBones")?.unwrap_or_default();
    let all = listed.into_iter().map(|bone| (bone.bone.clone(), bone)).chain(bones);
    let mut joints = BTreeMap::new();
    for (name, bone) in all {
        joints.extend(file.joint(bone.node)?.map(|joint| (name, joint)));
    }
    Ok(joints)
}

pub(super) fn read(file: &File<'_>, rig: &mut Rig, _: &mut Vec<Warning>) -> Result<(), Fault> {
    let extensions = &file.document.extensions;
    let is_0x = extensions.get("VRM").is_some() && extensions.get("VRMC_vrm").is_none();
    if is_0x {
        rig.forward = Vec3::NEG_Z;
    }
    let joints = by_name(file)?;
    let joint_of =
        |role| names(role, is_0x).into_iter().find_map(|name| Some((role, *joints.get(&name)?)));
    rig.roles = Role::all().filter_map(joint_of).collect();
    Ok(())
}

/// VRM's names for a role, the best first.
fn names(role: Role, is_0x: bool) -> Vec<String> {
    let sided = |side: Side, name: &str| vec![format!("{side}{name}")];
    match role {
        Role::Chest => ["upperChest", "chest", "spine"].map(String::from).into(),
        Role::Limb(Limb::Arm, side, segment) => {
            sided(side, ["Shoulder", "UpperArm", "LowerArm", "Hand", ""][segment as usize])
        }
        Role::Limb(Limb::Leg, side, segment) => {
            sided(side, ["", "UpperLeg", "LowerLeg", "Foot", "Toes"][segment as usize])
        }
        Role::Finger(side, finger, joint) => {
            let is_new_thumb = finger == 0 && !is_0x;
            let joints = if is_new_thumb {
                ["Metacarpal", "Proximal", "Distal"]
            } else {
                ["Proximal", "Intermediate", "Distal"]
            };
            let finger = ["Thumb", "Index", "Middle", "Ring", "Little"][usize::from(finger)];
            sided(side, &format!("{finger}{}", joints[usize::from(joint)]))
        }
        _ => vec![role.to_string()],
    }
}
