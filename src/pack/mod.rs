//! Packs: files in, definitions and rigs out.

mod attachments;
mod builder;
mod by_file;
mod own;
mod preview_defaults;
mod rig_builder;
#[cfg(feature = "image")]
mod texture_cache;
mod textures;

use std::fmt;
use std::sync::{Arc, OnceLock};

use bedrock_anim::Clip;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::internal::ClipCache;
use bedrock_controller::Controller;
use bedrock_json::{Diagnostic, Diagnostics, NameMap};
use bedrock_material::Material;
use bedrock_query_api::Catalog;

pub use self::builder::PackBuilder;
pub use self::rig_builder::RigBuilder;
#[cfg(feature = "image")]
pub use self::texture_cache::{TextureCache, silhouette};
use crate::budget::Budgets;
use crate::definitions::{ClientEntity, Definitions};
use crate::diagnostics::{abridged, distinct};
use crate::files::Files;
use crate::files::layout::Side;
use crate::files::textures::TextureIndex;

use crate::rig::{Resources, Rig, RigCache};

/// A loaded pack, on top of its base packs. It never changes, and is cheap to clone.
///
/// An error in a file drops only the definition that it is in. The rest plays.
#[derive(Clone)]
pub struct Pack(Arc<Loaded>);

struct Loaded {
    options: PackBuilder,
    files: Files,
    /// The folders that its own manifests list.
    subpacks: Vec<String>,
    textures: TextureIndex,
    resources: Arc<Resources>,
    own: Definitions,
    /// The diagnostics of the pack's own files.
    reading: Diagnostics,
    diagnostics: OnceLock<Diagnostics>,
    /// For each kind of entity.
    rigs: [Arc<RigCache>; 2],
    server: Option<Pack>,
    /// Whether any of the packs that it was loaded from is for its side.
    has_own_packs: bool,
}

/// What reading the packs of one side gives.
struct Read {
    /// `None` if there are no such packs.
    files: Option<Files>,
    subpacks: Vec<String>,
    own: Definitions,
    diagnostics: Diagnostics,
}

impl Pack {
    /// Loads the pack at `path`, with the default options. It fails only if that cannot be read:
    /// what is wrong within it is in [`diagnostics`](Self::diagnostics).
    #[cfg(feature = "fs")]
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self, Diagnostic> {
        Self::builder().open(path)
    }

    /// Loads a pack from its files, with the default options.
    pub fn from_files(files: Files) -> Self {
        Self::builder().load(files)
    }

    /// The options for loading a pack: base packs, custom queries, namespaces.
    pub fn builder() -> PackBuilder {
        PackBuilder::default()
    }

    fn new(options: PackBuilder, read: Read, server: Option<Self>, budgets: Arc<Budgets>) -> Self {
        let Read { files, subpacks, own, diagnostics: mut reading } = read;
        let mut all =
            Definitions { materials: options.materials.clone(), ..Definitions::default() };
        options
            .bases
            .iter()
            .map(|base| base.definitions())
            .chain([&own])
            .for_each(|layer| all.cover_with(layer));
        all.choose_versions(own.version_cap);
        let inherited = options
            .bases
            .iter()
            .map(Self::resources)
            .flat_map(|base| base.by_definition.values().flatten().chain(&base.unread));
        let mut by_definition = NameMap::new();
        let mut unread = Vec::new();
        for diagnostic in inherited.chain(&reading).cloned() {
            match diagnostic.definition() {
                Some(name) => {
                    by_definition.get_or_insert_with(name, Vec::new).push(diagnostic.clone())
                }
                None if diagnostic.is_error() => unread.push(diagnostic),
                None => {}
            }
        }
        // A material may have the name of an entity, so these warnings stay out of `by_definition`.
        let mut of_materials = Diagnostics::new();
        let materials = all.materials.resolve(&mut of_materials);
        let is_inherited = |warning: &Diagnostic| {
            let mut bases = options.bases.iter();
            bases.any(|base| base.0.reading.iter().any(|known| is_at_one_place(known, warning)))
        };
        reading.extend(abridged(of_materials).into_iter().filter(|each| !is_inherited(each)));
        let geometries = all.geometries.identifiers().map(|name| (name, OnceLock::new())).collect();
        let resources = Arc::new(Resources {
            definitions: all,
            environment: options.reading.environment.clone(),
            catalog: options.catalog.clone(),
            easings: options.reading.easings.clone(),
            materials,
            knows_vanilla: options.knows_vanilla,
            budgets,
            clip_cache: ClipCache::default(),
            clip_weight: OnceLock::new(),
            by_definition,
            unread,
            geometries,
            server: server.as_ref().map(|server| server.0.resources.clone()),
        });
        Self(Arc::new(Loaded {
            options,
            has_own_packs: files.is_some(),
            files: files.or_else(|| Some(server.as_ref()?.files().clone())).unwrap_or_default(),
            server,
            subpacks,
            textures: TextureIndex::default(),
            rigs: RigCache::of_each_kind(&resources),
            resources,
            own,
            reading,
            diagnostics: OnceLock::new(),
        }))
    }

