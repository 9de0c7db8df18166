//! The calls of a state that holds one entity.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::SeedableRng;

use super::saved::SavedState;
use super::slot::Slot;
use super::state::State;
use crate::{Error, Value};

/// A lone entity needs no lane.
impl State {
    /// Stores a value under a name such as `q.is_baby` or `v.pos.x`, as [`EntityMut::set`](crate::EntityMut::set) does.
    pub fn set<'v>(&mut self, name: &str, value: impl Into<Value<'v>>) -> Result<(), Error> {
        self.entity_mut(0).set(name, value)
    }

    /// Takes back what was stored under a name, as [`EntityMut::unset`](crate::EntityMut::unset) does.
    pub fn unset(&mut self, name: &str) -> Result<(), Error> {
        self.entity_mut(0).unset(name)
    }

    /// Every variable that is set, by its lower-case name without `variable.`.
    pub fn variables(&self) -> impl Iterator<Item = (&str, Value<'_>)> {
        self.entity(0).variables()
    }

    /// What a name holds, as [`Entity::get`](crate::Entity::get) gives it.
    pub fn get(&self, name: &str) -> Option<Value<'_>> {
        self.entity(0).get(name)
    }

    /// Stores a value in a slot, as [`EntityMut::write`](crate::EntityMut::write) does.
    #[inline]
    pub fn write<'v>(&mut self, slot: Slot, value: impl Into<Value<'v>>) -> Result<(), Error> {
        self.entity_mut(0).write(slot, value)
    }

    /// What a slot holds, as [`Entity::read`](crate::Entity::read) gives it.
    pub fn read(&self, slot: Slot) -> Option<Value<'_>> {
        self.entity(0).read(slot)
    }

    /// Restarts the random generator. Equal seeds give equal draws.
    pub fn set_seed(&mut self, seed: u64) {
        self.lanes[0].random = Pcg32::seed_from_u64(seed);
    }

    /// All that was set, by name, as [`Entity::save`](crate::Entity::save) gives it.
    pub fn save(&self) -> SavedState {
        self.entity(0).save()
    }

    /// Replaces all that it holds with what was saved, as [`EntityMut::restore`](crate::EntityMut::restore) does.
    #[must_use = "it lists what was not restored"]
    pub fn restore(&mut self, saved: &SavedState) -> Vec<Error> {
        self.entity_mut(0).restore(saved)
    }
}

/// Writes what [`save`](State::save) gives. Read it as a [`SavedState`], or straight into a state with
/// a [`Compiler`](crate::Compiler) as the `DeserializeSeed`.
#[cfg(feature = "serde")]
impl serde::Serialize for State {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        self.save().serialize(to)
    }
}
