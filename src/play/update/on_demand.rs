//! Posing an entity between updates. The posing phases run on a copy of it, so that what their
//! Molang assigns or draws is thrown away.

use bedrock_query_api::query;
use molang::Lanes;
use molang::time::Seconds;

use super::advance::ALLOWANCE;
use super::{Update, UpdateInputs};
use crate::play::batch::EntityBatch;
use crate::play::batch::poses::OwnPoses;
use crate::play::host::{QuerySource, Role};
use crate::play::workspace::with_single_scratch;
use crate::rig::Compiled;
use crate::{Member, Rig};

/// Room for those copies, which serves any number of entities of one rig.
#[derive(Clone, Debug)]
pub(crate) struct Poser {
    rig: Rig,
    entity: EntityBatch<1>,
    /// One for each rig that they have held.
    attachables: Vec<(Rig, EntityBatch<1>)>,
}

impl Poser {
    pub fn new(rig: &Rig) -> Self {
        Self { rig: rig.clone(), entity: EntityBatch::new(&rig.0), attachables: Vec::new() }
    }

    /// Poses a lane as its last update would have if it had been seen. The matrices of the rig's
    /// skeletons go to `poses`, and those of skins and equipment to their usual places.
    pub fn pose<const N: usize>(
        &mut self,
        (batch, lane): (&mut EntityBatch<N>, usize),
        (queries, member): (&dyn QuerySource, Option<Member>),
        poses: &mut OwnPoses,
    ) {
        let Self { rig: Rig(rig), entity, attachables } = self;
        // The overlay is lent and not copied. Of all its parts, only the layers remember a pose.
        let overlay = batch.overlays[lane].take();
        let layers = overlay.as_ref().and_then(|overlay| overlay.players.layers.clone());
        entity.copy_to_pose(rig, batch, lane);
        entity.overlays = [overlay];

        let step = rig.bindings.slot(query::DELTA_TIME).map(|slot| entity.state.column(slot)[0]);
        let inputs = UpdateInputs {
            rig,
            role: Role::Entity,
            dt: step.map_or(Seconds::ZERO, Seconds::from),
            lanes: Lanes::first(1),
            queries,
            members: member.as_slice(),
        };
        with_single_scratch(|scratch| {
            let mut update = Update::new(entity, inputs, Some(Lanes::NONE), scratch, poses);
            update.choose_geometries();
            update.pose_entity();
            update.pose_equipment(attachables);
        });

        batch.overlays[lane] = entity.overlays[0].take();
        if let Some(overlay) = &mut batch.overlays[lane] {
            overlay.players.layers = layers;
        }
        batch.note_posed(lane, entity);
    }
}

impl Update<'_, OwnPoses, 1> {
    fn pose_equipment(&mut self, copies: &mut Vec<(Rig, EntityBatch<1>)>) {
        let Some(overlay) = &mut self.batch.overlays[0] else { return };
        let mut equipment = std::mem::take(&mut overlay.equipment);
        self.for_attachables(0, &mut equipment, |attachable, inputs, holding, scratch| {
            let rig = &attachable.held.rig;
            let known = copies.iter().position(|(own, _)| own.address() == rig.address());
            let position = known.unwrap_or_else(|| {
                copies.push((rig.clone(), EntityBatch::new(&rig.0)));
                copies.len() - 1
            });
            let copy = &mut copies[position].1;
            copy.copy_to_pose(&rig.0, &attachable.batch, 0);
            attachable.pose_as(copy, inputs, holding, scratch);
            attachable.batch.note_posed(0, copy);
        });
        self.batch.overlay(self.inputs.rig, 0).equipment = equipment;
    }
}

impl EntityBatch<1> {
    /// Becomes a copy of a lane that is seen, and has just chosen its draws.
    fn copy_to_pose<const N: usize>(&mut self, rig: &Compiled, from: &EntityBatch<N>, lane: usize) {
        self.copy_lane(0, from, lane);
        self.state.set_allowance(ALLOWANCE);
        (self.unseen, self.output.undrawn) = (Lanes::NONE, Lanes::NONE);
        self.output.posed.fill(Lanes::NONE);
        for (.., skeleton) in from.output.draws(rig, lane) {
            self.output.posed[skeleton.index()].set(0, true);
        }
    }
}

impl<const N: usize> EntityBatch<N> {
    /// Gives a lane the matrices that were written for its copy.
    fn note_posed(&mut self, lane: usize, copy: &EntityBatch<1>) {
        for (own, copied) in self.output.posed.iter_mut().zip(&copy.output.posed) {
            own.set(lane, copied.any());
        }
        self.output.undrawn.set(lane, copy.output.undrawn.any());
    }
}
