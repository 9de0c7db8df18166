//! The queries that change with time alone: an entity's age, and its timed action.

use molang::internal::column;
use molang::{Lanes, State};

use crate::{Bindings, query};

/// The game's tick rate.
pub const TICKS_PER_SECOND: f32 = 20.0;
/// How long the action `attack` lasts.
pub const ATTACK_TICKS: f32 = 8.0;
/// How long the action `roar` lasts, unless the species says otherwise.
pub const ROAR_TICKS: f32 = 48.0;
/// How long the action `graze` lasts, unless the species says otherwise.
pub const GRAZE_TICKS: f32 = 80.0;

/// A step such as 0.01 s rounds down in an `f32`, which must not buy an action one more update.
const ROUNDING_ALLOWANCE: f64 = 1.0 - f32::EPSILON as f64;

/// The age and the action's timer of `N` entities, kept beside their [`State`].
///
/// Lanes count from 0, and wrap at `N`.
#[derive(Clone, Debug)]
pub struct Clocks<const N: usize = 1> {
    age: [f64; N],
    action_time: [f64; N],
    action_duration: [f64; N],
    /// The lanes with a timed action.
    acting: Lanes,
    /// The lanes whose action no update has seen yet.
    starting: Lanes,
}

impl<const N: usize> Default for Clocks<N> {
    fn default() -> Self {
        const { assert!(N >= 1 && N <= 64, "a batch is 1 to 64 lanes wide") };
        Self {
            age: [0.0; N],
            action_time: [0.0; N],
            action_duration: [0.0; N],
            acting: Lanes::NONE,
            starting: Lanes::NONE,
        }
    }
}

impl<const N: usize> Clocks<N> {
    /// Starts an update: writes `delta_time` and the age, and ends the actions that are over.
    ///
    /// `dt` is in seconds, and should be 0 in an entity's first update. One that is negative or not
    /// finite counts as 0.
    #[inline(always)]
    pub fn advance(&mut self, state: &mut State<N>, bindings: &Bindings, dt: &[f32; N]) {
        let dt: [f32; N] =
            column(|lane| if (0.0..=f32::MAX).contains(&dt[lane]) { dt[lane] } else { 0.0 });
        for (age, step) in self.age.iter_mut().zip(dt) {
            *age += f64::from(step);
        }
        if let Some(slot) = bindings.slot(query::DELTA_TIME) {
            state.write_column(slot, &dt);
        }
        if let Some(slot) = bindings.age {
            state.write_column(slot, &column(|lane| self.age[lane] as f32));
        }
        let mut progress = [0.0; N];
        if self.acting.any() {
            for lane in self.advance_actions(&dt).iter() {
                bindings.unset(state, lane, query::ACTION);
            }
            let fraction = |lane| self.action_time[lane] as f32 / self.action_duration[lane] as f32;
            self.acting.assign(&mut progress, fraction);
        }
        if let Some(slot) = bindings.action_progress {
            state.write_column(slot, &progress);
        }
    }

    /// Gives the lanes whose action has just ended.
    #[inline(always)]
    fn advance_actions(&mut self, dt: &[f32; N]) -> Lanes {
        let mut steps = *dt;
        std::mem::take(&mut self.starting).assign(&mut steps, |_| 0.0);
        for (time, step) in self.action_time.iter_mut().zip(steps) {
            *time += f64::from(step);
        }
        let is_over = |lane| self.action_time[lane] >= self.action_duration[lane];
        let ended = self.acting & Lanes::matching::<N>(is_over);
        self.acting -= ended;
        ended
    }

    /// Makes `query.action` read `name` from the next update, and `'none'` again `ticks` after that
    /// update. It replaces any action in progress; if `ticks` is not above 0, it only ends that one.
    pub fn start_action(
        &mut self,
        state: &mut State<N>,
        bindings: &Bindings,
        lane: usize,
        name: &str,
        ticks: f32,
    ) {
        let lane = lane % N;
        bindings.set(state, lane, query::ACTION, name);
        let seconds = f64::from(ticks.max(0.0)) / f64::from(TICKS_PER_SECOND);
        self.action_duration[lane] = seconds * ROUNDING_ALLOWANCE;
        self.action_time[lane] = 0.0;
        self.acting.set(lane, true);
        self.starting.set(lane, true);
    }

    /// Stops the timer, and leaves `query.action` as it is. Call it when supplying that query
    /// directly, or an earlier action's timer will end the new one.
    pub fn cancel_action(&mut self, lane: usize) {
        self.acting.set(lane % N, false);
    }

    /// The sum of an entity's `dt`, in seconds.
    pub fn age(&self, lane: usize) -> f64 {
        self.age[lane % N]
    }

    /// Gives an entity the clocks of another. [`molang::EntityMut::copy_from`] copies its values.
    pub fn copy_lane<const M: usize>(&mut self, lane: usize, from: &Clocks<M>, from_lane: usize) {
        let (lane, from_lane) = (lane % N, from_lane % M);
        self.age[lane] = from.age[from_lane];
        self.action_time[lane] = from.action_time[from_lane];
        self.action_duration[lane] = from.action_duration[from_lane];
        self.acting.set(lane, from.acting.contains(from_lane));
        self.starting.set(lane, from.starting.contains(from_lane));
    }
}
