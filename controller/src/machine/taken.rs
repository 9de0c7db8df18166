//! The transitions that an update took, for a debugger.

use super::definition::{Controller, State, Transition};
use super::player::Player;

/// A transition whose condition held, and which a controller took.
#[derive(Clone, Debug)]
pub struct TakenTransition {
    pub(super) controller: Controller,
    pub(super) from: usize,
    pub(super) transition: usize,
}

impl TakenTransition {
    /// The controller that took it.
    pub fn controller(&self) -> &Controller {
        &self.controller
    }

    /// The state that was left.
    pub fn from(&self) -> &State {
        &self.controller.states()[self.from]
    }

    /// The state that was entered. A chain may have left it again in the same update.
    pub fn to(&self) -> &State {
        &self.controller.states()[self.transition().target()]
    }

    /// Its definition, which has the condition.
    pub fn transition(&self) -> &Transition {
        &self.from().transitions()[self.transition]
    }
}

impl Player {
    /// Says whether to keep the transitions that each update takes.
    pub fn record_transitions(&mut self, records: bool) {
        self.taken = records.then(|| self.taken.take().unwrap_or_default());
    }

    /// Those of the last update, in order. There are none unless they are recorded.
    pub fn taken_transitions(&self) -> &[TakenTransition] {
        self.taken.as_deref().unwrap_or_default()
    }
}
