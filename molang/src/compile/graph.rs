//! Instructions before they have registers. Adding one folds constants and shares repeats.

use crate::run::Slot;
use crate::run::instruction::{Immediates, Op, Watch};
use crate::run::layout::{Cell, Cells, ONE, ZERO};
use crate::run::routine::Routine;
use crate::run::tag::{Raw, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Operand {
    /// The bits of an `f32`.
    Constant(u32),
    /// A cell of the state. Unless it is being loaded, the program never writes it.
    Cell(u32),
    /// The result of a node.
    Node(u32),
}

impl Operand {
    pub const ZERO: Self = Self::of(0.0);
    pub const FALSE: Self = Self::ZERO;
    pub const TRUE: Self = Self::of(1.0);

    pub const fn of(number: f32) -> Self {
        Self::Constant(number.to_bits())
    }

    pub const fn cell(cell: Cell) -> Self {
        Self::Cell(cell as u32)
    }

    #[inline]
    pub fn constant(self) -> Option<f32> {
        if let Self::Constant(bits) = self { Some(f32::from_bits(bits)) } else { None }
    }
}

/// Any value. For one that is sure to be a number, the tag is a constant and costs nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Pair {
    pub number: Operand,
    pub tag: Operand,
}

impl Pair {
    pub const ZERO: Self = Self::number(Operand::ZERO);
    pub const UNSET: Self = Self::of(Raw::UNSET);

    pub const fn number(number: Operand) -> Self {
        Self { number, tag: Operand::of(Tag::NUMBER.0) }
    }

    pub const fn of(raw: Raw) -> Self {
        Self { number: Operand::of(raw.number), tag: Operand::of(raw.tag.0) }
    }

    pub fn in_slot(slot: Slot) -> Self {
        Self { number: Operand::cell(slot.cells().number), tag: Operand::cell(slot.cells().tag) }
    }

    pub fn known_tag(self) -> Option<Tag> {
        self.tag.constant().map(Tag)
    }

    pub fn constant(self) -> Option<Raw> {
        Some(Raw { number: self.number.constant()?, tag: self.known_tag()? })
    }
}

/// A register that is written more than once, such as a loop's counter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mutable(u32);

/// No operand here is a constant: those have become nodes or immediates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Node {
    pub op: Op,
    pub operands: [Operand; 3],
    pub k: Immediates,
}

/// Marks the start of code that is jumped over when no lane needs it.
#[derive(Clone, Copy)]
pub(super) struct Region {
    start: u32,
    outer: u32,
}

pub(super) const UNUSED: Operand = Operand::cell(ZERO);

pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// For each node, the node that starts its region.
    regions: Vec<u32>,
    region: u32,
    pub routines: Vec<Routine>,
    pub watches: Vec<Watch>,
    /// Whether `==` tells the spellings of a string apart.
    pub is_case_sensitive: bool,
    is_pure: bool,
    /// Whether a run may have spent its budget by now.
    may_have_stopped: bool,
    /// Recent nodes by hash. An entry is checked before use, so the table is never cleared.
    recent: Box<[u32; Self::RECENT]>,
}

impl Default for Graph {
    fn default() -> Self {
        Self {
            nodes: Vec::new(),
            regions: Vec::new(),
            region: Self::OUTERMOST,
            routines: Vec::new(),
            watches: Vec::new(),
            is_case_sensitive: false,
            is_pure: true,
            may_have_stopped: false,
            recent: Box::new([0; Self::RECENT]),
        }
    }
}

