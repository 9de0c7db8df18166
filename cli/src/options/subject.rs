//! What to show: an entity of a pack, or the clips of a file.

mod bake;
mod sheet;
mod textures;
mod times;

use std::path::{Path, PathBuf};

use blockrig::anim::Laps;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::{Diagnostic, Pack, Scenario};
use blockrig_preview::{Recorder, Recording, frame_times};
use clap::Args;
use indicatif::ProgressBar;

use self::times::{Lap, checked_dt};
use super::molang::{MolangArgs, warnings};
use super::pack::{LoadArgs, PackArgs};
use super::play::PlayArgs;
use super::sample::{Choice, ClipArgs, Loaded};
use super::seconds;
use super::{first_given, is_single_file, misplaced};
use crate::output::file::{progress_bar, refuse_overwriting};
use crate::output::report::Reporter;

const ANIMATION_HELP: &str = "A clip to play. With a PACK it takes the place of the entity's `scripts.animate`, and may have its short name";

/// How much of a subject is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// The last frame of a run, or one time of a clip.
    Moment,
    /// The whole run, or the whole clip.
    Motion,
}

#[derive(Debug, Args)]
#[command(mut_arg("animations", |clips| clips.help(ANIMATION_HELP)))]
pub struct SubjectArgs {
    /// A pack, or an animation file, geometry file or Blockbench project [default: the built-in demo]
    #[arg(value_name = "PACK|FILE")]
    path: Option<PathBuf>,
    #[command(flatten)]
    load: LoadArgs,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten, next_help_heading = "Clips and models")]
    clips: ClipArgs,
    /// With a FILE, the seconds since the clips started [default: the start for one moment, else the whole clip]
    #[arg(long = "time", value_name = "T[,T..]")]
    #[arg(value_delimiter = ',', value_parser = seconds, allow_hyphen_values = true)]
    times: Vec<f32>,
    /// A PNG, JPEG or TGA file for the model [default: a project's own textures]
    #[arg(long, value_name = "FILE")]
    texture: Option<PathBuf>,
}

impl SubjectArgs {
    /// Plays or samples the subject, and reports what is wrong in it. It fails if `output` is one
    /// of the files that this reads.
    pub fn record(
        &self,
        extent: Extent,
        output: &Path,
        reporter: &mut Reporter,
    ) -> Result<Recording, Diagnostic> {
        refuse_overwriting(output, self.named_inputs())?;
        let recording = match self.file() {
            Some(file) => self.record_file(file, extent, output, reporter)?,
            None => self.record_run(extent, output, reporter)?,
        };
        reporter.report(recording.diagnostics());
        Ok(recording)
    }

    /// Whether it is seen through its own eyes.
    pub fn is_first_person(&self) -> bool {
        self.play.first_person
    }

    fn named_inputs(&self) -> impl Iterator<Item = &Path> {
        let single = [&self.path, &self.texture, &self.clips.geometry, &self.play.scenario];
        single.into_iter().flatten().chain(&self.load.bases).map(PathBuf::as_path)
    }

    /// The path, if it is that of an animation file or a project.
    pub fn file(&self) -> Option<&Path> {
        self.path.as_deref().filter(|path| is_single_file(path))
    }

    fn record_run(
        &self,
        extent: Extent,
        output: &Path,
        reporter: &mut Reporter,
    ) -> Result<Recording, Diagnostic> {
        let (pack, scenario) = self.open(extent)?;
        let progress = progress_bar("Playing", scenario.frame_count() as usize);
        self.record_entity((&pack, &scenario), extent, output, &progress, reporter)
    }

    fn open(&self, extent: Extent) -> Result<(Pack, Scenario), Diagnostic> {
        let for_files = [(!self.times.is_empty(), "--time"), (self.texture.is_some(), "--texture")];
        if let Some(flag) = self.clips.first_file_flag().or(first_given(for_files)) {
            return Err(misplaced(flag, "an animation file or a project"));
        }
        let source = PackArgs::new(self.path.clone(), self.load.clone());
        let mut scenario = self.play.scenario(&source, &self.clips.animations)?;
        if extent == Extent::Moment && source.is_demo() && !self.play.has_own_length() {
            // The demo's tour ends in its death.
            scenario = scenario.with_frames(1);
        }
        Ok((source.open()?, scenario))
    }

    fn record_entity(
        &self,
        (pack, scenario): (&Pack, &Scenario),
        extent: Extent,
        output: &Path,
        progress: &ProgressBar,
        reporter: &mut Reporter,
    ) -> Result<Recording, Diagnostic> {
        let mut recorder = Recorder::with_capacity(scenario.frame_count() as usize)?;
        let mut run = progress.suspend(|| self.play.start(scenario, pack, reporter))?;
        pack.set_preview_defaults(run.instance_mut());
        let textures = run.rig().entity().textures();
        refuse_overwriting(output, textures.filter_map(|(_, path)| pack.texture_path(path)))?;
        while let Some((number, frame)) = run.next_frame() {
            progress.inc(1);
            if extent == Extent::Motion || number + 1 == scenario.frame_count() {
                recorder.add_frame(pack, frame)?;
            }
        }
        progress.finish_and_clear();
        reporter.report(run.rig().warnings().iter().chain(run.refusals()));
        Ok(recorder.finish())
    }

    fn record_file(
        &self,
        file: &Path,
        extent: Extent,
        output: &Path,
        reporter: &mut Reporter,
    ) -> Result<Recording, Diagnostic> {
        if let Some(flag) = self.play.first_entity_flag().or(self.load.first_pack_flag()) {
            return Err(misplaced(flag, "a pack"));
        }
        let molang = MolangArgs::new(self.play.presets.clone(), self.load.namespaces.clone());
        let Loaded { sampler, clips, project } =
            self.clips.load(file, Choice::Named, &molang, reporter)?;
        if sampler.geometry().place().is_none() {
            let error = Diagnostic::new(BAD_ARGUMENT, "an animation file has no model to show");
            return Err(error.with_hint("add --geometry FILE"));
        }
        let mut recorder = self.recorder(project, output, reporter)?;
        let mut sampler = sampler.with_clocks(Laps::Endless);
        let laps: Vec<_> = clips.iter().zip(sampler.durations()).collect();
        for time in self.times(&laps, extent, reporter)? {
            recorder.add_sample(time, sampler.sample(time))?;
        }
        reporter.report(&warnings(sampler.molang()));
        Ok(recorder.finish())
    }

    fn times(
        &self,
        laps: &[Lap<'_>],
        extent: Extent,
        reporter: &mut Reporter,
    ) -> Result<Vec<f32>, Diagnostic> {
        match (extent, &*self.times) {
            (Extent::Moment, [_, _, ..]) => {
                Err(Diagnostic::new(BAD_ARGUMENT, "one picture shows one --time"))
            }
            (_, [_, ..]) => Ok(self.times.clone()),
            (Extent::Motion, []) if !laps.is_empty() || self.play.frames.is_some() => {
                let dt = checked_dt(self.play.dt.unwrap_or(Scenario::default().dt()))?;
                match self.play.frames {
                    Some(frames) => frame_times(frames as usize, dt),
                    None => times::of_picture(laps, dt, reporter),
                }
            }
            (_, []) => Ok(vec![0.0]),
        }
    }
}
