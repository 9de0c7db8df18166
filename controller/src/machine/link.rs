//! Resolves the names of an entry list, and compiles all that it can reach.

use std::ops::Add;
use std::sync::Arc;

use bedrock_anim::EffectKind;
use bedrock_anim::internal::{CompiledClip, CompiledScript, CompiledValue, Linker, UpdateContext};
use bedrock_json::{Diagnostic, Place, quoted};
use molang::{Lanes, Part, Program, Slot};
use rustc_hash::FxHashMap;

use super::definition::{Animation, Controller, Entry, State};
use crate::codes;

/// How deep controllers may play one another.
const MAX_NESTING: usize = 64;
/// The most clips, controllers and state variables that one entity may be playing at once.
const MAX_PLAYING: usize = 16_384;

/// A list of entries, with all the clips and controllers that it can reach, compiled. It never
/// changes; a [`Player`](super::Player) holds what an entity is doing with it.
#[derive(Debug)]
pub struct Playlist {
    pub(super) root: List,
    pub(super) controllers: Vec<LinkedController>,
    pub(super) slots: StateQuerySlots,
    /// Whether any Molang reads one of `slots`.
    pub(super) reads_state_queries: bool,
    /// Whether a new player takes only one transition an update, as the game's rules have it.
    pub(super) is_stepwise: bool,
    /// Whether any state starts a particle effect.
    pub(super) has_emitters: bool,
}

/// The queries about the state that holds an expression.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StateQuerySlots {
    pub state_time: Slot,
    pub all_finished: Slot,
    pub any_finished: Slot,
}

/// A size, or a position, in a player's three arrays.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    pub clips: usize,
    pub controllers: usize,
    pub values: usize,
}

#[derive(Debug, Default)]
pub(super) struct List {
    pub items: Vec<Item>,
    pub extent: Extent,
    /// Whether its weights or clips read the queries about the state that holds them.
    pub reads_state_queries: bool,
    /// The most controllers that lie within one another here, and the most of those that fade.
    nesting: usize,
    fades: usize,
}

#[derive(Debug)]
pub(super) struct Item {
    pub weight: CompiledValue,
    pub source: Source,
    /// Whether it is a clip that never looks at its time, and so needs no clock.
    pub is_timeless: bool,
    /// Where its clocks are, from the start of the list's.
    pub at: Extent,
}

#[derive(Debug)]
pub(super) enum Source {
    Clip(CompiledClip),
    Controller(usize),
}

/// In a player, a controller has its own slot, then a bank of slots for whichever state is current.
/// If it can fade, a second bank follows for the state being left.
#[derive(Debug)]
pub(super) struct LinkedController {
    pub definition: Controller,
    pub states: Vec<LinkedState>,
    pub bank: Extent,
    can_fade: bool,
    nesting: usize,
    fades: usize,
}

#[derive(Debug)]
pub(super) struct LinkedState {
    pub list: List,
    /// Outputs the position, from 1, of the transition to take.
    pub choice: Option<Program>,
    pub on_entry: Vec<CompiledScript>,
    pub on_exit: CompiledScript,
    /// Their values are the first of the state's bank.
    pub variables: Vec<LinkedVariable>,
    /// Whether its variables, transitions or scripts read the queries about it.
    pub reads_state_queries: bool,
}

#[derive(Debug)]
pub(super) struct LinkedVariable {
    pub slot: Slot,
    /// Keeps what the variable holds outside the state.
    pub outer: Slot,
    pub input: CompiledValue,
}

struct Resolver<'a, 'l> {
    linker: &'a mut Linker<'l>,
    resolve: &'a mut dyn FnMut(&Entry) -> Result<Animation, Option<Diagnostic>>,
    slots: StateQuerySlots,
    controllers: Vec<LinkedController>,
    /// By the address of the definition. The definition is kept so that the address stays its own.
    seen: FxHashMap<usize, (Controller, Progress)>,
    depth: usize,
}

#[derive(Clone, Copy)]
enum Progress {
    Open,
    Linked(usize),
    Broken,
}

impl Playlist {
    /// Compiles `entries`, asking `resolve` what each name means, here and within controllers.
    ///
    /// What does not resolve, plays itself or passes a limit is reported to the linker and left out.
    /// It fails only if the list itself is too large.
    pub fn link(
        entries: &[Entry],
        linker: &mut Linker<'_>,
        mut resolve: impl FnMut(&str) -> Option<Animation>,
    ) -> Result<Self, Diagnostic> {
        Self::link_with(entries, linker, |entry| {
            resolve(entry.name()).ok_or_else(|| {
                let message =
                    format!("{} is neither a clip nor a controller", quoted(entry.name()));
                Some(entry.place().diagnostic(codes::UNKNOWN_ANIMATION, message))
            })
        })
    }

