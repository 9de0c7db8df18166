//! Controllers as files define them.

use std::sync::Arc;

use bedrock_anim::internal::{RotationPath, Script, SpannedExpression};
use bedrock_anim::{Clip, Effect};
use bedrock_json::Place;
use molang::Expression;

use super::polyline::Polyline;

/// What an [`Entry`] can name.
#[derive(Clone, Debug)]
pub enum Animation {
    /// Keyframes.
    Clip(Clip),
    /// A state machine.
    Controller(Controller),
}

/// An animation controller. It never changes, and is cheap to clone.
#[derive(Clone, Debug)]
pub struct Controller(pub(super) Arc<Definition>);

#[derive(Clone, Debug)]
pub(super) struct Definition {
    pub name: Box<str>,
    pub place: Place,
    pub initial: usize,
    pub states: Vec<State>,
}

/// A state of a [`Controller`].
#[derive(Clone, Debug)]
pub struct State {
    pub(super) name: Box<str>,
    pub(super) place: Place,
    pub(super) entries: Vec<Entry>,
    pub(super) transitions: Vec<Transition>,
    /// The state's weight over the time since it was left.
    pub(super) fade: Option<Polyline>,
    pub(super) path: RotationPath,
    pub(super) on_entry: Script,
    pub(super) on_exit: Script,
    /// Sounds, then particles.
    pub(super) effects: Vec<Effect>,
    pub(super) variables: Vec<Variable>,
}

/// One line of a list of what to play: a name, and how strongly.
#[derive(Clone, Debug)]
pub struct Entry {
    pub(super) name: Box<str>,
    pub(super) place: Place,
    pub(super) weight: Option<SpannedExpression>,
}

/// A way out of a [`State`].
#[derive(Clone, Debug)]
pub struct Transition {
    pub(super) target: usize,
    pub(super) condition: SpannedExpression,
}

#[derive(Clone, Debug)]
pub(super) struct Variable {
    /// With its `variable.`.
    pub name: String,
    pub input: SpannedExpression,
    pub remap: Option<Polyline>,
}

impl Controller {
    /// Its full name, such as `controller.animation.pig.move`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Where it is named.
    pub fn place(&self) -> &Place {
        &self.0.place
    }

    /// Its states, as in the file. There is at least one.
    pub fn states(&self) -> &[State] {
        &self.0.states
    }

    /// The state that it starts in, as a position in [`states`](Self::states).
    pub fn initial_state(&self) -> usize {
        self.0.initial
    }

    /// The same, with other entries in the state at a position.
    #[doc(hidden)]
    #[must_use]
    pub fn with_entries(&self, state: usize, entries: Vec<Entry>) -> Self {
        let mut definition = Definition::clone(&self.0);
        definition.states[state].entries = entries;
        Self(Arc::new(definition))
    }

    /// The position of the state of a name, in any case.
    pub(super) fn state_position(&self, name: &str) -> Option<usize> {
        self.states().iter().position(|state| state.name.eq_ignore_ascii_case(name))
    }
}

impl State {
    /// Its name, as the file spells it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where it is named.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// What it plays.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Its ways out, in the order in which they are tried.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    /// The seconds that it takes to fade out; 0 for a hard cut.
    pub fn fade_duration(&self) -> f32 {
        self.fade.as_ref().map_or(0.0, Polyline::end)
    }

    /// Whether it has a way out, and fades on taking it.
    pub(super) fn can_fade(&self) -> bool {
        self.fade.is_some() && !self.transitions.is_empty()
    }

    /// All its Molang.
    #[doc(hidden)]
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let values = (self.entries.iter().filter_map(Entry::weight))
            .chain(self.transitions.iter().map(Transition::condition))
            .chain(self.variables.iter().map(|variable| &variable.input));
        let scripts = [&self.on_entry, &self.on_exit]
            .into_iter()
            .chain(self.effects.iter().map(Effect::script));
        values.map(SpannedExpression::expression).chain(scripts.flat_map(Script::expressions))
    }

    /// The sounds and particles that fire when it is entered.
    pub fn effects(&self) -> &[Effect] {
        &self.effects
    }
}

impl Entry {
    /// An entry of weight 1. Diagnostics about it point to `place`.
    #[doc(hidden)]
    pub fn new(name: &str, place: Place) -> Self {
        Self { name: name.into(), place, weight: None }
    }

    /// The name of what it plays.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Where that name is written.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The Molang of its weight or condition; `None` for 1.
    pub fn weight_text(&self) -> Option<&str> {
        self.weight.as_ref().map(|weight| weight.expression().text())
    }

    /// That Molang, parsed and with its place.
    #[doc(hidden)]
    pub fn weight(&self) -> Option<&SpannedExpression> {
        self.weight.as_ref()
    }
}

impl Transition {
    /// The state that it leads to, as a position in [`Controller::states`].
    pub fn target(&self) -> usize {
        self.target
    }

    /// The Molang that says when it is taken.
    pub fn condition_text(&self) -> &str {
        self.condition.expression().text()
    }

    /// That Molang, parsed and with its place.
    #[doc(hidden)]
    pub fn condition(&self) -> &SpannedExpression {
        &self.condition
    }
}
