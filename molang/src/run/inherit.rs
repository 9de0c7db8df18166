//! Child states, which read the variables of a parent.
//!
//! The parent's values are copied into the child's own cells, so programs pay nothing for them. A
//! number is stored as [derived](super::derived), which any write of the child's undoes. Other values
//! have no room for that mark, so the child keeps a record of each, and compares.

use rand_pcg::rand_core::Rng;

use super::entity::Entity;
use super::entity_mut::EntityMut;
use super::overflow::Inherited;
use super::slot::Slot;
use super::state::State;
use super::tag::{Raw, Tag};
use super::view::View;
use crate::lanes::Lanes;
use crate::name::{Family, Name};
use crate::{Error, ErrorKind, Value};

impl State {
    /// A new state of any width that [inherits](State::inherit) from this one. Its seed is drawn from
    /// this one's generator, so no two children, and no two lanes, draw the same numbers.
    ///
    /// ```
    /// let mut compiler = molang::Compiler::new();
    /// let speed = compiler.compile("v.power * math.random(1, 2)")?;
    /// let mut emitter = compiler.state();
    /// emitter.set("v.power", 10)?;
    ///
    /// let [a, b] = speed.eval_batch(&mut emitter.child()).map(|speed| speed.to_number());
    /// assert!(a != b && a >= 10.0 && b >= 10.0);
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn child<const N: usize>(&mut self) -> State<N> {
        self.catch_up();
        let mut child = self.fresh();
        child.set_seeds(self.lanes[0].random.next_u64(), 0);
        child.inherit_in(Lanes::first(N), self.entity(0));
        child
    }
}

impl<const N: usize> State<N> {
    /// Lets every entity read the variables that `parent` has now. Call it again when they change.
    ///
    /// An entity keeps its random generator, and each variable or member that it has set itself. The
    /// parent's value replaces any other, and what the parent has unset is taken back. A string that
    /// an entity sets to the very one that it inherited goes on following the parent.
    ///
    /// It fails if `parent` is of another compiler, or its lane does not exist.
    pub fn inherit<const M: usize>(&mut self, parent: Entity<'_, M>) -> Result<(), Error> {
        self.check_parent(parent)?;
        self.inherit_in(Lanes::first(N), parent);
        Ok(())
    }

    pub(super) fn check_parent<const M: usize>(&self, parent: Entity<'_, M>) -> Result<(), Error> {
        if parent.state.owner != self.owner {
            let message = "the parent and the child belong to different compilers";
            return Err(Error::unplaced(ErrorKind::ForeignHandle, message));
        }
        parent.check_lane()
    }

    pub(super) fn inherit_in<const M: usize>(&mut self, lanes: Lanes, parent: Entity<'_, M>) {
        self.catch_up();
        for lane in lanes.iter() {
            if self.lanes[lane].overflow.as_ref().is_some_and(|own| !own.inherited.is_empty()) {
                self.entity_mut(lane).take_back_changed(parent);
            }
        }
        let from = parent.view();
        for (index, input) in from.layout.inputs.iter().enumerate() {
            if input.family == Family::Variable && input.parent().is_none() {
                self.inherit_numbers(lanes, from, index);
                if self.needs_record(from, index)
                    && let Some(value) = from.stored(index, "")
                {
                    self.offer(lanes, &input.root, &value);
                }
            }
        }
        // A parent that has not caught up keeps by name what the child has a slot for.
        for own in parent.unslotted().iter().filter(|own| own.family == Family::Variable) {
            self.offer(lanes, &own.root, &own.value);
        }
    }

    /// Follows a variable that is a number, or else the numbers among its members that have slots.
    fn inherit_numbers(&mut self, lanes: Lanes, from: View<'_>, root: usize) {
        let slot = self.layout.inputs[root].slot;
        let number = number_in(from, root);
        if number.is_none() {
            self.take_back_number(slot, lanes);
        }
        let has_members = from.has_members(root);
        let open = if has_members { lanes - self.lanes_without_struct(slot) } else { lanes };
        let mut emptied = Lanes::NONE;
        for position in 0..self.layout.inputs[root].members.len() {
            let member = self.layout.inputs[root].members[position];
            let own = self.layout.inputs[member].slot;
            match number_in(from, member) {
                Some(number) => self.give_number(own, open, number),
                None => emptied |= self.take_back_number(own, lanes),
            }
        }
        for lane in emptied.iter() {
            self.entity_mut(lane).unset_if_empty(Name::variable(&from.layout.inputs[root].root));
        }
        if let Some(number) = number {
            self.give_number(slot, lanes, number);
        }
    }

    fn give_number(&mut self, slot: Slot, lanes: Lanes, number: f32) {
        let lanes = lanes - self.supplied_lanes(slot);
        self.inherited_cells.insert(slot);
        self.fill(slot, lanes, Raw { number, tag: Tag::DERIVED });
    }

