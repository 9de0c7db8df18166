//! A holder's part in playing its equipment: it chooses the attachables, runs their `parent_setup`,
//! and updates each after itself.

use std::sync::Arc;

use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::Scratch;
use bedrock_query_api::EquipmentSlot;
use molang::{Lanes, State};

use super::attachable::Holding;
use super::{Update, UpdateInputs, row};
use crate::definitions::Setting;
use crate::play::batch::equipment::{Attachable, Equipment, context_values};
use crate::play::batch::skin::{default_geometry, default_skin, skin_for};
use crate::play::batch::{EntityBatch, Overlay, Overlays};
use crate::play::host::{RigHost, Role};
use crate::play::target::PoseTarget;
use crate::rig::SkeletonId;
use crate::rig::equipment::{Candidate, HeldRig, HolderProgram};

impl<T: PoseTarget<N>, const N: usize> Update<'_, T, N> {
    /// Chooses the attachable of each item that was equipped since the last update.
    #[inline(never)]
    pub(super) fn choose_attachables(&mut self) {
        let (rig, EntityBatch { state, overlays, equipped, .. }) =
            (self.inputs.rig, &mut *self.batch);
        for lane in (self.inputs.lanes & *equipped).iter() {
            let Some(Overlay { equipment, skins, .. }) = overlays[lane].as_deref_mut() else {
                continue;
            };
            if !std::mem::take(&mut equipment.has_new_items) {
                continue;
            }
            let skin_of = &|_| default_geometry(skins);
            let host = RigHost {
                role: Role::HoldersState,
                skin_of,
                ..self.inputs.host(0, SkeletonId::FIRST)
            };
            for (slot, item) in EquipmentSlot::ALL.into_iter().zip(&mut equipment.items) {
                let Some(item) = item else { continue };
                let Some(candidates) = item.candidates.take() else { continue };
                let holds = |Candidate { condition, held }: &&Candidate| {
                    condition.as_ref().is_none_or(|condition| {
                        run_on_holder(condition, (held, slot), Lanes::only(lane), state, &host)
                            [lane]
                            != 0.0
                    })
                };
                let Some(Candidate { held, .. }) = candidates.iter().find(holds) else { continue };
                _ = slot.mark_attachable(state, lane);
                if item.look.is_forced || rig.entity.shows_attachable_in(slot) {
                    let attachable =
                        item.attachable.insert(Attachable::new(held, slot, &item.look, rig));
                    attachable.seed(slot, state.entity(lane).derive_seed());
                }
            }
        }
    }

    /// Updates each attachable whole, and places it on the matrices of its holder.
    #[inline(never)]
    pub(super) fn update_equipment(&mut self) {
        for lane in (self.inputs.lanes & self.batch.equipped).iter() {
            let Some(overlay) = &mut self.batch.overlays[lane] else { continue };
            let mut equipment = std::mem::take(&mut overlay.equipment);
            equipment
                .ended
                .drain(..)
                .for_each(|emitter| self.batch.output.effects.stop(lane, emitter));
            self.read_engine_variables(lane, &mut equipment);
            self.for_attachables(lane, &mut equipment, Attachable::update);
            self.batch.equipped.set(lane, !equipment.is_empty());
            self.batch.overlay(self.inputs.rig, lane).equipment = equipment;
        }
    }

    fn read_engine_variables(&mut self, lane: usize, equipment: &mut Equipment) {
        let host = self.inputs.host(0, SkeletonId::FIRST);
        for (_, Attachable { held, engine_values, .. }) in equipment.attachables_mut() {
            for ((_, program), value) in held.engine_variables.iter().zip(engine_values) {
                let mut column = [0.0; N];
                program.run_with(&mut self.batch.state, Lanes::only(lane), &host, &mut column);
                *value = column[lane];
            }
        }
    }

    /// Runs `play` on each attachable of a lane, with what it needs of its holder.
    pub(super) fn for_attachables(
        &mut self,
        lane: usize,
        equipment: &mut Equipment,
        mut play: impl FnMut(&mut Attachable, UpdateInputs<'_>, Holding<'_, N>, &mut Scratch),
    ) {
        let (rig, EntityBatch { state, overlays, output, unseen, .. }) =
            (self.inputs.rig, &mut *self.batch);
        let skins = overlays[lane].as_ref().map_or(&[][..], |overlay| &overlay.skins);
        let first_draw = output.draws(rig, lane).next();
        let skin = first_draw.map_or(default_skin(skins), |(_, id, _)| skin_for(skins, id));
        let own = first_draw.map(|(.., skeleton)| skeleton).or(rig.own_skeleton_ids().next());
        let (geometry, matrices): (Option<&Geometry>, &[Affine3]) = match (skin, own) {
            (Some((_, skin)), _) => (Some(skin.linked.skeleton.geometry()), &skin.posed.matrices),
            (None, Some(id)) if output.posed[id.index()].contains(lane) => {
                (Some(rig.skeleton(id).geometry()), row(self.target, rig, id, lane))
            }
            (None, Some(id)) => (Some(rig.skeleton(id).geometry()), &[]),
            (None, None) => (None, &[]),
        };
        let scale = output.scale(rig, lane);
        let hides_hands = output.read(rig.settings[Setting::HideHeldItems as usize], lane) != 0.0;
        let members = self.inputs.members.get(lane..).unwrap_or_default();
        T::with_single_scratch(self.scratch, |scratch| {
            for (slot, attachable) in equipment.attachables_mut() {
                let holding = Holding {
                    entity: state.entity(lane),
                    geometry,
                    matrices,
                    is_seen: !unseen.contains(lane),
                    is_hidden: hides_hands && slot.is_hand(),
                    emitter_count: output.effects.emitter_count(lane),
                };
                attachable.holder_scale = scale;
                let inputs = UpdateInputs { members, lanes: Lanes::first(1), ..self.inputs };
                play(attachable, inputs, holding, scratch);
                if attachable.held.rig.0.library.has_particles() {
                    let own = &attachable.batch.output.effects;
                    output.effects.set_emitter_count(lane, own.emitter_count(0));
                    own.stopped().for_each(|(_, emitter)| output.effects.stop(lane, emitter));
                }
            }
        });
    }
}

