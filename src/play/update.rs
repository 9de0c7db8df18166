//! One update, written once for one entity and for many.

use bedrock_anim::Pose;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::{Fired, Scratch, SkeletonId, UpdateContext};
use bedrock_json::Diagnostic;
use molang::{Lanes, State};

use super::batch::{EntityBatch, UpdateOutput};
use super::host::{QuerySource, RigHost};
use super::overlay::Overlay;
use crate::rig::Compiled;
use crate::rig::draw_plan::ResourceTables;
use crate::rig::draw_values::DrawValue;
use crate::{Member, codes};

/// What all the Molang of one entity may spend in one update: four whole budgets.
const ALLOWANCE: u32 = 4 * molang::DEFAULT_BUDGET;

/// What differs between a lone entity and a crowd.
pub(crate) trait PoseTarget<const N: usize> {
    /// Where a skeleton is posed, and the matrices of all its bones for each lane in turn.
    fn buffers(&mut self, skeleton: SkeletonId) -> (&mut Pose<N>, &mut [Affine3]);

    /// Lends scratch space for one entity.
    fn with_single_scratch(scratch: &mut Scratch<N>, work: impl FnOnce(&mut Scratch));

    /// Lends one lane as a lone entity, with its pose of `skeleton` if one is named.
    fn with_lane(
        &mut self,
        lane: Lane<'_, N>,
        skeleton: Option<SkeletonId>,
        work: impl FnOnce(LaneView<'_>),
    );
}

pub(crate) struct Lane<'a, const N: usize> {
    pub index: usize,
    pub state: &'a mut State<N>,
    pub scratch: &'a mut Scratch<N>,
    pub overlay: &'a mut Overlay,
}

pub(crate) struct LaneView<'a> {
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
    pub overlay: &'a mut Overlay,
    pub pose: Option<&'a mut Pose>,
}

/// One update's inputs.
#[derive(Clone, Copy)]
pub(crate) struct UpdateInputs<'a> {
    pub rig: &'a Compiled,
    pub dt: f32,
    pub lanes: Lanes,
    pub queries: &'a dyn QuerySource,
    /// Who is in each lane of a crowd; empty for a lone entity.
    pub members: &'a [Member],
}

pub(crate) fn check_dt(dt: f32) -> Result<(), Diagnostic> {
    if (0.0..f32::INFINITY).contains(&dt) {
        return Ok(());
    }
    Err(Diagnostic::new(
        codes::BAD_ARGUMENT,
        format!("`dt` must be finite and not negative, but is {dt}"),
    ))
}

struct Update<'a, C, const N: usize> {
    batch: &'a mut EntityBatch<N>,
    inputs: UpdateInputs<'a>,
    /// 0 in an entity's first update.
    dt: [f32; N],
    scratch: &'a mut Scratch<N>,
    target: &'a mut C,
}

impl<const N: usize> EntityBatch<N> {
    pub fn update(
        &mut self,
        inputs: UpdateInputs<'_>,
        scratch: &mut Scratch<N>,
        target: &mut impl PoseTarget<N>,
    ) {
        let (rig, starting, mut dt) = (inputs.rig, inputs.lanes - self.started, [inputs.dt; N]);
        starting.assign(&mut dt, |_| 0.0);
        self.started |= starting;
        _ = self.clocks.advance(&mut self.state, &rig.bindings, &dt);
        self.state.set_allowance(ALLOWANCE);
        self.output.fired.clear();
        scratch.reserve(&rig.library, rig.playlist.nested_fades());

        // Keyframes that assign or draw random numbers must run even where nobody looks.
        let skipped = if rig.library.is_posing_pure() { self.unseen } else { Lanes::NONE };
        let overlaid = inputs.lanes & self.overlaid;
        let mut update = Update { batch: self, inputs, dt, scratch, target };
        update.advance(starting);
        overlaid.iter().for_each(|lane| update.advance_overlay(lane));
        rig.library.skeleton_ids().for_each(|skeleton| update.pose(skeleton, skipped));
        if !rig.worn.is_empty() {
            (overlaid - skipped).iter().for_each(|lane| update.pose_attachments(lane));
        }
    }
}

