//! Sounds and particles, of a clip or a state.

use serde::Serialize;

use super::json::is_default;
use super::molang_text::script_lines;
use crate::effect::Effect;
use crate::read::Reader;

#[derive(Serialize)]
pub(super) struct EffectJson {
    effect: String,
    #[serde(skip_serializing_if = "is_default")]
    locator: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pre_effect_script: String,
    #[serde(skip_serializing_if = "is_default")]
    bind_to_actor: Option<bool>,
}

impl EffectJson {
    pub fn new(effect: &Effect, reader: &Reader<'_>) -> Self {
        let script = effect.script_text().unwrap_or_default();
        Self {
            effect: effect.name().into(),
            locator: effect.locator().map(Into::into),
            // Its lines are one text, so a statement may span them.
            pre_effect_script: script_lines(&script.replace('\n', " "), reader).concat(),
            bind_to_actor: (!effect.binds_to_actor()).then_some(false),
        }
    }
}
