//! Which cell holds what.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::symbols::Symbols;
use super::tag::Raw;
use super::warning::{Warning, WarningKind};
use crate::declaration::{Declaration, Fallback};
use crate::name::Family;

/// The index of a column in a state.
pub(crate) type Cell = u16;

/// Always 0.
pub(crate) const ZERO: Cell = 0;
/// Always 1.
pub(crate) const ONE: Cell = 1;
/// Takes what is written and never read, such as the tag of a query that only holds numbers.
pub(crate) const SINK: Cell = 2;
/// The value of the last program that gave one.
pub(crate) const RESULT: Slot = Slot { number: 3, tag: 4 };

/// Where the states of one [`Compiler`](crate::Compiler) keep a name's value. Using a slot takes no
/// search. On a state of another compiler it stands for some other name, or for none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub(crate) number: Cell,
    pub(crate) tag: Cell,
}

impl Slot {
    #[inline(always)]
    pub(crate) fn holds_only_numbers(self) -> bool {
        self.tag == SINK
    }
}

/// The layout as a compiler, its programs and its states share it. A state keeps a snapshot, and
/// comes back here only when it meets a program that is newer.
#[derive(Debug, Default)]
pub(crate) struct Scope {
    layout: Mutex<Arc<Layout>>,
    /// The layout's edition, to be read without the lock.
    edition: AtomicU32,
}

impl Scope {
    pub fn snapshot(&self) -> Arc<Layout> {
        self.layout.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn edit<T>(&self, change: impl FnOnce(&mut Layout) -> T) -> T {
        let mut guard = self.layout.lock().unwrap_or_else(PoisonError::into_inner);
        let layout = Arc::make_mut(&mut guard);
        layout.edition += 1;
        self.edition.store(layout.edition, Relaxed);
        change(layout)
    }

    pub fn is_newer_than(&self, edition: u32) -> bool {
        self.edition.load(Relaxed) > edition
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Layout {
    /// Rises with each change.
    pub edition: u32,
    /// What each cell holds in a new state.
    pub initial: Vec<f32>,
    /// The cells that all programs use as registers.
    registers: Vec<Cell>,
    pub inputs: Vec<Input>,
    /// The slots that have no name.
    pub spares: Vec<Slot>,
    pub symbols: Symbols,
    /// The first two are [`Self::BUDGET_SPENT`] and [`Self::FOREIGN_PROGRAM`].
    pub warnings: Vec<Arc<Warning>>,
    by_name: [FxHashMap<Arc<str>, u32>; Family::COUNT],
}

/// A query, variable or context name that a program uses.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub family: Family,
    pub root: Arc<str>,
    pub slot: Slot,
    pub declaration: Option<Arc<Declaration>>,
    /// The value of a query that is declared constant.
    pub constant: Option<Raw>,
    /// The slots for constant first arguments, by [`Raw::sort_key`].
    pub keyed: Vec<(Raw, Slot)>,
    /// Raised when it is read unset: an index into the layout's warnings.
    pub warning: Option<u32>,
}

/// How much a layout held at some time.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    cells: usize,
    registers: usize,
    inputs: usize,
    spares: usize,
    warnings: usize,
    symbols: usize,
}

impl Default for Layout {
    fn default() -> Self {
        let general = [WarningKind::BudgetSpent, WarningKind::ForeignProgram];
        Self {
            edition: 0,
            initial: vec![0.0, 1.0, 0.0, 0.0, 0.0],
            registers: Vec::new(),
            inputs: Vec::new(),
            spares: Vec::new(),
            symbols: Symbols::default(),
            warnings: general.map(|kind| Arc::new(Warning::new(kind, String::new()))).into(),
            by_name: Default::default(),
        }
    }
}

impl Layout {
    pub const BUDGET_SPENT: usize = 0;
    pub const FOREIGN_PROGRAM: usize = 1;

    /// Whether it has run out of cells or symbols. What was added since is not to be trusted.
    pub fn is_full(&self) -> bool {
        self.initial.len() > usize::from(Cell::MAX) || self.symbols.is_full()
    }

