//! Several animators that write as one.

use std::sync::Arc;

use bedrock_json::Diagnostic;
use molang::time::Seconds;

use super::channel::Channels;
use super::codes::{REQUIRE, out_of_range};
use super::lifecycle::Lifecycle;
use super::{Animator, Claims, Machine, Playback, Target, TargetId, Value, codes};

/// An animator in a [`Stack`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Layer {
    animator: Animator,
    /// What the animator ran when the stack was played.
    machine: Machine,
    weight: f32,
    is_additive: bool,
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

    /// Adds to what is below it. Where a state has no track, it adds nothing.
    pub fn additive(self) -> Self {
        Self { is_additive: true, ..self }
    }
}

/// Animators on one target, mixed from the first to the last. The first layer that has a channel
/// sets it, whatever its weight or mode.
#[derive(Clone, Debug)]
pub struct Stack {
    layers: Box<[Layer]>,
    pub(super) lifecycle: Lifecycle,
    /// For each property, the layers that have it, and as which of their channels.
    sources: Vec<Vec<(usize, usize)>>,
}

impl Stack {
    /// An idle stack of these layers, the lowest first.
    ///
    /// # Errors
    /// If there is no layer, or a weight is not finite.
    pub fn new(layers: impl IntoIterator<Item = Layer>) -> Result<Self, Diagnostic> {
        let layers: Box<[Layer]> = layers.into_iter().collect();
        if layers.is_empty() {
            return Err(Diagnostic::new(codes::BAD_STACK, "a stack needs at least one layer"));
        }
        for (index, layer) in layers.iter().enumerate() {
            checked_weight(index, layer.weight)?;
        }
        Ok(Self { layers, lifecycle: Lifecycle::new("stack"), sources: Vec::new() })
    }

    /// The same, with a name for warnings about claims.
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Self {
        self.lifecycle.name = name.into();
        self
    }

    /// Adopts and plays each animator, claims all their channels as the one writer, and writes.
    ///
    /// # Errors
    /// As [`Animator::play`]; and if an animator is not idle, or two disagree on a channel's kind.
    pub fn play(
        &mut self,
        target: &mut (impl Target + ?Sized),
        claims: &mut Claims,
    ) -> Result<(), Diagnostic> {
        if self.lifecycle.playback != Playback::Idle {
            return Ok(());
        }
        self.check_layers("has been played", |layer| layer.animator.playback() == Playback::Idle)?;
        let (mut union, mut sources) = (Channels::default(), Vec::<Vec<_>>::new());
        let mut properties = vec![Vec::new(); self.layers.len()];
        for (index, layer) in self.layers.iter().enumerate() {
            for (own, channel) in layer.animator.machine.channels().iter().enumerate() {
                let property = union.add(channel.path(), channel.kind())?;
                sources.resize_with(union.list.len(), Vec::new);
                sources[property].push((index, own));
                properties[index].push(property);
            }
        }
        let baselines = self.lifecycle.play(&union.list, target, claims)?;
        for (index, (layer, properties)) in self.layers.iter_mut().zip(properties).enumerate() {
            layer.machine = layer.animator.machine.clone();
            layer.animator.start(properties.into_iter().map(|property| {
                if layer.is_additive && sources[property][0].0 != index {
                    return union.list[property].kind().neutral();
                }
                Some(baselines[property].clone())
            }));
        }
        self.sources = sources;
        self.write(target, claims);
        Ok(())
    }

    /// Steps each animator in turn and then writes, if it is running.
    ///
    /// # Errors
    /// As [`Animator::update`]; and if an animator has been replaced by one of another machine.
    pub fn update(
        &mut self,
        dt: impl Into<Seconds>,
        target: &mut (impl Target + ?Sized),
        claims: &Claims,
    ) -> Result<(), Diagnostic> {
        let dt = dt.into();
        self.lifecycle.check_step(dt, target, claims)?;
        if self.lifecycle.playback == Playback::Idle {
            return Ok(());
        }
        self.check_layers("has been replaced", |layer| {
            Arc::ptr_eq(&layer.machine.0, &layer.animator.machine.0)
        })?;
        if self.lifecycle.playback == Playback::Running {
            self.each(|animator| _ = animator.step(dt));
            self.write(target, claims);
        } else {
            self.each(|animator| animator.run.events = Default::default());
        }
        Ok(())
    }

