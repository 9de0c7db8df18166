//! The transitions that an update took, for a debugger.

use super::definition::{Controller, State, Transition};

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
