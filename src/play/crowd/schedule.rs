//! Hands a crowd's batches, each with its own part of the matrix buffers, to one thread or several.

use std::cell::RefCell;

use bedrock_anim::Pose;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::Scratch;
use molang::Lanes;
use molang::time::Seconds;
use smallvec::SmallVec;

use super::{Herd, Member, WIDTH};
use crate::play::batch::EntityBatch;
use crate::play::host::QuerySource;
use crate::play::target::{Lane, LaneView, PoseTarget};
use crate::play::update::UpdateInputs;
use crate::play::workspace::{borrow, with_single_scratch};
use crate::rig::{Compiled, SkeletonId};

#[derive(Clone, Copy)]
pub(super) enum Threads {
    Current,
    #[cfg(feature = "rayon")]
    Pool,
}

/// One update of a crowd.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub dt: Seconds,
    pub queries: &'a (dyn QuerySource + Sync),
    pub threads: Threads,
}

/// Some neighbouring batches of a herd.
struct Task<'a> {
    rig: &'a Compiled,
    members: &'a [Member],
    batches: &'a mut [EntityBatch<WIDTH>],
    /// For each skeleton, the rows of these batches.
    matrices: SmallVec<[&'a mut [Affine3]; 16]>,
}

/// A crowd keeps no poses, so one serves all the batches of a thread.
struct CrowdTarget<'a, 'm> {
    rig: &'a Compiled,
    pose: &'a mut Pose<WIDTH>,
    matrices: &'a mut [&'m mut [Affine3]],
    first_row: usize,
}

impl PoseTarget<WIDTH> for CrowdTarget<'_, '_> {
    #[inline]
    fn buffers(&mut self, skeleton: SkeletonId) -> (&mut Pose<WIDTH>, &mut [Affine3]) {
        let start = self.first_row * self.rig.skeleton(skeleton).bone_count();
        (self.pose, &mut self.matrices[skeleton.index()][start..])
    }

    fn with_single_scratch(_: &mut Scratch<WIDTH>, work: impl FnOnce(&mut Scratch)) {
        with_single_scratch(work);
    }

    /// Layers run at width 1, so this swaps the member's state into a copy of that width, runs
    /// `work`, and swaps it back.
    fn with_lane(
        &mut self,
        Lane { index, state, overlay, .. }: Lane<'_, WIDTH>,
        skeleton: Option<SkeletonId>,
        work: impl FnOnce(LaneView<'_>),
    ) {
        let mut pose = overlay.lane_copy.take().unwrap_or_default();
        if skeleton.is_some() {
            pose.copy_lane(0, self.pose, index);
        }
        state.with_lane(index, |state| {
            with_single_scratch(|scratch| {
                work(LaneView { state, scratch, overlay, pose: skeleton.and(Some(&mut pose)) })
            });
        });
        if skeleton.is_some() {
            self.pose.copy_lane(index, &pose, 0);
        }
        overlay.lane_copy = Some(pose);
    }
}

thread_local! {
    static WORKSPACE: RefCell<(Scratch<WIDTH>, Pose<WIDTH>)> = RefCell::default();
}

impl Job<'_> {
    pub fn run(self, herds: &mut [Herd]) {
        match self.threads {
            Threads::Current => herds.iter_mut().for_each(|herd| self.update(Task::of(herd))),
            #[cfg(feature = "rayon")]
            Threads::Pool => {
                use rayon::prelude::*;
                herds.par_iter_mut().with_max_len(1).for_each(|herd| self.divide(Task::of(herd)));
            }
        }
    }

    #[cfg(feature = "rayon")]
    fn divide(self, task: Task<'_>) {
        /// This many batches take tens of microseconds, which outweighs the cost of a task.
        const BATCHES_PER_TASK: usize = 8;
        if task.batches.len() <= BATCHES_PER_TASK {
            return self.update(task);
        }
        let (first, second) = task.halve();
        rayon::join(|| self.divide(first), || self.divide(second));
    }

    fn update(self, Task { rig, members, batches, mut matrices }: Task<'_>) {
        borrow(&WORKSPACE, |(scratch, pose)| {
            for (index, (batch, members)) in
                batches.iter_mut().zip(members.chunks(WIDTH)).enumerate()
            {
                let inputs = UpdateInputs {
                    rig,
                    dt: self.dt,
                    lanes: Lanes::first(members.len()),
                    queries: self.queries,
                    members,
                };
                batch.update(
                    inputs,
                    scratch,
                    &mut CrowdTarget {
                        rig,
                        pose,
                        matrices: &mut matrices,
                        first_row: index * WIDTH,
                    },
                );
            }
        });
    }
}

impl<'a> Task<'a> {
    fn of(herd: &'a mut Herd) -> Self {
        let matrices = herd.matrices.iter_mut().map(Vec::as_mut_slice).collect();
        Self { rig: &herd.rig.0, members: &herd.members, batches: &mut herd.batches, matrices }
    }

    #[cfg(feature = "rayon")]
    fn halve(self) -> (Self, Self) {
        let (rig, half) = (self.rig, self.batches.len() / 2);
        let (batches, members) =
            (self.batches.split_at_mut(half), self.members.split_at(half * WIDTH));
        let bones = rig.skeleton_ids().map(|skeleton| rig.skeleton(skeleton).bone_count());
        let (first, second) = self
            .matrices
            .into_iter()
            .zip(bones)
            .map(|(all, bones)| all.split_at_mut(half * WIDTH * bones))
            .unzip();
        (
            Self { rig, members: members.0, batches: batches.0, matrices: first },
            Self { rig, members: members.1, batches: batches.1, matrices: second },
        )
    }
}
