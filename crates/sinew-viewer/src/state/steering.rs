//! Steering a matched character.
//!
//! The character stays at the origin of the view, so the ground moves under it and the camera turns against it.

use sinew::glam::{Quat, Vec2, Vec3};
use sinew::matching::{Steering, Tags};
use sinew::{Player, Result, Transform};

#[derive(Default)]
pub struct Steered {
    /// Right and forwards as the camera sees them, with 1 for the takes' top speed.
    pub stick: Vec2,
    /// In the world.
    pub place: Transform,
    /// Which of the takes' sets of tags is wanted.
    pub set: usize,
}

impl Steered {
    /// `yaw` is the camera's.
    pub fn steer(&self, player: &mut Player, yaw: f32) -> Result<()> {
        let Some(matching) = player.matching() else { return Ok(()) };
        let tags = player.asset().tags(self.tag_names(player)).unwrap_or(Tags::NONE);
        let seen = Quat::from_rotation_y(yaw) * Vec3::new(self.stick.x, 0.0, -self.stick.y);
        let velocity = self.place.rotation * seen * matching.database.top_speed(tags);
        player.steer(self.place, Steering::velocity(velocity).tags(tags))
    }

    pub fn tag_names<'a>(&self, player: &'a Player) -> Vec<&'a str> {
        let spans = player.matching().into_iter().flat_map(|matching| matching.database.spans());
        let mut sets: Vec<_> = spans.map(|(.., tags)| tags).collect();
        sets.sort_unstable();
        sets.dedup();
        sets.get(self.set % sets.len().max(1))
            .map_or(Vec::new(), |set| set.iter().map(String::as_str).collect())
    }

    /// A point of the world, as it is in the view.
    pub fn in_view(&self, point: Vec3) -> Vec3 {
        self.place.rotation.inverse() * (point - self.place.translation)
    }
}
