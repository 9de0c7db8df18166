//! From handles to the slots of one compiler.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU32};

use molang::internal::{Scope, SlotCell, refusal};
use molang::{Compiler, Error, ErrorKind, Slot, State, Value};

use crate::catalog::{ACTION_PROGRESS, AGE};
use crate::{Catalog, Query, query};

/// Where the states of one [`Compiler`] keep each query. All its entities can share one, and cloning
/// is cheap.
///
/// It may be made before or after the programs, and holds for those that are compiled later.
///
/// A call that writes fails, and changes nothing, for a custom query of another registry, a state of
/// another compiler or a lane that the state does not have.
#[derive(Clone)]
pub struct Bindings {
    pub(crate) catalog: Catalog,
    scope: Arc<Scope>,
    /// By the index of the query. Each is filled in when the query is first supplied, or is first
    /// seen to be read.
    slots: Arc<[SlotCell]>,
    is_read: Arc<[AtomicBool]>,
    /// The edition of the scope that `is_read` is up to date with.
    edition: Arc<AtomicU32>,
    pub(crate) clock_slots: ClockSlots,
}

/// The slots that every update uses. They are made in advance, so that no update makes one.
#[derive(Clone, Copy)]
pub(crate) struct ClockSlots {
    pub anim_time: Slot,
    pub delta_time: Slot,
    pub action: Slot,
    pub age: Slot,
    pub action_progress: Slot,
}

impl Bindings {
    /// Bindings for a compiler in whose environment `catalog` was [declared](Catalog::declare).
    ///
    /// It makes slots for `anim_time` and for what [`Clocks`](crate::Clocks) writes, and fails if the
    /// compiler has no room for them.
    pub fn new(catalog: &Catalog, compiler: &mut Compiler) -> Result<Self, Error> {
        if catalog.has_functions() {
            // A registered function can read it through `Ask::anim_time`.
            compiler.slot(catalog.full_name(query::ANIM_TIME))?;
        }
        let scope = compiler.scope().clone();
        let clock_slots = ClockSlots {
            anim_time: scope.reserve(catalog.full_name(query::ANIM_TIME))?,
            delta_time: scope.reserve(catalog.full_name(query::DELTA_TIME))?,
            action: scope.reserve(catalog.full_name(query::ACTION))?,
            age: scope.reserve(AGE)?,
            action_progress: scope.reserve(ACTION_PROGRESS)?,
        };
        Ok(Self {
            catalog: catalog.clone(),
            scope,
            slots: catalog.iter().map(|_| SlotCell::default()).collect(),
            is_read: catalog.iter().map(|_| AtomicBool::new(false)).collect(),
            edition: Arc::default(),
            clock_slots,
        })
    }

    /// The slot of a query, or `None` if no program reads it so far.
    #[inline]
    pub fn slot(&self, query: Query) -> Option<Slot> {
        let index = self.index(query)?;
        if self.edition.load(Acquire) < self.scope.edition() {
            self.find_read_queries();
        }
        if self.is_read[index].load(Acquire) { self.known_slot(index) } else { None }
    }

    /// The slot of a query under a constant first argument, as in `q.position(1)`, or `None` if no
    /// program spells that key so far. Strings match in any letter case.
    ///
    /// It searches by name, so keep the slot. [`set_keyed`](Self::set_keyed) takes any key.
    pub fn keyed_slot(&self, query: Query, key: &Value<'_>) -> Option<Slot> {
        self.index(query)?;
        self.scope.slot_if_read(self.catalog.full_name(query), Some(key.borrowed()))
    }

    /// The slot in which to supply a query, as for [`State::write_column`]. If no program reads the
    /// query yet, the slot is made, and later programs read what was written to it.
    ///
    /// It fails for a custom query of another registry, or if the compiler has no room.
    #[inline]
    pub fn slot_to_write(&self, query: Query) -> Result<Slot, Error> {
        match self.index(query).and_then(|index| self.known_slot(index)) {
            Some(slot) => Ok(slot),
            None => self.reserve(query),
        }
    }

    /// Supplies a query to the entity in `lane`, which is 0 for a lone one. The value holds until
    /// it is changed, and is kept even if no program reads it yet.
    ///
    /// It also fails if a flag or a number is given a string.
    #[inline]
    pub fn set<'v, const N: usize>(
        &self,
        state: &mut State<N>,
        lane: usize,
        query: Query,
        value: impl Into<Value<'v>>,
    ) -> Result<(), Error> {
        // With two calls the known slot stays in registers, where one would pass it through a `Result`.
        match self.index(query).and_then(|index| self.known_slot(index)) {
            Some(slot) => state.entity_mut(lane).write(slot, value),
            None => self.set_first(state, lane, query, value.into()),
        }
    }

    #[cold]
    #[inline(never)]
    fn set_first<const N: usize>(
        &self,
        state: &mut State<N>,
        lane: usize,
        query: Query,
        value: Value<'_>,
    ) -> Result<(), Error> {
        state.entity_mut(lane).write(self.reserve(query)?, value)
    }

    /// As [`set`](Self::set), for one first argument, as in `q.position(1)`.
    ///
    /// It also fails if `key` is not a finite number, a string or a resource.
    pub fn set_keyed<'k, 'v, const N: usize>(
        &self,
        state: &mut State<N>,
        lane: usize,
        query: Query,
        key: impl Into<Value<'k>>,
        value: impl Into<Value<'v>>,
    ) -> Result<(), Error> {
        state.entity_mut(lane).write_keyed(self.slot_to_write(query)?, key, value)
    }

    /// Takes back all that was supplied for a query, keyed values included, so that its default
    /// holds again.
    pub fn unset<const N: usize>(
        &self,
        state: &mut State<N>,
        lane: usize,
        query: Query,
    ) -> Result<(), Error> {
        state.entity_mut(lane).clear_with_keys(self.slot_to_write(query)?)
    }

    /// Takes back what was supplied for one first argument.
    pub fn unset_keyed<'k, const N: usize>(
        &self,
        state: &mut State<N>,
        lane: usize,
        query: Query,
        key: impl Into<Value<'k>>,
    ) -> Result<(), Error> {
        state.entity_mut(lane).clear_keyed(self.slot_to_write(query)?, key)
    }

    /// Whether a program reads a plain name, which need not be in the catalog.
    #[doc(hidden)]
    pub fn reads_name(&self, name: &str) -> bool {
        self.scope.slot_if_read(name, None).is_some()
    }

    /// `None` for a custom query of another registry.
    #[inline]
    fn index(&self, query: Query) -> Option<usize> {
        (query.owner.is_none() || self.catalog.contains(query)).then_some(query.index())
    }

    #[inline]
    fn known_slot(&self, index: usize) -> Option<Slot> {
        self.slots[index].get(self.clock_slots.age)
    }

    #[cold]
    fn reserve(&self, query: Query) -> Result<Slot, Error> {
        let Some(index) = self.index(query) else {
            return Err(refusal(ErrorKind::ForeignHandle, "the query belongs to another registry"));
        };
        let slot = self.scope.reserve(self.catalog.full_name(query))?;
        self.slots[index].set(slot);
        Ok(slot)
    }

    #[cold]
    fn find_read_queries(&self) {
        let edition = self.scope.visit_read_queries(|name, slot| {
            if let Some(query) = self.catalog.find(name) {
                self.slots[query.index()].set(slot);
                self.is_read[query.index()].store(true, Release);
            }
        });
        self.edition.fetch_max(edition, Release);
    }
}

impl fmt::Debug for Bindings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bindings").field("catalog", &self.catalog).finish_non_exhaustive()
    }
}
