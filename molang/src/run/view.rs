//! Reading one lane without knowing the state's width.

use super::heap::Heap;
use super::layout::{Cells, Layout};
use super::slot::Slot;
use super::tag::{Raw, Tag};
use crate::Value;
use crate::name::segments;

/// An entity of a state of any width.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub cells: &'a [f32],
    pub width: usize,
    pub lane: usize,
    pub layout: &'a Layout,
    pub heap: Option<&'a Heap>,
}

impl<'a> View<'a> {
    /// Cells that are newer than the state are unset.
    #[inline]
    pub fn raw(self, cells: Cells) -> Raw {
        let cell = |cell| self.cells.get(usize::from(cell) * self.width + self.lane).copied();
        Raw {
            number: cell(cells.number).unwrap_or(0.0),
            tag: cell(cells.tag).map_or(Tag::UNSET, Tag),
        }
    }

    /// What a slot holds, or else its name's default. Another compiler's slot is unset.
    #[inline]
    pub fn read(self, slot: Slot) -> Option<Value<'a>> {
        if slot.owner != self.layout.owner {
            return None;
        }
        let raw = self.raw(slot.cells());
        if raw.tag == Tag::NUMBER && !self.layout.parent_cells.may_contain(slot.number) {
            return Some(Value::Number(raw.number));
        }
        match self.layout.input_at(slot) {
            Some(input) => self.value(input, ""),
            None => self.export_if_set(raw),
        }
    }

    /// What an input holds at a dotted path, which may be empty, with its defaults.
    pub fn value(self, input: usize, members: &str) -> Option<Value<'a>> {
        let (own, stored) = (&self.layout.inputs[input], self.stored(input, members));
        let root = &self.layout.inputs[self.layout.root_of(input)];
        let declared = root.declaration.as_deref().and_then(|root| root.member_defaults());
        match declared {
            Some(defaults) => {
                match defaults.member(own.path()).and_then(|own| own.member(members)) {
                    Some(default) => Some(default.beneath(stored)),
                    None => stored,
                }
            }
            None if members.is_empty() => stored.or_else(|| Some(self.export(own.default?))),
            None => stored,
        }
    }

    /// The same with no defaults.
    pub fn stored(self, input: usize, members: &str) -> Option<Value<'a>> {
        let (input, rest) = self.layout.deepest_member(input, members);
        if !rest.is_empty() {
            return self.export_if_set(self.member(self.held(input), rest));
        }
        let own = self.held(input);
        if !self.has_members(input) {
            return self.export_if_set(own);
        }
        let in_heap = self.heap.map_or(&[][..], |heap| heap.members(own.tag)).iter();
        let in_slots = self.layout.inputs[input].members.iter().filter_map(|&member| {
            Some((self.layout.inputs[member].key(), self.stored(member, "")?))
        });
        let mut all: Vec<_> = in_heap.map(|&(key, raw)| (key, self.export(raw))).collect();
        all.extend(in_slots);
        all.sort_by_key(|&(key, _)| key);
        let name = |key| Heap::key_text(self.heap, &self.layout.symbols, key).to_ascii_lowercase();
        Some(Value::Struct(all.into_iter().map(|(key, own)| (name(key).into(), own)).collect()))
    }

    /// Whether a member of an input, at any depth, is set in its own slot.
    pub fn has_members(self, input: usize) -> bool {
        self.layout.inputs[input].members.iter().any(|&member| self.is_set(member))
    }

    /// The input in a slot, if one of its members is set in a slot of its own.
    #[inline]
    pub fn struct_in(self, slot: Slot) -> Option<usize> {
        let may_be_parent = self.layout.parent_cells.may_contain(slot.number);
        may_be_parent.then(|| self.layout.parent_in(slot))?.filter(|&input| self.has_members(input))
    }

    /// Whether a slot, or one of its members, is set.
    pub fn holds(self, slot: Slot) -> bool {
        self.raw(slot.cells()).tag != Tag::UNSET || self.struct_in(slot).is_some()
    }

    /// Whether an input, or one of its members, is set in its own slot.
    pub fn is_set(self, input: usize) -> bool {
        self.raw(self.layout.inputs[input].slot.cells()).tag != Tag::UNSET
            || self.has_members(input)
    }

    /// What an input's cells hold. A host that is called in mid-run may find a member gathered.
    fn held(self, input: usize) -> Raw {
        let input = &self.layout.inputs[input];
        let raw = self.raw(input.slot.cells());
        match (input.parent(), self.heap) {
            (Some(parent), Some(heap)) if raw.tag == Tag::UNSET => {
                heap.member(self.held(parent), input.key())
            }
            _ => raw,
        }
    }

    /// Follows a dotted path through the heap.
    pub fn member(self, of: Raw, path: &str) -> Raw {
        segments(path).fold(of, |of, name| {
            let key = Heap::class_of(self.heap, &self.layout.symbols, name);
            self.heap.zip(key).map_or(Raw::UNSET, |(heap, key)| heap.member(of, key))
        })
    }

    #[inline]
    pub fn export(self, raw: Raw) -> Value<'a> {
        if raw.tag == Tag::NUMBER {
            return Value::Number(raw.number);
        }
        Heap::export(self.heap, &self.layout.symbols, raw)
    }

    pub fn export_if_set(self, raw: Raw) -> Option<Value<'a>> {
        (raw.tag != Tag::UNSET).then(|| self.export(raw))
    }
}
