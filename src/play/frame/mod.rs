//! What an update gives.

mod draw;
mod drawable;
mod effect;
mod equipment;
mod hit_box;

use std::fmt;

use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::{Affine3, Mat3, Vec3};
use bedrock_anim::internal::EffectQueue;
use bedrock_anim::{BonePose, Emitter, Pose};
use bedrock_controller::attachments::Worn;
use bedrock_controller::internal::Playlist;
use bedrock_controller::layers::{Keyframe, LayerStack};
use bedrock_controller::{Controller, State};
use bedrock_material::Dyes;
use bedrock_query_api::{Motion, Property, PropertyId, query};
use molang::{EntityCall, Lanes, Slot, Value};

pub use self::draw::Draw;
pub use self::drawable::{Drawable, Owner};
pub use self::effect::Effect;
use self::effect::Source;

use super::batch::attachment::EntityAttachment;
use super::batch::poses::OwnPoses;
use super::batch::skin::skin_for;
use super::batch::{EntityBatch, Overlay, draws_in};
use crate::definitions::Setting;
use crate::rig::draw_values::DrawValue;
use crate::rig::{Compiled, SkeletonId};
use crate::{UNITS_PER_BLOCK, Variable};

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

    /// For an attachable, the scale of its holder.
    fn holder_scale(&self) -> Option<Vec3> {
        None
    }
}

impl PoseSource for OwnPoses {
    fn matrices(&self, skeleton: SkeletonId, _: usize) -> &[Affine3] {
        &self.0[skeleton.index()].matrices
    }

    fn pose(&self, skeleton: SkeletonId) -> Option<&Pose> {
        Some(&self.0[skeleton.index()].pose)
    }
}

/// A batch of any width.
trait AnyBatch: Sync {
    fn value(&self, column: usize, lane: usize) -> f32;
    /// The lanes of each draw, and those of each posed skeleton.
    fn chosen(&self) -> (&[Lanes], &[Lanes]);
    fn effects(&self) -> &EffectQueue;
    fn overlay(&self, lane: usize) -> Option<&Overlay>;
    fn age(&self, lane: usize) -> f64;
    fn dyes(&self, lane: usize) -> Dyes;
    fn motion(&self, lane: usize) -> Option<Motion>;
    fn body_yaw(&self, lane: usize) -> Option<f32>;
    fn hurt_time(&self, lane: usize) -> f32;
    fn read(&self, slot: Slot, lane: usize) -> Option<Value<'_>>;
    fn get(&self, name: &str, lane: usize) -> Option<Value<'_>>;
    fn property(&self, rig: &Compiled, id: PropertyId, lane: usize) -> Option<Value<'_>>;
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

    fn effects(&self) -> &EffectQueue {
        &self.output.effects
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

    fn hurt_time(&self, lane: usize) -> f32 {
        self.motion.hurt_time(lane)
    }

    fn read(&self, slot: Slot, lane: usize) -> Option<Value<'_>> {
        self.state.entity(lane).read(slot)
    }

