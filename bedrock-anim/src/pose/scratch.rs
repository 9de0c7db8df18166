//! Scratch memory for posing.

use molang::internal::Columns;

use super::planes::Pose;

/// Working memory for updates. It holds nothing from one to the next, so one serves a whole thread.
#[derive(Clone, Debug, Default)]
pub struct Scratch<const N: usize = 1> {
    pub(crate) values: Columns<N>,
    /// Spare poses, one for each level of nested fades.
    pub(crate) poses: Vec<Pose<N>>,
    /// For a caller that poses with [`with_rests`](crate::internal::UpdateContext::with_rests).
    pub rests: Columns<N>,
    /// How many bones, and how many bones in entity space, each spare pose has room for.
    pub(crate) room: [usize; 2],
}
