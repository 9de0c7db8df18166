//! Rigs: client entities, compiled.

mod attachable;
mod cache;
mod cost;
pub(crate) mod draw_plan;
pub(crate) mod draw_values;
pub(crate) mod equipment;
mod handles;
mod link;
mod motion;
mod properties;
mod reads;
mod resources;
mod skin;
mod worn;

use std::fmt;
use std::sync::{Arc, OnceLock};

use bedrock_anim::Clip;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::Vec3;
use bedrock_anim::internal::{BoundSkeleton, CompiledScript, Library};
use bedrock_controller::Controller;
use bedrock_controller::internal::{LayerClips, Playlist, RuntimeScope};
use bedrock_json::{Diagnostic, Diagnostics};
use bedrock_query_api::{Bindings, Catalog, Properties, Query};

pub(crate) use self::cache::RigCache;
use self::draw_plan::{DrawPlan, ResourceTables};
use self::draw_values::{DrawValue, DrawValues};
pub use self::handles::Variable;
pub(crate) use self::link::Extras;
pub(crate) use self::resources::Resources;
pub(crate) use self::skin::LinkedSkin;

pub(crate) use self::worn::WornAttachment;
use crate::definitions::{ClientEntity, Setting};

/// An entity with all its clips, controllers and scripts compiled. It never changes, is cheap
/// to clone, and may be shared between threads.
#[derive(Clone)]
pub struct Rig(pub(crate) Arc<Compiled>);

pub(crate) struct Compiled {
    pub entity: Arc<ClientEntity>,
    pack: Arc<Resources>,
    /// The rigs that it can hold and wear; `None` for an attachable's.
    attachables: Option<Arc<RigCache>>,
    candidates: equipment::Candidates,
    pub library: Library,
    /// A Molang state with nothing set, from which those of its entities are made.
    pub state: molang::State,
    /// Those of its own geometries, then those of its attachments.
    skeletons: Vec<BoundSkeleton>,
    own_skeleton_count: usize,
    common_skeleton: OnceLock<Result<BoundSkeleton, Diagnostic>>,
    /// For an attachable, those of each of its own geometries.
    pub bone_bindings: Vec<Vec<attachable::Binding>>,
    host_variables: OnceLock<HostVariables>,
    /// Whether none of its Molang outside clips and `initialize` has a side effect, or reads the step.
    has_steady_programs: bool,
    /// Whether no keyframe of the clips that it was linked with has a side effect.
    pub is_posing_pure: bool,
    pub playlist: Playlist,
    pub catalog: Catalog,
    pub bindings: Bindings,
    pub properties: Properties,
    pub motion: motion::RigMotion,
    pub initialize: CompiledScript,
    pub pre_animation: CompiledScript,
    /// For all axes, then for each.
    pub scale: [DrawValue; 4],
    /// By [`Setting`].
    pub settings: [DrawValue; Setting::ALL.len()],
    /// What works out the scale and the settings.
    pub entity_values: DrawValues,
    /// The last is the default draw, for when no other applies.
    pub draws: Vec<DrawPlan>,
    pub resources: ResourceTables,
    pub layer_clips: LayerClips,
    pub worn: Vec<Arc<WornAttachment>>,
    diagnostics: Diagnostics,
}

type HostVariables = Box<[(Box<str>, Variable)]>;

/// The position of a skeleton among those of a rig.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SkeletonId(u32);

impl SkeletonId {
    /// The skeleton of the `default` geometry.
    pub const FIRST: Self = Self(0);

