//! What a step did.

use super::clock::StateStep;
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
    /// The name of the state that was active.
    pub from: &'a str,
}

impl Animator {
    /// The events of the last step: the active state's, and then those of states fading out. They
    /// come once for each lap, and are worked out as they are read, so a huge step may have billions.
    pub fn events(&self) -> impl Iterator<Item = Fired<'_>> {
        let machine = &*self.machine.0;
        let timelines = self.run.sampler.timelines.as_deref();
        self.run.events.states.iter().flatten().flat_map(
            move |&StateStep { state, bank, clips, crossing }| {
                let duration = machine.states[state].duration;
                let state = machine.state_names.get(state);
                clips.into_iter().flatten().flat_map(move |(position, _)| {
                    let clip = &machine.clips[position].definition;
                    let events = clip.events();
                    let passes =
                        timelines.into_iter().flat_map(move |all| all.passes(bank, position));
                    let on_own_clock = passes
                        .flat_map(|pass| pass.crossed(events, Event::time))
                        .filter(|&index| events[index].is_on_own_clock);
                    let fired = move |index| Fired { event: &events[index], index, clip, state };
                    on_own_clock.chain(crossing.passed(events, duration)).map(fired)
                })
            },
        )
    }

    /// The transition that the last step took.
    pub fn state_change(&self) -> Option<StateChange<'_>> {
        let (from, to) = self.run.events.change?;
        let names = &self.machine.0.state_names;
        Some(StateChange { to: names.get(to), from: names.get(from) })
    }
}
