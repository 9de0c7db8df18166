//! The clock of a clip that the host's code steers.

use molang::Lanes;
use molang::internal::stored::Time;
use molang::time::Seconds;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::context::UpdateContext;
use super::pass::Pass;
use super::playhead::{LaneStep, LapState, Playhead, SavedPlayhead, Step};
use super::settings::ClockSettings;
use crate::clip::LoopMode;
use crate::link::CompiledClip;

/// Where one entity is in a clip that follows [`ClockSettings`]. Those may change between steps.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ReversiblePlayhead {
    playhead: Playhead,
    state: LapState,
}

/// A [`ReversiblePlayhead`]. It is a part of the snapshot's stored format.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct SavedReversiblePlayhead {
    playhead: SavedPlayhead,
    laps: u32,
    is_reversed: bool,
    freeze: Option<Time>,
    is_frozen: bool,
}

impl ReversiblePlayhead {
    /// The clip time, while the clip has a pose.
    #[inline]
    pub fn time(&self) -> Option<f32> {
        self.playhead.posing().any().then_some(self.playhead.time()[0])
    }

    /// Moves on through a clip, running the scripts and queueing the effects that it passes. In the
    /// step that starts it, no time passes. Once the clip is over, it gives the time to spare.
    #[inline]
    pub fn advance(
        &mut self,
        clip: &CompiledClip,
        seconds: Seconds,
        settings: &ClockSettings,
        context: &mut UpdateContext<'_>,
    ) -> Option<Seconds> {
        if !settings.is_plain() || self.state != LapState::default() {
            return self.advance_with(clip, seconds, settings, context, &mut |pass, context| {
                context.run_events(&clip.0, pass, 0);
            });
        }
        let step = Step::new([seconds], Lanes::first(1)).with_loop_mode(settings.mode);
        self.playhead.advance(clip, step, context);
        let is_over = settings.mode == LoopMode::Once && self.playhead.finished().any();
        is_over.then(|| self.playhead.overshoot(clip))
    }

    /// As [`advance`](Self::advance), but it fires nothing itself. If the clip has events, it hands
    /// `on_pass` each interval that it crosses: at most one more than the limit on laps.
    pub fn advance_with<'c>(
        &mut self,
        clip: &CompiledClip,
        seconds: Seconds,
        settings: &ClockSettings,
        context: &mut UpdateContext<'c>,
        on_pass: &mut dyn FnMut(Pass, &mut UpdateContext<'c>),
    ) -> Option<Seconds> {
        let Self { playhead, state } = self;
        LaneStep { playhead, lane: 0, state, clip: &clip.0, settings, context, on_pass }
            .advance(seconds)
    }

    /// All that it knows.
    pub fn save(&self) -> SavedReversiblePlayhead {
        let LapState { laps, is_reversed, freeze, is_frozen } = self.state;
        let playhead = self.playhead.save(0);
        SavedReversiblePlayhead { playhead, laps, is_reversed, freeze: freeze.map(Time), is_frozen }
    }

    /// One that goes on from there.
    pub fn restored(saved: &SavedReversiblePlayhead) -> Self {
        let SavedReversiblePlayhead { laps, is_reversed, freeze, is_frozen, .. } = *saved;
        let mut playhead = Playhead::default();
        playhead.restore(0, &saved.playhead);
        let freeze = freeze.map(|freeze| freeze.0);
        Self { playhead, state: LapState { laps, is_reversed, freeze, is_frozen } }
    }
}
