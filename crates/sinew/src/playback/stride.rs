//! The speed that planted feet ask for.

use glam::Vec3;

use super::timeline::Track;
use super::{Playback, Source};
use crate::Clip;
use crate::clip::RootMotion;

impl Playback {
    /// The velocity in model space at which the planted feet of the base layer's cycles stand still.
    pub fn stride_velocity(&self) -> Vec3 {
        let tracks =
            self.layers[0].timeline.weighted().filter(|(track, _)| track.source.clip().is_some());
        let (sum, total) = tracks.fold((Vec3::ZERO, 0.0), |(sum, total), (track, weight)| {
            (
                sum + track.stride_velocity()
                    * (track.clock.velocity(self.speed.is_backwards()) * weight),
                total + weight,
            )
        });
        if total > 0.0 { sum * (self.speed.value.abs() / total) } else { sum }
    }
}

impl Track<Source> {
    /// For a clock that runs at 1.
    fn stride_velocity(&self) -> Vec3 {
        let own = |clip: &Clip| clip.stride().map_or(Vec3::ZERO, |stride| stride.velocity);
        let velocity = match &self.source {
            Source::Blend { space, position, .. } => {
                let members = space.weighted(*position).into_iter();
                members
                    .map(|(member, weight)| {
                        own(&member.clip)
                            * (weight
                                * member.length().fraction_of(space.end().max(crate::Time::TICK)))
                    })
                    .fold(Vec3::ZERO, |sum, it| sum + it)
            }
            source => source.clip().map_or(Vec3::ZERO, own),
        };
        self.source.mirror().map_or(velocity, |axis| {
            RootMotion::new(velocity, 0.0).mirrored(axis.into()).translation
        })
    }
}