    /// Gives the lanes that had one.
    fn take_back_number(&mut self, slot: Slot, lanes: Lanes) -> Lanes {
        if !self.inherited_cells.may_contain(slot.number) {
            return Lanes::NONE;
        }
        let tags = &self.cells[usize::from(slot.cells().tag)];
        let lanes = lanes & Lanes::matching::<N>(|lane| Tag(tags[lane]).is_derived());
        let number = self.layout.initial[usize::from(slot.number)];
        self.fill(slot, lanes, Raw { number, tag: Tag::UNSET });
        lanes
    }

    fn fill(&mut self, slot: Slot, lanes: Lanes, raw: Raw) {
        if let Some([numbers, tags]) = self.slot_columns(slot).filter(|_| lanes.any()) {
            lanes.assign(numbers, |_| raw.number);
            lanes.assign(tags, |_| raw.tag.0);
        }
    }

    /// Whether a program can see more of a parent's variable than its numbers in slots.
    fn needs_record(&self, from: View<'_>, root: usize) -> bool {
        let (theirs, own) = (&from.layout.inputs[root], &self.layout.inputs[root]);
        let is_other = |&member: &usize| from.is_set(member) && number_in(from, member).is_none();
        match from.raw(theirs.slot.cells()).tag {
            _ if theirs.members.iter().any(is_other) => true,
            tag if tag.is_struct() => {
                let has_rest = from.heap.is_some_and(|heap| !heap.members(tag).is_empty());
                has_rest && (own.is_used_whole || own.members.len() > theirs.members.len())
            }
            tag => tag != Tag::NUMBER && tag != Tag::UNSET,
        }
    }

    /// Gives each entity those parts of a variable that it lacks.
    fn offer(&mut self, lanes: Lanes, root: &str, value: &Value<'_>) {
        let Some(input) = self.layout.find(Family::Variable, root) else { return };
        for lane in lanes.iter() {
            let view = self.entity(lane).view();
            if matches!(value, Value::Struct(_)) || !view.is_set(input) {
                let own = view.stored(input, "").map(Value::into_owned);
                self.entity_mut(lane).take_missing(root, value, own.as_ref());
            }
        }
    }
}

impl<const N: usize> EntityMut<'_, N> {
    /// As [`State::inherit`], for this entity alone.
    pub fn inherit<const M: usize>(&mut self, parent: Entity<'_, M>) -> Result<(), Error> {
        self.as_ref().check_lane()?;
        self.state.check_parent(parent)?;
        self.state.inherit_in(Lanes::only(self.lane), parent);
        Ok(())
    }

    fn take_missing(&mut self, path: &str, value: &Value<'_>, own: Option<&Value<'_>>) {
        match (value, own) {
            (Value::Struct(members), None | Some(Value::Struct(_))) => {
                for (name, member) in members {
                    let own = own.and_then(|own| own.member(name));
                    self.take_missing(&format!("{path}.{name}"), member, own);
                }
            }
            (_, None) => {
                let record = Inherited { path: path.into(), value: value.clone().into_owned() };
                self.store(&Name::variable(path), value.borrowed());
                self.state.lanes[self.lane].overflow.get_or_insert_default().inherited.push(record);
            }
            _ => {}
        }
    }

    /// Drops the records that no longer hold, and unsets each whose value only the parent has changed.
    fn take_back_changed<const M: usize>(&mut self, parent: Entity<'_, M>) {
        let mut records = std::mem::take(self.records());
        records.retain(|Inherited { path, value }| {
            let name = Name::variable(path);
            let is_same = |held: Option<Value<'_>>| held.is_some_and(|held| held.is_same(value));
            let (has_kept, is_current) =
                (is_same(self.as_ref().stored(&name)), is_same(parent.stored(&name)));
            if has_kept && !is_current {
                self.unset_named(name);
                let owners = path.rmatch_indices('.').map(|(dot, _)| &path[..dot]);
                owners.for_each(|owner| self.unset_if_empty(Name::variable(owner)));
            }
            has_kept && is_current
        });
        *self.records() = records;
    }

    pub(super) fn records(&mut self) -> &mut Vec<Inherited> {
        &mut self.state.lanes[self.lane].overflow.get_or_insert_default().inherited
    }

    /// A struct that has lost all that it inherited would otherwise count as the child's own.
    fn unset_if_empty(&mut self, name: Name<'_>) {
        if self.as_ref().stored(&name) == Some(Value::Struct(Vec::new())) {
            self.unset_named(name);
        }
    }
}

/// The number in an input, which may be newer than `from`.
fn number_in(from: View<'_>, input: usize) -> Option<f32> {
    let raw = from.raw(from.layout.inputs.get(input)?.slot.cells());
    (raw.tag == Tag::NUMBER && !from.has_members(input)).then_some(raw.number)
}
