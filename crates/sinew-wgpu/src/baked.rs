//! Clips whose palettes stay on the GPU.

use bytemuck::{Pod, Zeroable};
use sinew::asset::Fingerprint;
use sinew::machine::LayerId;
use sinew::math::Mat3x4;
use sinew::skin::Palette;
use sinew::{Asset, Buffers, Clip, Frame, Play, Player, Skinning, limits};

use crate::Result;
use crate::poses::{self, Row, Shape};
use crate::uploader::Uploader;

const INDEX: u32 = (1 << 14) - 1;
const LOOPS: u32 = 1 << 14;
const INTERPOLATES: u32 = 1 << 15;

/// Every frame of some clips as finished palettes, from [`Renderer::freeze_clips`](crate::Renderer::freeze_clips).
///
/// Dropping it frees its memory on the GPU.
#[derive(Debug)]
pub struct BakedClips {
    clips: Vec<Clip>,
    pub(crate) device: wgpu::Device,
    pub(crate) group: wgpu::BindGroup,
    pub(crate) fingerprint: Fingerprint,
    /// The rows of one frame.
    pub(crate) stride: u32,
    pub(crate) format: u32,
    /// For each mesh, whether any frame shows it.
    pub(crate) ever_shown: Vec<bool>,
    /// For each bone, whether any frame mirrors it.
    pub(crate) ever_mirrored: Vec<bool>,
}

impl BakedClips {
    /// The rows start with two for each clip: its first row, its frames, its rate and its length; and the
    /// start of its loop.
    pub(crate) fn new(
        gpu: Uploader<'_>,
        asset: &Asset,
        clips: &[Clip],
        skinning: Skinning,
    ) -> Result<Self> {
        limits::check("baked clips", clips.len(), INDEX as usize + 1)?;
        let shape = Shape { bones: asset.skin().len(), morphs: asset.morphs().len() };
        let frames: usize = clips.iter().map(Clip::frame_count).sum();
        let least =
            shape.morph_rows() + shape.bones * if skinning == Skinning::Linear { 3 } else { 2 };
        gpu.textures.check_rows("the clips", frames.saturating_mul(least))?;
        let survey = Survey::new(asset, clips, skinning)?;
        let stride = least
            + if survey.has_stretch { shape.bones * 3 } else { 0 }
            + if survey.has_visibility {
                poses::visibility_rows(survey.ever_shown.len())
            } else {
                0
            };
        let mut rows = Vec::<Row>::new();
        let mut first = clips.len() * 2;
        for clip in clips {
            let [start, count] = [first, clip.frame_count()].map(|n| f32::from_bits(n as u32));
            rows.push([start, count, clip.frame_rate(), clip.duration()]);
            rows.push([clip.loop_start().seconds() as f32, 0.0, 0.0, 0.0]);
            first += clip.frame_count() * stride;
        }
        let no_stretch = vec![Mat3x4::IDENTITY; shape.bones];
        let mut format = 0;
        each_frame(asset, clips, skinning, |frame| {
            let palette = match frame.palette() {
                Palette::DualQuats { rigid, stretch: None } if survey.has_stretch => {
                    Palette::DualQuats { rigid, stretch: Some(&no_stretch) }
                }
                palette => palette,
            };
            format = poses::append(&mut rows, palette, frame.morph_weights());
            if survey.has_visibility {
                format |= poses::append_visibility(&mut rows, frame.visibility());
            }
        })?;
        Ok(Self {
            clips: clips.to_vec(),
            device: gpu.device.clone(),
            group: gpu.layouts.pose_texture(&gpu.textures.of_rows("the clips", &rows)?),
            fingerprint: asset.fingerprint(),
            stride: stride as u32,
            format,
            ever_shown: survey.ever_shown,
            ever_mirrored: survey.ever_mirrored,
        })
    }

    /// The clips, by the index that an [`Instance`] takes.
    #[must_use]
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The index of a clip, found by name as [`Asset::clip`] finds it.
    ///
    /// # Errors
    /// There is none; the message suggests the nearest.
    pub fn index(&self, name: &str) -> Result<usize> {
        Ok(sinew::names::find("clip", name, self.clips.iter().map(Clip::name))?)
    }

