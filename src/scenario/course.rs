//! A scenario's motion, which is given a few fields at a time and may have a velocity.

use bedrock_json::{Diagnostic, Node};
use bedrock_query_api::{Motion, MotionEvent};
use molang::time::Seconds;

use crate::{Instance, Rig, codes, vanilla};

/// The pace of [`Scenario::walking`](super::Scenario::walking), in blocks a second.
const WALKING_SPEED: f64 = 2.5;

/// The fields of one `motion` input.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CourseChange {
    position: Option<[f64; 3]>,
    velocity: Option<[f64; 3]>,
    yaw: Option<f32>,
    head_yaw: Option<f32>,
    pitch: Option<f32>,
    on_ground: Option<bool>,
    in_water: Option<bool>,
}

impl CourseChange {
    pub const FIELDS: &[&str] =
        &["position", "velocity", "yaw", "head_yaw", "pitch", "on_ground", "in_water"];

    /// A number that is too large is kept as infinite, for the entity to refuse.
    pub fn read(node: Node<'_>) -> Result<Self, Diagnostic> {
        let vector = |name| node.get(name).map(vector).transpose();
        let angle = |name| node.get(name).map(|angle| Ok(number(angle)? as f32)).transpose();
        let flag = |name| node.get(name).map(Node::bool).transpose();
        Ok(Self {
            position: vector("position")?,
            velocity: vector("velocity")?,
            yaw: angle("yaw")?,
            head_yaw: angle("head_yaw")?,
            pitch: angle("pitch")?,
            on_ground: flag("on_ground")?,
            in_water: flag("in_water")?,
        })
    }

    /// Straight ahead, in water if the rig is one of the game's swimmers.
    pub fn walking(rig: &Rig) -> Self {
        let swims = vanilla::is_swimmer(rig.identifier());
        Self {
            velocity: Some([0.0, 0.0, WALKING_SPEED]),
            on_ground: Some(!swims),
            in_water: Some(swims),
            ..Self::default()
        }
    }
}

fn number(node: Node<'_>) -> Result<f64, Diagnostic> {
    match node.value() {
        bedrock_json::Value::Number(number) => Ok(number),
        _ => Err(node.expected("a number")),
    }
}

fn vector(node: Node<'_>) -> Result<[f64; 3], Diagnostic> {
    let numbers = node.array()?.map(number).collect::<Result<Vec<_>, _>>()?;
    numbers.try_into().map_err(|_| node.expected("an array of 3 numbers"))
}

/// Where a run has taken its entity so far.
#[derive(Clone, Debug, Default)]
pub(super) struct Course {
    motion: Motion,
    velocity: [f64; 3],
    has_begun: bool,
    /// Whether the coming frame is motion's first, or has been given a position.
    is_placed: bool,
}

impl Course {
    /// It fails, changing nothing, if a number is not finite.
    pub fn change(
        &mut self,
        change: &CourseChange,
        instance: &mut Instance,
    ) -> Result<(), Diagnostic> {
        let velocity = change.velocity.unwrap_or(self.velocity);
        if let Some(bad) = velocity.iter().find(|speed| !speed.is_finite()) {
            let message = format!("a motion's velocity must be finite, but has {bad}");
            return Err(Diagnostic::new(codes::BAD_ARGUMENT, message));
        }
        let old = self.motion;
        let motion = change.head_yaw.map_or(old, |head_yaw| old.with_head_yaw(head_yaw));
        let motion = motion
            .with_position(change.position.unwrap_or(old.position()))
            .with_yaw(change.yaw.unwrap_or(old.yaw()))
            .with_pitch(change.pitch.unwrap_or(old.pitch()))
            .with_on_ground(change.on_ground.unwrap_or(old.is_on_ground()))
            .with_in_water(change.in_water.unwrap_or(old.is_in_water()));
        instance.set_motion(motion)?;
        (self.motion, self.velocity) = (motion, velocity);
        self.is_placed |= change.position.is_some();
        self.begin();
        Ok(())
    }

    pub fn trigger(
        &mut self,
        event: MotionEvent,
        instance: &mut Instance,
    ) -> Result<(), Diagnostic> {
        instance.trigger(event).map(|()| self.begin())
    }

    fn begin(&mut self) {
        self.is_placed |= !std::mem::replace(&mut self.has_begun, true);
    }

    /// Moves the entity at its velocity for one frame. It stops where the numbers run out.
    pub fn advance(&mut self, dt: Seconds, instance: &mut Instance) -> Result<(), Diagnostic> {
        if std::mem::take(&mut self.is_placed) || self.velocity == [0.0; 3] {
            return Ok(());
        }
        let from = self.motion.position();
        let to: [f64; 3] =
            std::array::from_fn(|axis| from[axis] + self.velocity[axis] * dt.as_f64());
        let motion = self.motion.with_position(to);
        instance.set_motion(motion).inspect_err(|_| self.velocity = [0.0; 3])?;
        self.motion = motion;
        Ok(())
    }
}
