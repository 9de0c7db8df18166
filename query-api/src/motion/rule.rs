//! What one kind of mob does otherwise than the rest.

use molang::{Error, Expression};

/// How a body turns in each tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyRule {
    /// It turns to the yaw while it moves. At rest it stays within 75° of the head, and comes round
    /// once that has looked one way for half a second.
    #[default]
    FollowsHead,
    /// It turns the way that it travels, or to the yaw in a swing, and stays near the yaw.
    FollowsPath,
    /// Its yaw is always 0, as for a projectile that its clips aim.
    Fixed,
}

/// A mob's own rule: how its body turns, a script that runs after each tick, and names that are
/// derived from what the script leaves.
///
/// The script and the outputs share variables of their own, which start at 0. A query reads what the
/// entity's did as the update's ticks began. These are there too:
///
/// | Name | Value |
/// |---|---|
/// | `context.distance`, `context.ground_distance`, `context.rise` | The tick's move in blocks: its length, its horizontal length and its height |
/// | `context.began_swing` | Whether a swing began in the tick |
/// | `context.frame_alpha` | In an output, how far the update is past the latest tick, from 0 to 1 |
///
/// ```
/// use bedrock_query_api::MotionRule;
///
/// let wheel = MotionRule::default()
///     .with_script("v.last = v.angle; v.angle = v.angle + 120 * c.ground_distance;")?
///     .with_output("variable.wheel_angle", "math.lerp(v.last, v.angle, c.frame_alpha)")?;
/// # Ok::<(), molang::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MotionRule {
    pub(super) body: BodyRule,
    pub(super) script: Option<Expression>,
    pub(super) outputs: Vec<(Box<str>, Expression)>,
}

impl MotionRule {
    /// The same, with a body that turns so.
    pub fn with_body(self, body: BodyRule) -> Self {
        Self { body, ..self }
    }

    /// The same, with this Molang to run after each tick. It fails if that does not parse.
    pub fn with_script(self, script: &str) -> Result<Self, Error> {
        Ok(Self { script: Some(molang::parse(script)?), ..self })
    }

    /// The same, deriving a query, a variable or a member of one from this Molang, in place of what
    /// motion would. It fails if `value` does not parse.
    pub fn with_output(mut self, name: &str, value: &str) -> Result<Self, Error> {
        self.outputs.push((name.into(), molang::parse(value)?));
        Ok(self)
    }
}
