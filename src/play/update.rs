//! One update, written once for one entity and for many.

use bedrock_anim::Pose;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::{Fired, Scratch, SkeletonId, Stage};
use bedrock_json::Diagnostic;
use molang::{Lanes, State};

use super::cohort::{Cohort, Outcome};
use super::host::{Answers, RigHost};
use super::overlay::Overlay;
use crate::rig::Compiled;
use crate::rig::draw_plan::Looks;
use crate::rig::readings::Reading;
use crate::{Member, codes};

/// What all the Molang of one entity may spend in one update: four whole budgets.
const ALLOWANCE: u32 = 4 * molang::DEFAULT_BUDGET;

/// What differs between a lone entity and a crowd.
pub(crate) trait Canvas<const N: usize> {
    /// Where a skeleton is posed, and the matrices of all its bones for each lane in turn.
    fn surface(&mut self, skeleton: SkeletonId) -> (&mut Pose<N>, &mut [Affine3]);

    /// Lends scratch space for one entity.
    fn with_lone_scratch(scratch: &mut Scratch<N>, work: impl FnOnce(&mut Scratch));

    /// Lends one lane as a lone entity, with its pose of `skeleton` if one is named.
    fn single_out(
        &mut self,
        lane: Lane<'_, N>,
        skeleton: Option<SkeletonId>,
        work: impl FnOnce(Lone<'_>),
    );
}

pub(crate) struct Lane<'a, const N: usize> {
    pub index: usize,
    pub state: &'a mut State<N>,
    pub scratch: &'a mut Scratch<N>,
    pub overlay: &'a mut Overlay,
}

pub(crate) struct Lone<'a> {
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
    pub overlay: &'a mut Overlay,
    pub pose: Option<&'a mut Pose>,
}

/// One update's inputs.
#[derive(Clone, Copy)]
pub(crate) struct Tick<'a> {
    pub rig: &'a Compiled,
    pub dt: f32,
    pub lanes: Lanes,
    pub answers: &'a dyn Answers,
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
    cohort: &'a mut Cohort<N>,
    tick: Tick<'a>,
    /// 0 in an entity's first update.
    dt: [f32; N],
    scratch: &'a mut Scratch<N>,
    canvas: &'a mut C,
}

impl<const N: usize> Cohort<N> {
    pub fn update(
        &mut self,
        tick: Tick<'_>,
        scratch: &mut Scratch<N>,
        canvas: &mut impl Canvas<N>,
    ) {
        let (rig, starting, mut dt) = (tick.rig, tick.lanes - self.started, [tick.dt; N]);
        starting.assign(&mut dt, |_| 0.0);
        self.started |= starting;
        self.clocks.advance(&mut self.state, &rig.bindings, &dt);
        self.state.set_allowance(ALLOWANCE);
        self.outcome.fired.clear();
        scratch.reserve(&rig.library, rig.playlist.nested_fades());

        // Keyframes that assign or draw random numbers must run even where nobody looks.
        let skipped = if rig.library.is_posing_pure() { self.unseen } else { Lanes::NONE };
        let overlaid = tick.lanes & self.overlaid;
        let mut update = Update { cohort: self, tick, dt, scratch, canvas };
        update.advance(starting);
        overlaid.iter().for_each(|lane| update.advance_overlay(lane));
        rig.library.skeleton_ids().for_each(|skeleton| update.pose(skeleton, skipped));
        if !rig.worn.is_empty() {
            (overlaid - skipped).iter().for_each(|lane| update.pose_attachments(lane));
        }
    }
}

impl<'a> Tick<'a> {
    /// The host of the lanes from `first_lane` on.
    #[inline]
    fn host(self, first_lane: usize, skeleton: SkeletonId) -> RigHost<'a> {
        RigHost {
            rig: self.rig,
            answers: self.answers,
            members: self.members.get(first_lane..).unwrap_or_default(),
            skeleton,
        }
    }
}

