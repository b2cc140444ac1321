//! The work that is timed. `docs/performance.md` describes each workload.

use std::hint::black_box;

use sinew::player::Layer;
use sinew::pose::Pose;
use sinew::skin::{PaletteBuffer, Skin, Vertices};
use sinew::{Asset, Buffers, Clip, Play, Player, Result, Skinning, Time};

use super::controlled;

pub const STEP: f32 = 1.0 / 60.0;

/// One frame of the whole crowd.
pub type Workload<'a> = Box<dyn FnMut() -> Result<()> + 'a>;

/// Many characters of one asset, each at its own phase.
pub struct Crowd {
    asset: Asset,
    clips: [Clip; 3],
    characters: usize,
}

impl Crowd {
    /// Uses the asset's first three clips, which are at level 0; with fewer, some serve again.
    /// Gives `None` without any.
    pub fn new(asset: &Asset, characters: usize) -> Result<Option<Self>> {
        let mut clips = asset.clips().iter().cycle().map(|clip| match clip.level() {
            sinew::clip::Level::ParentSpace => Ok(clip.clone()),
            _ => clip.to_builder().build(),
        });
        let (Some(a), Some(b), Some(c)) = (clips.next(), clips.next(), clips.next()) else {
            return Ok(None);
        };
        let asset = match asset.skin().is_empty() {
            true => asset
                .to_builder()
                .skin(Skin::at_rest(asset.skeleton()))
                .clips([])
                .machines([])
                .build()?,
            false => asset.clone(),
        };
        Ok(Some(Self { asset, clips: [a?, b?, c?], characters }))
    }

    /// The number of vertices that `skin` moves.
    pub fn vertices(&self) -> usize {
        self.asset.meshes().iter().map(|mesh| mesh.geometry().positions.len()).sum()
    }

    /// The workloads that cost so much a character, by name.
    pub fn workloads(&self) -> Result<Vec<(&'static str, Workload<'_>)>> {
        let (first, linear) = (&self.clips[0], Skinning::Linear);
        Ok(vec![
            ("sample", self.sample()),
            ("seek", self.seek()),
            ("play", self.play(&self.clips[..1], linear)?),
            ("blend3", self.play(&self.clips, linear)?),
            ("copy", self.copy()),
            ("play_dual_quat", self.play(&self.clips[..1], Skinning::DualQuat)?),
            ("play_level1", self.play(&[first.bake_model_space()?], linear)?),
            ("play_level2", self.play(&[first.bake_palettes(self.asset.skin(), linear)?], linear)?),
            ("controller", controlled::workload(&self.asset, &self.clips, self.characters, true)?),
            (
                "controller_logic",
                controlled::workload(&self.asset, &self.clips, self.characters, false)?,
            ),
        ])
    }

    /// Skins every mesh of one character on the CPU.
    pub fn skin(&self, skinning: Skinning) -> Result<Workload<'_>> {
        let (mut palette, mut vertices) =
            (PaletteBuffer::new(self.asset.skin(), skinning), Vertices::default());
        self.player(&self.clips[..1], 1)?
            .evaluate_into(&mut Buffers::new(&self.asset, skinning), &mut palette);
        Ok(Box::new(move || {
            self.asset
                .meshes()
                .iter()
                .try_for_each(|mesh| black_box(&mut vertices).skin(mesh, palette.palette(), &[]))
        }))
    }

    fn sample(&self) -> Workload<'_> {
        let (clip, step) = (&self.clips[0], Time::from_ticks(Time::SECOND.ticks() / 60));
        let mut times: Vec<_> = (0..self.characters).map(|index| phase(clip, index)).collect();
        let mut poses = self.poses();
        Box::new(move || {
            times.iter_mut().zip(black_box(&mut poses)).try_for_each(|(time, pose)| {
                *time += step;
                if *time > clip.end() {
                    *time -= clip.end();
                }
                clip.sample_at(*time, pose)
            })
        })
    }

    fn seek(&self) -> Workload<'_> {
        let (clip, mut poses, mut random) =
            (&self.clips[0], self.poses(), fastrand::Rng::with_seed(1));
        Box::new(move || {
            black_box(&mut poses).iter_mut().try_for_each(|pose| {
                clip.sample_at(Time::from_ticks(random.i64(0..=clip.end().ticks())), pose)
            })
        })
    }

    fn play(&self, clips: &[Clip], skinning: Skinning) -> Result<Workload<'static>> {
        let mut players = (0..self.characters)
            .map(|index| self.player(clips, index))
            .collect::<Result<Vec<_>>>()?;
        let (mut buffers, mut palettes) =
            (Buffers::new(&self.asset, skinning), self.palettes(skinning));
        Ok(Box::new(move || {
            players.iter_mut().zip(black_box(&mut palettes)).try_for_each(|(player, palette)| {
                player.update(black_box(STEP))?;
                player.evaluate_into(&mut buffers, palette);
                Ok(())
            })
        }))
    }

    fn copy(&self) -> Workload<'static> {
        let finished = PaletteBuffer::new(self.asset.skin(), Skinning::Linear);
        let mut palettes = self.palettes(Skinning::Linear);
        Box::new(move || {
            black_box(&mut palettes)
                .iter_mut()
                .for_each(|palette| palette.copy_from(finished.palette()));
            Ok(())
        })
    }

    /// A player that blends the clips in equal shares.
    fn player(&self, clips: &[Clip], index: usize) -> Result<Player> {
        let mut player = Player::new(&self.asset);
        for (below, clip) in clips.iter().enumerate() {
            let layer = match below {
                0 => sinew::player::LayerId::BASE,
                _ => player
                    .add_layer(Layer::new(&below.to_string()).weight(1.0 / (below + 1) as f32))?,
            };
            let start = phase(clip, index * clips.len() + below).seconds() as f32;
            player.layer_mut(layer).play(clip, Play::looping().cut().start_at(start))?;
        }
        Ok(player)
    }

    fn poses(&self) -> Vec<Pose> {
        vec![Pose::new(self.asset.skeleton()); self.characters]
    }

    fn palettes(&self, skinning: Skinning) -> Vec<PaletteBuffer> {
        vec![PaletteBuffer::new(self.asset.skin(), skinning); self.characters]
    }
}

fn phase(clip: &Clip, character: usize) -> Time {
    Time::from_ticks(fastrand::Rng::with_seed(character as u64).i64(0..=clip.end().ticks()))
}
