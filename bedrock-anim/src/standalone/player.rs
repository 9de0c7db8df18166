//! Playing one clip over time.

use bedrock_json::{Diagnostic, Diagnostics, quoted};
use molang::time::Seconds;
use molang::{Compiler, Host, State};

use super::sample::Sample;
use super::single_entity::{LANE, SavedEntity, SingleEntity, bare_geometry};
use crate::clip::{Clip, LoopMode};
use crate::codes::NOT_RESTORED;
use crate::effect::Effect;
use crate::geometry::Geometry;
use crate::link::CompiledClip;
use crate::play::{Playhead, SavedPlayhead, Step};

/// Plays one clip for one entity, with its loop mode, delays, driven time, scripts and effects.
///
/// A clone shares the compiled clip, and has a clock and a Molang state of its own.
#[derive(Clone, Debug)]
pub struct ClipPlayer {
    entity: SingleEntity,
    clip: CompiledClip,
    loop_mode: LoopMode,
    playhead: Playhead,
}

/// All that a [`ClipPlayer`] is doing, by name.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedClipPlayer {
    entity: SavedEntity,
    clip: Box<str>,
    playhead: SavedPlayhead,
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
        let loop_mode = clip.loop_mode();
        let (entity, clip) = SingleEntity::new(compiler, geometry, |linker| linker.clip(clip))?;
        Ok(Self { entity, clip, loop_mode, playhead: Playhead::default() })
    }

    /// The same, playing in this mode whatever the clip's file says.
    #[must_use]
    pub fn with_loop_mode(self, loop_mode: LoopMode) -> Self {
        Self { loop_mode, ..self }
    }

    /// Makes the next update start another clip, in its own loop mode. Variables and
    /// `query.life_time` go on. A clip is compiled once, however many clones play it.
    ///
    /// # Errors
    /// As for [`new`](Self::new). The present clip then plays on.
    pub fn play(&mut self, clip: &Clip) -> Result<(), Diagnostic> {
        self.clip = self.entity.link(|linker| linker.clip(clip))?;
        self.loop_mode = clip.loop_mode();
        self.restart();
        Ok(())
    }

    /// Moves another geometry from now on, such as a skin. Clips find its bones by name, and skip
    /// those that it lacks. Nothing is compiled again, and clocks and variables go on.
    pub fn set_geometry(&mut self, geometry: &Geometry) {
        self.entity.set_geometry(geometry);
    }

    /// What compiling found, such as bones that the geometry lacks.
    pub fn diagnostics(&self) -> &Diagnostics {
        self.entity.diagnostics()
    }

    /// What it and its clones have met while playing, such as an unknown query or a limit on one
    /// update. Each also goes to `log`, once.
    pub fn warnings(&self) -> Diagnostics {
        self.entity.warnings()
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
    pub fn update(&mut self, dt: impl Into<Seconds>) -> Sample<'_> {
        self.update_with(dt, &())
    }

    /// As [`update`](Self::update), with a host to answer the queries that are functions.
    pub fn update_with(&mut self, dt: impl Into<Seconds>, host: &dyn Host) -> Sample<'_> {
        self.step(dt.into(), host);
        self.sample()
    }

    fn step(&mut self, dt: Seconds, host: &dyn Host) {
        self.entity.advance(dt, host, |context, skeleton, pose| {
            let step = Step::new(*context.dt(), LANE).with_loop_mode(self.loop_mode);
            self.playhead.advance(&self.clip, step, context);
            let (time, posing) = (self.playhead.time(), self.playhead.posing());
            context.apply(&self.clip, skeleton, time, &[1.0], posing, pose);
        });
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

    /// All that it is doing, to [`restore`](Self::restore) here or in another player.
    pub fn save(&self) -> SavedClipPlayer {
        SavedClipPlayer {
            entity: self.entity.save(),
            clip: self.clip.definition().name().into(),
            playhead: self.playhead.save(0),
        }
    }

    /// Goes on from a saved state in its next update. It gives a warning for each part of that which
    /// it lacks, and that part starts afresh.
    pub fn restore(&mut self, saved: &SavedClipPlayer) -> Diagnostics {
        let mut losses = self.entity.restore(&saved.entity);
        if self.clip.definition().name().eq_ignore_ascii_case(&saved.clip) {
            self.playhead.restore(0, &saved.playhead);
        } else {
            self.restart();
            losses.push(Diagnostic::new(
                NOT_RESTORED,
                format!("{} is no longer played here", quoted(&saved.clip)),
            ));
        }
        losses
    }

    /// Makes the next update start the clip over, at time 0. Variables and `query.life_time` go on.
    pub fn restart(&mut self) {
        self.playhead = Playhead::default();
    }
}
