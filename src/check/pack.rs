//! The check of one side of one pack.

use std::sync::Arc;

use bedrock_anim::Platform;
use bedrock_anim::codes::{LENIENT_MOLANG, MISSING_BONE};
use bedrock_anim::internal::Defined;
use bedrock_controller::Controller;
use bedrock_controller::codes::UNKNOWN_ANIMATION;
use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, Diagnostics, NameMap, Node, Severity};
use bedrock_query_api::Side;
use rustc_hash::FxHashSet;

use super::duplicates::DefinedNames;
use super::expressions::ExpressionInspector;
use super::mentions::Mentions;
use super::properties::Behaviours;
use super::references::References;
use super::variables::Variables;
use super::{bones, entities, headers, machines, overrides, portability, queries};
use crate::budget::SCALE_HINT;
use crate::codes::{self, UNKNOWN_RESOURCE, UNMAPPED_EFFECT};
use crate::definitions::{ClientEntity, Definition, Observer};
use crate::diagnostics::{abridged, distinct};
use crate::files::layout::{Content, Role};
use crate::{Pack, Rig};

/// What the checker gathers while a pack loads.
pub(super) struct PackCheck {
    side: Side,
    platform: Platform,
    inspector: Arc<ExpressionInspector>,
    mentions: Mentions,
    /// The files that are for a mod, and so never meet the game's own rules.
    mod_files: FxHashSet<String>,
    has_entity_files: bool,
    /// With those that are replaced, since older engines load the files that newer ones pass over.
    entities: Vec<Arc<ClientEntity>>,
    controllers: NameMap<Controller>,
    names: DefinedNames,
    /// The names that are defined in more than one file.
    duplicates: Diagnostics,
    diagnostics: Diagnostics,
}

impl Observer for PackCheck {
    fn file(&mut self, role: Role<'_>, root: Node<'_>, all: &[Defined<'_, Definition>]) {
        let is_for_a_mod = match self.platform {
            Platform::Bedrock => false,
            Platform::Mod => {
                role.namespace.is_some() || role.is_geckolib || Platform::is_marked(root)
            }
            _ => true,
        };
        if is_for_a_mod {
            self.mod_files.insert(root.place().source().name().into());
        } else {
            portability::check(role.content, root, &mut self.diagnostics);
            if self.platform == Platform::Bedrock {
                headers::check(role.content, root, all, &mut self.diagnostics);
            }
        }
        let mentions = self.inspector.take_mentions();
        let (catalog, side) = (self.inspector.catalog(), self.side);
        queries::Setting { catalog, side, content: role.content }
            .check(&mentions, &mut self.diagnostics);
        self.mentions.add(mentions, all);
        self.has_entity_files |= role.content == Content::Entities;
        let mut names_in_file = DefinedNames::default();
        for defined in all {
            // GeckoLib asks for definitions by file, so its files may repeat one another's names.
            let in_pack =
                (!role.is_geckolib).then(|| self.names.add(role.content, defined)).flatten();
            match names_in_file.add(role.content, defined) {
                Some(in_file) => self.diagnostics.push(in_file),
                None => self.duplicates.extend(in_pack),
            }
            match &defined.value {
                Some(Definition::Entity(entity)) => self.entities.push(entity.clone()),
                Some(Definition::Controller(controller)) => {
                    self.controllers.insert(controller.name(), controller.clone());
                }
                _ => {}
            }
        }
    }

    fn model(&mut self, entity: &Arc<ClientEntity>) {
        self.entities.push(entity.clone());
    }

    fn project(&mut self, entity: Option<Arc<ClientEntity>>, diagnostics: &Diagnostics) {
        self.inspector.take_mentions();
        self.diagnostics.extend(diagnostics.iter().cloned());
        self.mod_files.extend(entity.iter().map(|entity| entity.place().source().name().into()));
        let controllers = entity.iter().flat_map(|entity| entity.project_controllers.iter());
        self.controllers.extend(controllers.map(|(name, own)| (name, own.clone())));
        self.entities.extend(entity);
    }
}

impl PackCheck {
    pub fn new(side: Side, platform: Platform, inspector: Arc<ExpressionInspector>) -> Self {
        Self {
            side,
            platform,
            inspector,
            mentions: Mentions::default(),
            mod_files: FxHashSet::default(),
            has_entity_files: false,
            entities: Vec::new(),
            controllers: NameMap::new(),
            names: DefinedNames::default(),
            duplicates: Diagnostics::new(),
            diagnostics: Diagnostics::new(),
        }
    }

