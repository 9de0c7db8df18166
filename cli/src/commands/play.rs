//! `blockrig play`.

use clap::Args;

use crate::failure::Failure;
use crate::options::pack::{PackArgs, SideArgs};
use crate::options::play::PlayArgs;
use crate::output::record::FrameRecord;
use crate::output::report::Reporter;
use crate::output::timeline::Timeline;
use crate::output::{Format, FormatArgs};

#[derive(Debug, Args)]
pub struct Play {
    #[command(flatten)]
    pack: PackArgs,
    #[command(flatten)]
    side: SideArgs,
    #[command(flatten)]
    options: PlayArgs,
    /// Play this clip, by its short or full name, in place of the entity's `scripts.animate`
    #[arg(long = "animation", value_name = "NAME")]
    animations: Vec<String>,
    #[command(flatten)]
    format: FormatArgs,
}

impl Play {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let pack = self.side.choose(self.pack.open()?)?;
        let scenario = self.options.scenario(&self.pack, &self.animations)?;
        let mut run = self.options.start(&scenario, &pack, reporter)?;
        self.format.print(|out| match self.format.format() {
            Format::Json => {
                while let Some((number, frame)) = run.next_frame() {
                    out.json(&FrameRecord::new(number, frame))?;
                }
                Ok(())
            }
            Format::Text => {
                let mut timeline = Timeline::start(out, run.rig(), &scenario)?;
                while let Some((number, frame)) = run.next_frame() {
                    timeline.add(number, frame)?;
                }
                timeline.finish()
            }
        })?;
        reporter.report(run.rig().warnings().iter().chain(run.refusals()));
        Ok(())
    }
}
