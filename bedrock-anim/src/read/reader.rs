//! The options and diagnostics of one reading.

use std::fmt;
use std::ops::Range;

use bedrock_json::{
    Diagnostic, Diagnostics, Document, Member, NameMap, Node, Place, Severity, Source, quoted,
};
use molang::{EngineVersion, Environment, Expression};

use super::defined::Faulty;
use super::placeholders::Placeholders;
use super::platform::Platform;
use crate::codes;
use crate::easing::Easings;

/// Turns JSON into definitions, parsing their Molang and gathering what is wrong.
#[derive(Debug)]
pub struct Reader<'a> {
    pub(super) environment: &'a Environment,
    pub(crate) diagnostics: &'a mut Diagnostics,
    pub(crate) easings: Option<&'a Easings>,
    pub(crate) timelines: Timelines,
    pub(crate) platform: Platform,
    pub(super) faulty: Faulty,
    pub(crate) placeholders: Option<&'a Placeholders>,
    pub(super) inspector: Option<&'a dyn Inspector>,
}

/// Looks at each expression as it is read, for mistakes that only the host can know of.
pub trait Inspector: fmt::Debug + Send + Sync {
    /// `place` gives where some bytes of the expression's text lie in the file.
    fn inspect(
        &self,
        expression: &Expression,
        place: &dyn Fn(Range<usize>) -> Place,
        diagnostics: &mut Diagnostics,
    );
}

/// What the `timeline` and `pre_effect_script` strings of clips are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Timelines {
    /// Molang, as in Bedrock, unless the file is marked as another dialect.
    #[default]
    Molang,
    /// Free text for the host, as in GeckoLib and AzureLib. It is never compiled.
    Text,
    /// Molang, as in a behaviour pack. Each string of a timeline, an `on_entry` or an `on_exit` is
    /// an expression of its own, and one that does not compile is only a warning. Bones, sounds and
    /// particles are left out, and a controller file may raise its own Molang version.
    Behaviour,
}

impl<'a> Reader<'a> {
    /// A reader that parses Molang in `environment`, and reports to `diagnostics`.
    pub fn new(environment: &'a Environment, diagnostics: &'a mut Diagnostics) -> Self {
        Self {
            environment,
            diagnostics,
            easings: None,
            timelines: Timelines::default(),
            platform: Platform::default(),
            faulty: Faulty::Dropped,
            placeholders: None,
            inspector: None,
        }
    }

    /// The same, for files that were made for `platform`.
    #[must_use]
    pub fn with_platform(self, platform: Platform) -> Self {
        let timelines =
            if platform == Platform::GeckoLib { Timelines::Text } else { self.timelines };
        Self { platform, timelines, ..self }
    }

    /// The same, doing this with a definition that has an error.
    #[must_use]
    pub fn with_faulty(self, faulty: Faulty) -> Self {
        Self { faulty, ..self }
    }

    /// What its files were made for.
    pub fn platform(&self) -> Platform {
        self.platform
    }

    /// A reader whose options can be changed without changing these.
    pub(crate) fn reborrow(&mut self) -> Reader<'_> {
        Reader { diagnostics: self.diagnostics, ..*self }
    }

    /// Whether it reads a behaviour pack's files.
    pub fn is_behaviour(&self) -> bool {
        self.timelines == Timelines::Behaviour
    }

    /// Lends a reader whose Molang is of `version`, unless its own is newer.
    pub fn at_least<T>(
        &mut self,
        version: EngineVersion,
        read: impl FnOnce(&mut Reader<'_>) -> T,
    ) -> T {
        let version = version.max(self.environment.engine_version());
        let environment = &self.environment.clone().with_engine_version(version);
        read(&mut Reader { environment, ..self.reborrow() })
    }

    /// Lends a reader whose errors are reported as warnings, and so drop no definition.
    pub fn leniently<T>(&mut self, hint: &str, read: impl FnOnce(&mut Reader<'_>) -> T) -> T {
        let mut own = Diagnostics::new();
        let value = read(&mut Reader { diagnostics: &mut own, ..*self });
        self.diagnostics.extend(own.into_iter().map(|each| match each.hint() {
            _ if !each.is_error() => each,
            Some(_) => each.with_severity(Severity::Warning),
            None => each.with_severity(Severity::Warning).with_hint(hint),
        }));
        value
    }

    /// Warns of a field that only a resource pack has.
    pub fn report_client_field(&mut self, member: Member<'_>) {
        let message =
            format!("a behaviour pack has no {}, so this is ignored", quoted(member.name));
        let warning = member.key.diagnostic(codes::MISPLACED_FIELD, message);
        self.report(warning.with_hint("it belongs in the resource pack"));
    }

    /// Reports a diagnostic.
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports an error and reads on, so that one pass finds them all.
    pub fn ok<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        self.diagnostics.ok(result)
    }

    /// Reads one definition, naming it in all that is reported meanwhile.
    pub fn definition<T>(
        &mut self,
        name: &str,
        read: impl FnOnce(&mut Reader<'_>) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        self.faulty
            .read(name, self.diagnostics, |diagnostics| read(&mut Reader { diagnostics, ..*self }))
    }

    /// The members of an object by name, ignoring case. One that replaces another gets a warning.
    pub fn by_name<'d>(
        &mut self,
        members: impl Iterator<Item = Member<'d>>,
    ) -> NameMap<Member<'d>> {
        let mut all = NameMap::new();
        for member in members {
            if let Some(earlier) = all.insert(member.name, member) {
                self.report_replaced(member.key, earlier.name);
            }
        }
        all
    }

    /// Warns that the name at `key` replaces an `earlier` one, since names ignore case.
    pub fn report_replaced(&mut self, key: Node<'_>, earlier: &str) {
        let name = quoted(key.as_str().unwrap_or_default());
        let message = format!("{name} replaces the earlier {}", quoted(earlier));
        let warning = key.diagnostic(bedrock_json::codes::DUPLICATE_KEY, message);
        self.report(warning.with_hint("names ignore case; rename or delete one"));
    }

    /// Warns of a field that belongs in another object, as after a lost brace. `home` says where.
    pub fn misplaced_field(&mut self, member: Member<'_>, home: &str) {
        let message = format!("{} is misplaced, and is ignored", quoted(member.name));
        let warning = member.key.diagnostic(codes::MISPLACED_FIELD, message);
        self.report(warning.with_hint(format!("it belongs {home}")));
    }

    /// Warns of a key that is nearly one of `fields`.
    pub fn unknown_field(&mut self, member: Member<'_>, fields: &[&str]) {
        self.diagnostics.extend(member.misspelling_of(fields));
    }

    /// The same for each key of an object.
    pub fn unknown_fields(&mut self, object: Node<'_>, fields: &[&str]) {
        object.members().for_each(|member| self.unknown_field(member, fields));
    }
}

/// Reads a file with no options, and fails with its first error.
pub fn parse_file<T>(
    source: &Source,
    read: impl FnOnce(&mut Reader<'_>, Node<'_>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    let document = Document::parse(source)?;
    let mut diagnostics = Diagnostics::new();
    let value = read(&mut Reader::new(&Environment::new(), &mut diagnostics), document.root());
    diagnostics.into_iter().find(Diagnostic::is_error).map_or(value, Err)
}
