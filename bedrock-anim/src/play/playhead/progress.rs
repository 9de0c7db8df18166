//! One entity's step through a clip that may run backwards, start late, freeze or count its laps.
//!
//! The playhead's `clock` holds the progress here, and its `time` what the keys read.

use molang::Lanes;
use molang::time::Seconds;

use super::{Playhead, Step};
use crate::clip::LoopMode;
use crate::link::{ClipData, ClipValue, UpdateLimit};
use crate::play::context::UpdateContext;
use crate::play::pass::Pass;
use crate::play::settings::{ClockSettings, clip_time};

/// What such a clock knows beyond a [`Playhead`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::play) struct LapState {
    /// The laps that are over. An endless loop counts none, and an endless ping-pong only 0 or 1.
    pub laps: u32,
    /// The settings of the last step, by which a change is noticed.
    pub is_reversed: bool,
    pub freeze: Option<Seconds>,
    pub is_frozen: bool,
}

/// One lane of a playhead, for the length of a step.
pub(in crate::play) struct LaneStep<'a, 'c, const N: usize> {
    pub playhead: &'a mut Playhead<N>,
    pub lane: usize,
    pub state: &'a mut LapState,
    pub clip: &'a ClipData,
    pub settings: &'a ClockSettings,
    pub context: &'a mut UpdateContext<'c, N>,
    /// It is given each interval that the step crosses, to fire what lies there.
    pub on_pass: &'a mut dyn FnMut(Pass, &mut UpdateContext<'c, N>),
}

/// What follows the end of a lap.
enum Next {
    Lap,
    Hold,
    End,
}

impl<const N: usize> Playhead<N> {
    /// Plays one of AzureLib's modes. The laps that are over are kept as whole lengths in the clock,
    /// so that no other clip's playhead has to make room for a count.
    #[cold]
    pub(super) fn advance_each_lane(
        &mut self,
        clip: &ClipData,
        step: Step<N>,
        mode: LoopMode,
        context: &mut UpdateContext<'_, N>,
    ) {
        let settings = &ClockSettings::new(mode);
        for lane in (step.weighted | (step.lanes & self.started)).iter() {
            let mut state = LapState::default();
            if mode != LoopMode::FreezeOnFrame && clip.length > 0.0 && self.posing().contains(lane)
            {
                state.laps = take_laps(&mut self.clock[lane], clip);
            }
            let on_pass = &mut |pass, context: &mut UpdateContext<'_, N>| {
                if step.weighted.contains(lane) {
                    context.run_events(clip, pass, lane);
                }
            };
            LaneStep { playhead: self, lane, state: &mut state, clip, settings, context, on_pass }
                .advance(step.seconds[lane]);
            self.clock[lane] += clip.period.scaled(state.laps as f32);
        }
    }
}

/// Takes the whole lengths out of a clock, and counts them.
fn take_laps(clock: &mut Seconds, clip: &ClipData) -> u32 {
    let (rest, laps) = clock.wrapped(clip.period);
    // A product of the length may have been rounded down.
    let is_whole = rest.has_reached(clip.length);
    *clock = if is_whole { Seconds::ZERO } else { rest };
    (laps as u32).saturating_add(is_whole.into())
}

impl<const N: usize> LaneStep<'_, '_, N> {
    /// Lets time pass, unless this starts the clip. Once the clip is over, it gives the time to spare.
    pub fn advance(&mut self, mut seconds: Seconds) -> Option<Seconds> {
        if self.playhead.ended.contains(self.lane) {
            return Some(seconds);
        }
        if self.playhead.started.contains(self.lane) {
            self.follow_settings();
        } else {
            self.playhead.started.set(self.lane, true);
            let ClockSettings { is_reversed, freeze, .. } = *self.settings;
            *self.state = LapState { is_reversed, freeze, ..LapState::default() };
            self.begin_lap(self.clip.values.start_delay);
            seconds = Seconds::ZERO;
        }
        let mut laps = 0;
        loop {
            seconds = self.wait(seconds)?;
            if self.state.is_frozen {
                return None;
            }
            if let Some(update) = self.clip.values.time_update {
                return self.drive(update, seconds);
            }
            seconds = self.move_towards(self.progress() + seconds)?;
            match self.end_lap() {
                Next::Lap => {}
                Next::Hold => return None,
                Next::End => return Some(seconds),
            }
            laps += 1;
            if laps >= UpdateLimit::Laps.count() && seconds > Seconds::ZERO {
                seconds = Seconds::ZERO;
                self.context.library().report(UpdateLimit::Laps);
            }
        }
    }

