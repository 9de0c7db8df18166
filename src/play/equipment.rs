//! The host's calls about what an entity holds and wears.

use bedrock_json::{Diagnostic, quoted};
use bedrock_material::Dyes;
use bedrock_query_api::{EquipmentSlot, ItemId, query};
use molang::Value;

use super::batch::EntityBatch;
use super::batch::equipment::{Item, Look};
use super::inputs::refused;
use crate::codes;
use crate::rig::Compiled;

/// The calls, for a type whose `parts` gives its rig, batch and lane.
macro_rules! equipment_inputs {
    () => {
        /// Puts an item in a slot, by an id such as `minecraft:bow`. Its queries answer for the item, and
        /// its next update chooses the attachable that shows it, if there is one and its file enables
        /// them. Putting in the item that is there changes nothing.
        ///
        /// It fails, changing nothing, for a text that is no id, or an item whose attachable is broken.
        pub fn equip(
            &mut self,
            slot: $crate::EquipmentSlot,
            item: &str,
        ) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            batch.equip(rig, lane, slot, item, $crate::play::equipment::Showing::IfEnabled)
        }

        /// As [`equip`](Self::equip), but the attachable shows whatever the entity's file says.
        pub fn force_equip(
            &mut self,
            slot: $crate::EquipmentSlot,
            item: &str,
        ) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            batch.equip(rig, lane, slot, item, $crate::play::equipment::Showing::Always)
        }

        /// Empties a slot.
        pub fn unequip(&mut self, slot: $crate::EquipmentSlot) {
            let (_, batch, lane) = self.parts();
            batch.unequip(lane, slot);
        }

        /// The item in a slot, to say how it looks. It fails if the slot is empty.
        pub fn item_mut(
            &mut self,
            slot: $crate::EquipmentSlot,
        ) -> Result<$crate::ItemMut<'_>, $crate::Diagnostic> {
            let (_, batch, lane) = self.parts();
            batch.item_mut(lane, slot)
        }

        /// Says whether it is seen through its own eyes. That sets `variable.is_first_person`, which
        /// a player's controllers react to, and its attachables' `context.is_first_person`.
        ///
        /// It fails only if the rig has no room left for Molang names.
        pub fn set_first_person(
            &mut self,
            is_first_person: bool,
        ) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            batch.set_first_person(rig, lane, is_first_person)
        }
    };
}
pub(crate) use equipment_inputs;

/// When an item's attachable shows.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Showing {
    IfEnabled,
    Always,
}

/// An item that an entity holds or wears. What is set here goes when the item does.
#[derive(Debug)]
pub struct ItemMut<'a>(&'a mut Item);

impl ItemMut<'_> {
    /// Sets the colours that its attachable's materials may dye it with, as leather armour's do.
    /// They start white. The game's undyed leather is `A06540`.
    pub fn set_dyes(&mut self, dyes: Dyes) {
        self.0.look.dyes = dyes;
        self.0.attachable.iter_mut().for_each(|attachable| attachable.batch.dyes = [dyes]);
    }

    /// Sets a variable of its attachable, such as `variable.is_enchanted`.
    ///
    /// It fails for any other kind of name, since an attachable's queries are its holder's.
    pub fn set_variable<'v>(
        &mut self,
        name: &str,
        value: impl Into<Value<'v>>,
    ) -> Result<(), Diagnostic> {
        let (name, value) = (crate::names::full_name(name), value.into());
        if !name.starts_with("variable.") {
            let message = format!("{} is not a variable", quoted(&name));
            return Err(Diagnostic::new(codes::BAD_ARGUMENT, message));
        }
        if let Some(attachable) = &mut self.0.attachable {
            attachable.settled = None;
            return attachable.batch.state.set(&name, value).map_err(refused);
        }
        let (mut state, waiting) = (molang::Compiler::new().state(), &mut self.0.look.variables);
        waiting.iter().for_each(|earlier| _ = state.restore(earlier));
        state.set(&name, value).map_err(refused)?;
        *waiting = Some(state.save());
        Ok(())
    }
}

impl<const N: usize> EntityBatch<N> {
    pub fn equip(
        &mut self,
        rig: &Compiled,
        lane: usize,
        slot: EquipmentSlot,
        item: &str,
        showing: Showing,
    ) -> Result<(), Diagnostic> {
        let is_forced = showing == Showing::Always;
        let is_there = |id: &str| {
            self.item(lane, slot)
                .is_some_and(|own| own.look.id.as_str() == id && own.look.is_forced == is_forced)
        };
        // A host may say the same in every frame, which should not allocate.
        if is_there(item) {
            return Ok(());
        }
        let id: ItemId = item.parse().map_err(|error: molang::Error| {
            Diagnostic::new(codes::BAD_ARGUMENT, format!("{} is no item", quoted(item)))
                .with_hint(error.message())
        })?;
        if is_there(id.as_str()) {
            return Ok(());
        }
        let candidates = Some(rig.candidates(&id)?);
        slot.set_item(&mut self.state, lane, Some(&id)).map_err(refused)?;
        let look = Look { id, is_forced, dyes: Dyes::default(), variables: None };
        self.overlay(rig, lane)
            .equipment
            .replace(slot, Some(Item { look, candidates, attachable: None }));
        self.equipped.set(lane, true);
        Ok(())
    }

    pub fn unequip(&mut self, lane: usize, slot: EquipmentSlot) {
        let filled = self.item(lane, slot).is_some();
        if let Some(overlay) = self.overlays[lane].as_mut().filter(|_| filled) {
            overlay.equipment.replace(slot, None);
            // The lane is the state's own, so this cannot fail.
            _ = slot.set_item(&mut self.state, lane, None);
        }
    }

    pub fn item_mut(
        &mut self,
        lane: usize,
        slot: EquipmentSlot,
    ) -> Result<ItemMut<'_>, Diagnostic> {
        let overlay = self.overlays[lane].as_mut();
        let item =
            overlay.and_then(|overlay| overlay.equipment.items[slot as usize].as_deref_mut());
        let is_empty =
            || Diagnostic::new(codes::BAD_ARGUMENT, format!("the slot `{slot}` is empty"));
        item.map(ItemMut).ok_or_else(is_empty)
    }

    pub fn set_first_person(
        &mut self,
        rig: &Compiled,
        lane: usize,
        is_first: bool,
    ) -> Result<(), Diagnostic> {
        if is_first || !self.motion.is_unused() {
            super::motion::change(rig, &mut self.motion, |own| {
                own.set_view_constants(lane, is_first)
            })?;
        }
        rig.bindings
            .set(&mut self.state, lane, query::IS_FIRST_PERSON, is_first)
            .map_err(refused)?;
        self.state.entity_mut(lane).set("variable.is_first_person", is_first).map_err(refused)
    }

    fn item(&self, lane: usize, slot: EquipmentSlot) -> Option<&Item> {
        self.overlays[lane].as_ref()?.equipment.items[slot as usize].as_deref()
    }
}
