//! Derived numbers: what a library works out for a name that neither the host nor a script has set.
//!
//! One lies in the name's own cells, so programs read it at no cost. Only the sign of its tag tells
//! it from a number that was supplied, and any other write replaces that tag.

use super::entity_mut::EntityMut;
use super::heap::Heap;
use super::slot::Slot;
use super::state::State;
use super::symbols::Symbols;
use super::tag::{Raw, Tag};
use crate::lanes::Lanes;
use crate::math;

/// Where a derived number goes: a slot, or a member of the struct in one.
#[derive(Clone, Copy, Debug)]
pub struct DerivedName {
    pub(crate) slot: Slot,
    pub(crate) member: Option<Slot>,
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
        let Some(member) = name.member else { return self.derive(name.slot, lanes, numbers) };
        self.make_room_for(member);
        self.derive(member, lanes - self.lanes_without_struct(name.slot), numbers);
    }

    /// Takes back the derived numbers of one of its own slots.
    #[doc(hidden)]
    #[inline(always)]
    pub fn clear_derived(&mut self, slot: Slot, lanes: Lanes) {
        let lanes = lanes - self.struct_lanes(slot);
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
        let structs = self.struct_lanes(slot);
        match self.slot_columns(slot) {
            Some([_, tags]) => structs | Lanes::matching::<N>(|lane| !Tag(tags[lane]).is_open()),
            None => Lanes::NONE,
        }
    }

    /// The lanes where a slot's own cells do not count, because one of its members is set.
    #[inline(always)]
    fn struct_lanes(&self, slot: Slot) -> Lanes {
        self.parent_in(slot).map_or(Lanes::NONE, |input| self.lanes_with_members(input))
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
            self.entity_mut(lane).with_gathered(slot, |entity, mut raw| {
                if raw.tag.is_struct() {
                    entity.state.heap(lane).1.members_mut(raw.tag).for_each(|(_, own)| flip(own));
                }
                flip(&mut raw);
                entity.put(slot.cells(), raw);
            });
        }
    }
}

impl<const N: usize> EntityMut<'_, N> {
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
    derived.map(|&(key, _)| Heap::key_text(Some(heap), symbols, key).to_ascii_lowercase()).collect()
}
