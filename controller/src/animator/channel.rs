//! The properties that a machine animates, and their places in its buffers.

use std::collections::BTreeMap;

use bedrock_json::{Diagnostic, quoted};
use rustc_hash::FxHashMap;

use super::bedrock::Animated;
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

/// What Bedrock clips make of a channel, beyond its value.
///
/// A *flag* is a number in the buffers, which is 1 where a clip sets it and else 0. So it follows
/// trees, fades and frozen poses as the values do.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoneChannel {
    pub of: bedrock_anim::Channel,
    /// The offset of the flag for `relative_to`, if any clip sets that.
    pub entity_space: Option<usize>,
    /// The same for `override_previous_animation`.
    pub overrides: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Channels {
    pub list: Vec<Channel>,
    positions: FxHashMap<Box<str>, usize>,
    pub layout: Layout,
    /// By position in `list`, those that Bedrock clips animate.
    bones: BTreeMap<usize, BoneChannel>,
    /// The flags come first in the buffers.
    flag_count: usize,
    /// The position and the flag of each channel that may be in entity space.
    pub relative: Vec<(usize, usize)>,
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

    /// Adds a channel of a Bedrock clip, with the flags that it needs.
    pub fn add_bone(&mut self, animated: &Animated) -> Result<(), Diagnostic> {
        let index = self.add(&animated.path, Kind::Vector3)?;
        let new = BoneChannel { of: animated.channel, entity_space: None, overrides: None };
        let bone = self.bones.entry(index).or_insert(new);
        if animated.is_in_entity_space && bone.entity_space.is_none() {
            bone.entity_space = Some(self.flag_count);
            self.relative.push((index, self.flag_count));
            self.flag_count += 1;
        }
        if animated.overrides && bone.overrides.is_none() {
            bone.overrides = Some(self.flag_count);
            self.flag_count += 1;
        }
        Ok(())
    }

    /// What Bedrock clips make of the channel at a position, if they animate it.
    pub fn bone(&self, index: usize) -> Option<BoneChannel> {
        self.bones.get(&index).copied()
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
        let linear = place(self.flag_count, Kind::is_linear);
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
