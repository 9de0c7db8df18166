//! Taking back what one lane of a state holds under a name, a key or a member.

use super::entity_mut::EntityMut;
use super::heap::Heap;
use super::slot::Slot;
use super::state::State;
use crate::Value;
use crate::name::Name;

impl<const N: usize> EntityMut<'_, N> {
    pub(super) fn unset_named(&mut self, name: Name<'_>) {
        if !name.members.is_empty() {
            self.unset_member(name);
        } else if let Some(input) = self.state.layout.find(name.family, &name.root) {
            self.unset_input(input, name.key);
        } else if let Some(overflow) = &mut self.state.lanes[self.lane].overflow {
            overflow.forget(&name);
        }
    }

    fn unset_member(&mut self, mut name: Name<'_>) {
        if let Some(slot) = self.state.layout.slot_of(&name) {
            return self.remove_member(slot, &name.members);
        }
        let path = std::mem::take(&mut name.members);
        let (owner, member) = path.rsplit_once('.').unwrap_or(("", &path));
        let owner = Name { members: owner.into(), ..name };
        if let Some(Value::Struct(mut members)) =
            self.as_ref().stored(&owner).map(Value::into_owned)
        {
            members.retain(|(known, _)| known != member);
            self.store(&owner, Value::Struct(members));
        }
    }

    /// The struct in `slot` stays one, even when it has lost its last member.
    fn remove_member(&mut self, slot: Slot, path: &str) {
        let (owner, member) = path.rsplit_once('.').unwrap_or(("", path));
        self.with_gathered(slot, |entity, root| {
            let view = entity.as_ref().view();
            let owner = view.member(root, owner);
            if let Some(key) = Heap::class_of(view.heap, &view.layout.symbols, member) {
                entity.state.heap(entity.lane).1.take_member(owner, key);
            }
        });
    }

    /// As [`reset`](Self::reset), for a slot that may be a member's.
    pub(super) fn clear_prepared(&mut self, slot: Slot) {
        let layout = &self.state.layout;
        let input = if layout.members.is_empty() { None } else { layout.input_at(slot) };
        match input.and_then(|input| Some((input, layout.inputs[input].member.clone()?))) {
            Some((input, member)) => {
                self.remove_member(layout.inputs[layout.root_of(input)].slot, &member.path);
            }
            None => self.reset(slot),
        }
    }

    /// Takes back what an input holds under one key, or else under every key and none.
    pub(super) fn unset_input(&mut self, index: usize, key: Option<Value<'_>>) {
        let State { layout, lanes, .. } = &mut *self.state;
        let input = &layout.inputs[index];
        let slot = layout.slot_under(input, key.as_ref());
        let keyed_slots = if key.is_none() { input.keyed.len() } else { 0 };
        if let Some(overflow) = &mut lanes[self.lane].overflow {
            overflow.forget(&input.name(key));
        }
        if let Some(slot) = slot {
            self.reset(slot);
        }
        for position in 0..keyed_slots {
            self.reset(self.state.layout.inputs[index].keyed[position].1);
        }
    }
}
