//! The values of all of a machine's channels, in flat buffers.

use super::slerp::slerp_four;

/// Quaternions are mixed in blocks of this many numbers.
pub(super) const BLOCK: usize = 16;
/// The choice of a channel that no track sets.
pub(super) const BASELINE: usize = usize::MAX;
/// The choice of a channel whose value came from a saved state.
pub(super) const RESTORED: usize = usize::MAX - 1;

/// How long the buffers are.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Layout {
    /// The numbers that mix one by one. Those of the quaternions follow.
    pub linear: usize,
    pub numbers: usize,
    pub choices: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Values {
    linear: usize,
    pub numbers: Box<[f32]>,
    /// For each Boolean or discrete channel, an index into the machine's keys, [`BASELINE`] or
    /// [`RESTORED`].
    pub choices: Box<[usize]>,
}

impl Values {
    pub fn new(layout: Layout) -> Self {
        Self {
            linear: layout.linear,
            numbers: vec![0.0; layout.numbers].into(),
            choices: vec![BASELINE; layout.choices].into(),
        }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.numbers.copy_from_slice(&other.numbers);
        self.choices.copy_from_slice(&other.choices);
    }

    /// How much of the pose has a flag. One that has no place in the buffers is 0.
    #[inline]
    pub fn flag(&self, offset: Option<usize>) -> f32 {
        offset.map_or(0.0, |offset| self.numbers[offset])
    }

    /// Moves every channel towards `other`, by a `t` in 0..=1.
    pub fn mix(&mut self, other: &Self, t: f32) {
        self.mix_numbers(&other.numbers, t);
        if t >= 1.0 {
            self.choices.copy_from_slice(&other.choices);
        }
    }

    pub fn mix_numbers(&mut self, other: &[f32], t: f32) {
        let (linear, rotations) = self.numbers.split_at_mut(self.linear);
        linear.iter_mut().zip(other).for_each(|(a, b)| *a += (b - *a) * t);
        let blocks = rotations.as_chunks_mut::<BLOCK>().0.iter_mut();
        blocks.zip(other[self.linear..].as_chunks().0).for_each(|(a, b)| slerp_four(a, b, t));
    }
}
