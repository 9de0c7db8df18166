//! Layer calls as data, for a server to send to its clients.

use bedrock_anim::Easing;
use bedrock_anim::codes::UNKNOWN_INTERPOLATION;
use bedrock_json::{Diagnostic, Diagnostics, quoted};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use molang::time::Ticks;

use super::{LayerStack, PlayMode};
use crate::numbers::clamp_weight;

/// An ordered list of calls, addressed by layer name. With the `serde` feature, any serde format can
/// carry it. Each method appends the call of its name.
///
/// ```
/// use bedrock_controller::layers::Command;
///
/// let command = Command::new().play("aim", "animation.aim").fade_weight("aim", 1.0, 5.0);
/// # #[cfg(feature = "serde")]
/// assert!(serde_json::to_string(&command)?.starts_with(r#"{"v1":[{"layer":"aim","action":{"play":"#));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
#[must_use]
pub struct Command(Versioned);

/// Binary formats store a variant's position, so variants are only ever added at the end.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
enum Versioned {
    V1(Vec<Order>),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
struct Order {
    layer: String,
    action: Action,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
enum Action {
    SetWeight(f32),
    FadeWeight { target: f32, ticks: f32 },
    Play(Vec<Segment>),
    Stop,
    SetSpeed(f32),
    SetTransitionLength(f32),
    SetEasing(Option<String>),
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize))]
struct Segment {
    clip: String,
    #[cfg_attr(feature = "serde", serde(default))]
    mode: PlayMode,
}

impl Default for Command {
    fn default() -> Self {
        Self(Versioned::V1(Vec::new()))
    }
}

impl Command {
    /// A command that does nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Then [`Layer::set_weight`](super::Layer::set_weight).
    pub fn set_weight(self, layer: &str, weight: f32) -> Self {
        self.then(layer, Action::SetWeight(clamp_weight(weight)))
    }

    /// Then [`Layer::fade_weight`](super::Layer::fade_weight).
    pub fn fade_weight(self, layer: &str, target: f32, ticks: impl Into<Ticks>) -> Self {
        self.then(
            layer,
            Action::FadeWeight { target: clamp_weight(target), ticks: ticks.into().as_f32() },
        )
    }

    /// Then [`Layer::play`](super::Layer::play).
    pub fn play(self, layer: &str, clip: &str) -> Self {
        self.play_sequence(layer, &[(clip, PlayMode::AsAuthored)])
    }

    /// Then [`Layer::play_sequence`](super::Layer::play_sequence).
    pub fn play_sequence(self, layer: &str, clips: &[(impl AsRef<str>, PlayMode)]) -> Self {
        self.then(
            layer,
            Action::Play(
                clips
                    .iter()
                    .map(|(clip, mode)| Segment { clip: clip.as_ref().into(), mode: *mode })
                    .collect(),
            ),
        )
    }

    /// Then [`Layer::stop`](super::Layer::stop).
    pub fn stop(self, layer: &str) -> Self {
        self.then(layer, Action::Stop)
    }

    /// Then [`Layer::set_speed`](super::Layer::set_speed).
    pub fn set_speed(self, layer: &str, speed: f32) -> Self {
        self.then(layer, Action::SetSpeed(speed))
    }

    /// Then [`Layer::set_transition_length`](super::Layer::set_transition_length).
    pub fn set_transition_length(self, layer: &str, ticks: impl Into<Ticks>) -> Self {
        self.then(layer, Action::SetTransitionLength(ticks.into().as_f32()))
    }

    /// Then [`Layer::set_easing`](super::Layer::set_easing). The easing travels by name.
    pub fn set_easing(self, layer: &str, easing: Option<&Easing>) -> Self {
        self.then(layer, Action::SetEasing(easing.map(Easing::to_string)))
    }

    fn then(mut self, layer: &str, action: Action) -> Self {
        let Versioned::V1(orders) = &mut self.0;
        orders.push(Order { layer: layer.into(), action });
        self
    }
}

impl LayerStack {
    /// Makes a command's calls, in order. Those that fail are skipped, and their diagnostics are given.
    /// An unknown easing is linear, with a warning.
    pub fn apply(&mut self, Command(Versioned::V1(orders)): &Command) -> Diagnostics {
        orders.iter().filter_map(|order| self.apply_order(order).err()).collect()
    }

    fn apply_order(&mut self, Order { layer, action }: &Order) -> Result<(), Diagnostic> {
        let clips = self.clips.clone();
        let layer = self.layer_mut(layer)?;
        match action {
            Action::SetWeight(weight) => layer.set_weight(*weight),
            Action::FadeWeight { target, ticks } => layer.fade_weight(*target, *ticks)?,
            Action::Play(segments) => {
                layer.play_sequence(
                    &segments
                        .iter()
                        .map(|segment| (&segment.clip, segment.mode))
                        .collect::<Vec<_>>(),
                )?;
            }
            Action::Stop => layer.stop(),
            Action::SetSpeed(speed) => layer.set_speed(*speed)?,
            Action::SetTransitionLength(ticks) => layer.set_transition_length(*ticks)?,
            Action::SetEasing(None) => layer.set_easing(None),
            Action::SetEasing(Some(name)) => {
                let easing = clips.0.easings.get(name);
                layer.set_easing(Some(easing.clone().unwrap_or_default()));
                let message = || format!("there is no easing {}, so it is linear", quoted(name));
                easing.ok_or_else(|| {
                    Diagnostic::new(UNKNOWN_INTERPOLATION, message()).with_definition(layer.name())
                })?;
            }
        }
        Ok(())
    }
}
