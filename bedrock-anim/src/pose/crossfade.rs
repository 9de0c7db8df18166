//! Mixing two poses.

use molang::Lanes;
use molang::internal::{column, wrap};

use super::planes::Pose;

/// How a fade moves between two rotations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum RotationPath {
    /// Through every angle between the two numbers.
    #[default]
    Direct,
    /// By at most half a turn.
    Shortest,
}

/// One of the two poses of a [`Crossfade`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FadeSide {
    /// The pose that is being left.
    Outgoing,
    /// The pose that takes over.
    Incoming,
}

/// How far each of `N` entities has come from one pose to another. By default none is fading.
#[derive(Clone, Copy, Debug)]
pub struct Crossfade<const N: usize = 1> {
    progress: [f32; N],
    lanes: Lanes,
    shortest: Lanes,
}

impl<const N: usize> Default for Crossfade<N> {
    fn default() -> Self {
        Self { progress: [0.0; N], lanes: Lanes::NONE, shortest: Lanes::NONE }
    }
}

impl<const N: usize> Crossfade<N> {
    /// Makes a lane fade. At a `progress` of 0 it shows the outgoing pose, and at 1 the incoming.
    ///
    /// # Panics
    /// If the lane is not below `N`.
    #[inline]
    pub fn set(&mut self, lane: usize, progress: f32, path: RotationPath) {
        self.progress[lane] = progress;
        self.lanes.set(lane, true);
        self.shortest.set(lane, path == RotationPath::Shortest);
    }

    /// `to` becomes `from + (to - from) * progress` on every axis, scale included.
    #[inline(always)]
    pub(crate) fn mix(&self, from: &Pose<N>, to: &mut Pose<N>) {
        let Self { progress, lanes, shortest } = self;
        let rotations = if shortest.any() { 3 * to.bone_count() } else { 0 };
        let mut pairs = to.columns_mut().iter_mut().zip(from.columns());
        for (to, from) in pairs.by_ref().take(rotations) {
            let mut turn: [f32; N] = column(|lane| to[lane] - from[lane]);
            for lane in (*shortest & Lanes::matching::<N>(|lane| turn[lane].abs() >= 180.0)).iter()
            {
                turn[lane] = wrap(turn[lane]);
            }
            lanes.assign(to, |lane| from[lane] + turn[lane] * progress[lane]);
        }
        for (to, from) in pairs {
            let old = *to;
            lanes.assign(to, |lane| from[lane] + (old[lane] - from[lane]) * progress[lane]);
        }
        for &(bone, flagged) in &from.entity_space {
            to.take_in_entity_space(bone, flagged & *lanes);
        }
    }
}