impl<C: Canvas<N>, const N: usize> Update<'_, C, N> {
    #[inline]
    fn advance(&mut self, starting: Lanes) {
        let (Tick { rig, lanes, .. }, cohort) = (self.tick, &mut *self.cohort);
        let Outcome { readings, drawn, posed, fired } = &mut cohort.outcome;
        let host = self.tick.host(0, SkeletonId::FIRST);
        let stage = &mut Stage::new(&rig.library, &mut cohort.state, self.scratch, fired)
            .with_host(&host)
            .with_dt(self.dt);
        if starting.any() {
            stage.set_anim_time(&[0.0; N]);
            stage.cue(&rig.initialize, starting);
        }
        stage.set_anim_time(&cohort.driven_time);
        stage.cue(&rig.pre_animation, lanes);
        stage.set_anim_time(&[0.0; N]);
        rig.scale_readings.evaluate(lanes, stage, readings);
        choose_draws(rig, lanes, stage, readings, (drawn, posed));

        *stage.driven_time() = cohort.driven_time;
        cohort.player.advance(&rig.playlist, lanes, stage);
        cohort.driven_time = *stage.driven_time();
    }

    fn advance_overlay(&mut self, lane: usize) {
        let rig = self.tick.rig;
        self.alone(lane, None, |overlay, stage, _| {
            overlay.layers.iter_mut().for_each(|layers| layers.advance(stage));
            for (wearing, attachment) in overlay.worn.iter_mut().zip(&rig.worn) {
                wearing.player.advance(&attachment.linked, &overlay.bearer, stage);
            }
        });
    }

    #[inline]
    fn pose(&mut self, skeleton: SkeletonId, skipped: Lanes) {
        let (rig, cohort) = (self.tick.rig, &mut *self.cohort);
        let chosen = &mut cohort.outcome.posed[skeleton.index()];
        let lanes = *chosen - skipped;
        *chosen -= cohort.unseen;
        let seen = *chosen;
        if lanes.is_empty() {
            return;
        }
        let (host, (pose, _)) = (self.tick.host(0, skeleton), self.canvas.surface(skeleton));
        let stage = &mut Stage::new(
            &rig.library,
            &mut cohort.state,
            self.scratch,
            &mut cohort.outcome.fired,
        )
        .with_host(&host);
        pose.reset(rig.library.skeleton(skeleton));
        cohort.player.pose(&rig.playlist, skeleton, lanes, stage, pose);
        for lane in (lanes & cohort.layered).iter() {
            self.alone(lane, Some(skeleton), |overlay, stage, pose| {
                overlay
                    .layers
                    .iter_mut()
                    .zip(pose)
                    .for_each(|(layers, pose)| layers.pose(skeleton, stage, pose));
            });
        }
        let (cohort, (pose, matrices)) = (&mut *self.cohort, self.canvas.surface(skeleton));
        Stage::new(&rig.library, &mut cohort.state, self.scratch, &mut cohort.outcome.fired)
            .matrices(skeleton, pose, seen, matrices);
    }

    fn pose_attachments(&mut self, lane: usize) {
        let rig = self.tick.rig;
        self.alone(lane, None, |overlay, stage, _| {
            overlay
                .worn
                .iter_mut()
                .zip(&rig.worn)
                .for_each(|(wearing, attachment)| wearing.pose(attachment, stage));
        });
        let Cohort { overlays, outcome: Outcome { posed, .. }, .. } = &mut *self.cohort;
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
                    row(self.canvas, rig, bearer, lane),
                );
                let own = point.skeletons[wearing.stage];
                let matrices = row(self.canvas, rig, own, lane);
                C::with_lone_scratch(self.scratch, |scratch| {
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
        work: impl FnOnce(&mut Overlay, &mut Stage<'_>, Option<&mut Pose>),
    ) {
        let Cohort { state, overlays, outcome: Outcome { fired, .. }, .. } = &mut *self.cohort;
        let Some(overlay) = &mut overlays[lane] else { return };
        let (library, host) =
            (&self.tick.rig.library, self.tick.host(lane, skeleton.unwrap_or(SkeletonId::FIRST)));
        let (earlier, dt) = (fired.len(), [self.dt[lane]]);
        self.canvas.single_out(
            Lane { index: lane, state, scratch: self.scratch, overlay },
            skeleton,
            |lone| {
                work(
                    lone.overlay,
                    &mut Stage::new(library, lone.state, lone.scratch, fired)
                        .with_host(&host)
                        .with_dt(dt),
                    lone.pose,
                );
            },
        );
        fired[earlier..].iter_mut().for_each(|own: &mut Fired| *own = own.in_lane(lane));
    }
}

/// One lane's matrices of a skeleton.
fn row<'c, const N: usize>(
    canvas: &'c mut impl Canvas<N>,
    rig: &Compiled,
    skeleton: SkeletonId,
    lane: usize,
) -> &'c mut [Affine3] {
    let bones = rig.library.skeleton(skeleton).bone_count();
    &mut canvas.surface(skeleton).1[lane * bones..][..bones]
}

/// Runs the render controllers, and notes which lanes each draw and each skeleton is chosen for.
#[inline]
fn choose_draws<const N: usize>(
    rig: &Compiled,
    lanes: Lanes,
    stage: &mut Stage<'_, N>,
    readings: &mut [[f32; N]],
    (drawn, chosen): (&mut [Lanes], &mut [Lanes]),
) {
    chosen.fill(Lanes::NONE);
    let mut undrawn = lanes;
    for (index, (plan, drawn)) in rig.draws.iter().zip(drawn).enumerate() {
        let holds = stage.evaluate(&plan.condition, lanes);
        let candidates = if index + 1 == rig.draws.len() { undrawn } else { lanes };
        let applies = candidates & Lanes::matching::<N>(|lane| holds[lane] != 0.0);
        (*drawn, undrawn) = (applies, undrawn - applies);
        if applies.is_empty() {
            continue;
        }
        plan.readings.evaluate(applies, stage, readings);
        match plan.geometry {
            Reading::Constant(id) => {
                Looks::find(&rig.looks.skeletons, id)
                    .inspect(|skeleton| chosen[skeleton.index()] |= applies);
            }
            Reading::Column(column) => {
                let ids = &readings[column as usize];
                for &(id, skeleton) in &rig.looks.skeletons {
                    chosen[skeleton.index()] |=
                        applies & Lanes::matching::<N>(|lane| ids[lane] == id);
                }
            }
        }
    }
}
