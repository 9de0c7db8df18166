//! The path that the host gives update by update, and where it is at each tick.

use molang::Lanes;
use molang::internal::{column, max, near_wrap, wrap};

use super::Motion;
use super::columns::{Field, lane_state};

/// A clock this near to a tick is at that tick, so that steps such as 0.0166667 do not miss one.
const SNAP: f64 = 0.001;
/// The most ticks that one update runs.
const MAX_TICKS: f32 = 100.0;
/// The most ticks that one update counts, which keeps [`round`] exact.
const LONGEST_STEP: f64 = 1e15;
/// A move of more blocks than this in a tick is a teleport.
const FASTEST: f32 = 8.0;

lane_state! {
    /// Yaws lie within half a turn of 0.
    struct Path {
        position: [[f64; N]; 3],
        yaw: [f32; N],
        head_yaw: [f32; N],
        pitch: [f32; N],
        off_ground: Lanes,
        in_water: Lanes,
        teleporting: Lanes,
        /// As the last update saw them.
        seen_position: [[f64; N]; 3],
        seen_yaw: [f32; N],
        seen_head_yaw: [f32; N],
        /// How far it has moved since the latest tick.
        moved: [[f32; N]; 3],
        /// The whole ticks since motion began.
        tick_count: [f64; N],
        /// The rest of that time. It is a little below 0 after a tick that ran early.
        phase: [f64; N],
        /// The same as Molang reads it, from 0 to 1.
        alpha: [f32; N],
    }
}

/// What one update adds to a path.
pub(super) struct Segment<const N: usize> {
    /// How many ticks lie on it.
    pub ticks: [f32; N],
    /// The part of a tick that had passed where it begins.
    first_alpha: [f32; N],
    /// The part of it that a whole tick takes.
    per_tick: [f32; N],
    /// The move between the tick before it and its start.
    carried: [[f32; N]; 3],
    moved: [[f32; N]; 3],
    turned: [f32; N],
    head_turned: [f32; N],
}

/// What one tick sees of a path.
pub(super) struct Sample<const N: usize> {
    pub moved: [[f32; N]; 3],
    pub yaw: [f32; N],
    pub head_yaw: [f32; N],
}

impl<const N: usize> Path<N> {
    #[inline]
    pub fn set(&mut self, lane: usize, motion: &Motion) {
        self.position.set_lane(lane, motion.position());
        self.yaw[lane] = wrap(motion.yaw());
        self.head_yaw[lane] = wrap(motion.head_yaw());
        self.pitch[lane] = motion.pitch();
        self.off_ground.set(lane, !motion.is_on_ground());
        self.in_water.set(lane, motion.is_in_water());
    }

    pub fn get(&self, lane: usize) -> Motion {
        Motion::at(self.position.lane(lane))
            .with_yaw(self.yaw[lane])
            .with_head_yaw(self.head_yaw[lane])
            .with_pitch(self.pitch[lane])
            .with_on_ground(!self.off_ground.contains(lane))
            .with_in_water(self.in_water.contains(lane))
    }

    /// Moves `lanes` to what was last given, `step` ticks later. Those that are `starting` begin there.
    #[inline(always)]
    pub fn advance(&mut self, lanes: Lanes, starting: Lanes, step: f64) -> Segment<N> {
        let (step, running) = (step.min(LONGEST_STEP), lanes - starting);
        let first_alpha = self.alpha;
        let ticks = self.advance_clock(running, step);
        let per_tick = column(|lane| 1.0 / (ticks[lane] + (self.alpha[lane] - first_alpha[lane])));
        let segment = Segment {
            ticks: column(|lane| if ticks[lane] > MAX_TICKS { MAX_TICKS } else { ticks[lane] }),
            first_alpha,
            per_tick,
            carried: self.moved,
            moved: self.walked(running, step as f32),
            turned: column(|lane| near_wrap(self.yaw[lane] - self.seen_yaw[lane])),
            head_turned: column(|lane| near_wrap(self.head_yaw[lane] - self.seen_head_yaw[lane])),
        };
        for axis in 0..3 {
            let (carried, moved) = (&segment.carried[axis], &segment.moved[axis]);
            running.assign(&mut self.moved[axis], |lane| {
                let since_tick = moved[lane] * (self.alpha[lane] * per_tick[lane]);
                if ticks[lane] > 0.0 { since_tick } else { carried[lane] + moved[lane] }
            });
            lanes.assign(&mut self.seen_position[axis], |lane| self.position[axis][lane]);
        }
        lanes.assign(&mut self.seen_yaw, |lane| self.yaw[lane]);
        lanes.assign(&mut self.seen_head_yaw, |lane| self.head_yaw[lane]);
        self.teleporting -= lanes;
        segment
    }

