//! Motion warping.

use glam::Vec3;

use super::Player;
use super::matching::into_model;
use crate::error::ensure;
use crate::math::Mat3x4;
use crate::playback::warp::Warp;
use crate::{Clip, Result, limits, names};

impl Player {
    /// Has [root motion](Self::root_motion) bent while a clip is in its marker `range`, so that the character is at
    /// `position` as that ends, and has that `facing` if one is given. Both are in the world, and `character` is where
    /// it is now.
    ///
    /// Say it again in each frame if the target moves, or if anything but root motion moves the character. It is
    /// forgotten when the range ends, or its clip is cut short.
    ///
    /// # Errors
    /// No clip has such a range, a number is not finite, the facing is not along the ground, or there are too many
    /// targets. Nothing changes.
    pub fn warp_to(
        &mut self,
        range: &str,
        character: impl Into<Mat3x4>,
        position: Vec3,
        facing: impl Into<Option<Vec3>>,
    ) -> Result<()> {
        let to_world = character.into();
        let to_model = into_model(to_world)?;
        let local = to_model.transform_vector(position - to_world.translation());
        ensure!(
            local.length_squared() <= 1e18,
            "the warp's target is {position}, but must be finite and within 1e9 m"
        );
        let facing = facing
            .into()
            .map(|facing| to_model.transform_vector(facing).with_y(0.0).normalize_or_zero());
        ensure!(
            facing != Some(Vec3::ZERO),
            "the warp's facing is not finite, or has no length along the ground"
        );
        let range = Warp::key(self.find_range(range)?);
        self.playback.forget_caches();
        let warps = &mut self.playback.guides.get_or_insert_default().warps;
        warps.drop_finished(&self.playback.layers);
        if let Some(warp) = warps.0.iter_mut().find(|warp| warp.range == range) {
            *warp = Warp { position: local, facing, ..*warp };
        } else {
            limits::check("targets to warp to", warps.0.len() + 1, limits::WARPS)?;
            warps.0.push(Warp {
                range,
                position: local,
                facing,
                turned: 0.0,
                had_clip: false,
                has_begun: false,
            });
        }
        warps.drop_finished(&self.playback.layers);
        Ok(())
    }

    /// Forgets all targets of [`warp_to`](Self::warp_to).
    pub fn clear_warps(&mut self) {
        self.playback.guides.iter_mut().for_each(|guides| guides.warps.0.clear());
    }

    /// Whether any such target has yet to be reached.
    #[must_use]
    pub fn is_warping(&self) -> bool {
        self.playback.is_warping()
    }

    /// The whole name of a range, as it is or mirrored, of a clip that plays, waits or is the asset's.
    fn find_range<'a>(&'a self, wanted: &'a str) -> Result<&'a str> {
        let layers = self.playback.layers.iter().map(|layer| &layer.timeline);
        let sources = layers.flat_map(|it| {
            it.tracks
                .iter()
                .map(|track| &track.source)
                .chain(it.queue.iter().map(|(source, _)| source))
        });
        let clips = sources.filter_map(|source| source.clip()).chain(self.asset().clips());
        let ranges = clips.flat_map(Clip::ranges);
        let mut all =
            ranges.clone().flat_map(|range| [range.name_when(false), range.name_when(true)]);
        all.find(|name| *name == wanted).ok_or_else(|| {
            names::not_found(
                "marker range",
                wanted,
                &Vec::from_iter(ranges.map(|range| range.name())),
            )
        })
    }
}