impl<'a> UpdateInputs<'a> {
    /// The host of the lanes from `first_lane` on.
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

impl<C: PoseTarget<N>, const N: usize> Update<'_, C, N> {
    #[inline]
    fn advance(&mut self, starting: Lanes) {
        let (UpdateInputs { rig, lanes, .. }, batch) = (self.inputs, &mut *self.batch);
        let UpdateOutput { values, drawn, posed, fired } = &mut batch.output;
        let host = self.inputs.host(0, SkeletonId::FIRST);
        let context = &mut UpdateContext::new(&rig.library, &mut batch.state, self.scratch, fired)
            .with_host(&host)
            .with_dt(self.dt);
        if starting.any() {
            context.set_anim_time(&[0.0; N]);
            context.run_script(&rig.initialize, starting);
        }
        context.set_anim_time(&batch.driven_time);
        context.run_script(&rig.pre_animation, lanes);
        context.set_anim_time(&[0.0; N]);
        rig.scale_values.evaluate(lanes, context, values);
        choose_draws(rig, lanes, context, values, (drawn, posed));

        *context.driven_time() = batch.driven_time;
        batch.player.advance(&rig.playlist, lanes, context);
        batch.driven_time = *context.driven_time();
    }

    fn advance_overlay(&mut self, lane: usize) {
        let rig = self.inputs.rig;
        self.alone(lane, None, |overlay, context, _| {
            overlay.layers.iter_mut().for_each(|layers| layers.advance(context));
            for (wearing, attachment) in overlay.worn.iter_mut().zip(&rig.worn) {
                wearing.player.advance(&attachment.linked, &overlay.bearer, context);
            }
        });
    }

    #[inline]
    fn pose(&mut self, skeleton: SkeletonId, skipped: Lanes) {
        let (rig, batch) = (self.inputs.rig, &mut *self.batch);
        let chosen = &mut batch.output.posed[skeleton.index()];
        let lanes = *chosen - skipped;
        *chosen -= batch.unseen;
        let seen = *chosen;
        if lanes.is_empty() {
            return;
        }
        let (host, (pose, _)) = (self.inputs.host(0, skeleton), self.target.buffers(skeleton));
        let context = &mut UpdateContext::new(
            &rig.library,
            &mut batch.state,
            self.scratch,
            &mut batch.output.fired,
        )
        .with_host(&host);
        pose.reset(rig.library.skeleton(skeleton));
        batch.player.pose(&rig.playlist, skeleton, lanes, context, pose);
        for lane in (lanes & batch.layered).iter() {
            self.alone(lane, Some(skeleton), |overlay, context, pose| {
                overlay
                    .layers
                    .iter_mut()
                    .zip(pose)
                    .for_each(|(layers, pose)| layers.pose(skeleton, context, pose));
            });
        }
        let (batch, (pose, matrices)) = (&mut *self.batch, self.target.buffers(skeleton));
        UpdateContext::new(&rig.library, &mut batch.state, self.scratch, &mut batch.output.fired)
            .matrices(skeleton, pose, seen, matrices);
    }

