//! A player with the habits of BBMOD's: whole frames, and a transition before a clip starts.

use sinew::curve::Ease;
use sinew::machine::StateEvent;
use sinew::player::{EventKind, IkId, LayerId};
use sinew::{Clip, Play, Player, Result, Time};

use crate::arguments::invalid;

pub struct Animation {
    pub clip: Clip,
    /// The file's frames a second.
    pub rate: f64,
}

pub struct Character {
    pub player: Player,
    pub solvers: Vec<IkId>,
    /// Each with the name of its clip or state.
    pub events: Vec<(String, String)>,
    /// If not, time passes in whole frames.
    pub interpolates: bool,
    /// The clip's frames a second.
    rate: f64,
    /// The seconds that have been given but not played, up to half a frame either way.
    lag: f64,
    /// What is left of a transition, for which the clip waits at its start.
    wait: Option<Time>,
    /// The events of the first frame, until the transition is over.
    held: Vec<(String, String)>,
    has_ended: bool,
}

impl Character {
    pub fn new(player: Player) -> Self {
        let (solvers, events) = Default::default();
        Self {
            player,
            solvers,
            events,
            interpolates: true,
            rate: 1.0,
            lag: 0.0,
            wait: None,
            held: Vec::new(),
            has_ended: false,
        }
    }

    /// In a cross-fade both clips move. Otherwise neither does until the transition is over.
    pub fn play(
        &mut self,
        animation: &Animation,
        how: Play,
        seconds: f32,
        is_cross_fade: bool,
    ) -> Result<()> {
        let waits = seconds > 0.0 && !is_cross_fade;
        let wait = waits.then(|| Time::from_seconds(seconds)).transpose()?;
        let mut layer = self.player.layer_mut(LayerId::BASE);
        if waits {
            let was_moving = self.wait.is_none() && !self.has_ended;
            layer.set_clip_speed(0.0)?;
            let how = how.fade(seconds).ease(Ease::LINEAR).speed(0.0);
            if let Err(error) = layer.play(&animation.clip, how) {
                layer.set_clip_speed(if was_moving { 1.0 } else { 0.0 })?;
                return Err(error);
            }
        } else if seconds > 0.0 {
            // A copy, so that its events can be told from those of the same clip as that fades out.
            layer.play(animation.clip.with_name(animation.clip.name()), how.fade(seconds))?;
        } else {
            layer.play(&animation.clip, how.fade(seconds))?;
        }
        self.wait = wait;
        self.held.clear();
        self.has_ended = false;
        self.rate = animation.rate;
        self.lag = 0.0;
        Ok(())
    }

    pub fn seek(&mut self, seconds: f64) -> Result<()> {
        let shown = self.snapped(seconds);
        self.player.seek(shown)?;
        self.lag = seconds - shown;
        Ok(())
    }

    /// The clip's, which stands at 0 in a transition and after its end.
    pub fn time(&self) -> f64 {
        let played = self.player.layer(LayerId::BASE).exact_time().seconds();
        if self.wait.is_some() || self.has_ended { 0.0 } else { (played + self.lag).max(0.0) }
    }

    fn snapped(&self, seconds: f64) -> f64 {
        if self.interpolates {
            seconds
        } else {
            (seconds * self.rate).round_ties_even() / self.rate
        }
    }

    pub fn update(&mut self, seconds: f64) -> Result<()> {
        self.events.clear();
        check_step(seconds)?;
        let played = self.snapped(self.lag + seconds).max(0.0);
        let step = Time::from_seconds(played)?;
        self.lag += seconds - played;
        match self.wait {
            Some(wait) => self.pass_transition(wait, step),
            None => self.advance(step).and_then(|()| self.hold_last_frame()),
        }
    }

    /// A file lacks the pose at its end, so in whole frames a clip stays at the one before.
    fn hold_last_frame(&mut self) -> Result<()> {
        if !self.player.is_finished() {
            return Ok(());
        }
        self.has_ended = true;
        if self.interpolates {
            return Ok(());
        }
        let end = self.player.layer(LayerId::BASE).exact_time().seconds();
        let mut layer = self.player.layer_mut(LayerId::BASE);
        layer.set_clip_speed(0.0)?;
        layer.seek((end - 1.0 / self.rate).max(0.0))
    }

    fn pass_transition(&mut self, wait: Time, step: Time) -> Result<()> {
        self.advance(step.min(wait))?;
        self.held.append(&mut self.events);
        // A transition's length is a rounded float, so it may end a hair after its last frame.
        if (wait - step).seconds() > HAIR {
            self.wait = Some(wait - step);
            return Ok(());
        }
        self.events.append(&mut self.held);
        self.advance((wait - step).max(Time::ZERO))?;
        // As in BBMOD, what is left of this update is dropped.
        self.wait = None;
        self.lag = 0.0;
        self.player.layer_mut(LayerId::BASE).set_clip_speed(1.0)
    }

    fn advance(&mut self, step: Time) -> Result<()> {
        self.player.advance(step)?;
        let controller = self.player.as_controller();
        // A clip that fades out, or that holds its last frame, fires nothing.
        let is_playing =
            |clip: &Clip, layer| !self.has_ended && self.player.layer(layer).clip() == Some(clip);
        for event in self.player.events() {
            let name = match event.kind() {
                _ if !is_playing(event.clip(), event.layer()) && controller.is_none() => continue,
                EventKind::Marker(_) if controller.is_some() && event.weight() < 0.5 => continue,
                EventKind::Loop => "bbmod_ev_animation_loop",
                EventKind::End => "bbmod_ev_animation_end",
                EventKind::Marker(name) => name,
                _ => continue,
            };
            self.events.push((name.into(), event.clip().name().into()));
        }
        for &event in controller.iter().flat_map(|controller| controller.state_events()) {
            let (name, state) = match event {
                StateEvent::Enter(state) => ("sinew_ev_state_enter", state),
                StateEvent::Exit(state) => ("sinew_ev_state_exit", state),
                _ => continue,
            };
            let machine = controller.map(|controller| controller.machine().definition());
            self.events.extend(machine.map(|machine| (name.into(), machine[state].name.clone())));
        }
        Ok(())
    }
}

/// Every event of a step is kept, so a step has a limit.
pub fn check_step(seconds: f64) -> Result<()> {
    if (0.0..=3600.0).contains(&seconds) {
        return Ok(());
    }
    Err(invalid(format!("the step is {seconds} s, but must be from 0 to an hour")))
}

/// In seconds.
const HAIR: f64 = 1e-6;
