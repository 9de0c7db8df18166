//! Animation controllers: their definitions, and what they are doing.

use blockrig::Controller;
use serde::Serialize;
use tsify::Tsify;

use crate::plain::Value;

/// An animation controller. States are referred to by their positions in `states`.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ControllerInfo {
    name: String,
    initial_state: usize,
    states: Vec<StateInfo>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StateInfo {
    name: String,
    /// The short names of what it plays.
    animations: Vec<String>,
    /// In the order in which they are tried.
    transitions: Vec<TransitionInfo>,
}

#[derive(Serialize, Tsify)]
pub struct TransitionInfo {
    target: usize,
    condition: String,
}

impl From<&Controller> for ControllerInfo {
    fn from(controller: &Controller) -> Self {
        let states = controller.states().iter().map(|state| StateInfo {
            name: state.name().into(),
            animations: state.entries().iter().map(|entry| entry.name().into()).collect(),
            transitions: Vec::from_iter(state.transitions().iter().map(|each| TransitionInfo {
                target: each.target(),
                condition: each.condition_text().into(),
            })),
        });
        Self {
            name: controller.name().into(),
            initial_state: controller.initial_state(),
            states: states.collect(),
        }
    }
}

/// A running controller between two updates.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ControllerStatus {
    name: String,
    state: usize,
    state_time: f32,
    /// At 0 it is suspended.
    weight: f32,
    fading_out: Option<Fade>,
    /// For each state, the present value of each transition's condition. Only those of the current
    /// state see a state's time, its variables and whether its animations have finished.
    conditions: Vec<Vec<Condition>>,
}

/// A transition that a controller took. All are given by name.
#[derive(Serialize, Tsify)]
pub struct TakenTransition {
    controller: String,
    from: String,
    to: String,
    condition: String,
}

impl From<&blockrig::TakenTransition> for TakenTransition {
    fn from(taken: &blockrig::TakenTransition) -> Self {
        Self {
            controller: taken.controller().name().into(),
            from: taken.from().name().into(),
            to: taken.to().name().into(),
            condition: taken.transition().condition_text().into(),
        }
    }
}

/// The state that is being left, and the weight that it still has.
#[derive(Serialize, Tsify)]
pub struct Fade {
    state: usize,
    weight: f32,
}

#[derive(Serialize, Tsify)]
pub struct Condition {
    value: Value,
    holds: bool,
}

impl From<&blockrig::ControllerStatus> for ControllerStatus {
    fn from(status: &blockrig::ControllerStatus) -> Self {
        let conditions = status.conditions.iter().map(|state| {
            state
                .iter()
                .map(|value| Condition { value: value.into(), holds: value.is_true() })
                .collect()
        });
        Self {
            name: status.controller.name().into(),
            state: status.state,
            state_time: status.state_time,
            weight: status.weight,
            fading_out: status.fading_out.map(|(state, weight)| Fade { state, weight }),
            conditions: conditions.collect(),
        }
    }
}
