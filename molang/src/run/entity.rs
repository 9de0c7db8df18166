//! One lane of a state: reading and writing an entity's values.

use std::fmt;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::SeedableRng;

use super::heap::Heap;
use super::layout::{Layout, RESULT, Slot};
use super::state::{Loose, State};
use super::symbols::TextKind;
use super::tag::{Raw, Tag};
use super::view::View;
use crate::name::{Family, Name};
use crate::{Error, Value, math};

/// One entity of a [`State`], to read.
#[derive(Clone, Copy)]
pub struct Entity<'a, const N: usize = 1> {
    pub(super) state: &'a State<N>,
    pub(super) lane: usize,
}

/// One entity of a [`State`], to write.
pub struct EntityMut<'a, const N: usize = 1> {
    pub(super) state: &'a mut State<N>,
    pub(super) lane: usize,
}

/// A lone entity needs no lane.
impl State {
    /// Stores a value under a name such as `q.is_baby` or `v.pos.x`, as [`EntityMut::set`] does. It
    /// fails only if `name` is not a name.
    pub fn set<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), Error> {
        self.entity_mut(0).set(name, value)
    }

    /// Takes back what was stored under a name. It fails only if `name` is not a name.
    pub fn unset(&mut self, name: &str) -> Result<(), Error> {
        self.entity_mut(0).unset(name)
    }

    /// Every variable that is set, by its lower-case name without `variable.`.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Value<'_>)> {
        self.entity(0).variables()
    }

    /// What a name holds, as [`Entity::get`] gives it.
    pub fn get(&self, name: &str) -> Option<Value<'_>> {
        self.entity(0).get(name)
    }

    /// Stores a value in a slot. A number that is not finite is stored as 0.
    #[inline]
    pub fn write<'v>(&mut self, slot: Slot, value: impl Into<Value<'v>>) {
        self.entity_mut(0).write(slot, value);
    }

    /// What a slot holds, as [`Entity::read`] gives it.
    pub fn read(&self, slot: Slot) -> Option<Value<'_>> {
        self.entity(0).read(slot)
    }

    /// Restarts the random generator. Equal seeds give equal draws.
    pub fn set_seed(&mut self, seed: u64) {
        self.entity_mut(0).set_seed(seed);
    }
}

impl<const N: usize> State<N> {
    /// The entity in a lane. Lanes count from 0, and wrap at `N`.
    #[inline]
    pub fn entity(&self, lane: usize) -> Entity<'_, N> {
        Entity { state: self, lane: lane % N }
    }

    /// The entity in a lane, to write. Until it is seeded, its seed is its lane.
    #[inline]
    pub fn entity_mut(&mut self, lane: usize) -> EntityMut<'_, N> {
        EntityMut { state: self, lane: lane % N }
    }
}

impl<'a, const N: usize> Entity<'a, N> {
    /// What a name holds, or `None` if it is unset or is no name. A default that is a rule is not
    /// worked out.
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        self.get_named(&Name::parse(name).ok()?)
    }

    fn get_named(self, name: &Name<'_>) -> Option<Value<'a>> {
        let mut members = name.members.split('.').filter(|member| !member.is_empty());
        let Some(slot) = self.state.slot_of(name) else {
            let root = &self.loose().iter().find(|loose| loose.is(name))?.value;
            let member = members.try_fold(root, |value, member| match value {
                Value::Struct(all) => {
                    all.iter().find(|(name, _)| name == member).map(|(_, value)| value)
                }
                _ => None,
            });
            return member.cloned();
        };
        let key = |member| Heap::class_of(self.heap(), &self.layout().symbols, member).unwrap_or(0);
        self.erased().export_if_set(self.member(self.erased().raw(slot), members.map(key)))
    }

    /// What a slot holds, or `None` if it is unset, or newer than all that the state has met.
    pub fn read(self, slot: Slot) -> Option<Value<'a>> {
        self.state.cells.get(usize::from(slot.number))?;
        self.erased().export_if_set(self.erased().raw(slot))
    }

    /// The value of the last program from [`Compiler::compile`](crate::Compiler::compile) that ran.
    /// A struct, or a number that is not finite, is 0.
    pub fn result(self) -> Value<'a> {
        let raw = self.erased().raw(RESULT);
        if raw.tag.is_struct() {
            return Value::default();
        }
        self.erased().export(Raw { number: math::finite(raw.number), ..raw })
    }

    /// Every variable that is set, by its lower-case name without `variable.`.
    pub fn variables(self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let used = self.layout().inputs.iter().filter(|input| input.family == Family::Variable);
        let loose = self.loose().iter().filter(|loose| loose.family == Family::Variable);
        used.filter_map(move |input| Some((&*input.root, self.read(input.slot)?)))
            .chain(loose.map(|loose| (&*loose.root, loose.value.clone())))
    }

    pub(super) fn erased(self) -> View<'a> {
        let cells = self.state.cells.as_flattened();
        View { cells, width: N, lane: self.lane, layout: self.layout(), heap: self.heap() }
    }

    pub(super) fn layout(self) -> &'a Layout {
        &self.state.layout
    }

    pub(super) fn heap(self) -> Option<&'a Heap> {
        self.state.private[self.lane].spill.as_ref().map(|spill| &spill.heap)
    }

    pub(super) fn loose(self) -> &'a [Loose] {
        self.state.private[self.lane].spill.as_ref().map_or(&[], |spill| &spill.loose)
    }

    pub(super) fn member(self, root: Raw, path: impl Iterator<Item = u32>) -> Raw {
        path.fold(root, |of, key| self.heap().map_or(Raw::UNSET, |heap| heap.member(of, key)))
    }
}

