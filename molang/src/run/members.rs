//! Struct members that have slots of their own.
//!
//! Such a member lies in its own cells and not in the heap, so a program reads and writes it as it
//! does a plain variable. A name is a struct wherever one of its members is set, whatever its own
//! cells hold. Work on the whole struct first *gathers* the members into the heap, and then
//! *scatters* them again.

use super::code::Code;
use super::entity_mut::EntityMut;
use super::instruction::Op;
use super::layout::{Cell, Layout};
use super::slot::Slot;
use super::state::State;
use super::tag::{Raw, Tag};
use super::view::View;
use crate::lanes::Lanes;

/// Which of a layout's [`parents`](Layout::parents) a program uses whole.
pub(super) struct WholeStructs([bool; Layout::MAX_MEMBER_SLOTS]);

impl WholeStructs {
    /// A program may be older than the members' slots, so its code is searched.
    pub fn of(code: &Code, layout: &Layout) -> Self {
        let mut used = [false; Layout::MAX_MEMBER_SLOTS];
        let mut note = |cell: Cell| {
            if let Some(position) = layout.parent_position(cell) {
                used[position] = true;
            }
        };
        code.watches.iter().for_each(|watch| note(watch.tag));
        for instruction in &code.instructions {
            [instruction.a, instruction.b, instruction.c].into_iter().for_each(&mut note);
            if instruction.op == Op::StoreTagged {
                note(instruction.out);
            }
        }
        Self(used)
    }

    pub fn for_each<const N: usize>(
        &self,
        state: &mut State<N>,
        lanes: Lanes,
        work: impl Fn(&mut EntityMut<'_, N>, usize),
    ) {
        for position in (0..state.layout.parents.len()).filter(|&position| self.0[position]) {
            let input = state.layout.parents[position];
            lanes.iter().for_each(|lane| work(&mut state.entity_mut(lane), input));
        }
    }
}

impl<const N: usize> State<N> {
    /// The input in a slot, if some of its members have slots.
    #[inline(always)]
    pub(super) fn parent_in(&self, slot: Slot) -> Option<usize> {
        if self.parent_cells.may_contain(slot.number) { self.layout.parent_in(slot) } else { None }
    }

    /// The lanes where a member of an input, at any depth, is set in its own slot.
    #[inline(never)]
    pub(super) fn lanes_with_members(&self, input: usize) -> Lanes {
        self.layout.inputs[input].members.iter().fold(Lanes::NONE, |lanes, &member| {
            let tags = &self.cells[usize::from(self.layout.inputs[member].slot.cells().tag)];
            let set = Lanes::matching::<N>(|lane| Tag(tags[lane]) != Tag::UNSET);
            lanes | set | self.lanes_with_members(member)
        })
    }

    /// The lanes where the host or a script has set a slot to something that has no members.
    pub(super) fn lanes_without_struct(&self, slot: Slot) -> Lanes {
        let tags = &self.cells[usize::from(slot.cells().tag)];
        let is_other = |lane: usize| !Tag(tags[lane]).is_open() & !Tag(tags[lane]).is_struct();
        let others = Lanes::matching::<N>(is_other);
        match self.parent_in(slot).filter(|_| others.any()) {
            Some(input) => others - self.lanes_with_members(input),
            None => others,
        }
    }

    /// Unsets every member of an input that has a slot, in all lanes.
    #[cold]
    pub(super) fn clear_members(&mut self, input: usize) {
        for position in 0..self.layout.inputs[input].members.len() {
            let member = self.layout.inputs[input].members[position];
            let slot = self.layout.inputs[member].slot;
            let initial = self.layout.initial[usize::from(slot.number)];
            if let Some(columns) = self.slot_columns(slot) {
                *columns = [[initial; N], [Tag::UNSET.0; N]];
            }
            self.clear_members(member);
        }
    }
}

impl<const N: usize> EntityMut<'_, N> {
    /// Moves the members of an input from their slots into its struct.
    pub(super) fn gather(&mut self, input: usize) {
        let slot = self.state.layout.inputs[input].slot;
        for position in 0..self.state.layout.inputs[input].members.len() {
            let member = self.state.layout.inputs[input].members[position];
            self.gather(member);
            let own = &self.state.layout.inputs[member];
            let (own_slot, key) = (own.slot, own.key());
            let (value, whole) = (self.held_in(own_slot), self.held_in(slot));
            if value.tag != Tag::UNSET {
                let heap = self.collected_heap();
                heap.member_bound = heap.member_bound.map(|bound| bound + 1);
                let whole = heap.set_member(whole, &[key], value).0;
                self.state.number_columns.remove(slot);
                self.put(slot.cells(), whole);
                self.put(own_slot.cells(), self.unset_value(own_slot));
            }
        }
    }

    /// Makes the slots of an input's members hold just what its struct does, which loses them.
    #[inline(never)]
    pub(super) fn scatter(&mut self, input: usize) {
        for position in 0..self.state.layout.inputs[input].members.len() {
            let member = self.state.layout.inputs[input].members[position];
            let slot = self.state.layout.inputs[member].slot;
            self.put(slot.cells(), self.unset_value(slot));
            self.move_to_slot(member);
            self.scatter(member);
        }
    }

    /// Moves a member from the struct of its parent to its own slot, if the struct has it.
    pub(super) fn move_to_slot(&mut self, member: usize) {
        let layout = &self.state.layout;
        let own = &layout.inputs[member];
        let (Some(parent), slot, key) = (own.parent(), own.slot, own.key()) else { return };
        let whole = self.held_in(layout.inputs[parent].slot);
        if whole.tag.is_struct()
            && let Some(value) = self.state.heap(self.lane).1.take_member(whole, key)
        {
            self.put(slot.cells(), value);
        }
    }

    /// Runs `work` on the whole value in a slot, which it may change in place.
    pub(super) fn with_gathered(&mut self, slot: Slot, work: impl FnOnce(&mut Self, Raw)) {
        let parent = self.state.parent_in(slot);
        if let Some(input) = parent {
            self.gather(input);
        }
        work(self, self.held_in(slot));
        if let Some(input) = parent {
            self.scatter(input);
        }
    }

    /// A copy in this entity's heap of the whole value that `from`, an entity of another compiler,
    /// holds in an input. It collects nothing, so the caller has time to store it.
    pub(super) fn adopt_whole(&mut self, from: View<'_>, input: usize) -> Raw {
        let input = &from.layout.inputs[input];
        let mut whole = from.raw(input.slot.cells());
        if whole.tag.class() > 0 {
            let (symbols, heap) = self.state.heap(self.lane);
            whole = heap.adopt(symbols, (from.heap, &from.layout.symbols), whole);
        }
        for &member in &input.members {
            let value = self.adopt_whole(from, member);
            if value.tag != Tag::UNSET {
                let (symbols, heap) = self.state.heap(self.lane);
                let key = heap.key(symbols, from.layout.inputs[member].last_segment());
                whole = heap.set_member(whole, &[key], value).0;
            }
        }
        whole
    }
}
