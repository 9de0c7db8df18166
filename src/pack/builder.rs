//! Loading a pack, with options.

use std::sync::Arc;

use bedrock_anim::internal::ReadOptions;
use bedrock_anim::{Easings, Timelines};
use bedrock_json::Diagnostic;
use bedrock_material::{Material, MaterialSet};
use bedrock_query_api::{Catalog, Registry};
use molang::{EngineVersion, Environment, Rules};

use super::{Pack, Read};
use crate::budget::Budgets;
use crate::definitions::{Observer, PackReader};
use crate::diagnostics::abridged;
use crate::files::Files;
use crate::files::layout::Side;
use crate::{codes, vanilla};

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
    pub(crate) reading: ReadOptions,
    /// Those given to [`namespace`](Self::namespace), which a later environment gets too.
    namespaces: Vec<String>,
    /// In place of that of each manifest.
    version: Option<EngineVersion>,
    /// In place of those that the files call for.
    rules: Option<Rules>,
    /// The host's own.
    pub(super) materials: MaterialSet,
    pub(super) knows_vanilla: bool,
    pub(crate) subpack: Option<String>,
    limit_scale: usize,
    pub(super) side: Side,
}

impl Default for PackBuilder {
    fn default() -> Self {
        Self {
            bases: Vec::new(),
            catalog: Catalog::default(),
            reading: ReadOptions::default(),
            namespaces: Vec::new(),
            version: None,
            rules: None,
            materials: MaterialSet::new(),
            knows_vanilla: true,
            subpack: None,
            limit_scale: 1,
            side: Side::Client,
        }
    }
}

impl PackBuilder {
    /// Puts a pack beneath this one, and above the bases given earlier. Its behaviour packs go beneath
    /// this one's.
    pub fn base(mut self, base: &Pack) -> Self {
        self.bases.push(base.clone());
        self
    }

    /// Lays the files of `subpacks/<folder>/` over the pack's own, if its manifest lists that folder.
    /// A base is loaded already, so give its builder the same choice.
    pub fn subpack(self, folder: &str) -> Self {
        Self { subpack: Some(folder.into()), ..self }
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
        self.reading.environment.declare_namespace(name).map_err(refusal)?;
        self.namespaces.push(name.to_owned());
        Ok(self)
    }

    /// Reads Molang in this environment, which has the host's own functions, namespaces and
    /// dialect. Those of [`namespace`](Self::namespace) are added to it, before or after this call.
    /// Its engine version serves a pack whose manifest names none. Its declarations beat the
    /// defaults of the queries and of Mojang's mobs, and its rules hold if they are the game's.
    pub fn environment(self, mut environment: Environment) -> Self {
        for name in &self.namespaces {
            // Only the spelling of a name can be refused, and `namespace` has checked that.
            _ = environment.declare_namespace(name);
        }
        Self { reading: ReadOptions { environment, ..self.reading }, ..self }
    }

    /// Lets keys name the host's own easings, beside the built-in ones.
    pub fn easings(self, easings: Easings) -> Self {
        Self { reading: ReadOptions { easings, ..self.reading }, ..self }
    }

    /// Defines a material, as if it were built in. The pack's files may inherit from it or change it.
    pub fn material(mut self, name: &str, material: Material) -> Self {
        self.materials.insert(name, material);
        self
    }

    /// Says what the timelines of clips are, where neither a file's folder nor its mark makes them
    /// free text.
    pub fn timelines(self, timelines: Timelines) -> Self {
        Self { reading: ReadOptions { timelines, ..self.reading }, ..self }
    }

    /// Reads Molang as this version does, whatever the manifest's `min_engine_version`.
    pub fn engine_version(self, version: EngineVersion) -> Self {
        Self { version: Some(version), ..self }
    }