    fn pose_attachments(&mut self, lane: usize) {
        let rig = self.inputs.rig;
        self.alone(lane, None, |overlay, context, _| {
            overlay
                .worn
                .iter_mut()
                .zip(&rig.worn)
                .for_each(|(wearing, attachment)| wearing.pose(attachment, context));
        });
        let EntityBatch { overlays, output: UpdateOutput { posed, .. }, .. } = &mut *self.batch;
        for (wearing, attachment) in
            overlays[lane].iter().flat_map(|overlay| &overlay.worn).zip(&rig.worn)
        {
            for (mount, point) in attachment.points.iter().enumerate() {
                let Some(&(bearer, anchor)) =
                    point.anchors.iter().find(|(id, _)| posed[id.index()].contains(lane))
                else {
                    continue;
                };
                let origin = point.origin(
                    anchor,
                    rig.library.skeleton(bearer),
                    row(self.target, rig, bearer, lane),
                );
                let own = point.skeletons[wearing.stage];
                let matrices = row(self.target, rig, own, lane);
                C::with_single_scratch(self.scratch, |scratch| {
                    rig.library.skeleton(own).write_model_matrices(
                        wearing.pose_at(mount),
                        scratch,
                        matrices,
                    );
                });
                matrices.iter_mut().for_each(|matrix| *matrix = origin * *matrix);
                posed[own.index()].set(lane, true);
            }
        }
    }

    /// Runs `work` on one lane's overlay, with a stage of its own.
    #[inline]
    fn alone(
        &mut self,
        lane: usize,
        skeleton: Option<SkeletonId>,
        work: impl FnOnce(&mut Overlay, &mut UpdateContext<'_>, Option<&mut Pose>),
    ) {
        let EntityBatch { state, overlays, output: UpdateOutput { fired, .. }, .. } =
            &mut *self.batch;
        let Some(overlay) = &mut overlays[lane] else { return };
        let (library, host) = (
            &self.inputs.rig.library,
            self.inputs.host(lane, skeleton.unwrap_or(SkeletonId::FIRST)),
        );
        let (earlier, dt) = (fired.len(), [self.dt[lane]]);
        self.target.with_lane(
            Lane { index: lane, state, scratch: self.scratch, overlay },
            skeleton,
            |view| {
                work(
                    view.overlay,
                    &mut UpdateContext::new(library, view.state, view.scratch, fired)
                        .with_host(&host)
                        .with_dt(dt),
                    view.pose,
                );
            },
        );
        fired[earlier..].iter_mut().for_each(|own: &mut Fired| *own = own.in_lane(lane));
    }
}

/// One lane's matrices of a skeleton.
fn row<'c, const N: usize>(
    target: &'c mut impl PoseTarget<N>,
    rig: &Compiled,
    skeleton: SkeletonId,
    lane: usize,
) -> &'c mut [Affine3] {
    let bones = rig.library.skeleton(skeleton).bone_count();
    &mut target.buffers(skeleton).1[lane * bones..][..bones]
}

/// Runs the render controllers, and notes which lanes each draw and each skeleton is chosen for.
#[inline]
fn choose_draws<const N: usize>(
    rig: &Compiled,
    lanes: Lanes,
    context: &mut UpdateContext<'_, N>,
    values: &mut [[f32; N]],
    (drawn, chosen): (&mut [Lanes], &mut [Lanes]),
) {
    chosen.fill(Lanes::NONE);
    let mut undrawn = lanes;
    for (index, (plan, drawn)) in rig.draws.iter().zip(drawn).enumerate() {
        let holds = context.evaluate(&plan.condition, lanes);
        let candidates = if index + 1 == rig.draws.len() { undrawn } else { lanes };
        let applies = candidates & Lanes::matching::<N>(|lane| holds[lane] != 0.0);
        (*drawn, undrawn) = (applies, undrawn - applies);
        if applies.is_empty() {
            continue;
        }
        plan.values.evaluate(applies, context, values);
        match plan.geometry {
            DrawValue::Constant(id) => {
                ResourceTables::find(&rig.resources.skeletons, id)
                    .inspect(|skeleton| chosen[skeleton.index()] |= applies);
            }
            DrawValue::Column(column) => {
                let ids = &values[column as usize];
                for &(id, skeleton) in &rig.resources.skeletons {
                    chosen[skeleton.index()] |=
                        applies & Lanes::matching::<N>(|lane| ids[lane] == id);
                }
            }
        }
    }
}
