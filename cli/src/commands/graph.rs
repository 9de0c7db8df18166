//! `blockrig graph`.

use std::io::{self, BufWriter, Write};

use blockrig_preview::graph::StateDiagram;
use clap::Args;

use crate::failure::Failure;
use crate::options::pack::{PackArgs, SideArgs};
use crate::output::report::Reporter;

#[derive(Debug, Args)]
pub struct Graph {
    #[command(flatten)]
    pack: PackArgs,
    #[command(flatten)]
    side: SideArgs,
    /// The controller, by its full name
    #[arg(long, value_name = "NAME")]
    controller: String,
}

impl Graph {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let pack = self.side.choose(self.pack.open()?)?;
        let controller = pack.controller(&self.controller)?;
        // These explain a transition that is missing from the diagram.
        let diagnostics = pack.file_diagnostics().iter();
        reporter.report(
            diagnostics.filter(|diagnostic| diagnostic.definition() == Some(controller.name())),
        );
        let mut out = BufWriter::new(io::stdout().lock());
        write!(out, "{}", StateDiagram::new(controller))?;
        Ok(out.flush()?)
    }
}
