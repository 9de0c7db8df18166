//! Layer calls as data, for a server to send to its clients.

mod format;
#[cfg(feature = "serde")]
mod v1;
#[cfg(feature = "serde")]
mod versions;

use bedrock_anim::Easing;
use bedrock_anim::codes::UNKNOWN_INTERPOLATION;
use bedrock_json::{Diagnostic, Diagnostics, quoted};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use molang::time::Ticks;

use self::format::{Action, Order, Stage};
use super::{Layer, LayerStack, PlayMode, StageMode};
use crate::numbers::clamp_weight;

/// An ordered list of calls, each for a layer's name or for [all layers](LayerChoice::All). With the
/// `serde` feature, any serde format can carry it. Each method appends the call of its name.
///
/// ```
/// use bedrock_controller::layers::Command;
///
/// let command = Command::new().play("aim", "animation.aim").fade_weight("aim", 1.0, 5.0);
/// # #[cfg(feature = "serde")]
/// assert!(serde_json::to_string(&command)?.starts_with(r#"{"v2":[{"layer":"aim","action":{"play":"#));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
#[must_use]
pub struct Command(#[cfg_attr(feature = "serde", serde(with = "versions"))] Vec<Order>);

/// The layers that a call of a [`Command`] is for. A name converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LayerChoice<'a> {
    /// Every layer of the stack, base first.
    All,
    /// The layer of a name, in any case.
    Named(&'a str),
}

impl<'a, T: AsRef<str> + ?Sized> From<&'a T> for LayerChoice<'a> {
    fn from(name: &'a T) -> Self {
        Self::Named(name.as_ref())
    }
}

impl Command {
    /// A command that does nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Then [`Layer::set_weight`].
    pub fn set_weight<'a>(self, layer: impl Into<LayerChoice<'a>>, weight: f32) -> Self {
        self.then(layer, Action::SetWeight(clamp_weight(weight)))
    }

    /// Then [`Layer::fade_weight`].
    pub fn fade_weight<'a>(
        self,
        layer: impl Into<LayerChoice<'a>>,
        target: f32,
        ticks: impl Into<Ticks>,
    ) -> Self {
        self.then(
            layer,
            Action::FadeWeight { target: clamp_weight(target), ticks: ticks.into().as_f32() },
        )
    }

    /// Then [`Layer::play`].
    pub fn play<'a>(self, layer: impl Into<LayerChoice<'a>>, clip: &str) -> Self {
        self.play_sequence(layer, &[(clip, PlayMode::AsAuthored)])
    }

    /// Then [`Layer::play_sequence`].
    pub fn play_sequence<'a>(
        self,
        layer: impl Into<LayerChoice<'a>>,
        clips: &[(impl AsRef<str>, impl Into<StageMode> + Copy)],
    ) -> Self {
        let stages = clips.iter().map(|(clip, mode)| {
            let StageMode { mode, reverse } = (*mode).into();
            Stage { clip: clip.as_ref().into(), mode, reverse }
        });
        self.then(layer, Action::Play(stages.collect()))
    }

    /// Then [`Layer::stop`].
    pub fn stop<'a>(self, layer: impl Into<LayerChoice<'a>>) -> Self {
        self.then(layer, Action::Stop)
    }

    /// Then [`Layer::set_speed`].
    pub fn set_speed<'a>(self, layer: impl Into<LayerChoice<'a>>, speed: f32) -> Self {
        self.then(layer, Action::SetSpeed(speed))
    }

    /// Then [`Layer::set_transition_length`].
    pub fn set_transition_length<'a>(
        self,
        layer: impl Into<LayerChoice<'a>>,
        ticks: impl Into<Ticks>,
    ) -> Self {
        self.then(layer, Action::SetTransitionLength(ticks.into().as_f32()))
    }

    /// Then [`Layer::set_easing`]. The easing travels by name.
    pub fn set_easing<'a>(
        self,
        layer: impl Into<LayerChoice<'a>>,
        easing: Option<&Easing>,
    ) -> Self {
        self.then(layer, Action::SetEasing(easing.map(Easing::to_string)))
    }

    /// Then [`Layer::set_start_offset`].
    pub fn set_start_offset<'a>(
        self,
        layer: impl Into<LayerChoice<'a>>,
        ticks: impl Into<Ticks>,
    ) -> Self {
        self.then(layer, Action::SetStartOffset(ticks.into().as_f32()))
    }

    /// Then [`Layer::set_freeze_tick`].
    pub fn set_freeze_tick<'a>(
        self,
        layer: impl Into<LayerChoice<'a>>,
        ticks: impl Into<Ticks>,
    ) -> Self {
        self.then(layer, Action::SetFreezeTick(ticks.into().as_f32()))
    }

    /// Then [`Layer::set_repeat_count`].
    pub fn set_repeat_count<'a>(self, layer: impl Into<LayerChoice<'a>>, plays: u32) -> Self {
        self.then(layer, Action::SetRepeatCount(plays))
    }

    /// Then [`Layer::set_reverse`].
    pub fn set_reverse<'a>(self, layer: impl Into<LayerChoice<'a>>, is_reversed: bool) -> Self {
        self.then(layer, Action::SetReverse(is_reversed))
    }

    fn then<'a>(mut self, layer: impl Into<LayerChoice<'a>>, action: Action) -> Self {
        let layer = match layer.into() {
            LayerChoice::All => None,
            LayerChoice::Named(name) => Some(name.into()),
        };
        self.0.push(Order { layer, action });
        self
    }
}

