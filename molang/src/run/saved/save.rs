//! Saving an entity's values, in one form whichever way they were stored.

use std::collections::HashMap;

use super::{Contents, Entry, Key, MAX_MEMBERS, Namespace, Node, SavedState, Versioned};
use crate::Value;
use crate::name::{Family, Name};
use crate::run::derived::derived_members;
use crate::run::entity::Entity;
use crate::run::heap::Size;
use crate::run::state::State;
use crate::run::tag::{Raw, Tag};
use crate::run::view::View;
use crate::stored::{Exact, Random};

enum Held<'a> {
    InSlot(Raw),
    Unslotted(&'a Value<'static>),
}

struct Writer {
    texts: Vec<Box<str>>,
    by_text: HashMap<Box<str>, u32>,
    /// By the bits of a tag, which spares hashing a long text for each variable that holds it.
    by_tag: HashMap<u32, Node>,
    /// The members that may still be written. Many variables can share one large array.
    room: usize,
}

impl<const N: usize> Entity<'_, N> {
    /// Its variables, supplied values and random generator. The last [`result`](Self::result) and
    /// the state's budget are left out.
    ///
    /// Past 131,072 members and elements in all, a value is left out, and restoring reports it.
    pub fn save(self) -> SavedState {
        if self.lane >= N {
            return SavedState(Versioned::V1(Contents::default()));
        }
        if self.layout().parents.is_empty() {
            return self.save_gathered();
        }
        let mut copy: State = self.state.fresh();
        copy.copy_lane(0, self.state, self.lane);
        self.layout().parents.iter().for_each(|&input| copy.entity_mut(0).gather(input));
        copy.entity(0).save_gathered()
    }

    /// No member may be set in a slot of its own.
    fn save_gathered(self) -> SavedState {
        let (view, mut held) = (self.view(), Vec::new());
        for input in &self.layout().inputs {
            let keyed = input.keyed.iter().map(|&(key, slot)| (Some(key), slot));
            for (key, slot) in keyed.chain([(None, input.slot)]) {
                let raw = view.raw(slot.cells());
                if raw.tag != Tag::UNSET {
                    let name = input.name(key.map(|key| view.export(key)));
                    held.push((empty_entry(name), Held::InSlot(raw)));
                }
            }
        }
        let unslotted = self.unslotted().iter();
        held.extend(unslotted.map(|own| (empty_entry(own.name()), Held::Unslotted(&own.value))));
        for own in self.overflow().iter().flat_map(|overflow| &overflow.inherited) {
            let (namespace, name) = (Namespace::Inherited, own.path.clone());
            held.push((
                Entry { namespace, name, key: None, value: Vec::new() },
                Held::Unslotted(&own.value),
            ));
        }
        held.sort_by_cached_key(|(entry, _)| entry.name().to_string());

        let (by_text, by_tag) = Default::default();
        let mut writer = Writer { texts: Vec::new(), by_text, by_tag, room: MAX_MEMBERS };
        let values = Vec::from_iter(held.into_iter().map(|(mut entry, held)| {
            match held {
                Held::InSlot(raw) => writer.write_slot(view, raw, &mut entry.value),
                Held::Unslotted(value) => writer.write(value, &[], &mut entry.value),
            }
            entry
        }));
        let random = Some(Random::new(&self.state.lanes[self.lane].random));
        SavedState(Versioned::V1(Contents { texts: writer.texts, values, random }))
    }
}

fn empty_entry(name: Name<'_>) -> Entry {
    let namespace = match name.family {
        Family::Query => Namespace::Query,
        Family::Variable => Namespace::Variable,
        Family::Context => Namespace::Context,
        Family::This => Namespace::This,
    };
    let key = name.key.map(|key| match key {
        _ if !key.is_true() => Key::Number(Exact(0.0)),
        Value::String(text) => Key::String(text.to_ascii_lowercase().into()),
        Value::Resource(name) => Key::Resource(name.into()),
        other => Key::Number(Exact(other.to_number())),
    });
    Entry { namespace, name: name.root.into(), key, value: Vec::new() }
}

impl Writer {
    fn write_slot(&mut self, view: View<'_>, raw: Raw, to: &mut Vec<Node>) {
        if raw.tag.is_derived() {
            return to.push(Node::Derived(Exact(raw.number)));
        }
        if let Some(text) = self.by_tag.get(&raw.tag.0.to_bits()) {
            return to.push(text.clone());
        }
        let size = Size::of(raw, view.heap, &view.layout.symbols, self.room);
        if size.depth > 0 {
            let left = self.room.checked_sub(size.members);
            self.room = left.unwrap_or(0);
            if left.is_none() {
                return;
            }
        }
        let mut derived = derived_members(view.heap, &view.layout.symbols, raw);
        derived.sort();
        self.write(&view.export(raw), &derived, to);
        if let [text @ (Node::String(_) | Node::Resource(_))] = &to[..] {
            self.by_tag.insert(raw.tag.0.to_bits(), text.clone());
        }
    }

    /// `derived` are the sorted names of those of its members that are derived.
    fn write(&mut self, value: &Value<'_>, derived: &[String], to: &mut Vec<Node>) {
        match value {
            Value::Number(number) => to.push(Node::Number(Exact(*number))),
            Value::String(text) => to.push(Node::String(self.text(text))),
            Value::Resource(name) => to.push(Node::Resource(self.text(name))),
            Value::Entity(entity) => to.push(Node::Entity(Exact(entity.get()))),
            Value::Array(items) => {
                to.push(Node::Array(items.len() as u32));
                items.iter().for_each(|item| self.write(item, &[], to));
            }
            Value::Struct(members) => {
                let mut members: Vec<_> =
                    members.iter().map(|(name, own)| (name.to_ascii_lowercase(), own)).collect();
                members.sort_by(|a, b| a.0.cmp(&b.0));
                to.push(Node::Struct(members.iter().map(|(name, _)| self.text(name)).collect()));
                for (name, member) in members {
                    match derived.binary_search(&name) {
                        Ok(_) => to.push(Node::Derived(Exact(member.to_number()))),
                        Err(_) => self.write(member, &[], to),
                    }
                }
            }
        }
    }

    fn text(&mut self, text: &str) -> u32 {
        self.by_text.get(text).copied().unwrap_or_else(|| {
            let position = self.texts.len() as u32;
            self.texts.push(text.into());
            self.by_text.insert(text.into(), position);
            position
        })
    }
}
