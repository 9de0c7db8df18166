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

/// Geometries as their files give them, by identifier, ignoring ASCII case. Read every file first,
/// in any order, and then resolve those that are needed.
///
/// ```
/// use bedrock_anim::geometry::GeometrySet;
/// use bedrock_json::{Diagnostics, Document, Source};
///
/// let (mut set, mut diagnostics) = (GeometrySet::new(), Diagnostics::new());
/// for file in [
///     r#"{ "geometry.king:geometry.crab": { "bones": [{ "name": "crown", "parent": "body" }] } }"#,
///     r#"{ "geometry.crab": { "bones": [{ "name": "body" }] } }"#,
/// ] {
///     let document = Document::from_source(&Source::new("model.json", file))?;
///     set.read(document.root(), &mut diagnostics);
/// }
/// let king = set.resolve("geometry.king", &mut diagnostics).unwrap();
/// assert_eq!(king.bones().len(), 2);
/// # Ok::<(), bedrock_json::Diagnostic>(())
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
    pub fn read(&mut self, root: Node<'_>, diagnostics: &mut Diagnostics) {
        self.add(read::file(root, diagnostics).into_iter().flatten().map(Arc::new));
    }

    /// As [`read`](Self::read), for a file that is addressed by `name`: its first geometry answers
    /// to that too. Blockbench's placeholder `geometry.unknown` is then no identifier.
    pub fn read_as(&mut self, name: &str, root: Node<'_>, diagnostics: &mut Diagnostics) {
        let all: Vec<_> =
            read::file(root, diagnostics).into_iter().map(|own| own.map(Arc::new)).collect();
        self.0.extend(all.first().cloned().flatten().map(|first| (name, first)));
        self.add(
            all.into_iter().flatten().filter(|own| own.header.identifier != "geometry.unknown"),
        );
    }

    /// Adds the geometries of another set, as if its files were read now.
    pub fn append(&mut self, later: GeometrySet) {
        self.0.extend(later.0.iter().map(|(name, definition)| (name, definition.clone())));
    }

    fn add(&mut self, definitions: impl Iterator<Item = Arc<Definition>>) {
        self.0.extend(definitions.map(|new| (new.header.identifier.clone(), new)));
    }

    /// The identifiers, in the order they were first read.
    pub fn identifiers(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.names()
    }

    /// Whether a geometry with this identifier was read.
    pub fn contains(&self, identifier: &str) -> bool {
        self.0.contains(identifier)
    }

    /// Where the identifier of a geometry is written.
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
    /// Reads the first geometry of a file. Use a [`GeometrySet`] to see warnings, to reach the
    /// others, or to inherit across files.
    ///
    /// # Errors
    /// If the file is not JSON or has no geometry, or if the first is broken or inherits from one
    /// that is not in the file.
    pub fn parse(source: &Source) -> Result<Geometry, Diagnostic> {
        first_in_file(source)
    }
}

/// The first geometry of a file, which may inherit from the others.
fn first_in_file(source: &Source) -> Result<Geometry, Diagnostic> {
    let document = Document::from_source(source)?;
    let mut diagnostics = Diagnostics::new();
    let mut definitions = read::file(document.root(), &mut diagnostics).into_iter();
    let Some(Some(first)) = definitions.next() else {
        return Err(diagnostics.errors().next().cloned().unwrap_or_else(|| {
            let message = r#"the file has no "minecraft:geometry" entry and no "geometry." key"#;
            document.root().diagnostic(bedrock_json::codes::MISSING_FIELD, message)
        }));
    };
    let first = Arc::new(first);
    let mut set = GeometrySet::new();
    set.add(definitions.flatten().map(Arc::new).chain([first.clone()]));
    set.bases(&first).and_then(|bases| inherit::flatten(&first, &bases, &mut diagnostics)).map_err(
        |fault| fault.with_severity(Severity::Error).in_definition(&first.header.identifier),
    )
}