    /// Gives the ticks that have passed, which are none outside `lanes`.
    #[inline(always)]
    fn advance_clock(&mut self, lanes: Lanes, step: f64) -> [f32; N] {
        let (mut steps, mut ticks) = ([0.0; N], [0.0; N]);
        lanes.assign(&mut steps, |_| step);
        for lane in 0..N {
            let time = self.phase[lane] + steps[lane];
            let nearest = round(time);
            let whole = if time - nearest < -SNAP { nearest - 1.0 } else { nearest };
            let phase = time - whole;
            self.phase[lane] = phase;
            self.tick_count[lane] += whole;
            self.alpha[lane] = if phase > SNAP { phase as f32 } else { 0.0 };
            ticks[lane] = whole as f32;
        }
        ticks
    }

    /// The move since the last update, or none where that was a teleport.
    #[inline(always)]
    fn walked(&self, lanes: Lanes, step: f32) -> [[f32; N]; 3] {
        let mut moved = [[0.0; N]; 3];
        for (moved, (to, from)) in
            moved.iter_mut().zip(self.position.iter().zip(&self.seen_position))
        {
            *moved = column(|lane| (to[lane] - from[lane]) as f32);
        }
        let farthest = FASTEST * max(step, 1.0);
        let is_near = |lane| squared_length(&moved, lane) <= farthest * farthest;
        let walking = (lanes - self.teleporting) & Lanes::matching::<N>(is_near);
        let others = Lanes::first(N) - walking;
        if others.any() {
            moved.iter_mut().for_each(|axis| others.assign(axis, |_| 0.0));
        }
        moved
    }

    /// Where the tick with this index among those of the latest segment finds it.
    #[inline(always)]
    pub fn sample(&self, segment: &Segment<N>, index: f32) -> Sample<N> {
        let reached: [f32; N] =
            column(|lane| (index + 1.0 - segment.first_alpha[lane]) * segment.per_tick[lane]);
        let mut moved = [[0.0; N]; 3];
        for (axis, (carried, all)) in
            moved.iter_mut().zip(segment.carried.iter().zip(&segment.moved))
        {
            *axis = if index == 0.0 {
                column(|lane| carried[lane] + all[lane] * reached[lane])
            } else {
                column(|lane| all[lane] * segment.per_tick[lane])
            };
        }
        // Counting back from the end makes a tick that lies there see exactly what was given.
        let left = |lane: usize| 1.0 - reached[lane];
        Sample {
            moved,
            yaw: column(|lane| self.yaw[lane] - segment.turned[lane] * left(lane)),
            head_yaw: column(|lane| self.head_yaw[lane] - segment.head_turned[lane] * left(lane)),
        }
    }
}

#[inline(always)]
pub(super) fn squared_length<const N: usize>([x, y, z]: &[[f32; N]; 3], lane: usize) -> f32 {
    x[lane] * x[lane] + z[lane] * z[lane] + y[lane] * y[lane]
}

/// Adding a large number rounds the fraction away, with no call to the maths library.
#[inline(always)]
fn round(number: f64) -> f64 {
    const ROUNDER: f64 = (3_u64 << 51) as f64;
    (number + ROUNDER) - ROUNDER
}
