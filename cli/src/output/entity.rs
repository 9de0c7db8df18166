//! What one entity plays, and what it wants from its host.

use std::collections::BTreeMap;
use std::io;

use blockrig::json::printable;
use blockrig::{Controller, Geometry, Rig};
use serde::Serialize;

use super::{BOLD, Out, column_width, section, sorted};

#[derive(Serialize)]
pub struct EntityRecord<'a> {
    identifier: &'a str,
    animations: BTreeMap<&'a str, &'a str>,
    controllers: BTreeMap<&'a str, Vec<&'a str>>,
    geometries: Vec<&'a str>,
    queries: Vec<String>,
    variables: Vec<&'a str>,
    properties: Vec<&'a str>,
}

impl<'a> EntityRecord<'a> {
    pub fn new(rig: &'a Rig) -> Self {
        let states = |own: &'a Controller| {
            (own.name(), own.states().iter().map(|state| state.name()).collect())
        };
        let variables = rig.host_variables().filter_map(|(name, _)| name.strip_prefix("variable."));
        Self {
            identifier: rig.identifier(),
            animations: rig.animations().collect(),
            controllers: rig.controllers().map(states).collect(),
            geometries: rig.geometries().map(Geometry::identifier).collect(),
            queries: rig.query_names(),
            variables: sorted(variables),
            properties: sorted(rig.properties().map(|(_, property)| property.name())),
        }
    }

    pub fn print(&self, out: &mut Out) -> io::Result<()> {
        writeln!(out, "{BOLD}{}{BOLD:#}", printable(self.identifier))?;
        let width = column_width(self.animations.keys().copied());
        let animation = |(short, full): (&&str, &&str)| {
            if short == full { (*full).to_owned() } else { format!("{short:width$}  {full}") }
        };
        let controller =
            |(name, states): (&&str, &Vec<&str>)| format!("{name}: {}", states.join(", "));
        section(out, "animations", &Vec::from_iter(self.animations.iter().map(animation)))?;
        section(out, "controllers", &Vec::from_iter(self.controllers.iter().map(controller)))?;
        section(out, "geometries", &self.geometries)?;
        section(out, "queries that it reads", &self.queries)?;
        section(out, "variables that it reads and never sets", &self.variables)?;
        section(out, "properties", &self.properties)
    }
}
