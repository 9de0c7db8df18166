//! One controller for one entity, with all that it needs to run.

use std::fmt;
use std::sync::Arc;

use bedrock_anim::codes::UNKNOWN_NAME;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::{SavedEntity, SingleEntity};
use bedrock_anim::{Clip, Effect, Emitter, Sample};
use bedrock_json::{Diagnostic, Diagnostics, NameMap};
use molang::time::Seconds;
use molang::{Compiler, Host, Lanes, Value};

use crate::machine::{
    Animation, Controller, Entry, Player, Playlist, SavedPlayer, State, TakenTransition,
    TransitionLimit,
};
use crate::runtime::{RuntimeAnimation, RuntimeControllers, RuntimeScope, SavedRuntime};

/// Runs one controller for one entity. It starts from [`Runner::builder`].
///
/// Clones share what was compiled, so make one runner and clone it for each entity. A clone has the
/// same random numbers until its [Molang state](Self::molang_mut) is seeded.
#[derive(Clone)]
pub struct Runner {
    compiled: Arc<Compiled>,
    player: Player,
    runtime: RuntimeControllers,
    entity: SingleEntity,
}

/// All that a [`Runner`] is doing, by name: its states, fades, clocks and Molang state.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedRunner {
    entity: SavedEntity,
    player: SavedPlayer,
    runtime: SavedRuntime,
}

struct Compiled {
    controller: Controller,
    playlist: Playlist,
    names: Names,
}

/// What the names in its states, and in its runtime animations, mean.
pub(super) struct Names {
    pub animations: NameMap<Animation>,
    pub aliases: NameMap<String>,
}

impl Names {
    fn full_name(&self, short: &str) -> Option<&str> {
        self.aliases.get(short).map(String::as_str)
    }

    fn clip(&self, name: &str) -> Result<&Clip, Diagnostic> {
        match self.animations.get(name) {
            Some(Animation::Clip(clip)) => Ok(clip),
            _ => Err(Diagnostic::not_found(UNKNOWN_NAME, "clip", name, self.animations.names())),
        }
    }
}

impl Compiled {
    fn with_scope<T>(&self, entity: &SingleEntity, work: impl FnOnce(RuntimeScope<'_>) -> T) -> T {
        work(RuntimeScope {
            library: entity.library(),
            skeletons: std::slice::from_ref(entity.skeleton()),
            playlist: &self.playlist,
            full_name: &|short| self.names.full_name(short),
            clip: &|name| self.names.clip(name),
        })
    }
}

impl Runner {
    pub(super) fn link(
        controller: &Controller,
        geometry: &Geometry,
        compiler: Compiler,
        names: Names,
    ) -> Result<Self, Diagnostic> {
        let root = Entry::new(controller.name(), controller.place().clone());
        // The first name asked for is the root's, which `names` need not know.
        let mut first = Some(Animation::Controller(controller.clone()));
        let resolve =
            |name: &str| names.animations.get(names.full_name(name).unwrap_or(name)).cloned();
        let (mut entity, playlist) = SingleEntity::new(compiler, geometry, |linker| {
            Playlist::link(&[root], linker, |name| first.take().or_else(|| resolve(name)))
        })?;
        if let Some(error) = entity.diagnostics().errors().next() {
            return Err(error.clone());
        }
        entity.reserve(playlist.nested_fades());
        Ok(Self {
            player: Player::new(&playlist),
            runtime: RuntimeControllers::default(),
            entity,
            compiled: Arc::new(Compiled { controller: controller.clone(), playlist, names }),
        })
    }

    /// What building it found: names that do not resolve, and bones that the geometry lacks.
    pub fn diagnostics(&self) -> &Diagnostics {
        self.entity.diagnostics()
    }

    /// What it and its clones have met while playing, such as an unknown query or a limit on one
    /// update. Each also goes to `log`, once.
    pub fn warnings(&self) -> Diagnostics {
        self.entity.warnings()
    }

    /// The Molang state, to read variables and the warnings of its scripts from.
    pub fn molang(&self) -> &molang::State {
        &self.entity.state
    }

    /// The Molang state, to set queries and variables in, or to seed.
    pub fn molang_mut(&mut self) -> &mut molang::State {
        &mut self.entity.state
    }

    /// Sets how many transitions each controller may take in one update.
    pub fn set_transition_limit(&mut self, limit: TransitionLimit) {
        self.player.set_transition_limit(Lanes::first(1), limit);
    }

    /// Moves another geometry from now on, such as a skin. Clips find its bones by name, and skip
    /// those that it lacks. Nothing is compiled again, and states, clocks and variables go on.
    pub fn set_geometry(&mut self, geometry: &Geometry) {
        self.entity.set_geometry(geometry);
    }

