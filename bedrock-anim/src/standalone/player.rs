//! Playing one clip over time.

use bedrock_json::{Diagnostic, Diagnostics};
use molang::{Compiler, State};

use super::sample::Sample;
use super::single_entity::{LANE, SingleEntity, bare_geometry};
use crate::clip::{Clip, LoopMode};
use crate::effect::Effect;
use crate::geometry::Geometry;
use crate::link::{ClipId, Linker, SkeletonId};
use crate::play::{Playhead, Step};

/// Plays one clip for one entity, with its loop mode, delays, driven time, scripts and effects.
///
/// A clone shares the compiled clip, and has a clock and a Molang state of its own.
#[derive(Clone, Debug)]
pub struct ClipPlayer {
    entity: SingleEntity,
    clip: ClipId,
    loop_mode: LoopMode,
    playhead: Playhead,
}

impl ClipPlayer {
    /// For a clip on a geometry. It starts in the first update.
    ///
    /// # Errors
    /// If its Molang has more names than a [`Compiler`] can hold. A bone that the geometry lacks is
    /// only a warning, in [`diagnostics`](Self::diagnostics).
    pub fn new(clip: &Clip, geometry: &Geometry) -> Result<Self, Diagnostic> {
        Self::with_compiler(clip, geometry, Compiler::new())
    }

    /// For a clip alone: each bone that it names is a root at the origin.
    ///
    /// # Errors
    /// As for [`new`](Self::new) and [`Geometry::from_bone_names`].
    pub fn without_geometry(clip: &Clip) -> Result<Self, Diagnostic> {
        Self::new(clip, &bare_geometry([clip].into_iter())?)
    }

    /// As [`new`](Self::new), with the declarations of the host's own compiler.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_compiler(
        clip: &Clip,
        geometry: &Geometry,
        compiler: Compiler,
    ) -> Result<Self, Diagnostic> {
        let mut linker = Linker::new(compiler, std::slice::from_ref(geometry))?;
        Ok(Self {
            clip: linker.clip(clip)?,
            entity: SingleEntity::new(linker)?,
            loop_mode: clip.loop_mode(),
            playhead: Playhead::default(),
        })
    }

    /// The same, playing in this mode whatever the clip's file says.
    #[must_use]
    pub fn with_loop_mode(self, loop_mode: LoopMode) -> Self {
        Self { loop_mode, ..self }
    }

    /// What compiling found, such as bones that the geometry lacks.
    pub fn diagnostics(&self) -> &Diagnostics {
        self.entity.diagnostics()
    }

    /// The Molang state, to read variables and [warnings](State::warnings) from.
    pub fn molang(&self) -> &State {
        &self.entity.state
    }

    /// The Molang state, to [set](State::set) queries and variables in.
    pub fn molang_mut(&mut self) -> &mut State {
        &mut self.entity.state
    }

    /// Lets `dt` seconds pass, and gives the pose. `query.life_time` reads their sum. No time passes
    /// in the first update, or for a `dt` that is negative or not finite.
    ///
    /// The pose is at rest during a delay, and once a clip that plays once has ended.
    pub fn update(&mut self, dt: f32) -> Sample<'_> {
        self.entity.advance(dt, |context, pose| {
            let step = Step::new(*context.dt(), LANE).with_loop_mode(self.loop_mode);
            self.playhead.advance(self.clip, step, context);
            let (time, posing) = (self.playhead.time(), self.playhead.posing());
            context.apply(self.clip, SkeletonId::FIRST, time, &[1.0], posing, pose);
        });
        self.sample()
    }

    /// The pose of the last update, to be held beside its [`effects`](Self::effects).
    pub fn sample(&self) -> Sample<'_> {
        self.entity.sample()
    }

    /// The effects of the last update, in firing order. Beyond 4,096 they are dropped.
    pub fn effects(&self) -> impl ExactSizeIterator<Item = &Effect> + Clone {
        self.entity.effects()
    }

    /// The clip time, in seconds.
    pub fn time(&self) -> f32 {
        self.playhead.time()[0]
    }

    /// Whether the clip has reached its length at least once, in any loop mode.
    pub fn is_finished(&self) -> bool {
        self.playhead.finished().any()
    }

    /// Makes the next update start the clip over, at time 0. Variables and `query.life_time` go on.
    pub fn restart(&mut self) {
        self.playhead = Playhead::default();
    }
}
