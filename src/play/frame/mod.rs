//! What an update gives.

mod draw;
mod drawable;
mod effect;
mod hit_box;

use std::fmt;

use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::{Affine3, Mat3, Vec3};
use bedrock_anim::internal::Fired;
use bedrock_anim::{BonePose, Pose};
use bedrock_controller::attachments::Worn;
use bedrock_controller::internal::Playlist;
use bedrock_controller::layers::{Keyframe, LayerStack};
use bedrock_controller::{Controller, State};
use bedrock_material::Dyes;
use bedrock_query_api::{Motion, query};
use molang::{Lanes, Slot, Value};

pub use self::draw::Draw;
pub use self::drawable::{Drawable, Owner};
pub use self::effect::Effect;
pub use self::hit_box::HitBox;

use super::batch::EntityBatch;
use super::overlay::Overlay;
use crate::UNITS_PER_BLOCK;
use crate::rig::draw_plan::ResourceTables;
use crate::rig::draw_values::DrawValue;
use crate::rig::{Compiled, SkeletonId};

/// One entity after an update: its pose, what to draw, and the effects that fired.
///
/// The short accessors, such as [`matrices`](Self::matrices), mean the geometry of the first draw.
/// Matrices are in scene space: right-handed, +Y up, the model facing -Z, 16 units to a block.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(crate) rig: &'a Compiled,
    batch: &'a dyn AnyBatch,
    poses: &'a dyn PoseSource,
    /// Its row in `poses`, and its lane in the batch.
    row: usize,
    lane: usize,
}

/// Where an update left its poses and matrices.
pub(crate) trait PoseSource: Sync {
    fn matrices(&self, skeleton: SkeletonId, row: usize) -> &[Affine3];
    fn pose(&self, skeleton: SkeletonId) -> Option<&Pose>;

    /// A value that was supplied under a name, and is kept here rather than in the batch.
    fn unread_value(&self, _name: &str, _row: usize) -> Option<f32> {
        None
    }
}

/// A batch of any width.
trait AnyBatch: Sync {
    fn value(&self, column: usize, lane: usize) -> f32;
    /// The lanes of each draw, and those of each posed skeleton.
    fn chosen(&self) -> (&[Lanes], &[Lanes]);
    fn fired(&self) -> &[Fired];
    fn overlay(&self, lane: usize) -> Option<&Overlay>;
    fn age(&self, lane: usize) -> f64;
    fn dyes(&self, lane: usize) -> Dyes;
    fn motion(&self, lane: usize) -> Option<Motion>;
    fn body_yaw(&self, lane: usize) -> Option<f32>;
    fn read(&self, slot: Slot, lane: usize) -> Option<Value<'_>>;
    fn get(&self, name: &str, lane: usize) -> Option<Value<'_>>;
    fn variables(&self, lane: usize) -> Vec<(&str, Value<'_>)>;
    fn states<'p>(&self, playlist: &'p Playlist, lane: usize) -> Vec<(&'p Controller, &'p State)>;
}

impl<const N: usize> AnyBatch for EntityBatch<N> {
    fn value(&self, column: usize, lane: usize) -> f32 {
        self.output.values[column][lane]
    }

    fn chosen(&self) -> (&[Lanes], &[Lanes]) {
        (&self.output.drawn, &self.output.posed)
    }

    fn fired(&self) -> &[Fired] {
        &self.output.fired
    }

    fn overlay(&self, lane: usize) -> Option<&Overlay> {
        self.overlays[lane].as_deref()
    }

    fn age(&self, lane: usize) -> f64 {
        self.clocks.age(lane)
    }

    fn dyes(&self, lane: usize) -> Dyes {
        self.dyes[lane]
    }

    fn motion(&self, lane: usize) -> Option<Motion> {
        self.motion.get(lane)
    }

    fn body_yaw(&self, lane: usize) -> Option<f32> {
        self.motion.body_yaw(lane)
    }

    fn read(&self, slot: Slot, lane: usize) -> Option<Value<'_>> {
        self.state.entity(lane).read(slot)
    }

    fn get(&self, name: &str, lane: usize) -> Option<Value<'_>> {
        self.state.entity(lane).get(name)
    }

    fn variables(&self, lane: usize) -> Vec<(&str, Value<'_>)> {
        self.state.entity(lane).variables().collect()
    }

    fn states<'p>(&self, playlist: &'p Playlist, lane: usize) -> Vec<(&'p Controller, &'p State)> {
        self.player.states(playlist, lane)
    }
}

impl<'a> Frame<'a> {
    #[inline]
    pub(crate) fn new<const N: usize>(
        rig: &'a Compiled,
        batch: &'a EntityBatch<N>,
        poses: &'a dyn PoseSource,
        row: usize,
    ) -> Self {
        Self { rig, batch, poses, row, lane: row % N }
    }

