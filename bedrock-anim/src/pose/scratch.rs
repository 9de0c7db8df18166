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

impl<const N: usize> Scratch<N> {
    /// A spare pose, to be [returned](Self::return_pose).
    #[inline]
    pub fn take_pose(&mut self) -> Pose<N> {
        self.poses.pop().unwrap_or_default()
    }

    /// Keeps a pose for its storage.
    #[inline]
    pub fn return_pose(&mut self, pose: Pose<N>) {
        self.poses.push(pose);
    }
}
