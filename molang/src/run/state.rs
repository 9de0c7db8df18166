//! The values of one entity, or of several side by side.

use std::sync::Arc;

use fearless_simd::Level;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::heap::Heap;
use super::layout::{Input, Layout, RESULT};
use super::overflow::Overflow;
use super::scope::Scope;
use super::slot::{CellFilter, NumberColumns, Slot};
use super::symbols::Symbols;
use super::tag::Tag;
use super::warning::Warning;
use crate::lanes::{Columns, column, vectorised};
use crate::name::{Family, Name};
use crate::owner::OwnerId;
use crate::{Error, ErrorKind, math};

/// What one run may spend unless the host says otherwise. See [`State::set_budget`].
pub const DEFAULT_BUDGET: u32 = 1 << 20;

/// The variables, queries and random generator of `N` entities, for the programs of one
/// [`Compiler`](crate::Compiler). It borrows nothing, and keeps up with programs compiled later.
/// A [`Population`](crate::Population) holds any number of entities.
#[derive(Clone)]
pub struct State<const N: usize = 1> {
    pub(super) cells: Columns<N>,
    pub(super) scope: Arc<Scope>,
    pub(super) layout: Arc<Layout>,
    pub(super) budget: u32,
    pub(super) level: Level,
    /// What each entity may still spend over all runs, where that is limited.
    pub(super) allowance: Option<[u32; N]>,
    pub(super) lanes: [LaneData; N],
    /// Copies of the layout's, which save a load on every write and run.
    pub(super) owner: OwnerId,
    pub(super) ready_edition: u32,
    pub(super) parent_cells: CellFilter,
    pub(super) raised: RaisedWarnings,
    pub(super) number_columns: NumberColumns,
    /// Where some lane may hold a number of its parent's, so that inheriting looks nowhere else.
    pub(super) inherited_cells: CellFilter,
    /// What [`with_lane`](Self::with_lane) lends, once that has been called.
    pub(super) lone: Option<Box<State>>,
}

/// 64 entities that programs evaluate together, in SIMD lanes.
pub type Batch = State<64>;

/// What each entity has beside its cells.
#[derive(Clone)]
pub(super) struct LaneData {
    pub random: Pcg32,
    pub overflow: Option<Box<Overflow>>,
}

/// Those of the layout's first warnings that a state has raised. Most mobs read a variable that
/// nothing sets in every update, and this spares them looking again.
#[derive(Clone, Copy, Default)]
pub(super) struct RaisedWarnings(u64);

impl RaisedWarnings {
    #[inline(always)]
    pub fn contains(self, warning: u32, layout: &Layout) -> bool {
        match 1_u64.checked_shl(warning) {
            Some(bit) => self.0 & bit != 0,
            None => layout.warnings.get(warning as usize).is_some_and(|own| own.is_raised()),
        }
    }

    #[inline(always)]
    pub fn raise(&mut self, warning: u32, layout: &Layout) {
        if !self.contains(warning, layout) {
            self.raise_anew(warning, layout);
        }
    }

    #[cold]
    #[inline(never)]
    fn raise_anew(&mut self, warning: u32, layout: &Layout) {
        self.0 |= 1_u64.unbounded_shl(warning);
        layout.warnings[warning as usize].raise();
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
        let lane = |lane| LaneData { random: Pcg32::seed_from_u64(lane as u64), overflow: None };
        Self {
            cells,
            scope,
            owner: layout.owner,
            ready_edition: layout.ready_edition(),
            parent_cells: layout.parent_cells,
            raised: RaisedWarnings::default(),
            layout,
            budget: DEFAULT_BUDGET,
            level: Level::new(),
            allowance: None,
            lanes: std::array::from_fn(lane),
            number_columns: NumberColumns::default(),
            inherited_cells: CellFilter::default(),
            lone: None,
        }
    }

