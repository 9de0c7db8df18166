//! Several animators that write as one.

use std::sync::Arc;

use bedrock_json::Diagnostic;
use molang::Host;
use molang::time::Seconds;

use super::codes::{REQUIRE, out_of_range};
use super::lifecycle::Lifecycle;
use super::mixer::{Layer, Mixer, mixed};
use super::{Animator, Claims, Playback, Target, TargetId, codes};

/// Animators on one target, mixed from the first to the last. The first layer that has a channel
/// sets it, whatever its weight or mode.
#[derive(Clone, Debug)]
pub struct Stack {
    pub(super) layers: Box<[Layer]>,
    pub(super) lifecycle: Lifecycle,
    pub(super) mixer: Mixer,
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
        Ok(Self { layers, lifecycle: Lifecycle::new("stack"), mixer: Mixer::default() })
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
        self.play_with(target, claims, &())
    }

    /// As [`play`](Self::play), with a host for the function queries of the first pose.
    ///
    /// # Errors
    /// As [`play`](Self::play).
    pub fn play_with(
        &mut self,
        target: &mut (impl Target + ?Sized),
        claims: &mut Claims,
        host: &dyn Host,
    ) -> Result<(), Diagnostic> {
        if self.lifecycle.playback != Playback::Idle {
            return Ok(());
        }
        let mixer = self.link()?;
        self.lifecycle.play(&mixer.channels.list, target, claims)?;
        self.adopt(mixer);
        self.each(|animator| animator.start(host));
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
        self.update_with(dt, target, claims, &())
    }

    /// As [`update`](Self::update), with a host to answer the function queries of Bedrock clips, such
    /// as those of a `bedrock-query-api` registry.
    ///
    /// # Errors
    /// As [`update`](Self::update).
    pub fn update_with(
        &mut self,
        dt: impl Into<Seconds>,
        target: &mut (impl Target + ?Sized),
        claims: &Claims,
        host: &dyn Host,
    ) -> Result<(), Diagnostic> {
        let dt = dt.into();
        self.lifecycle.check_step(dt, target, claims)?;
        if self.lifecycle.playback == Playback::Idle {
            return Ok(());
        }
        self.check_layers()?;
        if self.lifecycle.playback == Playback::Running {
            self.each(|animator| _ = animator.step(dt, host));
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
        self.seek_with(dt, target, claims, &())
    }

    /// As [`seek`](Self::seek), with a host for function queries.
    ///
    /// # Errors
    /// As [`update`](Self::update).
    pub fn seek_with(
        &mut self,
        dt: impl Into<Seconds>,
        target: &mut (impl Target + ?Sized),
        claims: &Claims,
        host: &dyn Host,
    ) -> Result<(), Diagnostic> {
        self.update_with(dt, target, claims, host)?;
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

    /// Before `play` every animator must be idle, and afterwards it must keep its machine.
    fn check_layers(&self) -> Result<(), Diagnostic> {
        let is_idle = self.lifecycle.playback == Playback::Idle;
        for (index, Layer { animator, machine, .. }) in self.layers.iter().enumerate() {
            let problem = if is_idle && animator.playback() != Playback::Idle {
                "has been played"
            } else if !is_idle && !Arc::ptr_eq(&machine.0, &animator.machine.0) {
                "has been replaced"
            } else {
                continue;
            };
            let message = format!("the animator of layer {index} {problem}");
            return Err(Diagnostic::new(codes::BAD_STACK, message));
        }
        Ok(())
    }

    /// Checks the layers, and merges their channels.
    pub(super) fn link(&self) -> Result<Mixer, Diagnostic> {
        self.check_layers()?;
        Mixer::new(&self.layers)
    }

    /// Takes charge of the animators, and gives each its baselines.
    pub(super) fn adopt(&mut self, mixer: Mixer) {
        for layer in &mut self.layers {
            layer.machine = layer.animator.machine.clone();
            layer.animator.is_adopted = self.lifecycle.playback != Playback::Idle;
        }
        mixer.set_baselines(&mut self.layers, &self.lifecycle.baselines);
        self.mixer = mixer;
    }

    pub(super) fn write(&self, target: &mut (impl Target + ?Sized), claims: &Claims) {
        let Some(binding) = &self.lifecycle.binding else { return };
        for (property, sources) in binding.held(&self.mixer.sources, claims) {
            if let Some(value) = mixed(&self.layers, sources) {
                target.set(property, value);
            }
        }
        binding.take_in_entity_space(self.mixer.in_entity_space(&self.layers), target, claims);
    }
}

fn checked_weight(layer: usize, weight: f32) -> Result<f32, Diagnostic> {
    REQUIRE.finite(format_args!("the weight of layer {layer}"), weight)
}