    /// Plays one of its clips on top of its controller, or in place of one, as a server asks. The
    /// clip's clocks read 0 in the next update.
    ///
    /// # Errors
    /// If there is no such clip, the stop expression does not compile, or a field is out of range.
    /// Then nothing changes.
    pub fn play_animation(&mut self, animation: &RuntimeAnimation) -> Result<(), Diagnostic> {
        self.compiled.with_scope(&self.entity, |scope| self.runtime.play(animation, scope))?;
        self.entity.reserve(1);
        Ok(())
    }

    /// Lets `dt` seconds pass, and gives the pose. `query.life_time` reads their sum. No time passes
    /// in the first update, or for a `dt` that is negative or not finite.
    pub fn update(&mut self, dt: impl Into<Seconds>) -> Sample<'_> {
        self.update_with(dt, &())
    }

    /// As [`update`](Self::update), with a host to answer the queries that are functions, such as
    /// those of a `bedrock-query-api` registry.
    pub fn update_with(&mut self, dt: impl Into<Seconds>, host: &dyn Host) -> Sample<'_> {
        self.step(dt.into(), host);
        self.sample()
    }

    fn step(&mut self, dt: Seconds, host: &dyn Host) {
        let (playlist, lanes) = (&self.compiled.playlist, Lanes::first(1));
        self.entity.advance(dt, host, |context, skeleton, pose| {
            self.runtime.announce(playlist, &mut self.player, 0);
            self.player.advance(playlist, lanes, context);
            self.runtime.release(&mut self.player, 0);
            let is_active = self.runtime.is_active();
            if is_active {
                self.runtime.advance(playlist, self.player.transition_limit(0), context);
            }
            self.player.pose(playlist, skeleton, lanes, context, pose);
            if is_active {
                self.runtime.pose(playlist, skeleton, context, pose);
            }
        });
    }

    /// All that it is doing, to [`restore`](Self::restore) here or in another runner.
    pub fn save(&self) -> SavedRunner {
        SavedRunner {
            entity: self.entity.save(),
            player: self.player.save(&self.compiled.playlist, 0),
            runtime: self.runtime.save(),
        }
    }

    /// Goes on from a saved state in its next update. It gives a warning for each part of that which
    /// it lacks, and that part starts afresh.
    pub fn restore(&mut self, saved: &SavedRunner) -> Diagnostics {
        let mut losses = self.entity.restore(&saved.entity);
        losses.extend(self.player.restore(&self.compiled.playlist, 0, &saved.player));
        let restore = |scope: RuntimeScope<'_>| RuntimeControllers::restored(&saved.runtime, scope);
        let (runtime, lost) = self.compiled.with_scope(&self.entity, restore);
        self.runtime = runtime;
        losses.extend(lost);
        losses
    }

    /// The pose and matrices of the last update; before the first, those at rest.
    pub fn sample(&self) -> Sample<'_> {
        self.entity.sample()
    }

    /// The state that the controller is in: the destination, during a fade.
    pub fn current_state(&self) -> &State {
        let controller = &self.compiled.controller;
        let initial = &controller.states()[controller.initial_state()];
        self.states().next().map_or(initial, |(_, state)| state)
    }

    /// The controller and those running within it, each with its current state. There are none
    /// before the first update.
    pub fn states(&self) -> impl Iterator<Item = (&Controller, &State)> {
        self.player.states(&self.compiled.playlist, 0).into_iter()
    }

    /// Says whether to keep the transitions that each update takes. At first it does not.
    pub fn record_transitions(&mut self, records: bool) {
        self.player.record_transitions(records);
    }

    /// The transitions of the last update in order, with each step of a chain, if they are
    /// [recorded](Self::record_transitions).
    pub fn taken_transitions(&self) -> &[TakenTransition] {
        self.player.taken_transitions()
    }

    /// The effects of the last update, in firing order.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = &Effect> {
        self.entity.effects()
    }

    /// The controllers of its [runtime animations](Self::play_animation), each with its state.
    pub fn runtime_states(&self) -> impl Iterator<Item = (&str, &str)> {
        self.runtime.states()
    }

    /// The particle effects of the last update. Each comes with the emitter that it starts, and with the
    /// variables that its `pre_effect_script` assigned.
    pub fn particles(
        &self,
    ) -> impl Iterator<Item = (&Effect, Emitter, impl Iterator<Item = (&str, Value<'_>)>)> {
        let queue = self.entity.effect_queue();
        self.effects().zip(queue.fired()).filter_map(|(effect, &fired)| {
            Some((effect, fired.emitter?, queue.variables(fired, effect)))
        })
    }

    /// The emitters whose states were left in the last update, in rising order.
    pub fn stopped_emitters(&self) -> impl Iterator<Item = Emitter> {
        self.entity.effect_queue().stopped().map(|(_, emitter)| emitter)
    }
}

impl fmt::Debug for Runner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("controller", &self.compiled.controller.name())
            .field("state", &self.current_state().name())
            .finish_non_exhaustive()
    }
}
