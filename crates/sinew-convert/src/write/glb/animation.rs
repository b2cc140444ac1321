//! Clips as animations.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value as Json, json};
use sinew::clip::JointChannels;
use sinew::curve::{Channel, Value};
use sinew::glam::{Quat, Vec3};
use sinew::mesh::visibility_curve;
use sinew::{Asset, Clip, JointId};

use super::document::{Document, Role, VISIBILITY, unit_range};
use super::keys::Keys;
use super::layout::{Group, Layout};
use crate::error::{Fault, fault};
use crate::motion::Entry;
use crate::scene::Marks;
use crate::warning::Item;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Property {
    Translation,
    Rotation,
    Scale,
}

/// Whatever any clip moves gets a channel in every clip, since many programs leave a node where
/// the clip before put it.
pub(super) fn write(asset: &Asset, layout: &Layout, document: &mut Document) -> Result<(), Fault> {
    let curves = asset.clips().iter().flat_map(Clip::curves);
    let curves: BTreeSet<_> = curves.map(|curve| curve.name()).collect();
    let name = |&morph: &usize| asset.morphs()[morph].name.as_str();
    let driven = |group: &&Group| group.morphs.iter().any(|morph| curves.contains(name(morph)));
    let groups: Vec<_> = layout.groups.iter().filter(driven).collect();
    let switched = layout.groups.iter().filter_map(|group| group.visibility.as_deref());
    let written = groups.iter().flat_map(|group| &group.morphs).map(name).chain(switched).collect();
    for name in curves.difference(&written).filter(|&name| !name.ends_with(&visibility_curve(""))) {
        document.lose(Item::File, "", &format!("curve {name:?} is left out: it reshapes no mesh"));
    }

    // glTF has no root motion, so a draft's keys carry the root nodes along it.
    let keyed = |clip: &Clip| Ok(Entry::Finished(clip.clone()).into_draft()?.joints);
    let keyed: Vec<_> = asset.clips().iter().map(keyed).collect::<sinew::Result<_>>()?;
    let mut parts: BTreeSet<_> = keyed.iter().flatten().flat_map(moved_parts).collect();
    if parts.is_empty() && groups.is_empty() {
        // An animation needs a channel.
        parts.extend(asset.skeleton().joints().take(1).map(|joint| (joint, Property::Translation)));
    }
    for (clip, keyed) in asset.clips().iter().zip(keyed) {
        let mut animation = Animation { clip, document, samplers: vec![], channels: vec![] };
        (animation.joints(keyed, &parts))
            .and_then(|()| animation.morphs(asset, &groups))
            .and_then(|()| layout.groups.iter().try_for_each(|group| animation.visibility(group)))
            .map_err(|fault| fault!("clip {:?}: {fault}", clip.name()))?;
        animation.finish();
    }
    Ok(())
}

fn moved_parts(channels: &JointChannels) -> impl Iterator<Item = (JointId, Property)> {
    let parts = [
        channels.translation.as_ref().map(|_| Property::Translation),
        channels.rotation.as_ref().map(|_| Property::Rotation),
        channels.scale.as_ref().map(|_| Property::Scale),
    ];
    parts.into_iter().flatten().map(|part| (channels.joint, part))
}

struct Animation<'a> {
    clip: &'a Clip,
    document: &'a mut Document,
    samplers: Vec<Json>,
    channels: Vec<Json>,
}

