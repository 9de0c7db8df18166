//! One tick: the swing, hurt and death, the body's yaw, the walk cycle and swimming.

use molang::Lanes;
use molang::internal::{atan2, clamp, column, max, min, near_wrap};

use super::BodyRule;
use super::columns::lane_state;
use super::path::{Sample, squared_length};

pub(super) const SWING_TICKS: f32 = 6.0;
/// The ticks over which a swimming pose comes and goes.
pub(super) const SWIM_TICKS: f32 = 10.0;
const HURT_TICKS: f32 = 10.0;
/// A tick that moves no farther than this stands still.
pub(super) const LEAST_MOVE: f32 = 0.0005;
/// How far a head turns before the body must follow, in degrees.
const NECK: f32 = 75.0;

/// The conditions that a tick reads.
pub(super) const FLAGS: [&str; 5] = [
    "query.is_alive",
    "query.is_on_fire",
    "query.is_riding",
    "query.is_on_ground && !query.is_sneaking",
    "query.is_swimming || query.is_crawling",
];

/// For each of [`FLAGS`], 1 where it holds and 0 elsewhere.
pub(super) type Flags<const N: usize> = [[f32; N]; FLAGS.len()];

lane_state! {
    /// What the latest tick left. A field that begins with `last_` is of the tick before.
    struct Gait {
        /// The events that wait for a tick.
        to_swing: Lanes,
        to_hurt: Lanes,
        to_die: Lanes,
        dead: Lanes,
        swinging: Lanes,
        /// The ticks since the swing began.
        swing: [f32; N],
        hurt_time: [f32; N],
        death_ticks: [f32; N],
        moved: [[f32; N]; 3],
        yaw: [f32; N],
        turned: [f32; N],
        body: [f32; N],
        last_body: [f32; N],
        /// Where the head has been looking, and for how many ticks.
        anchor: [f32; N],
        anchored_ticks: [f32; N],
        /// The walk cycle gains its speed in each tick.
        speed: [f32; N],
        last_speed: [f32; N],
        last_cycle: [f64; N],
        /// What the distance walked gained.
        stride: [f32; N],
        last_walked: [f64; N],
        /// From 0 to [`SWIM_TICKS`].
        swim: [f32; N],
        last_swim: [f32; N],
    }
}

impl<const N: usize> Gait<N> {
    /// Turns the lanes whose motion begins the way that they face.
    #[inline(always)]
    pub fn start(&mut self, lanes: Lanes, rule: BodyRule, yaw: &[f32; N], head_yaw: &[f32; N]) {
        lanes.assign(&mut self.yaw, |lane| yaw[lane]);
        lanes.assign(&mut self.anchor, |lane| head_yaw[lane]);
        if rule != BodyRule::Fixed {
            lanes.assign(&mut self.body, |lane| yaw[lane]);
            lanes.assign(&mut self.last_body, |lane| yaw[lane]);
        }
    }

    /// Runs a tick, and gives the lanes in which a swing began.
    #[inline(always)]
    pub fn tick(
        &mut self,
        lanes: Lanes,
        rule: BodyRule,
        path: &Sample<N>,
        flags: &Flags<N>,
    ) -> Lanes {
        let [is_alive, .., is_swimming] = flags;
        for (own, moved) in self.moved.iter_mut().zip(&path.moved) {
            lanes.assign(own, |lane| moved[lane]);
        }
        lanes.assign(&mut self.turned, |lane| near_wrap(path.yaw[lane] - self.yaw[lane]));
        lanes.assign(&mut self.yaw, |lane| path.yaw[lane]);

        let began_swing = self.swing_arm(lanes);
        let hurt = self.to_hurt & lanes;
        self.to_hurt -= lanes;
        change(lanes, &mut self.hurt_time, |_, ticks| max(ticks - 1.0, 0.0));
        hurt.assign(&mut self.hurt_time, |_| HURT_TICKS);
        change(lanes, &mut self.death_ticks, |lane, ticks| (ticks + 1.0) * (1.0 - is_alive[lane]));

        lanes.assign(&mut self.last_body, |lane| self.body[lane]);
        match rule {
            BodyRule::FollowsHead => self.turn_after_head(lanes, path),
            BodyRule::FollowsPath => self.turn_along_path(lanes, path),
            BodyRule::Fixed => {}
        }
        self.walk(lanes, hurt, flags);

        lanes.assign(&mut self.last_swim, |lane| self.swim[lane]);
        change(lanes, &mut self.swim, |lane, swim| {
            clamp(swim + 2.0 * is_swimming[lane] - 1.0, 0.0, SWIM_TICKS)
        });
        began_swing
    }

    #[inline(always)]
    fn swing_arm(&mut self, lanes: Lanes) -> Lanes {
        let (asked, running) = (self.to_swing & lanes, self.swinging & lanes);
        if (asked | running).is_empty() {
            return Lanes::NONE;
        }
        self.to_swing -= lanes;
        let is_early = |lane: usize| self.swing[lane] < SWING_TICKS / 2.0;
        let beginning = asked - (running & Lanes::matching::<N>(is_early));
        change(running, &mut self.swing, |_, ticks| ticks + 1.0);
        beginning.assign(&mut self.swing, |_| 0.0);
        self.swinging |= beginning;
        self.swinging -= Lanes::matching::<N>(|lane| self.swing[lane] >= SWING_TICKS);
        beginning
    }