impl<const N: usize> EntityMut<'_, N> {
    /// The same entity, to read.
    pub fn as_ref(&self) -> Entity<'_, N> {
        Entity { state: self.state, lane: self.lane }
    }

    /// Stores a value under a name such as `q.is_baby`, `v.pos.x`, `c.slot` or `this`. A query may
    /// be keyed by its first argument: `q.position(1)`, `q.property('a:b')`.
    ///
    /// It fails only if `name` is not a name. One that no program reads is kept all the same.
    pub fn set<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), Error> {
        self.set_named(&Name::parse(name)?, value.into());
        Ok(())
    }

    /// Takes back what was stored under a name, so that its default holds again.
    ///
    /// It fails only if `name` is not a name.
    pub fn unset(&mut self, name: &str) -> Result<(), Error> {
        let name = Name::parse(name)?;
        if !name.members.is_empty() {
            self.unset_member(name);
            return Ok(());
        }
        match (self.state.slot_of(&name), &mut self.state.private[self.lane].spill) {
            (Some(slot), _) => self.clear(slot),
            (None, Some(spill)) => spill.loose.retain(|loose| !loose.is(&name)),
            (None, None) => {}
        }
        Ok(())
    }

    fn unset_member(&mut self, mut name: Name<'_>) {
        let path = std::mem::take(&mut name.members);
        let (owner, member) = path.rsplit_once('.').unwrap_or(("", &path));
        let owner = Name { members: owner.into(), ..name };
        if let Some(Value::Struct(mut members)) =
            self.as_ref().get_named(&owner).map(Value::into_owned)
        {
            members.retain(|(known, _)| known != member);
            self.set_named(&owner, Value::Struct(members));
        }
    }

    /// Stores a value in a slot. A number that is not finite is stored as 0.
    #[inline]
    pub fn write<'v>(&mut self, slot: Slot, value: impl Into<Value<'v>>) {
        let raw = match value.into() {
            Value::Number(number) => Raw::number(math::finite(number)),
            other => {
                self.state.make_room_for(slot);
                self.import(&other)
            }
        };
        self.put(slot, raw);
    }

    /// Stores what the query in `slot` gives for one first argument, as in `q.position(1)`. Only the
    /// first use of a key that no program has as a constant allocates.
    pub fn write_keyed<'k, 'v>(
        &mut self,
        slot: Slot,
        key: impl Into<Value<'k>>,
        value: impl Into<Value<'v>>,
    ) {
        let layout = self.state.layout.clone();
        if let Some(input) = layout.inputs.iter().find(|input| input.slot == slot) {
            let (root, members) = ((*input.root).into(), "".into());
            self.set_named(
                &Name { family: input.family, root, members, key: Some(key.into()) },
                value.into(),
            );
        }
    }

    /// As [`write`](Self::write), but keeps a number that is not finite, as a script may leave.
    pub(super) fn restore(&mut self, slot: Slot, value: Value<'_>) {
        match value {
            Value::Number(number) => self.put(slot, Raw::number(number)),
            other => self.write(slot, other),
        }
    }

    #[cold]
    pub(super) fn duplicate(&mut self, object: Tag) -> Tag {
        self.tidy_heap()
            .duplicate(Raw::tagged(object), u32::MAX)
            .map_or(object, |(copy, _)| copy.tag)
    }

    /// Returns a slot to what it holds in a new state.
    pub fn clear(&mut self, slot: Slot) {
        self.state.catch_up();
        let initial =
            |cell| self.state.layout.initial.get(usize::from(cell)).copied().unwrap_or(0.0);
        self.put(slot, Raw { number: initial(slot.number), tag: Tag(initial(slot.tag)) });
    }

    /// Restarts the generator behind `math.random` and its kin. Equal seeds give equal draws.
    pub fn set_seed(&mut self, seed: u64) {
        *self.random() = Pcg32::seed_from_u64(seed);
    }

    /// Makes this entity a copy of another, from a state of the same compiler.
    pub fn copy_from<const M: usize>(&mut self, other: Entity<'_, M>) {
        self.state.copy_lane(self.lane, other.state, other.lane);
    }

    pub(super) fn set_named(&mut self, name: &Name<'_>, value: Value<'_>) {
        let value =
            if let Value::Number(number) = value { math::finite(number).into() } else { value };
        let slot = self.state.slot_of(name).or_else(|| {
            self.state.catch_up();
            self.state.slot_of(name)
        });
        let Some(slot) = slot else { return self.set_loose(name, value) };
        if name.members.is_empty() {
            return self.write(slot, value);
        }
        let root = self.as_ref().erased().raw(slot);
        self.tidy_heap();
        let (symbols, heap) = self.state.heap(self.lane);
        let key = |member| heap.text(symbols, TextKind::String, member).class();
        let path: Vec<u32> = name.members.split('.').map(key).collect();
        let value = heap.import(symbols, &value);
        let (root, _) = heap.set_member(root, &path, value);
        self.put(slot, root);
    }

    fn set_loose(&mut self, name: &Name<'_>, value: Value<'_>) {
        let all = &mut self.state.private[self.lane].spill.get_or_insert_default().loose;
        let position = all.iter().position(|loose| loose.is(name)).unwrap_or_else(|| {
            let (root, key) = (name.root.as_ref().into(), name.key.clone().map(Value::into_owned));
            all.push(Loose { family: name.family, root, key, value: Value::default() });
            all.len() - 1
        });
        let members = name.members.split('.').filter(|member| !member.is_empty());
        let target = members.fold(&mut all[position].value, member_mut);
        // A host sets the same string on every frame, which should not allocate.
        if value.as_str().is_none() || *target != value {
            *target = value.into_owned();
        }
    }

    #[inline]
    pub(super) fn put(&mut self, slot: Slot, raw: Raw) {
        if let Some([number, tag]) = self.state.slot_cells(slot) {
            (number[self.lane], tag[self.lane]) = (raw.number, raw.tag.0);
        }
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
            self.tidy_heap();
            let (symbols, heap) = self.state.heap(self.lane);
            heap.import(symbols, value)
        })
    }

    /// What the host stored for an input under `key`.
    pub(super) fn keyed(&mut self, input: usize, key: Raw) -> Raw {
        let entity = self.as_ref();
        let input = &entity.layout().inputs[input];
        if let Some(slot) = input.keyed_slot(key) {
            return entity.erased().raw(slot);
        }
        if key.tag.object().is_some() {
            return Raw::UNSET;
        }
        let key = Some(entity.erased().export(key));
        let name =
            Name { family: input.family, root: (*input.root).into(), members: "".into(), key };
        let Some(position) = entity.loose().iter().position(|loose| loose.is(&name)) else {
            return Raw::UNSET;
        };
        self.tidy_heap();
        let spill = self.state.private[self.lane].spill.get_or_insert_default();
        spill.heap.import(&self.state.layout.symbols, &spill.loose[position].value)
    }

    /// The heap, collected if that is due. Every live value must be in a cell.
    pub(super) fn tidy_heap(&mut self) -> &mut Heap {
        let State { cells, private, .. } = &mut *self.state;
        let heap = &mut private[self.lane].spill.get_or_insert_default().heap;
        heap.tidy(cells.iter().map(|cell| cell[self.lane]));
        heap
    }

    pub(super) fn random(&mut self) -> &mut Pcg32 {
        &mut self.state.private[self.lane].random
    }
}

fn member_mut<'a>(value: &'a mut Value<'static>, name: &str) -> &'a mut Value<'static> {
    if !matches!(value, Value::Struct(_)) {
        *value = Value::Struct(Vec::new());
    }
    let Value::Struct(members) = value else { unreachable!("it was just made a struct") };
    let position = members.iter().position(|(known, _)| known == name).unwrap_or_else(|| {
        members.push((name.to_owned().into(), Value::default()));
        members.len() - 1
    });
    &mut members[position].1
}

impl<const N: usize> fmt::Debug for Entity<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.variables()).finish()
    }
}

impl<const N: usize> fmt::Debug for EntityMut<'_, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_ref().fmt(f)
    }
}

impl<const N: usize> fmt::Debug for State<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries((0..N).map(|lane| self.entity(lane))).finish()
    }
}
