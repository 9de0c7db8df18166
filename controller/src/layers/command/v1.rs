//! Version 1 of the stored commands, which is only read. These types never change.

use serde::Deserialize;

use super::format;
use crate::layers::mode::PlayMode;

#[derive(Deserialize)]
pub(super) struct Order {
    layer: String,
    action: Action,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    SetWeight(f32),
    FadeWeight { target: f32, ticks: f32 },
    Play(Vec<Segment>),
    Stop,
    SetSpeed(f32),
    SetTransitionLength(f32),
    SetEasing(Option<String>),
}

#[derive(Deserialize)]
struct Segment {
    clip: String,
    #[serde(default)]
    mode: Mode,
}

#[derive(Default, Deserialize)]
#[serde(rename = "PlayMode", rename_all = "snake_case")]
enum Mode {
    #[default]
    AsAuthored,
    PlayOnce,
    Loop,
    HoldOnLastFrame,
}

impl From<Order> for format::Order {
    fn from(Order { layer, action }: Order) -> Self {
        let action = match action {
            Action::SetWeight(weight) => format::Action::SetWeight(weight),
            Action::FadeWeight { target, ticks } => format::Action::FadeWeight { target, ticks },
            Action::Play(all) => format::Action::Play(all.into_iter().map(Into::into).collect()),
            Action::Stop => format::Action::Stop,
            Action::SetSpeed(speed) => format::Action::SetSpeed(speed),
            Action::SetTransitionLength(ticks) => format::Action::SetTransitionLength(ticks),
            Action::SetEasing(name) => format::Action::SetEasing(name),
        };
        Self { layer: Some(layer), action }
    }
}

impl From<Segment> for format::Stage {
    fn from(Segment { clip, mode }: Segment) -> Self {
        let mode = match mode {
            Mode::AsAuthored => PlayMode::AsAuthored,
            Mode::PlayOnce => PlayMode::PlayOnce,
            Mode::Loop => PlayMode::Loop,
            Mode::HoldOnLastFrame => PlayMode::HoldOnLastFrame,
        };
        Self { clip, mode, reverse: None }
    }
}