    fn progress(&self) -> Seconds {
        self.playhead.clock[self.lane]
    }

    fn is_waiting(&self) -> bool {
        self.playhead.waiting.contains(self.lane)
    }

    fn is_backward(&self) -> bool {
        let has_turned = self.settings.mode == LoopMode::PingPong && self.state.laps % 2 == 1;
        self.clip.length > 0.0 && self.state.is_reversed != has_turned
    }

    /// Takes up a change of direction or of the freeze point.
    fn follow_settings(&mut self) {
        let ClockSettings { is_reversed, freeze, .. } = *self.settings;
        let is_playing = !self.is_waiting();
        // Bedrock's own clock keeps only the time of a driven clip.
        let time = self.playhead.time[self.lane];
        let is_driven = self.clip.values.time_update.is_some();
        if is_playing && is_driven && !self.is_backward() && self.progress().as_f32() != time {
            self.playhead.clock[self.lane] = Seconds::from(time).or_zero();
        }
        if self.state.is_reversed != is_reversed {
            self.state.is_reversed = is_reversed;
            if is_playing && self.clip.length > 0.0 {
                self.playhead.clock[self.lane] = self.clip.period.saturating_sub(self.progress());
            }
        }
        if self.state.freeze != freeze {
            self.state.freeze = freeze;
            self.state.is_frozen = false;
            // Going back to the point gives one pose, however late a command has come.
            if let Some(stop) = self.settings.stop(&self.clip.definition)
                && is_playing
                && stop < self.progress()
            {
                self.place(stop);
            }
        }
    }

    fn begin_lap(&mut self, delay: Option<ClipValue>) {
        self.playhead.rewind(self.clip, delay, Lanes::only(self.lane), self.context);
        if !self.is_waiting() {
            self.skip_to_start();
        }
    }

    fn skip_to_start(&mut self) {
        let start = self.settings.start(&self.clip.definition);
        self.place(start);
        // If the offset lies further on, the keys here are among those that it skips.
        self.playhead.at_start.set(self.lane, start.has_reached(self.settings.offset.as_f32()));
    }

    /// Spends time on a pending delay. It gives what is left once there is none.
    fn wait(&mut self, seconds: Seconds) -> Option<Seconds> {
        if !self.is_waiting() {
            return Some(seconds);
        }
        let mut seconds = [seconds; N];
        if self.playhead.wait(&mut seconds, Lanes::only(self.lane)).is_empty() {
            return None;
        }
        self.skip_to_start();
        Some(seconds[self.lane])
    }

    /// Moves within the lap. If that reaches its end, it gives the time past there.
    fn move_towards(&mut self, goal: Seconds) -> Option<Seconds> {
        let clip = self.clip;
        if let Some(stop) = self.settings.stop(&clip.definition)
            && goal.has_reached(stop.as_f32())
        {
            // A clip that has turned about may be past the point already, and must not jump.
            self.move_to(if self.progress() > stop { self.progress() } else { stop });
            self.state.is_frozen = true;
            if self.settings.mode == LoopMode::FreezeOnFrame {
                self.playhead.finished.set(self.lane, true);
            }
            return None;
        }
        let has_reached_end = goal.has_reached(clip.length);
        self.move_to(if has_reached_end && clip.length > 0.0 { clip.period } else { goal });
        has_reached_end.then(|| goal.saturating_sub(clip.period))
    }

