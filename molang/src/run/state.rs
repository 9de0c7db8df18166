//! The values of one entity, or of several side by side.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::SeedableRng;

use super::heap::Heap;
use super::layout::{Layout, Scope, Slot};
use super::symbols::{Symbols, TextKind};
use super::tag::{Raw, Tag};
use super::warning::Warning;
use crate::lanes::{Columns, column};
use crate::name::{Family, Name};
use crate::{Value, math};

/// What one run may spend unless the host says otherwise. See [`State::set_budget`].
pub const DEFAULT_BUDGET: u32 = 1 << 20;

/// The variables, queries and random generator of `N` entities, for the programs of one
/// [`Compiler`](crate::Compiler). It borrows nothing, and keeps up with programs compiled later.
#[derive(Clone)]
pub struct State<const N: usize = 1> {
    pub(super) cells: Columns<N>,
    pub(super) scope: Arc<Scope>,
    pub(super) layout: Arc<Layout>,
    pub(super) budget: u32,
    pub(super) level: Level,
    /// What each entity may still spend over all runs, where that is limited.
    pub(super) allowance: Option<[u32; N]>,
    pub(super) private: [Private; N],
}

/// 64 entities that programs evaluate together, in SIMD lanes.
pub type Batch = State<64>;

#[derive(Clone)]
pub(super) struct Private {
    pub random: Pcg32,
    pub spill: Option<Box<Spill>>,
}

/// What has no place in the cells. Most entities have none of it.
#[derive(Clone, Default)]
pub(super) struct Spill {
    pub heap: Heap,
    pub loose: Vec<Loose>,
}

/// A value that the host stored under a name with no slot.
#[derive(Clone)]
pub(super) struct Loose {
    pub family: Family,
    pub root: Box<str>,
    pub key: Option<Value<'static>>,
    pub value: Value<'static>,
}

impl Loose {
    pub fn is(&self, name: &Name<'_>) -> bool {
        let has_key = match (&self.key, &name.key) {
            (Some(own), Some(key)) => own.matches(key),
            (own, key) => own.is_none() && key.is_none(),
        };
        has_key && self.family == name.family && *self.root == *name.root
    }
}

impl<const N: usize> State<N> {
    pub(crate) fn new(scope: Arc<Scope>) -> Self {
        let layout = scope.snapshot();
        Self::with_layout(scope, layout)
    }

    fn with_layout(scope: Arc<Scope>, layout: Arc<Layout>) -> Self {
        const { assert!(N >= 1 && N <= 64, "a batch is 1 to 64 lanes wide") };
        let mut cells = Columns::new(layout.initial.len());
        cells.iter_mut().zip(&layout.initial).for_each(|(cell, &initial)| *cell = [initial; N]);
        let private = std::array::from_fn(|lane| Private {
            random: Pcg32::seed_from_u64(lane as u64),
            spill: None,
        });
        let (budget, level) = (DEFAULT_BUDGET, Level::new());
        Self { cells, scope, layout, budget, level, allowance: None, private }
    }

    /// A new state of any width, for the same programs and with the same budget.
    pub fn fresh<const M: usize>(&self) -> State<M> {
        let fresh = State::with_layout(self.scope.clone(), self.layout.clone());
        State { budget: self.budget, level: self.level, ..fresh }
    }

    /// The instruction set that it runs on: the CPU's best, unless pinned.
    #[doc(hidden)]
    #[inline(always)]
    pub fn simd_level(&self) -> Level {
        self.level
    }

    /// Pins the instruction set, here and in [`fresh`](Self::fresh) states, so that tests can try
    /// each of [`simd_levels`](crate::internal::simd_levels).
    #[doc(hidden)]
    pub fn set_simd_level(&mut self, level: Level) {
        self.level = level;
    }

    /// The slot of a name, perhaps keyed, if it has one. [`Compiler::slot`](crate::Compiler::slot)
    /// makes one.
    pub fn slot(&self, name: &str) -> Option<Slot> {
        self.slot_of(&Name::parse(name).ok().filter(|name| name.members.is_empty())?)
    }

