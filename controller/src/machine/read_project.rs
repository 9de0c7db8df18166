//! Reading the controllers of a Blockbench project.

use std::sync::Arc;

use bedrock_anim::EffectKind;
use bedrock_anim::internal::{Defined, ProjectScope, Reader, RotationPath, Script};
use bedrock_json::{Diagnostic, Node, quoted};
use rustc_hash::FxHashMap;

use super::definition::{Controller, Definition, Entry, State, Transition};
use super::polyline::Polyline;
use crate::codes;

/// What a state needs of the rest of the project.
struct Context<'s, 'd> {
    scope: &'s ProjectScope<'d>,
    /// The position of each state of its controller, by uuid.
    states: FxHashMap<&'d str, usize>,
}

pub(super) fn controllers<'d>(
    scope: &ProjectScope<'d>,
    reader: &mut Reader<'_>,
) -> Vec<Defined<'d, Controller>> {
    let mut reader = scope.reader(reader);
    // Blockbench saves a new controller with no state.
    let all =
        scope.controllers().iter().filter(|(node, _)| items(*node, "states").next().is_some());
    all.map(|&(body, ref name)| {
        let key = body.get("name").unwrap_or(body);
        let value = reader.definition(name, |reader| controller(name, key, body, scope, reader));
        Defined { name: name.clone(), key, body, value }
    })
    .collect()
}

fn controller<'d>(
    name: &str,
    key: Node<'d>,
    node: Node<'d>,
    scope: &ProjectScope<'d>,
    reader: &mut Reader<'_>,
) -> Result<Controller, Diagnostic> {
    let uuids = items(node, "states").enumerate();
    let states = uuids.filter_map(|(index, state)| Some((state.get("uuid")?.as_str()?, index)));
    let context = Context { scope, states: states.collect() };
    let states = items(node, "states").map(|state| context.state(state, reader));
    let states = states.collect::<Result<Vec<_>, _>>()?;
    let initial = match given(node, "initial_state") {
        Some(uuid) => context.find(uuid)?,
        None => {
            states.iter().position(|state| state.name.eq_ignore_ascii_case("default")).unwrap_or(0)
        }
    };
    Ok(Controller(Arc::new(Definition { name: name.into(), place: key.place(), initial, states })))
}

impl Context<'_, '_> {
    fn find(&self, uuid: Node<'_>) -> Result<usize, Diagnostic> {
        let text = uuid.str()?;
        self.states.get(text).copied().ok_or_else(|| {
            uuid.diagnostic(codes::UNKNOWN_STATE, format!("no state has the uuid {}", quoted(text)))
        })
    }

    fn state(&self, node: Node<'_>, reader: &mut Reader<'_>) -> Result<State, Diagnostic> {
        let name = node.require("name")?;
        let mut script = |key| {
            given(node, key).map_or_else(Script::default, |text| reader.script_of_lines(text))
        };
        let (on_entry, on_exit) = (script("on_entry"), script("on_exit"));
        let mut effects = Vec::new();
        for (key, kind) in [("sounds", EffectKind::Sound), ("particles", EffectKind::Particle)] {
            effects.extend(items(node, key).flat_map(|effect| reader.effects(kind, effect)));
        }
        let is_shortest = given(node, "blend_via_shortest_path").map_or(Ok(false), Node::bool)?;
        Ok(State {
            name: name.str()?.into(),
            place: name.place(),
            entries: items(node, "animations")
                .filter_map(|entry| self.entry(entry, reader))
                .collect(),
            transitions: items(node, "transitions")
                .filter_map(|way| self.transition(way, reader))
                .collect(),
            fade: fade(node)?,
            path: if is_shortest { RotationPath::Shortest } else { RotationPath::Direct },
            on_entry,
            on_exit,
            effects,
            variables: Vec::new(),
        })
    }

    /// It names its clip in full, or by its `key` if the project lacks the clip.
    fn entry(&self, node: Node<'_>, reader: &mut Reader<'_>) -> Option<Entry> {
        let uuid = given(node, "animation");
        let key = given(node, "key").or(uuid)?;
        let name = uuid.and_then(|uuid| self.scope.name_of(uuid.as_str()?));
        let entry = Entry::new(reader.ok(name.map_or_else(|| key.str(), Ok))?, key.place());
        Some(Entry {
            weight: given(node, "blend_value").and_then(|own| reader.value(own)),
            ..entry
        })
    }

    /// One with no target or no condition is never taken, and is left out.
    fn transition(&self, node: Node<'_>, reader: &mut Reader<'_>) -> Option<Transition> {
        let target = reader.ok(self.find(given(node, "target")?));
        let condition = reader.value(given(node, "condition")?);
        Some(Transition { target: target?, condition: condition? })
    }
}

fn fade(state: Node<'_>) -> Result<Option<Polyline>, Diagnostic> {
    let seconds = given(state, "blend_transition").map_or(Ok(0.0), Node::f32)?;
    let curve = given(state, "blend_transition_curve").map(Polyline::read).transpose()?.flatten();
    let curve = curve.unwrap_or_else(|| Polyline::line([0.0, 1.0], [1.0, 0.0]));
    let fade = curve.starting_at([0.0, 1.0]).stretched(seconds.max(0.0));
    Ok(Some(fade).filter(|fade| fade.end() > 0.0))
}

/// A field that is not blank, as Blockbench saves those that are not filled in.
fn given<'d>(object: Node<'d>, key: &str) -> Option<Node<'d>> {
    object.get(key).filter(|value| !value.is_null() && value.as_str() != Some(""))
}

fn items<'d>(object: Node<'d>, key: &str) -> impl Iterator<Item = Node<'d>> + use<'d> {
    object.get(key).into_iter().flat_map(Node::items)
}