    /// Links every entity, and gives all the diagnostics but those of attachments.
    pub fn finish(&mut self, pack: &Pack, behaviours: &Behaviours) -> Diagnostics {
        let mut diagnostics = std::mem::take(&mut self.diagnostics);
        // Loose exports are not loaded together, so they may repeat names.
        if self.has_entity_files || pack.files().contains("manifest.json") {
            diagnostics.extend(std::mem::take(&mut self.duplicates));
        }
        let references = References::new(pack);
        let changed = overrides::changed_entities(pack);
        let entities = || self.entities.iter().chain(changed.iter().copied());
        let rigs =
            Vec::from_iter(entities().filter_map(|entity| diagnostics.ok(pack.rig_of(entity))));
        for rig in &rigs {
            let mut found = Diagnostics::new();
            // Of two findings that say the same, the first is kept, and these know more.
            references.check(rig, &mut found);
            found.extend(rig.diagnostics().clone());
            diagnostics.extend(authors_own(pack, rig, found));
        }
        diagnostics.extend(self.check_entities(pack, &rigs, behaviours));
        let (misspelt, missing): (Vec<_>, Vec<_>) =
            bones::check(pack, &rigs).partition(|each| each.code() != MISSING_BONE);
        let misspelt = abridged(misspelt);
        diagnostics
            .extend(abridged(missing.into_iter().map(|each| each.with_severity(Severity::Note))));
        #[cfg(feature = "image")]
        {
            let mut pictures = super::pictures::Pictures::new(pack);
            entities().for_each(|entity| pictures.check(entity, &mut diagnostics));
        }
        diagnostics.extend(abridged(self.controllers.values().flat_map(|controller| {
            let mut own = Diagnostics::new();
            machines::check(controller, pack.rules(), &mut own);
            own
        })));
        diagnostics.extend(pack.diagnostics().clone());
        if pack.resources().budgets.searching.left() == 0 {
            let note = Diagnostic::new(
                LIMIT,
                "the pack is too large to look for every misspelt or unset name",
            );
            diagnostics.push(note.with_severity(Severity::Note).with_hint(SCALE_HINT));
        }
        let place = |each: &Diagnostic| Some((each.file()?.to_owned(), each.place()?.span()));
        let explained: FxHashSet<_> = misspelt.iter().map(place).collect();
        let is_new =
            |each: &Diagnostic| each.code() != MISSING_BONE || !explained.contains(&place(each));
        diagnostics.into_iter().filter(is_new).chain(misspelt).collect()
    }

    /// What the entities' own files lack, and what their Molang reads in vain.
    fn check_entities(&self, pack: &Pack, rigs: &[Rig], behaviours: &Behaviours) -> Diagnostics {
        let variables = Variables::new(pack);
        let of_rig = |rig: &Rig| {
            let entity = rig.entity();
            let mut found = Vec::new();
            if self.platform == Platform::Bedrock || pack.rules() == molang::Rules::Game {
                found.extend(entities::check(rig, pack.definitions()));
                found.extend(behaviours.unmatched(entity, pack));
            }
            let mentions = self.mentions.of(entity, pack.definitions());
            // Many entities may share one large clip.
            let count: usize = mentions.iter().map(|(_, all)| all.len()).sum();
            if pack.resources().budgets.searching.spend(64 * count) {
                found.extend(variables.check(rig, &mentions));
                found.extend(behaviours.check(entity, pack, &mentions));
            }
            authors_own(pack, rig, found)
        };
        let described = rigs.iter().filter(|rig| rig.entity().has_own_file());
        abridged(distinct(described.flat_map(of_rig)))
    }

    /// Keeps a diagnostic as it is, makes it a note, or drops it.
    pub fn adjust_severity(&self, diagnostic: Diagnostic, pack: &Pack) -> Option<Diagnostic> {
        let is_modded = diagnostic.file().is_some_and(|file| self.mod_files.contains(file));
        let is_in_base = diagnostic.place().is_some_and(|place| !overrides::is_own(pack, place));
        match diagnostic.code() {
            codes::NOT_IN_GAME if is_modded => None,
            LENIENT_MOLANG if is_modded => Some(diagnostic.with_severity(Severity::Note)),
            // One clip often serves several models.
            MISSING_BONE => Some(diagnostic.with_severity(Severity::Note)),
            // These lie in a base's file, but are mended in the entity that uses it.
            UNKNOWN_ANIMATION | UNKNOWN_RESOURCE | UNMAPPED_EFFECT | codes::UNKNOWN_LOCATOR => {
                Some(diagnostic)
            }
            _ if is_in_base && !diagnostic.is_error() => {
                Some(diagnostic.with_severity(Severity::Note))
            }
            _ => Some(diagnostic),
        }
    }
}

/// Of the findings about a base's entity, only those in the top pack are for its author to mend.
fn authors_own(
    pack: &Pack,
    rig: &Rig,
    found: impl IntoIterator<Item = Diagnostic>,
) -> Vec<Diagnostic> {
    let has_all = overrides::is_own(pack, rig.entity().place());
    found
        .into_iter()
        .filter(|each| has_all || each.place().is_some_and(|place| overrides::is_own(pack, place)))
        .collect()
}
