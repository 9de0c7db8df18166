//! Restoring saved values, within limits, since they may come from a stranger.

use std::collections::{HashMap, HashSet};

use super::{Contents, Entry, MAX_MEMBERS, Namespace, Node, SavedState, Versioned};
use crate::error::quoted;
use crate::run::entity_mut::EntityMut;
use crate::run::heap::{BYTES_PER_MEMBER, Heap};
use crate::run::overflow::Inherited;
use crate::run::slot::{CellFilter, NumberColumns, Slot};
use crate::run::state::LaneData;
use crate::run::symbols::{Symbols, TextKind};
use crate::run::tag::{Raw, Tag};
use crate::{Error, ErrorKind, Value};

/// The most names and texts that no program has. An entity searches those one by one.
const MAX_UNKNOWN: usize = 4096;

struct Reader<'a> {
    contents: &'a Contents,
    /// A slot that has been given each text, from which further slots take it with no search.
    holders: HashMap<(TextKind, u32), Slot>,
    members: usize,
    unknown_names: usize,
    unknown_texts: HashSet<(TextKind, u32)>,
    unknown_entities: HashSet<u64>,
}

impl<const N: usize> EntityMut<'_, N> {
    /// Replaces all that this entity holds with what was saved. Other names take this compiler's
    /// defaults.
    ///
    /// It gives an error for each value that is lost. That happens to a string whose query now holds
    /// only numbers, and to what lies past 131,072 members or past 4,096 names and texts that no
    /// program has. If either lane does not exist, it gives one error and changes nothing.
    #[must_use = "it lists what was not restored"]
    pub fn restore(&mut self, SavedState(Versioned::V1(contents)): &SavedState) -> Vec<Error> {
        if let Err(error) = self.as_ref().check_lane() {
            return vec![error];
        }
        let Some(random) = contents.random else {
            let message = "the state was saved from a lane that does not exist";
            return vec![Error::unplaced(ErrorKind::NoSuchLane, message)];
        };
        let state = &mut *self.state;
        state.catch_up();
        for (cell, &initial) in state.cells.iter_mut().zip(&state.layout.initial) {
            cell[self.lane] = initial;
        }
        state.number_columns = NumberColumns::default();
        state.inherited_cells = CellFilter::ALL;
        state.lanes[self.lane] = LaneData { random: random.generator(), overflow: None };
        let (holders, unknown_texts, unknown_entities) = Default::default();
        let mut reader = Reader {
            contents,
            holders,
            members: 0,
            unknown_names: 0,
            unknown_texts,
            unknown_entities,
        };
        contents.values.iter().filter_map(|entry| reader.restore(entry, self).err()).collect()
    }
}

impl Reader<'_> {
    fn restore<const N: usize>(
        &mut self,
        entry: &Entry,
        entity: &mut EntityMut<'_, N>,
    ) -> Result<(), Error> {
        let name = entry.name();
        let too_large = || {
            let message = format!("{} is past what a saved state holds", quoted(&name.to_string()));
            Error::unplaced(ErrorKind::Limit, message)
        };
        let first = entry.value.first().ok_or_else(too_large)?;
        let mut value = self.contents.take_value(&mut entry.value.iter());
        entity.check_type(&name, &value)?;
        if entry.namespace == Namespace::Inherited {
            self.admit(entry, false, &entity.state.layout.symbols)
                .then_some(())
                .ok_or_else(too_large)?;
            entity
                .records()
                .push(Inherited { path: entry.name.clone(), value: value.into_owned() });
            return Ok(());
        }
        let slot = entity.state.layout.slot_of(&name);
        match (first, slot) {
            // With no slot, a derived number would come to count as supplied.
            (Node::Derived(_), None) => return Ok(()),
            (Node::Derived(number), Some(slot)) => {
                entity.put_in_slot(slot, Raw { number: number.0, tag: Tag::DERIVED });
                return Ok(());
            }
            _ => {}
        }
        let text = match *first {
            Node::String(text) => Some((TextKind::String, text)),
            Node::Resource(name) => Some((TextKind::Resource, name)),
            _ => None,
        };
        if let (Some(slot), Some(holder)) = (slot, text.and_then(|text| self.holders.get(&text))) {
            entity.put_in_slot(slot, entity.as_ref().view().raw(holder.cells()));
            return Ok(());
        }
        if !self.admit(entry, slot.is_some(), &entity.state.layout.symbols) {
            return Err(too_large());
        }
        let derived = self.derived_members(entry);
        if let (Value::Struct(members), None) = (&mut value, slot) {
            let mut flags = derived.iter();
            members.retain(|_| flags.next() == Some(&None));
        }
        entity.store(&name, value);
        if let Some(slot) = slot {
            let derived = Vec::from_iter(derived.into_iter().flatten());
            entity.with_gathered(slot, |entity, raw| entity.mark_derived_members(raw, &derived));
            self.holders.extend(text.map(|text| (text, slot)));
        }
        Ok(())
    }

    /// Counts an entry against the limits, and says whether it is within them. One that takes no room
    /// always is.
    fn admit(&mut self, entry: &Entry, has_slot: bool, symbols: &Symbols) -> bool {
        let unknown =
            |own: &Self| own.unknown_names + own.unknown_texts.len() + own.unknown_entities.len();
        let (mut members, mut has_unknown) = (entry.value.len() - 1, !has_slot);
        if !has_slot {
            self.unknown_names += 1;
            let name = entry.name();
            let key_length = name.key.as_ref().and_then(Value::as_str).map_or(0, str::len);
            members += (entry.name.len() + key_length) / BYTES_PER_MEMBER;
        }
        for node in &entry.value {
            if let Node::Entity(entity) = node {
                has_unknown = true;
                self.unknown_entities.insert(entity.0);
            }
            let is_resource = matches!(node, Node::Resource(_));
            let kind = if is_resource { TextKind::Resource } else { TextKind::String };
            for &position in node.texts() {
                let text = self.contents.text(position);
                let is_known = members <= MAX_MEMBERS
                    && !self.unknown_texts.contains(&(kind, position))
                    && Heap::shared_text(symbols, kind, text).is_some();
                if !is_known {
                    has_unknown = true;
                    self.unknown_texts.insert((kind, position));
                }
                // A slot holds a text of the programs' with no copy.
                if !(is_known && has_slot && entry.value.len() == 1) {
                    members += text.len() / BYTES_PER_MEMBER;
                }
            }
        }
        let fits =
            self.members + members <= MAX_MEMBERS && !(has_unknown && unknown(self) > MAX_UNKNOWN);
        self.members += if fits { members } else { 0 };
        fits
    }

    /// For each member of a struct, its name if it is derived.
    fn derived_members(&self, entry: &Entry) -> Vec<Option<&str>> {
        let [Node::Struct(names), members @ ..] = &entry.value[..] else { return Vec::new() };
        let mut nodes = members.iter();
        let name_if_derived = |&name| {
            let is_derived = matches!(nodes.as_slice(), [Node::Derived(_), ..]);
            self.contents.take_value(&mut nodes);
            is_derived.then(|| self.contents.text(name))
        };
        names.iter().map(name_if_derived).collect()
    }
}