    /// What a server plays: the behaviour packs that were loaded with it or with its bases, as a pack
    /// of their own. Its entities have no geometry, and it shares no name with this one. It is `None`
    /// if there are no such packs.
    ///
    /// ```
    /// use blockrig::{Files, Pack};
    ///
    /// let pig = r#"{"minecraft:entity": {"description": {"identifier": "farm:pig"}}}"#;
    /// let pack = Pack::from_files(Files::from_iter([("entities/pig.json", pig)]));
    /// assert!(pack.rig("farm:pig").is_err());
    /// assert!(pack.server().unwrap().rig("farm:pig").is_ok());
    /// ```
    pub fn server(&self) -> Option<&Self> {
        if self.is_for_servers() { Some(self) } else { self.0.server.as_ref() }
    }

    pub(crate) fn is_for_servers(&self) -> bool {
        self.0.options.side == Side::Server
    }

    /// Whether it or a base has any pack for a client.
    fn has_resource_packs(&self) -> bool {
        !self.is_for_servers() && (self.0.has_own_packs || !self.0.options.bases.is_empty())
    }

    /// The side whose clips and controllers it shows. With only behaviour packs, no name can clash.
    fn shown_side(&self) -> &Self {
        self.server().filter(|_| !self.has_resource_packs()).unwrap_or(self)
    }

    /// The side that its own files are for.
    fn own_side(&self) -> &Self {
        self.server().filter(|_| !self.0.has_own_packs).unwrap_or(self)
    }

    /// The rig of a client entity, or else of an attachable, such as `minecraft:pig`. It is compiled
    /// the first time that it is asked for.
    ///
    /// It fails if there is none of that name, or with the error that dropped it.
    pub fn rig(&self, identifier: &str) -> Result<Rig, Diagnostic> {
        self.rig_of(self.entity(identifier)?)
    }

    /// The rig of an attachable, even where an entity has the same identifier.
    pub fn attachable_rig(&self, identifier: &str) -> Result<Rig, Diagnostic> {
        self.rig_of(self.find("attachable", identifier, &self.definitions().attachables)?)
    }

    /// The rig of an entity's file. It is kept, unless another file has replaced that one.
    pub(crate) fn rig_of(&self, entity: &Arc<ClientEntity>) -> Result<Rig, Diagnostic> {
        self.0.rigs[entity.kind().table()].get(entity)
    }

    pub(crate) fn resources(&self) -> &Resources {
        &self.0.resources
    }

    /// With those of the bases.
    pub(crate) fn definitions(&self) -> &Definitions {
        &self.resources().definitions
    }

    pub(crate) fn options(&self) -> &PackBuilder {
        &self.0.options
    }

    /// Its own files, then those of all the packs beneath it, highest first.
    pub(crate) fn stacked_files(&self) -> Vec<&Files> {
        let bases = self.0.options.bases.iter().rev();
        [self.files()].into_iter().chain(bases.flat_map(Self::stacked_files)).collect()
    }

    pub(crate) fn entity(&self, identifier: &str) -> Result<&Arc<ClientEntity>, Diagnostic> {
        let Definitions { entities, attachables, .. } = self.definitions();
        let entity = entities.get(identifier).or_else(|| attachables.get(identifier));
        entity.ok_or_else(|| {
            self.resources().why_missing(
                "entity",
                identifier,
                entities.names().chain(attachables.names()),
            )
        })
    }

    /// A clip, by its full name.
    pub fn clip(&self, name: &str) -> Result<&Clip, Diagnostic> {
        let pack = self.shown_side();
        pack.find("animation", name, &pack.definitions().clips)
    }

    /// An animation controller, by its full name.
    pub fn controller(&self, name: &str) -> Result<&Controller, Diagnostic> {
        let pack = self.shown_side();
        pack.find("controller", name, &pack.definitions().controllers)
    }

    /// A material with all that it inherits: one of the pack's or its bases', the host's, or else
    /// a built-in one.
    pub fn material(&self, name: &str) -> Option<Material> {
        self.resources().materials.get(name)
    }