    #[inline]
    fn new(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Compiled {
    #[inline]
    pub fn skeleton(&self, id: SkeletonId) -> &BoundSkeleton {
        &self.skeletons[id.index()]
    }

    pub fn skeleton_ids(&self) -> impl ExactSizeIterator<Item = SkeletonId> + Clone + use<> {
        (0..self.skeletons.len()).map(SkeletonId::new)
    }

    /// Those of its own geometries, without its attachments'.
    #[inline]
    pub fn own_skeleton_ids(&self) -> impl Iterator<Item = SkeletonId> + use<> {
        (0..self.own_skeleton_count).map(SkeletonId::new)
    }

    /// The scale of an entity whose values are those that `read` gives.
    #[inline]
    pub fn scale_from(&self, read: impl Fn(DrawValue) -> f32) -> Vec3 {
        let [all, x, y, z] = self.scale.map(read);
        (all * Vec3::new(x, y, z)).map(molang::finite_or_zero)
    }

    pub fn own_skeletons(&self) -> &[BoundSkeleton] {
        &self.skeletons[..self.own_skeleton_count]
    }

    /// Lends what the names in a runtime animation can mean for its entities.
    pub fn with_runtime_scope<T>(&self, work: impl FnOnce(RuntimeScope<'_>) -> T) -> T {
        let entity = &self.entity;
        let clip = |name: &str| self.pack.clip_of(entity, name);
        work(RuntimeScope {
            library: &self.library,
            skeletons: self.own_skeletons(),
            playlist: &self.playlist,
            full_name: &|short| entity.animations.get(short).map(|full| &*full.name),
            clip: &clip,
        })
    }

    /// The easings that its pack knows by name.
    pub fn easings(&self) -> &bedrock_anim::Easings {
        &self.pack.easings
    }

    /// Any geometry of its pack, by identifier.
    pub fn pack_geometry(&self, identifier: &str) -> Option<Geometry> {
        self.pack.geometry(identifier).0
    }
}

impl Rig {
    /// What tells this rig, and its clones, from all others.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// Its entity's identifier.
    pub fn identifier(&self) -> &str {
        self.0.entity.identifier()
    }

    /// The entity that it was compiled from.
    pub fn entity(&self) -> &ClientEntity {
        &self.0.entity
    }

    /// The geometries that it can draw, the `default` one first; then those of the attachments that it
    /// was built with.
    pub fn geometries(&self) -> impl ExactSizeIterator<Item = &Geometry> + Clone {
        self.0.skeleton_ids().map(|id| self.0.skeleton(id).geometry())
    }

    /// The short and full names of its clips and controllers. Those of a project or of a mod's model have
    /// only one name, which is given twice.
    pub fn animations(&self) -> impl Iterator<Item = (&str, &str)> + Clone {
        let entity = self.entity();
        let own = self.0.pack.definitions.clips_of(entity).filter(|_| !entity.has_own_file());
        let own = own.map(|(name, _)| name).chain(entity.project_controllers.names());
        entity.animations().chain(own.map(|name| (name, name)))
    }

    /// A clip, by one of the entity's short names or by its full name.
    pub fn clip(&self, name: &str) -> Result<&Clip, Diagnostic> {
        let entity = self.entity();
        self.0.pack.clip_of(entity, entity.animations.get(name).map_or(name, |full| &full.name))
    }

    /// The animation controllers that it can reach.
    pub fn controllers(&self) -> impl ExactSizeIterator<Item = &Controller> {
        self.0.playlist.controllers()
    }

    /// The queries that its Molang may use, to find handles by name.
    pub fn queries(&self) -> &Catalog {
        &self.0.catalog
    }

    /// Whether any of its Molang reads a query. A host need not work out the others.
    pub fn reads(&self, query: Query) -> bool {
        self.0.bindings.slot(query).is_some()
    }

    /// What does not resolve in it, and the errors that dropped definitions which it names.
    pub fn diagnostics(&self) -> &Diagnostics {
        &self.0.diagnostics
    }

    /// What its instances have met so far while playing, such as an unknown query, with all
    /// that is wrong in the attachables that they have held. Each of the former also goes to [`log`], once.
    pub fn warnings(&self) -> Diagnostics {
        let catalog = self.queries();
        let diagnose = |warning| {
            let queries = catalog.iter().map(|query| catalog.name(query));
            bedrock_anim::diagnose::warning(warning, queries).with_definition(self.identifier())
        };
        // Only a new state knows the clips that were added after linking.
        let state = self.0.library.state();
        let of_molang = state.warnings().map(diagnose);
        let of_limits =
            self.0.library.warnings().map(|each| each.with_definition(self.identifier()));
        let bindings = self.0.bone_bindings.iter().zip(self.geometries());
        let of_bindings =
            bindings.flat_map(|(all, geometry)| all.iter().filter_map(|own| own.warning(geometry)));
        let held = self.0.held_rigs();
        let of_held =
            held.iter().flat_map(|rig| rig.diagnostics().clone().into_iter().chain(rig.warnings()));
        let own =
            of_molang.chain(self.0.layer_clips.warnings()).chain(of_limits).chain(of_bindings);
        own.chain(of_held).collect()
    }
}

/// Linking can fail in Molang only by having too much of it.
fn limit(error: molang::Error) -> Diagnostic {
    Diagnostic::new(bedrock_json::codes::LIMIT, error.message())
}

impl fmt::Debug for Rig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rig").field(&self.identifier()).finish()
    }
}