impl LayerStack {
    /// Makes a command's calls, in order. Those that fail are skipped, and their diagnostics are given.
    /// An unknown easing is linear, with a warning.
    pub fn apply(&mut self, command: &Command) -> Diagnostics {
        let mut diagnostics = Diagnostics::new();
        for Order { layer, action } in &command.0 {
            let chosen = match layer {
                Some(name) => diagnostics.ok(self.layer_mut(name)).map(std::slice::from_mut),
                None => Some(&mut self.layers[..]),
            };
            for layer in chosen.into_iter().flatten() {
                diagnostics.ok(call(action, layer));
            }
        }
        diagnostics
    }
}

fn call(action: &Action, layer: &mut Layer) -> Result<(), Diagnostic> {
    match action {
        Action::SetWeight(weight) => layer.set_weight(*weight),
        Action::FadeWeight { target, ticks } => layer.fade_weight(*target, *ticks)?,
        Action::Play(stages) => {
            let stages = stages
                .iter()
                .map(|&Stage { ref clip, mode, reverse }| (clip, StageMode { mode, reverse }));
            layer.play_sequence(&Vec::from_iter(stages))?;
        }
        Action::Stop => layer.stop(),
        Action::SetSpeed(speed) => layer.set_speed(*speed)?,
        Action::SetTransitionLength(ticks) => layer.set_transition_length(*ticks)?,
        Action::SetEasing(None) => layer.set_easing(None),
        Action::SetEasing(Some(name)) => {
            let easing = layer.clips.0.easings.get(name);
            layer.set_easing(Some(easing.clone().unwrap_or_default()));
            let message = || format!("there is no easing {}, so it is linear", quoted(name));
            easing.ok_or_else(|| {
                Diagnostic::new(UNKNOWN_INTERPOLATION, message()).with_definition(layer.name())
            })?;
        }
        Action::SetStartOffset(ticks) => layer.set_start_offset(*ticks)?,
        Action::SetFreezeTick(ticks) => layer.set_freeze_tick(*ticks)?,
        Action::SetRepeatCount(plays) => layer.set_repeat_count(*plays),
        Action::SetReverse(is_reversed) => layer.set_reverse(*is_reversed),
    }
    Ok(())
}
