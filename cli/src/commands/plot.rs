//! `blockrig plot`.

use std::io::Write;
use std::path::PathBuf;

use blockrig_preview::plot::Plot as Chart;
use clap::Args;

use crate::failure::Failure;
use crate::options::molang::{MolangArgs, warnings};
use crate::options::sample::{Choice, ClipArgs, Loaded};
use crate::options::seconds;
use crate::output::file::{refuse_overwriting, with_extension, write_output};
use crate::output::report::Reporter;

#[derive(Debug, Args)]
pub struct Plot {
    /// An animation file or a Blockbench project
    file: PathBuf,
    /// The clip, by its full name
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
    molang: MolangArgs,
}

impl Plot {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        refuse_overwriting(&self.output, [&*self.file])?;
        let Loaded { mut sampler, clips, .. } = ClipArgs::only(&self.animation).load(
            &self.file,
            Choice::Sampled,
            &self.molang,
            reporter,
        )?;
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
}
