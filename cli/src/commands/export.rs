//! `blockrig export`.

use std::io::Write;
use std::path::PathBuf;

use clap::Args;

use crate::failure::Failure;
use crate::options::subject::SubjectArgs;
use crate::output::file::{with_extension, write_output};
use crate::output::report::Reporter;

#[derive(Debug, Args)]
#[command(mut_arg("animations", |clips| clips.help("A clip [default: all of a FILE's, or what a PACK's entity plays]")))]
#[command(mut_arg("dt", |dt| dt.help("The seconds between frames [default: 0.05, or 1/60 with a FILE]")))]
pub struct Export {
    /// The file to write
    #[arg(short, long, value_name = "OUT.glb", value_parser = with_extension("glb"))]
    output: PathBuf,
    #[command(flatten)]
    subject: SubjectArgs,
}

impl Export {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let glb = self.subject.bake(&self.output, reporter)?;
        Ok(write_output(&self.output, reporter, |out| out.write_all(&glb))?)
    }
}
