//! One update, written once for one entity and for many. [`EntityBatch::update`] lists its phases.

mod advance;
mod attachable;
mod draws;
mod equipment;
mod layers;
mod on_demand;
mod pose;
mod skins;

use bedrock_anim::Pose;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::{BoundSkeleton, Scratch, UpdateContext};
use bedrock_json::Diagnostic;
use molang::Lanes;
use molang::internal::vectorised;
use molang::time::Seconds;

pub(crate) use self::on_demand::Poser;
use super::batch::skin::default_geometry;
use super::batch::{EntityBatch, Overlay, Players};
use super::host::{QuerySource, RigHost, Role};

use super::target::{Lane, PoseTarget};
use crate::rig::{Compiled, SkeletonId};
use crate::{Member, codes};

/// What the host gives to one update.
#[derive(Clone, Copy)]
pub(crate) struct UpdateInputs<'a> {
    pub rig: &'a Compiled,
    pub role: Role<'a>,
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

/// Which pose of an entity its overlay is lent.
#[derive(Clone, Copy)]
enum LanePose {
    None,
    /// Its lane of the batch's.
    Shared(SkeletonId),
    /// That of the skin at this position.
    Skin(usize),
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
                    if !inputs.rig.properties.is_empty() {
                        update.apply_property_defaults();
                    }
                    if update.batch.equipped.any() {
                        update.choose_attachables();
                    }
                    update.advance_entity();
                },
            );
            update.advance_overlays();
            if (update.batch.skinned | update.batch.equipped).any() {
                update.choose_geometries();
            }
        }
        if !update.has_matrices() {
            update.batch.waiting = Some(update.starting);
            return;
        }

        update.pose_entity();
        if update.batch.equipped.any() {
            update.update_equipment();
        }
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
            role: self.role,
            skin_of: &|_| None,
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

        // Layers that are posed together need a spare pose too.
        let for_layers = usize::from(N > 1 && batch.overlaid.any());
        scratch.reserve(&inputs.rig.library, inputs.rig.playlist.nested_fades().max(for_layers));
        Self { batch, inputs, starting, dt, scratch, target }
    }

    /// The phases that pose all but its equipment.
    #[inline(always)]
    fn pose_entity(&mut self) {
        let to_pose = self.lanes_to_pose();
        if self.batch.skinned.any() {
            self.pose_skins(to_pose & self.batch.skinned);
        }
        for skeleton in self.inputs.rig.own_skeleton_ids() {
            let lanes = self.batch.output.posed[skeleton.index()] & to_pose;
            if lanes.any() {
                self.pose_entries(skeleton, lanes);
                self.pose_overlays(skeleton, lanes);
            }
            self.write_matrices(skeleton);
        }
        self.pose_attachments(to_pose);
    }

    #[inline]
    fn has_matrices(&mut self) -> bool {
        let posed = &self.batch.output.posed;
        let mut all = self.inputs.rig.own_skeleton_ids();
        all.all(|id| self.target.has_matrices(id) || posed[id.index()].is_empty())
    }

    /// Runs `work` on the players of one lane's overlay at width 1, with the pose that is asked for.
    #[inline]
    fn with_players(
        &mut self,
        lane: usize,
        pose: LanePose,
        work: impl FnOnce(&mut Players, &mut UpdateContext<'_>, Option<(&BoundSkeleton, &mut Pose)>),
    ) {
        let (rig, EntityBatch { state, overlays, output, .. }) =
            (self.inputs.rig, &mut *self.batch);
        let Some(Overlay { players, skins, .. }) = overlays[lane].as_deref_mut() else { return };
        let (shared, geometry, own) = match pose {
            LanePose::None => (None, default_geometry(skins), None),
            LanePose::Shared(id) => (Some(id), None, None),
            LanePose::Skin(position) => {
                let skin = &mut skins[position];
                let skeleton = &skin.linked.skeleton;
                (None, Some(skeleton.geometry()), Some((skeleton, &mut skin.posed.pose)))
            }
        };
        let host = self.inputs.host(lane, shared.unwrap_or(SkeletonId::FIRST));
        let host = RigHost { skin_of: &|_| geometry, ..host };
        let source = Lane { index: lane, state, scratch: self.scratch };
        self.target.with_lane(source, shared, |view| {
            let mut context =
                UpdateContext::new(&rig.library, view.state, view.scratch, &mut output.effects)
                    .with_host(&host)
                    .with_first_lane(lane)
                    .with_dt([self.dt[lane]]);
            work(players, &mut context, shared.map(|id| rig.skeleton(id)).zip(view.pose).or(own));
        });
    }
}

/// One lane's matrices of a skeleton.
fn row<'t, const N: usize>(
    target: &'t mut impl PoseTarget<N>,
    rig: &Compiled,
    skeleton: SkeletonId,
    lane: usize,
) -> &'t mut [Affine3] {
    let bones = rig.skeleton(skeleton).bone_count();
    &mut target.buffers(skeleton).1[lane * bones..][..bones]
}
