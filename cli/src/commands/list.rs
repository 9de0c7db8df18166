//! `blockrig list`.

use blockrig::{ClientEntity, Clip, Controller, Rig, Scenario};
use clap::Args;

use crate::failure::Failure;
use crate::options::pack::{PackArgs, SideArgs};
use crate::output::entity::EntityRecord;
use crate::output::json::Object;
use crate::output::report::Reporter;
use crate::output::{Format, FormatArgs, section, sorted};

#[derive(Debug, Args)]
#[command(mut_arg("pack", |pack| pack.required(true).help("The pack's folder or archive")))]
pub struct List {
    #[command(flatten)]
    pack: PackArgs,
    /// Show what this entity or attachable plays, and what it wants from its host
    #[arg(long, value_name = "ID")]
    entity: Option<String>,
    #[command(flatten)]
    side: SideArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl List {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let pack = self.side.choose(self.pack.open()?)?;
        if let Some(identifier) = &self.entity {
            return self
                .describe(&Scenario::default().with_entity(identifier).rig(&pack)?, reporter);
        }
        // These drop definitions, and so explain the gaps in the list.
        reporter.report(pack.file_diagnostics().errors());
        let sections = [
            ("entities", sorted(pack.entities().map(ClientEntity::identifier))),
            ("attachables", sorted(pack.attachables().map(ClientEntity::identifier))),
            ("animations", sorted(pack.clips().map(Clip::name))),
            ("controllers", sorted(pack.controllers().map(Controller::name))),
            ("geometries", sorted(pack.geometry_ids())),
        ];
        self.format.print(|out| match self.format.format() {
            Format::Json => out.json(&Object::from_iter(sections)),
            Format::Text => sections.iter().try_for_each(|(title, all)| section(out, title, all)),
        })
    }

    fn describe(&self, rig: &Rig, reporter: &mut Reporter) -> Result<(), Failure> {
        reporter.report(rig.diagnostics().errors());
        let record = EntityRecord::new(rig);
        self.format.print(|out| match self.format.format() {
            Format::Json => out.json(&record),
            Format::Text => record.print(out),
        })
    }
}
