//! What a step did, and the listeners that are told of it afterwards.

use std::fmt;

use super::{Animator, Clip, Event};

/// An event that a step passed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fired<'a> {
    /// The event.
    pub event: &'a Event,
    /// Its position among the clip's events.
    pub index: usize,
    /// Its clip.
    pub clip: &'a Clip,
    /// The name of the state that plays the clip.
    pub state: &'a str,
}

/// A transition that a step took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateChange<'a> {
    /// The name of the state that is now active.
    pub to: &'a str,
    /// The name of the state that was.
    pub from: &'a str,
}

impl Animator {
    /// The events of the last step: the active state's, and then those of states fading out. They
    /// come once for each lap, and are worked out as they are read, so a huge step may have billions.
    pub fn events(&self) -> impl Iterator<Item = Fired<'_>> {
        let machine = &*self.machine.0;
        self.run.queue.crossings.iter().flatten().flat_map(move |&(state, mix, crossing)| {
            let (duration, state) =
                (machine.states[state].duration, machine.state_names.get(state));
            mix.into_iter().flatten().flat_map(move |(clip, _)| {
                let clip = &machine.clips[clip].definition;
                let fired = move |index| Fired { event: &clip.events()[index], index, clip, state };
                crossing.passed(clip.events(), duration).map(fired)
            })
        })
    }

    /// The transition that the last step took.
    pub fn state_change(&self) -> Option<StateChange<'_>> {
        let (names, (from, to)) = (&self.machine.0.state_names, self.run.queue.change?);
        Some(StateChange { to: names.get(to), from: names.get(from) })
    }
}

/// The most events that one dispatch delivers, so that no `dt` can hang it.
const MOST_EVENTS: usize = 1 << 16;

type OnEvent<T> = Box<dyn FnMut(&mut T, Fired<'_>) + Send + Sync>;
type OnChange<T> = Box<dyn FnMut(&mut T, StateChange<'_>) + Send + Sync>;

/// Closures over the host's `T`, kept beside the animators. One set can serve them all.
pub struct Listeners<T: ?Sized> {
    on_event: Vec<(ListenerId, OnEvent<T>)>,
    on_change: Vec<(ListenerId, OnChange<T>)>,
    added: u64,
}

/// The means to remove a listener.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ListenerId(u64);

impl<T: ?Sized> Listeners<T> {
    /// None.
    pub fn new() -> Self {
        Self { on_event: Vec::new(), on_change: Vec::new(), added: 0 }
    }

    /// Adds a listener for clip events.
    pub fn on_event(
        &mut self,
        listener: impl FnMut(&mut T, Fired<'_>) + Send + Sync + 'static,
    ) -> ListenerId {
        let id = self.next_id();
        self.on_event.push((id, Box::new(listener)));
        id
    }

    /// Adds a listener for transitions.
    pub fn on_state_change(
        &mut self,
        listener: impl FnMut(&mut T, StateChange<'_>) + Send + Sync + 'static,
    ) -> ListenerId {
        let id = self.next_id();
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
    /// It says whether it delivered every event, for it stops at 65,536. [`Animator::events`] has
    /// no such limit.
    pub fn dispatch(&mut self, host: &mut T, animator: &Animator) -> bool {
        let mut events = animator.events();
        for fired in events.by_ref().take(MOST_EVENTS) {
            self.on_event.iter_mut().for_each(|(_, listener)| listener(host, fired));
        }
        if let Some(change) = animator.state_change() {
            self.on_change.iter_mut().for_each(|(_, listener)| listener(host, change));
        }
        events.next().is_none()
    }

    fn next_id(&mut self) -> ListenerId {
        self.added += 1;
        ListenerId(self.added)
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
