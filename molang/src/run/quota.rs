//! The limits on what one entity's scripts may build, and the cost of handling large values.

use super::entity_mut::EntityMut;
use super::heap::Size;
use super::layout::Input;
use super::slot::Slot;
use super::state::State;
use super::tag::Raw;
use crate::Value;
use crate::name::Family;
use crate::value::MAX_VALUE_DEPTH;

/// The most members in the structs of one entity's variables. This count is exact, so an entity
/// reaches it at the same write alone and in a batch.
const MAX_MEMBERS: usize = 1 << 14;
/// The most objects and members that a heap may keep, with those that only temps and registers reach.
const MAX_LIVE: usize = 3 * MAX_MEMBERS;
/// A heap is collected early at this size. The gap above [`MAX_LIVE`] keeps that rare.
const MAX_ALLOCATED: usize = 4 * MAX_MEMBERS;
/// Visiting this many values is free, and each [`VISITS_PER_UNIT`] more spend a unit of budget.
const FREE_VISITS: usize = 256;
const VISITS_PER_UNIT: usize = 8;

/// Why a lane's run ends early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stop {
    BudgetSpent,
    TooLarge,
}

pub(super) fn spend(budget: &mut u32, units: usize) -> Result<(), Stop> {
    let left = (*budget as usize).checked_sub(units);
    *budget = left.unwrap_or(0) as u32;
    left.map(drop).ok_or(Stop::BudgetSpent)
}

fn spend_on_visits(budget: &mut u32, visits: usize) -> Result<(), Stop> {
    spend(budget, visits.saturating_sub(FREE_VISITS).div_ceil(VISITS_PER_UNIT))
}

/// The most visits that a budget pays for.
fn affordable(budget: u32) -> usize {
    (budget as usize).saturating_mul(VISITS_PER_UNIT).saturating_add(FREE_VISITS)
}

