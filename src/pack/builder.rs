//! Loading a pack, with options.

use bedrock_json::{Diagnostic, Diagnostics, Document};
use bedrock_query_api::{Catalog, Registry};
use molang::{EngineVersion, Environment};

use super::layout::{Role, is_read_first};
use super::{Definitions, Files, Pack};
use crate::codes;
use crate::entity::engine_version;

/// The options for loading a [`Pack`].
///
/// ```no_run
/// use blockrig::Pack;
///
/// let vanilla = Pack::open("vanilla")?;
/// let addon = Pack::builder().base(&vanilla).namespace("ysm")?.open("my_addon")?;
/// # Ok::<(), blockrig::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PackBuilder {
    pub(super) bases: Vec<Pack>,
    pub(super) catalog: Catalog,
    pub(super) environment: Environment,
    pub(super) knows_vanilla: bool,
    version: Option<EngineVersion>,
}

impl Default for PackBuilder {
    fn default() -> Self {
        let (bases, catalog, environment, version) = Default::default();
        Self { bases, catalog, environment, knows_vanilla: true, version }
    }
}

impl PackBuilder {
    /// Puts a pack beneath this one, and above the bases given earlier.
    pub fn base(mut self, base: &Pack) -> Self {
        self.bases.push(base.clone());
        self
    }

    /// Declares the queries of a registry, which takes no more after this. Hand the same registry to
    /// [`Instance::update_with`](crate::Instance::update_with).
    pub fn queries<S>(self, registry: &Registry<S>) -> Self {
        Self { catalog: registry.catalog(), ..self }
    }

    /// Declares a foreign Molang namespace, such as `ysm`, whose names act as queries.
    pub fn namespace(mut self, name: &str) -> Result<Self, Diagnostic> {
        let refusal = |error: molang::Error| {
            Diagnostic::new(codes::BAD_ARGUMENT, format!("the namespace {}", error.message()))
        };
        self.environment.declare_namespace(name).map_err(refusal)?;
        Ok(self)
    }

    /// Reads Molang in this environment, which has the host's own functions, namespaces and
    /// dialect. It replaces any [`namespace`](Self::namespace) given before.
    pub fn environment(self, environment: Environment) -> Self {
        Self { environment, ..self }
    }

    /// Reads Molang as this version does, whatever the manifest's `min_engine_version`.
    pub fn engine_version(self, version: EngineVersion) -> Self {
        Self { version: Some(version), ..self }
    }

    /// Leaves out what is special to Mojang's own mobs: the values that the game supplies to them,
    /// and the bind poses that their published models have lost.
    pub fn without_vanilla_defaults(self) -> Self {
        Self { knows_vanilla: false, ..self }
    }

    /// Loads the pack at `path`. It fails only if that cannot be read: what is wrong within it is in
    /// [`Pack::diagnostics`].
    #[cfg(feature = "fs")]
    pub fn open(self, path: impl AsRef<std::path::Path>) -> Result<Pack, Diagnostic> {
        Ok(self.load(Files::open(path)?))
    }

    /// Loads a pack from its files. What is wrong with them is in [`Pack::diagnostics`].
    pub fn load(mut self, files: Files) -> Pack {
        let (mut own, mut diagnostics) = (Definitions::default(), Diagnostics::new());
        let version = self.version.or_else(|| manifest_version(&files, &mut diagnostics));
        self.environment = self.environment.with_engine_version(version.unwrap_or_default());
        let mut known: Vec<_> =
            files.paths().filter_map(|path| Some((path, Role::of(path)?))).collect();
        known.sort_by_key(|&(path, _)| (!is_read_first(path), path));
        for (path, role) in known {
            if let Some(source) = diagnostics.ok(files.source(path)) {
                own.read(&source, role, &self.environment, &mut diagnostics);
            }
        }
        self.catalog.declare(&mut self.environment);
        Pack::new(self, files, own, diagnostics)
    }
}

fn manifest_version(files: &Files, diagnostics: &mut Diagnostics) -> Option<EngineVersion> {
    let source = diagnostics
        .ok(files.contains("manifest.json").then(|| files.source("manifest.json"))?)?;
    let document = Document::parse(&source, diagnostics)?;
    diagnostics.ok(engine_version(document.root().get("header")?.get("min_engine_version")?))
}
