//! From handles to the slots of one compiler.

use molang::{Compiler, Error, Slot, State, Value};

use crate::context::{ACTION_PROGRESS, AGE};
use crate::{Catalog, Query, query};

/// Where the programs of one [`Compiler`] keep each query. It never changes, so all the entities
/// that run those programs can share it.
#[derive(Clone, Debug)]
pub struct Bindings {
    pub(crate) catalog: Catalog,
    slots: Box<[Option<Slot>]>,
    /// Sorted by query.
    keyed: Box<[Keyed]>,
    pub(crate) age: Option<Slot>,
    pub(crate) action_progress: Option<Slot>,
}

#[derive(Clone, Debug)]
struct Keyed {
    query: Query,
    key: Value<'static>,
    slot: Slot,
}

impl Bindings {
    /// Finds the slots of the programs compiled so far, so call it after the last.
    ///
    /// The only slot that it makes is for `anim_time`, if a program reads a registered query. It
    /// fails if the compiler has no room for that.
    pub fn new(catalog: &Catalog, compiler: &mut Compiler) -> Result<Self, Error> {
        let mut bindings = Self::of_state(catalog, &compiler.state());
        let is_called = |query| bindings.slot(query).is_some() && catalog.info(query).is_registered;
        if bindings.slot(query::ANIM_TIME).is_none() && catalog.iter().any(is_called) {
            let seconds = compiler.slot(catalog.full_name(query::ANIM_TIME))?;
            bindings.slots[query::ANIM_TIME.index()] = Some(seconds);
        }
        Ok(bindings)
    }

    fn of_state(catalog: &Catalog, state: &State) -> Self {
        let mut slots: Box<[_]> = vec![None; catalog.iter().len()].into();
        for (name, slot) in state.queries() {
            if let Some(query) = catalog.find(name) {
                slots[query.index()] = Some(slot);
            }
        }
        let used = catalog.iter().filter(|query| slots[query.index()].is_some());
        let keyed = used.flat_map(|query| {
            let slots = state.keyed_slots(catalog.full_name(query));
            slots.map(move |(key, slot)| Keyed { query, key: key.into_owned(), slot })
        });
        Self {
            catalog: catalog.clone(),
            keyed: keyed.collect(),
            slots,
            age: state.slot(AGE),
            action_progress: state.slot(ACTION_PROGRESS),
        }
    }

    /// The slot of a query, or `None` if no program reads it.
    #[inline]
    pub fn slot(&self, query: Query) -> Option<Slot> {
        *self.slots.get(query.index())?
    }

    /// The slot of a query under a constant first argument, as in `q.position(1)`, or `None` if no
    /// program spells that key. Strings match in any letter case.
    ///
    /// For a key that programs only work out at run time, use [`molang::EntityMut::write_keyed`].
    pub fn keyed_slot(&self, query: Query, key: &Value<'_>) -> Option<Slot> {
        let first = self.keyed.partition_point(|keyed| keyed.query < query);
        let mut own = self.keyed[first..].iter().take_while(|keyed| keyed.query == query);
        own.find(|keyed| keyed.key.matches(key)).map(|keyed| keyed.slot)
    }

    /// Supplies a query to the entity in `lane`, which is 0 for a lone one. The value holds until
    /// it is changed. One that no program reads is dropped.
    #[inline]
    pub fn set<'v, const N: usize>(
        &self,
        state: &mut State<N>,
        lane: usize,
        query: Query,
        value: impl Into<Value<'v>>,
    ) {
        if let Some(slot) = self.slot(query) {
            state.entity_mut(lane).write(slot, value);
        }
    }

    /// Takes back what [`set`](Self::set) supplied, so that the query's default holds again.
    pub fn unset<const N: usize>(&self, state: &mut State<N>, lane: usize, query: Query) {
        if let Some(slot) = self.slot(query) {
            state.entity_mut(lane).clear(slot);
        }
    }
}