impl<const N: usize> EntityMut<'_, N> {
    /// The size of a value. Finding it spends budget, and stops when that runs out.
    pub(super) fn measure(&self, value: Raw, budget: &mut u32) -> Result<Size, Stop> {
        let size = self.size_of(value, affordable(*budget));
        spend_on_visits(budget, size.members).map(|()| size)
    }

    /// A copy of a struct, which spends a unit for each member. Any other value is given back.
    /// It fails if the value would lie too deep within `depth` structs.
    pub(super) fn duplicate(
        &mut self,
        value: Raw,
        depth: usize,
        budget: &mut u32,
    ) -> Result<Raw, Stop> {
        if !value.tag.is_struct() && depth == 0 {
            return Ok(value);
        }
        let size = self.measure(value, budget)?;
        if depth + size.depth > MAX_VALUE_DEPTH {
            return Err(Stop::TooLarge);
        }
        if !value.tag.is_struct() {
            return Ok(value);
        }
        self.reserve_members(size.members, budget)?;
        let (copy, members) = self.collected_heap().duplicate(value);
        spend(budget, members).map(|()| copy)
    }

    /// Writes `root.path = value`, and gives the new root.
    pub(super) fn set_member(
        &mut self,
        root: Raw,
        path: &[u32],
        value: Raw,
        budget: &mut u32,
    ) -> Result<Raw, Stop> {
        let size = self.measure(value, budget)?;
        if path.len() + size.depth > MAX_VALUE_DEPTH {
            return Err(Stop::TooLarge);
        }
        self.reserve_members(path.len() + size.members, budget)?;
        let value = Raw { tag: value.tag.assigned(), ..value };
        let (root, units) = self.collected_heap().set_member(root, path, value);
        // The write is made by now, so a shortfall is left for the next loop pass to find.
        *budget = budget.saturating_sub(units);
        Ok(root)
    }

    /// Brings a value of the host's into the heap with `import`, if there is room, and pays for it.
    #[inline]
    pub(super) fn admit(
        &mut self,
        budget: &mut u32,
        import: impl FnOnce(&mut Self) -> Raw,
    ) -> Result<Raw, Stop> {
        self.check_heap(budget)?;
        let value = import(self);
        if value.tag.object().is_some() {
            self.measure(value, budget)?;
        }
        Ok(value)
    }

    /// As [`admit`](Self::admit), for what the host has answered.
    #[inline]
    pub(super) fn admit_answer(
        &mut self,
        value: &Value<'_>,
        budget: &mut u32,
    ) -> Result<Raw, Stop> {
        match value {
            Value::Number(_) => Ok(self.import(value)),
            _ if !value.fits_depth(MAX_VALUE_DEPTH) => Err(Stop::TooLarge),
            _ => self.admit(budget, |entity| entity.import(value)),
        }
    }

    /// Fails unless the variables have room for `count` more members.
    fn reserve_members(&mut self, count: usize, budget: &mut u32) -> Result<(), Stop> {
        self.check_heap(budget)?;
        let held = match self.state.heap(self.lane).1.member_bound {
            Some(bound) if bound + count <= MAX_MEMBERS => bound,
            _ => self.count_variable_members(budget)?,
        };
        let fits = held + count <= MAX_MEMBERS;
        self.state.heap(self.lane).1.member_bound = Some(if fits { held + count } else { held });
        if fits { Ok(()) } else { Err(Stop::TooLarge) }
    }

    #[cold]
    fn count_variable_members(&self, budget: &mut u32) -> Result<usize, Stop> {
        let layout = &self.state.layout;
        spend_on_visits(budget, layout.inputs.len() + layout.spares.len())?;
        let variables = layout.inputs.iter().filter(|input| input.family == Family::Variable);
        let slots = variables.map(|input| input.slot).chain(layout.spares.iter().copied());
        self.count_members(slots.filter(|&slot| self.held_in(slot).tag.is_struct()), budget)
    }

    fn count_members(
        &self,
        slots: impl Iterator<Item = Slot>,
        budget: &mut u32,
    ) -> Result<usize, Stop> {
        let mut total = 0;
        for slot in slots {
            total +=
                self.size_of(self.held_in(slot), affordable(*budget).saturating_sub(total)).members;
        }
        spend_on_visits(budget, total).map(|()| total)
    }

    fn size_of(&self, value: Raw, at_most: usize) -> Size {
        let entity = self.as_ref();
        Size::of(value, entity.heap(), &entity.layout().symbols, at_most)
    }

    pub(super) fn held_in(&self, slot: Slot) -> Raw {
        self.as_ref().view().raw(slot.cells())
    }

    /// Fails if the heap holds too much, beside what the host has supplied.
    #[inline]
    fn check_heap(&mut self, budget: &mut u32) -> Result<(), Stop> {
        match self.as_ref().heap() {
            Some(heap) if heap.allocated() > MAX_ALLOCATED + heap.supplied => {
                self.collect_full_heap(budget)
            }
            _ => Ok(()),
        }
    }

    #[cold]
    fn collect_full_heap(&mut self, budget: &mut u32) -> Result<(), Stop> {
        spend_on_visits(budget, MAX_ALLOCATED + self.state.cells.len())?;
        let inputs = self.state.layout.inputs.iter();
        let of_host =
            inputs.filter(|input| input.family != Family::Variable).flat_map(Input::slots);
        // Each member may be an object too.
        let supplied = 2 * self.count_members(of_host, budget)?;
        let State { cells, lanes, .. } = &mut *self.state;
        let heap = &mut lanes[self.lane].overflow.get_or_insert_default().heap;
        heap.collect(cells.iter().map(|cell| cell[self.lane]));
        heap.supplied = supplied;
        if heap.allocated() <= MAX_LIVE + supplied {
            return Ok(());
        }
        // The run ends here, so its temps need not keep their structs from the next collection.
        for &register in &self.state.layout.registers {
            self.state.cells[usize::from(register)][self.lane] = 0.0;
        }
        Err(Stop::TooLarge)
    }
}