    /// A new state of any width, for the same programs and with the same budget.
    pub fn fresh<const M: usize>(&self) -> State<M> {
        let fresh = State::with_layout(self.scope.clone(), self.layout.clone());
        State { budget: self.budget, level: self.level, ..fresh }
    }

    /// Gives every entity random numbers of its own, which depend on `seed` and on its number alone.
    /// The first lane's number is `first_entity`, and the others follow. Without this, a lane draws the
    /// same numbers in every batch.
    ///
    /// ```
    /// let mut compiler = molang::Compiler::new();
    /// let roll = compiler.compile("math.random(0, 1)")?;
    /// let (mut batch, mut alone) = (compiler.batch::<64>(), compiler.state());
    /// batch.set_seeds(7, 64);
    /// alone.set_seeds(7, 66);
    /// assert_eq!(roll.eval_batch(&mut batch)[2], roll.eval(&mut alone));
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn set_seeds(&mut self, seed: u64, first_entity: u64) {
        for (lane, data) in (0..).zip(&mut self.lanes) {
            data.random = entity_generator(seed, first_entity.wrapping_add(lane));
        }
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

    /// The slot of a name, perhaps keyed or a member, if it has one. [`Compiler::slot`](crate::Compiler::slot)
    /// makes one.
    pub fn slot(&self, name: &str) -> Option<Slot> {
        self.layout.exact_slot(&Name::parse(name).ok()?)
    }

    /// The queries that programs read or that were given slots, each by its lower-case name without
    /// `query.`. A name in one of the host's namespaces keeps that namespace.
    pub fn queries(&self) -> impl Iterator<Item = (&str, Slot)> {
        let queries = self.layout.inputs.iter().filter(|input| input.is_query() && input.is_read);
        queries.map(|input| (&*input.root, input.slot))
    }

    /// The variables and undeclared context values that programs read and never assign, and which are
    /// therefore the host's to supply. Each is given by its full lower-case name.
    pub fn unassigned_names(&self) -> impl Iterator<Item = String> {
        let is_hosts = |input: &&Input| match input.family {
            Family::Variable => !input.is_assigned,
            Family::Context => input.declaration.is_none(),
            Family::Query | Family::This => false,
        };
        let read = self.layout.inputs.iter().filter(|input| input.is_read);
        read.filter(is_hosts).map(|input| input.family.spell(&input.root))
    }

    /// The variables that programs read through `->`, by their names without `variable.` or members.
    #[doc(hidden)]
    pub fn foreign_variables(&self) -> impl Iterator<Item = &str> {
        self.layout.foreign_variables.iter().map(|name| &**name)
    }

    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The number in a slot, for every lane. It is 0 wherever [`Entity::read`](crate::Entity::read) gives
    /// `None`, and unspecified where that gives a struct.
    #[inline(always)]
    pub fn column(&self, slot: Slot) -> &[f32; N] {
        let column = self.cells.get(usize::from(slot.number)).filter(|_| slot.owner == self.owner);
        column.unwrap_or(&[0.0; N])
    }

    /// Stores a number in a slot for every lane. One that is not finite is stored as 0.
    ///
    /// It fails if the slot is another compiler's.
    #[inline(always)]
    pub fn write_column(&mut self, slot: Slot, numbers: &[f32; N]) -> Result<(), Error> {
        self.check_owner(slot)?;
        self.write_own_column(slot, numbers);
        Ok(())
    }

    /// As [`write_column`](Self::write_column), for a slot that is known to be this state's own.
    #[doc(hidden)]
    #[inline(always)]
    pub fn write_own_column(&mut self, slot: Slot, numbers: &[f32; N]) {
        let is_stored = !self.parent_cells.may_contain(slot.number)
            && vectorised::<N, _>(
                self.level,
                #[inline(always)]
                || self.store_column(slot, numbers),
            );
        if !is_stored {
            self.prepare_and_store_column(slot, *numbers);
        }
    }

    #[cold]
    #[inline(never)]
    fn prepare_and_store_column(&mut self, slot: Slot, numbers: [f32; N]) {
        self.make_room_for(slot);
        if let Some(input) = self.parent_in(slot) {
            self.clear_members(input);
        }
        vectorised::<N, _>(
            self.level,
            #[inline(always)]
            || self.store_column(slot, &numbers),
        );
    }

    /// It gives `false` for a slot that is newer than this state.
    #[inline(always)]
    fn store_column(&mut self, slot: Slot, numbers: &[f32; N]) -> bool {
        let writes_tags = N == 1 || !self.number_columns.contains(slot);
        let Some([number, tag]) = self.slot_columns(slot) else { return false };
        *number = column(|lane| math::finite(numbers[lane]));
        if writes_tags {
            *tag = [Tag::NUMBER.0; N];
            if N > 1 {
                self.number_columns.insert(slot);
            }
        }
        true
    }

    /// Sets what one run may spend: one unit for each loop pass, die roll or struct member copied,
    /// and more for a pass through a very long body or for a very large value. A run that has spent
    /// it ends with 0 and a warning, and the writes that it made stay.
    pub fn set_budget(&mut self, units: u32) {
        self.budget = units;
    }

    /// Limits what each entity may spend over all runs until the next call, beside the budget of
    /// each run. A host calls this once a frame to bound the whole frame.
    #[inline]
    pub fn set_allowance(&mut self, units: u32) {
        self.allowance = Some([units; N]);
    }

    /// Runs `work` with an allowance of four budgets, unless the host has set one of its own.
    #[doc(hidden)]
    #[inline]
    pub fn with_allowance(&mut self, work: impl FnOnce(&mut Self)) {
        let is_lent = self.allowance.is_none();
        if is_lent {
            self.set_allowance(self.budget.saturating_mul(4));
        }
        work(self);
        if is_lent {
            self.allowance = None;
        }
    }

    /// What a lane may spend in one run: the budget, or what is left of its allowance.
    #[inline]
    pub(super) fn run_budget(&self, lane: usize) -> u32 {
        self.allowance.as_ref().map_or(self.budget, |left| left[lane].min(self.budget))
    }

    /// The warnings raised so far by any state of this compiler, in the programs that this state has
    /// caught up with. A new state has caught up with all of them.
    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.layout.raised_warnings()
    }

