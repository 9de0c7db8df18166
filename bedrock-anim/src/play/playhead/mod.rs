//! A clip's clock: loop modes, delays, driven time and events.

mod events;
mod progress;

use molang::Lanes;
use molang::internal::column;
use molang::internal::stored::{Finite, Time};
use molang::time::Seconds;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

pub(super) use self::progress::{LaneStep, LapState};
use super::clock;
use super::context::UpdateContext;
use crate::clip::LoopMode;
use crate::link::{ClipData, ClipValue, CompiledClip, UpdateLimit};

/// Where `N` entities are in a clip. It does not say in which, so that it stays small.
#[derive(Clone, Copy, Debug, PartialEq)]
// The fields that every update touches come first, so that they share cache lines.
#[repr(C)]
pub struct Playhead<const N: usize = 1> {
    started: Lanes,
    /// The lanes that have a pending delay.
    waiting: Lanes,
    finished: Lanes,
    /// The lanes in which a clip that plays once has ended.
    ended: Lanes,
    /// The lanes in which the events at time 0 are still to fire.
    at_start: Lanes,
    /// The clip time, as Molang and the keys read it.
    time: [f32; N],
    /// The time in the pending delay, or else in the present lap. A driven clip keeps it
    /// only while its Molang adds steps.
    clock: [Seconds; N],
    /// The length of the pending delay.
    delay: [f32; N],
}

/// One entity's [`Playhead`]. It is a part of the snapshot's stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct SavedPlayhead {
    time: Finite,
    clock: Time,
    /// The length of the pending delay.
    delay: Option<Finite>,
    has_started: bool,
    has_finished: bool,
    has_ended: bool,
    is_at_start: bool,
}

impl SavedPlayhead {
    /// Whether its clip has been played at all.
    pub fn has_started(&self) -> bool {
        self.has_started
    }
}

/// How a playhead is moved.
#[derive(Clone, Copy, Debug)]
pub struct Step<const N: usize = 1> {
    seconds: [Seconds; N],
    lanes: Lanes,
    weighted: Lanes,
    loop_mode: Option<LoopMode>,
}

impl<const N: usize> Step<N> {
    /// These seconds pass in `lanes`. Each must be a [valid step](Seconds::is_valid_step).
    #[inline]
    pub fn new(seconds: [Seconds; N], lanes: Lanes) -> Self {
        let lanes = lanes & Lanes::first(N);
        Self { seconds, lanes, weighted: lanes, loop_mode: None }
    }

    /// The clip has weight only in these lanes. In the others it keeps time once it has started,
    /// but it does not start, and its events are dropped.
    #[must_use]
    #[inline]
    pub fn with_weighted_lanes(self, weighted: Lanes) -> Self {
        Self { weighted: weighted & self.lanes, ..self }
    }

    /// Plays the clip in this mode, whatever its file says.
    #[must_use]
    pub fn with_loop_mode(self, mode: LoopMode) -> Self {
        Self { loop_mode: Some(mode), ..self }
    }
}

impl<const N: usize> Default for Playhead<N> {
    fn default() -> Self {
        Self {
            time: [0.0; N],
            clock: [Seconds::ZERO; N],
            delay: [0.0; N],
            started: Lanes::NONE,
            waiting: Lanes::NONE,
            finished: Lanes::NONE,
            ended: Lanes::NONE,
            at_start: Lanes::NONE,
        }
    }
}

impl<const N: usize> Playhead<N> {
    /// The clip time, in seconds.
    #[inline]
    pub fn time(&self) -> &[f32; N] {
        &self.time
    }

    /// The lanes in which the clip has reached its length at least once.
    #[inline]
    pub fn finished(&self) -> Lanes {
        self.finished
    }

    /// The lanes in which the clip has a pose: it has started, waits for no delay, and has not ended.
    #[inline]
    pub fn posing(&self) -> Lanes {
        self.running() - self.waiting
    }

    /// The lanes whose clock runs: the clip has started there, and has not ended.
    #[inline]
    pub fn running(&self) -> Lanes {
        self.started - self.ended
    }

    /// Makes some lanes start the clip over in their next step.
    #[inline]
    pub fn reset(&mut self, lanes: Lanes) {
        lanes.assign(&mut self.time, |_| 0.0);
        self.flags().into_iter().for_each(|flag| *flag -= lanes);
    }

