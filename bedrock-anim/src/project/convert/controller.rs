//! A controller file.

use bedrock_json::{Diagnostic, Node, quoted};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::effect::EffectJson;
use super::json::{Form, Object, file_text, is_default};
use super::molang_text::{Value, script_lines};
use crate::codes;
use crate::effect::EffectKind;
use crate::project::ProjectScope;
use crate::project::fields::{field, list, or_default, text, uuid};
use crate::project::free_names::FreeNames;
use crate::read::{Reader, seconds};

#[derive(Serialize)]
struct ControllerJson {
    initial_state: String,
    states: Object<StateJson>,
}

#[derive(Serialize)]
struct StateJson {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    animations: Vec<Form<String, Object<Value>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    on_entry: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    on_exit: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    particle_effects: Vec<EffectJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    sound_effects: Vec<EffectJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    transitions: Vec<Object<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blend_transition: Option<Form<f32, Object<f32>>>,
    #[serde(skip_serializing_if = "is_default")]
    blend_via_shortest_path: bool,
}

/// The name of each state of a controller, by uuid.
struct StateNames<'d>(FxHashMap<&'d str, String>);

/// `None` if there is no controller.
pub(super) fn file(scope: &ProjectScope<'_>, reader: &mut Reader<'_>) -> Option<String> {
    let written = scope.controllers().iter().filter_map(|(node, name)| {
        Some((&**name, reader.definition(name, |reader| controller(*node, scope, reader))??))
    });
    let written: Object<_> = written.collect();
    (!written.is_empty()).then(|| file_text("1.19.0", "animation_controllers", written))
}

/// `None` for one with no state, as Blockbench saves a new controller.
fn controller(
    node: Node<'_>,
    scope: &ProjectScope<'_>,
    reader: &mut Reader<'_>,
) -> Result<Option<ControllerJson>, Diagnostic> {
    let mut free = FreeNames::default();
    let named = list(node, "states")?
        .map(|state| Ok((state, free.take(state.require("name")?.str()?).into_owned())));
    let named = named.collect::<Result<Vec<_>, Diagnostic>>()?;
    let names = StateNames(
        named.iter().filter_map(|(state, name)| Some((uuid(*state)?, name.clone()))).collect(),
    );
    let default = named.iter().find(|(_, name)| name.eq_ignore_ascii_case("default"));
    let Some((_, default)) = default.or(named.first()) else { return Ok(None) };
    let initial_state = names.find(node, "initial_state")?.unwrap_or(default).to_owned();
    let states =
        named.into_iter().map(|(own, name)| Ok((name, state(own, &names, scope, reader)?)));
    Ok(Some(ControllerJson { initial_state, states: states.collect::<Result<_, Diagnostic>>()? }))
}

impl StateNames<'_> {
    /// The state that a field gives by its uuid, unless the field is blank.
    fn find(&self, object: Node<'_>, key: &str) -> Result<Option<&str>, Diagnostic> {
        let Some(uuid) = text(object, key) else { return Ok(None) };
        let missing = || {
            object
                .diagnostic(codes::UNKNOWN_NAME, format!("no state has the uuid {}", quoted(uuid)))
        };
        self.0.get(uuid).map(|name| Some(&**name)).ok_or_else(missing)
    }
}

fn state(
    node: Node<'_>,
    names: &StateNames<'_>,
    scope: &ProjectScope<'_>,
    reader: &mut Reader<'_>,
) -> Result<StateJson, Diagnostic> {
    let mut animations = Vec::new();
    for entry in list(node, "animations")? {
        let key = text(entry, "key").or_else(|| scope.name_of(text(entry, "animation")?));
        let weight = entry.get("blend_value").and_then(|weight| reader.value(weight));
        animations.extend(key.map(|key| match weight {
            Some(weight) => Form::Long(Object::from_iter([(key, Value::of(&weight))])),
            None => Form::Short(key.to_owned()),
        }));
    }
    let mut transitions = Vec::new();
    for transition in list(node, "transitions")? {
        // A blank condition never holds, and the game refuses it.
        let condition = transition.get("condition").and_then(|condition| reader.value(condition));
        if let Some((target, condition)) = names.find(transition, "target")?.zip(condition) {
            let condition = match Value::of(&condition) {
                Value::Number(number) => number.to_string(),
                Value::Molang(text) => text,
            };
            transitions.push(Object::from_iter([(target, condition)]));
        }
    }
    let mut effects = |key, kind| {
        let effects = Vec::from_iter(list(node, key)?.flat_map(|own| reader.effects(kind, own)));
        Ok::<_, Diagnostic>(effects.iter().map(|effect| EffectJson::new(effect, reader)).collect())
    };
    Ok(StateJson {
        animations,
        particle_effects: effects("particles", EffectKind::Particle)?,
        sound_effects: effects("sounds", EffectKind::Sound)?,
        on_entry: script(node, "on_entry", reader),
        on_exit: script(node, "on_exit", reader),
        transitions,
        blend_transition: fade(node)?,
        blend_via_shortest_path: or_default(node, "blend_via_shortest_path", Node::bool)?,
    })
}

fn script(state: Node<'_>, key: &str, reader: &mut Reader<'_>) -> Vec<String> {
    // Reading it reports its mistakes.
    field(state, key).map(|script| reader.script_of_lines(script));
    script_lines(text(state, key).unwrap_or_default(), reader)
}

fn fade(state: Node<'_>) -> Result<Option<Form<f32, Object<f32>>>, Diagnostic> {
    let length = or_default(state, "blend_transition", Node::f32)?;
    let points =
        field(state, "blend_transition_curve").into_iter().flat_map(Node::members).map(|point| {
            let fraction =
                seconds(point.name).ok_or_else(|| point.key.expected("a fraction of the time"))?;
            Ok((molang::internal::finite(fraction * length), point.value.f32()?))
        });
    let mut points = points.collect::<Result<Vec<_>, Diagnostic>>()?;
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let fade =
        if points.is_empty() { Form::Short(length) } else { Form::Long(Object::timed(points)) };
    Ok((length > 0.0).then_some(fade))
}
