//! `blockrig plot`.

use std::io::Write;
use std::path::PathBuf;

use blockrig::codes::BAD_ARGUMENT;
use blockrig::json::quoted;
use blockrig::{Clip, Diagnostic, Geometry, Pack, Scenario};
use blockrig_preview::plot::Plot as Chart;
use clap::Args;

use crate::failure::Failure;
use crate::options::molang::{MolangArgs, warnings};
use crate::options::pack::{LoadArgs, PackArgs};
use crate::options::preset::PresetArgs;
use crate::options::sample::{Choice, ClipArgs, Loaded};
use crate::options::{is_single_file, misplaced, seconds};
use crate::output::file::{refuse_overwriting, with_extension, write_output};
use crate::output::report::Reporter;

#[derive(Debug, Args)]
pub struct Plot {
    /// A pack, an animation file or a Blockbench project
    #[arg(value_name = "PACK|FILE")]
    path: PathBuf,
    /// With a PACK, the entity whose clip it is [default: the pack's only one]
    #[arg(long, value_name = "ID")]
    entity: Option<String>,
    /// The clip, by its full name or by the entity's short name
    #[arg(long, value_name = "NAME")]
    animation: String,
    /// A bone to show [default: all, or those that move most]
    #[arg(long = "bone", value_name = "NAME")]
    bones: Vec<String>,
    /// The last clip time to show [default: the clip's length, or 4 if it has none]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    until: Option<f32>,
    /// The file to write
    #[arg(short, long, value_name = "OUT.svg", value_parser = with_extension("svg"))]
    output: PathBuf,
    #[command(flatten)]
    presets: PresetArgs,
    #[command(flatten)]
    load: LoadArgs,
}

impl Plot {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        refuse_overwriting(&self.output, [&*self.path])?;
        let Loaded { mut sampler, clips, .. } = self.load(reporter)?;
        // The error that dropped the clip has been reported.
        let Some(clip) = clips.first() else { return Ok(()) };
        let mut chart = Chart::new(clip);
        for bone in &self.bones {
            chart = chart.with_bone(bone)?;
        }
        if let Some(seconds) = self.until {
            chart = chart.until(seconds)?;
        }
        let svg = chart.svg(&mut sampler);
        reporter.report(&warnings(sampler.molang_mut()));
        Ok(write_output(&self.output, reporter, |out| out.write_all(svg.as_bytes()))?)
    }

    fn load(&self, reporter: &mut Reporter) -> Result<Loaded, Diagnostic> {
        let molang = MolangArgs::new(self.presets.clone(), self.load.namespaces.clone());
        if is_single_file(&self.path) {
            if let Some(flag) =
                self.entity.as_ref().map(|_| "--entity").or(self.load.first_pack_flag())
            {
                return Err(misplaced(flag, "a pack"));
            }
            return ClipArgs::only(&self.animation).load(
                &self.path,
                Choice::Sampled,
                &molang,
                reporter,
            );
        }
        let pack = PackArgs::new(Some(self.path.clone()), self.load.clone()).open()?;
        let clip = self.clip_of(&pack)?;
        let is_about_it = |each: &&Diagnostic| {
            each.definition() == Some(clip.name())
                && each.file() == Some(clip.place().source().name())
        };
        reporter.report(pack.file_diagnostics().iter().filter(is_about_it));
        let geometry = Geometry::from_bone_names(clip.bones().iter().map(|bone| bone.name()))?;
        let environment = molang.entity_environment_under(pack.rules())?;
        let sampler = molang.sampler([&clip], &geometry, environment)?;
        Ok(Loaded { sampler, clips: vec![clip], project: None })
    }

    fn clip_of(&self, pack: &Pack) -> Result<Clip, Diagnostic> {
        let name = &self.animation;
        if self.entity.is_some() || pack.own_entities().count() == 1 {
            let scenario =
                self.entity.iter().fold(Scenario::default(), |all, id| all.with_entity(id));
            return scenario.rig(pack)?.clip(name).cloned();
        }
        let has_it = |file: &&str| pack.clips_in(file).is_ok_and(|clips| clips.contains(name));
        match pack.clip_files().filter(has_it).count() {
            // Each of a mod's models has its own clips, where a Bedrock pack's later file wins.
            count @ 2.. if !pack.rules().is_bedrock() => {
                let error = Diagnostic::new(
                    BAD_ARGUMENT,
                    format!("{count} files have a clip {}", quoted(name)),
                );
                Err(error.with_hint("say whose it is with --entity, or give its file"))
            }
            _ => pack.clip(name).cloned(),
        }
    }
}
