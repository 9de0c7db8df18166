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
use crate::read::{Defined, Faulty, Reader};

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
            self.read(document.root(), None, Faulty::Dropped, diagnostics);
        }
    }

    /// As [`add`](Self::add), for JSON that is parsed already. It gives what the file defines.
    ///
    /// Given a `file_id`, the first geometry answers to that too, and Blockbench's placeholder
    /// `geometry.unknown` is no identifier.
    #[doc(hidden)]
    pub fn read<'d>(
        &mut self,
        root: Node<'d>,
        file_id: Option<&str>,
        faulty: Faulty,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Defined<'d, ()>> {
        let all =
            read::file(root, faulty, diagnostics).into_iter().map(|defined| defined.map(Arc::new));
        let all: Vec<_> = all.collect();
        self.0.extend(file_id.zip(all.first().and_then(|first| first.value.clone())));
        let named =
            all.iter().filter(|defined| file_id.is_none() || defined.name != "geometry.unknown");
        self.insert(named.filter_map(|defined| defined.value.clone()));
        all.into_iter().map(|defined| defined.map(drop)).collect()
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
        let document = Document::parse(source)?;
        choose(document.root(), None, &mut Diagnostics::new()).map(|(geometry, _)| geometry)
    }
}

impl Reader<'_> {
    /// The geometry of a file that has the `wanted` identifier, or else its first. `None` after an error.
    pub(crate) fn geometry(&mut self, root: Node<'_>, wanted: Option<&str>) -> Option<Geometry> {
        let chosen = choose(root, wanted, self.diagnostics);
        self.ok(chosen).map(|(geometry, _)| geometry)
    }

    /// The first geometry of a file, or `None` after an error.
    pub fn first_geometry(&mut self, root: Node<'_>) -> Option<Geometry> {
        self.geometry(root, None)
    }
}

/// The geometry of a file that has the `wanted` identifier, or else its first, with the identifiers of
/// all. It may inherit from the others. It fails with the error that dropped it.
pub(crate) fn choose(
    root: Node<'_>,
    wanted: Option<&str>,
    diagnostics: &mut Diagnostics,
) -> Result<(Geometry, Vec<String>), Diagnostic> {
    root.object()?;
    let mut own = Diagnostics::new();
    let all = read::file(root, Faulty::Dropped, &mut own);
    let names = Vec::from_iter(all.iter().map(|defined| defined.name.to_string()));
    let index = match wanted {
        Some(wanted) => position(&names, wanted).ok_or_else(|| {
            let known = names.iter().map(String::as_str);
            Diagnostic::not_found(codes::UNKNOWN_NAME, "geometry", wanted, known)
        })?,
        None => 0,
    };
    let definitions = Vec::from_iter(all.into_iter().map(|defined| defined.value.map(Arc::new)));
    let Some(chosen) = definitions.get(index).ok_or_else(|| no_geometry(root))?.clone() else {
        let mut own = Vec::from_iter(own);
        let is_cause =
            |each: &Diagnostic| each.is_error() && each.definition() == Some(&names[index]);
        let cause = own.iter().position(is_cause).or(own.iter().position(Diagnostic::is_error));
        let cause = cause.map_or_else(|| no_geometry(root), |cause| own.remove(cause));
        diagnostics.extend(own);
        return Err(cause);
    };
    diagnostics.extend(own);
    let mut set = GeometrySet::new();
    set.insert(definitions.into_iter().flatten().chain([chosen.clone()]));
    let name = &chosen.header.identifier;
    let mut warnings = Diagnostics::new();
    let geometry =
        set.bases(&chosen).and_then(|bases| inherit::flatten(&chosen, &bases, &mut warnings));
    diagnostics.extend(warnings.into_iter().map(|warning| warning.with_definition(name)));
    let geometry =
        geometry.map_err(|cause| cause.with_severity(Severity::Error).with_definition(name))?;
    Ok((geometry, names))
}

/// A name may lack its `geometry.`.
fn position(names: &[String], wanted: &str) -> Option<usize> {
    let find = |wanted: &str| names.iter().position(|name| name.eq_ignore_ascii_case(wanted));
    find(wanted).or_else(|| find(&format!("geometry.{wanted}")))
}

fn no_geometry(root: Node<'_>) -> Diagnostic {
    let message = r#"the file has no "minecraft:geometry" entry and no "geometry." key"#;
    root.diagnostic(bedrock_json::codes::MISSING_FIELD, message)
}
