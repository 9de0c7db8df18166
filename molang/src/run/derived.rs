//! Derived numbers: what a library works out for a name that neither the host nor a script has set.
//!
//! One lies in the name's own cells, so programs read it at no cost. Only the sign of its tag tells
//! it from a number that was supplied, and any other write replaces that tag.

use super::entity::Entity;
use super::entity_mut::EntityMut;
use super::heap::Heap;
use super::slot::Slot;
use super::state::State;
use super::symbols::Symbols;
use super::tag::{Raw, Tag};
use crate::lanes::Lanes;
use crate::math;
use crate::name::Name;

/// Where a derived number goes: a slot, or a member of the struct in one.
#[derive(Clone, Copy, Debug)]
pub struct DerivedName {
    pub(crate) slot: Slot,
    pub(crate) member: Option<u32>,
    /// That of the first layout which has the member's name.
    pub(crate) edition: u32,
}

impl<const N: usize> State<N> {
    /// Whether a slot is of this state's compiler.
    #[doc(hidden)]
    #[inline]
    pub fn owns(&self, slot: Slot) -> bool {
        slot.owner == self.owner
    }

    /// Stores numbers in those of `lanes` where one of its own slots is unset or derived.
    #[doc(hidden)]
    #[inline(always)]
    pub fn derive(&mut self, slot: Slot, lanes: Lanes, numbers: &[f32; N]) {
        let lanes = lanes - self.supplied_lanes(slot);
        if let Some([number, tag]) = self.slot_columns(slot).filter(|_| lanes.any()) {
            lanes.assign(number, |lane| math::finite(numbers[lane]));
            lanes.assign(tag, |_| Tag::DERIVED.0);
        }
    }

    /// As [`derive`](Self::derive), for a name that may be a member.
    #[doc(hidden)]
    pub fn derive_name(&mut self, name: DerivedName, lanes: Lanes, numbers: &[f32; N]) {
        let Some(key) = name.member else { return self.derive(name.slot, lanes, numbers) };
        if self.edition < name.edition {
            self.catch_up();
        }
        for lane in (lanes & Lanes::first(N)).iter() {
            let root = self.entity(lane).view().raw(name.slot.cells());
            let heap = self.heap(lane).1;
            let old = heap.member(root, key).tag;
            if root.tag.is_open() || (root.tag.is_struct() && old.is_open()) {
                if old == Tag::UNSET {
                    heap.member_bound = None;
                }
                let member = Raw { number: math::finite(numbers[lane]), tag: Tag::DERIVED };
                let root = heap.set_member(root, &[key], member).0;
                self.entity_mut(lane).put(name.slot.cells(), root);
            }
        }
    }

    /// Takes back the derived numbers of one of its own slots.
    #[doc(hidden)]
    #[inline(always)]
    pub fn clear_derived(&mut self, slot: Slot, lanes: Lanes) {
        let Some([_, tags]) = self.slot_columns(slot).filter(|_| lanes.any()) else { return };
        for lane in (lanes & Lanes::matching::<N>(|lane| Tag(tags[lane]).is_derived())).iter() {
            _ = self.entity_mut(lane).clear(slot);
        }
    }

    /// The lanes where the host or a script has set one of its own slots.
    #[doc(hidden)]
    #[inline(always)]
    pub fn supplied_lanes(&mut self, slot: Slot) -> Lanes {
        self.make_room_for(slot);
        match self.slot_columns(slot) {
            Some([_, tags]) => Lanes::matching::<N>(|lane| !Tag(tags[lane]).is_open()),
            None => Lanes::NONE,
        }
    }

    /// Makes the supplied numbers of one of its own variables derived, and the derived ones supplied,
    /// members included. So what a script assigns between two calls comes out as derived, and all
    /// else as it was.
    #[doc(hidden)]
    pub fn flip_derived(&mut self, slot: Slot, lanes: Lanes) {
        self.make_room_for(slot);
        let flip = |raw: &mut Raw| {
            if raw.tag == Tag::NUMBER {
                raw.tag.0 = -raw.tag.0;
            }
        };
        for lane in (lanes & Lanes::first(N)).iter() {
            let mut raw = self.entity(lane).view().raw(slot.cells());
            if raw.tag.is_struct() {
                self.heap(lane).1.members_mut(raw.tag).for_each(|(_, member)| flip(member));
            }
            flip(&mut raw);
            self.entity_mut(lane).put(slot.cells(), raw);
        }
    }
}

impl<const N: usize> Entity<'_, N> {
    /// The names that hold derived numbers, which a [`Value`](crate::Value) cannot show.
    pub(super) fn derived_names(self) -> Vec<String> {
        let (view, mut names) = (self.view(), Vec::new());
        for input in &self.layout().inputs {
            let keyed = input.keyed.iter().map(|&(key, slot)| (Some(key), slot));
            for (key, slot) in keyed.chain([(None, input.slot)]) {
                let raw = view.raw(slot.cells());
                if raw.tag.is_derived() {
                    names.push(input.name(key.map(|key| view.export(key))).to_string());
                }
                for member in derived_members(self.heap(), &self.layout().symbols, raw) {
                    names.push(Name { members: member.into(), ..input.name(None) }.to_string());
                }
            }
        }
        names.sort();
        names
    }
}

impl<const N: usize> EntityMut<'_, N> {
    /// Makes the number under one of [`Entity::derived_names`] derived again. If no program has the
    /// name, the number is dropped, as it would otherwise come to count as supplied.
    pub(super) fn mark_derived(&mut self, name: &str) {
        let Ok(parsed) = Name::parse(name) else { return };
        let Some(slot) = self.state.layout.slot_of(&parsed) else {
            _ = self.unset(name);
            return;
        };
        let raw = self.as_ref().view().raw(slot.cells());
        if parsed.members.is_empty() {
            self.put(slot.cells(), Raw { tag: Tag::DERIVED, ..raw });
        } else {
            self.mark_derived_members(raw, &[parsed.members]);
        }
    }

    pub(super) fn mark_derived_members(&mut self, of: Raw, names: &[impl AsRef<str>]) {
        for name in names {
            let (symbols, heap) = self.state.heap(self.lane);
            let key = Heap::class_of(Some(heap), symbols, name.as_ref());
            if let Some((_, member)) = heap.members_mut(of.tag).find(|&(own, _)| Some(own) == key) {
                member.tag = Tag::DERIVED;
            }
        }
    }
}

/// The names of a struct's derived members.
pub(super) fn derived_members(heap: Option<&Heap>, symbols: &Symbols, of: Raw) -> Vec<String> {
    let Some(heap) = heap else { return Vec::new() };
    let derived = heap.members(of.tag).iter().filter(|(_, member)| member.tag.is_derived());
    derived.map(|&(key, _)| heap.key_text(symbols, key).to_ascii_lowercase()).collect()
}
