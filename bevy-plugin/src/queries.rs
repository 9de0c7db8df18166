//! What the game tells a creature.

use bevy_ecs::prelude::*;
use blockrig::Value;

use crate::playback::Progress;
use crate::{Playback, report};

/// The values of a creature's Molang queries. They can be set before its pack has loaded, hold
/// until they are changed, and outlive a reload.
///
/// ```
/// use bevy_blockrig::prelude::*;
///
/// let mut queries = Queries::default().with(query::VARIANT, 1.0);
/// queries.set(query::IS_MOVING, true);
/// queries.set_named("q.property('minecraft:climate_variant')", "warm");
/// ```
#[derive(Component, Clone, Debug, Default)]
pub struct Queries {
    entries: Vec<Entry>,
    action: Option<(Box<str>, f32)>,
}

#[derive(Clone, Debug)]
struct Entry {
    key: Key,
    /// `None` for the default.
    value: Option<Value<'static>>,
    is_supplied: bool,
    is_reported: bool,
}

#[derive(Clone, Debug)]
enum Key {
    Handle(blockrig::Query),
    Name(Box<str>),
}

impl Queries {
    /// The same, with one more value.
    #[must_use]
    pub fn with<'v>(mut self, query: blockrig::Query, value: impl Into<Value<'v>>) -> Self {
        self.set(query, value);
        self
    }

    /// Sets a query.
    pub fn set<'v>(&mut self, query: blockrig::Query, value: impl Into<Value<'v>>) {
        self.put(self.position(query), || Key::Handle(query), Some(value.into()));
    }

    /// Takes a value back, so that the query's default holds again.
    pub fn unset(&mut self, query: blockrig::Query) {
        self.put(self.position(query), || Key::Handle(query), None);
    }

    /// Sets any Molang name: `q.position(1)`, `variable.size`, or a query of your own. One that the
    /// creature cannot have is logged, once. The value stays if this component is replaced or removed.
    pub fn set_named<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) {
        let is_it = |entry: &Entry| matches!(&entry.key, Key::Name(known) if **known == *name);
        let position = self.entries.iter().position(is_it);
        self.put(position, || Key::Name(name.into()), Some(value.into()));
    }

    /// Makes `query.action` read `name` for so many ticks of 1/20 s.
    pub fn start_action(&mut self, name: &str, ticks: f32) {
        self.action = Some((name.into(), ticks));
    }

    /// What a query was set to.
    pub fn get(&self, query: blockrig::Query) -> Option<&Value<'static>> {
        self.entries[self.position(query)?].value.as_ref()
    }

    fn position(&self, query: blockrig::Query) -> Option<usize> {
        self.entries.iter().position(|entry| matches!(entry.key, Key::Handle(own) if own == query))
    }

    fn put(&mut self, at: Option<usize>, key: impl FnOnce() -> Key, value: Option<Value<'_>>) {
        let Some(entry) = at.map(|at| &mut self.entries[at]) else {
            let value = value.map(Value::into_owned);
            return self.entries.push(Entry {
                key: key(),
                value,
                is_supplied: false,
                is_reported: false,
            });
        };
        // The same value is supplied again, since a script may have changed a variable.
        entry.is_supplied = false;
        if entry.value != value {
            entry.value = value.map(Value::into_owned);
        }
    }
}

/// Hands each playback what has been set since the last frame, or everything if it is new.
pub(crate) fn supply(mut creatures: Query<(&mut Queries, &mut Playback)>) {
    creatures.par_iter_mut().for_each(|(mut queries, mut playback)| {
        let is_new = playback.progress() == Progress::NotStarted;
        if !is_new && !queries.is_changed() {
            return;
        }
        let Queries { entries, action } = queries.bypass_change_detection();
        for entry in entries.iter_mut().filter(|entry| is_new || !entry.is_supplied) {
            entry.is_supplied = true;
            match (&entry.key, &entry.value) {
                (Key::Handle(query), Some(value)) => playback.set(*query, value.borrowed()),
                (Key::Handle(query), None) => playback.unset(*query),
                (Key::Name(name), value) => {
                    let value = value.as_ref().map(Value::borrowed).unwrap_or_default();
                    if let Err(error) = playback.set_named(name, value)
                        && !std::mem::replace(&mut entry.is_reported, true)
                    {
                        report::log(&error);
                    }
                }
            }
        }
        if let Some((name, ticks)) = action.take() {
            playback.start_action(&name, ticks);
        }
    });
}

/// When the component is replaced or removed, the queries set by handle go back to their defaults.
pub(crate) fn withdraw(
    discarded: On<Discard, Queries>,
    mut creatures: Query<(&Queries, &mut Playback)>,
) {
    let Ok((queries, mut playback)) = creatures.get_mut(discarded.entity) else { return };
    for entry in &queries.entries {
        if let Key::Handle(query) = entry.key {
            playback.unset(query);
        }
    }
}

/// What is inserted may be a clone of another creature's, whose values are new to this one.
pub(crate) fn renew(inserted: On<Insert, Queries>, mut all: Query<&mut Queries>) {
    if let Ok(mut queries) = all.get_mut(inserted.entity) {
        queries.entries.iter_mut().for_each(|entry| entry.is_supplied = false);
    }
}
