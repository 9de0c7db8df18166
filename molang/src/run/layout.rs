//! Which cell holds what.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::heap::Heap;
pub(crate) use super::slot::{Cell, Cells};
use super::slot::{CellFilter, NumberColumns, Slot};
use super::symbols::{Symbols, TextKind};
use super::tag::{Raw, Tag};
use super::warning::{Warning, WarningKind};
use crate::declaration::{Declaration, Fallback, FunctionId};
use crate::name::{Family, Name, segments};
use crate::owner::OwnerId;
use crate::{Environment, Error, ErrorKind, Value};

/// Always 0.
pub(crate) const ZERO: Cell = 0;
/// Always 1.
pub(crate) const ONE: Cell = 1;
/// Takes the results that nothing reads.
pub(crate) const SINK: Cell = 2;
/// The value of the last program that gave one.
pub(crate) const RESULT: Cells = Cells { number: 3, tag: 4 };

/// The cells and symbols of one compiler. A later edition only adds to an earlier one.
///
/// A slot's tag is [`Tag::UNSET`] until something is stored in it, even if its name has a default.
/// That is how saving tells the two apart. Its number is the default's from the start.
#[derive(Clone, Debug)]
pub(crate) struct Layout {
    pub owner: OwnerId,
    /// Rises with each change.
    pub edition: u32,
    /// What each cell holds in a new state.
    pub initial: Vec<f32>,
    /// The cells that all programs use as registers.
    pub registers: Vec<Cell>,
    /// In the order of their cells.
    pub inputs: Vec<Input>,
    /// The inputs that are struct members.
    pub members: Vec<usize>,
    /// The inputs that have such members, in order.
    pub parents: Vec<usize>,
    pub parent_cells: CellFilter,
    /// The [bits](Input::name_bit) of those parents that some program uses whole.
    pub gathered_names: u64,
    /// The slots that have no name.
    pub spares: Vec<Slot>,
    pub symbols: Symbols,
    /// The variables of other entities that the programs read, by their first segments.
    pub foreign_variables: BTreeSet<Box<str>>,
    /// The first are about no name, from [`Self::BUDGET_SPENT`] to [`Self::OUTPUTS_DROPPED`].
    pub warnings: Vec<Arc<Warning>>,
    by_name: [FxHashMap<Arc<str>, u32>; Family::COUNT],
    /// The next free bit of a [`NumberColumns`].
    next_column_bit: u8,
}

/// A query, variable or context name that a program uses or the host has supplied, or a member of one.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    pub family: Family,
    pub root: Arc<str>,
    pub slot: Slot,
    /// `None` for a whole name. A member has no declaration, keys or warning, and is never marked as
    /// read or assigned: its root is.
    pub member: Option<Arc<Member>>,
    /// Those of its own members that have slots.
    pub members: Vec<usize>,
    /// Whether a program uses its slot, and not just those of its members.
    pub is_used_whole: bool,
    /// One bit, chosen by a hash of its name and so the same in every compiler.
    pub name_bit: u64,
    /// What the host is asked for a query that is not declared.
    pub catch_all: Option<FunctionId>,
    pub declaration: Option<Arc<Declaration>>,
    /// Its declared default, unless that is a rule or a struct.
    pub default: Option<Raw>,
    /// Whether a program uses it, or the host has asked the compiler for its slot.
    pub is_read: bool,
    /// Whether a program assigns it, or one of its members.
    pub is_assigned: bool,
    /// The slots for constant first arguments, by [`Raw::sort_key`].
    pub keyed: Vec<(Raw, Slot)>,
    /// An index into the layout's warnings. It is raised when an undeclared name is read unset, or
    /// when a query that is a function is read with no host.
    pub warning: Option<u32>,
}

#[derive(Debug)]
pub(crate) struct Member {
    pub parent: usize,
    /// The class of its last segment, which is its key in the heap.
    pub key: u32,
    /// All the segments after the root.
    pub path: Box<str>,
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
        let general = [
            WarningKind::BudgetSpent,
            WarningKind::ForeignProgram,
            WarningKind::TooLarge,
            WarningKind::OutputsDropped,
        ];
        Self {
            owner: OwnerId::unique(),
            edition: 0,
            initial: vec![0.0, 1.0, 0.0, 0.0, 0.0],
            registers: Vec::new(),
            inputs: Vec::new(),
            members: Vec::new(),
            parents: Vec::new(),
            parent_cells: CellFilter::default(),
            gathered_names: 0,
            spares: Vec::new(),
            symbols: Symbols::default(),
            foreign_variables: BTreeSet::new(),
            warnings: general.map(|kind| Arc::new(Warning::new(kind, String::new()))).into(),
            by_name: Default::default(),
            next_column_bit: 0,
        }
    }
}

impl Layout {
    pub const BUDGET_SPENT: usize = 0;
    pub const FOREIGN_PROGRAM: usize = 1;
    pub const TOO_LARGE: usize = 2;
    pub const OUTPUTS_DROPPED: usize = 3;

