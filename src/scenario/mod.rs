//! Scenarios: an entity, a time step, and the inputs to give it frame by frame.

mod course;
mod input;
mod read;
mod run;

use bedrock_json::Diagnostics;
use molang::Value;

use self::input::{Action, Input};
pub use self::run::Run;
use crate::EquipmentSlot;
use crate::names::full_name;

/// A scripted run of one entity.
///
/// ```json
/// {"entity": "demo:triceratops", "dt": 0.05, "frames": 100, "seed": 7,
///  "inputs": [{"frame": 10, "queries": {"is_moving": 1, "position(1)": 64}, "variables": {"size": 2}},
///             {"frame": 20, "motion": {"velocity": [0, 0, 4], "head_yaw": 30}, "swing": true},
///             {"frame": 40, "equip": {"body": "demo:saddle"}, "play_animation": {"animation": "roar"}}]}
/// ```
///
/// Every field is optional. An input is supplied before its frame's update, and holds until changed.
#[derive(Clone, Debug)]
#[must_use]
pub struct Scenario {
    entity: Option<String>,
    animations: Vec<String>,
    dt: f32,
    frames: u32,
    seed: u64,
    is_walking: bool,
    is_first_person: bool,
    /// In the order in which they act.
    inputs: Vec<Input>,
    warnings: Diagnostics,
}

impl Default for Scenario {
    /// 100 frames of one tick, with no inputs.
    fn default() -> Self {
        Self {
            entity: None,
            animations: Vec::new(),
            dt: 0.05,
            frames: 100,
            seed: 0,
            is_walking: false,
            is_first_person: false,
            inputs: Vec::new(),
            warnings: Diagnostics::new(),
        }
    }
}

impl Scenario {
    /// The same, for this entity.
    pub fn with_entity(self, identifier: &str) -> Self {
        Self { entity: Some(identifier.into()), ..self }
    }

    /// The same, with its entity playing this clip too, and not its `scripts.animate`. See
    /// [`RigBuilder::animate`](crate::RigBuilder::animate).
    pub fn with_animation(mut self, name: &str) -> Self {
        self.animations.push(name.into());
        self
    }

    /// The same, with this many seconds between frames.
    pub fn with_dt(self, dt: f32) -> Self {
        Self { dt, ..self }
    }

    /// The same, with this many frames.
    pub fn with_frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    /// The same, with this seed.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The same, with the motion of a mob that walks ahead at 2.5 blocks a second, or swims if it is one
    /// of Mojang's fish. The scenario's own inputs beat it.
    pub fn walking(self) -> Self {
        Self { is_walking: true, ..self }
    }

    /// The same, seen through the entity's own eyes.
    pub fn in_first_person(self) -> Self {
        Self { is_first_person: true, ..self }
    }

    /// The same, with an item equipped before frame 0, in place of any that it equips there then.
    pub fn with_item(self, slot: EquipmentSlot, item: &str) -> Self {
        self.with_action(0, Action::Equip { slot: slot.name().into(), item: Some(item.into()) })
    }

    /// The same, with a Molang name set from the start. This replaces its own inputs of that name.
    pub fn with_preset<'v>(mut self, name: &str, value: impl Into<Value<'v>>) -> Self {
        let full = full_name(name);
        self.inputs.retain(|input| input.name().is_none_or(|own| !own.eq_ignore_ascii_case(&full)));
        self.with_input(0, name, value)
    }

    /// The same, with a Molang name set before the update of `frame`.
    pub fn with_input<'v>(self, frame: u32, name: &str, value: impl Into<Value<'v>>) -> Self {
        let (name, value) = (full_name(name).into(), value.into().into_owned());
        self.with_action(frame, Action::Set { name, value })
    }

    fn with_action(mut self, frame: u32, action: Action) -> Self {
        let input = Input { frame, action, place: None };
        self.inputs.insert(self.inputs.partition_point(|own| own.order() <= input.order()), input);
        self
    }

    /// The identifier of its entity, if it names one.
    pub fn entity(&self) -> Option<&str> {
        self.entity.as_deref()
    }

    /// The seconds between frames.
    pub fn dt(&self) -> f32 {
        self.dt
    }

    /// How many frames it has.
    pub fn frame_count(&self) -> u32 {
        self.frames
    }
}
