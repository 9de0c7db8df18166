//! A linked state, and which of its clips the parameters choose.

use molang::time::Seconds;

use super::track::locate;

#[derive(Debug)]
pub(super) struct LinkedState {
    pub tree: Tree,
    /// For each point, a position among the machine's clips.
    pub clips: Box<[usize]>,
    /// Those of them that have a clock of their own, sorted and each once.
    pub own_clocks: Box<[usize]>,
    /// The length of one play.
    pub duration: f32,
    /// The same length, for exact wraps.
    pub period: Seconds,
    pub speed: f32,
    /// Infinite for a state that loops for ever.
    pub plays: f64,
}

#[derive(Debug)]
pub(super) enum Tree {
    Leaf,
    Line { parameter: usize, sorted: Box<[f32]> },
    Plane { parameters: [usize; 2], points: Box<[[f32; 2]]> },
}

/// The most clips that a tree mixes.
pub(super) const MIXED_CLIPS: usize = 3;

/// The clips of weight above 0, each with the factor by which it is lerped into those before it.
pub(super) type Mix = [Option<(usize, f32)>; MIXED_CLIPS];

impl LinkedState {
    /// The state time at which its last play ends.
    pub fn end(&self) -> Seconds {
        // An exit time may be written as a decimal or computed as an `f32` product. Those can differ
        // in the last bit, and the end must reach both.
        let exact = self.period.scaled(self.plays as f32);
        let product = (self.duration * self.plays as f32).min(f32::MAX);
        if exact.has_reached(product) { exact } else { product.into() }
    }

    #[inline]
    pub fn mix(&self, values: &[f32]) -> Mix {
        let alone = |point: usize| [Some((self.clips[point], 1.0)), None, None];
        match &self.tree {
            Tree::Leaf => alone(0),
            Tree::Line { parameter, sorted } if values[*parameter] <= sorted[0] => alone(0),
            Tree::Line { parameter, sorted } => {
                let value = values[*parameter];
                let (point, progress) = locate(sorted, value);
                if sorted[point] == value && point + 1 < sorted.len() {
                    // Of several points at exactly this value, the first plays.
                    return alone(sorted.partition_point(|&other| other < value));
                }
                [Some((self.clips[point], 1.0)), progress.map(|t| (self.clips[point + 1], t)), None]
            }
            Tree::Plane { parameters, points } => {
                let nearest = nearest(points, parameters.map(|parameter| values[parameter]));
                if let Some((point, 0.0)) = nearest[0] {
                    return alone(point);
                }
                let mut so_far = 0.0;
                nearest.map(|candidate| {
                    let (point, distance) = candidate?;
                    so_far += 1.0 / distance;
                    Some((self.clips[point], (1.0 / distance / so_far) as f32))
                })
            }
        }
    }
}

/// Up to three points with their distances, the nearest first and ties as declared.
fn nearest(points: &[[f32; 2]], to: [f32; 2]) -> [Option<(usize, f64)>; 3] {
    let mut best = [None; 3];
    for (index, point) in points.iter().enumerate() {
        let [x, y] = [0, 1].map(|axis| f64::from(point[axis]) - f64::from(to[axis]));
        let distance = libm::sqrt(x * x + y * y);
        if let Some(rank) = best.iter().position(|held| held.is_none_or(|(_, far)| distance < far))
        {
            best[rank..].rotate_right(1);
            best[rank] = Some((index, distance));
        }
    }
    best
}
