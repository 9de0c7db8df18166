//! Copying values by name between the states of two compilers.

use super::entity::Entity;
use super::entity_mut::EntityMut;
use super::layout::{Input, Layout};
use super::overflow::NamedValue;
use super::slot::Slot;
use super::state::State;
use super::tag::{Raw, Tag};
use crate::name::{Family, Name};
use crate::{Error, Value};

/// Gives the states of one compiler the values that an entity of another holds under the same names.
#[derive(Debug)]
pub struct Mirror(Box<[Pairing]>);

#[derive(Debug)]
pub(super) struct Pairing {
    /// Its value is unused.
    name: NamedValue,
    pub own: Slot,
    /// `None` if the name has to be looked up each time.
    source: Option<Slot>,
    /// The source's default, where that is not the same as the own.
    default: Option<Value<'static>>,
    pub is_assigned: bool,
}

/// Which names a [`Mirror`] may add to the compiler that it reads from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NewSlots {
    /// Every name, with its constant keys.
    All,
    /// Only those that its environment declares, perhaps under an axis, so that no text can make it grow without bound.
    Declared,
}

impl Mirror {
    /// Pairs the `wanted` names that the programs of `own` read. `slot_of` makes the slot of a name
    /// in the source's compiler.
    pub(crate) fn new(
        own: &Layout,
        wanted: impl Fn(&str) -> bool,
        new_slots: NewSlots,
        mut slot_of: impl FnMut(&Name<'_>) -> Result<(Slot, Option<Value<'static>>), Error>,
    ) -> Result<Self, Error> {
        let is_wanted = |input: &&Input| {
            input.is_read
                && input.family != Family::This
                && wanted(&input.family.spell(&input.root))
        };
        let mut pairings = Vec::new();
        for input in own.inputs.iter().filter(is_wanted) {
            let keyed = input.keyed.iter().map(|&(key, slot)| (Some(own.constant(key)), slot));
            for (key, slot) in keyed.chain([(None, input.slot)]) {
                let own_default = input.default.map(|default| own.constant(default));
                let is_declared = input.declaration.is_some() && key.as_ref().is_none_or(is_axis);
                let name = input.name(key);
                let (source, default) = if new_slots == NewSlots::All || is_declared {
                    slot_of(&name).map(|(slot, default)| (Some(slot), default))?
                } else {
                    (None, None)
                };
                pairings.push(Pairing {
                    name: NamedValue::new(&name),
                    own: slot,
                    source,
                    default: default.filter(|default| Some(default) != own_default.as_ref()),
                    is_assigned: input.is_assigned,
                });
            }
        }
        Ok(Self(pairings.into()))
    }

    /// Makes each paired name of `to` hold what it holds in `from`, or be unset if it is there. It says
    /// whether that may have changed any.
    #[inline]
    pub fn copy<const N: usize>(&self, from: Entity<'_, N>, to: &mut State) -> bool {
        let (view, mut to, mut has_changed) = (from.view(), to.entity_mut(0), false);
        let bits = |to: &EntityMut<'_>, slot: Slot| {
            let Raw { number, tag } = to.as_ref().view().raw(slot.cells());
            [number.to_bits(), tag.0.to_bits()]
        };
        for pairing in &self.0 {
            let (slot, before) = (pairing.source_slot(from), bits(&to, pairing.own));
            let has_members = to.as_ref().view().struct_in(pairing.own).is_some()
                || slot.is_some_and(|slot| view.struct_in(slot).is_some());
            match slot.map_or(Raw::UNSET, |slot| view.raw(slot.cells())) {
                _ if has_members => {
                    pairing.copy_slowly(slot, from, &mut to);
                    has_changed = true;
                }
                raw @ Raw { tag: Tag::NUMBER, .. } => to.put(pairing.own.cells(), raw),
                Raw { tag: Tag::UNSET, .. } if slot.is_some() && pairing.default.is_none() => {
                    to.reset(pairing.own);
                }
                _ => {
                    pairing.copy_slowly(slot, from, &mut to);
                    // Another value may lie where the last did, unless it is a number or unset.
                    let tag = to.as_ref().view().raw(pairing.own.cells()).tag;
                    has_changed |= !matches!(tag, Tag::NUMBER | Tag::UNSET) && !tag.is_derived();
                }
            }
            has_changed |= bits(&to, pairing.own) != before;
        }
        has_changed
    }

    /// Whether it writes a slot.
    pub fn writes(&self, slot: Slot) -> bool {
        self.0.iter().any(|pairing| pairing.own == slot)
    }

    pub(super) fn pairings(&self) -> &[Pairing] {
        &self.0
    }
}

impl Pairing {
    pub fn name(&self) -> Name<'_> {
        self.name.name()
    }

    /// A state that has not caught up with a slot still keeps the value by name.
    #[inline]
    pub fn source_slot<const N: usize>(&self, source: Entity<'_, N>) -> Option<Slot> {
        match self.source {
            Some(slot) => (usize::from(slot.number) < source.state.cells.len()).then_some(slot),
            None => source.layout().slot_of(&self.name()),
        }
    }

    #[inline(never)]
    fn copy_slowly<const N: usize>(
        &self,
        source: Option<Slot>,
        from: Entity<'_, N>,
        to: &mut EntityMut<'_>,
    ) {
        if let Some(source) = source.filter(|&source| from.view().holds(source)) {
            return to.adopt_value(self.own, from.view(), source);
        }
        let name = self.name();
        let unslotted = from.unslotted().iter().find(|own| own.is(&name)).map(|own| &own.value);
        match unslotted.or(self.default.as_ref()) {
            Some(value) => {
                let raw = to.import(value);
                to.put_in_slot(self.own, raw);
            }
            None => to.reset(self.own),
        }
    }
}

fn is_axis(key: &Value<'_>) -> bool {
    matches!(key, Value::Number(0.0 | 1.0 | 2.0))
}
