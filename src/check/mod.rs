//! The checker: all that loading finds, and what only a look at the whole pack can.

mod attachments;
mod duplicates;
mod machines;
mod portability;
mod queries;
mod references;

use std::sync::Arc;

use bedrock_anim::Sampler;
use bedrock_anim::codes::{LENIENT_MOLANG, MISSING_BONE};
use bedrock_anim::internal::Reader;
use bedrock_controller::attachments::Conditions;
use bedrock_controller::codes::UNKNOWN_ANIMATION;
use bedrock_json::{Code, Diagnostic, Diagnostics, Document, Severity, Source};
use rustc_hash::FxHashSet;

use self::duplicates::Claims;
use self::queries::QueryInspector;
use self::references::References;
use crate::codes::{self, UNKNOWN_RESOURCE, UNMAPPED_EFFECT};
use crate::definitions::ClientEntity;
use crate::files::Files;
use crate::files::layout::Content;
use crate::findings::distinct;
use crate::pack::{Pack, PackBuilder};
use crate::rig::{Extras, Rig};

/// Finds every problem in packs, in one pass.
///
/// ```
/// use blockrig::{Checker, Files};
///
/// let clip = r#"{"animations": {"nod": {"bones": {"head": {"rotation": ["q.anim_tme", 0, 0]}}}}}"#;
/// let findings = Checker::default().check(&Files::from_iter([("animations/pig.json", clip)]));
///
/// let finding = findings.iter().next().unwrap();
/// assert_eq!((finding.code().name(), finding.column()), ("unknown-query", Some(58)));
/// assert!(finding.hint().unwrap().contains("`anim_time`"));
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

    /// Every code that a finding can have, from all the crates, by name.
    pub fn codes() -> Vec<Code> {
        let mut all = [
            bedrock_json::codes::ALL,
            bedrock_anim::codes::ALL,
            bedrock_controller::codes::ALL,
            bedrock_controller::animator::codes::ALL,
            bedrock_controller::layers::codes::ALL,
            bedrock_controller::attachments::codes::ALL,
            codes::ALL,
        ]
        .concat();
        all.sort_by_key(|code| code.name());
        all
    }

    /// The findings about all the [packs](Files::packs) among some files, each checked by itself.
    pub fn check(&self, files: &Files) -> Diagnostics {
        files.packs().into_iter().flat_map(|pack| self.check_pack(pack)).collect()
    }

    /// The findings about one pack, by file and then by place.
    pub fn check_pack(&self, files: Files) -> Diagnostics {
        let mut options = self.options.clone();
        options.reading.inspector = Some(Arc::new(QueryInspector::new(options.catalog.clone())));
        let pack = options.load(files);
        let mut survey = Survey::new(&pack);
        survey.read_files();
        survey.read_projects();
        survey.found.extend(pack.diagnostics().clone());
        survey.found.extend(pack.doctor(&self.conditions));

        let mut found: Vec<_> = std::mem::take(&mut survey.found)
            .into_iter()
            .filter_map(|found| survey.weigh(found))
            .collect();
        let start = |found: &Diagnostic| found.place().map(|place| place.span().start);
        found.sort_by(|a, b| (a.file(), start(a)).cmp(&(b.file(), start(b))));
        distinct(found)
    }
}

/// A second look through a loaded pack's files.
struct Survey<'a> {
    pack: &'a Pack,
    references: References<'a>,
    claims: Claims,
    /// The files that are for a mod, and so never meet the game's own rules.
    modded: FxHashSet<String>,
    found: Diagnostics,
}

impl<'a> Survey<'a> {
    fn new(pack: &'a Pack) -> Self {
        let (claims, modded, found) = Default::default();
        Self { pack, references: References::new(pack), claims, modded, found }
    }

    /// What is wrong with a file's JSON has been reported by loading.
    fn read_files(&mut self) {
        let (files, contents) = (self.pack.files(), self.pack.files().contents());
        let is_steve_model = files.contains("ysm.json");
        // Loose exports, and the files of mods that ask for them by path, may repeat names.
        let is_whole = files.contains("manifest.json")
            || contents.iter().any(|(_, role)| role.content == Content::Entities);
        for (path, role) in contents {
            let Some(document) =
                files.source(path).and_then(|source| Document::parse(&source)).ok()
            else {
                continue;
            };
            let root = document.root();
            if is_steve_model
                || role.namespace.is_some()
                || role.is_geckolib
                || portability::is_marked_for_a_mod(root)
            {
                self.modded.insert(document.source().name().into());
            } else {
                portability::check(role.content, root, &mut self.found);
            }
            if role.content == Content::Entities {
                let (environment, mut reported) =
                    (&self.pack.reading().environment, Diagnostics::new());
                let entity = ClientEntity::read(
                    root,
                    role.namespace,
                    &mut Reader::new(environment, &mut reported),
                );
                entity.into_iter().for_each(|entity| self.entity(Arc::new(entity)));
            } else if is_whole && !role.is_geckolib {
                self.claims.file(role.content, root, &mut self.found);
            }
        }
        let is_own =
            |controller: &&crate::Controller| self.pack.defines_controller(controller.name());
        self.pack
            .controllers()
            .filter(is_own)
            .for_each(|controller| machines::check(controller, &mut self.found));
    }

    /// Older engines load the entity files that newer ones pass over, so all are linked.
    fn entity(&mut self, entity: Arc<ClientEntity>) {
        self.claims.entity(&entity, &mut self.found);
        let Ok(rig) = self
            .pack
            .rig_if_chosen(&entity)
            .unwrap_or_else(|| Rig::link(&entity, &Extras::default(), self.pack))
        else {
            return;
        };
        self.found.extend(rig.diagnostics().clone());
        self.references.check(&rig, &mut self.found);
    }

    fn read_projects(&mut self) {
        let files = self.pack.files();
        for path in files.projects() {
            if let Some(source) = self.found.ok(files.source(path)) {
                self.project(&source);
            }
        }
    }

    fn project(&mut self, source: &Source) {
        let Some(document) = Document::read(source, &mut self.found) else { return };
        let Some(project) = self.pack.reading().reader(&mut self.found).project(document.root())
        else {
            return;
        };
        self.modded.insert(source.name().into());
        if let Some(sampler) =
            self.found.ok(Sampler::new(project.clips().values(), project.geometry()))
        {
            self.found.extend(sampler.diagnostics().clone());
        }
    }

    /// Keeps a finding as it is, makes it a note, or drops it.
    fn weigh(&self, found: Diagnostic) -> Option<Diagnostic> {
        let is_modded = found.file().is_some_and(|file| self.modded.contains(file));
        let is_in_base = found.place().is_some_and(|place| !self.pack.holds(place.source()));
        match found.code() {
            codes::NOT_IN_GAME if is_modded => None,
            LENIENT_MOLANG if is_modded => Some(found.with_severity(Severity::Note)),
            // One clip often serves several models.
            MISSING_BONE => Some(found.with_severity(Severity::Note)),
            // These lie in a base's file, but are mended in the entity that uses it.
            UNKNOWN_ANIMATION | UNKNOWN_RESOURCE | UNMAPPED_EFFECT | codes::UNKNOWN_LOCATOR => {
                Some(found)
            }
            _ if is_in_base && !found.is_error() => Some(found.with_severity(Severity::Note)),
            _ => Some(found),
        }
    }
}
