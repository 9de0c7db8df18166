//! The checker: all that loading finds, and what only a look at the whole pack can.

mod attachments;
mod duplicates;
mod expressions;
mod machines;
#[cfg(feature = "image")]
mod pictures;
mod portability;
mod references;

use std::sync::Arc;

use bedrock_anim::Platform;
use bedrock_anim::codes::{LENIENT_MOLANG, MISSING_BONE};
use bedrock_anim::internal::Defined;
use bedrock_controller::Controller;
use bedrock_controller::attachments::Conditions;
use bedrock_controller::codes::UNKNOWN_ANIMATION;
use bedrock_json::codes::LIMIT;
use bedrock_json::{Code, Diagnostic, Diagnostics, NameMap, Node, Severity, quoted};
use rustc_hash::FxHashSet;

use self::duplicates::DefinedNames;
use self::expressions::ExpressionInspector;
use self::references::References;
use crate::budget::{Budgets, SCALE_HINT};
use crate::codes::{self, UNKNOWN_RESOURCE, UNMAPPED_EFFECT};
use crate::definitions::{ClientEntity, Definition, Observer};
use crate::diagnostics::{abridged, distinct};
use crate::files::Files;
use crate::files::layout::{Content, Role};
use crate::pack::{Pack, PackBuilder};

/// Finds every problem in packs, in one pass.
///
/// ```
/// use blockrig::{Checker, Files};
///
/// let clip = r#"{"animations": {"nod": {"bones": {"head": {"rotation": ["q.anim_tme", 0, 0]}}}}}"#;
/// let diagnostics = Checker::default().check(&Files::from_iter([("animations/pig.json", clip)]));
///
/// let diagnostic = diagnostics.iter().next().unwrap();
/// assert_eq!((diagnostic.code().name(), diagnostic.column()), ("unknown-query", Some(58)));
/// assert!(diagnostic.hint().unwrap().contains("`anim_time`"));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Checker {
    options: PackBuilder,
    conditions: Conditions,
}

impl Checker {
    /// A checker that loads packs with these options: their bases, namespaces and custom queries.
    pub fn new(options: PackBuilder) -> Self {
        Self { options, conditions: Conditions::new() }
    }

    /// The same, knowing the host's conditions for attachments.
    pub fn with_conditions(self, conditions: Conditions) -> Self {
        Self { conditions, ..self }
    }

    /// Every code that a diagnostic can have, from all the crates, by name.
    pub fn codes() -> Vec<Code> {
        let mut all = [
            bedrock_json::codes::ALL,
            bedrock_anim::codes::ALL,
            bedrock_controller::codes::ALL,
            bedrock_controller::animator::codes::ALL,
            bedrock_controller::layers::codes::ALL,
            bedrock_controller::attachments::codes::ALL,
            bedrock_material::codes::ALL,
            codes::ALL,
        ]
        .concat();
        all.sort_by_key(|code| code.name());
        all
    }

    /// The diagnostics about all the [packs](Files::packs) among some files, each checked by itself.
    /// It is an error if there is [nothing to check](Files::require_pack).
    pub fn check(&self, files: &Files) -> Diagnostics {
        files.require_pack().err().into_iter().chain(self.check_each(files).flatten()).collect()
    }

