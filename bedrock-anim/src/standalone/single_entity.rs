//! What every player that works without a pack shares.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics};
use glam::Affine3;
use molang::time::Seconds;
use molang::{Compiler, Host, Lanes, SavedState, Slot, State};

use super::sample::Sample;
use crate::clip::Clip;
use crate::codes::NOT_RESTORED;
use crate::diagnose;
use crate::effect::Effect;
use crate::geometry::Geometry;
use crate::link::{BoundSkeleton, Library, Linker};
use crate::play::{EffectQueue, UpdateContext};
use crate::pose::{Pose, Scratch};

/// The lane of a lone entity.
pub(super) const LANE: Lanes = Lanes::first(1);

/// One entity's skeleton, Molang state, life time and latest pose. A player adds what plays.
#[derive(Clone, Debug)]
pub struct SingleEntity {
    library: Library,
    skeleton: BoundSkeleton,
    diagnostics: Arc<Diagnostics>,
    /// Its Molang state.
    pub state: State,
    life_time_slot: Slot,
    /// `None` before it first advances.
    life_time: Option<Seconds>,
    scratch: Scratch,
    effects: EffectQueue,
    pose: Pose,
    matrices: Vec<Affine3>,
}

/// The Molang state and life time of a [`SingleEntity`].
#[derive(Clone, Debug, PartialEq)]
pub struct SavedEntity {
    molang: SavedState,
    life_time: Option<Seconds>,
    emitter_count: u32,
}

impl SingleEntity {
    /// An entity at rest, and what `link` compiles for it.
    pub fn new<T>(
        compiler: Compiler,
        geometry: &Geometry,
        link: impl FnOnce(&mut Linker<'_>) -> Result<T, Diagnostic>,
    ) -> Result<(Self, T), Diagnostic> {
        let library = Library::new(compiler)?;
        let skeleton = library.bind_all(geometry);
        let mut linker = library.linker(std::slice::from_ref(&skeleton));
        let life_time_slot = linker.slot("query.life_time")?;
        let linked = link(&mut linker)?;
        let diagnostics = Arc::new(linker.finish());
        let pose = library.rest_pose(&skeleton);
        let entity = Self {
            state: library.state(),
            matrices: skeleton.model_matrices(&pose),
            library,
            skeleton,
            diagnostics,
            life_time_slot,
            life_time: None,
            scratch: Scratch::default(),
            effects: EffectQueue::default(),
            pose,
        };
        Ok((entity, linked))
    }

    /// Compiles more while it plays. Its diagnostics become those of `link`.
    pub fn link<T>(
        &mut self,
        link: impl FnOnce(&mut Linker<'_>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let mut linker = self.library.linker(std::slice::from_ref(&self.skeleton));
        let linked = link(&mut linker)?;
        self.diagnostics = Arc::new(linker.finish());
        Ok(linked)
    }

    /// Moves another geometry from now on. Until the next update, that is at rest.
    pub fn set_geometry(&mut self, geometry: &Geometry) {
        self.skeleton = self.library.bind_all(geometry);
        self.pose = self.library.rest_pose(&self.skeleton);
        self.matrices = self.skeleton.model_matrices(&self.pose);
    }

    /// Its Molang state and life time.
    pub fn save(&self) -> SavedEntity {
        let emitter_count = self.effects.emitter_count(0);
        SavedEntity { molang: self.state.save(), life_time: self.life_time, emitter_count }
    }

    /// Goes on from a saved entity, and reports the values that it cannot hold.
    pub fn restore(&mut self, saved: &SavedEntity) -> Diagnostics {
        self.life_time = saved.life_time;
        self.effects.set_emitter_count(0, saved.emitter_count);
        self.effects.clear();
        let errors = self.state.restore(&saved.molang);
        errors.iter().map(|error| diagnose::error(NOT_RESTORED, error)).collect()
    }

    /// The library that it plays from.
    pub fn library(&self) -> &Library {
        &self.library
    }

    /// The skeleton that it poses.
    pub fn skeleton(&self) -> &BoundSkeleton {
        &self.skeleton
    }

    /// What linking found.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.diagnostics
    }

    /// What it and its clones have met while playing.
    pub fn warnings(&self) -> Diagnostics {
        // Only a new state knows the clips that a clone has added.
        let state = self.library.state();
        let of_molang = state.warnings().map(|warning| crate::diagnose::warning(warning, []));
        of_molang.chain(self.library.warnings()).collect()
    }

    /// Makes room for so many fades within one another, so that no update allocates.
    pub fn reserve(&mut self, nested_fades: usize) {
        self.scratch.reserve(&self.library, nested_fades);
    }

    /// An update by its own clock, in which `play` stacks clips on the rest pose. No time passes in
    /// the first, or for a `dt` that is negative or not finite.
    #[inline]
    pub fn advance(
        &mut self,
        dt: Seconds,
        host: &dyn Host,
        play: impl FnOnce(&mut UpdateContext<'_>, &BoundSkeleton, &mut Pose),
    ) {
        let dt = if self.life_time.is_some() { dt.or_zero() } else { Seconds::ZERO };
        let life_time = *self.life_time.insert(self.life_time.unwrap_or_default() + dt);
        self.update(life_time.as_f32(), dt, host, play);
    }

    /// An update at a life time that the caller keeps.
    #[inline]
    pub fn update(
        &mut self,
        life_time: f32,
        dt: Seconds,
        host: &dyn Host,
        play: impl FnOnce(&mut UpdateContext<'_>, &BoundSkeleton, &mut Pose),
    ) {
        self.pose_only(life_time, dt, host, play);
        self.skeleton.write_model_matrices(&self.pose, &mut self.scratch, &mut self.matrices);
    }

    /// As [`update`](Self::update), for a caller that needs no matrices.
    #[inline]
    pub fn pose_only(
        &mut self,
        life_time: f32,
        dt: Seconds,
        host: &dyn Host,
        play: impl FnOnce(&mut UpdateContext<'_>, &BoundSkeleton, &mut Pose),
    ) -> &Pose {
        self.state.write_own_column(self.life_time_slot, &[life_time]);
        self.pose.reset(&self.skeleton);
        self.effects.clear();
        self.state.with_allowance(|state| {
            let mut context =
                UpdateContext::new(&self.library, state, &mut self.scratch, &mut self.effects)
                    .with_host(host)
                    .with_dt([dt]);
            play(&mut context, &self.skeleton, &mut self.pose);
        });
        &self.pose
    }

    /// The effects of the last update, in firing order.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = &Effect> + Clone {
        self.effects.fired().iter().map(|fired| self.library.effect(fired.effect))
    }

    /// The same, with their emitters and variables.
    pub fn effect_queue(&self) -> &EffectQueue {
        &self.effects
    }

    /// The pose of the last update.
    pub fn sample(&self) -> Sample<'_> {
        Sample::new(&self.skeleton, &self.pose, &self.matrices)
    }
}

/// A root at the origin for each bone that the clips name.
pub(super) fn bare_geometry<'c>(
    clips: impl Iterator<Item = &'c Clip>,
) -> Result<Geometry, Diagnostic> {
    Geometry::from_bone_names(clips.flat_map(Clip::bones).map(|bone| bone.name()))
}