    /// The seconds since the entity's first update.
    pub fn time(&self) -> f64 {
        self.batch.age(self.lane)
    }

    /// The entity's two dyes, as the host has [set](crate::Instance::set_dyes) them.
    pub fn dyes(&self) -> Dyes {
        self.batch.dyes(self.lane)
    }

    /// The motion that it was last given, with its yaws between -180 and 180.
    pub fn motion(&self) -> Option<Motion> {
        self.batch.motion(self.lane)
    }

    /// The yaw at which to draw it, in degrees, as derived from its motion; `None` if it has none.
    /// It is not in the matrices.
    pub fn body_yaw(&self) -> Option<f32> {
        self.batch.body_yaw(self.lane)
    }

    /// What the entity's scripts scale the whole model by. It is not in the matrices. A host
    /// multiplies in the entity's own size, which Mojang's scripts often cancel: a baby reports 2.
    #[inline]
    pub fn scale(&self) -> Vec3 {
        let [all, x, y, z] = self.rig.scale.map(|axis| self.read(axis));
        (all * Vec3::new(x, y, z)).map(molang::internal::finite)
    }

    /// Takes one of this frame's matrices to blocks from where the entity stands, at its
    /// [`scale`](Self::scale). What the result transforms is in blocks too.
    #[inline]
    pub fn in_blocks(&self, matrix: Affine3) -> Affine3 {
        let (scale, Mat3 { x_axis, y_axis, z_axis }) = (self.scale(), matrix.matrix3);
        let translation = matrix.translation / UNITS_PER_BLOCK;
        Affine3::from_cols(x_axis * scale, y_axis * scale, z_axis * scale, translation * scale)
    }

    /// What to draw, in order.
    #[inline]
    pub fn draws(&self) -> impl Iterator<Item = Draw<'a>> + Clone + use<'a> {
        let frame = *self;
        let plans = self
            .rig
            .draws
            .iter()
            .zip(self.batch.chosen().0)
            .filter(move |(_, lanes)| lanes.contains(frame.lane));
        plans.filter_map(move |(plan, _)| {
            let skeleton =
                *ResourceTables::find(&frame.rig.resources.skeletons, frame.read(plan.geometry))?;
            Some(Draw { frame, plan, skeleton })
        })
    }

    /// The sounds, particles and commands of this update, in firing order. Those of attachments
    /// come last, once for each mount.
    pub fn effects(&self) -> impl Iterator<Item = Effect<'a>> + Clone + use<'a> {
        let frame = *self;
        let own =
            self.batch.fired().iter().filter(move |fired| usize::from(fired.lane) == frame.lane);
        let own = own.map(move |fired| Effect {
            frame,
            definition: frame.rig.library.effect(fired.effect),
            worn: None,
        });
        own.chain(self.worn().flat_map(move |worn| {
            worn.effects().map(move |definition| Effect { frame, definition, worn: Some(worn) })
        }))
    }

