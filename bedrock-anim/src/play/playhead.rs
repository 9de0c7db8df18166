//! A clip's clock: loop modes, delays, driven time and events.

use molang::Lanes;
use molang::internal::column;

use super::context::{UpdateContext, elapsed, not_negative};
use crate::clip::LoopMode;
use crate::link::{ClipId, CompiledValue, LinkedClip};

/// A step that would wrap more often than this is cut short, so that no `dt` can hang an update.
const MAX_WRAPS: usize = 64;

/// Where `N` entities are in a clip. It does not say in which, so that it stays small.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Playhead<const N: usize = 1> {
    time: [f32; N],
    /// The seconds still to wait.
    delay: [f32; N],
    started: Lanes,
    finished: Lanes,
    /// Where a clip that plays once has ended.
    ended: Lanes,
    /// Where time 0 is still to be passed.
    fresh: Lanes,
}

/// How a playhead is moved.
#[derive(Clone, Copy, Debug)]
pub struct Step<const N: usize = 1> {
    seconds: [f32; N],
    lanes: Lanes,
    weighted: Lanes,
    loop_mode: Option<LoopMode>,
}

impl<const N: usize> Step<N> {
    /// These seconds pass in `lanes`. A number that is negative or not finite counts as 0.
    #[inline]
    pub fn new(seconds: [f32; N], lanes: Lanes) -> Self {
        let lanes = lanes & Lanes::first(N);
        Self { seconds: elapsed(&seconds), lanes, weighted: lanes, loop_mode: None }
    }

    /// Outside `weighted` a clip keeps time but is silent: it does not start, and its events are dropped.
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
        let (started, finished, ended, fresh) = Default::default();
        Self { time: [0.0; N], delay: [0.0; N], started, finished, ended, fresh }
    }
}

impl<const N: usize> Playhead<N> {
    /// The clip time, in seconds.
    #[inline]
    pub fn time(&self) -> &[f32; N] {
        &self.time
    }

    /// Where the clip has reached its length at least once.
    #[inline]
    pub fn finished(&self) -> Lanes {
        self.finished
    }

    /// Where the clip has a pose: it has started, waits for no delay, and has not ended.
    #[inline]
    pub fn posing(&self) -> Lanes {
        (self.started - self.ended) - Lanes::matching::<N>(|lane| self.delay[lane] > 0.0)
    }

    /// Makes some lanes as those of another playhead.
    #[inline]
    pub fn copy_lanes(&mut self, from: &Self, lanes: Lanes) {
        lanes.assign(&mut self.time, |lane| from.time[lane]);
        lanes.assign(&mut self.delay, |lane| from.delay[lane]);
        for (own, other) in
            self.flags().into_iter().zip([from.started, from.finished, from.ended, from.fresh])
        {
            *own = (*own - lanes) | (other & lanes);
        }
    }

    /// Makes one lane as a lane of a playhead of any width.
    pub fn copy_lane<const M: usize>(&mut self, lane: usize, from: &Playhead<M>, from_lane: usize) {
        let (lane, from_lane) = (lane % N, from_lane % M);
        (self.time[lane], self.delay[lane]) = (from.time[from_lane], from.delay[from_lane]);
        for (own, other) in
            self.flags().into_iter().zip([from.started, from.finished, from.ended, from.fresh])
        {
            own.set(lane, other.contains(from_lane));
        }
    }

    #[inline]
    fn flags(&mut self) -> [&mut Lanes; 4] {
        [&mut self.started, &mut self.finished, &mut self.ended, &mut self.fresh]
    }