    #[inline(always)]
    pub(super) fn check_owner(&self, slot: Slot) -> Result<(), Error> {
        if slot.owner == self.owner { Ok(()) } else { Err(foreign_slot()) }
    }

    /// Catches up if `slot` is newer than this state. That may change tags, so it must come before
    /// any tag is read.
    #[inline(always)]
    pub(super) fn make_room_for(&mut self, slot: Slot) {
        if self.slot_columns(slot).is_none() {
            self.catch_up();
        }
    }

    /// A slot's numbers and tags, unless it is newer than this state.
    #[inline(always)]
    pub(super) fn slot_columns(&mut self, slot: Slot) -> Option<&mut [[f32; N]; 2]> {
        let number = usize::from(slot.number);
        self.cells.get_mut(number..number + 2)?.first_chunk_mut()
    }

    #[inline(always)]
    pub(super) fn clear_result(&mut self) {
        self.cells[usize::from(RESULT.number)] = [0.0; N];
        self.cells[usize::from(RESULT.tag)] = [Tag::NUMBER.0; N];
    }

    pub(super) fn heap(&mut self, lane: usize) -> (&Symbols, &mut Heap) {
        (&self.layout.symbols, &mut self.lanes[lane].overflow.get_or_insert_default().heap)
    }
}

/// The seed is scrambled first, so that entity 1 of one seed is not entity 0 of the next.
pub(super) fn entity_generator(seed: u64, entity: u64) -> Pcg32 {
    Pcg32::seed_from_u64(Pcg32::seed_from_u64(seed).next_u64().wrapping_add(entity))
}

#[cold]
fn foreign_slot() -> Error {
    Error::unplaced(
        ErrorKind::ForeignHandle,
        "the slot and the state belong to different compilers",
    )
}
