//! The geometries of many files, which may inherit from one another.

use std::sync::Arc;

use bedrock_json::{
    Diagnostic, Diagnostics, Document, NameMap, Node, Place, Severity, Source, quoted,
};

use super::definition::Definition;
use super::limits::{self, MAX_BASES};
use super::model::Geometry;
use super::{inherit, read};
use crate::codes;

/// Geometries as their files give them, by identifier, ignoring ASCII case. Add every file first,
/// in any order, and then resolve those that are needed.
///
/// ```
/// use bedrock_anim::geometry::GeometrySet;
/// use bedrock_anim::{Diagnostics, Source};
///
/// let (mut set, mut diagnostics) = (GeometrySet::new(), Diagnostics::new());
/// for file in [
///     r#"{ "geometry.king:geometry.crab": { "bones": [{ "name": "crown", "parent": "body" }] } }"#,
///     r#"{ "geometry.crab": { "bones": [{ "name": "body" }] } }"#,
/// ] {
///     set.add(&Source::new("model.json", file), &mut diagnostics);
/// }
/// let king = set.resolve("geometry.king", &mut diagnostics).unwrap();
/// assert_eq!(king.bones().len(), 2);
/// ```
#[derive(Clone, Debug, Default)]
pub struct GeometrySet(NameMap<Arc<Definition>>);

impl GeometrySet {
    /// An empty set.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds every geometry of one file, each replacing any earlier one with its identifier.
    /// An error drops only the geometry that it is in.
    pub fn add(&mut self, source: &Source, diagnostics: &mut Diagnostics) {
        if let Some(document) = Document::read(source, diagnostics) {
            self.read(document.root(), diagnostics);
        }
    }

    /// As [`add`](Self::add), for JSON that is parsed already.
    #[doc(hidden)]
    pub fn read(&mut self, root: Node<'_>, diagnostics: &mut Diagnostics) {
        self.insert(read::file(root, diagnostics).into_iter().flatten().map(Arc::new));
    }

    /// As [`read`](Self::read), for a file that is addressed by `name`: its first geometry answers
    /// to that too. Blockbench's placeholder `geometry.unknown` is then no identifier.
    #[doc(hidden)]
    pub fn read_as(&mut self, name: &str, root: Node<'_>, diagnostics: &mut Diagnostics) {
        let all: Vec<_> =
            read::file(root, diagnostics).into_iter().map(|own| own.map(Arc::new)).collect();
        self.0.extend(all.first().cloned().flatten().map(|first| (name, first)));
        self.insert(
            all.into_iter().flatten().filter(|own| own.header.identifier != "geometry.unknown"),
        );
    }

    /// Adds the geometries of another set, as if its files were read now.
    #[doc(hidden)]
    pub fn append(&mut self, later: GeometrySet) {
        self.0.extend(later.0.iter().map(|(name, definition)| (name, definition.clone())));
    }

    fn insert(&mut self, definitions: impl Iterator<Item = Arc<Definition>>) {
        self.0.extend(definitions.map(|new| (new.header.identifier.clone(), new)));
    }

    /// The identifiers, in the order they were first added.
    pub fn identifiers(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.names()
    }

    /// Whether a geometry with this identifier was added.
    pub fn contains(&self, identifier: &str) -> bool {
        self.0.contains(identifier)
    }

    /// Where the identifier of a geometry is written.
    #[doc(hidden)]
    pub fn place(&self, identifier: &str) -> Option<&Place> {
        self.0.get(identifier)?.header.place.as_ref()
    }

    /// Applies a geometry's inheritance and orders its bones. Each call does the work again.
    ///
    /// An identifier that is not in the set gives `None` and no diagnostic, since only the caller
    /// knows who asked for it. One that cannot be resolved gives `None` and the reason.
    pub fn resolve(&self, identifier: &str, diagnostics: &mut Diagnostics) -> Option<Geometry> {
        let definition = self.0.get(identifier)?;
        diagnostics.definition(&definition.header.identifier, |diagnostics| {
            inherit::flatten(definition, &self.bases(definition)?, diagnostics)
        })
    }

    /// What a definition inherits from, the nearest first.
    fn bases<'a>(&'a self, definition: &'a Definition) -> Result<Vec<&'a Definition>, Diagnostic> {
        let mut bases: Vec<&Definition> = Vec::new();
        while let Some(reference) = &bases.last().unwrap_or(&definition).base {
            let name = || quoted(&reference.name);
            let Some(base) = self.0.get(&reference.name) else {
                let message = format!("the base geometry {} is not loaded", name());
                let unknown = reference.place.diagnostic(codes::UNKNOWN_BASE_GEOMETRY, message);
                return Err(unknown.with_hint("load the file or pack that defines it as well"));
            };
            if bases.iter().any(|&earlier| std::ptr::eq(earlier, &**base)) {
                let message = format!("{} inherits from itself", name());
                return Err(reference.place.diagnostic(codes::INHERITANCE_CYCLE, message));
            }
            bases.push(base);
            limits::check(bases.len(), MAX_BASES, "bases", definition.header.place.as_ref())?;
        }
        Ok(bases)
    }
}

impl Geometry {
    /// Reads the first geometry of a file. A [`Loader`](crate::Loader) gives the warnings too, and a
    /// [`GeometrySet`] reaches the others and inherits across files.
    ///
    /// # Errors
    /// If the file is not JSON or has no geometry, or if the first is broken or inherits from one
    /// that is not in the file.
    pub fn parse(source: &Source) -> Result<Geometry, Diagnostic> {
        let (document, mut found) = (Document::parse(source)?, Diagnostics::new());
        first_in_file(document.root(), &mut found)?.ok_or_else(|| {
            found.errors().next().cloned().unwrap_or_else(|| no_geometry(document.root()))
        })
    }
}

/// The first geometry of a file, which may inherit from the others. It is `None` if it cannot be
/// read, and `diagnostics` then say why.
pub(crate) fn first_in_file(
    root: Node<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Option<Geometry>, Diagnostic> {
    root.object()?;
    let mut definitions = read::file(root, diagnostics).into_iter();
    let Some(first) = definitions.next().ok_or_else(|| no_geometry(root))?.map(Arc::new) else {
        return Ok(None);
    };
    let mut set = GeometrySet::new();
    set.insert(definitions.flatten().map(Arc::new).chain([first.clone()]));
    set.bases(&first)
        .and_then(|bases| inherit::flatten(&first, &bases, diagnostics))
        .map(Some)
        .map_err(|fault| {
            fault.with_severity(Severity::Error).with_definition(&first.header.identifier)
        })
}

fn no_geometry(root: Node<'_>) -> Diagnostic {
    let message = r#"the file has no "minecraft:geometry" entry and no "geometry." key"#;
    root.diagnostic(bedrock_json::codes::MISSING_FIELD, message)
}