    /// The queries that have slots, each by its lower-case name without `query.`. A name in one of
    /// the host's namespaces keeps that namespace.
    pub fn queries(&self) -> impl Iterator<Item = (&str, Slot)> {
        let queries = self.layout.inputs.iter().filter(|input| input.family == Family::Query);
        queries.map(|input| (&*input.root, input.slot))
    }

    /// The slots that programs have for constant first arguments of a query, with those arguments.
    #[doc(hidden)]
    pub fn keyed_slots(&self, query: &str) -> impl Iterator<Item = (Value<'_>, Slot)> + use<'_, N> {
        let input =
            Name::parse(query).ok().and_then(|name| self.layout.find(name.family, &name.root));
        let keyed = input.into_iter().flat_map(|input| &self.layout.inputs[input].keyed);
        keyed.map(|&(key, slot)| (Heap::export(None, &self.layout.symbols, key), slot))
    }

    /// The number in a slot, for every lane.
    #[inline(always)]
    pub fn column(&self, slot: Slot) -> &[f32; N] {
        self.cells.get(usize::from(slot.number)).unwrap_or(&[0.0; N])
    }

    /// Stores a number in a slot for every lane. One that is not finite is stored as 0.
    #[inline(always)]
    pub fn write_column(&mut self, slot: Slot, numbers: &[f32; N]) {
        if N == 1 {
            self.store_column(slot, numbers);
        } else {
            dispatch!(self.level, _ => self.store_column(slot, numbers));
        }
    }

    #[inline(always)]
    fn store_column(&mut self, slot: Slot, numbers: &[f32; N]) {
        if let Some([number, tag]) = self.slot_cells(slot) {
            *number = column(|lane| math::finite(numbers[lane]));
            if !slot.holds_only_numbers() {
                *tag = [Tag::NUMBER.0; N];
            }
        }
    }

    /// Sets what one run may spend: one unit for each loop pass, die roll or struct member copied,
    /// and more for a pass through a very long body. A run that has spent it ends with 0 and a
    /// warning, and the writes that it made stay.
    pub fn set_budget(&mut self, units: u32) {
        self.budget = units;
    }

    /// Limits what each entity may spend over all runs until the next call, beside the budget of
    /// each run. A host calls this once a frame to bound the whole frame.
    #[inline]
    pub fn set_allowance(&mut self, units: u32) {
        self.allowance = Some([units; N]);
    }

    /// The warnings raised so far, by any state of this compiler.
    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.layout.warnings.iter().map(|warning| &**warning).filter(|warning| warning.is_raised())
    }

    pub(super) fn slot_of(&self, name: &Name<'_>) -> Option<Slot> {
        let input = &self.layout.inputs[self.layout.find(name.family, &name.root)?];
        let class = |kind, text| Some(Tag::new(self.layout.symbols.find(kind, text)?.0, 0));
        let key = match &name.key {
            None => return Some(input.slot),
            Some(Value::String(text)) if !text.is_empty() => {
                Raw::tagged(class(TextKind::String, text)?)
            }
            Some(Value::Resource(name)) => Raw::tagged(class(TextKind::Resource, name)?),
            Some(Value::Array(_)) => return None,
            Some(other) => Raw::number(other.to_number()),
        };
        input.keyed_slot(key)
    }

    /// Catches up if `slot` is newer than this state. That changes tags, so it comes before any is
    /// taken.
    #[inline(always)]
    pub(super) fn make_room_for(&mut self, slot: Slot) {
        if usize::from(slot.number) >= self.cells.len() {
            self.catch_up();
        }
    }

    /// A slot's number and tag.
    #[inline(always)]
    pub(super) fn slot_cells(&mut self, slot: Slot) -> Option<[&mut [f32; N]; 2]> {
        self.make_room_for(slot);
        self.cells.get_disjoint_mut([usize::from(slot.number), usize::from(slot.tag)]).ok()
    }

    pub(super) fn heap(&mut self, lane: usize) -> (&Symbols, &mut Heap) {
        (&self.layout.symbols, &mut self.private[lane].spill.get_or_insert_default().heap)
    }
}
