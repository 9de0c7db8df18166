//! The queries that change with time alone: an entity's age, and its timed action.

use molang::internal::stored::{Exact, Time};
use molang::internal::{check_lane, column, refusal};
use molang::time::{Seconds, Ticks};
use molang::{Error, ErrorKind, Lanes, State};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use crate::{Bindings, query};

/// How long the action `attack` lasts.
pub const ATTACK_TICKS: f32 = 8.0;
/// How long the action `roar` lasts, unless the species says otherwise.
pub const ROAR_TICKS: f32 = 48.0;
/// How long the action `graze` lasts, unless the species says otherwise.
pub const GRAZE_TICKS: f32 = 80.0;

/// The age and the action's timer of `N` entities, kept beside their [`State`].
///
/// Lanes count from 0. A call that writes fails, and changes nothing, for a lane from `N` on or for
/// a state of another compiler than the [`Bindings`].
#[derive(Clone, Debug)]
pub struct Clocks<const N: usize = 1> {
    age: [Seconds; N],
    action_time: [Seconds; N],
    /// In seconds.
    action_duration: [f32; N],
    /// The lanes with a timed action.
    acting: Lanes,
    /// The lanes whose action no update has seen yet.
    starting: Lanes,
}

/// The age and the action's timer of one entity. The action's name is in its
/// [`SavedState`](molang::SavedState).
///
/// Its `serde` form is a part of `blockrig`'s snapshots, and has no version of its own.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct SavedClocks {
    /// `None` if it was saved from a lane that does not exist.
    age: Option<Time>,
    action: Option<SavedAction>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedAction {
    time: Time,
    /// In seconds.
    duration: Exact<f32>,
    is_starting: bool,
}

impl<const N: usize> Default for Clocks<N> {
    fn default() -> Self {
        const { assert!(N >= 1 && N <= 64, "a batch is 1 to 64 lanes wide") };
        Self {
            age: [Seconds::ZERO; N],
            action_time: [Seconds::ZERO; N],
            action_duration: [0.0; N],
            acting: Lanes::NONE,
            starting: Lanes::NONE,
        }
    }
}

impl<const N: usize> Clocks<N> {
    /// Starts an update: writes `delta_time` and the age, and ends the actions that are over.
    ///
    /// Each `dt` is a number of seconds or a [`Duration`](std::time::Duration), and should be 0 in an
    /// entity's first update. One that is negative or not finite counts as 0.
    #[inline(always)]
    pub fn advance(
        &mut self,
        state: &mut State<N>,
        bindings: &Bindings,
        dt: &[impl Into<Seconds> + Copy; N],
    ) -> Result<(), Error> {
        let slots = bindings.clock_slots;
        let mut steps = [Seconds::ZERO; N];
        for (step, &dt) in steps.iter_mut().zip(dt) {
            *step = dt.into().or_zero();
        }
        state.write_column(slots.delta_time, &column(|lane| steps[lane].as_f32()))?;
        for (age, step) in self.age.iter_mut().zip(steps) {
            *age += step;
        }
        state.write_own_column(slots.age, &column(|lane| self.age[lane].as_f32()));
        let mut progress = [0.0; N];
        if self.acting.any() {
            for lane in self.advance_actions(steps).iter() {
                state.entity_mut(lane).clear(slots.action)?;
            }
            let fraction =
                |lane: usize| self.action_time[lane].as_f32() / self.action_duration[lane];
            self.acting.assign(&mut progress, fraction);
        }
        state.write_own_column(slots.action_progress, &progress);
        Ok(())
    }

    /// Gives the lanes whose action has just ended.
    #[inline(always)]
    fn advance_actions(&mut self, mut steps: [Seconds; N]) -> Lanes {
        std::mem::take(&mut self.starting).assign(&mut steps, |_| Seconds::ZERO);
        for (time, step) in self.action_time.iter_mut().zip(steps) {
            *time += step;
        }
        let is_over = |lane: usize| self.action_time[lane].has_reached(self.action_duration[lane]);
        let ended = self.acting & Lanes::matching::<N>(is_over);
        self.acting -= ended;
        ended
    }

    /// Makes `query.action` read `name` from the next update, and `'none'` again `duration` after that
    /// update. A bare number counts ticks of 1/20 s.
    ///
    /// It replaces any action in progress. If `duration` is not above 0, it only ends that one.
    pub fn start_action(
        &mut self,
        state: &mut State<N>,
        bindings: &Bindings,
        lane: usize,
        name: &str,
        duration: impl Into<Ticks>,
    ) -> Result<(), Error> {
        bindings.set(state, lane, query::ACTION, name)?;
        let duration = Exact(duration.into().seconds().as_f32());
        self.set_timer(
            lane,
            Some(SavedAction { time: Time::default(), duration, is_starting: true }),
        );
        Ok(())
    }

    /// Stops the timer, and leaves `query.action` as it is. Call it when supplying that query
    /// directly, or an earlier action's timer will end the new one.
    #[inline]
    pub fn cancel_action(&mut self, lane: usize) -> Result<(), Error> {
        check_lane(lane, N)?;
        self.acting.set(lane, false);
        Ok(())
    }

    /// The sum of an entity's `dt`, in seconds. It is 0 for a lane that does not exist.
    pub fn age(&self, lane: usize) -> f64 {
        self.age.get(lane).map_or(0.0, |age| age.as_f64())
    }

    /// The clocks of one entity. [`molang::Entity::save`] saves its values.
    pub fn save(&self, lane: usize) -> SavedClocks {
        let action = self.acting.contains(lane).then(|| SavedAction {
            time: Time(self.action_time[lane]),
            duration: Exact(self.action_duration[lane]),
            is_starting: self.starting.contains(lane),
        });
        SavedClocks { age: self.age.get(lane).copied().map(Time), action }
    }

    /// Gives an entity the clocks that were saved. It also fails if they were saved from a lane that
    /// does not exist.
    pub fn restore(&mut self, lane: usize, saved: &SavedClocks) -> Result<(), Error> {
        check_lane(lane, N)?;
        let message = "the clocks were saved from a lane that does not exist";
        self.age[lane] = saved.age.ok_or_else(|| refusal(ErrorKind::NoSuchLane, message))?.0;
        self.set_timer(lane, saved.action);
        Ok(())
    }

    /// Gives an entity the clocks of another. [`molang::EntityMut::copy_from`] copies its values.
    pub fn copy_lane<const M: usize>(
        &mut self,
        lane: usize,
        from: &Clocks<M>,
        from_lane: usize,
    ) -> Result<(), Error> {
        self.restore(lane, &from.save(from_lane))
    }

    fn set_timer(&mut self, lane: usize, timer: Option<SavedAction>) {
        self.acting.set(lane, timer.is_some());
        let SavedAction { time, duration, is_starting } = timer.unwrap_or_default();
        self.action_time[lane] = time.0;
        self.action_duration[lane] = duration.0.max(0.0);
        self.starting.set(lane, is_starting);
    }
}