    #[inline(always)]
    fn turn_after_head(&mut self, lanes: Lanes, Sample { yaw, head_yaw, .. }: &Sample<N>) {
        let moving = lanes & Lanes::matching::<N>(|lane| self.distance(lane) > LEAST_MOVE);
        let has_looked_away =
            |lane: usize| near_wrap(head_yaw[lane] - self.anchor[lane]).abs() > 15.0;
        let anchoring = moving | (lanes & Lanes::matching::<N>(has_looked_away));
        change(lanes, &mut self.anchored_ticks, |_, ticks| ticks + 1.0);
        anchoring.assign(&mut self.anchored_ticks, |_| 0.0);
        anchoring.assign(&mut self.anchor, |lane| head_yaw[lane]);

        change(moving, &mut self.body, |lane, body| near_wrap(body + hold(yaw[lane] - body, 25.0)));
        change(lanes - moving, &mut self.body, |lane, body| {
            let neck = NECK * clamp(2.0 - self.anchored_ticks[lane] / 10.0, 0.0, 1.0);
            let twist = near_wrap(body - head_yaw[lane]);
            // A body that need not turn keeps its bits, so that rounding takes no steps.
            if twist.abs() > neck { near_wrap(head_yaw[lane] + neck.copysign(twist)) } else { body }
        });
    }

    #[inline(always)]
    fn turn_along_path(&mut self, lanes: Lanes, Sample { yaw, moved: [x, _, z], .. }: &Sample<N>) {
        let mut goal = self.body;
        for lane in (lanes & Lanes::matching::<N>(|lane| self.ground_distance(lane) > 0.05)).iter()
        {
            goal[lane] = atan2(-x[lane], z[lane]);
        }
        self.swinging.assign(&mut goal, |lane| yaw[lane]);
        change(lanes, &mut self.body, |lane, body| {
            let twist = hold(yaw[lane] - (body + 0.3 * near_wrap(goal[lane] - body)), NECK);
            let excess = twist - clamp(twist, -50.0, 50.0);
            near_wrap(yaw[lane] - (twist - 0.75 * excess))
        });
    }

    #[inline(always)]
    fn walk(&mut self, lanes: Lanes, hurt: Lanes, flags: &Flags<N>) {
        let [_, is_on_fire, is_riding, is_treading, _] = flags;
        let ground: [f32; N] = column(|lane| self.ground_distance(lane));
        change(lanes, &mut self.last_cycle, |lane, cycle| cycle + f64::from(self.speed[lane]));
        lanes.assign(&mut self.last_speed, |lane| self.speed[lane]);
        hurt.assign(&mut self.speed, |_| 1.5);
        change(lanes, &mut self.speed, |lane, speed| {
            let shuffle = min(0.02 * near_wrap(self.body[lane] - self.last_body[lane]).abs(), 0.2);
            let gain =
                if ground[lane] > LEAST_MOVE { min(1.6 * ground[lane], 0.4) } else { shuffle };
            let speed = 0.6 * speed + gain * (1.0 + 0.5 * is_on_fire[lane]);
            // Left to decay, it would become a subnormal number, with which arithmetic is slow.
            if (is_riding[lane] != 0.0) | (speed < 1e-20) { 0.0 } else { speed }
        });
        change(lanes, &mut self.last_walked, |lane, walked| walked + f64::from(self.stride[lane]));
        lanes.assign(&mut self.stride, |lane| 0.6 * ground[lane] * is_treading[lane]);
    }

    /// How far the latest tick moved.
    #[inline(always)]
    pub fn distance(&self, lane: usize) -> f32 {
        squared_length(&self.moved, lane).sqrt()
    }

    /// The same, without its height.
    #[inline(always)]
    pub fn ground_distance(&self, lane: usize) -> f32 {
        let [x, _, z] = &self.moved;
        (x[lane] * x[lane] + z[lane] * z[lane]).sqrt()
    }

    /// The body's yaw, `alpha` of the way from the tick before.
    #[inline(always)]
    pub fn body_yaw(&self, lane: usize, alpha: f32) -> f32 {
        near_wrap(self.last_body[lane] + near_wrap(self.body[lane] - self.last_body[lane]) * alpha)
    }
}

/// Replaces these lanes of a column by `new(lane, old)`.
#[inline(always)]
fn change<T: Copy, const N: usize>(lanes: Lanes, column: &mut [T; N], new: impl Fn(usize, T) -> T) {
    let old = *column;
    lanes.assign(
        column,
        #[inline(always)]
        |lane| new(lane, old[lane]),
    );
}

/// An angle within half a turn, and then within `limit`.
#[inline(always)]
fn hold(angle: f32, limit: f32) -> f32 {
    clamp(near_wrap(angle), -limit, limit)
}
