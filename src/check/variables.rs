//! Variables that an entity reads and that nothing sets.

use bedrock_json::{Diagnostic, NameMap, Severity, quoted};
use molang::syntax::{Kind, Namespace};

use super::mentions::{Mention, Mentioned};
use super::typos;
use crate::codes::UNASSIGNED_VARIABLE;
use crate::vanilla::{self, OTHER_ENGINE_VARIABLES, SUPPLIED_VARIABLES};
use crate::{Pack, Rig};

pub(super) struct Variables<'a> {
    pack: &'a Pack,
    /// Those that the game sets, and those that an attachable may set in its holder.
    supplied: NameMap<()>,
}

impl<'a> Variables<'a> {
    pub fn new(pack: &'a Pack) -> Self {
        let setups = pack.attachables().filter_map(|own| own.scripts.parent_setup.expression());
        let of_attachables = setups.flat_map(|tree| {
            tree.nodes().filter_map(|node| match node.kind() {
                Kind::Name(name) if name.namespace() == Namespace::Variable => {
                    tree.path(name).split('.').next()
                }
                _ => None,
            })
        });
        let supplied =
            SUPPLIED_VARIABLES.iter().chain(OTHER_ENGINE_VARIABLES).copied().chain(of_attachables);
        Self { pack, supplied: supplied.map(|name| (name, ())).collect() }
    }

    /// `mentions` are those of the rig's definitions, each with its name.
    pub fn check(&self, rig: &Rig, mentions: &[(&str, &[Mention])]) -> Vec<Diagnostic> {
        let (mut assigned, mut temps) = (NameMap::new(), NameMap::new());
        for Mention { what, .. } in mentions.iter().flat_map(|(_, all)| *all) {
            match what {
                Mentioned::Assigned(name) => _ = assigned.insert(&**name, ()),
                Mentioned::AssignedTemp(name) => _ = temps.insert(&**name, ()),
                _ => {}
            }
        }
        let unset = rig.host_variables().filter_map(|(name, _)| name.strip_prefix("variable."));
        let is_supplied =
            |name| self.supplied.contains(name) || vanilla::supplies(rig.identifier(), name);
        let unset = unset.filter(|name| !is_supplied(name) && !assigned.contains(name));
        let unset: NameMap<()> = unset.map(|name| (name, ())).collect();
        let budget = &self.pack.resources().budgets.searching;

        let diagnose = |Mention { what, place }: &Mention| match what {
            Mentioned::Read(name) if unset.contains(name) => {
                let full = quoted(&format!("variable.{name}"));
                let found =
                    place.diagnostic(UNASSIGNED_VARIABLE, format!("{full} is read, but never set"));
                let similar =
                    typos::meant(name, assigned.names().chain(self.supplied.names()), budget);
                let is_query = rig
                    .queries()
                    .find(name)
                    .is_some_and(|query| rig.queries().info(query).arguments.is_some());
                Some(match similar {
                    Some(other) => found.with_hint(format!("did you mean `variable.{other}`?")),
                    None if temps.contains(name) => {
                        found.with_hint(format!("`temp.{name}` is set, but lasts for one text"))
                    }
                    None if is_query => found.with_hint(format!("did you mean `query.{name}`?")),
                    None => found
                        .with_hint("set it in `scripts.initialize`, unless the host supplies it")
                        .with_severity(Severity::Note),
                })
            }
            Mentioned::UnsetTemp(name) => {
                let message = format!(
                    "{} is read, but this text never sets it",
                    quoted(&format!("temp.{name}"))
                );
                let hint = if assigned.contains(name) {
                    format!("did you mean `variable.{name}`?")
                } else {
                    "a temp lasts for one text; a `variable.` lasts longer".into()
                };
                Some(place.diagnostic(UNASSIGNED_VARIABLE, message).with_hint(hint))
            }
            _ => None,
        };
        let of_definition = |&(name, all): &(&str, &[Mention])| {
            Vec::from_iter(all.iter().filter_map(diagnose).map(|each| each.with_definition(name)))
        };
        mentions.iter().flat_map(of_definition).collect()
    }
}
