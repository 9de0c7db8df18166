//! The shared definition of an animator.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics};

use super::bedrock::BoneSampler;
use super::channel::{Channel, Channels};
use super::codes::out_of_range;
use super::condition::Test;
use super::handle::{Handle, Lookup, Names, ParameterKind, Parameters};
use super::linked_state::LinkedState;
use super::sampling::LinkedClip;
use super::state::TransitionOptions;
use super::{BooleanId, NumberId, StateId, TriggerId, Value};

/// Checked states, transitions and parameters. It never changes and is cheap to clone, so any number
/// of [`Animator`](super::Animator)s and threads may share it.
#[derive(Clone, Debug)]
pub struct Machine(pub(super) Arc<Definition>);

#[derive(Debug)]
pub(super) struct Definition {
    pub parameters: Parameters,
    pub state_names: Names,
    pub states: Vec<LinkedState>,
    pub initial: usize,
    pub transitions: Vec<LinkedTransition>,
    pub has_live_interrupt: bool,
    pub channels: Channels,
    pub clips: Vec<LinkedClip>,
    /// The values of all Boolean and discrete keys.
    pub keys: Vec<Value>,
    pub bones: Option<BoneSampler>,
    pub diagnostics: Diagnostics,
}

/// A linked transition.
#[derive(Debug)]
pub(super) struct LinkedTransition {
    /// `None` for any state.
    pub from: Option<usize>,
    pub to: usize,
    pub tests: Box<[Test]>,
    pub options: TransitionOptions,
}

impl Machine {
    /// The properties that it animates, in order of first appearance.
    #[inline]
    pub fn channels(&self) -> &[Channel] {
        &self.0.channels.list
    }

    /// The channel at a position.
    ///
    /// # Errors
    /// If there is no such channel.
    pub fn channel(&self, index: usize) -> Result<&Channel, Diagnostic> {
        let channels = self.channels();
        channels.get(index).ok_or_else(|| out_of_range("channel", index, channels.len()))
    }

    /// The position of a path among the channels, if it is animated.
    pub fn channel_index(&self, path: &str) -> Option<usize> {
        self.0.channels.position(path)
    }

    /// The handle of a state.
    ///
    /// # Errors
    /// If no such state is declared.
    pub fn state(&self, name: &str) -> Result<StateId, Diagnostic> {
        let names = &self.0.state_names;
        Ok(StateId(names.handle(find_state(names, &Lookup::Name(name.into()))?)))
    }

    /// The handle of a number parameter.
    ///
    /// # Errors
    /// If no such number is declared.
    pub fn number(&self, name: &str) -> Result<NumberId, Diagnostic> {
        self.parameter(name, ParameterKind::Number).map(NumberId)
    }

    /// The handle of a Boolean parameter.
    ///
    /// # Errors
    /// If no such Boolean is declared.
    pub fn boolean(&self, name: &str) -> Result<BooleanId, Diagnostic> {
        self.parameter(name, ParameterKind::Boolean).map(BooleanId)
    }

    /// The handle of a trigger.
    ///
    /// # Errors
    /// If no such trigger is declared.
    pub fn trigger(&self, name: &str) -> Result<TriggerId, Diagnostic> {
        self.parameter(name, ParameterKind::Trigger).map(TriggerId)
    }

    /// The diagnostics about its Bedrock clips, such as a bone that the geometry lacks.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.0.diagnostics
    }

    fn parameter(&self, name: &str, kind: ParameterKind) -> Result<Handle, Diagnostic> {
        let parameters = &self.0.parameters;
        Ok(parameters.names.handle(parameters.find(&Lookup::Name(name.into()), &[kind])?))
    }
}

pub(super) fn find_state(names: &Names, key: &Lookup<'_>) -> Result<usize, Diagnostic> {
    names.find(key, crate::codes::UNKNOWN_STATE, "state")
}