    /// Its layers, if it has any.
    pub fn layers(&self) -> Option<&'a LayerStack> {
        self.batch.overlay(self.lane)?.layers.as_ref()
    }

    /// Those of the effects that come from layers, for [`Handlers::dispatch`](crate::layers::Handlers::dispatch).
    pub fn keyframes(&self) -> impl Iterator<Item = Keyframe<'a>> + use<'a> {
        self.layers().into_iter().flat_map(LayerStack::keyframes)
    }

    /// Its attachments, at each of their mounts.
    pub fn worn(&self) -> impl Iterator<Item = Worn<'a>> + Clone + use<'a> {
        let frame = *self;
        let states = self.batch.overlay(self.lane).map_or(&[][..], |overlay| &overlay.attachments);
        self.rig.worn.iter().zip(states).flat_map(move |(worn, state)| {
            (0..worn.mounted.mounts().len()).map(move |mount| {
                let matrices = frame.matrices_of(worn.skeleton_id(mount, state.life_stage()));
                state.worn(&worn.mounted, mount, matrices)
            })
        })
    }

    /// The geometry of the first draw.
    pub fn geometry(&self) -> Option<&'a Geometry> {
        self.draws().next().map(|draw| draw.geometry())
    }

    /// The model matrix of each bone, by [`BoneId::index`](crate::BoneId::index), with its origin at
    /// the bone's pivot. There are none if nothing is drawn, or the entity is unseen.
    #[inline]
    pub fn matrices(&self) -> &'a [Affine3] {
        self.draws().next().map_or(&[], |draw| draw.matrices())
    }

    /// The same as plain arrays, for a host on another version of glam: the X, Y and Z axes, then
    /// the translation.
    pub fn matrix_arrays(&self) -> &'a [[f32; 12]] {
        bytemuck::cast_slice(self.matrices())
    }

    /// The model matrix of a bone, in the first drawn geometry that has it.
    pub fn matrix(&self, bone: &str) -> Option<Affine3> {
        self.draws()
            .find_map(|draw| draw.matrices().get(draw.geometry().bone_id(bone)?.index()))
            .copied()
    }

    /// Each bone's matrix in its parent's space, for an engine with a hierarchy of its own. `None`
    /// where there is no [`pose`](Self::pose).
    pub fn local_matrices(&self) -> Option<Vec<Affine3>> {
        let skeleton = self.rig.skeleton(self.draws().next()?.skeleton);
        Some(skeleton.local_matrices(self.pose()?))
    }

    /// The deltas of all bones over the rest pose. `None` if nothing is drawn or the entity is
    /// unseen, and in a crowd, which keeps only matrices.
    pub fn pose(&self) -> Option<&'a Pose> {
        self.draws().next()?.pose()
    }

    /// The deltas of one bone, in the first drawn geometry that has it. `None` where there is no
    /// [`pose`](Self::pose).
    pub fn bone_pose(&self, name: &str) -> Option<BonePose> {
        self.draws().find_map(|draw| Some(draw.pose()?.bone(draw.geometry().bone_id(name)?)))
    }

    /// Where a locator is and how it is turned, in the first drawn geometry that has it.
    pub fn locator(&self, name: &str) -> Option<Affine3> {
        self.draws().filter(|draw| self.is_posed(draw.skeleton)).find_map(|draw| {
            let skeleton = self.rig.skeleton(draw.skeleton);
            Some(skeleton.locator_matrix(draw.geometry().locator(name)?, draw.matrices()))
        })
    }

    /// The controllers that have started, each with its current state: the destination, during a
    /// fade. Those within a current state follow it.
    pub fn states(&self) -> impl Iterator<Item = (&'a Controller, &'a State)> + use<'a> {
        self.batch.states(&self.rig.playlist, self.lane).into_iter()
    }

    /// The name of a controller's current state, by the controller's full name.
    pub fn state(&self, controller: &str) -> Option<&'a str> {
        self.states()
            .find(|(known, _)| known.name().eq_ignore_ascii_case(controller))
            .map(|(_, state)| state.name())
    }

    /// Every variable that is set, by its lower-case name without `variable.`.
    pub fn variables(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> + use<'a> {
        self.batch.variables(self.lane).into_iter()
    }

    /// What a Molang name such as `variable.size` or `v.pos.x` holds; `None` if it is unset.
    pub fn get(&self, name: &str) -> Option<Value<'a>> {
        let unread = self.poses.unread_value(name, self.row);
        unread.map(Value::from).or_else(|| self.batch.get(name, self.lane))
    }

    #[inline]
    pub(crate) fn read(&self, value: DrawValue) -> f32 {
        match value {
            DrawValue::Constant(number) => number,
            DrawValue::Column(column) => self.batch.value(column as usize, self.lane),
        }
    }

    /// What `query.life_time` reads. A host may have supplied it.
    pub(crate) fn life_time(&self) -> f64 {
        let slot = self.rig.bindings.slot(query::LIFE_TIME);
        let read = slot.and_then(|slot| self.batch.read(slot, self.lane));
        read.map_or_else(|| self.time(), |value| value.to_number().into())
    }

    pub(crate) fn variant_name(&self) -> Value<'a> {
        self.rig
            .bindings
            .slot_to_write(query::VARIANT_NAME)
            .ok()
            .and_then(|slot| self.batch.read(slot, self.lane))
            .unwrap_or_default()
    }

    #[inline]
    pub(crate) fn matrices_of(&self, skeleton: SkeletonId) -> &'a [Affine3] {
        if self.is_posed(skeleton) { self.poses.matrices(skeleton, self.row) } else { &[] }
    }

    pub(crate) fn pose_of(&self, skeleton: SkeletonId) -> Option<&'a Pose> {
        self.poses.pose(skeleton).filter(|_| self.is_posed(skeleton))
    }

    #[inline]
    fn is_posed(&self, skeleton: SkeletonId) -> bool {
        self.batch.chosen().1[skeleton.index()].contains(self.lane)
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (draws, effects): (Vec<_>, Vec<_>) = (self.draws().collect(), self.effects().collect());
        f.debug_struct("Frame")
            .field("time", &self.time())
            .field("draws", &draws)
            .field("effects", &effects)
            .finish_non_exhaustive()
    }
}