    /// Plays the pack and its bases by these rules. Without this, a pack that has a `manifest.json`
    /// plays by [`Rules::BedrockPack`], and any other by [`Rules::Mod`].
    pub fn rules(self, rules: Rules) -> Self {
        Self { rules: Some(rules), ..self }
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

    /// The environment that these options give to every entity: the host's own, with the queries
    /// and the game's defaults declared. Clips that are compiled in it read what they would in a pack.
    /// Under [`Rules::Game`] no variable has a default in it, since there is no entity to supply one.
    ///
    /// ```
    /// use blockrig::{Pack, molang::Compiler};
    ///
    /// let mut compiler = Compiler::with_environment(Pack::builder().entity_environment()?);
    /// let program = compiler.compile("v.gliding_speed_value").unwrap();
    /// assert_eq!(program.eval(&mut compiler.state()).to_number(), 1.0);
    /// # Ok::<(), blockrig::Diagnostic>(())
    /// ```
    pub fn entity_environment(&self) -> Result<Environment, Diagnostic> {
        let rules = self.rules_for(None);
        let mut environment = self.reading.environment.clone().with_rules(rules);
        let catalog = self.catalog.clone().with_rules(rules);
        catalog.declare(&mut environment);
        if self.knows_vanilla {
            vanilla::declare_defaults(None, &catalog, &mut environment)
                .map_err(|error| bedrock_anim::diagnose::error(codes::BAD_ARGUMENT, &error))?;
        }
        Ok(match self.version {
            Some(version) => environment.with_engine_version(version),
            None => environment,
        })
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
    /// resource packs, each later one over the earlier. Behaviour packs are chosen in the same way,
    /// and go to [`Pack::server`].
    ///
    /// In a pack of nothing but Blockbench projects, each is an entity that is named after its
    /// file, and whose clips [layers](crate::layers) can play.
    pub fn load(self, all: Files) -> Pack {
        let budgets = self.budgets();
        self.load_observed(all, budgets, [None, None])
    }

    /// What one folder or archive may ask for, on top of these bases.
    pub(crate) fn budgets(&self) -> Arc<Budgets> {
        let budgets = Budgets::new(self.limit_scale);
        self.bases.iter().for_each(|base| budgets.credit(base.resources().budgets.brought()));
        Arc::new(budgets)
    }

    /// The rules for a stack of packs with these files on top.
    pub(crate) fn rules_for(&self, top: Option<&Files>) -> Rules {
        let has_manifest = top.is_some_and(|files| files.contains("manifest.json"));
        let of_files =
            if has_manifest || self.side == Side::Server { Rules::BedrockPack } else { Rules::Mod };
        self.rules.unwrap_or(of_files.max(self.reading.environment.rules()))
    }

    /// The `observers` are by [`Side`].
    pub(crate) fn load_observed(
        mut self,
        all: Files,
        budgets: Arc<Budgets>,
        observers: [Option<&mut dyn Observer>; 2],
    ) -> Pack {
        let [resources, behaviours] = all.playable();
        let [of_client, of_server] = observers;
        let server_bases = Vec::from_iter(self.bases.iter().filter_map(Pack::server).cloned());
        let has_server = !behaviours.is_empty() || !server_bases.is_empty();
        let for_server = has_server.then(|| self.for_server(server_bases));
        self.bases.retain(Pack::has_resource_packs);

        // The resource packs come first, so that a behaviour pack cannot spend their budget.
        let mut read = self.read(resources, behaviours.last(), &all, &budgets, of_client);
        let server = for_server.map(|mut options| {
            let read = options.read(behaviours, None, &all, &budgets, of_server);
            Pack::new(options, read, None, budgets.clone())
        });
        read.subpacks.extend(server.iter().flat_map(Pack::subpacks).map(str::to_owned));
        Pack::new(self, read, server, budgets)
    }

    fn for_server(&self, bases: Vec<Pack>) -> Self {
        // What is known of Mojang's mobs is what the game supplies on the client.
        Self { bases, side: Side::Server, knows_vanilla: false, ..self.clone() }
            .timelines(Timelines::Behaviour)
    }

    /// Reads the `packs` of one side, and settles the rules and the environment by the last. If there
    /// are none, it goes by the `other_top`.
    fn read(
        &mut self,
        mut packs: Vec<Files>,
        other_top: Option<&Files>,
        all: &Files,
        budgets: &Budgets,
        observer: Option<&mut dyn Observer>,
    ) -> Read {
        let subpacks = packs.iter().flat_map(Files::subpacks).collect();
        if let Some(folder) = &self.subpack {
            packs.iter_mut().for_each(|files| files.choose_subpack(folder));
        }
        let top = packs.last().or(other_top);
        let rules = self.rules_for(top);
        self.catalog = self.catalog.clone().with_rules(rules);
        self.reading.environment = self.reading.environment.clone().with_rules(rules);
        let mut reader = PackReader::new(self.side, top, &mut self.reading, budgets, observer);
        let mut beneath: Vec<_> = self.bases.iter().flat_map(Pack::stacked_files).collect();
        for files in &mut packs {
            reader.read(files, &beneath, self.version);
            beneath.push(files);
        }
        let (own, diagnostics) = reader.finish(self.bases.iter().map(|base| base.definitions()));
        let diagnostics = abridged(all.refusals().cloned().chain(diagnostics));
        let files = packs.into_iter().reduce(|mut lower, upper| {
            lower.cover_with(upper);
            lower
        });
        self.catalog.declare(&mut self.reading.environment);
        Read { files, subpacks, own, diagnostics }
    }
}
