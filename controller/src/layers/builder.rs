//! The settings of a layer.

use bedrock_anim::internal::ClockSettings;
use bedrock_anim::{BlendMode, Easing, LoopMode};
use bedrock_json::Diagnostic;
use molang::time::{Seconds, Ticks};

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
    pub(super) start_offset: Ticks,
    /// At 0 there is none.
    pub(super) freeze_tick: Ticks,
    pub(super) repeat_count: u32,
    pub(super) is_reversed: bool,
}

impl LayerConfig {
    /// Whether it has the blend mode and the easing of another, and has weight if that has.
    #[inline]
    pub(super) fn blends_as(&self, other: &Self) -> bool {
        self.mode == other.mode
            && (self.weight > 0.0) == (other.weight > 0.0)
            && match (&self.easing, &other.easing) {
                (Some(own), Some(other)) => own.is_same(other),
                (own, other) => own.is_none() && other.is_none(),
            }
    }

    /// How the clock of a stage runs, which may have a direction of its own.
    #[inline]
    pub(super) fn clock(&self, mode: LoopMode, reverse: Option<bool>) -> ClockSettings {
        let repeats = mode == LoopMode::RepeatXTimes && self.repeat_count > 1;
        let offset = self.start_offset.seconds();
        ClockSettings {
            mode,
            laps: repeats.then_some(self.repeat_count),
            offset: if offset > Seconds::ZERO { self.scaled_offset() } else { Seconds::ZERO },
            freeze: Some(self.freeze_tick.seconds()).filter(|&tick| tick > Seconds::ZERO),
            is_reversed: reverse.unwrap_or(self.is_reversed),
        }
    }

    /// Inlined, this would be worked out for every layer, with an offset or without.
    #[inline(never)]
    fn scaled_offset(&self) -> Seconds {
        self.start_offset.seconds().scaled(self.speed)
    }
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
            start_offset: Ticks::default(),
            freeze_tick: Ticks::default(),
            repeat_count: 0,
            is_reversed: false,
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

    /// Begins every stage and lap so many ticks, times the speed, into its clip. The default is 0.
    pub fn start_offset(self, ticks: impl Into<Ticks>) -> Self {
        Self(LayerConfig { start_offset: ticks.into(), ..self.0 })
    }

    /// Stops every clip so many ticks into it, and keeps that pose. The default of 0 stops none.
    pub fn freeze_tick(self, ticks: impl Into<Ticks>) -> Self {
        Self(LayerConfig { freeze_tick: ticks.into(), ..self.0 })
    }

    /// Above 1, the total plays of a [repeating](super::PlayMode::RepeatXTimes) stage. At the default
    /// of 0, or at 1, the clip's `repeat_times` counts.
    pub fn repeat_count(self, plays: u32) -> Self {
        Self(LayerConfig { repeat_count: plays, ..self.0 })
    }

    /// Plays clips from their end to their start, unless a stage has a direction of its own.
    pub fn reverse(self, is_reversed: bool) -> Self {
        Self(LayerConfig { is_reversed, ..self.0 })
    }

    /// Checks the settings.
    ///
    /// # Errors
    /// For a speed, a transition length, a start offset or a freeze tick that is negative or not finite.
    pub fn build(self) -> Result<LayerConfig, Diagnostic> {
        let config = self.0;
        for (what, number) in [
            ("a speed", config.speed),
            ("a transition length", config.transition.as_f32()),
            ("a start offset", config.start_offset.as_f32()),
            ("a freeze tick", config.freeze_tick.as_f32()),
        ] {
            REQUIRE
                .not_negative(what, number)
                .map_err(|error| error.with_definition(&config.name))?;
        }
        Ok(config)
    }
}
