//! Going over from one source to another.

use super::LayerState;
use super::play::CheckedPlay;
use super::source::Source;
use crate::curve::Ease;
use crate::pose::Pose;
use crate::{Asset, Time};

/// What a switch needs to know of the whole player.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    pub asset: &'a Asset,
    pub reversed: bool,
}

impl LayerState {
    /// Starts `source` anew, and clears the queue.
    pub(crate) fn play(&mut self, source: Source, how: CheckedPlay, context: Context<'_>) {
        self.take_from_others();
        self.start(source, how, context, false);
    }

    /// As `play`, but a repeating source that is still fading out comes back from where it is.
    pub(crate) fn resume(&mut self, source: Source, how: CheckedPlay, context: Context<'_>) {
        self.take_from_others();
        self.start(source, how, context, true);
    }

    pub(crate) fn enqueue(&mut self, source: Source, how: CheckedPlay, context: Context<'_>) {
        self.timeline.queue.to_mut().push((source, how));
        if std::mem::take(&mut self.is_matched)
            || self.timeline.is_finished()
            || self.timeline.is_playing(&Source::Pose)
        {
            let (source, how) = self.timeline.queue.to_mut().remove(0);
            self.start(source, how, context, false);
        }
    }

    /// Starts a copy of `pose`, and clears the queue.
    pub(crate) fn play_pose(&mut self, pose: &Pose, how: CheckedPlay, context: Context<'_>) {
        let length = self.timeline.fade_length(&Source::Pose, &how);
        // A layer keeps one pose, so an older one that still shows becomes part of the momentum.
        let shows_one = self.timeline.tracks.iter().any(|track| track.source == Source::Pose);
        let how = CheckedPlay::still(length, how.ease, how.inertial || shows_one);
        self.play(Source::Pose, how, context);
        self.held_mut(context.asset).given.start(pose);
    }

    /// Fades to nothing, and clears the queue.
    pub(crate) fn stop(&mut self, length: Time, ease: Ease, inertial: bool, context: Context<'_>) {
        self.take_from_others();
        if self.timeline.needs_stop(length) {
            if inertial && length > Time::ZERO {
                self.collapse(context.asset, context.reversed);
            }
            self.timeline.stop(length, CheckedPlay::still(length, ease, inertial).pace_of_fade());
        }
    }

    /// Ends the say of the queue and of the matcher.
    fn take_from_others(&mut self) {
        self.timeline.queue.clear();
        self.is_matched = false;
    }

    pub(super) fn start(
        &mut self,
        source: Source,
        how: CheckedPlay,
        context: Context<'_>,
        resume: bool,
    ) {
        let length = self.timeline.fade_length(&source, &how);
        let changed = self.timeline.changed || !self.timeline.is_playing(&source);
        if how.inertial && length > Time::ZERO {
            self.collapse(context.asset, context.reversed);
        }
        let how = CheckedPlay { fade: Some(length), ..how };
        self.timeline.start(source, how, context.reversed, resume);
        self.timeline.changed = changed;
    }
}
