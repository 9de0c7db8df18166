//! A playing state's clock.
//!
//! A Bedrock `Playhead` runs scripts on every lap, so it limits the laps of one step. This clock only
//! records the interval that a step crossed, which takes the same time and space for any step.

use bedrock_anim::internal::{Pass, UpdateLimit};
use molang::time::Seconds;

use super::Event;
use super::linked_state::{LinkedState, Mix};

/// How many states can play at once: the active one, the outgoing one, and an older one.
pub(super) const BANKS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub state: usize,
    /// Where the own clocks of its Bedrock clips are kept. No two playing states share one.
    pub bank: usize,
    pub progress: Progress,
}

/// What one playing state did in a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct StateStep {
    pub state: usize,
    pub bank: usize,
    pub clips: Mix,
    pub crossing: Crossing,
}

/// How far a state has played.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Progress {
    /// The time since it was entered, up to the end of its last play.
    pub time: Seconds,
    /// The time within the present play.
    pub local_time: Seconds,
    /// How many times it has wrapped.
    laps: f64,
    has_stepped: bool,
}

/// The interval of a state that one step crossed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    /// The local time before the step, whose events have fired already. `None` for the first step.
    after: Option<f32>,
    wraps: u64,
    /// The local time after the step.
    until: f32,
}

impl Clock {
    pub fn entering(state: usize) -> Self {
        Self { state, bank: 0, progress: Progress::default() }
    }

    pub fn local_time(&self) -> f32 {
        self.progress.local_time.as_f32()
    }
}

impl Progress {
    /// The nearest progress that a state can have, in case its length or its plays have changed.
    pub fn within(mut self, state: &LinkedState) -> Self {
        if self.laps >= state.plays {
            self.laps = state.plays - 1.0;
            self.local_time = state.period;
        } else if self.local_time > state.period {
            self.local_time = state.period;
        }
        self
    }

    #[inline]
    pub fn advance(&mut self, state: &LinkedState, step: Seconds) -> Crossing {
        let after = self.has_stepped.then(|| self.local_time.as_f32());
        self.has_stepped = true;
        let step = step.scaled(state.speed);
        self.time += step;
        self.local_time += step;
        let wraps = if self.local_time.has_reached(state.duration) { self.wrap(state) } else { 0 };
        Crossing { after, wraps, until: self.local_time.as_f32() }
    }

    /// Wraps a local time that has reached the duration, or holds the end of the last play. It
    /// returns the number of wraps.
    fn wrap(&mut self, state: &LinkedState) -> u64 {
        if state.duration == 0.0 {
            self.time = Seconds::ZERO;
            self.local_time = Seconds::ZERO;
            return 0;
        }
        // The end is due once it is the nearest `f32`, which can be just before the exact time.
        let reached = if self.local_time > state.period { self.local_time } else { state.period };
        let (rest, mut wraps) = reached.wrapped(state.period);
        let wraps_left = state.plays - 1.0 - self.laps;
        if wraps > wraps_left {
            wraps = wraps_left;
            self.time = state.end();
            self.local_time = state.period;
        } else {
            self.local_time = rest;
        }
        self.laps += wraps;
        wraps as u64
    }
}

impl Crossing {
    /// Whether it has more laps than [`passes`](Self::passes) gives.
    pub fn exceeds_lap_limit(self) -> bool {
        self.wraps > UpdateLimit::Laps.count().into()
    }

    /// Its interval in each lap, without the moment of the state's entry.
    pub fn passes(self, duration: f32) -> impl Iterator<Item = Pass> {
        let wraps = self.wraps.min(UpdateLimit::Laps.count().into());
        (0..=wraps).map(move |lap| {
            let after = (lap == 0).then_some(self.after.unwrap_or(0.0));
            Pass::forward(after, if lap == wraps { self.until } else { duration })
        })
    }

    /// The indices of the events on the state's clock that it crossed, lap by lap.
    pub fn passed(self, events: &[Event], duration: f32) -> impl Iterator<Item = usize> {
        let up_to = |time| events.partition_point(|event| event.time() <= time);
        let first = self.after.map_or(0, up_to);
        let last = up_to(self.until);
        let in_lap = up_to(duration);
        // Laps with no events are skipped, since there may be billions.
        let is_empty = |events: &[Event]| events.iter().all(|event| event.is_on_own_clock);
        let wraps = if self.wraps > 0 && is_empty(&events[..in_lap]) { 0 } else { self.wraps };
        let all = (0..=wraps).flat_map(move |lap| {
            (if lap == 0 { first } else { 0 })..(if lap == wraps { last } else { in_lap })
        });
        all.filter(|&index| !events[index].is_on_own_clock)
    }
}
