//! What one entity holds and wears.

use std::sync::Arc;

use bedrock_anim::glam::Vec3;
use bedrock_anim::{BoneBindings, Emitter, Geometry};
use bedrock_material::Dyes;
use bedrock_query_api::internal::HOLDER;
use bedrock_query_api::{EquipmentSlot, ItemId};
use molang::{SavedState, Value};

use super::EntityBatch;
use super::poses::OwnPoses;
use crate::rig::Compiled;
use crate::rig::equipment::{Candidate, HeldRig};

#[derive(Clone, Debug, Default)]
pub(crate) struct Equipment {
    pub items: [Option<Box<Item>>; EquipmentSlot::ALL.len()],
    /// Whether some item's attachable is yet to be chosen.
    pub has_new_items: bool,
    /// The emitters of what was taken off, for the next update to list.
    pub ended: Vec<Emitter>,
}

#[derive(Clone, Debug)]
pub(crate) struct Item {
    pub look: Look,
    /// `None` once the choice among them is made.
    pub candidates: Option<Arc<[Candidate]>>,
    pub attachable: Option<Attachable>,
}

/// All that the host says of an item.
#[derive(Clone, Debug)]
pub(crate) struct Look {
    pub id: ItemId,
    pub is_forced: bool,
    pub dyes: Dyes,
    /// What is set on the attachable when that is made.
    pub variables: Option<SavedState>,
}

/// An attachable that is playing.
#[derive(Clone, Debug)]
pub(crate) struct Attachable {
    pub held: Arc<HeldRig>,
    pub batch: EntityBatch<1>,
    pub poses: OwnPoses,
    /// For each of its geometries.
    pub bindings: Box<[BoneBindings]>,
    /// Those of [`HeldRig::engine_variables`] in this update.
    pub engine_values: Box<[f32]>,
    pub holder_scale: Vec3,
    /// Set while its draws and poses need no update, because nothing that they follow from has changed.
    pub settled: Option<Settled>,
}

/// What a [timeless](HeldRig::is_timeless) attachable was last posed for.
#[derive(Clone, Debug)]
pub(crate) struct Settled {
    pub holder: Geometry,
    pub is_first_person: bool,
}

impl Equipment {
    pub fn is_empty(&self) -> bool {
        self.ended.is_empty() && self.items.iter().all(Option::is_none)
    }

    #[inline]
    pub fn attachable(&self, slot: EquipmentSlot) -> Option<&Attachable> {
        self.items[slot as usize].as_ref()?.attachable.as_ref()
    }

    pub fn attachables(&self) -> impl Iterator<Item = (EquipmentSlot, &Attachable)> + Clone {
        EquipmentSlot::ALL.into_iter().filter_map(|slot| Some((slot, self.attachable(slot)?)))
    }

    pub fn attachables_mut(&mut self) -> impl Iterator<Item = (EquipmentSlot, &mut Attachable)> {
        let items = EquipmentSlot::ALL.into_iter().zip(&mut self.items);
        items.filter_map(|(slot, item)| Some((slot, item.as_mut()?.attachable.as_mut()?)))
    }

    /// Puts an item in a slot, or empties it. The emitters of what was there end.
    pub fn replace(&mut self, slot: EquipmentSlot, item: Option<Item>) {
        self.has_new_items |= item.is_some();
        let old = std::mem::replace(&mut self.items[slot as usize], item.map(Box::new));
        if let Some(Attachable { held, batch, .. }) = old.and_then(|old| old.attachable) {
            self.ended.extend(batch.player.running_emitters(&held.rig.0.playlist, 0));
        }
    }
}

impl Attachable {
    /// One that has not played yet.
    pub fn new(held: &Arc<HeldRig>, slot: EquipmentSlot, look: &Look, holder: &Compiled) -> Self {
        let rig = &*held.rig.0;
        let mut batch = EntityBatch::<1>::new(rig);
        batch.dyes = [look.dyes];
        // The names were checked when they were given.
        look.variables.iter().for_each(|variables| _ = batch.state.restore(variables));

        let bindings =
            rig.own_skeletons().iter().map(|own| BoneBindings::new(own, &held.no_holder));
        let mut new = Self {
            batch,
            poses: OwnPoses::new(rig),
            bindings: bindings.collect(),
            engine_values: vec![0.0; held.engine_variables.len()].into(),
            holder_scale: Vec3::ONE,
            settled: None,
            held: held.clone(),
        };
        new.set_context(slot, holder);
        new
    }

    pub fn set_context(&mut self, slot: EquipmentSlot, holder: &Compiled) {
        for (&own, value) in self.held.own_context.iter().zip(context_values(slot, false, holder)) {
            // The slots are the state's own, so this cannot fail.
            _ = self.batch.state.write(own, value);
        }
    }

    pub fn seed(&mut self, slot: EquipmentSlot, holder_seed: u64) {
        self.batch.state.set_seed(holder_seed ^ (slot as u64 + 1) << 56);
    }
}

/// The values of [`ATTACHABLE_CONTEXT`](bedrock_query_api::internal::ATTACHABLE_CONTEXT).
pub(crate) fn context_values(
    slot: EquipmentSlot,
    is_first_person: bool,
    holder: &Compiled,
) -> [Value<'_>; 4] {
    [slot.name().into(), is_first_person.into(), HOLDER.into(), holder.entity.identifier().into()]
}