    pub const MAX_MEMBER_SLOTS: usize = 1024;

    /// Whether it has run out of cells or symbols. What was added since is not to be trusted.
    fn is_full(&self) -> bool {
        self.initial.len() > usize::from(Cell::MAX)
            || self.symbols.is_full()
            || self.members.len() > Self::MAX_MEMBER_SLOTS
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

    /// Fails if it has overflowed, and then takes back all that was added since `before`, so that
    /// one oversized text leaves room for the rest.
    #[inline]
    pub fn check_room(&mut self, before: Extent) -> Result<(), Error> {
        if !self.is_full() {
            return Ok(());
        }
        self.shrink_to(before);
        let message = "these expressions use more names and strings than one state can hold";
        Err(Error::unplaced(ErrorKind::Limit, message))
    }

    #[cold]
    fn shrink_to(&mut self, extent: Extent) {
        self.initial.truncate(extent.cells);
        self.registers.truncate(extent.registers);
        self.spares.truncate(extent.spares);
        self.warnings.truncate(extent.warnings);
        self.symbols.truncate(extent.symbols);
        for input in self.inputs.drain(extent.inputs..).filter(|input| input.member.is_none()) {
            self.by_name[input.family as usize].remove(&input.root);
        }
        for input in &mut self.inputs {
            input.keyed.retain(|(_, slot)| usize::from(slot.number) < extent.cells);
            input.members.retain(|&member| member < extent.inputs);
        }
        self.members.retain(|&member| member < extent.inputs);
        self.parents
            .retain(|&parent| self.inputs.get(parent).is_some_and(|own| !own.members.is_empty()));
    }

    pub fn add_cell(&mut self, initial: f32) -> Cell {
        let Ok(cell) = Cell::try_from(self.initial.len()) else { return SINK };
        self.initial.push(initial);
        cell
    }

    pub(super) fn add_slot(&mut self, family: Family, default: f32, is_numeric: bool) -> Slot {
        let number = self.add_cell(default);
        self.add_cell(Tag::UNSET.0);
        let mut column_bit = NumberColumns::UNTRACKED;
        if family != Family::Variable && self.next_column_bit < NumberColumns::UNTRACKED {
            column_bit = self.next_column_bit;
            self.next_column_bit += 1;
        }
        Slot { owner: self.owner, number, is_numeric, column_bit }
    }

    pub fn add_spare(&mut self) -> Slot {
        let slot = self.add_slot(Family::Variable, 0.0, false);
        self.spares.push(slot);
        slot
    }

    pub fn add_warning(&mut self, warning: Warning) -> u32 {
        self.warnings.push(Arc::new(warning));
        self.warnings.len() as u32 - 1
    }

    /// The index of an input, which is added with its declaration on first use.
    #[inline]
    pub fn input(&mut self, family: Family, root: &str, environment: &Environment) -> usize {
        self.find(family, root).unwrap_or_else(|| self.add_input(family, root, environment))
    }

    fn add_input(&mut self, family: Family, root: &str, environment: &Environment) -> usize {
        let declaration = environment.declaration(family, root).cloned();
        let catch_all =
            environment.catch_all().filter(|_| family == Family::Query && declaration.is_none());
        let query = declaration.as_deref().filter(|_| family == Family::Query);
        let is_numeric = query.is_some_and(|query| query.numeric);
        let default = match declaration.as_deref().map(|declaration| &declaration.fallback) {
            Some(Fallback::Value(Value::Struct(_))) => None,
            Some(Fallback::Value(value)) if is_numeric => Some(Raw::number(value.to_number())),
            Some(Fallback::Value(value)) => Some(self.symbols.constant(value)),
            _ => None,
        };
        let slot = self.add_slot(family, default.unwrap_or_default().number, is_numeric);
        let warning = if query.is_some_and(|query| query.function.is_some()) {
            Some(self.add_warning(Warning::new(WarningKind::NoHost, family.spell(root))))
        } else if declaration.is_none() && family != Family::This {
            Some(self.add_warning(Warning::on_reading(family, root)))
        } else {
            None
        };
        let root = Arc::<str>::from(root);
        self.by_name[family as usize].insert(root.clone(), self.inputs.len() as u32);
        self.inputs.push(Input {
            declaration,
            default,
            warning,
            catch_all,
            ..Input::new(family, root, "", slot)
        });
        self.inputs.len() - 1
    }

    /// The slot of an input under a constant key, made if need be.
    pub fn keyed_slot(&mut self, input: usize, key: Raw) -> Slot {
        match self.inputs[input].search(key) {
            Ok(position) => self.inputs[input].keyed[position].1,
            Err(position) => {
                let Input { family, slot, .. } = self.inputs[input];
                let slot = self.add_slot(family, 0.0, slot.is_numeric);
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

    /// The index of the input whose slot, with no key, this is.
    #[inline]
    pub fn input_at(&self, slot: Slot) -> Option<usize> {
        self.inputs.binary_search_by_key(&slot.number, |input| input.slot.number).ok()
    }

    /// A value that is known at compile time, such as a key or a default.
    pub fn constant(&self, raw: Raw) -> Value<'_> {
        Heap::export(None, &self.symbols, raw)
    }

    /// The name of a slot, for a message.
    #[cold]
    pub fn name_at(&self, slot: Slot) -> Name<'_> {
        let named = self.inputs.iter().find_map(|input| {
            let keyed = input.keyed.iter().find(|&&(_, keyed)| keyed == slot);
            let key = keyed.map(|&(key, _)| self.constant(key));
            (key.is_some() || input.slot == slot).then(|| input.name(key))
        });
        named.unwrap_or(Name {
            family: Family::Variable,
            root: "".into(),
            members: "".into(),
            key: None,
        })
    }

    /// The slot of a name, whose members are ignored.
    pub fn slot_of(&self, name: &Name<'_>) -> Option<Slot> {
        self.slot_under(&self.inputs[self.find(name.family, &name.root)?], name.key.as_ref())
    }

    /// The same, if the programs read the name.
    pub fn read_slot_of(&self, name: &Name<'_>) -> Option<Slot> {
        let input = &self.inputs[self.find(name.family, &name.root)?];
        self.slot_under(input, name.key.as_ref()).filter(|_| input.is_read)
    }

    /// The slot of an input, perhaps under a key, if there is one.
    #[inline]
    pub fn slot_under(&self, input: &Input, key: Option<&Value<'_>>) -> Option<Slot> {
        let text = |kind, text| Some(Raw::tagged(Tag::new(self.symbols.find(kind, text)?.0, 0)));
        input.keyed_slot(match key {
            None => return Some(input.slot),
            Some(Value::String(string)) if !string.is_empty() => text(TextKind::String, string)?,
            Some(Value::Resource(name)) => text(TextKind::Resource, name)?,
            Some(Value::Array(_) | Value::Struct(_) | Value::Entity(_)) => return None,
            Some(other) => Raw::number(other.to_number()),
        })
    }

    /// The slot of just this name or member, if it has one.
    pub fn exact_slot(&self, name: &Name<'_>) -> Option<Slot> {
        let (input, rest) = self.deepest_member(self.find(name.family, &name.root)?, &name.members);
        self.slot_under(&self.inputs[input], name.key.as_ref()).filter(|_| rest.is_empty())
    }

    pub fn raised_warnings(&self) -> impl Iterator<Item = &Warning> {
        self.warnings.iter().map(|warning| &**warning).filter(|warning| warning.is_raised())
    }

    /// Every slot, with a name or without.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        self.inputs.iter().flat_map(Input::slots).chain(self.spares.iter().copied())
    }
}

impl Input {
    pub(super) fn new(family: Family, root: Arc<str>, path: &str, slot: Slot) -> Self {
        Self {
            name_bit: 1 << (FxBuildHasher.hash_one((&root, path)) % 64),
            family,
            root,
            slot,
            member: None,
            members: Vec::new(),
            is_used_whole: false,
            catch_all: None,
            declaration: None,
            default: None,
            is_read: false,
            is_assigned: false,
            keyed: Vec::new(),
            warning: None,
        }
    }

