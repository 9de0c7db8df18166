//! What the game tells a creature.

use bevy_ecs::prelude::*;
use blockrig::molang::time::Ticks;
use blockrig::{Diagnostic, Instance, Value};

use crate::Playback;
use crate::playback::Progress;
use crate::report::LogOnce;

/// The values of a creature's Molang queries. They can be set before its pack has loaded, hold
/// until they are changed, and outlive a reload. Replacing or removing the component unsets them.
///
/// A value that the creature refuses, such as a string for a number, is logged once.
///
/// ```
/// use bevy_blockrig::prelude::*;
///
/// let mut queries = Queries::default().with(query::VARIANT, 1.0);
/// queries.set(query::IS_MOVING, true);
/// queries.set_keyed(query::PROPERTY, "minecraft:climate_variant", "warm");
/// queries.set_named("variable.size", 2.0);
/// ```
#[derive(Component, Clone, Debug, Default)]
pub struct Queries {
    /// The calls that still matter, oldest first. Their order counts, since a handle and a name can
    /// address the same value, and unsetting a query unsets its keyed values too.
    writes: Vec<Write>,
    action: Option<(Box<str>, Ticks)>,
}

/// One call that set or unset something.
#[derive(Clone, Debug)]
struct Write {
    target: Target,
    /// `None` unsets it.
    value: Option<Value<'static>>,
    is_applied: bool,
    was_refused: bool,
}

#[derive(Clone, Debug)]
enum Target {
    Query(blockrig::Query),
    Keyed(blockrig::Query, Value<'static>),
    Named(Box<str>),
}

/// A [`Target`] that is only borrowed, so that setting a known one allocates nothing.
#[derive(PartialEq)]
enum TargetRef<'a> {
    Query(blockrig::Query),
    Keyed(blockrig::Query, Value<'a>),
    Named(&'a str),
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
        self.record(TargetRef::Query(query), Some(value.into()));
    }

    /// Sets a query for one first argument, as in `query.position(1)`.
    pub fn set_keyed<'k, 'v>(
        &mut self,
        query: blockrig::Query,
        key: impl Into<Value<'k>>,
        value: impl Into<Value<'v>>,
    ) {
        self.record(TargetRef::Keyed(query, key.into()), Some(value.into()));
    }

    /// Sets any Molang name: `q.position(1)`, `variable.size`, or a query of your own.
    pub fn set_named<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) {
        self.record(TargetRef::Named(name), Some(value.into()));
    }

    /// Takes back a query's value and all its keyed values, so that its default holds again.
    pub fn unset(&mut self, query: blockrig::Query) {
        self.record(TargetRef::Query(query), None);
    }

    /// Takes back a query's value for one first argument.
    pub fn unset_keyed<'k>(&mut self, query: blockrig::Query, key: impl Into<Value<'k>>) {
        self.record(TargetRef::Keyed(query, key.into()), None);
    }

    /// Takes back the value of any Molang name.
    pub fn unset_named(&mut self, name: &str) {
        self.record(TargetRef::Named(name), None);
    }

    /// Makes `query.action` read `name` for a number of ticks of 1/20 s, or for a
    /// [`Duration`](std::time::Duration).
    pub fn start_action(&mut self, name: &str, duration: impl Into<Ticks>) {
        self.action = Some((name.into(), duration.into()));
    }

    /// The value that [`set`](Self::set) gave a query, until [`unset`](Self::unset) takes it back.
    pub fn get(&self, query: blockrig::Query) -> Option<&Value<'static>> {
        let is_of_query = |write: &&Write| write.target.borrowed() == TargetRef::Query(query);
        self.writes.iter().rfind(is_of_query)?.value.as_ref()
    }

    /// Makes this the newest write, in place of an earlier one of the same kind. An earlier unset
    /// is kept, as it may have cleared more than this write sets.
    fn record(&mut self, target: TargetRef<'_>, value: Option<Value<'_>>) {
        let is_repeat = |write: &Write| {
            write.value.is_some() == value.is_some() && write.target.borrowed() == target
        };
        let mut write = match self.writes.iter().position(is_repeat) {
            Some(position) => self.writes.remove(position),
            None => Write {
                target: target.into_owned(),
                value: None,
                is_applied: false,
                was_refused: false,
            },
        };
        // An unchanged value is applied again too, since a script may have changed a variable.
        write.is_applied = false;
        if write.value != value {
            write.value = value.map(Value::into_owned);
        }
        self.writes.push(write);
    }
}

impl Target {
    fn borrowed(&self) -> TargetRef<'_> {
        match self {
            Self::Query(query) => TargetRef::Query(*query),
            Self::Keyed(query, key) => TargetRef::Keyed(*query, key.borrowed()),
            Self::Named(name) => TargetRef::Named(name),
        }
    }

    fn write(&self, instance: &mut Instance, value: Option<Value<'_>>) -> Result<(), Diagnostic> {
        match (self.borrowed(), value) {
            (TargetRef::Query(query), Some(value)) => instance.set(query, value),
            (TargetRef::Query(query), None) => instance.unset(query),
            (TargetRef::Keyed(query, key), Some(value)) => instance.set_keyed(query, key, value),
            (TargetRef::Keyed(query, key), None) => instance.unset_keyed(query, key),
            (TargetRef::Named(name), Some(value)) => instance.set_named(name, value),
            (TargetRef::Named(name), None) => instance.unset_named(name),
        }
    }
}

impl TargetRef<'_> {
    fn into_owned(self) -> Target {
        match self {
            Self::Query(query) => Target::Query(query),
            Self::Keyed(query, key) => Target::Keyed(query, key.into_owned()),
            Self::Named(name) => Target::Named(name.into()),
        }
    }
}

/// Applies the writes made since the last frame to each playback, or all of them if it is new.
/// A reloaded one has them already, but for those that the earlier pack refused.
pub(crate) fn apply(errors: Local<LogOnce>, mut creatures: Query<(&mut Queries, &mut Playback)>) {
    let errors = &*errors;
    creatures.par_iter_mut().for_each(|(mut queries, mut playback)| {
        if !playback.is_new() && !queries.is_changed() {
            return;
        }
        let progress = playback.progress();
        let is_due = |write: &Write| match progress {
            Progress::NotStarted => true,
            Progress::Reloaded => !write.is_applied || write.was_refused,
            _ => !write.is_applied,
        };
        let Queries { writes, action } = queries.bypass_change_detection();
        for write in writes.iter_mut().filter(|write| is_due(write)) {
            write.is_applied = true;
            let value = write.value.as_ref().map(Value::borrowed);
            if let Err(error) = write.target.write(&mut playback, value)
                && !write.was_refused
            {
                write.was_refused = true;
                errors.log(&error);
            }
        }
        if let Some((name, ticks)) = action.take() {
            playback.start_action(&name, ticks);
        }
    });
}

/// Unsets all that a component set, when it is replaced or removed.
pub(crate) fn unset_discarded(
    discarded: On<Discard, Queries>,
    mut creatures: Query<(&Queries, &mut Playback)>,
) {
    let Ok((queries, mut playback)) = creatures.get_mut(discarded.entity) else { return };
    for write in &queries.writes {
        // A target that cannot be unset was never set, so there is nothing to report.
        _ = write.target.write(&mut playback, None);
    }
}

/// Marks the writes of an inserted component as not applied, as it may be a clone of another's.
pub(crate) fn mark_inserted(inserted: On<Insert, Queries>, mut all: Query<&mut Queries>) {
    if let Ok(mut queries) = all.get_mut(inserted.entity) {
        for write in &mut queries.writes {
            write.is_applied = false;
        }
    }
}
