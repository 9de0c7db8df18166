//! Which keys decide a track's value at a time, and how. This follows Blockbench's preview.

use std::ops::{Add, Mul};

use glam::Vec3;

use super::bezier::Bezier;
use super::slerp::slerp;
use super::track::{Curve, Key, Side, Track};
use crate::easing::{Easing, Kind};

/// Within this many seconds of a key, a track has that key's arriving value.
const SNAP: f32 = 1.0 / 1200.0;

/// One value of one key.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Point {
    pub key: u32,
    pub side: Side,
}

/// A span of time over which one formula gives a track's value.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Segment {
    pub shape: Shape,
    /// The neighbour before, the two ends, and the neighbour after. What the shape does not use
    /// repeats an end.
    pub points: [Point; 4],
    pub start: f32,
    /// 0 where a value is held.
    pub duration: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Shape {
    #[default]
    Hold,
    Line,
    Spline,
    /// A straight line, whose progress is given by an easing.
    Eased,
    Bezier,
}

impl Key {
    /// The times from which, and up to which, the key's own value holds.
    #[inline]
    pub fn snap(&self) -> [f32; 2] {
        [self.time - SNAP, (self.time + SNAP).max(self.time.next_up())]
    }
}

impl Track {
    /// In a looping clip a spline takes its missing neighbours from the other end. `easing`
    /// replaces that of every segment.
    #[inline]
    pub(crate) fn segment(&self, time: f32, loops: bool, easing: Option<&Easing>) -> Segment {
        let keys = &*self.keys;
        let point = |index: usize, side| Point {
            key: index as u32,
            side: if keys[index].is_split { side } else { Side::Arriving },
        };
        let hold = |index, side| Segment { points: [point(index, side); 4], ..Segment::default() };
        let next = keys.partition_point(|key| key.time < time);
        let Some(last) = next.checked_sub(1) else { return hold(0, Side::Arriving) };
        let a = &keys[last];
        let b = match keys.get(next) {
            _ if time < a.snap()[1] => return hold(last, Side::Arriving),
            Some(b) if time >= b.snap()[0] => return hold(next, Side::Arriving),
            Some(b) => b,
            None => return hold(last, Side::Leaving),
        };
        let shape = match (easing.or_else(|| self.easing(next)), a.curve, b.curve) {
            (Some(Easing(Kind::Linear)), ..) => Shape::Line,
            (Some(Easing(Kind::CatmullRom)), ..) => Shape::Spline,
            (Some(_), ..) => Shape::Eased,
            (_, Curve::Step, _) => return hold(last, Side::Leaving),
            (_, Curve::CatmullRom, _) | (.., Curve::CatmullRom) => Shape::Spline,
            (_, Curve::Bezier, _) | (.., Curve::Bezier) => Shape::Bezier,
            _ => Shape::Line,
        };
        let (from, to) = (point(last, Side::Leaving), point(next, Side::Arriving));
        let mut segment = Segment {
            shape,
            points: [from, from, to, to],
            start: a.time,
            duration: b.time - a.time,
        };
        if shape == Shape::Spline {
            let wraps = loops && keys.len() >= 3;
            let before =
                last.checked_sub(1).or(wraps.then(|| keys.len() - 2)).filter(|_| !a.is_split);
            let after = (next + 1 < keys.len())
                .then_some(next + 1)
                .or(wraps.then_some(1))
                .filter(|_| !b.is_split);
            segment.points[0] = before.map_or(from, |index| point(index, Side::Leaving));
            segment.points[3] = after.map_or(to, |index| point(index, Side::Arriving));
        }
        segment
    }

    /// The value within a segment that was found with the same `easing`, given its points' values.
    #[inline]
    pub(crate) fn value(
        &self,
        segment: &Segment,
        time: f32,
        points: &[[f32; 3]; 4],
        easing: Option<&Easing>,
    ) -> [f32; 3] {
        let [_, from, to, _] = segment.points.map(|point| point.key as usize);
        let progress = self.eased_progress(segment, time, easing);
        [0, 1, 2].map(|axis| {
            let values = points.map(|point| point[axis]);
            molang::internal::finite(if segment.shape == Shape::Bezier {
                let handles = [&self.handles(from).right, &self.handles(to).left];
                Bezier::new(segment.duration, [values[1], values[2]], handles, axis)
                    .value(time - segment.start)
            } else {
                cubic(segment.polynomial(values), progress)
            })
        })
    }

    /// As [`value`](Self::value), for rotation keys that are joined as quaternions.
    pub(crate) fn slerped_value(
        &self,
        segment: &Segment,
        time: f32,
        [_, from, to, _]: [[f32; 3]; 4],
        easing: Option<&Easing>,
        rest: Vec3,
    ) -> [f32; 3] {
        slerp([from, to], self.eased_progress(segment, time, easing), rest)
    }

    #[inline]
    fn eased_progress(&self, segment: &Segment, time: f32, easing: Option<&Easing>) -> f32 {
        let (progress, to) = (segment.progress(time), segment.points[2].key as usize);
        if segment.shape == Shape::Eased
            && let Some(easing) = easing.or_else(|| self.easing(to))
        {
            return easing.at(progress, self.easing_argument(to));
        }
        progress
    }

    /// The times at which it passes from one segment to another, in no order.
    pub(crate) fn breaks(&self) -> impl Iterator<Item = f32> {
        // Where two keys snap at once, each takes over just after its own time.
        let close = self.keys.windows(2).filter(|pair| pair[1].snap()[0] < pair[0].snap()[1]);
        self.keys.iter().flat_map(Key::snap).chain(close.flatten().map(|key| key.time.next_up()))
    }

    /// The numbers of a point, with 0 for Molang.
    #[inline]
    pub(crate) fn numbers(&self, point: Point) -> [f32; 3] {
        self.keys[point.key as usize]
            .value(point.side)
            .map(|component| component.get().unwrap_or(0.0))
    }
}

impl Segment {
    /// How far along it `time` is, from 0 to 1; 0 where a value is held.
    #[inline]
    pub fn progress(&self, time: f32) -> f32 {
        if self.shape == Shape::Hold { 0.0 } else { (time - self.start) / self.duration }
    }

    /// The value as a polynomial in the progress, lowest power first, given the points' values.
    /// An eased or bezier segment gives the straight line between its ends.
    #[inline]
    pub fn polynomial(&self, [before, from, to, after]: [f32; 4]) -> [f32; 4] {
        let rise = to - from;
        match self.shape {
            Shape::Hold => [from, 0.0, 0.0, 0.0],
            Shape::Line | Shape::Eased | Shape::Bezier => [from, rise, 0.0, 0.0],
            Shape::Spline => {
                let (leaving, arriving) = ((to - before) / 2.0, (after - from) / 2.0);
                [
                    from,
                    leaving,
                    3.0 * rise - 2.0 * leaving - arriving,
                    leaving + arriving - 2.0 * rise,
                ]
            }
        }
    }
}

#[inline(always)]
pub(crate) fn cubic<T: Copy + Add<Output = T> + Mul<Output = T>>(
    [c0, c1, c2, c3]: [T; 4],
    x: T,
) -> T {
    c0 + x * (c1 + x * (c2 + x * c3))
}