    /// As [`link`](Self::link), for a caller that words the diagnostic about a missing name itself, or
    /// has reported it already.
    pub fn link_with(
        entries: &[Entry],
        linker: &mut Linker<'_>,
        mut resolve: impl FnMut(&Entry) -> Result<Animation, Option<Diagnostic>>,
    ) -> Result<Self, Diagnostic> {
        let slots = StateQuerySlots {
            state_time: linker.slot("query.state_time")?,
            all_finished: linker.slot("query.all_animations_finished")?,
            any_finished: linker.slot("query.any_animation_finished")?,
        };
        let is_stepwise = linker.compiler().environment().rules().is_bedrock();
        let mut resolver = Resolver {
            linker,
            resolve: &mut resolve,
            slots,
            controllers: Vec::new(),
            seen: FxHashMap::default(),
            depth: 0,
        };
        let root = resolver.list(entries, Extent::default(), None)?;
        let mut states = resolver.controllers.iter().flat_map(|slot| &slot.states);
        let reads_state_queries = root.reads_state_queries
            || states.any(|state| state.reads_state_queries || state.list.reads_state_queries);
        let definitions = resolver.controllers.iter().flat_map(|linked| linked.definition.states());
        let has_emitters = (definitions.flat_map(State::effects))
            .any(|effect| effect.kind() == EffectKind::Particle);
        Ok(Self {
            root,
            has_emitters,
            controllers: resolver.controllers,
            slots,
            reads_state_queries,
            is_stepwise,
        })
    }

    /// How deep fades can nest, for `Scratch::reserve`.
    pub fn nested_fades(&self) -> usize {
        self.root.fades
    }

    /// Whether it has only [timeless](CompiledClip::is_timeless) clips, and nothing asks if they have ended.
    pub fn is_timeless(&self) -> bool {
        !self.reads_state_queries && self.root.items.iter().all(|item| item.is_timeless)
    }

    /// Every clip that it can reach, as often as it is named.
    pub fn clips(&self) -> impl Iterator<Item = &CompiledClip> + Clone {
        let states = self.controllers.iter().flat_map(|controller| &controller.states);
        let lists = [&self.root].into_iter().chain(states.map(|state| &state.list));
        lists.flat_map(|list| &list.items).filter_map(|item| match &item.source {
            Source::Clip(clip) => Some(clip),
            Source::Controller(_) => None,
        })
    }

    pub(crate) fn slots(&self) -> StateQuerySlots {
        self.slots
    }

    /// Every controller that it can reach.
    pub fn controllers(&self) -> impl ExactSizeIterator<Item = &Controller> {
        self.controllers.iter().map(|slot| &slot.definition)
    }
}

impl Resolver<'_, '_> {
    /// `extent` is what lies before the entries' clocks.
    fn list(
        &mut self,
        entries: &[Entry],
        extent: Extent,
        parent: Option<&Controller>,
    ) -> Result<List, Diagnostic> {
        let mut list = List { extent, ..List::default() };
        for entry in entries {
            let source = match (self.resolve)(entry) {
                Ok(Animation::Clip(clip)) => Source::Clip(self.linker.clip(&clip)?),
                Ok(Animation::Controller(controller)) => {
                    match self.nested(&controller, entry.place())? {
                        Some(index) => Source::Controller(index),
                        None => continue,
                    }
                }
                Err(diagnostic) => {
                    if let Some(mut diagnostic) = diagnostic {
                        if let Some(parent) = parent {
                            diagnostic = diagnostic.with_definition(parent.name());
                        }
                        self.linker.report(diagnostic);
                    }
                    continue;
                }
            };
            let weight = entry
                .weight()
                .map_or(Ok(CompiledValue::Constant(1.0)), |weight| self.linker.value(weight))?;
            self.add(&mut list, weight, source);
            let Extent { clips, controllers, values } = list.extent;
            if clips + controllers + values > MAX_PLAYING {
                return Err(limit(
                    entry.place(),
                    format!("more than {MAX_PLAYING} clips and controllers could play at once"),
                ));
            }
            if list.nesting + self.depth > MAX_NESTING {
                return Err(too_deep(entry.place()));
            }
        }
        Ok(list)
    }

    fn add(&self, list: &mut List, weight: CompiledValue, source: Source) {
        let size = match &source {
            Source::Clip(clip) => {
                list.reads_state_queries |=
                    self.slots.all().into_iter().any(|slot| clip.reads(slot));
                Extent { clips: 1, ..Extent::default() }
            }
            Source::Controller(index) => {
                let nested = &self.controllers[*index];
                list.nesting = list.nesting.max(nested.nesting);
                list.fades = list.fades.max(nested.fades);
                Extent::CONTROLLER
                    + nested.bank
                    + if nested.can_fade { nested.bank } else { Extent::default() }
            }
        };
        list.reads_state_queries |= self.slots.are_read(weight.program());

        let is_timeless = matches!(&source, Source::Clip(clip) if clip.is_timeless());
        list.items.push(Item { weight, source, is_timeless, at: list.extent });
        list.extent = list.extent + size;
    }

