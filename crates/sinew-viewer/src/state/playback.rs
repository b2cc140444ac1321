//! What plays on the character: a clip, a controller or nothing.

use sinew::clip::Level;
use sinew::ik::Feet;
use sinew::machine::Machine;
use sinew::player::EventKind;
use sinew::{Asset, Buffers, Controller, Play, Player, Result, Skinning};

use super::levels::Baking;
use crate::files::Document;

/// The indices are into the document's clips, machines and matching databases.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Rest,
    Clip(usize),
    Controller(usize),
    Matching(usize),
}

pub struct Playback {
    pub paused: bool,
    pub speed: f32,
    /// Seconds from one clip to the next.
    pub fade: f32,
    /// The markers that were passed lately, oldest first, each with the seconds for which it still shows.
    pub heard: Vec<(String, f32)>,
    looping: bool,
    baking: Baking,
    choice: Choice,
    asset: Asset,
    machines: Vec<Machine>,
    player: Player,
    /// While there is one, it plays in place of `player`.
    controller: Option<Controller>,
}

impl Playback {
    /// Starts the first controller, or else matching, or else a clip that looks like an idle, or else the first clip.
    pub fn new(document: &Document) -> Self {
        let asset = &document.asset;
        let mut playback = Self {
            paused: false,
            speed: 1.0,
            fade: 0.2,
            heard: Vec::new(),
            looping: true,
            baking: Baking::default(),
            choice: Choice::Rest,
            asset: asset.clone(),
            machines: document.machines.clone(),
            player: Player::new(asset),
            controller: None,
        };
        let controller = (!document.machines.is_empty()).then_some(Choice::Controller(0));
        let matching = (!asset.databases().is_empty()).then_some(Choice::Matching(0));
        let idle = asset.clips().iter().position(|clip| is_idle(clip.name()));
        let clip = (!asset.clips().is_empty()).then_some(Choice::Clip(idle.unwrap_or(0)));
        // One that fails stays in the list, and gives its error when it is picked.
        _ = controller
            .into_iter()
            .chain(matching)
            .chain(clip)
            .any(|choice| playback.choose(choice).is_ok());
        playback
    }

    /// Goes on from where `old` is, as far as the names still match.
    pub fn resume(&mut self, old: &Self) {
        (self.paused, self.speed, self.fade) = (old.paused, old.speed, old.fade);
        self.looping = old.looping;
        let same = match old.choice {
            Choice::Rest => old.asset.clips().first().map(|_| Choice::Rest),
            Choice::Clip(index) => {
                let name = old.asset.clips()[index].name();
                self.asset.clips().iter().position(|clip| clip.name() == name).map(Choice::Clip)
            }
            Choice::Controller(index) => self.machines.get(index).map(|_| old.choice),
            Choice::Matching(index) => self.asset.databases().get(index).map(|_| old.choice),
        };
        let choice = same.unwrap_or(self.choice);
        // What the new version cannot do is left as it starts.
        _ = self.cut_to(choice, old.baking, old.player.time(), old.controller.as_ref());
    }

    pub fn choose(&mut self, choice: Choice) -> Result<()> {
        let fade = if self.paused { 0.0 } else { self.fade };
        match (self.choice, choice) {
            (Choice::Clip(_), Choice::Clip(index)) => {
                let clip = self.baking.clip(&self.asset.clips()[index], &self.asset)?;
                self.player.play(clip, self.how().fade(fade))?;
                self.choice = choice;
                Ok(())
            }
            // Most controllers have masks, which need level 0.
            (_, Choice::Controller(_) | Choice::Matching(_)) => {
                self.cut_to(choice, Baking { level: Level::ParentSpace, ..self.baking }, 0.0, None)
            }
            _ => self.cut_to(choice, self.baking, 0.0, None),
        }
    }

    pub fn update(&mut self, seconds: f32) -> Result<()> {
        self.heard.retain_mut(|(_, left)| {
            *left -= seconds;
            *left > 0.0
        });
        if self.paused {
            return Ok(());
        }
        match &mut self.controller {
            Some(controller) => controller.update(seconds * self.speed)?,
            None => self.player.update(seconds * self.speed)?,
        }
        self.listen();
        Ok(())
    }

    /// Pauses or goes on. A clip that has finished starts again.
    pub fn toggle_pause(&mut self) -> Result<()> {
        self.paused = self.is_running();
        if !self.paused && self.has_finished() { self.player.seek(0.0) } else { Ok(()) }
    }

