//! Declaring a machine, checking it, and turning its names into indices.

use std::collections::BTreeSet;
use std::sync::Arc;

use bedrock_anim::geometry::Geometry;
use bedrock_json::{Diagnostic, Diagnostics, quoted};
use molang::Compiler;
use rustc_hash::FxHashMap;

use super::bedrock::{BoneSampler, animated};
use super::channel::Channels;
use super::codes::REQUIRE;
use super::handle::{Handle, Lookup, Names, ParameterKind, Parameters};
use super::linked_state::{LinkedState, Tree};
use super::machine::{Definition, LinkedTransition, find_state};
use super::sampling::LinkedClip;
use super::state::ANY;
use super::{
    BooleanId, Clip, Machine, NumberId, Ref, State, StateId, Transition, TriggerId, codes,
};

/// Collects the parts of a [`Machine`], in any order. Mistakes are reported by
/// [`build`](Self::build).
#[derive(Debug, Default)]
pub struct MachineBuilder {
    parameters: Vec<(Box<str>, ParameterKind, f32)>,
    states: Vec<(Box<str>, State)>,
    initial: Option<Lookup<'static>>,
    transitions: Vec<Transition>,
    has_live_interrupt: bool,
    geometry: Option<Geometry>,
    compiler: Option<Compiler>,
}

impl Machine {
    /// Begins a machine.
    pub fn builder() -> MachineBuilder {
        MachineBuilder::default()
    }
}

impl MachineBuilder {
    /// Declares a number, with its starting value.
    pub fn number(&mut self, name: &str, value: f32) -> NumberId {
        NumberId(self.declare(name, ParameterKind::Number, value))
    }

    /// Declares a Boolean, with its starting value.
    pub fn boolean(&mut self, name: &str, value: bool) -> BooleanId {
        BooleanId(self.declare(name, ParameterKind::Boolean, value.into()))
    }

    /// Declares a trigger, which starts lowered.
    pub fn trigger(&mut self, name: &str) -> TriggerId {
        TriggerId(self.declare(name, ParameterKind::Trigger, 0.0))
    }

    /// Declares a state: a [`Clip`], a Bedrock clip or a [`State`].
    pub fn state(&mut self, name: &str, state: impl Into<State>) -> StateId {
        self.states.push((name.into(), state.into()));
        StateId(Handle::new(self.states.len() - 1, name))
    }

    /// Starts in this state instead of the first.
    pub fn initial<'a>(&mut self, state: impl Into<Ref<'a, StateId>>) -> &mut Self {
        self.initial = Some(state.into().into_owned());
        self
    }

    /// Adds a transition. If several can fire, the one that was added first does.
    pub fn transition(&mut self, transition: Transition) -> &mut Self {
        self.transitions.push(transition);
        self
    }

    /// Makes the first interruption of a fade keep both its states playing instead of freezing them.
    pub fn live_interrupt(&mut self) -> &mut Self {
        self.has_live_interrupt = true;
        self
    }

    /// Binds the Bedrock clips to a geometry. Bones that it lacks are left out with a warning, and
    /// `this` reads its rest pose. Without one, every bone that the clips name is a channel.
    pub fn geometry(&mut self, geometry: &Geometry) -> &mut Self {
        self.geometry = Some(geometry.clone());
        self
    }

    /// Compiles the Bedrock clips' Molang with the host's own declarations.
    pub fn compiler(&mut self, compiler: Compiler) -> &mut Self {
        self.compiler = Some(compiler);
        self
    }

    /// Checks the parts, and turns their names into indices.
    ///
    /// # Errors
    /// The first mistake, under one of the [`codes`].
    pub fn build(self) -> Result<Machine, Diagnostic> {
        let parameters = self.checked_parameters()?;
        let state_names = self.checked_state_names()?;
        let mut clips = Clips::default();
        let states = self.states.iter().map(|(name, state)| {
            link_state(name, state, &parameters, &mut clips).map_err(|e| e.with_definition(name))
        });
        let states = states.collect::<Result<_, _>>()?;
        let transitions =
            self.transitions.iter().map(|each| link_transition(each, &state_names, &parameters));
        let mut definition = Definition {
            transitions: transitions.collect::<Result<_, _>>()?,
            initial: self.initial.as_ref().map_or(Ok(0), |key| find_state(&state_names, key))?,
            parameters,
            state_names,
            states,
            has_live_interrupt: self.has_live_interrupt,
            channels: Channels::default(),
            clips: Vec::new(),
            keys: Vec::new(),
            bones: None,
            diagnostics: Diagnostics::new(),
        };
        self.link_clips(&clips.list, &mut definition)?;
        Ok(Machine(Arc::new(definition)))
    }

    fn declare(&mut self, name: &str, kind: ParameterKind, value: f32) -> Handle {
        self.parameters.push((name.into(), kind, value));
        Handle::new(self.parameters.len() - 1, name)
    }

    fn checked_parameters(&self) -> Result<Parameters, Diagnostic> {
        let mut parameters = Parameters::default();
        for (name, kind, value) in &self.parameters {
            let what = format!("parameter {}", quoted(name));
            if !parameters.names.push(name) {
                let message = format!("{what} is declared twice");
                return Err(Diagnostic::new(codes::DUPLICATE_PARAMETER, message));
            }
            parameters.kinds.push(*kind);
            parameters.initial.push(REQUIRE.finite(what, *value)?);
        }
        Ok(parameters)
    }

    fn checked_state_names(&self) -> Result<Names, Diagnostic> {
        if self.states.is_empty() {
            return Err(Diagnostic::new(codes::BAD_STATE, "a machine needs at least one state"));
        }
        let mut names = Names::default();
        for (name, _) in &self.states {
            if &**name == ANY {
                return Err(bad_state(name, "has the name that stands for any state"));
            } else if !names.push(name) {
                return Err(bad_state(name, "is declared twice"));
            }
        }
        Ok(names)
    }

    fn link_clips(self, clips: &[Clip], machine: &mut Definition) -> Result<(), Diagnostic> {
        let bedrock = || clips.iter().filter_map(|clip| clip.0.bones.as_ref());
        let named = bedrock().flat_map(bedrock_anim::Clip::bones).map(|bone| bone.name());
        let geometry = self.geometry.map_or_else(|| Geometry::from_bone_names(named), Ok)?;
        let mut compiled = Vec::new();
        if bedrock().next().is_some() {
            let sampler;
            (sampler, compiled) =
                BoneSampler::link(bedrock(), &geometry, self.compiler.unwrap_or_default())?;
            machine.diagnostics = sampler.entity.diagnostics().clone();
            machine.bones = Some(sampler);
        }
        for clip in clips {
            let in_clip = |error: Diagnostic| error.with_definition(clip.name());
            for bone in clip.0.bones.iter().flat_map(|clip| animated(clip, &geometry)) {
                machine.channels.add_bone(&bone).map_err(in_clip)?;
            }
            for track in &clip.0.tracks {
                machine.channels.add(&track.path, track.kind).map_err(in_clip)?;
            }
        }
        machine.channels.lay_out();
        let mut compiled = compiled.into_iter();
        for clip in clips {
            let bones = clip.0.bones.as_ref().and_then(|_| Some((compiled.next()?, &geometry)));
            machine.clips.push(LinkedClip::new(clip, bones, &machine.channels, &mut machine.keys));
        }
        Ok(())
    }
}