    fn end_lap(&mut self) -> Next {
        let (clip, mode) = (self.clip, self.settings.mode);
        let count = self.settings.lap_count(&clip.definition);
        let is_last = count.is_some_and(|count| self.state.laps.saturating_add(1) >= count);
        if is_last || self.next_lap().is_none() {
            self.playhead.finished.set(self.lane, true);
            if !mode.ends() {
                return Next::Hold;
            }
            // A clip with no length is a still pose, which stays for as long as it is played.
            self.playhead.ended.set(self.lane, clip.length > 0.0);
            return Next::End;
        }
        self.playhead.finished.set(self.lane, !mode.ends());
        self.state.laps = match (count, mode) {
            (Some(_), _) => self.state.laps + 1,
            (None, LoopMode::PingPong) => (self.state.laps % 2) ^ 1,
            (None, _) => 0,
        };
        match mode {
            // The keys at this end have just fired, and the clip time stays.
            LoopMode::PingPong => self.playhead.clock[self.lane] = Seconds::ZERO,
            LoopMode::Loop => self.begin_lap(clip.values.loop_delay),
            _ => self.begin_lap(None),
        }
        Next::Lap
    }

    /// The progress at which another lap would begin, unless that would leave it no length.
    fn next_lap(&self) -> Option<Seconds> {
        let start = match self.settings.mode {
            LoopMode::PingPong => Seconds::ZERO,
            _ => self.settings.start(&self.clip.definition),
        };
        (!start.has_reached(self.clip.length)).then_some(start)
    }

    /// Moves to the progress that `anim_time_update` asks for. As on Bedrock's own clock, a lap is
    /// over only if that lands before where it was.
    fn drive(&mut self, update: ClipValue, seconds: Seconds) -> Option<Seconds> {
        let (clip, lane, before) = (self.clip, self.lane, self.progress());
        let time = std::mem::replace(&mut self.playhead.time[lane], before.as_f32());
        let lanes = Lanes::only(lane);
        let asked =
            self.playhead.driven_time(clip, update, &[seconds; N], lanes, self.context)[lane];
        let goal = if self.progress().as_f32() == asked { self.progress() } else { asked.into() };
        self.playhead.time[lane] = time;
        self.playhead.clock[lane] = before;

        let count = self.settings.lap_count(&clip.definition);
        let is_over = before.has_reached(clip.length) && count.is_some();
        let wraps = goal.has_reached(clip.length) && count != Some(1) && !is_over;
        let landing =
            self.next_lap().filter(|_| wraps).map(Seconds::as_f32).map(|start| {
                Seconds::from(start + libm::fmodf(asked - start, clip.length - start))
            });
        let in_this_lap = landing.filter(|landing| landing.has_reached(before.as_f32()));
        self.move_towards(in_this_lap.unwrap_or(goal))?;
        match (self.end_lap(), landing) {
            (Next::End, _) => return Some(Seconds::ZERO),
            (Next::Lap, Some(landing)) if !self.is_waiting() => _ = self.move_towards(landing),
            _ => {}
        }
        None
    }

    /// Moves to some progress, and fires what lies on the way.
    fn move_to(&mut self, progress: Seconds) {
        let from = self.playhead.time[self.lane];
        let includes_from = self.playhead.at_start.contains(self.lane);
        self.place(progress);
        self.playhead.at_start.set(self.lane, false);
        if self.clip.has_events {
            let (to, is_backward) = (self.playhead.time[self.lane], self.is_backward());
            let pass = Pass { from, to, includes_from, is_backward };
            (self.on_pass)(pass.within(self.clip.length), self.context);
        }
    }

    fn place(&mut self, progress: Seconds) {
        let time = clip_time(&self.clip.definition, progress, self.is_backward());
        self.playhead.clock[self.lane] = progress;
        self.playhead.time[self.lane] = time;
        if self.clip.values.time_update.is_some() {
            self.context.driven_time[self.lane] = time;
        }
    }
}
