//! An entity's values by name, apart from any compiler.

use std::borrow::Cow;
use std::fmt;

use rand_pcg::Pcg32;

use super::entity::Entity;
use super::entity_mut::EntityMut;
use super::overflow::NamedValue;
use super::slot::NumberColumns;
use super::state::LaneData;
use crate::name::Family;
use crate::{Error, ErrorKind, Value};

/// All that was set on one entity, by name, and the position of its random generator.
///
/// It holds no default and no slot, so it can be restored in any lane of any compiler's state. Two
/// are equal when they hold the same names with the same bits.
///
/// ```
/// let (count, mut state) = molang::compile("v.n = (v.n ?? 0) + 1; return v.n;")?;
/// count.eval(&mut state);
/// let saved = state.save();
///
/// let (double, mut other) = molang::compile("v.n * 2")?;
/// assert!(other.restore(&saved).is_empty());
/// assert_eq!(double.eval(&mut other).to_number(), 2.0);
/// # Ok::<(), molang::Error>(())
/// ```
#[derive(Clone, PartialEq)]
pub struct SavedState {
    /// Sorted by name and key.
    values: Vec<NamedValue>,
    /// The names of those that are derived, and so give way to the next that is.
    derived: Vec<String>,
    /// `None` if it was saved from a lane that does not exist.
    random: Option<Pcg32>,
}

impl<const N: usize> Entity<'_, N> {
    /// Its variables, supplied values and random generator. The last [`result`](Self::result) and
    /// the state's budget are left out.
    pub fn save(self) -> SavedState {
        let Some(data) = self.state.lanes.get(self.lane) else {
            return SavedState { values: Vec::new(), derived: Vec::new(), random: None };
        };
        let view = self.view();
        let mut values = Vec::new();
        for input in &self.layout().inputs {
            let keyed = input.keyed.iter().map(|&(key, slot)| (Some(key), slot));
            for (key, slot) in keyed.chain([(None, input.slot)]) {
                if let Some(value) = view.export_if_set(view.raw(slot.cells())) {
                    let key = key.map(|key| view.export(key));
                    values.push(canonical(input.family, &input.root, key, value));
                }
            }
        }
        for own in self.unslotted() {
            values.push(canonical(own.family, &own.root, own.key.clone(), own.value.borrowed()));
        }
        values.sort_by_cached_key(|own| own.name().to_string());
        SavedState { values, derived: self.derived_names(), random: Some(data.random.clone()) }
    }
}

impl<const N: usize> EntityMut<'_, N> {
    /// Replaces all that this entity holds with what was saved. Other names take this compiler's
    /// defaults.
    ///
    /// It gives an error for each value that is lost, which happens to a string whose query now
    /// holds only numbers. If either lane does not exist, it gives one error and changes nothing.
    #[must_use = "it lists what was not restored"]
    pub fn restore(&mut self, saved: &SavedState) -> Vec<Error> {
        if let Err(error) = self.as_ref().check_lane() {
            return vec![error];
        }
        let Some(random) = saved.random.clone() else {
            let message = "the state was saved from a lane that does not exist";
            return vec![Error::unplaced(ErrorKind::NoSuchLane, message)];
        };
        let state = &mut *self.state;
        state.catch_up();
        for (cell, &initial) in state.cells.iter_mut().zip(&state.layout.initial) {
            cell[self.lane] = initial;
        }
        state.number_columns = NumberColumns::default();
        state.lanes[self.lane] = LaneData { random, overflow: None };
        let mut losses = Vec::new();
        for own in &saved.values {
            let name = own.name();
            match self.check_type(&name, &own.value) {
                Ok(()) => self.store(&name, own.value.borrowed()),
                Err(error) => losses.push(error),
            }
        }
        saved.derived.iter().for_each(|name| self.mark_derived(name));
        losses
    }
}

/// The one form of an entry, whichever way it was stored.
fn canonical(family: Family, root: &str, key: Option<Value<'_>>, value: Value<'_>) -> NamedValue {
    let key = key.map(|key| match key {
        _ if !key.is_true() => Value::default(),
        Value::String(text) => text.to_ascii_lowercase().into(),
        other => other.into_owned(),
    });
    let mut value = value.into_owned();
    sort_members(&mut value);
    NamedValue { family, root: root.into(), key, value }
}

fn sort_members(value: &mut Value<'static>) {
    match value {
        Value::Struct(members) => {
            for (name, member) in members.iter_mut() {
                *name = Cow::Owned(name.to_ascii_lowercase());
                sort_members(member);
            }
            members.sort_by(|a, b| a.0.cmp(&b.0));
        }
        Value::Array(items) => items.iter_mut().for_each(sort_members),
        _ => {}
    }
}

impl PartialEq for NamedValue {
    fn eq(&self, other: &Self) -> bool {
        self.is(&other.name()) && has_same_bits(&self.value, &other.value)
    }
}

/// Unlike `==`, this finds a NaN equal to itself, and 0 different from -0.
fn has_same_bits(a: &Value<'_>, b: &Value<'_>) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.to_bits() == b.to_bits(),
        (Value::Struct(a), Value::Struct(b)) => {
            a.len() == b.len()
                && a.iter().zip(b).all(|(a, b)| a.0 == b.0 && has_same_bits(&a.1, &b.1))
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| has_same_bits(a, b))
        }
        _ => a == b,
    }
}

impl fmt::Debug for SavedState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries = self.values.iter().map(|own| (own.name().to_string(), &own.value));
        f.debug_map().entries(entries).finish()
    }
}
