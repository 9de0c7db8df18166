//! The shared definition of an animator.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics, quoted};
use rustc_hash::FxHashMap;

use super::bones::BoneLibrary;
use super::condition::Test;
use super::handle::{Lookup, Names, ParameterKind, Parameters};
use super::motion::Motion;
use super::sampling::LinkedClip;
use super::state::Rules;
use super::values::{BLOCK, Layout};
use super::{
    BooleanId, Kind, MachineBuilder, NumberId, StateId, TriggerId, Value, codes, out_of_range,
};

/// Checked states, transitions and parameters. It never changes and is cheap to clone, so any number
/// of [`Animator`](super::Animator)s and threads may share it.
#[derive(Clone, Debug)]
pub struct Machine(pub(super) Arc<Definition>);

#[derive(Debug)]
pub(super) struct Definition {
    pub parameters: Parameters,
    pub state_names: Names,
    pub states: Vec<Motion>,
    pub initial: usize,
    pub edges: Vec<Edge>,
    pub has_live_interrupt: bool,
    pub channels: Channels,
    pub clips: Vec<LinkedClip>,
    /// The values of all Boolean and discrete keys.
    pub keys: Vec<Value>,
    pub bones: Option<BoneLibrary>,
    pub warnings: Diagnostics,
}

/// A linked transition.
#[derive(Debug)]
pub(super) struct Edge {
    /// `None` for any state.
    pub from: Option<usize>,
    pub to: usize,
    pub tests: Box<[Test]>,
    pub rules: Rules,
}

/// A property that some state animates.
#[derive(Clone, Debug)]
pub struct Channel {
    path: Box<str>,
    kind: Kind,
    /// Where it is among the numbers, or else among the choices.
    pub(super) offset: usize,
}

impl Channel {
    /// The property's path.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// How its values mix.
    #[inline]
    pub fn kind(&self) -> Kind {
        self.kind
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Channels {
    pub list: Vec<Channel>,
    positions: FxHashMap<Box<str>, usize>,
    pub layout: Layout,
}

impl Channels {
    /// The position of a path, which is added if it is new.
    pub fn add(&mut self, path: &str, kind: Kind) -> Result<usize, Diagnostic> {
        let index = *self.positions.entry(path.into()).or_insert_with(|| {
            self.list.push(Channel { path: path.into(), kind, offset: 0 });
            self.list.len() - 1
        });
        let known = self.list[index].kind;
        if known == kind {
            return Ok(index);
        }
        let message = format!("{} is animated both as {known} and as {kind}", quoted(path));
        Err(Diagnostic::new(codes::KIND_MISMATCH, message))
    }

    /// Gives each channel its place in the buffers.
    pub fn lay_out(&mut self) {
        let mut place = |start: usize, belongs: fn(Kind) -> bool| {
            let members = self.list.iter_mut().filter(|channel| belongs(channel.kind));
            members.fold(start, |offset, channel| {
                channel.offset = offset;
                offset + channel.kind.width().max(1)
            })
        };
        let linear = place(0, Kind::is_linear);
        let rotations = place(linear, |kind| kind == Kind::Quaternion) - linear;
        let choices = place(0, |kind| kind.width() == 0);
        self.layout =
            Layout { linear, numbers: linear + rotations.next_multiple_of(BLOCK), choices };
    }

    pub fn offset(&self, path: &str) -> usize {
        self.list[self.positions[path]].offset
    }
}

impl Machine {
    /// Begins a machine.
    pub fn builder() -> MachineBuilder {
        MachineBuilder::default()
    }

    /// The properties that it animates, in order of first appearance.
    #[inline]
    pub fn channels(&self) -> &[Channel] {
        &self.0.channels.list
    }

    /// One of those, or an error for an index out of range.
    pub fn channel(&self, index: usize) -> Result<&Channel, Diagnostic> {
        let channels = self.channels();
        channels.get(index).ok_or_else(|| out_of_range("channel", index, channels.len()))
    }

    /// The position of a path among the channels, if it is animated.
    pub fn channel_index(&self, path: &str) -> Option<usize> {
        self.0.channels.positions.get(path).copied()
    }

    /// The handle of a state.
    pub fn state(&self, name: &str) -> Result<StateId, Diagnostic> {
        find_state(&self.0.state_names, &Lookup::Name(name.into())).map(StateId)
    }

    /// The handle of a number parameter.
    pub fn number(&self, name: &str) -> Result<NumberId, Diagnostic> {
        self.parameter(name, ParameterKind::Number).map(NumberId)
    }

    /// The handle of a Boolean parameter.
    pub fn boolean(&self, name: &str) -> Result<BooleanId, Diagnostic> {
        self.parameter(name, ParameterKind::Boolean).map(BooleanId)
    }

    /// The handle of a trigger.
    pub fn trigger(&self, name: &str) -> Result<TriggerId, Diagnostic> {
        self.parameter(name, ParameterKind::Trigger).map(TriggerId)
    }

    /// The warnings about its Bedrock clips, such as for a bone that the geometry lacks.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.0.warnings
    }

    fn parameter(&self, name: &str, kind: ParameterKind) -> Result<usize, Diagnostic> {
        self.0.parameters.find(&Lookup::Name(name.into()), &[kind])
    }
}

pub(super) fn find_state(names: &Names, key: &Lookup<'_>) -> Result<usize, Diagnostic> {
    names.find(key, crate::codes::UNKNOWN_STATE, "state")
}