    pub fn extent(&self) -> Extent {
        Extent {
            cells: self.initial.len(),
            registers: self.registers.len(),
            inputs: self.inputs.len(),
            spares: self.spares.len(),
            warnings: self.warnings.len(),
            symbols: self.symbols.len(),
        }
    }

    /// Takes back all that was added since, so that one oversized text leaves room for the rest.
    #[cold]
    pub fn shrink_to(&mut self, extent: Extent) {
        self.initial.truncate(extent.cells);
        self.registers.truncate(extent.registers);
        self.spares.truncate(extent.spares);
        self.warnings.truncate(extent.warnings);
        self.symbols.truncate(extent.symbols);
        for input in self.inputs.drain(extent.inputs..) {
            self.by_name[input.family as usize].remove(&input.root);
        }
        for input in &mut self.inputs {
            input.keyed.retain(|(_, slot)| usize::from(slot.number) < extent.cells);
        }
    }

    pub fn add_cell(&mut self, initial: f32) -> Cell {
        let Ok(cell) = Cell::try_from(self.initial.len()) else { return SINK };
        self.initial.push(initial);
        cell
    }

    pub fn add_slot(&mut self, initial: Raw) -> Slot {
        Slot { number: self.add_cell(initial.number), tag: self.add_cell(initial.tag.0) }
    }

    pub fn add_warning(&mut self, warning: Warning) -> u32 {
        self.warnings.push(Arc::new(warning));
        self.warnings.len() as u32 - 1
    }

    pub fn add_input(
        &mut self,
        family: Family,
        root: &str,
        declaration: Option<Arc<Declaration>>,
    ) -> usize {
        let query = declaration.as_deref().filter(|_| family == Family::Query);
        let default = match declaration.as_deref().map(|declaration| &declaration.fallback) {
            Some(Fallback::Value(value)) => Some(self.symbols.constant(value)),
            _ => None,
        };
        let slot = match default {
            Some(default) if query.is_some_and(|query| query.numeric) => {
                Slot { number: self.add_cell(default.number), tag: SINK }
            }
            _ => self.add_slot(default.unwrap_or(Raw::UNSET)),
        };
        let constant = default.filter(|_| query.is_some_and(|query| query.fixed));
        let warns = declaration.is_none() && family != Family::This;
        let warning = warns.then(|| self.add_warning(Warning::on_reading(family, root)));
        let root = Arc::<str>::from(root);
        self.by_name[family as usize].insert(root.clone(), self.inputs.len() as u32);
        self.inputs.push(Input {
            family,
            root,
            slot,
            declaration,
            constant,
            keyed: Vec::new(),
            warning,
        });
        self.inputs.len() - 1
    }

    /// The slot of an input under a constant key, made if need be.
    pub fn keyed_slot(&mut self, input: usize, key: Raw) -> Slot {
        match self.inputs[input].search(key) {
            Ok(position) => self.inputs[input].keyed[position].1,
            Err(position) => {
                let slot = self.add_slot(Raw::UNSET);
                if !self.is_full() {
                    self.inputs[input].keyed.insert(position, (key, slot));
                }
                slot
            }
        }
    }

    /// The cell of a register. Registers are asked for in order.
    #[inline]
    pub fn register(&mut self, index: usize) -> Cell {
        if index == self.registers.len() {
            let cell = self.add_cell(0.0);
            self.registers.push(cell);
        }
        self.registers[index]
    }

    #[inline]
    pub fn find(&self, family: Family, root: &str) -> Option<usize> {
        self.by_name[family as usize].get(root).map(|&index| index as usize)
    }
}

impl Input {
    pub fn keyed_slot(&self, key: Raw) -> Option<Slot> {
        self.search(key).ok().map(|position| self.keyed[position].1)
    }

    fn search(&self, key: Raw) -> Result<usize, usize> {
        self.keyed.binary_search_by_key(&key.sort_key(), |(known, _)| known.sort_key())
    }
}