    fn get(&self, name: &str, lane: usize) -> Option<Value<'_>> {
        self.state.entity(lane).get(name)
    }

    fn property(&self, rig: &Compiled, id: PropertyId, lane: usize) -> Option<Value<'_>> {
        rig.properties.get(self.state.entity(lane), id)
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

    /// The identifier of the entity, or of the attachable.
    pub fn identifier(&self) -> &'a str {
        self.rig.entity.identifier()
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

    /// The ticks for which it still flashes from being hurt: `query.hurt_time` as supplied, or else as
    /// derived from its motion, whether or not its Molang reads that.
    pub fn hurt_time(&self) -> f32 {
        let held = self.get("query.hurt_time");
        held.map_or_else(|| self.batch.hurt_time(self.lane), |ticks| ticks.to_number())
    }

    /// What the entity's scripts scale the whole model by. It is not in the matrices. A host
    /// multiplies in the entity's own size, which Mojang's scripts often cancel: a baby reports 2.
    #[inline]
    pub fn scale(&self) -> Vec3 {
        self.poses.holder_scale().unwrap_or_else(|| self.rig.scale_from(|value| self.read(value)))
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
        let skins = self.overlay().map_or(&[][..], |overlay| &overlay.skins);
        let all =
            draws_in(self.rig, self.batch.chosen().0, self.lane, move |value| frame.read(value));
        all.map(move |(position, resource, skeleton)| {
            let skin =
                skin_for(skins, resource).map(|(_, skin)| (skin, &skin.linked.rules[position]));
            Draw { frame, plan: &frame.rig.draws[position], skeleton, skin }
        })
    }

    /// The sounds, particles and commands of this update, in firing order. Those of attachments follow
    /// its own, once for each mount, and those of its [`equipment`](Self::equipment) come last.
    pub fn effects(&self) -> impl Iterator<Item = Effect<'a>> + Clone + use<'a> {
        let frame = *self;
        let of_worn = self
            .worn()
            .filter(|worn| !worn.is_hidden())
            .flat_map(move |worn| frame.effects_in(worn.effect_queue(), 0, Source::Worn(worn)));
        let of_equipment = self.equipment().flat_map(|(slot, held)| {
            held.effects_in(held.batch.effects(), 0, Source::Equipment(slot))
        });
        self.effects_in(self.batch.effects(), self.lane, Source::Entity)
            .chain(of_worn)
            .chain(of_equipment)
    }

    fn effects_in(
        self,
        queue: &'a EffectQueue,
        lane: usize,
        source: Source<'a>,
    ) -> impl Iterator<Item = Effect<'a>> + Clone + use<'a> {
        let own = queue.fired().iter().filter(move |fired| usize::from(fired.lane) == lane);
        own.map(move |&fired| Effect {
            frame: self,
            definition: self.rig.library.effect(fired.effect),
            queue,
            fired,
            source,
        })
    }

    /// The [emitters](Effect::emitter) that end in this update, in rising order, with those of its
    /// equipment. A state's own particle effects end when it is left; a clip's are never listed.
    pub fn stopped_emitters(&self) -> impl Iterator<Item = Emitter> + Clone + use<'a> {
        let lane = self.lane;
        self.batch
            .effects()
            .stopped()
            .filter(move |&(own, _)| own == lane)
            .map(|(_, emitter)| emitter)
    }

    /// Its `should_update_effects_offscreen`. What to do about that is the host's choice.
    pub fn updates_effects_offscreen(&self) -> bool {
        self.setting(Setting::EffectsOffscreen) != 0.0
    }

    /// Its `should_update_bones_and_effects_offscreen`, which asks the host to keep it
    /// [seen](crate::Instance::set_seen).
    pub fn updates_bones_offscreen(&self) -> bool {
        self.setting(Setting::BonesAndEffectsOffscreen) != 0.0
    }

    /// Its layers, if it has any.
    pub fn layers(&self) -> Option<&'a LayerStack> {
        self.overlay()?.players.layers.as_ref()
    }

    /// Those of the effects that come from layers, for [`Handlers::dispatch`](crate::layers::Handlers::dispatch).
    pub fn keyframes(&self) -> impl Iterator<Item = Keyframe<'a>> + use<'a> {
        self.layers().into_iter().flat_map(LayerStack::keyframes)
    }

    /// Its attachments, at each of their mounts, [hidden](Worn::is_hidden) or not.
    pub fn worn(&self) -> impl Iterator<Item = Worn<'a>> + Clone + use<'a> {
        let frame = *self;
        let all = self.overlay().map_or(&[][..], |overlay| &overlay.players.attachments);
        all.iter().flat_map(move |EntityAttachment { linked, state }| {
            (0..linked.mounted.mounts().len()).map(move |mount| {
                let skeleton = linked.skeleton_id(mount, state.life_stage());
                state.worn(&linked.mounted, mount, skeleton.map(|id| frame.matrices_of(id)))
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
    /// where there is no [`pose`](Self::pose), and for an attachable, whose bones follow its holder's.
    pub fn local_matrices(&self) -> Option<Vec<Affine3>> {
        let (draw, pose) = self.draws().next().zip(self.pose())?;
        if self.poses.holder_scale().is_some() {
            return None;
        }
        Some(draw.bound_skeleton().local_matrices(pose))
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
        self.draws().find_map(|draw| {
            draw.bound_skeleton()
                .try_locator_matrix(draw.geometry().locator(name)?, draw.matrices())
        })
    }

    /// The controllers that have started, each with its current state: the destination, during a
    /// fade. Those within a current state follow it.
    pub fn states(&self) -> impl Iterator<Item = (&'a Controller, &'a State)> + use<'a> {
        let frame = *self;
        let is_own = move |(own, _): &(&Controller, _)| {
            frame.runtime_states().all(|(taken, _)| taken != own.name())
        };
        self.batch.states(&self.rig.playlist, self.lane).into_iter().filter(is_own)
    }

    /// The name of each controller that a [runtime animation](crate::Instance::play_animation) has made
    /// or has taken over, with that of its state.
    pub fn runtime_states(&self) -> impl Iterator<Item = (&'a str, &'a str)> + Clone + use<'a> {
        self.overlay().into_iter().flat_map(|overlay| overlay.players.runtime.states())
    }

    /// The name of a controller's current state, by the controller's full name.
    pub fn state(&self, controller: &str) -> Option<&'a str> {
        let own = self.states().map(|(known, state)| (known.name(), state.name()));
        let mut all = own.chain(self.runtime_states());
        all.find(|(known, _)| known.eq_ignore_ascii_case(controller)).map(|(_, state)| state)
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

    /// What a variable or a context value holds; `None` if it is unset, or is another rig's.
    pub fn variable(&self, variable: Variable) -> Option<Value<'a>> {
        self.batch.read(variable.0, self.lane)
    }

    /// What a property holds, whatever is supplied for `query.property`. It is `None` for a handle of
    /// another rig, and before the first update unless it was set.
    pub fn property(&self, property: PropertyId) -> Option<Value<'a>> {
        self.batch.property(self.rig, property, self.lane)
    }

    /// Each [property](Self::property) that has a value, as for sending the synced ones to a client.
    pub fn properties(&self) -> impl Iterator<Item = (&'a Property, Value<'a>)> + use<'a> {
        let frame = *self;
        self.rig.properties.iter().filter_map(move |(id, own)| Some((own, frame.property(id)?)))
    }

    /// The answer for another entity that reads a variable of this one through `->`. It is `None` for
    /// a query, and for a variable that is neither public nor the engine's.
    pub fn public_variable(&self, call: &EntityCall<'_>) -> Option<Value<'a>> {
        call.variable().filter(|name| self.rig.publishes(name)).and_then(|_| self.get(call.name()))
    }

    #[inline]
    pub(crate) fn read(&self, value: DrawValue) -> f32 {
        value.or_column(|column| self.batch.value(column, self.lane))
    }

    fn setting(&self, setting: Setting) -> f32 {
        self.read(self.rig.settings[setting as usize])
    }

    #[inline]
    fn overlay(&self) -> Option<&'a Overlay> {
        self.batch.overlay(self.lane)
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
        let fits = |pose: &&Pose| pose.fits(self.rig.skeleton(skeleton));
        self.poses.pose(skeleton).filter(|_| self.is_posed(skeleton)).filter(fits)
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