    /// Pauses at a time in the clip. A controller has no timeline, so it only pauses.
    pub fn scrub(&mut self, seconds: f32) -> Result<()> {
        self.paused = true;
        let Some(clip) = self.player.clip().cloned().filter(|_| self.player.matching().is_none())
        else {
            return Ok(());
        };
        self.player.play(&clip, self.how().cut())?;
        self.player.seek(f64::from(seconds).clamp(0.0, clip.end().seconds()))
    }

    /// Pauses some of the clip's frames further on. A controller only goes forwards, at 30 Hz.
    pub fn step(&mut self, frames: i16) -> Result<()> {
        if let Some(controller) = &mut self.controller {
            controller.update(f32::from(frames.max(0)) / 30.0)?;
        }
        let rate = self.player.clip().map_or(1.0, |clip| clip.frame_rate().max(1.0));
        self.scrub(((self.player.time() * rate).round() + f32::from(frames)) / rate)
    }

    pub fn set_looping(&mut self, looping: bool) -> Result<()> {
        self.looping = looping;
        self.rebake(self.baking)
    }

    pub fn set_level(&mut self, level: Level) -> Result<()> {
        self.rebake(Baking { level, ..self.baking })
    }

    pub fn set_skinning(&mut self, skinning: Skinning) -> Result<()> {
        self.rebake(Baking { skinning, ..self.baking })
    }

    pub fn choice(&self) -> Choice {
        self.choice
    }

    pub fn is_looping(&self) -> bool {
        self.looping
    }

    pub fn level(&self) -> Level {
        self.baking.level
    }

    /// The level of the playing clip, if its file stores it above level 0, so that it has no other.
    pub fn stored_level(&self) -> Option<Level> {
        let stored = self.asset.clip(self.player().clip()?.name()).ok()?.level();
        (stored != Level::ParentSpace).then_some(stored)
    }

    pub fn skinning(&self) -> Skinning {
        self.baking.skinning
    }

    pub fn is_running(&self) -> bool {
        !self.paused && !self.has_finished()
    }

    pub fn player(&self) -> &Player {
        self.controller.as_ref().map_or(&self.player, Controller::player)
    }

    pub fn player_mut(&mut self) -> &mut Player {
        self.controller.as_deref_mut().unwrap_or(&mut self.player)
    }

    pub fn controller_mut(&mut self) -> Option<&mut Controller> {
        self.controller.as_mut()
    }

    pub fn buffers(&self) -> Buffers {
        Buffers::new(&self.asset, self.skinning())
    }

    /// Whether every clip that shows is at level 0.
    pub fn allows_ik(&self) -> bool {
        let player = self.player();
        let layers = player.layer_ids().map(|id| player.layer(id));
        let mut clips = layers.flat_map(|layer| layer.mix().map(|own| own.0).chain(layer.clip()));
        clips.all(|clip| clip.level() == Level::ParentSpace)
    }

    /// The clip's name, or each layer's state.
    pub fn describe(&self) -> String {
        let Some(controller) = &self.controller else {
            return self.player.clip().map_or("Rest pose", |clip| clip.name()).into();
        };
        let layers = controller.machine().definition().layer_ids();
        layers.map(|layer| controller.state_name(layer)).collect::<Vec<_>>().join(", ")
    }

    fn has_finished(&self) -> bool {
        matches!(self.choice, Choice::Clip(_)) && self.player.is_finished() && !self.looping
    }

    fn how(&self) -> Play {
        if self.looping { Play::looping() } else { Play::once() }
    }

    fn rebake(&mut self, baking: Baking) -> Result<()> {
        self.cut_to(self.choice, baking, self.player.time(), self.controller.clone().as_ref())
    }