impl Graph {
    const RECENT: usize = 512;
    const OUTERMOST: u32 = u32::MAX;
    /// The jump target of a region that is still open.
    const OPEN: u32 = u32::MAX;

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.regions.clear();
        self.routines.clear();
        self.watches.clear();
        self.is_pure = true;
        self.may_have_stopped = false;
    }

    pub fn is_pure(&self) -> bool {
        self.is_pure
    }

    pub fn take_routines(&mut self) -> Box<[Routine]> {
        std::mem::take(&mut self.routines).into()
    }

    /// Whether no jump passes over this node.
    pub fn always_runs(&self, node: u32) -> bool {
        self.regions[node as usize] == Self::OUTERMOST
    }

    /// The node that computes `operand`.
    #[inline]
    pub fn definition(&self, operand: Operand) -> Option<Node> {
        if let Operand::Node(index) = operand { Some(self.nodes[index as usize]) } else { None }
    }

    /// A pure operation on up to three operands.
    #[inline]
    pub fn op<const COUNT: usize>(
        &mut self,
        op: Op,
        given: [Operand; COUNT],
        k: [f32; 2],
    ) -> Operand {
        let mut operands = [Operand::ZERO; 3];
        operands[..COUNT].copy_from_slice(&given);
        if let [Some(a), Some(b), Some(c)] = operands.map(Operand::constant) {
            return Operand::of(op.apply(a, b, c, k));
        }
        self.shared(op, operands, Immediates::of(k))
    }

    /// A pure operation with no immediates.
    #[inline]
    pub fn plain<const COUNT: usize>(&mut self, op: Op, operands: [Operand; COUNT]) -> Operand {
        self.op(op, operands, [0.0; 2])
    }

    /// Adds a node, or reuses an equal one that is sure to have run by this point.
    pub fn shared(&mut self, op: Op, operands: [Operand; 3], k: Immediates) -> Operand {
        let node = Node { op, operands: self.in_cells(operands), k };
        let entry = &mut self.recent[node.hash() % Self::RECENT];
        if self.nodes.get(*entry as usize) == Some(&node) {
            let region = self.regions[*entry as usize];
            if region == Self::OUTERMOST || self.nodes[region as usize].k.0[0] == Self::OPEN {
                return Operand::Node(*entry);
            }
        }
        *entry = self.nodes.len() as u32;
        Operand::Node(self.push(node))
    }

    /// Adds a node that is never shared, because its place in the order matters.
    pub fn ordered(&mut self, op: Op, operands: [Operand; 3], k: Immediates) -> u32 {
        let operands = self.in_cells(operands);
        self.push(Node { op, operands, k })
    }

    #[inline]
    fn in_cells(&mut self, [a, b, c]: [Operand; 3]) -> [Operand; 3] {
        [self.in_cell(a), self.in_cell(b), self.in_cell(c)]
    }

    #[inline]
    fn in_cell(&mut self, operand: Operand) -> Operand {
        match operand {
            Operand::ZERO => Operand::cell(ZERO),
            Operand::TRUE => Operand::cell(ONE),
            Operand::Constant(bits) => {
                self.shared(Op::Constant, [UNUSED; 3], Immediates([bits, 0]))
            }
            operand => operand,
        }
    }

    #[inline]
    fn push(&mut self, node: Node) -> u32 {
        self.nodes.push(node);
        self.regions.push(self.region);
        self.nodes.len() as u32 - 1
    }

    /// Opens a region with a `SkipUnless`, `SkipIf` or `Pass`.
    pub fn open(&mut self, op: Op, operand: Operand) -> Region {
        let start = self.ordered(op, [operand, UNUSED, UNUSED], Immediates([Self::OPEN, 0]));
        Region { start, outer: std::mem::replace(&mut self.region, start) }
    }

    pub fn close(&mut self, region: Region) {
        self.nodes[region.start as usize].k.0[0] = self.nodes.len() as u32;
        self.region = region.outer;
    }

    /// Opens a loop that runs down `counter`, and gives the flag of the lanes in each pass.
    pub fn open_loop(&mut self, counter: Mutable) -> (Region, Operand) {
        self.mark_read(counter);
        self.may_have_stopped = true;
        let region = self.open(Op::Pass, Operand::Node(counter.0));
        (region, Operand::Node(region.start))
    }

    pub fn close_loop(&mut self, region: Region) {
        self.ordered(Op::Jump, [UNUSED; 3], Immediates([region.start, 0]));
        self.close(region);
    }

    /// A mutable register. Its `Copy` node records whether anything reads it.
    pub fn mutable(&mut self, initial: Operand) -> Mutable {
        Mutable(self.ordered(Op::Copy, [initial, UNUSED, UNUSED], Immediates::default()))
    }

    fn mark_read(&mut self, mutable: Mutable) {
        self.nodes[mutable.0 as usize].k.0[0] = 1;
    }

    pub fn is_read(&self, mutable: Operand) -> bool {
        self.definition(mutable).is_some_and(|node| node.k.0[0] == 1)
    }

    pub fn load(&mut self, mutable: Mutable) -> Operand {
        self.mark_read(mutable);
        self.snapshot(Operand::Node(mutable.0))
    }

    /// What a cell or register holds now, safe from later writes.
    pub fn snapshot(&mut self, of: Operand) -> Operand {
        Operand::Node(self.ordered(Op::Copy, [of, UNUSED, UNUSED], Immediates::default()))
    }

    pub fn store(&mut self, to: Mutable, value: Operand, when: Operand) {
        if when != Operand::FALSE {
            self.ordered(Op::Store, [value, Operand::Node(to.0), when], Immediates::default());
        }
    }

    pub fn store_tagged(&mut self, to: Cells, value: Pair, when: Operand) {
        if when != Operand::FALSE {
            self.is_pure &= to == crate::run::layout::RESULT;
            self.ordered(
                Op::StoreTagged,
                [value.number, value.tag, when],
                Immediates([to.number.into(), 0]),
            );
        }
    }

    /// Raises a warning if `tag` says unset where `when` holds.
    pub fn warn(&mut self, tag: Operand, warning: u32, when: Operand) {
        if let (Operand::Cell(tag), Operand::TRUE) = (tag, when)
            && !self.may_have_stopped
        {
            let watch = Watch { tag: tag as Cell, warning };
            if !self.watches.iter().rev().take(32).any(|&known| known == watch) {
                self.watches.push(watch);
            }
        } else {
            self.shared(Op::Warn, [tag, UNUSED, when], Immediates([warning, 0]));
        }
    }

    /// The index of a routine in the program.
    pub fn routine(&mut self, routine: Routine) -> u32 {
        let is_same = |known: &Routine| match (known, &routine) {
            (Routine::Formula(a), Routine::Formula(b)) => a == b,
            (Routine::Table(a), Routine::Table(b)) => a == b,
            _ => false,
        };
        let earlier = self.routines.iter().rev().take(32).position(is_same);
        if earlier.is_none() {
            self.is_pure &=
                !matches!(routine, Routine::Random | Routine::RandomInteger | Routine::Log);
            self.routines.push(routine);
        }
        (self.routines.len() - 1 - earlier.unwrap_or(0)) as u32
    }

    /// Calls a routine where `when` holds. Elsewhere the result is unspecified.
    pub fn call(&mut self, routine: Routine, arguments: &[Pair], when: Operand) -> Pair {
        if when == Operand::FALSE {
            return Pair::ZERO;
        }
        self.may_have_stopped |= routine.spends_budget();
        let arguments: Vec<_> =
            arguments.iter().map(|a| self.in_cells([a.number, a.tag, UNUSED])).collect();
        let k = Immediates([self.routine(routine), arguments.len() as u32]);
        let number = Operand::Node(self.ordered(Op::Call, [UNUSED, UNUSED, when], k));
        let tag = Operand::Node(self.ordered(Op::CallTag, [number, UNUSED, UNUSED], k));
        for operands in arguments {
            self.ordered(Op::Argument, operands, k);
        }
        Pair { number, tag }
    }
}

impl Node {
    #[inline]
    fn hash(&self) -> usize {
        let word = |operand| match operand {
            Operand::Constant(index) | Operand::Node(index) => u64::from(index),
            Operand::Cell(index) => u64::from(index) + 0x8000,
        };
        let [a, b, c] = self.operands;
        let shape = self.op as u64 ^ word(a) << 8 ^ word(b) << 26 ^ word(c) << 44;
        let k = u64::from(self.k.0[0]) | u64::from(self.k.0[1]) << 32;
        const MIX: u64 = 0x9e37_79b9_7f4a_7c15;
        ((shape.wrapping_mul(MIX) ^ k.rotate_left(13)).wrapping_mul(MIX) >> 48) as usize
    }
}
