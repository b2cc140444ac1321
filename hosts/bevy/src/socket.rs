//! Entities that follow a joint.

use std::borrow::Cow;

use bevy::prelude::*;
use sinew::crowd::SocketId;
use sinew::math::Mat3x4;
use sinew::rig::Side;

use crate::asset::Loaded;
use crate::poses::Poses;
use crate::transform::{to_bevy, to_sinew};
use crate::{Character, SinewPlayer};

/// Has a child of a [`Character`] follow one of its joints: a sword, a hat, a light, a hit box. The plugin writes the
/// child's `Transform`.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, Clone)]
#[require(Transform, Binding)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct Socket {
    anchor: Anchor,
    /// Where the child is, in the space of the joint or the grip.
    pub offset: Transform,
}

#[derive(Clone, Debug, PartialEq, Reflect)]
enum Anchor {
    Joint(Cow<'static, str>),
    LeftGrip,
    RightGrip,
}

impl Socket {
    /// A joint or a recipe's socket by its name, or a humanoid's joint by its role, such as `head`.
    pub fn joint(name: impl Into<Cow<'static, str>>) -> Self {
        Self { anchor: Anchor::Joint(name.into()), offset: Transform::IDENTITY }
    }

    /// The middle of a humanoid's fist, which holds a prop the same way on any rig. +Y leaves the fist on the thumb's
    /// side, as a blade does, and +Z goes where the knuckles point.
    #[must_use]
    pub fn grip(side: Side) -> Self {
        let anchor = match side {
            Side::Left => Anchor::LeftGrip,
            Side::Right => Anchor::RightGrip,
        };
        Self { anchor, offset: Transform::IDENTITY }
    }

    /// Sets the [offset](Self::offset).
    #[must_use]
    pub fn with_offset(self, offset: Transform) -> Self {
        Self { offset, ..self }
    }

    fn bind(&self, loaded: &Loaded, poses: &mut Poses) -> sinew::Result<(SocketId, Mat3x4)> {
        let socket = match &self.anchor {
            Anchor::Joint(name) => loaded.joint(name)?.into(),
            Anchor::LeftGrip => loaded.asset.grip(Side::Left)?,
            Anchor::RightGrip => loaded.asset.grip(Side::Right)?,
        };
        let id = poses.socket(&loaded.asset, socket.joint())?;
        Ok((id, socket.offset() * to_sinew(self.offset).to_matrix()))
    }
}

#[derive(Component, Default)]
pub(crate) struct Binding {
    /// That of the asset in which the joint was looked for.
    serial: Option<u64>,
    /// The joint in the crowd, and the whole offset from it.
    found: Option<(SocketId, Mat3x4)>,
}

type Unbound<'a> = (Entity, Ref<'a, Socket>, Option<Ref<'a, ChildOf>>, &'a mut Binding);

pub(crate) fn bind_sockets(
    mut poses: ResMut<Poses>,
    mut sockets: Query<Unbound>,
    mut characters: Query<Option<&mut SinewPlayer>, With<Character>>,
) {
    for (entity, socket, child_of, mut binding) in &mut sockets {
        if socket.is_changed() {
            *binding = default();
        }
        match child_of.as_ref().and_then(|child_of| characters.get_mut(child_of.parent()).ok()) {
            Some(Some(mut player)) => {
                player.has_followers = true;
                let loaded = &player.loaded;
                if binding.serial != Some(loaded.serial) {
                    let found =
                        loaded.check(entity, "find its socket", socket.bind(loaded, &mut poses));
                    *binding = Binding { serial: Some(loaded.serial), found };
                }
            }
            None if socket.is_added() || child_of.is_some_and(|child_of| child_of.is_changed()) => {
                error!("entity {entity} has a `Socket`, but is no child of a `Character`");
            }
            _ => {}
        }
    }
}

pub(crate) fn move_sockets(
    poses: Res<Poses>,
    mut sockets: Query<(&Binding, &ChildOf, &mut Transform), With<Socket>>,
    players: Query<&SinewPlayer>,
) {
    sockets.par_iter_mut().for_each(|(binding, &ChildOf(character), mut transform)| {
        if let Some((id, offset)) = binding.found
            && let Ok(player) = players.get(character)
            && let Some((crowd, index)) = poses.find(character, player)
            && let Some(joint) = crowd.find_socket(index, id)
        {
            transform.set_if_neq(to_bevy(sinew::Transform::from_matrix(joint * offset)));
        }
    });
}