    /// Starts afresh: a clip at `time`, or a controller where `like` is. A failure changes nothing.
    fn cut_to(
        &mut self,
        choice: Choice,
        baking: Baking,
        time: f32,
        like: Option<&Controller>,
    ) -> Result<()> {
        let (mut player, mut controller) = (Player::new(&self.asset), None);
        match choice {
            Choice::Rest => {}
            Choice::Matching(index) => {
                player.play_matching(self.asset.databases()[index].name())?;
                if let Ok(feet) = Feet::humanoid(self.asset.skeleton()) {
                    player.add_stage(feet)?;
                }
            }
            Choice::Clip(index) => {
                player.play(baking.clip(&self.asset.clips()[index], &self.asset)?, self.how())?;
                player.seek(time)?;
            }
            Choice::Controller(index) => {
                let new = controller.insert(baking.controller(&self.machines[index], &self.asset)?);
                // A controller that was edited beyond recognition starts from the beginning.
                _ = like.map(|old| new.restore(&old.snapshot()));
            }
        }
        (self.player, self.controller) = (player, controller);
        (self.choice, self.baking) = (choice, baking);
        Ok(())
    }

    fn listen(&mut self) {
        const SECONDS_SHOWN: f32 = 1.5;
        const MOST: usize = 8;
        let player = self.controller.as_ref().map_or(&self.player, Controller::player);
        for event in player.events() {
            if let EventKind::Marker(name) = event.kind() {
                self.heard.push((name.into(), SECONDS_SHOWN));
            }
        }
        self.heard.drain(..self.heard.len().saturating_sub(MOST));
    }
}

/// FBX exporters put the rig's name first, as in `Armature|Idle`.
fn is_idle(name: &str) -> bool {
    name.rsplit('|').next().is_some_and(|own| own.eq_ignore_ascii_case("idle"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn playing(name: &str) -> Playback {
        let mut playback = Playback::new(&Document::mannequin());
        let index = playback.asset.clips().iter().position(|clip| clip.name() == name).unwrap();
        playback.choose(Choice::Clip(index)).unwrap();
        playback
    }

    #[test]
    fn speed_scales_time_and_a_pause_stops_it() {
        let mut playback = playing("Walk");
        playback.speed = 2.0;
        playback.update(0.125).unwrap();
        playback.toggle_pause().unwrap();
        playback.update(0.125).unwrap();
        assert_eq!(playback.player().time(), 0.25);
    }

    #[test]
    fn a_step_lands_on_a_frame_and_stops_at_the_start() {
        let mut playback = playing("Walk");
        let frame = playback.player().clip().unwrap().frame_rate().recip();
        playback.scrub(2.2 * frame).unwrap();
        playback.step(1).unwrap();
        assert!((playback.player().time() - 3.0 * frame).abs() < 1e-6);
        playback.step(-9).unwrap();
        assert_eq!(playback.player().time(), 0.0);
    }

    #[test]
    fn a_finished_clip_plays_again_from_its_start() {
        let mut playback = playing("Attack");
        playback.set_looping(false).unwrap();
        playback.update(60.0).unwrap();
        assert!(!playback.is_running());
        playback.toggle_pause().unwrap();
        assert!(playback.is_running() && playback.player().time() == 0.0);
    }

    #[test]
    fn what_is_before_a_loop_start_is_reached_only_with_looping_off() {
        let mut document = Document::mannequin();
        let start = sinew::Time::from_seconds(0.25).unwrap();
        let clip = document.asset.clip("Walk").unwrap().with_loop_start(start).unwrap();
        document.asset = Asset::builder(clip.skeleton()).clip(clip.clone()).build().unwrap();
        document.machines.clear();
        let mut playback = Playback::new(&document);
        for (looping, first) in [(true, 0.25), (false, 0.0)] {
            playback.set_looping(looping).unwrap();
            playback.scrub(0.0).unwrap();
            assert_eq!(playback.player().time(), first);
        }
    }

    #[test]
    fn another_level_keeps_the_time() {
        let mut playback = playing("Walk");
        playback.scrub(0.5).unwrap();
        for level in [Level::ShaderReady, Level::ModelSpace, Level::ParentSpace] {
            playback.set_level(level).unwrap();
            let player = playback.player();
            assert_eq!((player.clip().unwrap().level(), player.time()), (level, 0.5));
        }
    }

    #[test]
    fn a_controller_keeps_its_state_through_other_settings() {
        let mut playback = Playback::new(&Document::mannequin());
        let controller = playback.controller_mut().unwrap();
        controller.set_flag(controller.machine().flag("CROUCH").unwrap(), true);
        playback.update(0.5).unwrap();
        playback.set_skinning(Skinning::DualQuat).unwrap();
        assert!(playback.set_level(Level::ShaderReady).is_err(), "its arms have a mask");
        assert_eq!((&*playback.describe(), playback.level()), ("CROUCH, FREE", Level::ParentSpace));
    }
}
