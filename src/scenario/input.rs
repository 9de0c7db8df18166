//! What a scenario can tell its entity before a frame.

use bedrock_json::{Diagnostic, Place};
use molang::Value;

use super::course::{Course, CourseChange};
use crate::{Instance, MotionEvent};

#[derive(Clone, Debug)]
pub(super) struct Input {
    pub frame: u32,
    pub action: Action,
    /// `None` if it was given in code.
    pub place: Option<Place>,
}

#[derive(Clone, Debug)]
pub(super) enum Action {
    Motion(CourseChange),
    Event(MotionEvent),
    /// A query or a variable, by its full name.
    Set {
        name: String,
        value: Value<'static>,
    },
}

impl Input {
    /// Inputs act by frame, then by kind, and otherwise as they were given.
    pub fn order(&self) -> (u32, u8) {
        let rank = match self.action {
            Action::Motion(_) => 0,
            Action::Event(_) => 1,
            Action::Set { .. } => 2,
        };
        (self.frame, rank)
    }

    /// It fails, changing nothing, if the instance refuses it.
    pub fn apply(&self, instance: &mut Instance, course: &mut Course) -> Result<(), Diagnostic> {
        let applied = match &self.action {
            Action::Motion(change) => course.change(change, instance),
            Action::Event(event) => course.trigger(*event, instance),
            Action::Set { name, value } => {
                // Those that fail were reported at the start.
                _ = instance.set_named(name, value.clone());
                Ok(())
            }
        };
        applied.map_err(|error| self.blame(error))
    }

    /// Gives an error this input's place, unless it has one of its own.
    fn blame(&self, error: Diagnostic) -> Diagnostic {
        match &self.place {
            Some(place) if error.place().is_none() => error.with_place(place.clone()),
            _ => error,
        }
    }

    /// The name and value, if it sets a query or a variable.
    pub fn assignment(&self) -> Option<(&str, &Value<'static>)> {
        match &self.action {
            Action::Set { name, value } => Some((name, value)),
            _ => None,
        }
    }
}