/// Runs the `parent_setup` of each attachable, for all the lanes that have it in one slot at once.
#[inline(never)]
pub(super) fn run_parent_setups<const N: usize>(
    overlays: &Overlays<N>,
    lanes: Lanes,
    state: &mut State<N>,
    host: RigHost<'_>,
) {
    let host = RigHost { role: Role::HoldersState, ..host };
    for slot in EquipmentSlot::ALL {
        let held = |lane: usize| Some(&overlays[lane].as_ref()?.equipment.attachable(slot)?.held);
        let mut left = lanes;
        while let Some(lane) = left.iter().next() {
            left.set(lane, false);
            let Some((own, script)) =
                held(lane).and_then(|own| Some((own, own.parent_setup.as_ref()?)))
            else {
                continue;
            };
            let alike =
                left.iter().filter(|&other| held(other).is_some_and(|its| Arc::ptr_eq(its, own)));
            let group = Lanes::only(lane) | alike.collect();
            run_on_holder(script, (own, slot), group, state, &host);
            left -= group;
        }
    }
}

/// Runs an attachable's Molang on the state of its holder, which has its context meanwhile.
fn run_on_holder<const N: usize>(
    HolderProgram { program, reads_context }: &HolderProgram,
    (held, slot): (&HeldRig, EquipmentSlot),
    lanes: Lanes,
    state: &mut State<N>,
    host: &RigHost<'_>,
) -> [f32; N] {
    let context = held.holder_context;
    let lent = if *reads_context { &context.slots[..] } else { &[] };
    lent.iter().for_each(|&[own, spare]| state.move_value(own, spare));
    for lane in lanes.iter().filter(|_| *reads_context) {
        let is_first_person = state.column(context.view)[lane] != 0.0;
        for (&[own, _], value) in lent.iter().zip(context_values(slot, is_first_person, host.rig)) {
            _ = state.entity_mut(lane).write(own, value);
        }
    }
    let mut output = [0.0; N];
    program.run_with(state, lanes, host, &mut output);
    lent.iter().for_each(|&[own, spare]| state.move_value(spare, own));
    output
}
