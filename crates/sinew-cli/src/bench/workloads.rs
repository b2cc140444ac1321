//! The work that is timed. `docs/performance.md` describes each workload.

use std::hint::black_box;

use sinew::clip::Level;
use sinew::crowd::{Crowd, Destination};
use sinew::glam::Vec3;
use sinew::ik::{Feet, Goal, Ground, LookAt};
use sinew::mesh::Mesh;
use sinew::names::Words;
use sinew::player::{Detail, Layer};
use sinew::pose::Pose;
use sinew::skin::{PaletteBuffer, Skin, Vertices};
use sinew::{Asset, Buffers, Clip, Play, Player, Result, Skinning, Time};

use super::{controlled, matched};

pub const STEP: f32 = 1.0 / 60.0;
/// Seconds: a little over 15 steps.
const TRANSITION: f32 = 0.26;

/// One frame of the whole crowd.
pub type Workload<'a> = Box<dyn FnMut() -> Result<()> + 'a>;

/// Sets up a workload.
pub type Recipe = for<'a> fn(&'a Scene) -> Result<Workload<'a>>;

/// The workloads that cost so much a character.
pub const PER_CHARACTER: [(&str, Recipe); 22] = [
    ("sample", |scene| Ok(scene.sample())),
    ("seek", |scene| Ok(scene.seek())),
    ("play", |scene| Ok(scene.together(scene.players(&scene.clips[..1])?, Skinning::Linear))),
    ("blend3", |scene| Ok(scene.together(scene.players(&scene.clips)?, Skinning::Linear))),
    ("cross_fade", |scene| scene.switching(Play::looping().fade(0.25), 15)),
    ("inertial", |scene| scene.switching(Play::looping().inertial(TRANSITION), 15)),
    ("inertial_interrupted", |scene| scene.switching(Play::looping().inertial(TRANSITION), 3)),
    ("copy", |scene| Ok(scene.copy())),
    ("play_dual_quat", |scene| {
        Ok(scene.together(scene.players(&scene.clips[..1])?, Skinning::DualQuat))
    }),
    ("play_into_4x4", Scene::in_own_memory),
    ("play_without_small_joints", Scene::without_small_joints),
    ("mixed", |scene| controlled::mixed(&scene.models, scene.characters)),
    ("play_all_clips", Scene::all_clips),
    ("play_level1", |scene| scene.at_level(Level::ModelSpace, 1)),
    ("play_level2", |scene| scene.at_level(Level::ShaderReady, 1)),
    ("play_far", |scene| scene.at_level(Level::ShaderReady, 4)),
    ("play_parallel", Scene::parallel),
    ("controller", |scene| {
        controlled::workload(&scene.asset, &scene.clips, scene.characters, true)
    }),
    ("controller_logic", |scene| {
        controlled::workload(&scene.asset, &scene.clips, scene.characters, false)
    }),
    ("alone_play", |scene| scene.alone(&scene.clips[..1])),
    ("alone_blend3", |scene| scene.alone(&scene.clips)),
    ("alone_level1", |scene| {
        let clip = scene.clips[0].bake_model_space()?;
        scene.with_clip(&clip)?.alone(&[clip])
    }),
];

/// Those that need a humanoid.
pub const PER_HUMANOID: [(&str, Recipe); 1] = [("play_ik", Scene::feet_and_gaze)];

/// Those that need a matching database.
pub const PER_MATCHED: [(&str, Recipe); 2] = [
    ("play_takes", |scene| matched::unmatched(&scene.asset, scene.characters)),
    ("match", |scene| matched::crowd(&scene.asset, scene.characters)),
];
pub const PER_SEARCH: [(&str, Recipe); 1] = [("search", |scene| matched::search(&scene.asset))];

/// Those that need a library.
pub const PER_LIBRARY: [(&str, Recipe); 1] = [("play_library", Scene::library_clips)];

/// The workloads that cost so much a vertex.
pub const PER_VERTEX: [(&str, Recipe); 2] = [
    ("linear", |scene| scene.skin(Skinning::Linear)),
    ("dual_quat", |scene| scene.skin(Skinning::DualQuat)),
];

/// Many characters of one asset, each at its own phase.
#[derive(Clone)]
pub struct Scene {
    asset: Asset,
    clips: [Clip; 3],
    all_clips: Vec<Clip>,
    characters: usize,
    /// Those of `mixed`, each with its three clips.
    models: Vec<(Asset, [Clip; 3])>,
    /// The same clips, for any humanoid.
    pub library: Option<Asset>,
}

