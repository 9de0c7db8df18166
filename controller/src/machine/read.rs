//! Reading a controller file.

use std::sync::Arc;

use bedrock_anim::internal::{
    Defined, ProjectScope, Reader, RotationPath, Script, SpannedExpression, parse_file,
};
use bedrock_anim::{EffectKind, Platform};
use bedrock_json::internal::{SuggestionBudget, nearest};
use bedrock_json::{Diagnostic, Member, NameMap, Node, Place, Source, quoted};

use molang::EngineVersion;

use super::definition::{Controller, Definition, Entry, State, Transition, Variable};
use super::polyline::Polyline;
use super::read_project;
use crate::codes;

const STATE_FIELDS: [&str; 9] = [
    "animations",
    "transitions",
    "blend_transition",
    "blend_via_shortest_path",
    "on_entry",
    "on_exit",
    "sound_effects",
    "particle_effects",
    "variables",
];

/// From this `format_version` on, a behaviour pack's controller file has at least that Molang version.
const FIRST_WITH_OWN_MOLANG: EngineVersion = EngineVersion::new(1, 19, 50);

/// What a format assumes where a file is silent.
#[derive(Clone, Copy)]
struct Defaults {
    initial_state: &'static str,
    fade: f32,
}

const BEDROCK: Defaults = Defaults { initial_state: "default", fade: 0.0 };
const VERSION_1: Defaults = Defaults { initial_state: "idle", fade: 0.2 };

impl Controller {
    /// Every controller of a controller file or a Blockbench project, by name. Those of a project name
    /// its clips in full.
    ///
    /// # Errors
    /// The first in the file. A [`Loader`](crate::Loader) reports them all, and keeps the sound
    /// controllers.
    pub fn parse_all(source: &Source) -> Result<NameMap<Self>, Diagnostic> {
        parse_file(source, |reader, root| Ok(Defined::loaded(Self::read_all(root, None, reader))))
    }

    /// The controllers of a file. An error drops only the controller that it is in.
    ///
    /// A file of format version 1 is a single controller, named after the file up to its first dot,
    /// and after `namespace` if there is one.
    #[doc(hidden)]
    pub fn read_all<'d>(
        root: Node<'d>,
        namespace: Option<&str>,
        reader: &mut Reader<'_>,
    ) -> Vec<Defined<'d, Self>> {
        if let Some(scope) = ProjectScope::of_file(root) {
            return read_project::controllers(&scope, reader);
        }
        let version = root.get("format_version");
        if let Some(version) =
            version.filter(|version| version.as_f64().is_some_and(|number| number != 1.0))
        {
            let error = version
                .diagnostic(codes::BAD_FORMAT_VERSION, "the only numeric format version is 1");
            reader
                .report(error.with_hint("write a Bedrock version as a string, such as \"1.10.0\""));
            return Vec::new();
        }
        let is_version_1 = version.is_none_or(|version| version.as_str().is_none());
        if let Some(states) = root.get("states").filter(|_| is_version_1) {
            let place = states.place();
            let file = place.source().name().rsplit(['/', '\\']).next().unwrap_or_default();
            let stem = file.split('.').next().unwrap_or_default();
            let name = namespace
                .map_or_else(|| stem.to_owned(), |namespace| format!("{namespace}:{stem}"));
            let value = reader
                .definition(&name, |reader| controller(&name, place, root, VERSION_1, reader));
            return vec![Defined { name: name.into(), key: states, body: root, value }];
        }
        match version.and_then(|version| version.as_str()?.parse().ok()) {
            Some(version) if reader.is_behaviour() && version >= FIRST_WITH_OWN_MOLANG => {
                reader.at_least(version, |reader| listed_controllers(root, reader))
            }
            _ => listed_controllers(root, reader),
        }
    }
}

fn listed_controllers<'d>(root: Node<'d>, reader: &mut Reader<'_>) -> Vec<Defined<'d, Controller>> {
    let members = reader.ok(root.require("animation_controllers").and_then(Node::object));
    let read = |member @ Member { name, key, value }| {
        let read = |reader: &mut Reader<'_>| controller(name, key.place(), value, BEDROCK, reader);
        Defined::of(member, reader.definition(name, read))
    };
    members.into_iter().flatten().map(read).collect()
}

