//! `blockrig sample`.

use std::io;

use blockrig::glam::Vec3;
use blockrig::json::printable;
use clap::Args;
use serde::Serialize;

use crate::failure::Failure;
use crate::options::molang::warnings;
use crate::options::sample::SampleArgs;
use crate::output::json::{Number, Object, numbers};
use crate::output::record::{BoneRecord, bones};
use crate::output::report::Reporter;
use crate::output::{BOLD, DIM, Format, FormatArgs, Out, column_width};

#[derive(Debug, Args)]
pub struct Sample {
    #[command(flatten)]
    options: SampleArgs,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Serialize)]
struct SampleRecord<'a> {
    time: Number,
    bones: Object<'a, BoneRecord>,
    #[serde(skip_serializing_if = "Option::is_none")]
    locators: Option<Object<'a, [Number; 3]>>,
}

impl Sample {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let mut sampler = self.options.sampler(reporter)?;
        self.format.print(|out| {
            self.options.times().iter().try_for_each(|&time| match self.format.format() {
                Format::Json => out.json(&Self::record(time, sampler.sample(time))),
                Format::Text => Self::table(out, time, sampler.sample(time)),
            })
        })?;
        reporter.report(&warnings(sampler.molang_mut()));
        Ok(())
    }

    fn record<'a>(time: f32, sample: blockrig::Sample<'a>) -> SampleRecord<'a> {
        let has_geometry = has_model(sample);
        let matrices = if has_geometry { sample.matrices() } else { &[] };
        SampleRecord {
            time: Number(time),
            bones: bones(sample.geometry(), sample.pose(), matrices),
            locators: has_geometry
                .then(|| locators(sample).map(|(name, at)| (name, numbers(at))).collect()),
        }
    }

    fn table(out: &mut Out, time: f32, sample: blockrig::Sample<'_>) -> io::Result<()> {
        let geometry = sample.geometry();
        let has_geometry = has_model(sample);
        let title = format!("{} s", time + 0.0);
        let names = geometry.bones().iter().map(|bone| bone.name());
        let locator_names = locators(sample).map(|(name, _)| name);
        let width = column_width(names.chain(locator_names)).max(title.len());

        write!(out, "{BOLD}{title:width$}  ")?;
        for heading in ["rotation", "position", "scale"] {
            write!(out, "  {heading:>VECTOR_WIDTH$}")?;
        }
        if has_geometry {
            write!(out, "  {:>VECTOR_WIDTH$}", "in the scene")?;
        }
        writeln!(out, "{BOLD:#}")?;

        for (id, bone) in geometry.bone_ids().zip(geometry.bones()) {
            let pose = sample.pose().bone(id);
            let pivot = has_geometry.then(|| sample.matrices()[id.index()].translation);
            write!(out, "  {:width$}", printable(bone.name()))?;
            for vector in [pose.rotation, pose.position, pose.scale].into_iter().chain(pivot) {
                write!(out, "  {}", cells(vector))?;
            }
            writeln!(out)?;
        }
        locators(sample).try_for_each(|(name, at)| {
            let name = printable(name);
            let gap = 3 * VECTOR_WIDTH + 4;
            writeln!(out, "  {name:width$}  {DIM}{:>gap$}{DIM:#}  {}", "locator", cells(at))
        })
    }
}

/// Whether the geometry is from a file, and not made up of the clips' bone names.
fn has_model(sample: blockrig::Sample<'_>) -> bool {
    sample.geometry().place().is_some()
}

fn locators(sample: blockrig::Sample<'_>) -> impl Iterator<Item = (&str, Vec3)> {
    let names = sample.geometry().locators().iter().map(|locator| locator.name());
    names.filter_map(move |name| Some((name, sample.locator(name)?.translation)))
}

const CELL_WIDTH: usize = 7;
const VECTOR_WIDTH: usize = 3 * CELL_WIDTH + 2;

fn cells(vector: Vec3) -> String {
    let cell = |number: f32| {
        let rounded = (f64::from(Number(number).shown()) * 100.0).round() / 100.0;
        format!("{:>CELL_WIDTH$}", rounded as f32 + 0.0)
    };
    vector.to_array().map(cell).join(" ")
}
