//! Where an update writes its poses, which is all that differs between an instance and a crowd.

use bedrock_anim::Pose;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::Scratch;
use molang::State;

use super::batch::poses::{OwnPoses, Posed};
use crate::rig::SkeletonId;

pub(crate) trait PoseTarget<const N: usize> {
    /// The pose of a skeleton, and the matrices of all its bones for each lane in turn.
    fn buffers(&mut self, skeleton: SkeletonId) -> (&mut Pose<N>, &mut [Affine3]);

    /// Whether [`buffers`](Self::buffers) can give the matrices of a skeleton.
    fn has_matrices(&mut self, _: SkeletonId) -> bool {
        true
    }

    /// Lends scratch space of width 1.
    fn with_single_scratch(scratch: &mut Scratch<N>, work: impl FnOnce(&mut Scratch));

    /// Lends one lane at width 1, with its pose of `skeleton` if one is named.
    fn with_lane(
        &mut self,
        lane: Lane<'_, N>,
        skeleton: Option<SkeletonId>,
        work: impl FnOnce(LaneView<'_>),
    );
}

/// One entity of a batch.
pub(crate) struct Lane<'a, const N: usize> {
    pub index: usize,
    pub state: &'a mut State<N>,
    pub scratch: &'a mut Scratch<N>,
}

/// The same entity at width 1.
pub(crate) struct LaneView<'a> {
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,

    pub pose: Option<&'a mut Pose>,
}

impl PoseTarget<1> for OwnPoses {
    #[inline]
    fn buffers(&mut self, skeleton: SkeletonId) -> (&mut Pose, &mut [Affine3]) {
        let Posed { pose, matrices } = &mut self.0[skeleton.index()];
        (pose, matrices)
    }

    fn with_single_scratch(scratch: &mut Scratch, work: impl FnOnce(&mut Scratch)) {
        work(scratch);
    }

    #[inline]
    fn with_lane(
        &mut self,
        Lane { state, scratch, .. }: Lane<'_, 1>,
        skeleton: Option<SkeletonId>,
        work: impl FnOnce(LaneView<'_>),
    ) {
        work(LaneView { state, scratch, pose: skeleton.map(|skeleton| self.buffers(skeleton).0) });
    }
}