impl Entry {
    /// A list of `"name"` and `{"name": weight}`. An object of several keys is several entries.
    #[doc(hidden)]
    pub fn read_list(node: Node<'_>, reader: &mut Reader<'_>) -> Vec<Self> {
        let mut entries = Vec::new();
        for item in reader.ok(node.array()).into_iter().flatten() {
            if let Some(name) = item.as_str() {
                entries.push(Self::new(name, item.place()));
            } else if !item.is_object() {
                reader.report(item.expected("a name, or an object of names and weights"));
            }
            for Member { name, key, value } in item.members() {
                entries.push(Self { weight: reader.value(value), ..Self::new(name, key.place()) });
            }
        }
        entries
    }
}

fn controller(
    name: &str,
    place: Place,
    node: Node<'_>,
    defaults: Defaults,
    reader: &mut Reader<'_>,
) -> Result<Controller, Diagnostic> {
    for member in node.object()? {
        if STATE_FIELDS.contains(&member.name) {
            reader.misplaced_field(member, "in a state");
        } else if STATE_FIELDS.iter().any(|field| member.value.get(field).is_some())
            && member.name != "states"
        {
            reader.misplaced_field(member, "in `states`");
        } else {
            reader.unknown_field(member, &["states", "initial_state", "format_version"]);
        }
    }
    let has_no_states = node
        .get("states")
        .is_none_or(|all| all.is_null() || all.object().is_ok_and(|all| all.len() == 0));
    if has_no_states && reader.platform() == Platform::YesSteveModel {
        let states = [blank_state(defaults.initial_state, place.clone())].into();
        return Ok(Controller(Arc::new(Definition {
            name: name.into(),
            place,
            initial: 0,
            states,
        })));
    }
    let listed = node.require("states")?;
    let states = StateNames {
        members: reader.by_name(listed.object()?),
        suggestions: SuggestionBudget::default(),
    };
    let names = &states.members;
    let initial = match (node.get("initial_state"), names.index_of(defaults.initial_state)) {
        (Some(initial), _) => match initial.str().and_then(|name| states.find(name, initial)) {
            Err(error) if names.is_empty() => return Err(error),
            found => reader.ok(found),
        },
        (None, Some(default)) => Some(default),
        (None, None) if names.len() == 1 => {
            let message = format!(
                "there is no state `{}`, so the only state is the first",
                defaults.initial_state
            );
            reader.report(
                listed
                    .diagnostic(codes::IMPLIED_INITIAL_STATE, message)
                    .with_hint("add an `initial_state`"),
            );
            Some(0)
        }
        (None, None) => {
            let message = format!(
                "there is no `initial_state`, and no state `{}` to start in",
                defaults.initial_state
            );
            let error = listed.diagnostic(codes::UNKNOWN_STATE, message);
            if names.is_empty() {
                return Err(error);
            }
            reader.ok(Err(error))
        }
    };
    let read = |&member: &Member<'_>| {
        let state = state(member, &states, defaults, reader);
        reader.ok(state).unwrap_or_else(|| blank_state(member.name, member.key.place()))
    };
    let states: Vec<_> = names.values().map(read).collect();
    // With no state to start in, which is an error, the likeliest serves for finding further mistakes.
    let written =
        node.get("initial_state").and_then(Node::as_str).unwrap_or(defaults.initial_state);
    let likeliest = || names.index_of(nearest(written, names.names()).first()?);
    let initial = initial.or_else(likeliest).unwrap_or(0);
    Ok(Controller(Arc::new(Definition { name: name.into(), place, initial, states })))
}

/// The states of the controller that is being read.
struct StateNames<'d> {
    members: NameMap<Member<'d>>,
    suggestions: SuggestionBudget,
}

impl StateNames<'_> {
    fn find(&self, name: &str, at: Node<'_>) -> Result<usize, Diagnostic> {
        self.members.index_of(name).ok_or_else(|| {
            at.diagnostic(codes::UNKNOWN_STATE, format!("there is no state {}", quoted(name)))
                .with_suggestions(name, self.suggestions.candidates(name, self.members.names()))
        })
    }
}