    /// As [`update`](Self::update), but the clip events that it passes are dropped for good.
    ///
    /// # Errors
    /// As [`update`](Self::update).
    pub fn seek(
        &mut self,
        dt: impl Into<Seconds>,
        target: &mut (impl Target + ?Sized),
        claims: &Claims,
    ) -> Result<(), Diagnostic> {
        self.update(dt, target, claims)?;
        self.each(Animator::drop_events);
        Ok(())
    }

    /// Suspends it and its animators.
    pub fn pause(&mut self) {
        if self.lifecycle.pause() {
            self.each(Animator::pause);
        }
    }

    /// Lets it and its animators advance again.
    pub fn resume(&mut self) {
        if self.lifecycle.resume() {
            self.each(Animator::resume);
        }
    }

    /// Stops its animators, releases its claims, and never writes again.
    pub fn stop(&mut self, claims: &mut Claims) {
        if self.lifecycle.stop(claims) {
            self.each(|animator| animator.stop(claims));
        }
    }

    /// The target that it has bound.
    pub fn target(&self) -> Option<TargetId> {
        self.lifecycle.target()
    }

    /// Whether it is playing.
    pub fn playback(&self) -> Playback {
        self.lifecycle.playback
    }

    /// How many layers it has.
    pub fn layer_count(&self) -> usize {
        self.layers.len()
    }

    /// The animator of each layer, to read events from.
    pub fn animators(&self) -> impl ExactSizeIterator<Item = &Animator> {
        self.layers.iter().map(|layer| &layer.animator)
    }

    /// The animator of a layer.
    ///
    /// # Errors
    /// If there is no such layer.
    pub fn animator(&self, layer: usize) -> Result<&Animator, Diagnostic> {
        self.index(layer).map(|layer| &self.layers[layer].animator)
    }

    /// The animator of a layer, to set parameters in.
    ///
    /// # Errors
    /// If there is no such layer.
    pub fn animator_mut(&mut self, layer: usize) -> Result<&mut Animator, Diagnostic> {
        self.index(layer).map(|layer| &mut self.layers[layer].animator)
    }

    /// A layer's weight.
    ///
    /// # Errors
    /// If there is no such layer.
    pub fn weight(&self, layer: usize) -> Result<f32, Diagnostic> {
        self.index(layer).map(|layer| self.layers[layer].weight)
    }

    /// Sets a layer's weight, which is not clamped.
    ///
    /// # Errors
    /// If there is no such layer, or the weight is not finite.
    pub fn set_weight(&mut self, layer: usize, weight: f32) -> Result<(), Diagnostic> {
        self.layers[self.index(layer)?].weight = checked_weight(layer, weight)?;
        Ok(())
    }

    fn index(&self, layer: usize) -> Result<usize, Diagnostic> {
        let count = self.layers.len();
        if layer < count { Ok(layer) } else { Err(out_of_range("layer", layer, count)) }
    }

    fn each(&mut self, act: impl FnMut(&mut Animator)) {
        self.layers.iter_mut().map(|layer| &mut layer.animator).for_each(act);
    }

    fn check_layers(&self, problem: &str, is_valid: fn(&Layer) -> bool) -> Result<(), Diagnostic> {
        self.layers.iter().position(|layer| !is_valid(layer)).map_or(Ok(()), |index| {
            Err(Diagnostic::new(
                codes::BAD_STACK,
                format!("the animator of layer {index} {problem}"),
            ))
        })
    }

    fn write(&self, target: &mut (impl Target + ?Sized), claims: &Claims) {
        let Some(binding) = &self.lifecycle.binding else { return };
        for (property, sources) in binding.held(&self.sources, claims) {
            if let Some(value) = self.mixed(sources) {
                target.set(property, value);
            }
        }
    }

    fn mixed(&self, sources: &[(usize, usize)]) -> Option<Value> {
        let mut posed = sources.iter().filter_map(|&(layer, channel)| {
            let layer = &self.layers[layer];
            let channel = &layer.machine.channels()[channel];
            Some((layer, channel.kind(), layer.animator.value(channel)?))
        });
        let (.., first) = posed.next()?;
        Some(posed.fold(first, |below, (layer, kind, value)| match layer.is_additive {
            true => kind.add(&below, &value, layer.weight),
            false => kind.lerp(&below, &value, layer.weight),
        }))
    }
}

fn checked_weight(layer: usize, weight: f32) -> Result<f32, Diagnostic> {
    REQUIRE.finite(format_args!("the weight of layer {layer}"), weight)
}
