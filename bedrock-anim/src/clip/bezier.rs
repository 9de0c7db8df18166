//! Bezier segments, as Blockbench approximates them.

/// Blockbench looks at the points that cut a curve into this many parts.
const PARTS: usize = 200;

/// The two handles of a key, for each axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Handles {
    pub left: Handle,
    pub right: Handle,
}

/// A control point, relative to its key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Handle {
    pub time: [f32; 3],
    pub value: [f32; 3],
}

impl Handles {
    pub const DEFAULT: Self = Self {
        left: Handle { time: [-0.1; 3], value: [0.0; 3] },
        right: Handle { time: [0.1; 3], value: [0.0; 3] },
    };
}

/// The control points of one axis, with time counted from the first.
pub(super) struct Bezier {
    times: [f64; 4],
    values: [f64; 4],
}

impl Bezier {
    pub fn new(duration: f32, ends: [f32; 2], handles: [&Handle; 2], axis: usize) -> Self {
        let (duration, [from, to]) = (f64::from(duration), ends.map(f64::from));
        let [ahead, behind] = handles.map(|handle| f64::from(handle.time[axis]));
        let [leaving, arriving] = handles.map(|handle| f64::from(handle.value[axis]));
        let within = |time: f64| time.max(0.0).min(duration);
        Self {
            times: [0.0, within(ahead), within(duration + behind), duration],
            values: [from, from + leaving, to + arriving, to],
        }
    }

    pub fn value(&self, time: f32) -> f32 {
        let time = f64::from(time);
        let points = self.nearest_two(time);
        let [start, end] = points.map(|index| point(self.times, index));
        let [from, to] = points.map(|index| point(self.values, index));
        (from + (to - from) * ((time - start) / (end - start)).clamp(0.0, 1.0)) as f32
    }

    /// The two points whose times are nearest, the earlier winning a tie.
    ///
    /// With both handles inside the segment, time rises along the curve. So bisection finds the
    /// points on either side, and the second nearest is a neighbour of the nearest.
    fn nearest_two(&self, time: f64) -> [usize; 2] {
        let (mut before, mut after) = (0, PARTS);
        while after - before > 1 {
            let middle = usize::midpoint(before, after);
            if point(self.times, middle) < time { before = middle } else { after = middle }
        }
        let distance = |index| (point(self.times, index) - time).abs();
        let nearer = |early, late| if distance(early) <= distance(late) { early } else { late };
        match nearer(before, after) {
            0 => [0, 1],
            PARTS => [PARTS, PARTS - 1],
            nearest => [nearest, nearer(nearest - 1, nearest + 1)],
        }
    }
}

fn point([a, b, c, d]: [f64; 4], index: usize) -> f64 {
    let u = index as f64 / PARTS as f64;
    let v = 1.0 - u;
    v * v * (v * a + 3.0 * u * b) + u * u * (3.0 * v * c + u * d)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bisection_finds_what_a_scan_finds() {
        let reaches = [-1.0, 0.0, 0.1, 0.5, 2.0 / 3.0, 1.9, 2.0, 7.0];
        for (ahead, behind) in reaches.into_iter().flat_map(|a| reaches.map(|b| (a, -b))) {
            let handles = [ahead, behind].map(|time| Handle { time: [time; 3], value: [0.0; 3] });
            let curve = Bezier::new(2.0, [0.0, 1.0], handles.each_ref(), 0);
            for time in (0..=400).map(|step| f64::from(step) / 200.0) {
                let mut all: Vec<_> =
                    (0..=PARTS).map(|i| ((point(curve.times, i) - time).abs(), i)).collect();
                all.sort_by(|a, b| a.0.total_cmp(&b.0));
                assert_eq!(curve.nearest_two(time), [all[0].1, all[1].1], "{handles:?} at {time}");
            }
        }
    }
}
