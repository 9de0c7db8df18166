//! Hands a crowd's cohorts, each with its own part of the matrix buffers, to one thread or several.

use std::cell::RefCell;

use bedrock_anim::Pose;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::{Scratch, SkeletonId};
use molang::Lanes;
use smallvec::SmallVec;

use super::{Herd, Member, WIDTH};
use crate::play::cohort::Cohort;
use crate::play::host::Answers;
use crate::play::update::{Canvas, Lane, Lone, Tick};
use crate::play::workspace::{borrow, with_lone_scratch};
use crate::rig::Compiled;

#[derive(Clone, Copy)]
pub(super) enum Threads {
    Current,
    #[cfg(feature = "rayon")]
    Pool,
}

/// One update of a crowd.
#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub dt: f32,
    pub answers: &'a (dyn Answers + Sync),
    pub threads: Threads,
}

/// Some neighbouring cohorts of a herd.
struct Share<'a> {
    rig: &'a Compiled,
    members: &'a [Member],
    cohorts: &'a mut [Cohort<WIDTH>],
    /// For each skeleton, the rows of these cohorts.
    matrices: SmallVec<[&'a mut [Affine3]; 16]>,
}

/// A crowd keeps no poses, so one serves all the cohorts of a thread.
struct Easel<'a, 'm> {
    rig: &'a Compiled,
    pose: &'a mut Pose<WIDTH>,
    matrices: &'a mut [&'m mut [Affine3]],
    first_row: usize,
}

impl Canvas<WIDTH> for Easel<'_, '_> {
    #[inline]
    fn surface(&mut self, skeleton: SkeletonId) -> (&mut Pose<WIDTH>, &mut [Affine3]) {
        let start = self.first_row * self.rig.library.skeleton(skeleton).bone_count();
        (self.pose, &mut self.matrices[skeleton.index()][start..])
    }

    fn with_lone_scratch(_: &mut Scratch<WIDTH>, work: impl FnOnce(&mut Scratch)) {
        with_lone_scratch(work);
    }

    /// The lane is copied out to the overlay's double, and back.
    fn single_out(
        &mut self,
        Lane { index, state, overlay, .. }: Lane<'_, WIDTH>,
        skeleton: Option<SkeletonId>,
        work: impl FnOnce(Lone<'_>),
    ) {
        let (mut alone, mut pose) =
            overlay.double.take().unwrap_or_else(|| (state.fresh(), Pose::default()));
        state.swap_lane(index, &mut alone);
        skeleton.inspect(|_| pose.copy_lane(0, self.pose, index));
        with_lone_scratch(|scratch| {
            work(Lone { state: &mut alone, scratch, overlay, pose: skeleton.and(Some(&mut pose)) })
        });
        skeleton.inspect(|_| self.pose.copy_lane(index, &pose, 0));
        state.swap_lane(index, &mut alone);
        overlay.double = Some((alone, pose));
    }
}

thread_local! {
    static WORKSPACE: RefCell<(Scratch<WIDTH>, Pose<WIDTH>)> = RefCell::default();
}

impl Job<'_> {
    pub fn run(self, herds: &mut [Herd]) {
        match self.threads {
            Threads::Current => herds.iter_mut().for_each(|herd| self.update(Share::of(herd))),
            #[cfg(feature = "rayon")]
            Threads::Pool => {
                use rayon::prelude::*;
                herds.par_iter_mut().with_max_len(1).for_each(|herd| self.divide(Share::of(herd)));
            }
        }
    }

    #[cfg(feature = "rayon")]
    fn divide(self, share: Share<'_>) {
        /// So many cohorts take some tens of microseconds, which is worth a task.
        const COHORTS_A_TASK: usize = 8;
        if share.cohorts.len() <= COHORTS_A_TASK {
            return self.update(share);
        }
        let (first, second) = share.halve();
        rayon::join(|| self.divide(first), || self.divide(second));
    }

    fn update(self, Share { rig, members, cohorts, mut matrices }: Share<'_>) {
        borrow(&WORKSPACE, |(scratch, pose)| {
            for (index, (cohort, members)) in
                cohorts.iter_mut().zip(members.chunks(WIDTH)).enumerate()
            {
                let tick = Tick {
                    rig,
                    dt: self.dt,
                    lanes: Lanes::first(members.len()),
                    answers: self.answers,
                    members,
                };
                cohort.update(
                    tick,
                    scratch,
                    &mut Easel { rig, pose, matrices: &mut matrices, first_row: index * WIDTH },
                );
            }
        });
    }
}

impl<'a> Share<'a> {
    fn of(herd: &'a mut Herd) -> Self {
        let matrices = herd.matrices.iter_mut().map(Vec::as_mut_slice).collect();
        Self { rig: &herd.rig.0, members: &herd.members, cohorts: &mut herd.cohorts, matrices }
    }

    #[cfg(feature = "rayon")]
    fn halve(self) -> (Self, Self) {
        let (rig, half) = (self.rig, self.cohorts.len() / 2);
        let (cohorts, members) =
            (self.cohorts.split_at_mut(half), self.members.split_at(half * WIDTH));
        let bones =
            rig.library.skeleton_ids().map(|skeleton| rig.library.skeleton(skeleton).bone_count());
        let (first, second) = self
            .matrices
            .into_iter()
            .zip(bones)
            .map(|(all, bones)| all.split_at_mut(half * WIDTH * bones))
            .unzip();
        (
            Self { rig, members: members.0, cohorts: cohorts.0, matrices: first },
            Self { rig, members: members.1, cohorts: cohorts.1, matrices: second },
        )
    }
}