impl Scene {
    /// Uses the asset's first three clips, which are at level 0; with fewer, some serve again.
    /// Gives `None` without any.
    pub fn new(asset: &Asset, characters: usize) -> Result<Option<Self>> {
        let mut clips = asset.clips().iter().cycle().map(|clip| match clip.level() {
            Level::ParentSpace => Ok(clip.clone()),
            _ => clip.to_builder().build(),
        });
        let (Some(a), Some(b), Some(c)) = (clips.next(), clips.next(), clips.next()) else {
            return Ok(None);
        };
        let all_clips = asset.clips().to_vec();
        let asset = match asset.skin().is_empty() {
            true => {
                let clips = all_clips.iter().filter(|clip| clip.level() != Level::ShaderReady);
                let skin = Skin::at_rest(asset.skeleton());
                asset.to_builder().skin(skin).set_clips(clips.cloned()).set_machines([]).build()?
            }
            false => asset.clone(),
        };
        let clips = [a?, b?, c?];
        let models = vec![(asset.clone(), clips.clone())];
        Ok(Some(Self { asset, clips, all_clips, characters, models, library: None }))
    }

    /// Adds another scene's model to `mixed`.
    pub fn mix_in(&mut self, other: Self) {
        self.models.extend(other.models);
    }

    /// Its feet, and a gaze of its head and the joint above; if it has them.
    pub fn humanoid(&self) -> Option<(Feet, LookAt)> {
        let skeleton = self.asset.skeleton();
        let head =
            skeleton.joints().find(|&joint| Words::of(skeleton.name(joint)).is(&["head"]))?;
        let gaze = LookAt::new(skeleton, skeleton.parent(head)?, head, Vec3::Z);
        Some((Feet::humanoid(skeleton).ok()?, gaze.ok()?))
    }

    /// The same with one more clip in its asset.
    fn with_clip(&self, clip: &Clip) -> Result<Self> {
        Ok(Self { asset: self.asset.to_builder().clip(clip.clone()).build()?, ..self.clone() })
    }

    pub fn is_matched(&self) -> bool {
        !self.asset.databases().is_empty()
    }

    pub fn joints(&self) -> usize {
        self.asset.skeleton().len()
    }

    /// The number of vertices that `skin` moves.
    pub fn vertices(&self) -> usize {
        self.asset.meshes().iter().map(|mesh| mesh.geometry().positions.len()).sum()
    }

    /// Skins the positions and normals of one character on the CPU.
    fn skin(&self, skinning: Skinning) -> Result<Workload<'_>> {
        let (mut palette, mut vertices) =
            (PaletteBuffer::new(self.asset.skin(), skinning), Vertices::default());
        self.player(&self.clips[..1], 1)?
            .evaluate_into(&mut Buffers::new(&self.asset, skinning), &mut palette);
        let plain = self.asset.meshes().iter().map(|mesh| {
            let mut geometry = mesh.geometry().clone();
            geometry.tangents.clear();
            geometry.normals.resize(geometry.positions.len(), [0.0, 1.0, 0.0]);
            Mesh::new(mesh.name(), geometry, mesh.binding().clone())
        });
        let meshes: Vec<_> = plain.collect::<Result<_>>()?;
        Ok(Box::new(move || {
            meshes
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

    fn together(&self, mut players: Vec<Player>, skinning: Skinning) -> Workload<'static> {
        let mut crowd = Crowd::new(&self.asset, skinning);
        Box::new(move || black_box(&mut crowd).update(&mut players, black_box(STEP)))
    }

    /// Each character goes over to the next clip after so many `frames`, so it is always in a transition.
    fn switching(&self, how: Play, frames: usize) -> Result<Workload<'_>> {
        let mut players = self.players(&self.clips[..1])?;
        let mut crowd = Crowd::new(&self.asset, Skinning::Linear);
        let mut frame = 0;
        let mut next_frame = move || {
            frame += 1;
            // All three clips are in play at once, or the best time would be the cheapest pair's.
            let clips = self.clips.iter().cycle().skip(frame / frames % 3);
            let due = players.iter_mut().skip(frame % frames).step_by(frames);
            due.zip(clips).try_for_each(|(player, clip)| player.play(clip, how))?;
            black_box(&mut crowd).update(&mut players, black_box(STEP))
        };
        // The first frames, in which few have switched, would count as the best.
        (0..60).try_for_each(|_| next_frame())?;
        Ok(Box::new(next_frame))
    }

    /// On a slope to the side, so that a clip that travels forward keeps the ground within reach.
    fn feet_and_gaze(&self) -> Result<Workload<'_>> {
        let mut players = self.players(&self.clips[..1])?;
        for (player, (feet, gaze)) in players.iter_mut().zip(self.humanoid().into_iter().cycle()) {
            player.add_stage(feet)?;
            let gaze = player.add_ik(gaze)?;
            player.set_goal(gaze, Goal::at(Vec3::new(1.0, 1.5, 2.0)))?;
        }
        let mut crowd = Crowd::new(&self.asset, Skinning::Linear);
        let slope = |_, above: Vec3| {
            Some(Ground::new(above.with_y(above.x * 0.2), Vec3::new(-0.2, 1.0, 0.0)))
        };
        Ok(Box::new(move || black_box(&mut crowd).update_on(&mut players, black_box(STEP), slope)))
    }

