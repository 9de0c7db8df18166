//! What a scenario can tell its entity before a frame.

use bedrock_json::{Diagnostic, Place};
use molang::Value;

use super::course::{Course, CourseChange};
use crate::{EquipmentSlot, Instance, MotionEvent, RuntimeAnimation, not_found};

#[derive(Clone, Debug)]
pub(super) struct Input {
    pub frame: u32,
    pub action: Action,
    /// `None` if it was given in code.
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    /// An item, or none, for the slot of a name.
    Equip {
        slot: Box<str>,
        item: Option<Box<str>>,
    },
    Motion(CourseChange),
    Event(MotionEvent),
    Property {
        name: Box<str>,
        value: Value<'static>,
    },
    Play(RuntimeAnimation),
    /// A query or a variable, by its full name.
    Set {
        name: String,
        value: Value<'static>,
    },
    /// The full name of a query or a variable whose value is taken back.
    Unset(String),
}

impl Input {
    /// Inputs act by frame, then by kind, and otherwise as they were given.
    pub fn order(&self) -> (u32, u8) {
        let rank = match self.action {
            Action::Equip { .. } => 0,
            Action::Motion(_) => 1,
            Action::Event(_) => 2,
            Action::Property { .. } => 3,
            Action::Play(_) => 4,
            Action::Set { .. } | Action::Unset(_) => 5,
        };
        (self.frame, rank)
    }

    /// It fails, changing nothing, if the instance refuses it.
    pub fn apply(&self, instance: &mut Instance, course: &mut Course) -> Result<(), Diagnostic> {
        let applied = match &self.action {
            Action::Equip { slot, item } => equip(instance, slot, item.as_deref()),
            Action::Property { name, value } => instance.set_property_named(name, value.borrowed()),
            Action::Play(animation) => instance.play_animation(animation),
            Action::Motion(change) => course.change(change, instance),
            Action::Event(event) => course.trigger(*event, instance),
            Action::Unset(name) => instance.unset_named(name),
            Action::Set { name, value } => {
                // Those that fail were reported at the start.
                _ = instance.set_named(name, value.clone());
                Ok(())
            }
        };
        applied.map_err(|error| self.blame(error))
    }

    /// Gives an error this input's place, unless it has one of its own.
    fn blame(&self, error: Diagnostic) -> Diagnostic {
        match &self.place {
            Some(place) if error.place().is_none() => error.with_place(place.clone()),
            _ => error,
        }
    }

    /// The name, if it sets or unsets a query or a variable.
    pub fn name(&self) -> Option<&str> {
        match &self.action {
            Action::Set { name, .. } | Action::Unset(name) => Some(name),
            _ => None,
        }
    }

    /// The name and value, if it sets a query or a variable.
    pub fn assignment(&self) -> Option<(&str, &Value<'static>)> {
        match &self.action {
            Action::Set { name, value } => Some((name, value)),
            _ => None,
        }
    }
}

fn equip(instance: &mut Instance, slot: &str, item: Option<&str>) -> Result<(), Diagnostic> {
    let known = EquipmentSlot::ALL.into_iter().map(EquipmentSlot::name);
    let slot = EquipmentSlot::named(slot).ok_or_else(|| not_found("slot", slot, known))?;
    match item {
        Some(item) => instance.equip(slot, item)?,
        None => instance.unequip(slot),
    }
    Ok(())
}