    /// What shows the two heaviest clips of a player's base layer, unless one of those is not baked here.
    #[must_use]
    pub fn instance(&self, player: &Player, transform: impl Into<Mat3x4>) -> Option<Instance> {
        let mut two: [Option<(&Clip, f32, f32)>; 2] = [None; 2];
        for own in player.layer(LayerId::BASE).mix() {
            if let Some(rank) =
                two.iter().position(|other| other.is_none_or(|other| own.2 > other.2))
            {
                (two[1], two[rank]) = (two[0], Some(own));
            }
        }
        let index = |clip: &Clip| self.clips.iter().position(|own| own == clip);
        let (clip, time, weight) = two[0]?;
        let first = Instance::new(transform, index(clip)?, time);
        let Some((clip, time, other)) = two[1] else { return Some(first) };
        Some(first.fading_to(index(clip)?, time, other / (weight + other)))
    }
}

/// What any frame of some clips does.
struct Survey {
    has_stretch: bool,
    /// Whether any mesh is ever other than at rest.
    has_visibility: bool,
    ever_shown: Vec<bool>,
    ever_mirrored: Vec<bool>,
}

impl Survey {
    fn new(asset: &Asset, clips: &[Clip], skinning: Skinning) -> Result<Self> {
        let mut buffers = Buffers::new(asset, skinning);
        let at_rest = Player::new(asset).evaluate(&mut buffers).visibility().to_vec();
        let mut survey = Self {
            has_stretch: false,
            has_visibility: false,
            ever_shown: vec![false; at_rest.len()],
            ever_mirrored: vec![false; asset.skin().len()],
        };
        each_frame(asset, clips, skinning, |frame| {
            let palette = frame.palette();
            survey.has_stretch |= matches!(palette, Palette::DualQuats { stretch: Some(_), .. });
            survey.has_visibility |= frame.visibility() != at_rest;
            for (shown, visible) in survey.ever_shown.iter_mut().zip(frame.visibility()) {
                *shown |= visible;
            }
            for (bone, mirrored) in survey.ever_mirrored.iter_mut().enumerate() {
                *mirrored |= poses::bone_mirrors(palette, bone);
            }
        })?;
        Ok(survey)
    }
}

fn each_frame(
    asset: &Asset,
    clips: &[Clip],
    skinning: Skinning,
    mut take: impl FnMut(Frame<'_>),
) -> Result<()> {
    let (mut player, mut buffers) = (Player::new(asset), Buffers::new(asset, skinning));
    for clip in clips {
        player.play(clip, Play::once().cut())?;
        for time in clip.frame_times() {
            player.seek(time.seconds())?;
            take(player.evaluate(&mut buffers));
        }
    }
    Ok(())
}

/// One character that plays [`BakedClips`]: all that is sent for it in a frame, in 64 bytes.
///
/// An index beyond the clips shows the last, and a time beyond a clip's end its last frame.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[must_use]
pub struct Instance {
    transform: Mat3x4,
    /// The first clip with its flags, and in the upper half the second.
    clips: u32,
    times: [f32; 2],
    fade: f32,
}

impl Instance {
    /// At a place in the world, showing the frame of a clip that is nearest to a time in seconds.
    #[inline]
    pub fn new(transform: impl Into<Mat3x4>, clip: usize, seconds: f32) -> Self {
        Self { transform: transform.into(), clips: index(clip), times: [seconds, 0.0], fade: 0.0 }
    }

    /// Blends in a second clip, by a weight from 0 to 1. Palettes are blended, not joints, so a limb
    /// cuts the corner between two poses that are far apart.
    #[inline]
    pub fn fading_to(self, clip: usize, seconds: f32, weight: f32) -> Self {
        let clips = self.clips & !(INDEX << 16) | index(clip) << 16;
        Self { clips, times: [self.times[0], seconds], fade: weight, ..self }
    }

    /// Makes both times wrap round from their clips' ends to their [loop starts](Clip::loop_start).
    #[inline]
    pub fn looping(self) -> Self {
        Self { clips: self.clips | LOOPS, ..self }
    }

    /// Blends the two frames round each time, which doubles the shader's reads.
    #[inline]
    pub fn interpolated(self) -> Self {
        Self { clips: self.clips | INTERPOLATES, ..self }
    }

    #[inline]
    pub(crate) fn is_mirrored(&self) -> bool {
        poses::mirrors(self.transform)
    }
}

#[inline]
fn index(clip: usize) -> u32 {
    clip.min(INDEX as usize) as u32
}
