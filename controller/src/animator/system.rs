//! Updating many things by a fixed step.

use std::collections::hash_map::Entry;
use std::hash::Hash;

use bedrock_json::Diagnostic;
use molang::time::Seconds;
use rustc_hash::FxHashMap;

use super::codes::check_dt;
use super::{Animator, Claims, Playback, Stack, Target, TargetId};

/// Something that a [`System`] can update, given the host's world `W`.
pub trait Updatable<W: ?Sized> {
    /// Whether it is playing.
    fn playback(&self) -> Playback;

    /// Whether it has reached an end. An animator and a stack have none.
    fn is_finished(&self) -> bool {
        false
    }

    /// Takes one step.
    ///
    /// # Errors
    /// Whatever keeps it from doing so. The system passes that on, and keeps the item.
    fn update(&mut self, dt: f32, world: &mut W) -> Result<(), Diagnostic>;

    /// The same at full precision, which is what a system calls. By default it calls
    /// [`update`](Self::update) with the nearest `f32`.
    ///
    /// # Errors
    /// As [`update`](Self::update).
    fn update_by(&mut self, dt: Seconds, world: &mut W) -> Result<(), Diagnostic> {
        self.update(dt.as_f32(), world)
    }
}

/// A world in which animators and stacks find their targets. `(target, claims)` is one.
pub trait Scene {
    /// The type of its targets, which may be `dyn Target`.
    type Target: Target + ?Sized;

    /// A target, with the claims on it.
    fn target_mut(&mut self, id: TargetId) -> Option<(&mut Self::Target, &Claims)>;
}

impl<T: Target> Scene for (T, Claims) {
    type Target = T;

    fn target_mut(&mut self, id: TargetId) -> Option<(&mut T, &Claims)> {
        (self.0.id() == id).then_some((&mut self.0, &self.1))
    }
}

macro_rules! update_in_scenes {
    ($($writer:ty),*) => {$(
        impl<W: Scene + ?Sized> Updatable<W> for $writer {
            fn playback(&self) -> Playback {
                self.playback()
            }

            fn update(&mut self, dt: f32, scene: &mut W) -> Result<(), Diagnostic> {
                self.update_by(dt.into(), scene)
            }

            fn update_by(&mut self, dt: Seconds, scene: &mut W) -> Result<(), Diagnostic> {
                check_dt(dt)?;
                let Some(binding) = &self.lifecycle.binding else { return Ok(()) };
                match scene.target_mut(binding.target) {
                    Some((target, claims)) => self.update(dt, target, claims),
                    // The target may well be gone by now.
                    None if self.playback() == Playback::Stopped => Ok(()),
                    None => Err(binding.missing_target()),
                }
            }
        }
    )*};
}

update_in_scenes!(Animator, Stack);

/// Owns items `A` under the host's keys `K`, and updates them in the order in which they were added. For
/// items of several types, `A` is a `dyn Updatable<W>`.
#[derive(Debug)]
pub struct System<K, A: ?Sized = Animator> {
    dt: Seconds,
    order: Vec<K>,
    items: FxHashMap<K, Box<A>>,
}

impl<K: Clone + Eq + Hash, A: ?Sized> System<K, A> {
    /// With steps of `dt`, in seconds or as a `Duration`.
    ///
    /// # Errors
    /// If `dt` is negative or not finite.
    pub fn new(dt: impl Into<Seconds>) -> Result<Self, Diagnostic> {
        let dt = dt.into();
        check_dt(dt)?;
        Ok(Self { dt, order: Vec::new(), items: FxHashMap::default() })
    }

    /// Adds an item. If the key is taken, nothing changes and the item is handed back.
    pub fn track(&mut self, key: K, item: Box<A>) -> Option<Box<A>> {
        let Entry::Vacant(entry) = self.items.entry(key) else { return Some(item) };
        self.order.push(entry.key().clone());
        entry.insert(item);
        None
    }

    /// Takes an item out.
    pub fn untrack(&mut self, key: &K) -> Option<Box<A>> {
        let item = self.items.remove(key)?;
        self.order.retain(|other| other != key);
        Some(item)
    }

    /// Whether it has an item under a key.
    pub fn contains(&self, key: &K) -> bool {
        self.items.contains_key(key)
    }

    /// An item, to read.
    pub fn get(&self, key: &K) -> Option<&A> {
        self.items.get(key).map(|item| &**item)
    }

    /// An item, to set parameters in.
    pub fn get_mut(&mut self, key: &K) -> Option<&mut A> {
        self.items.get_mut(key).map(|item| &mut **item)
    }

    /// The items in order, to read events from.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&K, &A)> {
        self.order.iter().map(|key| (key, &*self.items[key]))
    }

    /// How many items it has.
    pub fn len(&self) -> usize {
        self.order.len()
    }

    /// Whether it has none.
    pub fn is_empty(&self) -> bool {
        self.order.is_empty()
    }

    /// Drops every item.
    pub fn clear(&mut self) {
        self.order.clear();
        self.items.clear();
    }

    /// Updates every item, and drops those that have finished or stopped.
    ///
    /// # Errors
    /// The first that an item gives. The others are still updated.
    pub fn step<W: ?Sized>(&mut self, world: &mut W) -> Result<(), Diagnostic>
    where
        A: Updatable<W>,
    {
        let mut first_error = None;
        self.order.retain(|key| {
            let Some(item) = self.items.get_mut(key) else { return false };
            if let Err(error) = item.update_by(self.dt, world) {
                first_error.get_or_insert(error);
            }
            let has_ended = item.is_finished() || item.playback() == Playback::Stopped;
            if has_ended {
                self.items.remove(key);
            }
            !has_ended
        });
        first_error.map_or(Ok(()), Err)
    }
}