    /// The playhead of one lane.
    #[inline]
    pub fn save(&self, lane: usize) -> SavedPlayhead {
        SavedPlayhead {
            time: Finite(self.time[lane]),
            clock: Time(self.clock[lane]),
            delay: self.waiting.contains(lane).then_some(Finite(self.delay[lane])),
            has_started: self.started.contains(lane),
            has_finished: self.finished.contains(lane),
            has_ended: self.ended.contains(lane),
            is_at_start: self.at_start.contains(lane),
        }
    }

    /// Makes one lane go on from a saved playhead.
    #[inline]
    pub fn restore(&mut self, lane: usize, saved: &SavedPlayhead) {
        self.time[lane] = saved.time.0;
        self.clock[lane] = saved.clock.0;
        self.delay[lane] = saved.delay.unwrap_or_default().0;
        self.waiting.set(lane, saved.delay.is_some());
        self.started.set(lane, saved.has_started);
        self.finished.set(lane, saved.has_finished);
        self.ended.set(lane, saved.has_ended);
        self.at_start.set(lane, saved.is_at_start);
    }

    #[inline]
    fn flags(&mut self) -> [&mut Lanes; 5] {
        let Self { started, waiting, finished, ended, at_start, .. } = self;
        [started, waiting, finished, ended, at_start]
    }

    /// Moves on through a clip, running the scripts and queueing the effects that it passes. In the
    /// step that starts it, no time passes.
    #[inline(always)]
    pub fn advance(
        &mut self,
        clip: &CompiledClip,
        mut step: Step<N>,
        context: &mut UpdateContext<'_, N>,
    ) {
        let clip = &*clip.0;
        let mode = step.loop_mode.unwrap_or(clip.loop_mode);
        if !mode.is_bedrocks() {
            return self.advance_each_lane(clip, step, mode, context);
        }
        let starting = step.weighted - self.started;
        if starting.any() {
            self.started |= starting;
            starting.assign(&mut step.seconds, |_| Seconds::ZERO);
            self.rewind(clip, clip.values.start_delay, starting, context);
        }
        let mut going = step.lanes & self.running();
        for wraps in 1.. {
            if (going & self.waiting).any() {
                going = self.wait(&mut step.seconds, going);
            }
            if going.is_empty() {
                return;
            }
            going = self.play_lap(clip, &step, going, context);
            if going.is_empty() {
                return;
            }
            for lane in going.iter() {
                step.seconds[lane] = self.clock[lane].saturating_sub(clip.period);
                if wraps >= UpdateLimit::Laps.count() && step.seconds[lane] > Seconds::ZERO {
                    step.seconds[lane] = Seconds::ZERO;
                    context.library().report(UpdateLimit::Laps);
                }
            }
            self.rewind(clip, clip.values.loop_delay, going, context);
        }
    }

    /// As [`advance`](Self::advance) for a [timeless](CompiledClip::is_timeless) clip that has weight
    /// in these lanes. It keeps no time, which spares a crowd most of this playhead's memory.
    #[inline]
    pub fn advance_timeless(&mut self, weighted: Lanes) {
        self.started |= weighted;
        self.finished |= weighted;
    }

    /// Plays a step up to the clip's end at most, and gives the lanes that must start another lap.
    #[inline(always)]
    fn play_lap(
        &mut self,
        clip: &ClipData,
        step: &Step<N>,
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) -> Lanes {
        let reached = match clip.values.time_update {
            Some(update) => self.driven_time(clip, update, &step.seconds, lanes, context),
            None => clock::add(&mut self.clock, &step.seconds, lanes),
        };
        if clip.length == 0.0 {
            self.finished |= lanes;
            self.move_to(clip, &reached, lanes, step.weighted, context);
            return Lanes::NONE;
        }
        // This is the rule of `Seconds::has_reached`, on times that are rounded already.
        let crossed = lanes & Lanes::matching::<N>(|lane| reached[lane] >= clip.length);
        if crossed.is_empty() {
            self.move_to(clip, &reached, lanes, step.weighted, context);
            return Lanes::NONE;
        }
        self.finished |= crossed;
        let mode = step.loop_mode.unwrap_or(clip.loop_mode);
        if mode == LoopMode::Loop && clip.values.time_update.is_some() {
            self.wrap_driven(clip, &reached, lanes, step.weighted, context);
            return Lanes::NONE;
        }
        let within = column(|lane| least(reached[lane], clip.length));
        self.move_to(clip, &within, lanes, step.weighted, context);
        match mode {
            LoopMode::Loop => return crossed,
            LoopMode::Once => self.ended |= crossed,
            _ => crossed.assign(&mut self.clock, |_| clip.period),
        }
        Lanes::NONE
    }