    /// Moves on through a clip, running the scripts and queueing the effects that it passes. In the
    /// step that starts it, no time passes.
    #[inline]
    pub fn advance(&mut self, clip: ClipId, mut step: Step<N>, context: &mut UpdateContext<'_, N>) {
        let clip = context.library().linked(clip);
        let starting = step.weighted - self.started;
        if starting.any() {
            self.started |= starting;
            starting.assign(&mut step.seconds, |_| 0.0);
            self.rewind(&clip.start_delay, starting, context);
        }
        let mode = step.loop_mode.unwrap_or(clip.definition.loop_mode());
        let mut going = (step.lanes & self.started) - self.ended;
        for wraps in 1.. {
            if clip.start_delay.is_some() || clip.loop_delay.is_some() {
                going = self.wait(&mut step.seconds, going);
            }
            if going.is_empty() {
                return;
            }
            let reached = self.reach(clip, &step.seconds, going, context);
            if clip.length == 0.0 {
                self.finished |= going;
                return self.move_to(clip, &reached, going, step.weighted, context);
            }
            let crossed = going & Lanes::matching::<N>(|lane| reached[lane] >= clip.length);
            self.finished |= crossed;
            if crossed.any() && mode == LoopMode::Loop && clip.time_update.is_some() {
                return self.wrap_driven(clip, &reached, going, step.weighted, context);
            }
            self.move_to(
                clip,
                &column(|lane| least(reached[lane], clip.length)),
                going,
                step.weighted,
                context,
            );
            if mode == LoopMode::Once {
                self.ended |= crossed;
            }
            if mode != LoopMode::Loop || crossed.is_empty() {
                return;
            }
            self.rewind(&clip.loop_delay, crossed, context);
            step.seconds =
                column(|lane| if wraps < MAX_WRAPS { reached[lane] - clip.length } else { 0.0 });
            going = crossed;
        }
    }

    /// Goes back to time 0, with a delay pending.
    fn rewind(
        &mut self,
        delay: &Option<CompiledValue>,
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) {
        if let Some(delay) = delay {
            context.set_anim_time(&self.time);
            let seconds = context.evaluate(delay, lanes);
            lanes.assign(&mut self.delay, |lane| not_negative(seconds[lane]));
        }
        lanes.assign(&mut self.time, |_| 0.0);
        self.fresh |= lanes;
    }

    /// Spends `seconds` on the pending delays, and gives the lanes that have none left.
    fn wait(&mut self, seconds: &mut [f32; N], lanes: Lanes) -> Lanes {
        let (delay, step) = (self.delay, *seconds);
        lanes.assign(&mut self.delay, |lane| not_negative(delay[lane] - step[lane]));
        *seconds = column(|lane| not_negative(step[lane] - delay[lane]));
        lanes & Lanes::matching::<N>(|lane| delay[lane] <= step[lane])
    }

    /// The time that the clip would reach if it had no end.
    #[inline]
    fn reach(
        &self,
        clip: &LinkedClip,
        seconds: &[f32; N],
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) -> [f32; N] {
        let Some(update) = &clip.time_update else {
            return column(|lane| least(self.time[lane] + seconds[lane], f32::MAX));
        };
        let (delta_time, dt) = (context.evaluator.slots.delta_time, *context.dt());
        context.set_anim_time(&self.time);
        context.state().write_own_column(delta_time, seconds);
        let time = context.evaluate(update, lanes);
        context.state().write_own_column(delta_time, &dt);
        column(|lane| not_negative(time[lane]))
    }

    /// A driven clock has wrapped only if it lands before where it was.
    fn wrap_driven(
        &mut self,
        clip: &LinkedClip,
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
            self.rewind(&clip.loop_delay, wrapped, context);
            wrapped.assign(&mut context.driven_time, |_| 0.0);
        }
        let waiting = wrapped & Lanes::matching::<N>(|lane| self.delay[lane] > 0.0);
        self.move_to(clip, &landing, lanes - waiting, weighted, context);
    }

    #[inline]
    fn move_to(
        &mut self,
        clip: &LinkedClip,
        time: &[f32; N],
        lanes: Lanes,
        weighted: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) {
        if !clip.events.is_empty() {
            (lanes & weighted)
                .iter()
                .for_each(|lane| self.fire(clip, lane, least(time[lane], clip.length), context));
        }
        lanes.assign(&mut self.time, |lane| time[lane]);
        self.fresh -= lanes;
        if clip.time_update.is_some() {
            lanes.assign(&mut context.driven_time, |lane| time[lane]);
        }
    }

    /// Fires what lies after the present time, up to and including `until`.
    #[inline]
    fn fire(&self, clip: &LinkedClip, lane: usize, until: f32, context: &mut UpdateContext<'_, N>) {
        let (now, is_fresh) = (self.time[lane], self.fresh.contains(lane));
        let next = clip
            .events
            .partition_point(|&(time, _)| if is_fresh { time < 0.0 } else { time <= now });
        for (time, script) in clip.events[next..].iter().take_while(|(time, _)| *time <= until) {
            context.set_anim_time(&[*time; N]);
            context.run_script(script, Lanes::only(lane));
        }
    }
}

#[inline(always)]
fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}
