//! Writing the values of one lane of a state.

use std::fmt;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::SeedableRng;

use super::entity::Entity;
use super::heap::Heap;
use super::layout::Cells;
use super::slot::Slot;
use super::state::State;
use super::symbols::TextKind;
use super::tag::{Raw, Tag};
use super::view::View;
use crate::name::{Family, Name, segments};
use crate::value::MAX_VALUE_DEPTH;
use crate::{Error, ErrorKind, Value, math};

/// One entity of a [`State`], to write.
///
/// Every call fails, and changes nothing, if the state has no such lane. One that takes a [`Slot`]
/// also fails if that is another compiler's.
pub struct EntityMut<'a, const N: usize = 1> {
    pub(super) state: &'a mut State<N>,
    pub(super) lane: usize,
}

impl<const N: usize> State<N> {
    /// The entity in a lane, to write. Until it is seeded, its seed is its lane. From `N` on there is
    /// none, and every write fails.
    #[inline]
    pub fn entity_mut(&mut self, lane: usize) -> EntityMut<'_, N> {
        EntityMut { state: self, lane }
    }
}

impl<const N: usize> EntityMut<'_, N> {
    /// The same entity, to read.
    pub fn as_ref(&self) -> Entity<'_, N> {
        Entity { state: self.state, lane: self.lane }
    }

    /// Stores a value under a name such as `q.is_baby`, `v.pos.x`, `c.slot` or `this`. A query may
    /// be keyed by its first argument: `q.position(1)`, `q.property('a:b')`. A value that no program
    /// reads yet is kept, and a number that is not finite is stored as 0.
    ///
    /// It fails if `name` is not a name, or if a query that holds only numbers is given anything else.
    /// It also fails if structs and arrays would nest more than 64 deep.
    pub fn set<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), Error> {
        self.set_named(&Name::parse(name)?, value.into())
    }

    /// Takes back what was stored under a name, so that its default holds again. A query with no
    /// key loses its keyed values too.
    ///
    /// It fails if `name` is not a name.
    pub fn unset(&mut self, name: &str) -> Result<(), Error> {
        self.as_ref().check_lane()?;
        self.unset_named(Name::parse(name)?);
        Ok(())
    }

    /// Stores a value in a slot. A number that is not finite is stored as 0.
    ///
    /// It fails if a query that holds only numbers is given anything else.
    #[inline]
    pub fn write<'v>(&mut self, slot: Slot, value: impl Into<Value<'v>>) -> Result<(), Error> {
        let value = value.into();
        let Value::Number(number) = value else { return self.write_value(slot, value) };
        // A number owns nothing, but the optimiser would still call the enum's destructor.
        std::mem::forget(value);
        self.write_number(slot, number)
    }

    /// Stores what the query in `slot` gives for one first argument, as in `q.position(1)`. Only the
    /// first use of a key that no program has as a constant allocates.
    ///
    /// It fails as [`write`](Self::write) does, if `slot` is not that of a query with no key, or if
    /// `key` is not a finite number, a string or a resource.
    pub fn write_keyed<'k, 'v>(
        &mut self,
        slot: Slot,
        key: impl Into<Value<'k>>,
        value: impl Into<Value<'v>>,
    ) -> Result<(), Error> {
        self.write_under(slot, key.into(), value.into())
    }

    /// Returns a slot to what it holds in a new state.
    pub fn clear(&mut self, slot: Slot) -> Result<(), Error> {
        self.prepare(slot)?;
        self.clear_prepared(slot);
        Ok(())
    }

    /// Takes back what [`write_keyed`](Self::write_keyed) stored under one key. It fails for a slot
    /// or a key that `write_keyed` refuses.
    pub fn clear_keyed<'k>(&mut self, slot: Slot, key: impl Into<Value<'k>>) -> Result<(), Error> {
        let key = key.into();
        let input = self.keyed_input(slot, &key)?;
        self.unset_input(input, Some(key));
        Ok(())
    }

    /// As [`clear`](Self::clear), and takes back the query's keyed values too.
    #[doc(hidden)]
    pub fn clear_with_keys(&mut self, slot: Slot) -> Result<(), Error> {
        self.prepare(slot)?;
        let layout = &self.state.layout;
        match layout.input_at(slot).filter(|&input| layout.inputs[input].is_query()) {
            Some(input) => self.unset_input(input, None),
            None => self.clear_prepared(slot),
        }
        Ok(())
    }

    /// Takes back all that a query of this bare name holds, and gives its keys with their values.
    #[doc(hidden)]
    pub fn take_keyed(&mut self, query: &str) -> Vec<(Value<'static>, Value<'static>)> {
        let entity = self.as_ref();
        if entity.check_lane().is_err() {
            return Vec::new();
        }
        let layout = entity.layout();
        let slots =
            layout.find(Family::Query, query).map_or(&[][..], |at| &layout.inputs[at].keyed);
        let slotted = slots
            .iter()
            .filter_map(|&(key, slot)| Some((layout.constant(key), entity.read(slot)?)));
        let unslotted = entity
            .unslotted()
            .iter()
            .filter(|own| own.family == Family::Query && *own.root == *query);
        let unslotted = unslotted.filter_map(|own| Some((own.key.clone()?, own.value.borrowed())));
        let all: Vec<_> = slotted
            .chain(unslotted)
            .map(|(key, value)| (key.into_owned(), value.into_owned()))
            .collect();
        _ = self.unset(&Family::Query.spell(query));
        all
    }

    /// Restarts the generator behind `math.random` and its kin. Equal seeds give equal draws.
    pub fn set_seed(&mut self, seed: u64) -> Result<(), Error> {
        self.as_ref().check_lane()?;
        *self.random() = Pcg32::seed_from_u64(seed);
        Ok(())
    }

    /// Makes this entity a copy of another. From a state of another compiler, that is a
    /// [`save`](Entity::save) and a [`restore`](Self::restore): the error is then that of the first
    /// value that is lost, and the others are copied all the same.
    pub fn copy_from<const M: usize>(&mut self, other: Entity<'_, M>) -> Result<(), Error> {
        self.as_ref().check_lane()?;
        other.check_lane()?;
        if self.state.owner != other.state.owner {
            return self.restore(&other.save()).into_iter().next().map_or(Ok(()), Err);
        }
        self.state.copy_lane(self.lane, other.state, other.lane);
        Ok(())
    }

    #[inline(always)]
    fn write_number(&mut self, slot: Slot, number: f32) -> Result<(), Error> {
        let lane = self.lane;
        if lane < N
            && slot.owner == self.state.owner
            && number.is_finite()
            && !self.state.parent_cells.may_contain(slot.number)
            && let Some([numbers, tags]) = self.state.slot_columns(slot)
        {
            numbers[lane] = number;
            tags[lane] = Tag::NUMBER.0;
            return Ok(());
        }
        Self::write_number_slowly(self.state, lane, slot, number)
    }

    /// It takes no `self`, so that the common path need not keep one in memory.
    #[cold]
    #[inline(never)]
    fn write_number_slowly(
        state: &mut State<N>,
        lane: usize,
        slot: Slot,
        number: f32,
    ) -> Result<(), Error> {
        state.entity_mut(lane).write_value(slot, number.into())
    }

    fn write_value(&mut self, slot: Slot, value: Value<'_>) -> Result<(), Error> {
        self.prepare(slot)?;
        if slot.is_numeric && !matches!(value, Value::Number(_)) {
            return Err(not_a_number(&self.state.layout.name_at(slot), &value));
        }
        if matches!(value, Value::Struct(_) | Value::Array(_)) {
            let layout = &self.state.layout;
            let depth = layout.input_at(slot).map_or(0, |input| layout.inputs[input].depth());
            if !value.fits_depth(MAX_VALUE_DEPTH - depth) {
                return Err(too_deep(&layout.name_at(slot)));
            }
        }
        let raw = self.import(&value);
        self.put_in_slot(slot, raw);
        Ok(())
    }

    fn write_under(&mut self, slot: Slot, key: Value<'_>, value: Value<'_>) -> Result<(), Error> {
        let input = self.keyed_input(slot, &key)?;
        let State { layout, lanes, .. } = &mut *self.state;
        let input = &layout.inputs[input];
        if let Some(keyed) = layout.slot_under(input, Some(&key)) {
            return self.write(keyed, value);
        }
        let name = input.name(Some(key));
        if slot.is_numeric && !matches!(value, Value::Number(_)) {
            return Err(not_a_number(&name, &value));
        }
        if !value.fits_depth(MAX_VALUE_DEPTH) {
            return Err(too_deep(&name));
        }
        lanes[self.lane].overflow.get_or_insert_default().store(&name, finite(value));
        Ok(())
    }

    /// Checks the lane and the slot's owner, and catches up if the slot is newer than the state.
    #[inline]
    fn prepare(&mut self, slot: Slot) -> Result<(), Error> {
        self.as_ref().check_lane()?;
        self.state.check_owner(slot)?;
        self.state.make_room_for(slot);
        Ok(())
    }

    /// The index of the query in `slot`, if it can take `key`.
    fn keyed_input(&mut self, slot: Slot, key: &Value<'_>) -> Result<usize, Error> {
        self.prepare(slot)?;
        let layout = &self.state.layout;
        let refuse = |why| Error::misused(&layout.name_at(slot).to_string(), why);
        let Some(input) = layout.input_at(slot).filter(|&input| layout.inputs[input].is_query())
        else {
            return Err(refuse("takes no key"));
        };
        match key {
            Value::Number(number) if number.is_finite() => Ok(input),
            Value::String(_) | Value::Resource(_) => Ok(input),
            _ => Err(refuse("takes only a finite number, a string or a resource as its key")),
        }
    }

    fn set_named(&mut self, name: &Name<'_>, value: Value<'_>) -> Result<(), Error> {
        self.as_ref().check_lane()?;
        self.check_type(name, &value)?;
        let mut slot = self.state.layout.slot_of(name);
        if slot.is_none() && self.state.catch_up() {
            slot = self.state.layout.slot_of(name);
        }
        self.store_in(slot, name, finite(value));
        Ok(())
    }

    /// Fails if `name` is a query that holds only numbers, and would come to hold something else. It
    /// also fails if the value would lie too deep.
    #[inline]
    pub(super) fn check_type(&self, name: &Name<'_>, value: &Value<'_>) -> Result<(), Error> {
        let is_number = matches!(value, Value::Number(_)) && name.members.is_empty();
        if is_number {
            Ok(())
        } else if !self.state.scope.environment.is_numeric(name.family, &name.root) {
            let room = MAX_VALUE_DEPTH - name.members.split_terminator('.').count();
            if value.fits_depth(room) { Ok(()) } else { Err(too_deep(name)) }
        } else if name.members.is_empty() {
            Err(not_a_number(name, value))
        } else {
            let root = Name { members: "".into(), ..name.clone() };
            Err(not_a_number(&root, &Value::Struct(Vec::new())))
        }
    }

    /// Stores a value as it is, in its slot if it has one.
    pub(super) fn store(&mut self, name: &Name<'_>, value: Value<'_>) {
        self.store_in(self.state.layout.slot_of(name), name, value);
    }

    fn store_in(&mut self, slot: Option<Slot>, name: &Name<'_>, value: Value<'_>) {
        let Some(slot) = slot else {
            return self.state.lanes[self.lane].overflow.get_or_insert_default().store(name, value);
        };
        let layout = &self.state.layout;
        let (slot, rest) = match layout.input_at(slot).filter(|_| !name.members.is_empty()) {
            Some(root) => {
                let (input, rest) = layout.deepest_member(root, &name.members);
                (layout.inputs[input].slot, rest)
            }
            None => (slot, ""),
        };
        let raw = match value {
            _ if !rest.is_empty() => return self.store_member(slot, rest, &value),
            Value::Number(number) => Raw::number(number),
            _ => self.import(&value),
        };
        self.put_in_slot(slot, raw);
    }

    /// Stores a member that has no slot, at a dotted path within the struct in `slot`.
    fn store_member(&mut self, slot: Slot, members: &str, value: &Value<'_>) {
        let root = self.held_in(slot);
        self.collected_heap();
        let (symbols, heap) = self.state.heap(self.lane);
        let path: Vec<u32> = segments(members).map(|member| heap.key(symbols, member)).collect();
        let value = heap.import(symbols, value);
        let root = heap.set_member(root, &path, value).0;
        self.put_own(slot, root);
    }

    #[inline]
    pub(super) fn reset(&mut self, slot: Slot) {
        self.put_in_slot(slot, self.unset_value(slot));
    }

    /// What a slot holds in a new state.
    #[inline]
    pub(super) fn unset_value(&self, slot: Slot) -> Raw {
        Raw { number: self.state.layout.initial[usize::from(slot.number)], tag: Tag::UNSET }
    }

    /// Replaces the whole value in a slot, members included.
    #[inline]
    pub(super) fn put_in_slot(&mut self, slot: Slot, raw: Raw) {
        self.put_own(slot, raw);
        if let Some(input) = self.state.parent_in(slot) {
            self.scatter(input);
        }
    }

    /// Leaves the slots of its members as they are.
    #[inline]
    fn put_own(&mut self, slot: Slot, raw: Raw) {
        if N > 1 && raw.tag != Tag::NUMBER {
            self.state.number_columns.remove(slot);
        }
        if raw.tag.is_struct() {
            self.state.heap(self.lane).1.member_bound = None;
        }
        self.put(slot.cells(), raw);
    }

    #[inline]
    pub(super) fn put(&mut self, cells: Cells, raw: Raw) {
        self.state.cells[usize::from(cells.number)][self.lane] = raw.number;
        self.state.cells[usize::from(cells.tag)][self.lane] = raw.tag.0;
    }

    pub(super) fn import(&mut self, value: &Value<'_>) -> Raw {
        let shared =
            |kind, text| Heap::shared_text(&self.state.layout.symbols, kind, text).map(Raw::tagged);
        let known = match value {
            Value::Number(number) => Some(Raw::number(math::finite(*number))),
            Value::String(text) => shared(TextKind::String, text),
            _ => None,
        };
        known.unwrap_or_else(|| {
            self.collected_heap();
            let (symbols, heap) = self.state.heap(self.lane);
            heap.import(symbols, value)
        })
    }

    /// Stores in a slot the value that `from`, an entity of another compiler, has set in `source`.
    pub(super) fn adopt_value(&mut self, slot: Slot, from: View<'_>, source: Slot) {
        let raw = from.raw(source.cells());
        let own = if let Some(input) = from.struct_in(source) {
            self.collected_heap();
            self.adopt_whole(from, input)
        } else if raw.tag.class() == 0 {
            raw
        } else if raw.tag.object().is_none() {
            self.import(&from.export(raw))
        } else {
            self.collected_heap();
            let (symbols, heap) = self.state.heap(self.lane);
            heap.adopt(symbols, (from.heap, &from.layout.symbols), raw)
        };
        self.put_in_slot(slot, own);
    }

    /// What the host stored for an input under `key`.
    pub(super) fn keyed(&mut self, input: usize, key: Raw) -> Raw {
        let entity = self.as_ref();
        let input = &entity.layout().inputs[input];
        if let Some(slot) = input.keyed_slot(key) {
            return entity.view().raw(slot.cells());
        }
        let Some(position) = entity.find_unslotted(input, key) else { return Raw::UNSET };
        self.collected_heap();
        let overflow = self.state.lanes[self.lane].overflow.get_or_insert_default();
        overflow.heap.import(&self.state.layout.symbols, &overflow.unslotted[position].value)
    }

    /// The heap, collected if that is due. Every live value must be in a cell.
    pub(super) fn collected_heap(&mut self) -> &mut Heap {
        let State { cells, lanes, .. } = &mut *self.state;
        let heap = &mut lanes[self.lane].overflow.get_or_insert_default().heap;
        heap.collect_if_due(cells.iter().map(|cell| cell[self.lane]));
        heap
    }

    pub(super) fn random(&mut self) -> &mut Pcg32 {
        &mut self.state.lanes[self.lane].random
    }
}

fn finite(value: Value<'_>) -> Value<'_> {
    if let Value::Number(number) = value { math::finite(number).into() } else { value }
}

#[cold]
fn too_deep(name: &Name<'_>) -> Error {
    let name = crate::error::quoted(&name.to_string());
    let message = format!("{name} would nest structs and arrays more than {MAX_VALUE_DEPTH} deep");
    Error::unplaced(ErrorKind::Limit, message)
}

#[cold]
fn not_a_number(name: &Name<'_>, value: &Value<'_>) -> Error {
    let given = match value {
        Value::Number(_) => "a number",
        Value::String(_) => "a string",
        Value::Resource(_) => "a resource",
        Value::Struct(_) => "a struct",
        Value::Array(_) => "an array",
        Value::Entity(_) => "an entity",
    };
    let name = crate::error::quoted(&name.to_string());
    Error::unplaced(
        ErrorKind::WrongType,
        format!("{name} holds only numbers, and was given {given}"),
    )
}

impl<const N: usize> fmt::Debug for EntityMut<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().fmt(f)
    }
}