fn state(
    Member { name, key, value: node }: Member<'_>,
    states: &StateNames<'_>,
    defaults: Defaults,
    reader: &mut Reader<'_>,
) -> Result<State, Diagnostic> {
    let mut state =
        State { fade: Some(linear_fade(defaults.fade)), ..blank_state(name, key.place()) };
    for member in node.object()?.filter(|member| !member.value.is_null()) {
        let value = member.value;
        match member.name {
            "animations" => state.entries = Entry::read_list(value, reader),
            "transitions" => {
                let items = reader.ok(value.array()).into_iter().flatten();
                state.transitions =
                    items.flat_map(|item| transitions(item, states, reader)).collect();
            }
            "blend_transition" if value.is_object() => {
                let curve = reader.ok(Polyline::read(value)).flatten();
                state.fade = curve.map(|curve| curve.starting_at([0.0, 1.0]));
            }
            "blend_transition" => state.fade = reader.ok(value.f32()).map(linear_fade),
            "blend_via_shortest_path" => {
                let is_shortest = reader.ok(value.bool()) == Some(true);
                state.path =
                    if is_shortest { RotationPath::Shortest } else { RotationPath::Direct };
            }
            "on_entry" => state.on_entry = reader.script(value),
            "on_exit" => state.on_exit = reader.script(value),
            "sound_effects" | "particle_effects" if reader.is_behaviour() => {
                reader.report_client_field(member)
            }
            "sound_effects" => {
                _ = state.effects.splice(..0, reader.effects(EffectKind::Sound, value))
            }
            "particle_effects" => state.effects.extend(reader.effects(EffectKind::Particle, value)),
            "variables" => {
                let members = reader.ok(value.object()).into_iter().flatten();
                state.variables = members.filter_map(|member| variable(member, reader)).collect();
            }
            _ if STATE_FIELDS.iter().any(|field| value.get(field).is_some()) => {
                reader.misplaced_field(member, "directly in `states`")
            }
            _ => reader.unknown_field(member, &STATE_FIELDS),
        }
    }
    state.fade = state.fade.filter(|fade| fade.end() > 0.0);
    Ok(state)
}

fn blank_state(name: &str, place: Place) -> State {
    State {
        name: name.into(),
        place,
        entries: Vec::new(),
        transitions: Vec::new(),
        fade: None,
        path: RotationPath::default(),
        on_entry: Script::default(),
        on_exit: Script::default(),
        effects: Vec::new(),
        variables: Vec::new(),
    }
}

fn linear_fade(seconds: f32) -> Polyline {
    Polyline::line([0.0, 1.0], [seconds, 0.0])
}

/// One, unless the object is faulty. A blank condition never holds, so its transition is left out.
fn transitions(
    node: Node<'_>,
    states: &StateNames<'_>,
    reader: &mut Reader<'_>,
) -> Vec<Transition> {
    let Some(members) = reader.ok(node.object()) else { return Vec::new() };
    if members.len() != 1 {
        let message =
            format!("a transition has one key, its target, but this has {}", members.len());
        let error = node.diagnostic(codes::BAD_TRANSITION, message);
        reader.report(error.with_hint("give each transition an object of its own"));
    }
    let transition = |Member { name, key, value }| {
        let target = reader.ok(states.find(name, key));
        let is_blank = value.is_null() || value.as_str().is_some_and(|text| text.trim().is_empty());
        let unknown = || (!is_blank).then(|| SpannedExpression::unknown(value.place()));
        Some(Transition { condition: reader.value(value).or_else(unknown)?, target: target? })
    };
    members.filter_map(transition).collect()
}

fn variable(
    Member { name, key, value: node }: Member<'_>,
    reader: &mut Reader<'_>,
) -> Option<Variable> {
    let lower = name.to_ascii_lowercase();
    let word =
        lower.strip_prefix("variable.").or_else(|| lower.strip_prefix("v.")).unwrap_or(&lower);
    if !word.starts_with(|c: char| !c.is_ascii_digit())
        || !word.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_')
    {
        return reader.ok(Err(key.expected("a variable's name, of letters, digits and `_`")));
    }
    reader
        .ok(node.object())?
        .for_each(|member| reader.unknown_field(member, &["input", "remap_curve"]));
    let remap = node.get("remap_curve").and_then(|curve| reader.ok(Polyline::read(curve))?);
    let input = reader.ok(node.require("input"))?;
    Some(Variable { name: format!("variable.{word}"), input: reader.value(input)?, remap })
}
