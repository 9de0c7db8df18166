//! Callbacks that are given the events of a step after it has ended.

use std::fmt;

use molang::internal::OwnerId;

use super::{Animator, Fired, StateChange};

/// The most events that one dispatch delivers, so that no `dt` can hang it.
const MAX_EVENTS: usize = 1 << 16;

type OnEvent<T> = Box<dyn FnMut(&mut T, Fired<'_>) + Send + Sync>;
type OnChange<T> = Box<dyn FnMut(&mut T, StateChange<'_>) + Send + Sync>;

/// Closures over the host's `T`, kept beside the animators. One set can serve them all.
pub struct Listeners<T: ?Sized> {
    on_event: Vec<(ListenerId, OnEvent<T>)>,
    on_change: Vec<(ListenerId, OnChange<T>)>,
}

/// Identifies a listener, to remove it. No two are equal, even from different sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListenerId(OwnerId);

impl<T: ?Sized> Listeners<T> {
    /// With no listeners.
    pub fn new() -> Self {
        Self { on_event: Vec::new(), on_change: Vec::new() }
    }

    /// Adds a listener for clip events.
    pub fn on_event(
        &mut self,
        listener: impl FnMut(&mut T, Fired<'_>) + Send + Sync + 'static,
    ) -> ListenerId {
        let id = ListenerId(OwnerId::unique());
        self.on_event.push((id, Box::new(listener)));
        id
    }

    /// Adds a listener for transitions.
    pub fn on_state_change(
        &mut self,
        listener: impl FnMut(&mut T, StateChange<'_>) + Send + Sync + 'static,
    ) -> ListenerId {
        let id = ListenerId(OwnerId::unique());
        self.on_change.push((id, Box::new(listener)));
        id
    }

    /// Removes a listener, and says whether it was there.
    pub fn remove(&mut self, id: ListenerId) -> bool {
        let events = self.on_event.extract_if(.., |(own, _)| *own == id).count();
        events + self.on_change.extract_if(.., |(own, _)| *own == id).count() > 0
    }

    /// Tells the listeners of an animator's last step: its events, and then its transition.
    ///
    /// It stops at 65,536 events, and returns `false` if there were more. [`Animator::events`] has
    /// no such limit.
    pub fn dispatch(&mut self, host: &mut T, animator: &Animator) -> bool {
        let mut events = animator.events();
        for fired in events.by_ref().take(MAX_EVENTS) {
            self.on_event.iter_mut().for_each(|(_, listener)| listener(host, fired));
        }
        if let Some(change) = animator.state_change() {
            self.on_change.iter_mut().for_each(|(_, listener)| listener(host, change));
        }
        events.next().is_none()
    }
}

impl<T: ?Sized> Default for Listeners<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: ?Sized> fmt::Debug for Listeners<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Listeners")
            .field("on_event", &self.on_event.len())
            .field("on_state_change", &self.on_change.len())
            .finish()
    }
}
