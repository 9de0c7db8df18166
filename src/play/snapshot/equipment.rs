//! What one entity holds and wears.

use std::num::NonZeroU32;

use bedrock_anim::Emitter;
use bedrock_json::{Diagnostics, quoted};
use bedrock_query_api::EquipmentSlot;
use molang::SavedState;
use molang::internal::stored::List;
use serde::{Deserialize, Serialize};

use super::{SavedDyes, SavedPlayback, lost};
use crate::play::batch::equipment::{Attachable, Equipment, Item, Look};
use crate::rig::Compiled;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct SavedEquipment {
    items: List<SavedItem, 64>,
    /// Those of what was taken off, for the next update to list.
    ended_emitters: List<NonZeroU32, 65_536>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedItem {
    slot: Box<str>,
    id: Box<str>,
    is_forced: bool,
    dyes: SavedDyes,
    /// What is set on its attachable when that is made.
    variables: Option<SavedState>,
    /// Whether its attachable is yet to be chosen.
    is_new: bool,
    /// With its identifier.
    attachable: Option<(Box<str>, SavedPlayback)>,
}

impl SavedEquipment {
    pub fn new(equipment: &Equipment) -> Self {
        let items = EquipmentSlot::ALL.into_iter().zip(&equipment.items);
        let items = items.filter_map(|(slot, item)| Some(SavedItem::new(slot, item.as_ref()?)));
        let ended = equipment.ended.iter().filter_map(|emitter| NonZeroU32::new(emitter.get()));
        Self { items: items.collect(), ended_emitters: ended.collect() }
    }

    pub fn restore(&self, rig: &Compiled, losses: &mut Diagnostics) -> Equipment {
        let mut equipment = Equipment::default();
        for saved in self.items.iter() {
            let is_free = |&slot: &EquipmentSlot| equipment.items[slot as usize].is_none();
            let slot = EquipmentSlot::named(&saved.slot).filter(is_free);
            match slot.and_then(|slot| Some((slot, saved.restore(slot, rig, losses)?))) {
                Some((slot, item)) => equipment.replace(slot, Some(item)),
                None => {
                    let (id, slot) = (quoted(&saved.id), quoted(&saved.slot));
                    losses.push(lost(format!("{id} cannot be put in the slot {slot}")));
                }
            }
        }
        let ended = self.ended_emitters.iter().map(|number| Emitter::after(number.get() - 1));
        equipment.ended.extend(ended);
        // An update sorts them as it lists them, which is quick only if they are in order.
        equipment.ended.sort_unstable();
        equipment
    }
}

impl SavedItem {
    fn new(slot: EquipmentSlot, Item { look, candidates, attachable }: &Item) -> Self {
        let save = |Attachable { held, batch, .. }: &Attachable| {
            (held.rig.identifier().into(), SavedPlayback::new(batch, &held.rig.0, 0))
        };
        Self {
            slot: slot.name().into(),
            id: look.id.as_str().into(),
            is_forced: look.is_forced,
            dyes: look.dyes.into(),
            variables: look.variables.clone(),
            is_new: candidates.is_some(),
            attachable: attachable.as_ref().map(save),
        }
    }

    /// `None` if its id is none. If its attachable is gone, the next update chooses another.
    fn restore(
        &self,
        slot: EquipmentSlot,
        rig: &Compiled,
        losses: &mut Diagnostics,
    ) -> Option<Item> {
        let look = Look {
            id: self.id.parse().ok()?,
            is_forced: self.is_forced,
            dyes: self.dyes.into(),
            variables: self.variables.clone(),
        };
        let candidates = rig.candidates(&look.id).unwrap_or_else(|error| {
            losses.push(lost(format!("{} is not shown: {}", quoted(&self.id), error.message())));
            Default::default()
        });
        let attachable = self.attachable.as_ref().and_then(|(identifier, playback)| {
            let mut all = candidates.iter().map(|candidate| &candidate.held);
            let Some(held) =
                all.find(|held| held.rig.identifier().eq_ignore_ascii_case(identifier))
            else {
                let (identifier, id) = (quoted(identifier), quoted(&self.id));
                losses.push(lost(format!("{identifier} no longer shows {id}")));
                return None;
            };
            let mut attachable = Attachable::new(held, slot, &look, rig);
            losses.extend(playback.restore(&mut attachable.batch, &held.rig.0, 0));
            attachable.set_context(slot, rig);
            Some(attachable)
        });
        let must_choose = self.is_new || (self.attachable.is_some() && attachable.is_none());
        Some(Item { look, candidates: must_choose.then_some(candidates), attachable })
    }
}
