//! The update of one attachable, after that of its holder.

use std::cell::Cell;

use bedrock_anim::BoneBindings;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::Scratch;
use molang::{Entity, EntityCall, Lanes, Value};

use super::{Update, UpdateInputs};
use crate::play::batch::EntityBatch;
use crate::play::batch::equipment::{Attachable, Settled};
use crate::play::batch::poses::{OwnPoses, Posed};
use crate::play::host::{Holder, Role};
use crate::rig::equipment::HeldRig;
use crate::rig::{Compiled, SkeletonId};

const LANE: Lanes = Lanes::first(1);

/// The holder as it is in this update.
#[derive(Clone, Copy)]
pub(super) struct Holding<'a, const N: usize> {
    pub entity: Entity<'a, N>,
    pub geometry: Option<&'a Geometry>,
    pub matrices: &'a [Affine3],
    pub is_seen: bool,
    /// Whether it hides this attachable, which then plays on with no draws.
    pub is_hidden: bool,
    pub emitter_count: u32,
}

impl<const N: usize> Holding<'_, N> {
    fn shows_it(&self) -> bool {
        self.is_seen && !self.is_hidden && !self.matrices.is_empty()
    }
}

/// Answers an attachable's Molang about its holder.
struct HolderView<'a, const N: usize> {
    holding: Holding<'a, N>,
    rig: &'a Compiled,
    held: &'a HeldRig,
    engine_values: &'a [f32],
    has_been_asked: Cell<bool>,
}

impl<'a, const N: usize> HolderView<'a, N> {
    fn new(
        holding: Holding<'a, N>,
        rig: &'a Compiled,
        held: &'a HeldRig,
        engine_values: &'a [f32],
    ) -> Self {
        Self { holding, rig, held, engine_values, has_been_asked: Cell::new(false) }
    }

    /// The inputs of the attachable's update, from those of its holder's.
    fn own_inputs(&'a self, inputs: UpdateInputs<'a>) -> UpdateInputs<'a> {
        UpdateInputs { rig: &self.held.rig.0, role: Role::Attachable(self), ..inputs }
    }
}

impl<const N: usize> Holder for HolderView<'_, N> {
    fn geometry(&self) -> &Geometry {
        self.holding.geometry.unwrap_or(&self.held.no_holder)
    }

    fn variable(&self, call: &EntityCall<'_>) -> Option<Value<'_>> {
        self.note_question();
        let name = call.variable().filter(|name| self.rig.publishes(name))?;
        self.holding.entity.get(call.name()).or_else(|| {
            let position = self.held.engine_variables.iter().position(|(own, _)| **own == *name)?;
            Some(self.engine_values[position].into())
        })
    }

    fn keyed_query(&self, query: &str, key: Value<'_>) -> Option<Value<'_>> {
        self.note_question();
        self.holding.entity.get_keyed(query, key)
    }

    fn note_question(&self) {
        self.has_been_asked.set(true);
    }
}

impl Attachable {
    /// `inputs` are those of the holder's lane.
    pub(super) fn update<const N: usize>(
        &mut self,
        inputs: UpdateInputs<'_>,
        holding: Holding<'_, N>,
        scratch: &mut Scratch,
    ) {
        let Self { held, batch, poses, bindings, engine_values, settled, .. } = self;
        let view = HolderView::new(holding, inputs.rig, held, engine_values);
        let inputs = view.own_inputs(inputs);
        batch.unseen.set(0, !holding.is_seen);
        if inputs.rig.library.has_particles() {
            batch.output.effects.set_emitter_count(0, holding.emitter_count);
        }
        let mut update = Update::new(batch, inputs, None, scratch, poses);
        update.advance_clocks();

        let state = &mut update.batch.state;
        let has_new_queries = held.queries.copy(holding.entity, state);
        let is_first_person =
            holding.entity.read(held.holder_context.view).is_some_and(|own| own.is_true());
        _ = state.write(held.own_context[1], is_first_person);

        let (holder, shows) = (view.geometry(), holding.shows_it());
        let is_same =
            |last: &Settled| last.holder.is_same(holder) && last.is_first_person == is_first_person;
        if shows && !has_new_queries && settled.as_ref().is_some_and(is_same) {
            return update.follow(holding.matrices, bindings);
        }
        update.play_on(holder, holding.matrices, holding.is_hidden, bindings);
        let can_settle = held.is_timeless && shows && !view.has_been_asked.get();
        *settled = can_settle.then(|| Settled { holder: holder.clone(), is_first_person });
        if can_settle {
            bindings.iter_mut().zip(&poses.0).for_each(|(own, posed)| own.keep(&posed.pose));
        }
    }

    /// Poses `copy` in its place, with no update.
    pub(super) fn pose_as(
        &mut self,
        copy: &mut EntityBatch<1>,
        inputs: UpdateInputs<'_>,
        holding: Holding<'_, 1>,
        scratch: &mut Scratch,
    ) {
        let Self { held, poses, bindings, engine_values, .. } = self;
        let view = HolderView::new(holding, inputs.rig, held, engine_values);
        let inputs = view.own_inputs(inputs);
        let mut update = Update::new(copy, inputs, Some(Lanes::NONE), scratch, poses);
        update.pose_on(view.geometry(), holding.matrices, bindings);
    }
}

impl Update<'_, OwnPoses, 1> {
    /// The rest of an attachable's update, which is the same for a holder of any width.
    fn play_on(
        &mut self,
        holder: &Geometry,
        matrices: &[Affine3],
        is_hidden: bool,
        bindings: &mut [BoneBindings],
    ) {
        self.advance_entity();
        if is_hidden {
            self.batch.output.drawn.fill(Lanes::NONE);
            self.batch.unseen = LANE;
        }
        self.pose_on(holder, matrices, bindings);
    }

    #[inline]
    fn pose_on(&mut self, holder: &Geometry, matrices: &[Affine3], bindings: &mut [BoneBindings]) {
        let to_pose = self.lanes_to_pose();
        for (id, bindings) in self.inputs.rig.own_skeleton_ids().zip(bindings) {
            if (self.batch.output.posed[id.index()] & to_pose).any() {
                self.pose_entries(id, LANE);
            }
            if self.batch.is_posed(id, 0) {
                bindings.set_holder(holder);
                self.bind_bones(id, bindings);
                bindings.set_scale(self.batch.output.scale(self.inputs.rig, 0));
                let Posed { pose, matrices: own } = &mut self.target.0[id.index()];
                let is_placed = self.batch.unseen.is_empty()
                    && bindings.write_matrices(pose, matrices, own).is_ok();
                self.batch.output.posed[id.index()].set(0, is_placed);
            }
        }
    }

    /// Puts the poses of the last update on the holder's new matrices.
    fn follow(&mut self, matrices: &[Affine3], bindings: &[BoneBindings]) {
        let all = bindings.iter().zip(&mut self.target.0).zip(&mut self.batch.output.posed);
        for ((bindings, Posed { pose, matrices: own }), posed) in all {
            posed.set(0, posed.any() && bindings.write_kept_matrices(pose, matrices, own).is_ok());
        }
    }

    /// Evaluates the `binding` of each bone that has one.
    fn bind_bones(&mut self, id: SkeletonId, bindings: &mut BoneBindings) {
        let (rig, host) = (self.inputs.rig, self.inputs.host(0, id));
        for binding in &rig.bone_bindings[id.index()] {
            let name = binding.program.eval_with(&mut self.batch.state, &host);
            if !bindings.bind(binding.bone, name.as_str().unwrap_or_default()) {
                binding.report_miss(rig.skeleton(id).geometry());
            }
        }
    }
}
