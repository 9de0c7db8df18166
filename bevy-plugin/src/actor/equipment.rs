//! What a creature holds and wears.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use blockrig::{Diagnostic, Dyes, EquipmentSlot};

use super::applied::Appearance;
use crate::Playback;
use crate::report::LogOnce;

/// The items in a creature's slots, and whether it is seen through its own eyes.
///
/// An item is drawn by its pack's attachable, if it has one. Either way it answers the item queries.
/// Changing one slot leaves the creature and its other items playing as they were. An id that is
/// malformed, or whose attachable is broken, is logged once, and its slot keeps what it had.
///
/// ```
/// use bevy_blockrig::prelude::*;
///
/// let mut equipment = Equipment::default().with(EquipmentSlot::Head, "minecraft:iron_helmet");
/// equipment.set(EquipmentSlot::MainHand, "minecraft:bow");
/// equipment.unset(EquipmentSlot::Head);
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct Equipment {
    items: BTreeMap<EquipmentSlot, Item>,
    is_first_person: bool,
}

/// An item in a slot of [`Equipment`]. A plain id converts to one.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Item {
    id: Box<str>,
    dyes: Dyes,
    is_forced: bool,
}

impl Equipment {
    /// The same, with an item in a slot.
    #[must_use]
    pub fn with(mut self, slot: EquipmentSlot, item: impl Into<Item>) -> Self {
        self.set(slot, item);
        self
    }

    /// The same, seen through its own eyes or from outside.
    #[must_use]
    pub fn with_first_person(self, is_first_person: bool) -> Self {
        Self { is_first_person, ..self }
    }

    /// Puts an item in a slot.
    pub fn set(&mut self, slot: EquipmentSlot, item: impl Into<Item>) {
        self.items.insert(slot, item.into());
    }

    /// Empties a slot, and gives what was there.
    pub fn unset(&mut self, slot: EquipmentSlot) -> Option<Item> {
        self.items.remove(&slot)
    }

    /// The item in a slot.
    pub fn get(&self, slot: EquipmentSlot) -> Option<&Item> {
        self.items.get(&slot)
    }

    /// Says whether it is seen through its own eyes. Its pack reacts to that, and its armour is then
    /// not drawn.
    pub fn set_first_person(&mut self, is_first_person: bool) {
        self.is_first_person = is_first_person;
    }

    /// Whether it is seen through its own eyes.
    pub fn is_first_person(&self) -> bool {
        self.is_first_person
    }
}

impl Item {
    /// The item of an id such as `minecraft:bow`.
    pub fn new(id: &str) -> Self {
        Self { id: id.into(), dyes: Dyes::default(), is_forced: false }
    }

    /// The same, in the colours that its materials may dye it with, as leather armour's do.
    pub fn with_dyes(self, dyes: Dyes) -> Self {
        Self { dyes, ..self }
    }

    /// The same, shown even on a creature whose file does not enable attachables.
    pub fn forced(self) -> Self {
        Self { is_forced: true, ..self }
    }

    /// Its id, as it was given.
    pub fn id(&self) -> &str {
        &self.id
    }

    fn put_in(&self, slot: EquipmentSlot, playback: &mut Playback) -> Result<(), Diagnostic> {
        // An attachable is chosen only on equipping, and a reload may have brought one.
        if playback.is_new() && playback.frame().attachable(slot).is_none() {
            playback.unequip(slot);
        }
        if self.is_forced {
            playback.force_equip(slot, &self.id)?;
        } else {
            playback.equip(slot, &self.id)?;
        }
        playback.item_mut(slot).map(|mut item| item.set_dyes(self.dyes))
    }
}

impl From<&str> for Item {
    fn from(id: &str) -> Self {
        Self::new(id)
    }
}

impl Appearance for Equipment {
    fn apply(&self, before: &Self, playback: &mut Playback, errors: &LogOnce) {
        for &slot in before.items.keys().filter(|slot| !self.items.contains_key(slot)) {
            playback.unequip(slot);
        }
        for (&slot, item) in &self.items {
            errors.check(item.put_in(slot, playback));
        }
        if self.is_first_person || before.is_first_person {
            errors.check(playback.set_first_person(self.is_first_person));
        }
    }
}
