//! What a server asks an entity to play.

use bedrock_anim::codes::BAD_MOLANG;
use bedrock_anim::diagnose;
use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, quoted};
use molang::{EngineVersion, Environment, Expression};

use crate::codes;
use crate::numbers::Require;

const MAX_NAME_BYTES: usize = 512;
const MAX_EXPRESSION_BYTES: usize = 32 << 10;

/// The fields of `/playanimation`, of `Entity.playAnimation` and of the `AnimateEntity` packet.
///
/// Playing one gives a controller a state that plays the clip, and enters it. The state has one
/// transition, to the next state. A blank text leaves a field at its default, as in the packet.
///
/// ```
/// use bedrock_controller::RuntimeAnimation;
///
/// let bow = RuntimeAnimation::new("animation.player.bow")
///     .with_stop_expression("query.is_moving")
///     .with_blend_out_time(0.25);
/// assert_eq!(bow.controller(), "__runtime_controller");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[doc(alias = "playanimation", alias = "AnimateEntity")]
pub struct RuntimeAnimation {
    animation: Box<str>,
    next_state: Box<str>,
    blend_out_time: f32,
    stop_expression: Box<str>,
    version: Option<EngineVersion>,
    controller: Box<str>,
}

impl RuntimeAnimation {
    /// Plays a clip, by a short name of the entity or by its full name, until it has finished.
    pub fn new(animation: &str) -> Self {
        Self {
            animation: animation.into(),
            next_state: "".into(),
            blend_out_time: 0.0,
            stop_expression: "".into(),
            version: None,
            controller: "".into(),
        }
    }

    /// The state that follows: the animation of an earlier call, or else one that plays nothing. The
    /// default is `default`.
    pub fn with_next_state(self, state: &str) -> Self {
        Self { next_state: state.into(), ..self }
    }

    /// The seconds in which it fades out once it has stopped. The default is 0.
    pub fn with_blend_out_time(self, seconds: f32) -> Self {
        Self { blend_out_time: seconds, ..self }
    }

    /// The Molang that stops it, which runs in every update and may assign the entity's variables.
    /// The default is `query.any_animation_finished`.
    pub fn with_stop_expression(self, molang: &str) -> Self {
        Self { stop_expression: molang.into(), ..self }
    }

    /// The version that the stop expression is written for, in place of the entity's.
    /// [`EngineVersion::from_molang_version`] reads the packet's number.
    pub fn with_version(self, version: EngineVersion) -> Self {
        Self { version: Some(version), ..self }
    }

    /// The controller that plays it, which is made if need be. One of the entity's own is suspended
    /// until it stops. The default is `__runtime_controller`.
    pub fn with_controller(self, name: &str) -> Self {
        Self { controller: name.into(), ..self }
    }

    /// The name of its clip, which is also that of its state.
    pub fn animation(&self) -> &str {
        &self.animation
    }

    /// The name of the state that follows.
    pub fn next_state(&self) -> &str {
        or_default(&self.next_state, "default")
    }

    /// The seconds in which it fades out.
    pub fn blend_out_time(&self) -> f32 {
        self.blend_out_time
    }

    /// The Molang that stops it.
    pub fn stop_expression(&self) -> &str {
        or_default(&self.stop_expression, "query.any_animation_finished")
    }

    /// The name of its controller.
    pub fn controller(&self) -> &str {
        or_default(&self.controller, "__runtime_controller")
    }

    pub(super) fn version(&self) -> Option<EngineVersion> {
        self.version
    }

    /// Checks every field, and gives the stop expression.
    pub(super) fn parse(&self, environment: &Environment) -> Result<Expression, Diagnostic> {
        Require(codes::BAD_RUNTIME_ANIMATION)
            .not_negative("`blend_out_time`", self.blend_out_time)?;
        for (field, text, limit) in [
            ("animation", &self.animation, MAX_NAME_BYTES),
            ("next_state", &self.next_state, MAX_NAME_BYTES),
            ("controller", &self.controller, MAX_NAME_BYTES),
            ("stop_expression", &self.stop_expression, MAX_EXPRESSION_BYTES),
        ] {
            if text.len() > limit {
                let message =
                    format!("`{field}` has at most {limit} bytes, but has {}", text.len());
                return Err(Diagnostic::new(LIMIT, message));
            }
        }
        let version = self.version.unwrap_or(environment.engine_version());
        let parsed = environment.clone().with_engine_version(version).parse(self.stop_expression());
        parsed.map_err(|error| self.bad_expression(&error))
    }

    pub(super) fn bad_expression(&self, error: &molang::Error) -> Diagnostic {
        let cause = diagnose::error(BAD_MOLANG, error);
        let text = quoted(self.stop_expression());
        let error = Diagnostic::new(
            BAD_MOLANG,
            format!("in the stop expression {text}: {}", cause.message()),
        );
        cause.hint().into_iter().fold(error, Diagnostic::with_hint)
    }
}

fn or_default<'a>(text: &'a str, default: &'a str) -> &'a str {
    if text.trim().is_empty() { default } else { text }
}