/// Each clip once, however many states play it.
#[derive(Default)]
struct Clips {
    list: Vec<Clip>,
    by_address: FxHashMap<usize, usize>,
}

impl Clips {
    fn add(&mut self, clip: &Clip) -> Result<usize, Diagnostic> {
        let next = self.list.len();
        let index = *self.by_address.entry(Arc::as_ptr(&clip.0).addr()).or_insert(next);
        if index == next {
            clip.check()?;
            self.list.push(clip.clone());
        }
        Ok(index)
    }
}

fn bad_state(name: &str, problem: &str) -> Diagnostic {
    Diagnostic::new(codes::BAD_STATE, format!("state {} {problem}", quoted(name)))
}

fn link_state(
    name: &str,
    state: &State,
    parameters: &Parameters,
    clips: &mut Clips,
) -> Result<LinkedState, Diagnostic> {
    if state.points.is_empty() {
        return Err(bad_state(name, "is a tree with no points"));
    } else if state.plays == Some(0) {
        return Err(bad_state(name, "must play at least once"));
    }
    let name = quoted(name);
    let mut points = Vec::new();
    for (point, clip) in &state.points {
        let [x, y] = point.map(|x| REQUIRE.finite(format_args!("a point of {name}"), x));
        // Adding 0 makes -0 sort as the 0 that it equals.
        points.push(([x? + 0.0, y?], clips.add(clip)?));
    }
    let number = |key| parameters.find(key, &[ParameterKind::Number]);
    let tree = match &state.axes[..] {
        [] => Tree::Leaf,
        [x] => {
            points.sort_by(|(a, _), (b, _)| a[0].total_cmp(&b[0]));
            Tree::Line { parameter: number(x)?, sorted: points.iter().map(|p| p.0[0]).collect() }
        }
        [x, y, ..] => Tree::Plane {
            parameters: [number(x)?, number(y)?],
            points: points.iter().map(|&(point, _)| point).collect(),
        },
    };
    let duration = state.points.iter().map(|(_, clip)| clip.duration()).fold(0.0, f32::max);
    let used = points.iter().map(|&(_, clip)| clip);
    let own_clocks = BTreeSet::from_iter(used.filter(|&clip| clips.list[clip].has_own_clock()));
    Ok(LinkedState {
        tree,
        own_clocks: own_clocks.into_iter().collect(),
        clips: points.iter().map(|&(_, clip)| clip).collect(),
        duration,
        period: duration.into(),
        speed: REQUIRE.positive(format_args!("the speed of state {name}"), state.speed)?,
        plays: state.plays.map_or(f64::INFINITY, f64::from),
    })
}

fn link_transition(
    transition: &Transition,
    states: &Names,
    parameters: &Parameters,
) -> Result<LinkedTransition, Diagnostic> {
    let Transition { from, to, conditions, options } = transition;
    let from = (*from != Lookup::Name(ANY.into())).then(|| find_state(states, from)).transpose()?;
    let to = find_state(states, to)?;
    let label = format!("{} -> {}", from.map_or(ANY, |from| states.get(from)), states.get(to));
    for (what, seconds) in [("duration", options.duration), ("exit time", options.exit_time)] {
        REQUIRE.not_negative(format_args!("the {what} of {}", quoted(&label)), seconds)?;
    }
    let tests = conditions.iter().map(|condition| condition.link(parameters));
    let tests = tests.collect::<Result<_, _>>().map_err(|error| error.with_definition(&label))?;
    Ok(LinkedTransition { from, to, tests, options: *options })
}
