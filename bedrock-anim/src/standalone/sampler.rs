//! Sampling clips at any time.

use bedrock_json::{Diagnostic, Diagnostics, NameMap};
use molang::time::Seconds;
use molang::{Compiler, Host, State};

use super::clocks::{Clocks, Laps};
use super::sample::Sample;
use super::single_entity::{LANE, SingleEntity, bare_geometry};
use crate::clip::Clip;
use crate::geometry::Geometry;
use crate::link::CompiledClip;
use crate::pose::BonePose;

/// Stacks clips at any time that it is given, as Blockbench's preview does. It has no clock,
/// unless it is [given them](Self::with_clocks), and fires no effect; a [`ClipPlayer`](crate::ClipPlayer) does.
///
/// A clone shares the compiled clips, and has a Molang state of its own.
#[derive(Clone, Debug)]
pub struct Sampler {
    entity: SingleEntity,
    clips: Vec<CompiledClip>,
    clocks: Option<Clocks>,
}

impl Sampler {
    /// For clips on a geometry, the first at the bottom of the stack. With no clip it gives the
    /// rest pose.
    ///
    /// # Errors
    /// If their Molang has more names than a [`Compiler`] can hold. A bone that the geometry lacks
    /// is only a warning, in [`diagnostics`](Self::diagnostics).
    pub fn new<'c>(
        clips: impl IntoIterator<Item = &'c Clip>,
        geometry: &Geometry,
    ) -> Result<Self, Diagnostic> {
        Self::with_compiler(clips, geometry, Compiler::new())
    }

    /// For clips alone: each bone that they name is a root at the origin.
    ///
    /// # Errors
    /// As for [`new`](Self::new) and [`Geometry::from_bone_names`].
    pub fn without_geometry<'c>(
        clips: impl IntoIterator<Item = &'c Clip>,
    ) -> Result<Self, Diagnostic> {
        let clips = Vec::from_iter(clips);
        let geometry = bare_geometry(clips.iter().copied())?;
        Self::new(clips, &geometry)
    }

    /// As [`new`](Self::new), with the declarations of the host's own compiler.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_compiler<'c>(
        clips: impl IntoIterator<Item = &'c Clip>,
        geometry: &Geometry,
        compiler: Compiler,
    ) -> Result<Self, Diagnostic> {
        let (entity, clips) = SingleEntity::new(compiler, geometry, |linker| {
            clips.into_iter().map(|clip| linker.clip(clip)).collect()
        })?;
        Ok(Self { entity, clips, clocks: None })
    }

    /// The same, taking each time as the seconds since the clips started, which `query.life_time` reads.
    /// Each clip then follows its own clock, as in a picture of it.
    ///
    /// - A loop wraps once it is past its length, and any other clip keeps its final pose.
    /// - `anim_time_update` and the delays count, and the scripts of the timeline run. Sample such
    ///   clips at ascending times, since an earlier time plays them again from the start.
    /// - A clip whose `anim_time_update` stays at 0, as a walk does while nothing moves the entity,
    ///   follows the seconds.
    ///
    /// This tries out each clip, so [set](Self::molang_mut) what they read first.
    #[must_use]
    pub fn with_clocks(self, laps: Laps) -> Self {
        Self { clocks: Some(Clocks::new(&self.clips, laps, &self.entity)), ..self }
    }

    /// The seconds that one lap of each clip takes: its length, unless [its clock](Self::with_clocks) is
    /// driven or delayed. It is 0 for a clip with no end.
    pub fn durations(&self) -> Vec<f32> {
        match &self.clocks {
            Some(clocks) => clocks.durations().collect(),
            None => self.clips.iter().map(|clip| clip.definition().length()).collect(),
        }
    }

    /// The geometry that it moves.
    pub fn geometry(&self) -> &Geometry {
        self.entity.sample().geometry()
    }

    /// Moves another geometry from now on, such as a skin. Clips find its bones by name, and skip
    /// those that it lacks. Nothing is compiled again, and variables go on.
    pub fn set_geometry(&mut self, geometry: &Geometry) {
        self.entity.set_geometry(geometry);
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

    /// The pose at a clip time, which `query.anim_time` and `query.life_time` read. It never wraps
    /// without [clocks](Self::with_clocks), and a time that is not finite is 0.
    pub fn sample(&mut self, time: f32) -> Sample<'_> {
        self.sample_with(time, &())
    }

    /// As [`sample`](Self::sample), with a host to answer the queries that are functions.
    pub fn sample_with(&mut self, time: f32, host: &dyn Host) -> Sample<'_> {
        let time = molang::internal::finite(time);
        if let Some(clocks) = &mut self.clocks {
            clocks.pose(&self.clips, time, host, &mut self.entity);
            return self.entity.sample();
        }
        self.entity.update(time, Seconds::ZERO, host, |context, skeleton, pose| {
            for clip in &self.clips {
                context.apply(clip, skeleton, &[time], &[1.0], LANE, pose);
            }
        });
        self.entity.sample()
    }
}

impl Clip {
    /// What it does to each of its bones at a clip time, with no query set. This compiles the clip
    /// at each call, where a [`Sampler`] does so once.
    ///
    /// # Errors
    /// As for [`Sampler::without_geometry`].
    pub fn sample(&self, time: f32) -> Result<NameMap<BonePose>, Diagnostic> {
        let mut sampler = Sampler::without_geometry([self])?;
        let sample = sampler.sample(time);
        let bones = sample.geometry().bones().iter().zip(sample.geometry().bone_ids());
        Ok(bones.map(|(bone, id)| (bone.name(), sample.pose().bone(id))).collect())
    }
}
