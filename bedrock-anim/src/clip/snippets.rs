//! All the Molang of a clip, for tools that check it.

use super::{Clip, Event};
use crate::read::{Script, Snippet};

impl Clip {
    /// Its Molang values: those that steer its clock and weight, then those of its keys, each text once.
    pub fn snippets(&self) -> impl Iterator<Item = &Snippet> {
        let clip = &*self.0;
        let own = [&clip.start_delay, &clip.loop_delay, &clip.time_update, &clip.blend_weight];
        own.into_iter().flatten().chain(&clip.snippets)
    }

    /// The scripts of its timeline and its effects, in firing order.
    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        self.0.events.iter().map(|(_, event)| match event {
            Event::Script(script) => script,
            Event::Effect(effect) => effect.script(),
        })
    }
}
