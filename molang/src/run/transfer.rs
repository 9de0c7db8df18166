//! Moving values between slots, lanes, states and editions of a layout.

use std::sync::Arc;

use super::derived::derived_members;
use super::heap::Heap;
use super::layout::{Layout, RESULT};
use super::overflow::Overflow;
use super::slot::{NumberColumns, Slot};
use super::state::State;
use super::tag::{Raw, Tag};
use crate::lanes::Columns;

impl<const N: usize> State<N> {
    /// Moves whatever one slot holds to another, in every lane, and leaves 0 behind. Both must be
    /// this state's own.
    #[doc(hidden)]
    #[inline]
    pub fn move_value(&mut self, from: Slot, to: Slot) {
        self.make_room_for(to);
        self.make_room_for(from);
        if let Some(input) = self.parent_in(from) {
            (0..N).for_each(|lane| self.entity_mut(lane).gather(input));
        }
        let Some(source) = self.slot_columns(from) else { return };
        let value = std::mem::replace(source, [[0.0; N], [Tag::NUMBER.0; N]]);
        self.number_columns.remove(to);
        if let Some(target) = self.slot_columns(to) {
            *target = value;
        }
        if let Some(input) = self.parent_in(to) {
            (0..N).for_each(|lane| self.entity_mut(lane).scatter(input));
        }
    }

    /// Runs `work` on the entity in a lane as a lone state, or gives `None` if there is no such lane.
    /// Only the first call allocates: the batch keeps the lone state, and grows it with itself.
    #[doc(hidden)]
    pub fn with_lane<T>(&mut self, lane: usize, work: impl FnOnce(&mut State) -> T) -> Option<T> {
        if lane >= N {
            return None;
        }
        let mut lone = self.take_lone();
        (lone.budget, lone.level) = (self.budget, self.level);
        self.swap_lane(lane, &mut lone);
        let result = work(&mut lone);
        self.swap_lane(lane, &mut lone);
        self.lone = Some(lone);
        Some(result)
    }

    /// Lends that lone state with no entity in it, for work that needs a state and does not use it.
    #[doc(hidden)]
    pub fn with_no_lane(&mut self, work: impl FnOnce(&mut State)) {
        let mut lone = self.take_lone();
        work(&mut lone);
        self.lone = Some(lone);
    }

    fn take_lone(&mut self) -> Box<State> {
        self.lone.take().unwrap_or_else(|| Box::new(self.fresh()))
    }

    /// Exchanges the entity in a lane with a lone one of the same compiler.
    fn swap_lane(&mut self, lane: usize, lone: &mut State) {
        self.adopt(&lone.layout);
        lone.adopt(&self.layout);
        for (cell, [own]) in self.cells.iter_mut().zip(&mut *lone.cells) {
            std::mem::swap(&mut cell[lane], own);
        }
        std::mem::swap(&mut self.lanes[lane], &mut lone.lanes[0]);
        self.number_columns = NumberColumns::default();
        self.inherited_cells = self.inherited_cells.union(lone.inherited_cells);
        lone.inherited_cells = self.inherited_cells;
        let allowance = self.allowance.as_mut().map(|left| &mut left[lane]);
        lone.allowance =
            allowance.map(|left| [std::mem::replace(left, lone.allowance.map_or(0, |[own]| own))]);
    }

    /// Both lanes must exist.
    pub(super) fn swap_lanes(&mut self, [a, b]: [usize; 2]) {
        self.cells.iter_mut().for_each(|cell| cell.swap(a, b));
        self.lanes.swap(a, b);
    }

    /// Both lanes must exist, and both states must be of one compiler.
    pub(super) fn copy_lane<const M: usize>(&mut self, lane: usize, other: &State<M>, from: usize) {
        self.adopt(&other.layout);
        let (shared, newer) = self.cells.split_at_mut(other.cells.len());
        for (to, cell) in shared.iter_mut().zip(&*other.cells) {
            to[lane] = cell[from];
        }
        for (to, &initial) in newer.iter_mut().zip(&self.layout.initial[other.cells.len()..]) {
            to[lane] = initial;
        }
        self.number_columns = NumberColumns::default();
        self.inherited_cells = self.inherited_cells.union(other.inherited_cells);
        self.lanes[lane].clone_from(&other.lanes[from]);
        if self.layout.edition != other.layout.edition {
            self.translate_lane(lane, &other.layout);
        }
    }

    /// Takes on the compiler's newest layout, and says whether that was another.
    #[cold]
    pub(super) fn catch_up(&mut self) -> bool {
        let is_behind = self.scope.edition() > self.layout.edition;
        if is_behind {
            self.adopt(&self.scope.snapshot());
        }
        is_behind
    }

    /// Takes on a layout of the same compiler, if that is newer.
    #[inline]
    fn adopt(&mut self, layout: &Arc<Layout>) {
        if layout.edition > self.layout.edition {
            self.move_to(layout);
        }
    }

    /// A layout only ever grows, so the cells stay where they are and new ones are appended.
    #[cold]
    fn move_to(&mut self, layout: &Arc<Layout>) {
        let old = std::mem::replace(&mut self.layout, layout.clone());
        self.ready_edition = layout.ready_edition();
        self.parent_cells = layout.parent_cells;
        if layout.initial.len() > self.cells.len() {
            let mut cells = Columns::new(layout.initial.len());
            let (kept, added) = cells.split_at_mut(self.cells.len());
            kept.copy_from_slice(&self.cells);
            for (cell, &initial) in added.iter_mut().zip(&layout.initial[kept.len()..]) {
                *cell = [initial; N];
            }
            self.cells = cells;
        }
        for lane in 0..N {
            self.translate_lane(lane, &old);
        }
        if let Some(lone) = &mut self.lone {
            lone.adopt(layout);
        }
    }

    /// Mends a lane whose cells were written under the layout `old`.
    fn translate_lane(&mut self, lane: usize, old: &Layout) {
        if self.lanes[lane].overflow.is_some() {
            self.translate_overflow(lane, old);
            for position in old.members.len()..self.layout.members.len() {
                let member = self.layout.members[position];
                self.entity_mut(lane).move_to_slot(member);
            }
        }
    }

    /// Since `old`, the lane's own texts may have got shared tags, and its unslotted values slots.
    fn translate_overflow(&mut self, lane: usize, old: &Layout) {
        let is_affected = |overflow: &mut Box<Overflow>| {
            let has_new_texts =
                self.layout.symbols.spelling_count() != old.symbols.spelling_count();
            (has_new_texts && overflow.heap.has_texts())
                || overflow.unslotted.iter().any(|own| self.layout.slot_of(&own.name()).is_some())
        };
        let Some(overflow) = self.lanes[lane].overflow.take_if(is_affected) else { return };
        for cells in old.slots().map(Slot::cells).chain([RESULT]) {
            let tag = Tag(self.cells[usize::from(cells.tag)][lane]);
            if tag.class() > 0 {
                let value = Heap::export(Some(&overflow.heap), &old.symbols, Raw::tagged(tag));
                let derived = derived_members(Some(&overflow.heap), &old.symbols, Raw::tagged(tag));
                let mut entity = self.entity_mut(lane);
                let raw = entity.import(&value);
                entity.put(cells, raw);
                entity.mark_derived_members(raw, &derived);
            }
        }
        for own in &overflow.unslotted {
            self.entity_mut(lane).store(&own.name(), own.value.borrowed());
        }
        if !overflow.inherited.is_empty() {
            self.lanes[lane].overflow.get_or_insert_default().inherited = overflow.inherited;
        }
    }
}