    fn library_clips(&self) -> Result<Workload<'_>> {
        let bare =
            self.asset.to_builder().set_clips([]).set_machines([]).set_databases([]).build()?;
        let asset =
            self.library.iter().try_fold(bare, |asset, library| asset.with_pack(library))?;
        let clip = asset.clip(self.clips[0].name())?;
        let scene = Self { asset, ..self.clone() };
        Ok(scene.together(scene.players(&[clip])?, Skinning::Linear))
    }

    fn in_own_memory(&self) -> Result<Workload<'_>> {
        let mut players = self.players(&self.clips[..1])?;
        let mut crowd = Crowd::new(&self.asset, Skinning::Linear);
        let size = self.asset.skin().len() * 16;
        let offsets: Vec<_> = (0..self.characters).map(|index| index * size).collect();
        let mut floats = vec![0.0; self.characters * size];
        Ok(Box::new(move || {
            let memory = Destination::columns_4x4(black_box(&mut floats), &offsets);
            crowd.update_into(&mut players, black_box(STEP), memory)
        }))
    }

    fn without_small_joints(&self) -> Result<Workload<'_>> {
        let mut players = self.players(&self.clips[..1])?;
        players
            .iter_mut()
            .for_each(|player| player.set_detail(Detail::FULL.without_small_joints()));
        Ok(self.together(players, Skinning::Linear))
    }

    fn all_clips(&self) -> Result<Workload<'_>> {
        let clips = self.all_clips.chunks(1).cycle().take(self.characters);
        let players = clips.enumerate().map(|(index, clip)| self.player(clip, index));
        Ok(self.together(players.collect::<Result<_>>()?, Skinning::Linear))
    }

    /// With a pose for so many `updates`.
    fn at_level(&self, level: Level, updates: u32) -> Result<Workload<'_>> {
        let clip = self.clips[0].with_added_level(level, self.asset.skin(), Skinning::Linear)?;
        let mut players = self.with_clip(&clip)?.players(&[clip])?;
        for (index, player) in players.iter_mut().enumerate() {
            player.set_detail(Detail::FULL.every(updates, index).level(level));
        }
        Ok(self.together(players, Skinning::Linear))
    }

    fn parallel(&self) -> Result<Workload<'_>> {
        let (mut players, mut crowd) =
            (self.players(&self.clips[..1])?, Crowd::new(&self.asset, Skinning::Linear));
        Ok(Box::new(move || black_box(&mut crowd).par_update(&mut players, black_box(STEP))))
    }

    /// One character at a time, without a crowd.
    fn alone(&self, clips: &[Clip]) -> Result<Workload<'static>> {
        let (mut players, mut palettes) = (self.players(clips)?, self.palettes());
        let mut buffers = Buffers::new(&self.asset, Skinning::Linear);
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
        let mut palettes = self.palettes();
        Box::new(move || {
            black_box(&mut palettes)
                .iter_mut()
                .for_each(|palette| palette.copy_from(finished.palette()));
            Ok(())
        })
    }

    fn players(&self, clips: &[Clip]) -> Result<Vec<Player>> {
        (0..self.characters).map(|index| self.player(clips, index)).collect()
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

    fn palettes(&self) -> Vec<PaletteBuffer> {
        vec![PaletteBuffer::new(self.asset.skin(), Skinning::Linear); self.characters]
    }
}

fn phase(clip: &Clip, character: usize) -> Time {
    Time::from_ticks(fastrand::Rng::with_seed(character as u64).i64(0..=clip.end().ticks()))
}
