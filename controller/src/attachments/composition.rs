//! The order of the four sources that move an attachment's bones.

use bedrock_anim::{Pose, Skeleton};

/// A source of motion that the host supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motion {
    /// The shape of this bearer's own attachment. It comes first.
    Morphs,
    /// A held stance, which the clips move about.
    Poses,
    /// Swing and sway. It comes last, after the clips.
    Physics,
}

/// Which way round an attachment point shows the clips.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Side {
    /// As they are written.
    #[default]
    Plain,
    /// Mirrored across X, as for a right ear made from the left.
    Mirrored,
}

/// The host's deltas for one attachment point. Rotations and positions add, and scales multiply.
#[derive(Clone, Debug)]
pub struct Composition {
    deltas: [Pose; 3],
}

impl Composition {
    /// With every delta at rest.
    pub fn new(skeleton: &Skeleton) -> Self {
        Self { deltas: std::array::from_fn(|_| Pose::new(skeleton)) }
    }

    /// One of the deltas.
    pub fn delta(&self, motion: Motion) -> &Pose {
        &self.deltas[motion as usize]
    }

    /// One of the deltas, to change. It stays until it is changed again.
    pub fn delta_mut(&mut self, motion: Motion) -> &mut Pose {
        &mut self.deltas[motion as usize]
    }

    /// Writes morphs, poses and `clips` together to `out`, which physics may then read. Only the
    /// clips are mirrored.
    pub fn before_physics(&self, clips: &Pose, side: Side, out: &mut Pose) {
        // Sums and products commute, so the clips go in first, where they can be mirrored alone.
        out.copy_from(clips);
        if side == Side::Mirrored {
            out.mirror();
        }
        out.stack(self.delta(Motion::Morphs));
        out.stack(self.delta(Motion::Poses));
    }

    /// Finishes a pose from [`before_physics`](Self::before_physics).
    pub fn add_physics(&self, pose: &mut Pose) {
        pose.stack(self.delta(Motion::Physics));
    }
}
