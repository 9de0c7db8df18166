//! A subject as a .glb file.

use std::path::Path;

use blockrig::anim::Laps;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::codes::UNUSABLE_TEXTURE;
use blockrig::{Diagnostic, Diagnostics, Sampler};
use blockrig_preview::export::{Glb, sample_times};

use super::times::{self, Lap, checked_dt};
use super::{Extent, SubjectArgs, misplaced};
use crate::options::molang::{MolangArgs, warnings};

use crate::options::sample::{Choice, Loaded};
use crate::output::file::{progress_bar, refuse_overwriting};
use crate::output::report::Reporter;

const CLIP_DT: f32 = 1.0 / 60.0;

impl SubjectArgs {
    /// An entity with its run as one animation, or a model with an animation for each clip.
    pub fn bake(&self, output: &Path, reporter: &mut Reporter) -> Result<Vec<u8>, Diagnostic> {
        let no_frames = || Diagnostic::new(BAD_ARGUMENT, "there is no frame to export");
        if self.play.frames == Some(0) {
            return Err(no_frames());
        }
        if let Some(file) = self.file() {
            refuse_overwriting(output, self.named_inputs())?;
            return self.bake_clips(file, output, reporter);
        }
        let recording = self.record(Extent::Motion, output, reporter)?;
        if recording.frame_count() == 0 {
            return Err(no_frames());
        }
        let progress = progress_bar("Baking", 2);
        progress.tick();
        let mut glb = Glb::new(&recording)?;
        progress.inc(1);
        glb.add_recording("scenario");
        glb.finish()
    }

    fn bake_clips(
        &self,
        file: &Path,
        output: &Path,
        reporter: &mut Reporter,
    ) -> Result<Vec<u8>, Diagnostic> {
        if let Some(flag) = self.play.first_entity_flag().or(self.load.first_pack_flag()) {
            return Err(misplaced(flag, "a pack"));
        }
        let molang = MolangArgs::new(self.play.presets.clone(), self.load.namespaces.clone());
        let Loaded { sampler, clips, project } =
            self.clips.load(file, Choice::DistinctOrAll, &molang, reporter)?;
        let geometry = sampler.geometry().clone();
        if geometry.place().is_none() {
            let error = Diagnostic::new(BAD_ARGUMENT, "an animation file has no model to export");
            return Err(error.with_hint("add --geometry FILE"));
        }
        if self.texture.is_none()
            && project.iter().all(|(project, _)| project.textures().len() == 0)
        {
            let warning =
                Diagnostic::new(UNUSABLE_TEXTURE, "the model has no texture, and is plain");
            reporter.report([&warning.with_hint("add --texture FILE")]);
        }
        let mut recorder = self.recorder(project, output, reporter)?;
        // The model stands as the named clips pose it at the first time given, or else at rest.
        let start = self.times.iter().copied().reduce(f32::min);
        let mut standing = match start {
            Some(_) if self.clips.names_a_clip() => sampler.with_clocks(Laps::Endless),
            _ => Sampler::new([], &geometry)?,
        };
        let start = start.unwrap_or(0.0);
        recorder.add_sample(start, standing.sample(start))?;
        let standing = recorder.finish();
        reporter.report(standing.diagnostics());
        let mut glb = Glb::new(&standing)?;

        let environment = molang.entity_environment()?;
        let is_one_lap = self.times.is_empty() && self.play.frames.is_none();
        let samplers = clips.iter().map(|clip| {
            let sampler = molang.sampler([clip], &geometry, environment.clone())?;
            Ok::<_, Diagnostic>(sampler.with_clocks(if is_one_lap {
                Laps::One
            } else {
                Laps::Endless
            }))
        });
        // A sampler holds a pose of the whole model, so each is made again and not kept.
        let laps =
            clips.iter().zip(samplers.clone()).map(|(clip, own)| Ok((clip, own?.durations()[0])));
        let laps = laps.collect::<Result<Vec<_>, Diagnostic>>()?;
        let all_times = self.baked_times(&laps, glb.samples_left(), reporter)?;
        let progress = progress_bar("Baking", clips.len());
        let mut met = Diagnostics::new();
        for ((clip, sampler), times) in clips.iter().zip(samplers).zip(all_times) {
            let mut sampler = sampler?;
            glb.add_clip(clip.name(), &mut sampler, &times)?;
            for warning in warnings(sampler.molang()) {
                if met.iter().all(|known| known.message() != warning.message()) {
                    met.push(warning);
                }
            }
            progress.inc(1);
        }
        drop(progress);
        reporter.report(&met);
        glb.finish()
    }

    /// The times at which each clip is sampled.
    fn baked_times(
        &self,
        laps: &[Lap<'_>],
        most: usize,
        reporter: &mut Reporter,
    ) -> Result<Vec<Vec<f32>>, Diagnostic> {
        if !self.times.is_empty() {
            let mut times = self.times.clone();
            times.sort_by(f32::total_cmp);
            return Ok(vec![times; laps.len()]);
        }
        let dt = checked_dt(self.play.dt.unwrap_or(CLIP_DT))?;
        let Some(frames) = self.play.frames else {
            return times::of_export(laps, dt, most, reporter);
        };
        let end = frames.saturating_sub(1) as f32 * dt;
        laps.iter().map(|(clip, _)| sample_times(clip, end, dt)).collect()
    }
}
