//! The properties that a machine animates, and their places in its buffers.

use bedrock_json::{Diagnostic, quoted};
use rustc_hash::FxHashMap;

use super::values::{BLOCK, Layout};
use super::{Kind, Value, codes};

/// A property that some state animates.
#[derive(Clone, Debug)]
pub struct Channel {
    path: Box<str>,
    kind: Kind,
    /// Its index in `Values::numbers` or, for a Boolean or discrete channel, in `Values::choices`.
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

    /// Writes a value of this numeric channel to its place in a buffer.
    pub(super) fn store(&self, value: &Value, numbers: &mut [f32]) {
        let width = self.kind.width();
        numbers[self.offset..][..width].copy_from_slice(&value.numbers().to_array()[..width]);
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
            let mut offset = start;
            for channel in self.list.iter_mut().filter(|channel| belongs(channel.kind)) {
                channel.offset = offset;
                offset += channel.kind.width().max(1);
            }
            offset
        };
        let linear = place(0, Kind::is_linear);
        let rotations = place(linear, |kind| kind == Kind::Quaternion) - linear;
        let choices = place(0, |kind| kind.width() == 0);
        self.layout =
            Layout { linear, numbers: linear + rotations.next_multiple_of(BLOCK), choices };
    }

    pub fn position(&self, path: &str) -> Option<usize> {
        self.positions.get(path).copied()
    }

    pub fn offset(&self, path: &str) -> usize {
        self.list[self.positions[path]].offset
    }
}