    pub fn is_query(&self) -> bool {
        self.family == Family::Query && self.member.is_none()
    }

    pub fn parent(&self) -> Option<usize> {
        self.member.as_ref().map(|member| member.parent)
    }

    /// A member's key in the struct of its parent.
    pub fn key(&self) -> u32 {
        self.member.as_ref().map_or(0, |member| member.key)
    }

    /// The dotted segments after the root, if it is a member.
    pub fn path(&self) -> &str {
        self.member.as_ref().map_or("", |member| &member.path)
    }

    pub fn last_segment(&self) -> &str {
        self.path().rsplit_once('.').map_or(self.path(), |(_, last)| last)
    }

    /// How many structs lie around it.
    pub fn depth(&self) -> usize {
        segments(self.path()).count()
    }

    /// Whether it is a query that is declared to hold only numbers.
    pub fn is_numeric(&self) -> bool {
        self.slot.is_numeric
    }

    pub fn name<'a>(&'a self, key: Option<Value<'a>>) -> Name<'a> {
        Name { family: self.family, root: (*self.root).into(), members: self.path().into(), key }
    }

    /// Its own slot, and those of its keys.
    pub fn slots(&self) -> impl Iterator<Item = Slot> {
        [self.slot].into_iter().chain(self.keyed.iter().map(|&(_, slot)| slot))
    }

    pub fn keyed_slot(&self, key: Raw) -> Option<Slot> {
        self.search(key).ok().map(|position| self.keyed[position].1)
    }

    fn search(&self, key: Raw) -> Result<usize, usize> {
        self.keyed.binary_search_by_key(&key.sort_key(), |(known, _)| known.sort_key())
    }
}