    /// `None` for a controller that is broken. An error is the fault of the list that names it.
    fn nested(
        &mut self,
        controller: &Controller,
        named_at: &Place,
    ) -> Result<Option<usize>, Diagnostic> {
        let address = Arc::as_ptr(&controller.0) as usize;
        match self.seen.get(&address) {
            Some((_, Progress::Linked(index))) => return Ok(Some(*index)),
            Some((_, Progress::Broken)) => return Ok(None),
            Some((_, Progress::Open)) => {
                let message = format!("{} is played from within itself", quoted(controller.name()));
                return Err(named_at.diagnostic(codes::CONTROLLER_CYCLE, message));
            }
            None if self.depth == MAX_NESTING => return Err(too_deep(named_at)),
            None => self.seen.insert(address, (controller.clone(), Progress::Open)),
        };
        self.depth += 1;
        let states =
            controller.states().iter().map(|state| self.state(state, controller)).collect();
        self.depth -= 1;
        let index = match states {
            Ok(states) => {
                self.controllers.push(LinkedController::new(controller, states));
                Some(self.controllers.len() - 1)
            }
            Err(error) => {
                self.linker.report(Diagnostic::with_definition(error, controller.name()));
                None
            }
        };
        self.seen.insert(
            address,
            (controller.clone(), index.map_or(Progress::Broken, Progress::Linked)),
        );
        Ok(index)
    }

    fn state(&mut self, state: &State, parent: &Controller) -> Result<LinkedState, Diagnostic> {
        let list = self.list(
            &state.entries,
            Extent { values: state.variables.len(), ..Extent::default() },
            Some(parent),
        )?;
        let linker = &mut *self.linker;
        let conditions: Vec<_> =
            state.transitions.iter().map(|transition| transition.condition.expression()).collect();
        let choice = (!conditions.is_empty())
            .then(|| linker.program(&[Part::FirstTrue(&conditions)], Some(&state.place)));
        let mut on_entry = vec![linker.script(&state.on_entry)?];
        for effect in &state.effects {
            on_entry.push(linker.effect(effect)?);
        }
        let variables = state.variables.iter().map(|variable| {
            let too_many = |error: molang::Error| limit(&state.place, error.message().into());
            let outer = linker.compiler().spare_slot().map_err(too_many)?;
            Ok(LinkedVariable {
                slot: linker.compiler().assigned_slot(&variable.name).map_err(too_many)?,
                outer,
                input: linker.value(&variable.input)?,
            })
        });
        let variables = variables.collect::<Result<Vec<_>, Diagnostic>>()?;
        let (choice, on_exit) = (choice.transpose()?, linker.script(&state.on_exit)?);
        let scripts = on_entry.iter().chain([&on_exit]).map(CompiledScript::program);
        let own = scripts
            .chain(variables.iter().map(|variable| variable.input.program()))
            .chain([choice.as_ref()]);
        let reads_state_queries = own.into_iter().any(|program| self.slots.are_read(program));
        Ok(LinkedState { list, choice, on_entry, on_exit, variables, reads_state_queries })
    }
}

fn limit(place: &Place, message: String) -> Diagnostic {
    place.diagnostic(bedrock_json::codes::LIMIT, message)
}

fn too_deep(place: &Place) -> Diagnostic {
    limit(place, format!("controllers are nested more than {MAX_NESTING} deep"))
}

impl LinkedController {
    fn new(definition: &Controller, states: Vec<LinkedState>) -> Self {
        let most =
            |of: fn(&List) -> usize| states.iter().map(|state| of(&state.list)).max().unwrap_or(0);
        let bank = Extent {
            clips: most(|list| list.extent.clips),
            controllers: most(|list| list.extent.controllers),
            values: most(|list| list.extent.values),
        };
        let can_fade = definition.states().iter().any(State::can_fade);
        let nesting = 1 + most(|list| list.nesting);
        let fades = usize::from(can_fade) + most(|list| list.fades);
        Self { definition: definition.clone(), states, bank, can_fade, nesting, fades }
    }
}

impl StateQuerySlots {
    pub fn all(self) -> [Slot; 3] {
        [self.state_time, self.all_finished, self.any_finished]
    }

    /// Sets the time in a state, and the lanes in which all of its entries have finished, and any.
    pub fn write<const N: usize>(
        self,
        time: &[f32; N],
        [all, any]: [Lanes; 2],
        context: &mut UpdateContext<'_, N>,
    ) {
        let state = context.state();
        state.write_own_column(self.state_time, time);
        for (slot, lanes) in [(self.all_finished, all), (self.any_finished, any)] {
            let mut flags = [0.0; N];
            lanes.assign(&mut flags, |_| 1.0);
            state.write_own_column(slot, &flags);
        }
    }

    fn are_read(self, by: Option<&Program>) -> bool {
        by.is_some_and(|program| self.all().into_iter().any(|slot| program.reads(slot)))
    }
}

impl Extent {
    pub const CONTROLLER: Self = Self { clips: 0, controllers: 1, values: 0 };
}

impl Add for Extent {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            clips: self.clips + other.clips,
            controllers: self.controllers + other.controllers,
            values: self.values + other.values,
        }
    }
}