    /// The diagnostics about each of the [packs](Files::packs) in turn, for a host that shows its
    /// progress. The packs share one set of limits, and once those are passed the rest are not read.
    pub fn check_each(
        &self,
        files: &Files,
    ) -> impl ExactSizeIterator<Item = Diagnostics> + use<'_> {
        let budgets = self.options.budgets();
        let mut has_stopped = false;
        files.packs().into_iter().map(move |pack| {
            if has_stopped {
                return Diagnostics::new();
            }
            match budgets.pay_for_pack(&pack.name_of("")) {
                Ok(()) => self.check_within(pack, budgets.clone()),
                Err(refusal) => {
                    has_stopped = true;
                    Diagnostics::from_iter([refusal])
                }
            }
        })
    }

    /// The diagnostics about one pack and each of its subpacks, by file and then by place.
    pub fn check_pack(&self, files: Files) -> Diagnostics {
        self.check_within(files, self.options.budgets())
    }

    /// Checks a pack by itself, and then with each of its subpacks.
    fn check_within(&self, files: Files, budgets: Arc<Budgets>) -> Diagnostics {
        let subpacks = files.subpacks();
        if subpacks.is_empty() {
            return self.check_with(None, files, budgets);
        }
        let mut all = self.check_with(None, files.clone(), budgets.clone());
        for folder in &subpacks {
            let folder_name = quoted(folder);
            if !budgets.subpacks.spend(0) {
                let message = format!(
                    "the subpacks are too large together, so are not checked from {folder_name} on"
                );
                all.push(Diagnostic::new(LIMIT, message).with_hint(SCALE_HINT));
                break;
            }
            let own = self.options.budgets();
            let found = self.check_with(Some(folder), files.clone(), own.clone());
            budgets.pay_for_subpack(&own);
            let noted = found.into_iter().map(|each| {
                let also = each.hint().map(|hint| format!("; {hint}")).unwrap_or_default();
                each.with_hint(format!("with the subpack {folder_name}{also}"))
            });
            all = distinct(all.into_iter().chain(noted));
        }
        in_order(abridged(all))
    }

    fn check_with(
        &self,
        subpack: Option<&str>,
        files: Files,
        budgets: Arc<Budgets>,
    ) -> Diagnostics {
        let mut options = self.options.clone();
        options.subpack = subpack.map(str::to_owned);
        let inspector =
            ExpressionInspector::new(options.catalog.clone(), options.rules_for(Some(&files)));
        options.reading.inspector = Some(Arc::new(inspector));
        let is_for_a_mod = matches!(files.platform(), Platform::GeckoLib | Platform::YesSteveModel);
        let mut check = PackCheck { is_for_a_mod, ..PackCheck::default() };
        let mut of_server = PackCheck::default();
        let pack = options.load_observed(files, budgets, [Some(&mut check), Some(&mut of_server)]);

        let of_server = pack.server().into_iter().flat_map(|server| of_server.finish(server));
        let all =
            check.finish(&pack).into_iter().chain(of_server).chain(pack.doctor(&self.conditions));
        distinct(in_order(all.filter_map(|each| check.adjust_severity(each, &pack))))
    }
}

/// By file, and then by place.
fn in_order(all: impl IntoIterator<Item = Diagnostic>) -> Diagnostics {
    let mut all = Vec::from_iter(all);
    let start = |each: &Diagnostic| each.place().map(|place| place.span().start);
    all.sort_by(|a, b| (a.file(), start(a)).cmp(&(b.file(), start(b))));
    all.into_iter().collect()
}

/// What the checker gathers while a pack loads.
#[derive(Default)]
struct PackCheck {
    /// Whether all the files are for a mod.
    is_for_a_mod: bool,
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
        if self.is_for_a_mod
            || role.namespace.is_some()
            || role.is_geckolib
            || Platform::is_marked(root)
        {
            self.mod_files.insert(root.place().source().name().into());
        } else {
            portability::check(role.content, root, &mut self.diagnostics);
        }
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
        self.diagnostics.extend(diagnostics.iter().cloned());
        self.mod_files.extend(entity.iter().map(|entity| entity.place().source().name().into()));
        let controllers = entity.iter().flat_map(|entity| entity.project_controllers.iter());
        self.controllers.extend(controllers.map(|(name, own)| (name, own.clone())));
        self.entities.extend(entity);
    }
}

impl PackCheck {
    /// Links every entity, and gives all the diagnostics but those of attachments.
    fn finish(&mut self, pack: &Pack) -> Diagnostics {
        let mut diagnostics = std::mem::take(&mut self.diagnostics);
        // Loose exports are not loaded together, so they may repeat names.
        if self.has_entity_files || pack.files().contains("manifest.json") {
            diagnostics.extend(std::mem::take(&mut self.duplicates));
        }
        let references = References::new(pack);
        for entity in &self.entities {
            if let Some(rig) = diagnostics.ok(pack.rig_of(entity)) {
                diagnostics.extend(rig.diagnostics().clone());
                references.check(&rig, &mut diagnostics);
            }
        }
        #[cfg(feature = "image")]
        {
            let mut pictures = pictures::Pictures::new(pack);
            self.entities.iter().for_each(|entity| pictures.check(entity, &mut diagnostics));
        }
        diagnostics.extend(abridged(self.controllers.values().flat_map(|controller| {
            let mut own = Diagnostics::new();
            machines::check(controller, pack.rules(), &mut own);
            own
        })));
        diagnostics.extend(pack.diagnostics().clone());
        diagnostics
    }

    /// Keeps a diagnostic as it is, makes it a note, or drops it.
    fn adjust_severity(&self, diagnostic: Diagnostic, pack: &Pack) -> Option<Diagnostic> {
        let is_modded = diagnostic.file().is_some_and(|file| self.mod_files.contains(file));
        let is_in_base =
            diagnostic.place().is_some_and(|place| pack.files().path_of(place.source()).is_none());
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