impl Animation<'_> {
    fn joints(
        &mut self,
        keyed: Vec<JointChannels>,
        parts: &BTreeSet<(JointId, Property)>,
    ) -> Result<(), Fault> {
        let mut all: HashMap<_, _> = keyed.into_iter().map(|c| (c.joint, c)).collect();
        for &(joint, part) in parts {
            let channels = all.entry(joint).or_insert_with(|| JointChannels::new(joint));
            let node = joint.index();
            let rest = self.clip.skeleton().rest(joint);
            match part {
                Property::Translation => {
                    let keys = self.keys(channels.translation.take(), rest.translation)?;
                    self.add(node, "translation", &keys, Vec3::into);
                }
                Property::Rotation => {
                    let mut keys = self.keys(channels.rotation.take(), rest.rotation)?;
                    keep_to_one_side(&mut keys.values);
                    self.add(node, "rotation", &keys, unit_range);
                }
                Property::Scale => {
                    let keys = self.keys(channels.scale.take(), rest.scale)?;
                    self.add(node, "scale", &keys, Vec3::into);
                }
            }
        }
        Ok(())
    }

    fn morphs(&mut self, asset: &Asset, groups: &[&Group]) -> Result<(), Fault> {
        let curves: HashMap<_, _> =
            self.clip.curves().iter().map(|curve| (curve.name(), curve.channel())).collect();
        for group in groups {
            let morphs = group.morphs.iter().map(|&morph| &asset.morphs()[morph]);
            let channels = morphs.map(|morph| {
                or_constant(curves.get(morph.name.as_str()).map(|&c| c.clone()), morph.weight)
            });
            let keys = Keys::new(&channels.collect::<Result<Vec<_>, _>>()?, self.clip.end())?;
            self.add(group.node, "weights", &keys, |weight| [weight]);
        }
        Ok(())
    }

    fn visibility(&mut self, group: &Group) -> Result<(), Fault> {
        const POINTER: &str = "KHR_animation_pointer";
        let Some(name) = &group.visibility else { return Ok(()) };
        let curve = self.clip.curves().iter().find(|curve| curve.name() == name);
        let at_rest = group.meshes[0].is_visible_at_rest().into();
        let keys = self.keys(curve.map(|curve| curve.channel().clone()), at_rest)?;
        let shown = Vec::from_iter(keys.values.iter().map(|&value| u8::from(value >= 0.5)));
        let pointer = format!("/nodes/{}/extensions/{VISIBILITY}/visible", group.node);
        let target =
            json!({ "path": "pointer", "extensions": { POINTER: { "pointer": pointer } } });
        let input = self.document.accessor(Role::KeyTimes, 1, &keys.times);
        let output = self.document.accessor(Role::Switches, 1, &shown);
        self.push(target, input, output, true);
        self.document.extensions_used.insert(POINTER);
        Ok(())
    }

    fn keys<T: Value>(&self, channel: Option<Channel<T>>, rest: T) -> Result<Keys<T>, Fault> {
        Keys::new(&[or_constant(channel, rest)?], self.clip.end())
    }

    fn add<T: Value, const N: usize>(
        &mut self,
        node: usize,
        path: &str,
        keys: &Keys<T>,
        floats: impl Fn(T) -> [f32; N],
    ) {
        let values: Vec<f32> = keys.values.iter().copied().flat_map(floats).collect();
        let input = self.document.accessor(Role::KeyTimes, 1, &keys.times);
        let output = self.document.accessor(Role::KeyValues, N, &values);
        self.push(json!({ "node": node, "path": path }), input, output, keys.stepped);
    }

    fn push(&mut self, target: Json, input: usize, output: usize, stepped: bool) {
        let kind = stepped.then_some("STEP");
        self.channels.push(json!({ "sampler": self.samplers.len(), "target": target }));
        self.samplers.push(json!({ "input": input, "output": output, "interpolation": kind }));
    }

    fn finish(self) {
        let Self { clip, document, samplers, channels } = self;
        let name = clip.name();
        if channels.is_empty() {
            return document.lose(Item::Clip, name, "it is left out, since there is no joint");
        }
        let marks = Some(Marks::of(clip)).filter(|marks| *marks != Marks::default());
        let extras = marks.map(|marks| json!({ "sinew": marks }));
        let animation =
            json!({ "name": name, "samplers": samplers, "channels": channels, "extras": extras });
        document.add("animations", animation);
    }
}

fn or_constant<T: Value>(channel: Option<Channel<T>>, value: T) -> Result<Channel<T>, Fault> {
    Ok(channel.map_or_else(|| Channel::linear([(0.0, value)]), Ok)?)
}

/// Spells each rotation with the sign nearest to the one before, for programs that interpolate
/// component by component.
fn keep_to_one_side(rotations: &mut [Quat]) {
    for index in 1..rotations.len() {
        if rotations[index].dot(rotations[index - 1]) < 0.0 {
            rotations[index] = -rotations[index];
        }
    }
}
