//! Clips whose palettes stay on the GPU.

use bytemuck::{Pod, Zeroable};
use sinew::machine::LayerId;
use sinew::math::Mat3x4;
use sinew::skin::Palette;
use sinew::{Asset, Buffers, Clip, Play, Player, Skinning, limits};

use crate::poses::{self, Row, Shape};
use crate::{Renderer, Result};

const INDEX: u32 = (1 << 14) - 1;
const LOOPS: u32 = 1 << 14;
const INTERPOLATES: u32 = 1 << 15;

/// Every frame of some clips as finished palettes, from [`Renderer::freeze_clips`].
///
/// Dropping it frees its memory on the GPU.
#[derive(Debug)]
pub struct BakedClips {
    clips: Vec<Clip>,
    pub(crate) device: wgpu::Device,
    pub(crate) group: wgpu::BindGroup,
    pub(crate) skeleton: u64,
    pub(crate) shape: Shape,
    /// The rows of one frame.
    pub(crate) stride: u32,
    pub(crate) format: u32,
}

impl BakedClips {
    /// The rows start with one for each clip: its first row, its frames, its rate and its length.
    pub(crate) fn new(
        renderer: &Renderer,
        asset: &Asset,
        clips: &[Clip],
        skinning: Skinning,
    ) -> Result<Self> {
        limits::check("baked clips", clips.len(), INDEX as usize + 1)?;
        let shape = Shape { bones: asset.skin().len(), morphs: asset.morphs().len() };
        let frames: usize = clips.iter().map(Clip::frame_count).sum();
        let least =
            shape.morph_rows() + shape.bones * if skinning == Skinning::Linear { 3 } else { 2 };
        renderer.textures.check_rows("the clips", frames.saturating_mul(least))?;
        let mut stretched = false;
        each_frame(asset, clips, skinning, |palette, _| {
            stretched |= matches!(palette, Palette::DualQuats { stretch: Some(_), .. });
        })?;
        let (stride, none) = (
            least + if stretched { shape.bones * 3 } else { 0 },
            vec![Mat3x4::IDENTITY; shape.bones],
        );
        let (mut rows, mut first, mut format) = (Vec::<Row>::new(), clips.len(), 0);
        for clip in clips {
            let [start, count] = [first, clip.frame_count()].map(|own| f32::from_bits(own as u32));
            rows.push([start, count, clip.frame_rate(), clip.duration()]);
            first += clip.frame_count() * stride;
        }
        each_frame(asset, clips, skinning, |palette, morph_weights| {
            let palette = match palette {
                Palette::DualQuats { rigid, stretch: None } if stretched => {
                    Palette::DualQuats { rigid, stretch: Some(&none) }
                }
                own => own,
            };
            format = poses::append(&mut rows, palette, morph_weights);
        })?;
        let group = renderer.layouts.pose_texture(&renderer.textures.of_rows("the clips", &rows)?);
        let (skeleton, device) = (asset.skeleton().fingerprint(), renderer.device.clone());
        Ok(Self {
            clips: clips.to_vec(),
            device,
            group,
            skeleton,
            shape,
            stride: stride as u32,
            format,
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
        Ok(sinew::find_name("clip", name, self.clips.iter().map(Clip::name))?)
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

fn each_frame(
    asset: &Asset,
    clips: &[Clip],
    skinning: Skinning,
    mut take: impl FnMut(Palette<'_>, &[f32]),
) -> Result<()> {
    let (mut player, mut buffers) = (Player::new(asset), Buffers::new(asset, skinning));
    for clip in clips {
        player.play(clip, Play::once().cut())?;
        for time in clip.frame_times() {
            player.seek(time.seconds())?;
            let frame = player.evaluate(&mut buffers);
            take(frame.palette(), frame.morph_weights());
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

    /// Makes both times wrap round their clips' ends.
    #[inline]
    pub fn looping(self) -> Self {
        Self { clips: self.clips | LOOPS, ..self }
    }

    /// Blends the two frames round each time, which doubles the shader's reads.
    #[inline]
    pub fn interpolated(self) -> Self {
        Self { clips: self.clips | INTERPOLATES, ..self }
    }
}

#[inline]
fn index(clip: usize) -> u32 {
    clip.min(INDEX as usize) as u32
}
