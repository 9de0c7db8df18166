//! Hands a crowd's batches, each with its own part of the matrix buffers, to one thread or several.

use std::cell::RefCell;

use bedrock_anim::Pose;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::Scratch;
use molang::Lanes;
use molang::time::Seconds;

use super::matrices::MatrixRows;
use super::{Herd, Member, WIDTH};
use crate::play::batch::EntityBatch;
use crate::play::host::{QuerySource, Role};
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
    matrices: Matrices<'a>,
}

/// For each skeleton, the rows of a task's batches. It has none for a skeleton that is not in use.
#[cfg_attr(feature = "rayon", expect(clippy::large_enum_variant, reason = "a box would allocate"))]
enum Matrices<'a> {
    Whole(&'a mut [MatrixRows]),
    #[cfg(feature = "rayon")]
    Part(smallvec::SmallVec<[&'a mut [Affine3]; 16]>),
}

impl Matrices<'_> {
    #[inline]
    fn of(&mut self, skeleton: SkeletonId) -> &mut [Affine3] {
        match self {
            Self::Whole(all) => all[skeleton.index()].all_mut(),
            #[cfg(feature = "rayon")]
            Self::Part(all) => all[skeleton.index()],
        }
    }
}

/// A crowd keeps no poses, so one serves all the batches of a thread.
struct CrowdTarget<'a, 'm> {
    rig: &'a Compiled,
    pose: &'a mut Pose<WIDTH>,
    /// What one lane of that is copied into for an overlay.
    lane_copy: &'a mut Pose,
    matrices: &'a mut Matrices<'m>,
    first_row: usize,
}

impl PoseTarget<WIDTH> for CrowdTarget<'_, '_> {
    #[inline]
    fn buffers(&mut self, skeleton: SkeletonId) -> (&mut Pose<WIDTH>, &mut [Affine3]) {
        let start = self.first_row * self.rig.skeleton(skeleton).bone_count();
        (self.pose, &mut self.matrices.of(skeleton)[start..])
    }

    #[inline]
    fn has_matrices(&mut self, skeleton: SkeletonId) -> bool {
        !self.matrices.of(skeleton).is_empty() || self.rig.skeleton(skeleton).bone_count() == 0
    }

    fn with_single_scratch(_: &mut Scratch<WIDTH>, work: impl FnOnce(&mut Scratch)) {
        with_single_scratch(work);
    }

    /// An overlay plays at width 1, so this swaps the member's state into a copy of that width, runs
    /// `work`, and swaps it back.
    fn with_lane(
        &mut self,
        Lane { index, state, .. }: Lane<'_, WIDTH>,
        skeleton: Option<SkeletonId>,
        work: impl FnOnce(LaneView<'_>),
    ) {
        let pose = &mut *self.lane_copy;
        if skeleton.is_some() {
            pose.copy_lane(0, self.pose, index);
        }
        state.with_lane(index, |state| {
            with_single_scratch(|scratch| {
                work(LaneView { state, scratch, pose: skeleton.and(Some(&mut *pose)) })
            });
        });
        if skeleton.is_some() {
            self.pose.copy_lane(index, pose, 0);
        }
    }
}

thread_local! {
    static WORKSPACE: RefCell<(Scratch<WIDTH>, Pose<WIDTH>, Pose)> = RefCell::default();
}

impl Job<'_> {
    pub fn run(self, herds: &mut [Herd]) {
        match self.threads {
            Threads::Current => herds.iter_mut().for_each(|herd| self.update_herd(herd)),
            #[cfg(feature = "rayon")]
            Threads::Pool => {
                use rayon::prelude::*;
                herds.par_iter_mut().with_max_len(1).for_each(|herd| self.update_herd(herd));
            }
        }
    }

    fn update_herd(self, herd: &mut Herd) {
        herd.spheres.forget_all();
        let is_done = match self.threads {
            Threads::Current => self.update(Task::of(herd), |_| true),
            #[cfg(feature = "rayon")]
            Threads::Pool => self.divide(Task::of(herd)),
        };
        if !is_done {
            herd.put_chosen_geometries_to_use();
            self.update(Task::of(herd), |batch| batch.waiting.is_some());
        }
    }

    #[cfg(feature = "rayon")]
    fn divide(self, task: Task<'_>) -> bool {
        /// This many batches take tens of microseconds, which outweighs the cost of a task.
        const BATCHES_PER_TASK: usize = 8;
        if task.batches.len() <= BATCHES_PER_TASK {
            return self.update(task, |_| true);
        }
        let (first, second) = task.halve();
        rayon::join(|| self.divide(first), || self.divide(second)) == (true, true)
    }

    /// Updates the batches that are due, and says whether none is left waiting for matrices.
    fn update(self, task: Task<'_>, is_due: fn(&EntityBatch<WIDTH>) -> bool) -> bool {
        let Task { rig, members, batches, mut matrices } = task;
        let mut is_done = true;
        borrow(&WORKSPACE, |(scratch, pose, lane_copy)| {
            let all = batches.iter_mut().zip(members.chunks(WIDTH)).enumerate();
            for (index, (batch, members)) in all.filter(|(_, (batch, _))| is_due(batch)) {
                let lanes = Lanes::first(members.len());
                let inputs = UpdateInputs {
                    rig,
                    role: Role::Entity,
                    dt: self.dt,
                    lanes,
                    queries: self.queries,
                    members,
                };
                let mut target = CrowdTarget {
                    rig,
                    pose,
                    lane_copy,
                    matrices: &mut matrices,
                    first_row: index * WIDTH,
                };
                batch.update(inputs, scratch, &mut target);
                is_done &= batch.waiting.is_none();
            }
        });
        is_done
    }
}

impl<'a> Task<'a> {
    fn of(herd: &'a mut Herd) -> Self {
        let matrices = Matrices::Whole(&mut herd.matrices);
        Self { rig: &herd.rig.0, members: &herd.members, batches: &mut herd.batches, matrices }
    }

    #[cfg(feature = "rayon")]
    fn halve(self) -> (Self, Self) {
        let (rig, half) = (self.rig, self.batches.len() / 2);
        let (batches, members) =
            (self.batches.split_at_mut(half), self.members.split_at(half * WIDTH));
        let matrices = match self.matrices {
            Matrices::Whole(all) => all.iter_mut().map(MatrixRows::all_mut).collect(),
            Matrices::Part(all) => all,
        };
        let split = |(all, skeleton): (&'a mut [Affine3], _)| {
            let middle = half * WIDTH * rig.skeleton(skeleton).bone_count();
            all.split_at_mut(middle.min(all.len()))
        };
        let (first, second) = matrices.into_iter().zip(rig.skeleton_ids()).map(split).unzip();
        (
            Self { rig, members: members.0, batches: batches.0, matrices: Matrices::Part(first) },
            Self { rig, members: members.1, batches: batches.1, matrices: Matrices::Part(second) },
        )
    }
}
