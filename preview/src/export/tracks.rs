//! The tracks of one animation, with no more keys than they need.

use blockrig::glam::{Quat, Vec3};
use gltf_json::animation::{Channel, Interpolation, Property, Sampler, Target};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Animation, Index, Node};

use super::document::Document;

/// How far a dropped key may lie from what its neighbours give, in any component.
const TOLERANCE: f32 = 1e-6;
/// The most keys of a slope that are dropped in a row, which keeps the search linear.
const MAX_DROPPED_RUN: usize = 16;

pub(super) struct Tracks<'a> {
    document: &'a mut Document,
    channels: Vec<Channel>,
    samplers: Vec<Sampler>,
    /// The time of the latest key.
    end: f32,
}

/// What a track holds.
trait Value<const N: usize>: Copy + PartialEq + Into<[f32; N]> {
    fn interpolate(self, other: Self, fraction: f32) -> Self;
    fn is_near(self, other: Self) -> bool;
    /// The same value, in the form nearest to `previous`. A quaternion equals its negative.
    fn aligned_to(self, _previous: Self) -> Self {
        self
    }
}

impl Value<3> for Vec3 {
    fn interpolate(self, other: Self, fraction: f32) -> Self {
        self.lerp(other, fraction)
    }

    fn is_near(self, other: Self) -> bool {
        self.abs_diff_eq(other, TOLERANCE)
    }
}

impl Value<4> for Quat {
    fn interpolate(self, other: Self, fraction: f32) -> Self {
        self.slerp(other, fraction)
    }

    fn is_near(self, other: Self) -> bool {
        self.aligned_to(other).abs_diff_eq(other, TOLERANCE)
    }

    fn aligned_to(self, previous: Self) -> Self {
        if self.dot(previous) < 0.0 { -self } else { self }
    }
}

impl<'a> Tracks<'a> {
    pub fn new(document: &'a mut Document) -> Self {
        Self { document, channels: Vec::new(), samplers: Vec::new(), end: 0.0 }
    }

    pub fn translation(&mut self, node: Index<Node>, keys: impl Iterator<Item = (f32, Vec3)>) {
        let node_value = self.document.root.nodes[node.value()].translation;
        self.linear(node, Property::Translation, node_value.map_or(Vec3::ZERO, Vec3::from), keys);
    }

    pub fn rotation(&mut self, node: Index<Node>, keys: impl Iterator<Item = (f32, Quat)>) {
        let node_value = self.document.root.nodes[node.value()].rotation;
        let node_value = node_value.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0));
        self.linear(node, Property::Rotation, node_value, keys);
    }

    pub fn scale(&mut self, node: Index<Node>, keys: impl Iterator<Item = (f32, Vec3)>) {
        self.linear(node, Property::Scale, self.node_scale(node), keys);
    }

    /// Core glTF cannot hide a node, so its scale jumps between 0 and 1.
    pub fn visibility(&mut self, node: Index<Node>, switches: impl Iterator<Item = (f32, bool)>) {
        let keys = strictly_ascending(
            switches.map(|(time, is_shown)| (time, Vec3::splat(is_shown.into()))),
        );
        self.write(node, Property::Scale, Interpolation::Step, &keys);
    }

    /// Adds the animation to the document. It lasts until its latest key, so if no track reaches
    /// `end`, `entity` gets a constant track that does.
    pub fn finish(mut self, name: &str, entity: Index<Node>, end: f32) {
        let is_free = self.channels.iter().all(|channel| channel.target.node != entity);
        if is_free && (self.channels.is_empty() || self.end < end) {
            let keys = strictly_ascending(
                [0.0, end].map(|time| (time, self.node_scale(entity))).into_iter(),
            );
            self.write(entity, Property::Scale, Interpolation::Linear, &keys);
        }
        let Self { document, channels, samplers, .. } = self;
        let name = Some(name.into());
        document.root.push(Animation {
            name,
            channels,
            samplers,
            extensions: None,
            extras: Default::default(),
        });
    }

    fn node_scale(&self, node: Index<Node>) -> Vec3 {
        self.document.root.nodes[node.value()].scale.map_or(Vec3::ONE, Vec3::from)
    }

    fn linear<const N: usize, V: Value<N>>(
        &mut self,
        node: Index<Node>,
        property: Property,
        node_value: V,
        keys: impl Iterator<Item = (f32, V)>,
    ) {
        let keys = strictly_ascending(keys);
        let stays_at = |value: V| keys.iter().all(|key| key.1.is_near(value));
        if stays_at(node_value) {
            return;
        }
        let mut keys = if stays_at(keys[0].1) { vec![keys[0]] } else { simplified(&keys) };
        let mut previous = node_value;
        for (_, value) in &mut keys {
            *value = value.aligned_to(previous);
            previous = *value;
        }
        self.write(node, property, Interpolation::Linear, &keys);
    }

    fn write<const N: usize, V: Value<N>>(
        &mut self,
        node: Index<Node>,
        property: Property,
        interpolation: Interpolation,
        keys: &[(f32, V)],
    ) {
        let (times, values): (Vec<f32>, Vec<[f32; N]>) =
            keys.iter().map(|&(time, value)| (time, value.into())).unzip();
        let Some(&end) = times.last() else { return };
        self.end = self.end.max(end);
        let sampler = Sampler {
            input: self.document.timeline(&times),
            output: self.document.vectors(&values, None),
            interpolation: Valid(interpolation),
            extensions: None,
            extras: Default::default(),
        };
        let sampler = Index::push(&mut self.samplers, sampler);
        let target =
            Target { node, path: Valid(property), extensions: None, extras: Default::default() };
        self.channels.push(Channel {
            sampler,
            target,
            extensions: None,
            extras: Default::default(),
        });
    }
}

/// glTF wants times that rise strictly from 0. A key that is no later than the one before it
/// replaces that one's value.
fn strictly_ascending<V: Copy>(keys: impl Iterator<Item = (f32, V)>) -> Vec<(f32, V)> {
    let mut keys: Vec<_> = keys.filter(|(time, _)| (0.0..=f32::MAX).contains(time)).collect();
    keys.dedup_by(|next, kept| {
        let is_repeat = next.0 <= kept.0;
        if is_repeat {
            kept.1 = next.1;
        }
        is_repeat
    });
    keys
}

/// Drops the keys that interpolation gives anyway. `keys` has at least two.
fn simplified<const N: usize, V: Value<N>>(keys: &[(f32, V)]) -> Vec<(f32, V)> {
    let is_straight = |from: usize, to: usize| {
        let ((start, first), (end, last)) = (keys[from], keys[to]);
        let fits = |&(time, value): &(f32, V)| {
            value.is_near(first.interpolate(last, (time - start) / (end - start)))
        };
        keys[from + 1..to].iter().all(fits)
    };
    let mut kept = vec![keys[0]];
    let mut from = 0;
    while from + 1 < keys.len() {
        let later = from + 1..keys.len();
        let held = later.clone().take_while(|&to| keys[to].1 == keys[from].1).last();
        let sloped = || later.take(MAX_DROPPED_RUN).take_while(|&to| is_straight(from, to)).last();
        from = held.or_else(sloped).unwrap_or(from + 1);
        kept.push(keys[from]);
    }
    kept
}
