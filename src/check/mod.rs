//! The checker: all that loading finds, and what only a look at the whole pack can.

mod attachments;
mod bones;
mod duplicates;
mod entities;
mod expressions;
mod folders;
mod headers;
mod machines;
mod manifest;
mod mentions;
mod overrides;
mod pack;
#[cfg(feature = "image")]
mod pictures;
mod portability;
mod properties;
mod queries;
mod references;
mod typos;
mod variables;

use std::sync::Arc;

use bedrock_controller::attachments::Conditions;
use bedrock_json::codes::LIMIT;
use bedrock_json::{Code, Diagnostic, Diagnostics, quoted};
use bedrock_query_api::Side;

use self::expressions::ExpressionInspector;
use self::pack::PackCheck;
use self::properties::Behaviours;
use crate::budget::{Budgets, SCALE_HINT};
use crate::codes;
use crate::diagnostics::{abridged, distinct};
use crate::files::Files;
use crate::pack::PackBuilder;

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
    behaviours: Behaviours,
}

impl Checker {
    /// A checker that loads packs with these options: their bases, namespaces and custom queries.
    pub fn new(options: PackBuilder) -> Self {
        Self { options, conditions: Conditions::new(), behaviours: Behaviours::default() }
    }

    /// The same, knowing the host's conditions for attachments.
    pub fn with_conditions(self, conditions: Conditions) -> Self {
        Self { conditions, ..self }
    }

    /// The same, knowing which properties the behaviour packs among `files` declare. It needs this only
    /// for those that are kept apart from the resource packs that it checks.
    pub fn with_behaviour_packs(mut self, files: &Files) -> Self {
        let budgets = self.options.budgets();
        let packs = files.packs().into_iter().filter(Files::is_behaviour_pack);
        for files in packs.take_while(|files| budgets.pay_for_pack(&files.name_of("")).is_ok()) {
            let pack = PackBuilder::default().load_observed(files, budgets.clone(), [None, None]);
            pack.server().into_iter().for_each(|server| self.behaviours.add(server));
        }
        self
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

    /// The diagnostics about all the [packs](Files::packs) among some files, each checked by itself
    /// and against the properties that the behaviour packs there declare.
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
        let packs = files.packs();
        let mut checker = self.clone();
        if !packs.iter().all(Files::is_behaviour_pack) {
            checker = checker.with_behaviour_packs(files);
        }
        packs.into_iter().map(move |pack| {
            if has_stopped {
                return Diagnostics::new();
            }
            match budgets.pay_for_pack(&pack.name_of("")) {
                Ok(()) => checker.check_within(pack, budgets.clone()),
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
        let inspector = Arc::new(inspector);
        options.reading.inspector = Some(inspector.clone());
        let [mut check, mut of_server] = [Side::Client, Side::Server]
            .map(|side| PackCheck::new(side, files.platform(), inspector.clone()));
        let of_layout = abridged(folders::check(&files).into_iter().chain(manifest::check(&files)));
        let pack = options.load_observed(files, budgets, [Some(&mut check), Some(&mut of_server)]);

        let of_server =
            pack.server().into_iter().flat_map(|server| of_server.finish(server, &self.behaviours));
        let all =
            check.finish(&pack, &self.behaviours).into_iter().chain(of_server).chain(of_layout);
        let all = all.chain(pack.doctor(&self.conditions));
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
