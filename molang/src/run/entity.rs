//! Reading the values of one lane of a state.

use std::fmt;

use rand_pcg::rand_core::Rng;

use super::heap::Heap;
use super::layout::{Input, Layout, RESULT};
use super::overflow::{NamedValue, Overflow};
use super::slot::Slot;
use super::state::State;
use super::tag::{Raw, Tag};
use super::view::View;
use crate::name::{Family, Name};
use crate::{Error, Value, math};

/// One entity of a [`State`], to read. If the state has no such lane, every name is unset.
#[derive(Clone, Copy)]
pub struct Entity<'a, const N: usize = 1> {
    pub(super) state: &'a State<N>,
    pub(super) lane: usize,
}

impl<const N: usize> State<N> {
    /// The entity in a lane, counted from 0. From `N` on there is none, and every name is unset.
    #[inline]
    pub fn entity(&self, lane: usize) -> Entity<'_, N> {
        Entity { state: self, lane }
    }
}

impl<'a, const N: usize> Entity<'a, N> {
    /// What a name holds, or `None` if it is unset or is no name. A default that is a rule is not
    /// worked out.
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        self.get_named(&Name::parse(name).ok().filter(|_| self.lane < N)?)
    }

    pub(super) fn get_named(self, name: &Name<'_>) -> Option<Value<'a>> {
        self.find(name, View::value)
    }

    /// As [`get_named`](Self::get_named), with no defaults.
    pub(super) fn stored(self, name: &Name<'_>) -> Option<Value<'a>> {
        self.find(name, View::stored)
    }

    fn find(
        self,
        name: &Name<'_>,
        read: impl FnOnce(View<'a>, usize, &str) -> Option<Value<'a>>,
    ) -> Option<Value<'a>> {
        let layout = self.layout();
        if let (Some(input), None) = (layout.find(name.family, &name.root), &name.key) {
            return read(self.view(), input, &name.members);
        }
        if let Some(keyed) = layout.slot_of(name) {
            return self.view().read(keyed);
        }
        let root = &self.unslotted().iter().find(|own| own.is(name))?.value;
        root.member(&name.members).map(Value::borrowed)
    }

    /// What was stored for a query, by its bare name, under one first argument.
    #[doc(hidden)]
    pub fn get_keyed(self, query: &str, key: Value<'_>) -> Option<Value<'a>> {
        let (root, members, key) = (query.into(), "".into(), Some(key));
        self.get_named(&Name { family: Family::Query, root, members, key })
    }

    /// A seed that depends on the position of its random generator, and leaves that as it is.
    #[doc(hidden)]
    pub fn derive_seed(self) -> u64 {
        self.state.lanes.get(self.lane).map_or(0, |lane| lane.random.clone().next_u64())
    }

    /// What a slot holds. It is `None` if the slot is unset, is another compiler's, or is newer than
    /// every program and slot that the state has been used with.
    pub fn read(self, slot: Slot) -> Option<Value<'a>> {
        if self.lane >= N {
            return None;
        }
        self.view().read(slot)
    }

    /// The value of the last program from [`Compiler::compile`](crate::Compiler::compile) that ran.
    /// A struct, or a number that is not finite, is 0.
    #[inline]
    pub fn result(self) -> Value<'a> {
        if self.lane >= N {
            return Value::default();
        }
        let Raw { number, tag } = self.view().raw(RESULT);
        if tag == Tag::NUMBER { Value::Number(math::finite(number)) } else { self.any_result() }
    }

    #[inline(never)]
    fn any_result(self) -> Value<'a> {
        let raw = self.view().raw(RESULT);
        if raw.tag.is_struct() {
            return Value::default();
        }
        self.view().export(Raw { number: math::finite(raw.number), ..raw })
    }

    /// Every variable that is set, by its lower-case name without `variable.`.
    pub fn variables(self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let slotted = self
            .layout()
            .inputs
            .iter()
            .filter(|input| input.family == Family::Variable && input.member.is_none());
        let unslotted = self.unslotted().iter().filter(|own| own.family == Family::Variable);
        slotted
            .filter_map(move |input| Some((&*input.root, self.read(input.slot)?)))
            .chain(unslotted.map(|own| (&*own.root, own.value.clone())))
    }

    #[inline]
    pub(super) fn check_lane(self) -> Result<(), Error> {
        crate::lanes::check_lane(self.lane, N)
    }

    /// The lane must exist.
    #[inline]
    pub(super) fn view(self) -> View<'a> {
        let cells = self.state.cells.as_flattened();
        View { cells, width: N, lane: self.lane, layout: self.layout(), heap: self.heap() }
    }

    pub(super) fn layout(self) -> &'a Layout {
        &self.state.layout
    }

    pub(super) fn overflow(self) -> Option<&'a Overflow> {
        self.state.lanes.get(self.lane)?.overflow.as_deref()
    }

    pub(super) fn heap(self) -> Option<&'a Heap> {
        self.overflow().map(|overflow| &overflow.heap)
    }

    pub(super) fn unslotted(self) -> &'a [NamedValue] {
        self.overflow().map_or(&[], |overflow| &overflow.unslotted)
    }

    /// Where the value of an input under `key` is among the unslotted ones.
    pub(super) fn find_unslotted(self, input: &Input, key: Raw) -> Option<usize> {
        if key.tag.class() >= Tag::FIRST_TABLE {
            return None;
        }
        let name = input.name(Some(self.view().export(key)));
        self.unslotted().iter().position(|own| own.is(&name))
    }

    /// Whether the host has stored a value that a call of an input, with this first argument, reads.
    pub(super) fn is_supplied(self, input: &Input, key: Option<Raw>) -> bool {
        let is_set = |slot: Slot| self.view().holds(slot);
        let has_key = |key| match input.keyed_slot(key) {
            Some(slot) => is_set(slot),
            None => self.find_unslotted(input, key).is_some(),
        };
        is_set(input.slot) || key.is_some_and(has_key)
    }

    pub(super) fn member(self, root: Raw, path: impl Iterator<Item = u32>) -> Raw {
        path.fold(root, |of, key| self.heap().map_or(Raw::UNSET, |heap| heap.member(of, key)))
    }
}

impl<const N: usize> fmt::Debug for Entity<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.variables()).finish()
    }
}

impl<const N: usize> fmt::Debug for State<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..N).map(|lane| self.entity(lane))).finish()
    }
}
