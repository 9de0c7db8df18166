//! The handle by which a host reads and writes a name, and the cells behind it.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::owner::OwnerId;

/// The index of a column in a state.
pub(crate) type Cell = u16;

/// The two cells that hold one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cells {
    pub number: Cell,
    pub tag: Cell,
}

/// Where the states of one [`Compiler`](crate::Compiler) keep a name's value. Using a slot takes no
/// search. A state of another compiler refuses to write it, and reads it as unset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub(super) owner: OwnerId,
    /// The cell of its number. The next cell holds its tag.
    pub(super) number: Cell,
    /// Whether it belongs to a query that is declared to hold only numbers.
    pub(super) is_numeric: bool,
    /// Its bit in a [`NumberColumns`], or [`NumberColumns::UNTRACKED`].
    pub(super) column_bit: u8,
}

impl Slot {
    #[inline(always)]
    pub(crate) fn cells(self) -> Cells {
        Cells { number: self.number, tag: self.number.wrapping_add(1) }
    }
}

/// A place for a slot that threads share. It leaves out the owner, so that a table of them is small.
#[derive(Debug, Default)]
pub struct SlotCell(AtomicU32);

impl SlotCell {
    /// The slot that was set, whose owner is that of `sibling`.
    #[inline(always)]
    pub fn get(&self, sibling: Slot) -> Option<Slot> {
        let [low, high, is_numeric, column_bit] = self.0.load(Relaxed).to_le_bytes();
        let number = Cell::from_le_bytes([low, high]);
        // Cell 0 is a constant, and so no slot's.
        (number != 0).then_some(Slot { number, is_numeric: is_numeric != 0, column_bit, ..sibling })
    }

    /// Keeps a slot.
    pub fn set(&self, slot: Slot) {
        let [low, high] = slot.number.to_le_bytes();
        let bytes = [low, high, slot.is_numeric.into(), slot.column_bit];
        self.0.store(u32::from_le_bytes(bytes), Relaxed);
    }
}

/// The cells of some slots, and perhaps others. Testing one is cheaper than a search.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CellFilter(u64);

impl CellFilter {
    pub const ALL: Self = Self(u64::MAX);

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub fn may_contain(self, cell: Cell) -> bool {
        self.0 & 1_u64.wrapping_shl(cell.into()) != 0
    }

    pub fn insert(&mut self, slot: Slot) {
        let Cells { number, tag } = slot.cells();
        self.0 |= 1_u64.wrapping_shl(number.into()) | 1_u64.wrapping_shl(tag.into());
    }
}

/// The slots of a batch that are known to hold a number in every lane. Writing another column of
/// numbers to one of them can leave its tags alone, which halves the memory that is touched.
#[derive(Clone, Copy, Default)]
pub(super) struct NumberColumns(u64);

impl NumberColumns {
    /// The bit of the slots that are never in the set: those that scripts can assign, and those
    /// that were made after the other bits ran out.
    pub const UNTRACKED: u8 = 63;

    #[inline(always)]
    pub fn contains(self, slot: Slot) -> bool {
        self.0 & 1_u64.wrapping_shl(slot.column_bit.into()) != 0
    }

    #[inline(always)]
    pub fn insert(&mut self, slot: Slot) {
        self.0 |= 1_u64.wrapping_shl(slot.column_bit.into()) & !(1 << Self::UNTRACKED);
    }

    #[inline(always)]
    pub fn remove(&mut self, slot: Slot) {
        self.0 &= !1_u64.wrapping_shl(slot.column_bit.into());
    }
}
