//! How the layers of a stack combine, channel by channel.

use bedrock_anim::glam::Vec3;
use bedrock_json::Diagnostic;

use super::channel::{BoneChannel, Channels};
use super::{Animator, Channel, Machine, Value};

/// An animator in a [`Stack`](super::Stack).
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    pub(super) animator: Animator,
    /// What the animator ran when the stack was played.
    pub(super) machine: Machine,
    pub(super) weight: f32,
    is_additive: bool,
}

/// The channels of all of a stack's layers, merged by path.
#[derive(Clone, Debug, Default)]
pub(super) struct Mixer {
    pub channels: Channels,
    /// For each of those, the layers that have it, the lowest first.
    pub sources: Vec<Vec<LayerChannel>>,
    /// The channels that some layer may take in entity space.
    relative: Vec<usize>,
}

/// A layer, and the index of a channel in that layer's machine.
#[derive(Clone, Copy, Debug)]
pub(super) struct LayerChannel {
    layer: usize,
    channel: usize,
    /// What the layer's Bedrock clips make of it, if they animate it.
    bone: Option<BoneChannel>,
}

impl Layer {
    /// Replaces what is below it, at full weight.
    pub fn new(animator: Animator) -> Self {
        Self { machine: animator.machine.clone(), animator, weight: 1.0, is_additive: false }
    }

    /// With a weight, which is not clamped.
    pub fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Adds to what is below it, and multiplies the scales that its Bedrock clips animate. Where a
    /// state has no track, it changes nothing.
    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }

    /// Lays one of its values on the value below.
    fn apply(&self, source: &LayerChannel, below: &Value, value: &Value) -> Value {
        let kind = self.channel(source).kind();
        match (self.is_additive, source.bone, below, value) {
            (false, ..) => kind.lerp(below, value, self.weight),
            (true, Some(bone), &Value::Vector3(below), &Value::Vector3(value)) => {
                let below = below + (bone.of.rest() - below) * self.hiding(source);
                Value::Vector3(match bone.of {
                    bedrock_anim::Channel::Scale => below * (1.0 + self.weight * (value - 1.0)),
                    _ => below + value * self.weight,
                })
            }
            (true, ..) => kind.add(below, value, self.weight),
        }
    }

    /// How much of what is below it hides, from 0 to 1. An additive layer hides something only by
    /// `override_previous_animation`.
    fn hiding(&self, source: &LayerChannel) -> f32 {
        let overrides = source.bone.and_then(|bone| bone.overrides);
        let share = if self.is_additive { self.animator.run.values.flag(overrides) } else { 1.0 };
        share * self.weight.clamp(0.0, 1.0)
    }

    fn channel(&self, source: &LayerChannel) -> &Channel {
        &self.machine.channels()[source.channel]
    }
}

impl Mixer {
    /// It fails if two layers disagree on a channel's kind.
    pub fn new(layers: &[Layer]) -> Result<Self, Diagnostic> {
        let mut mixer = Self::default();
        for (layer, Layer { animator, .. }) in layers.iter().enumerate() {
            let channels = &animator.machine.0.channels;
            for (channel, own) in channels.list.iter().enumerate() {
                let merged = mixer.channels.add(own.path(), own.kind())?;
                let bone = channels.bone(channel);
                mixer.sources.resize_with(mixer.channels.list.len(), Vec::new);
                mixer.sources[merged].push(LayerChannel { layer, channel, bone });
                if bone.is_some_and(|bone| bone.entity_space.is_some()) {
                    mixer.relative.push(merged);
                }
            }
        }
        mixer.relative.sort_unstable();
        mixer.relative.dedup();
        Ok(mixer)
    }

    /// Tells each layer what its channels are where a state has no track.
    pub fn set_baselines(&self, layers: &mut [Layer], baselines: &[Value]) {
        for (sources, baseline) in self.sources.iter().zip(baselines) {
            for (rank, source) in sources.iter().enumerate() {
                let Layer { animator, machine, is_additive, .. } = &mut layers[source.layer];
                let channel = &machine.channels()[source.channel];
                let baseline = match source.bone {
                    _ if !*is_additive || rank == 0 => Some(baseline.clone()),
                    Some(bone) => Some(Vec3::splat(bone.of.rest()).into()),
                    None => channel.kind().neutral(),
                };
                animator.run.set_baseline(channel, baseline);
            }
        }
    }

    /// The channels that are rotations in entity space now.
    pub fn in_entity_space(&self, layers: &[Layer]) -> impl Iterator<Item = usize> {
        self.relative.iter().copied().filter(move |&channel| {
            let mut is_relative = false;
            for (rank, source) in self.sources[channel].iter().enumerate() {
                let layer = &layers[source.layer];
                let flag = source.bone.and_then(|bone| bone.entity_space);
                let has_weight = rank == 0 || layer.weight != 0.0;
                is_relative &= layer.hiding(source) < 1.0;
                is_relative |= has_weight && layer.animator.run.values.flag(flag) > 0.0;
            }
            is_relative
        })
    }
}

/// The value of one merged channel. The first layer that has one sets it.
pub(super) fn mixed(layers: &[Layer], sources: &[LayerChannel]) -> Option<Value> {
    let mut posed = sources.iter().filter_map(|source| {
        let layer = &layers[source.layer];
        Some((layer, source, layer.animator.value(layer.channel(source))?))
    });
    let (.., first) = posed.next()?;
    Some(posed.fold(first, |below, (layer, source, value)| layer.apply(source, &below, &value)))
}
