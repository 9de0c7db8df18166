//! One controller for one entity, with all that it needs to run.

use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::Affine3;
use bedrock_anim::{Effect, Fired, Library, Linker, Pose, Sample, Scratch, SkeletonId, Stage};
use bedrock_json::{Diagnostic, Diagnostics};
use molang::lanes::Lanes;
use molang::{Compiler, Slot};

use crate::{Animation, Controller, Entry, Player, Playlist, State, TransitionLimit};

/// Runs one controller for one entity. To share compiled clips among many, or to answer Molang's
/// calls, use a [`Playlist`] and [`Player`]s.
#[derive(Debug)]
pub struct Runner {
    controller: Controller,
    library: Library,
    playlist: Playlist,
    diagnostics: Diagnostics,
    player: Player,
    molang: molang::State,
    life_time_slot: Slot,
    /// `None` before the first update.
    life_time: Option<f32>,
    scratch: Scratch,
    fired: Vec<Fired>,
    pose: Pose,
    matrices: Vec<Affine3>,
}

impl Runner {
    /// For a controller that moves a geometry. `resolve` says what each name in its states means.
    ///
    /// # Errors
    /// If a controller plays itself, or passes a limit. A name that does not resolve is only a
    /// warning, in [`diagnostics`](Self::diagnostics).
    pub fn new(
        controller: &Controller,
        geometry: &Geometry,
        mut resolve: impl FnMut(&str) -> Option<Animation>,
    ) -> Result<Self, Diagnostic> {
        let mut linker = Linker::new(Compiler::new(), std::slice::from_ref(geometry))?;
        let root = Entry::new(controller.name(), controller.place().clone());
        // The first name asked for is the root's, which `resolve` need not know.
        let mut first = Some(Animation::Controller(controller.clone()));
        let playlist =
            Playlist::link(&[root], &mut linker, |name| first.take().or_else(|| resolve(name)))?;
        let life_time_slot = linker.slot("query.life_time")?;
        let (library, diagnostics) = linker.finish();
        if let Some(error) = diagnostics.errors().next() {
            return Err(error.clone());
        }
        let mut scratch = Scratch::default();
        scratch.reserve(&library, playlist.nested_fades());
        let pose = library.rest_pose(SkeletonId::FIRST);
        Ok(Self {
            controller: controller.clone(),
            player: Player::new(&playlist),
            molang: library.state().clone(),
            matrices: library.skeleton(SkeletonId::FIRST).model_matrices(&pose),
            life_time: None,
            fired: Vec::new(),
            library,
            playlist,
            diagnostics,
            life_time_slot,
            scratch,
            pose,
        })
    }

    /// For the state machine alone: its transitions, scripts and effects. Its states play nothing.
    pub fn without_animations(controller: &Controller) -> Result<Self, Diagnostic> {
        Self::new(controller, &Geometry::from_bone_names([])?, |_| None)
    }

    /// The warnings about what it plays.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// The Molang state, to set queries and read variables in.
    pub fn molang(&mut self) -> &mut molang::State {
        &mut self.molang
    }

    /// Sets how many transitions each controller may take in one update.
    pub fn set_transition_limit(&mut self, limit: TransitionLimit) {
        self.player.set_transition_limit(Lanes::first(1), limit);
    }

    /// Lets `dt` seconds pass, and gives the pose. `query.life_time` reads their sum. No time passes
    /// in the first update, or for a `dt` that is negative or not finite.
    pub fn update(&mut self, dt: f32) -> Sample<'_> {
        let (lanes, skeleton) = (Lanes::first(1), self.library.skeleton(SkeletonId::FIRST));
        self.fired.clear();
        let stage =
            &mut Stage::new(&self.library, &mut self.molang, &mut self.scratch, &mut self.fired)
                .with_dt([self.life_time.map_or(0.0, |_| dt)]);
        let life_time = (self.life_time.unwrap_or(0.0) + stage.dt()[0]).min(f32::MAX);
        self.life_time = Some(life_time);
        stage.state().write_column(self.life_time_slot, &[life_time]);
        self.player.advance(&self.playlist, lanes, stage);
        self.pose.reset(skeleton);
        self.player.pose(&self.playlist, SkeletonId::FIRST, lanes, stage, &mut self.pose);
        stage.matrices(SkeletonId::FIRST, &self.pose, lanes, &mut self.matrices);
        Sample::new(skeleton, &self.pose, &self.matrices)
    }

    /// The state that the controller is in: the destination, during a fade.
    pub fn current_state(&self) -> &State {
        let initial = &self.controller.states()[self.controller.initial_state()];
        self.states().first().map_or(initial, |&(_, state)| state)
    }

    /// The controller and those running within it, each with its current state.
    pub fn states(&self) -> Vec<(&Controller, &State)> {
        self.player.states(&self.playlist, 0)
    }

    /// The effects of the last update, in firing order.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = &Effect> {
        self.fired.iter().map(|fired| &self.library.effects()[fired.effect.index()])
    }
}