    /// A geometry, with all that it inherits, by its identifier or, in a mod, by its file:
    /// `mymod:geo/bat.geo.json`.
    pub fn geometry(&self, identifier: &str) -> Result<Geometry, Diagnostic> {
        let (geometry, diagnostics) = self.resources().geometry(&self.geometry_name(identifier));
        let cause = || diagnostics.iter().next().cloned().or_else(|| self.file_error(identifier));
        geometry.ok_or_else(|| {
            cause().unwrap_or_else(|| {
                self.resources().why_missing("geometry", identifier, self.geometry_ids())
            })
        })
    }

    /// The client entities, or a [server](Self::server)'s behaviour entities, with those of the bases.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = &ClientEntity> + Clone {
        self.definitions().entities.values().map(|entity| &**entity)
    }

    /// The attachables, with those of the bases.
    pub fn attachables(&self) -> impl ExactSizeIterator<Item = &ClientEntity> + Clone {
        self.definitions().attachables.values().map(|entity| &**entity)
    }

    /// The clips, with those of the bases.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = &Clip> + Clone {
        self.shown_side().definitions().clips.values()
    }

    /// The animation controllers, with those of the bases.
    pub fn controllers(&self) -> impl ExactSizeIterator<Item = &Controller> + Clone {
        self.shown_side().definitions().controllers.values()
    }

    /// The identifiers of the geometries, with those of the bases.
    pub fn geometry_ids(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.definitions().geometries.identifiers()
    }

    /// The pack's own files.
    pub fn files(&self) -> &Files {
        &self.0.files
    }

    /// The subpacks that its manifest lists, by their folders, for [`PackBuilder::subpack`].
    pub fn subpacks(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.subpacks.iter().map(String::as_str)
    }

    /// The rules that it plays by. [`PackBuilder::rules`] says how they are chosen.
    pub fn rules(&self) -> molang::Rules {
        self.0.options.reading.environment.rules()
    }

    /// The queries that its Molang may use.
    pub fn queries(&self) -> &Catalog {
        &self.0.options.catalog
    }

    /// All that is wrong in the pack's own files, and in how its own entities fit together. The
    /// first call compiles all their rigs. In an add-on, the [`server`](Self::server) has those of the
    /// behaviour packs.
    pub fn diagnostics(&self) -> &Diagnostics {
        self.own_side().own_diagnostics()
    }

    fn own_diagnostics(&self) -> &Diagnostics {
        self.0.diagnostics.get_or_init(|| {
            let own = &self.0.own;
            let geometries = own
                .geometries
                .identifiers()
                .flat_map(|identifier| self.resources().geometry(identifier).1);
            let rigs =
                own.entities.values().chain(own.attachables.values()).flat_map(|entity| match self
                    .rig_of(entity)
                {
                    Ok(rig) => rig.diagnostics().clone(),
                    Err(error) => Diagnostics::from_iter([error]),
                });
            // The diagnostics of reading are abridged already. Doing so again would miscount them.
            let linking = abridged(distinct(geometries.chain(rigs)));
            distinct(self.0.reading.iter().cloned().chain(linking))
        })
    }

    /// The part of [`diagnostics`](Self::diagnostics) that comes from reading the files. It takes no
    /// compiling.
    pub fn file_diagnostics(&self) -> &Diagnostics {
        &self.own_side().0.reading
    }

    fn find<'a, T>(
        &self,
        sort: &str,
        name: &str,
        all: &'a NameMap<T>,
    ) -> Result<&'a T, Diagnostic> {
        all.get(name).ok_or_else(|| self.resources().why_missing(sort, name, all.names()))
    }
}

fn is_at_one_place(a: &Diagnostic, b: &Diagnostic) -> bool {
    let place = |diagnostic: &Diagnostic| {
        diagnostic.place().map(|place| (place.source().text().as_ptr(), place.span()))
    };
    a.code() == b.code() && place(a) == place(b)
}

impl fmt::Debug for Pack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entities: Vec<_> = self.entities().map(ClientEntity::identifier).collect();
        f.debug_struct("Pack").field("entities", &entities).finish_non_exhaustive()
    }
}

#[cfg(all(test, feature = "fs"))]
mod tests {
    #[corpus::test]
    fn mojangs_pack_leaves_most_of_each_budget() {
        let pack = super::Pack::open(corpus::root!().join("vanilla")).unwrap();
        pack.diagnostics();
        let spent = pack.resources().budgets.spent();
        assert!(spent.iter().all(|&share| share < 0.25), "{spent:?}");
    }
}
