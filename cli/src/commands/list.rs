//! `blockrig list`.

use std::io;

use blockrig::json::printable;
use blockrig::{ClientEntity, Clip, Controller};
use clap::Args;

use crate::failure::Failure;
use crate::options::pack::{PackArgs, SideArgs};
use crate::output::json::Object;
use crate::output::report::Reporter;
use crate::output::{BOLD, Format, FormatArgs, Out};

#[derive(Debug, Args)]
#[command(mut_arg("pack", |pack| pack.required(true).help("The pack's folder or archive")))]
pub struct List {
    #[command(flatten)]
    pack: PackArgs,
    #[command(flatten)]
    side: SideArgs,
    #[command(flatten)]
    format: FormatArgs,
}

impl List {
    pub fn run(&self, reporter: &mut Reporter) -> Result<(), Failure> {
        let pack = self.side.choose(self.pack.open()?)?;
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
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<_> = names.collect();
    names.sort_by_cached_key(|name| name.to_ascii_lowercase());
    names
}

fn section(out: &mut Out, title: &str, names: &[&str]) -> io::Result<()> {
    writeln!(out, "{BOLD}{title}{BOLD:#} ({})", names.len())?;
    names.iter().try_for_each(|name| writeln!(out, "  {}", printable(name)))
}
