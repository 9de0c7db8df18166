//! One update, written once for one entity and for many. [`EntityBatch::update`] lists its phases.

mod advance;
mod draws;
mod pose;

use bedrock_anim::Pose;
use bedrock_anim::internal::{Scratch, UpdateContext};
use bedrock_json::Diagnostic;
use molang::Lanes;
use molang::internal::vectorised;
use molang::time::Seconds;

use super::batch::EntityBatch;
use super::host::{QuerySource, RigHost};
use super::overlay::Overlay;
use super::target::{Lane, PoseTarget};
use crate::rig::{Compiled, SkeletonId};
use crate::{Member, codes};

/// What the host gives to one update.
#[derive(Clone, Copy)]
pub(crate) struct UpdateInputs<'a> {
    pub rig: &'a Compiled,
    pub dt: Seconds,
    pub lanes: Lanes,
    pub queries: &'a dyn QuerySource,
    /// The member in each lane of a crowd; empty for an instance.
    pub members: &'a [Member],
}

/// An update in progress. Each phase is a method.
struct Update<'a, T, const N: usize> {
    batch: &'a mut EntityBatch<N>,
    inputs: UpdateInputs<'a>,
    /// The lanes that have their first update.
    starting: Lanes,
    /// It is 0 in an entity's first update.
    dt: [Seconds; N],
    scratch: &'a mut Scratch<N>,
    target: &'a mut T,
}

impl<const N: usize> EntityBatch<N> {
    /// If `target` has no matrices for a geometry that is chosen, this stops before it poses anything
    /// and is left [`waiting`](Self::waiting). The next call then only poses.
    pub fn update(
        &mut self,
        inputs: UpdateInputs<'_>,
        scratch: &mut Scratch<N>,
        target: &mut impl PoseTarget<N>,
    ) {
        let (waiting, level) = (self.waiting.take(), self.state.simd_level());
        let mut update = Update::new(self, inputs, waiting, scratch, target);
        if waiting.is_none() {
            vectorised::<N, _>(
                level,
                #[inline(always)]
                || {
                    update.advance_clocks();
                    update.advance_motion();
                    update.advance_entity();
                },
            );
            update.advance_overlays();
        }
        if !update.has_matrices() {
            update.batch.waiting = Some(update.starting);
            return;
        }

        let to_pose = update.lanes_to_pose();
        for skeleton in inputs.rig.own_skeleton_ids() {
            let lanes = update.batch.output.posed[skeleton.index()] & to_pose;
            if lanes.any() {
                update.pose_entries(skeleton, lanes);
                update.pose_layers(skeleton, lanes);
            }
            update.write_matrices(skeleton);
        }
        update.pose_attachments(to_pose);
    }
}

pub(crate) fn check_dt(dt: Seconds) -> Result<(), Diagnostic> {
    if dt.is_valid_step() {
        return Ok(());
    }
    let message = format!("`dt` must be finite and not negative, but is {}", dt.as_f32());
    Err(Diagnostic::new(codes::BAD_ARGUMENT, message))
}

impl<'a> UpdateInputs<'a> {
    /// The Molang host of the lanes from `first_lane` on.
    #[inline]
    fn host(self, first_lane: usize, skeleton: SkeletonId) -> RigHost<'a> {
        RigHost {
            rig: self.rig,
            queries: self.queries,
            members: self.members.get(first_lane..).unwrap_or_default(),
            skeleton,
        }
    }
}

impl<'a, T: PoseTarget<N>, const N: usize> Update<'a, T, N> {
    #[inline]
    fn new(
        batch: &'a mut EntityBatch<N>,
        inputs: UpdateInputs<'a>,
        waiting: Option<Lanes>,
        scratch: &'a mut Scratch<N>,
        target: &'a mut T,
    ) -> Self {
        let starting = waiting.unwrap_or(inputs.lanes - batch.started);
        let mut dt = [inputs.dt; N];
        starting.iter().for_each(|lane| dt[lane] = Seconds::ZERO);
        batch.started |= starting;

        scratch.reserve(&inputs.rig.library, inputs.rig.playlist.nested_fades());
        Self { batch, inputs, starting, dt, scratch, target }
    }

    #[inline]
    fn has_matrices(&mut self) -> bool {
        let posed = &self.batch.output.posed;
        let mut all = self.inputs.rig.own_skeleton_ids();
        all.all(|id| self.target.has_matrices(id) || posed[id.index()].is_empty())
    }

    /// Runs `work` on one lane's overlay at width 1, with its pose of `skeleton` if one is named.
    #[inline]
    fn with_overlay(
        &mut self,
        lane: usize,
        skeleton: Option<SkeletonId>,
        work: impl FnOnce(&mut Overlay, &mut UpdateContext<'_>, Option<&mut Pose>),
    ) {
        let EntityBatch { state, overlays, output, .. } = &mut *self.batch;
        let Some(overlay) = &mut overlays[lane] else { return };
        let host = self.inputs.host(lane, skeleton.unwrap_or(SkeletonId::FIRST));
        let (library, fired) = (&self.inputs.rig.library, &mut output.fired);
        let earlier = fired.len();
        let source = Lane { index: lane, state, scratch: self.scratch, overlay };
        self.target.with_lane(source, skeleton, |view| {
            let mut context = UpdateContext::new(library, view.state, view.scratch, fired)
                .with_host(&host)
                .with_dt([self.dt[lane]]);
            work(view.overlay, &mut context, view.pose);
        });
        fired[earlier..].iter_mut().for_each(|own| *own = own.in_lane(lane));
    }
}
