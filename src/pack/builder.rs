//! Loading a pack, with options.

use std::sync::Arc;

use bedrock_anim::Easings;
use bedrock_anim::read::{Inspector, Timelines};
use bedrock_json::{Diagnostic, Diagnostics, Document, quoted};
use bedrock_query_api::{Catalog, Registry};
use molang::{EngineVersion, Environment};

use super::budget::{Budgets, abridged};
use super::by_file::Includes;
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
    pub(crate) bases: Vec<Pack>,
    pub(crate) catalog: Catalog,
    pub(crate) environment: Environment,
    pub(super) easings: Easings,
    pub(super) timelines: Timelines,
    pub(super) knows_vanilla: bool,
    /// Set only by the checker.
    pub(crate) inspector: Option<Arc<dyn Inspector>>,
    version: Option<EngineVersion>,
    limit_scale: usize,
}

impl Default for PackBuilder {
    fn default() -> Self {
        let (bases, catalog, environment, easings, timelines, version) = Default::default();
        Self {
            bases,
            catalog,
            environment,
            easings,
            timelines,
            knows_vanilla: true,
            inspector: None,
            limit_scale: 1,
            version,
        }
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

    /// Lets keys name the host's own easings, beside the built-in ones.
    pub fn easings(self, easings: Easings) -> Self {
        Self { easings, ..self }
    }

    /// Says what the timelines of clips are, where neither a file's folder nor its mark makes them
    /// free text.
    pub fn timelines(self, timelines: Timelines) -> Self {
        Self { timelines, ..self }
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

    /// Multiplies the limits on how much a pack may hold and link, for one that is trusted and
    /// very large. The usual ones suit packs from strangers.
    pub fn scale_limits(self, factor: usize) -> Self {
        Self { limit_scale: factor.max(1), ..self }
    }

    /// Loads the pack at `path`. It fails only if that cannot be read: what is wrong within it is in
    /// [`Pack::diagnostics`].
    #[cfg(feature = "fs")]
    pub fn open(self, path: impl AsRef<std::path::Path>) -> Result<Pack, Diagnostic> {
        Ok(self.load(Files::open(path)?))
    }

    /// Loads a pack from its files. What is wrong with them is in [`Pack::diagnostics`].
    ///
    /// Of several [packs](Files::packs), it takes the one at the top. If there is none, it takes the
    /// resource packs, each later one over the earlier.
    ///
    /// In a pack of nothing but Blockbench projects, each is an entity that is named after its
    /// file, and whose clips [layers](crate::layers) can play.
    pub fn load(mut self, all: Files) -> Pack {
        let (mut own, mut includes) = (Definitions::default(), Includes::default());
        let mut diagnostics: Diagnostics = all.refusals().cloned().collect();
        let (budgets, mut packs) = (Budgets::new(self.limit_scale), all.playable());
        for files in &mut packs {
            let version = self.version.or_else(|| manifest_version(files, &mut diagnostics));
            self.environment = self.environment.with_engine_version(version.unwrap_or_default());
            let contents = files.contents();
            // Beside exported files, projects are only their sources. The checker reads all itself.
            let plays_projects = contents.is_empty() && self.inspector.is_none();
            for (path, role) in contents {
                if !budgets.reading.spend(0) {
                    let name = quoted(&files.name_of(path));
                    let message = format!("the pack is too large, so is not read from {name} on");
                    diagnostics.push(Diagnostic::new(bedrock_json::codes::LIMIT, message));
                    break;
                }
                if let Some(source) = diagnostics.ok(files.source(path)) {
                    own.read(&source, role, (&self, &budgets), &mut includes, &mut diagnostics);
                }
            }
            if plays_projects {
                own.read_projects(files, (&self, &budgets), &mut diagnostics);
            }
        }
        let files = packs.into_iter().reduce(|mut lower, upper| {
            lower.cover_with(upper);
            lower
        });
        let bases: Vec<_> = self.bases.iter().map(|base| &base.0.all.clip_files).collect();
        includes.resolve(&mut own.clip_files, &bases, &mut diagnostics);
        self.catalog.declare(&mut self.environment);
        Pack::new(self, files.unwrap_or(all), own, abridged(diagnostics), budgets)
    }
}

fn manifest_version(files: &Files, diagnostics: &mut Diagnostics) -> Option<EngineVersion> {
    let source = diagnostics
        .ok(files.contains("manifest.json").then(|| files.source("manifest.json"))?)?;
    let document = Document::parse(&source, diagnostics)?;
    diagnostics.ok(engine_version(document.root().get("header")?.get("min_engine_version")?))
}
