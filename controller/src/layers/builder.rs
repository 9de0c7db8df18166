//! The settings of a layer.

use bedrock_anim::{BlendMode, Easing};
use bedrock_json::Diagnostic;
use molang::time::Ticks;

use super::codes::REQUIRE;
use super::{BoneMask, Handlers, KeyframeCallbacks};
use crate::numbers::clamp_weight;

/// A layer's checked settings, ready to be added to any number of [stacks](super::LayerStack).
#[derive(Clone, Debug)]
pub struct LayerConfig {
    pub(super) name: Box<str>,
    pub(super) speed: f32,
    pub(super) easing: Option<Easing>,
    pub(super) transition: Ticks,
    pub(super) weight: f32,
    pub(super) mode: BlendMode,
    pub(super) mask: BoneMask,
}

/// Makes a [`LayerConfig`]. It starts from [`Layer::builder`](super::Layer::builder).
#[derive(Clone, Debug)]
#[must_use]
pub struct LayerBuilder(LayerConfig);

impl LayerBuilder {
    pub(super) fn new(name: &str) -> Self {
        Self(LayerConfig {
            name: name.into(),
            speed: 1.0,
            easing: None,
            transition: Ticks::default(),
            weight: 1.0,
            mode: BlendMode::Override,
            mask: BoneMask::All,
        })
    }

    /// Multiplies the layer's clock, transitions included. The default is 1.
    pub fn speed(self, speed: f32) -> Self {
        Self(LayerConfig { speed, ..self.0 })
    }

    /// Has `handlers` call these for the layer's sound, particle and instruction keyframes.
    pub fn keyframe_callbacks<T: ?Sized>(
        self,
        handlers: &mut Handlers<T>,
        callbacks: KeyframeCallbacks<T>,
    ) -> Self {
        handlers.insert(&self.0.name, callbacks);
        self
    }

    /// Replaces the easing of every keyframe, and that of the transition.
    pub fn easing(self, easing: Easing) -> Self {
        Self(LayerConfig { easing: Some(easing), ..self.0 })
    }

    /// The ticks that it takes to move into a newly played clip. The default is 0.
    pub fn transition_length(self, ticks: impl Into<Ticks>) -> Self {
        Self(LayerConfig { transition: ticks.into(), ..self.0 })
    }

    /// From 0, for no effect, to the default of 1. It is clamped, and NaN is 0.
    pub fn weight(self, weight: f32) -> Self {
        Self(LayerConfig { weight: clamp_weight(weight), ..self.0 })
    }

    /// How it is blended into the pose beneath. The default overrides.
    pub fn blend_mode(self, mode: BlendMode) -> Self {
        Self(LayerConfig { mode, ..self.0 })
    }

    /// The bones that it may move. The default is all.
    pub fn mask(self, mask: BoneMask) -> Self {
        Self(LayerConfig { mask, ..self.0 })
    }

    /// Checks the settings.
    ///
    /// # Errors
    /// For a speed or a transition length that is negative or not finite.
    pub fn build(self) -> Result<LayerConfig, Diagnostic> {
        let checked = REQUIRE
            .not_negative("a speed", self.0.speed)
            .and(REQUIRE.not_negative("a transition length", self.0.transition.as_f32()));
        checked.map_err(|error| error.with_definition(&self.0.name)).map(|_| self.0)
    }
}