    /// Goes back to time 0, with a delay pending.
    fn rewind(
        &mut self,
        clip: &ClipData,
        delay: Option<ClipValue>,
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) {
        if let Some(delay) = delay {
            context.set_anim_time(&self.time);
            let seconds = context.evaluate_in(clip, delay, lanes);
            lanes.assign(&mut self.delay, |lane| seconds[lane]);
            self.waiting |= lanes & Lanes::matching::<N>(|lane| seconds[lane] > 0.0);
        }
        lanes.assign(&mut self.time, |_| 0.0);
        lanes.assign(&mut self.clock, |_| Seconds::ZERO);
        self.at_start |= lanes;
    }

    /// Spends `seconds` on the pending delays, and gives those of `lanes` that have none left.
    fn wait(&mut self, seconds: &mut [Seconds; N], lanes: Lanes) -> Lanes {
        for lane in (lanes & self.waiting).iter() {
            self.clock[lane] += seconds[lane];
            if self.clock[lane].has_reached(self.delay[lane]) {
                let waited = std::mem::take(&mut self.clock[lane]);
                seconds[lane] = waited.saturating_sub(self.delay[lane].into());
                self.waiting.set(lane, false);
            }
        }
        lanes - self.waiting
    }

    /// The time that a driven clip asks for.
    #[inline]
    fn driven_time(
        &mut self,
        clip: &ClipData,
        update: ClipValue,
        seconds: &[Seconds; N],
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) -> [f32; N] {
        context.set_anim_time(&self.time);
        let mut time = context.evaluate_over(clip, update, seconds, lanes);
        if clip.values.may_add_steps {
            context.set_anim_time(&[0.0; N]);
            let steps = context.evaluate_over(clip, update, seconds, lanes);
            context.set_anim_time(&self.time);
            lanes.iter().for_each(|lane| self.add_exactly(lane, steps[lane], &mut time[lane]));
        }
        column(|lane| if time[lane] > 0.0 { time[lane] } else { 0.0 })
    }

    /// If `sum` is the clip time plus `step`, this makes that sum again on the exact clock. In `f32`
    /// it would drift, and stop within a week.
    fn add_exactly(&mut self, lane: usize, step: f32, sum: &mut f32) {
        let (time, clock) = (self.time[lane], &mut self.clock[lane]);
        if time + step == *sum {
            let start = if clock.as_f32() == time { *clock } else { time.into() };
            *clock = (start + step.into()).or_zero();
            *sum = clock.as_f32();
        }
    }

    /// A driven clock has wrapped only if it lands before where it was.
    fn wrap_driven(
        &mut self,
        clip: &ClipData,
        reached: &[f32; N],
        lanes: Lanes,
        weighted: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) {
        let mut landing = [0.0; N];
        lanes.iter().for_each(|lane| landing[lane] = libm::fmodf(reached[lane], clip.length));
        let wrapped = lanes
            & Lanes::matching::<N>(|lane| {
                (reached[lane] >= clip.length) & (landing[lane] < self.time[lane])
            });
        if wrapped.any() {
            self.move_to(clip, &[clip.length; N], wrapped, weighted, context);
            self.rewind(clip, clip.values.loop_delay, wrapped, context);
            wrapped.assign(&mut context.driven_time, |_| 0.0);
        }
        self.move_to(clip, &landing, lanes - self.waiting, weighted, context);
    }

    #[inline(always)]
    fn move_to(
        &mut self,
        clip: &ClipData,
        time: &[f32; N],
        lanes: Lanes,
        weighted: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) {
        if clip.has_events {
            let until = column(|lane| least(time[lane], clip.length));
            self.fire(clip, &until, lanes & weighted, context);
        }
        lanes.assign(&mut self.time, |lane| time[lane]);
        self.at_start -= lanes;
        if clip.values.time_update.is_some() {
            lanes.assign(&mut context.driven_time, |lane| time[lane]);
        }
    }
}

impl Playhead {
    /// How much of its last step lay past the end of a clip that has just played once. A driven
    /// clip takes the whole step.
    pub(super) fn overshoot(&self, clip: &CompiledClip) -> Seconds {
        if clip.0.values.time_update.is_some() {
            return Seconds::ZERO;
        }
        self.clock[0].saturating_sub(clip.0.period)
    }
}

#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
