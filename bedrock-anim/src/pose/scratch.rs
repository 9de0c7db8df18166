//! Memory that posing borrows.

use molang::internal::Columns;

use super::planes::Pose;

/// Working memory for updates. It holds nothing from one to the next, so one serves a whole thread.
#[derive(Clone, Debug, Default)]
pub struct Scratch<const N: usize = 1> {
    pub(crate) values: Columns<N>,
    /// Spare poses, one for each fade within a fade.
    pub(crate) poses: Vec<Pose<N>>,
    /// The bones, and the bones in entity space, that each of those has room for.
    pub(crate) room: [usize; 2],
}
