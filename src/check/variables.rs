//! Variables that an entity reads and that nothing sets.

use bedrock_anim::codes::BAD_MOLANG;
use bedrock_anim::internal::Script;
use bedrock_json::{Diagnostic, NameMap, Severity, quoted};
use molang::Expression;

use super::mentions::{Mention, Mentioned};
use super::typos;
use crate::codes::UNASSIGNED_VARIABLE;
use crate::vanilla::{self, OTHER_ENGINE_VARIABLES, SUPPLIED_VARIABLES};
use crate::{Pack, Rig};

/// Those that the game gives to entities and attachables.
const CONTEXT_NAMES: [&str; 5] =
    ["item_slot", "is_first_person", "owning_entity", "other", "player_offhand_arm_height"];

pub(super) struct Variables<'a> {
    pack: &'a Pack,
    /// Those that the game sets, and those that an attachable may set in its holder.
    supplied: NameMap<()>,
}

impl<'a> Variables<'a> {
    pub fn new(pack: &'a Pack) -> Self {
        let setups = pack.attachables().filter_map(|own| own.scripts.parent_setup.expression());
        let of_attachables = setups.flat_map(assigned_in);
        let of_game = SUPPLIED_VARIABLES.iter().chain(OTHER_ENGINE_VARIABLES);
        let supplied = of_game.map(|&name| name.to_owned()).chain(of_attachables);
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
        // The scripts of a base's entity have no mentions.
        let scripts = [&rig.entity().scripts.initialize, &rig.entity().scripts.pre_animation];
        assigned.extend(
            scripts
                .into_iter()
                .filter_map(Script::expression)
                .flat_map(assigned_in)
                .map(|name| (name, ())),
        );
        let of_host: NameMap<()> = rig.host_variables().map(|(name, _)| (name, ())).collect();
        let is_unset = |name: &str| {
            let full = format!("variable.{name}");
            // The rig does not know a name that only a faulty part of a definition reads.
            (of_host.contains(&full) || rig.0.state.slot(&full).is_none())
                && !assigned.contains(name)
                && !self.supplied.contains(name)
                && !vanilla::supplies(rig.identifier(), name)
                && !self.is_set_in_broken_text(name, mentions, rig)
        };
        let budget = &self.pack.resources().budgets.searching;

        let diagnose = |Mention { what, place }: &Mention| match what {
            Mentioned::Read(name) if is_unset(name) => {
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
            Mentioned::Context(name) => typos::meant(name, CONTEXT_NAMES.into_iter(), budget)
                .filter(|_| !CONTEXT_NAMES.contains(&&**name))
                .map(|meant| {
                    let message = format!("the game has no {}", quoted(&format!("context.{name}")));
                    place
                        .diagnostic(UNASSIGNED_VARIABLE, message)
                        .with_hint(format!("did you mean `context.{meant}`?"))
                }),
            _ => None,
        };
        let of_definition = |&(name, all): &(&str, &[Mention])| {
            Vec::from_iter(all.iter().filter_map(diagnose).map(|each| each.with_definition(name)))
        };
        mentions.iter().flat_map(of_definition).collect()
    }

    /// Whether a file of the entity has Molang that does not compile, and seems to assign the variable.
    fn is_set_in_broken_text(
        &self,
        name: &str,
        mentions: &[(&str, &[Mention])],
        rig: &Rig,
    ) -> bool {
        let resources = self.pack.resources();
        let definitions = mentions.iter().map(|(name, _)| *name).chain([rig.identifier()]);
        let mut broken = definitions.filter_map(|definition| {
            let all = resources.diagnostics_on(definition);
            resources.budgets.searching.spend(32 + all.len());
            all.iter().find(|each| each.code() == BAD_MOLANG)?.place()
        });
        let is_assignment = |rest: &str| {
            rest.trim_start().strip_prefix('=').is_some_and(|rest| !rest.starts_with('='))
        };
        resources.budgets.searching.left() == 0
            || broken.any(|place| {
                let text = place.source().text();
                !resources.budgets.searching.spend(text.len())
                    || text
                        .to_ascii_lowercase()
                        .split(&format!(".{name}"))
                        .skip(1)
                        .any(is_assignment)
            })
    }
}

/// The variables that a text assigns, by their first segments.
fn assigned_in(tree: &Expression) -> impl Iterator<Item = String> {
    let root = |name: String| Some(name.strip_prefix("variable.")?.split('.').next()?.to_owned());
    tree.writes().into_iter().filter_map(root)
}
