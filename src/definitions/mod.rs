//! All that a pack's files define, by name.

pub(crate) mod arrays;
mod behaviour;
mod bindings;
mod dropped;
mod entity;
mod geckolib;
mod includes;
pub(crate) mod pattern;
mod properties;
mod read;
pub(crate) mod render_controller;
mod versions;
mod ysm;

use std::sync::Arc;

use bedrock_anim::geometry::GeometrySet;
use bedrock_anim::internal::Defined;
use bedrock_anim::{Clip, Project};
use bedrock_controller::{Controller, Entry};
use bedrock_json::{Diagnostic, NameMap, Node, Place};
use bedrock_material::{Flipbook, MaterialSet};

use self::dropped::Dropped;
pub(crate) use self::entity::Reference;
pub(crate) use self::entity::Setting;
pub use self::entity::{ClientEntity, EntityKind};
use self::includes::ClipFiles;
pub(crate) use self::read::{Observer, PackReader};
use self::render_controller::RenderController;
pub(crate) use self::versions::VersionCap;
use self::versions::{Rank, Versions};
use crate::budget::weigh;

/// One thing that a file defines.
pub(crate) enum Definition {
    Entity(Arc<ClientEntity>),
    /// It is kept in the pack's [`GeometrySet`], where it waits for its bases.
    Geometry,
    Clip(Clip),
    Controller(Controller),
    RenderController(Arc<RenderController>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    pub entities: NameMap<Arc<ClientEntity>>,
    pub attachables: NameMap<Arc<ClientEntity>>,
    /// The attachables that name items, as they were loaded. Later files may have replaced some.
    pub item_attachables: Vec<Arc<ClientEntity>>,
    /// All the files among which those were chosen, without the pack that is being read.
    pub versions: Versions,
    /// Those of the pack that is being read.
    pub new_versions: Versions,
    pub version_cap: VersionCap,
    pub clips: NameMap<Clip>,
    pub controllers: NameMap<Controller>,
    /// What could be read of the controllers that an error dropped.
    pub faulty_controllers: NameMap<Controller>,
    pub render_controllers: NameMap<Arc<RenderController>>,
    pub geometries: GeometrySet,
    pub materials: MaterialSet,
    /// How the textures of projects are animated, by their paths.
    pub flipbooks: NameMap<Flipbook>,
    pub clip_files: ClipFiles,
    pub dropped: Dropped,
    /// The first error of each file that has any, by the file's id.
    pub file_errors: NameMap<Diagnostic>,
    /// The weight of each clip, controller and render controller. Of several with one name, the
    /// heaviest counts.
    pub weights: NameMap<usize>,
    /// The weight of the heaviest geometry file.
    pub heaviest_geometry: usize,
}

impl Definitions {
    /// Adds a definition in place of any earlier one of its name.
    fn add(&mut self, Defined { name, body, value, .. }: Defined<'_, Definition>) {
        if let Some(new) = &value {
            let version = match new {
                Definition::Entity(entity) => entity.min_engine_version,
                _ => None,
            };
            self.dropped.replace(&name, self.version_cap.rank(version));
        }
        match value {
            None | Some(Definition::Geometry) => return,
            Some(Definition::Entity(entity)) => return self.add_entity(entity),
            Some(Definition::Clip(clip)) => _ = self.clips.insert(&*name, clip),
            Some(Definition::Controller(new)) => _ = self.controllers.insert(&*name, new),
            Some(Definition::RenderController(new)) => {
                _ = self.render_controllers.insert(&*name, new)
            }
        }
        self.weigh(&name, body);
    }

    /// Notes a definition that `error` dropped, unless it would not have won anyway.
    fn add_dropped(&mut self, defined: &Defined<'_, Definition>, error: &Diagnostic) {
        let version = defined.body.get("min_engine_version");
        let version = version.and_then(|version| entity::engine_version(version).ok());
        let rank = self.version_cap.rank(version);
        if EntityKind::ALL.into_iter().all(|kind| self.would_win(kind, &defined.name, rank)) {
            self.dropped.add(&defined.name, rank, error);
        }
    }

    /// Whether an entity of this rank would replace those that have been read so far.
    fn would_win(&self, kind: EntityKind, identifier: &str, rank: Rank) -> bool {
        let rival =
            self.of_kind(kind).get(identifier).filter(|_| self.new_versions.has(kind, identifier));
        rival.is_none_or(|rival| self.version_cap.rank(rival.min_engine_version) <= rank)
    }

    fn defines(&self, name: &str) -> bool {
        self.entities.contains(name)
            || self.attachables.contains(name)
            || self.clips.contains(name)
            || self.controllers.contains(name)
            || self.render_controllers.contains(name)
            || self.geometries.contains(name)
    }

    fn weigh(&mut self, name: &str, body: Node<'_>) {
        self.note_weight(name, weigh(body).unwrap_or(0));
    }

    fn note_weight(&mut self, name: &str, weight: usize) {
        let known = self.weights.get_or_insert_with(name, || 0);
        *known = weight.max(*known);
    }

    fn add_entity(&mut self, entity: Arc<ClientEntity>) {
        if !entity.items.is_empty() {
            self.item_attachables.push(entity.clone());
        }
        let rank = self.version_cap.rank(entity.min_engine_version);
        if self.would_win(entity.kind(), entity.identifier(), rank) {
            self.put_entity(entity.clone());
        }
        self.new_versions.add(entity);
    }

    fn put_entity(&mut self, entity: Arc<ClientEntity>) {
        let is_entity = entity.kind() != EntityKind::Attachable;
        let all = if is_entity { &mut self.entities } else { &mut self.attachables };
        all.insert(entity.identifier().to_owned(), entity);
    }

    /// Lets the next pack that is read replace the entities so far, whatever their versions.
    fn finish_pack(&mut self) {
        self.versions.cover_with(&std::mem::take(&mut self.new_versions));
    }

    /// Chooses again among each pack's files for an entity, now that the top pack is known.
    pub fn choose_versions(&mut self, cap: VersionCap) {
        let winners = Vec::from_iter(self.versions.winners(cap).cloned());
        winners.into_iter().for_each(|entity| self.put_entity(entity));
    }

    /// Stacks another pack's definitions on these.
    pub fn cover_with(&mut self, upper: &Self) {
        self.dropped.cover_with(&upper.dropped, |name| upper.defines(name));
        overlay(&mut self.entities, &upper.entities);
        overlay(&mut self.attachables, &upper.attachables);
        self.item_attachables.extend_from_slice(&upper.item_attachables);
        self.versions.cover_with(&upper.versions);
        overlay(&mut self.clips, &upper.clips);
        overlay(&mut self.controllers, &upper.controllers);
        overlay(&mut self.faulty_controllers, &upper.faulty_controllers);
        overlay(&mut self.render_controllers, &upper.render_controllers);
        self.materials.append(&upper.materials);
        overlay(&mut self.flipbooks, &upper.flipbooks);
        overlay(&mut self.clip_files, &upper.clip_files);
        overlay(&mut self.file_errors, &upper.file_errors);
        upper.weights.iter().for_each(|(name, &weight)| self.note_weight(name, weight));
        self.heaviest_geometry = self.heaviest_geometry.max(upper.heaviest_geometry);
        self.geometries.append(upper.geometries.clone());
    }

    /// The names of the files that an entity's geometries are in.
    fn geometry_files<'a>(&'a self, entity: &'a ClientEntity) -> impl Iterator<Item = String> {
        self.geometries_of(entity).map(|(_, place)| place.source().name().to_owned())
    }

    fn geometries_of<'a>(
        &'a self,
        entity: &'a ClientEntity,
    ) -> impl Iterator<Item = (&'a str, &'a Place)> {
        let names = entity.geometries.values().map(|own| &*own.name);
        names.filter_map(|name| Some((name, self.geometries.place(name)?)))
    }

    /// The name and place of each geometry, clip, controller and render controller that an entity names.
    pub fn used_by<'a>(
        &'a self,
        entity: &'a ClientEntity,
    ) -> impl Iterator<Item = (&'a str, &'a Place)> {
        self.geometries_of(entity)
            .chain(self.clips_of(entity).map(|(_, clip)| (clip.name(), clip.place())))
            .chain(self.controllers_of(entity).map(|own| (own.name(), own.place())))
            .chain(self.render_controllers_of(entity).map(|own| (&*own.name, &own.place)))
    }

    /// The clips of a mod's model, by file. Of two with one name, the later is played.
    pub fn model_clips<'a>(
        &'a self,
        entity: &'a ClientEntity,
    ) -> impl DoubleEndedIterator<Item = &'a NameMap<Clip>> + Clone {
        entity.clip_files.iter().flatten().filter_map(|id| self.clip_files.get(id))
    }

    /// The clip that a full name means to an entity. Projects and mods' models repeat one another's
    /// names, so their own come first, and a model that has its own takes no others.
    pub fn clip_of<'a>(&'a self, entity: &'a ClientEntity, name: &str) -> Option<&'a Clip> {
        if entity.clip_files.as_ref().is_some_and(|files| !files.is_empty()) {
            return self.model_clips(entity).rev().find_map(|clips| clips.get(name));
        }
        let of_project = entity.project.as_ref().and_then(|project| project.clips().get(name));
        of_project.or_else(|| self.clips.get(name))
    }

    /// The clips that an entity has by a name of its own, with those names.
    pub fn clips_of<'a>(
        &'a self,
        entity: &'a ClientEntity,
    ) -> impl Iterator<Item = (&'a str, &'a Clip)> + Clone {
        let listed =
            entity.animations().filter_map(|(short, full)| Some((short, self.clips.get(full)?)));
        let of_project = entity.project.iter().map(Project::clips);
        listed.chain(of_project.chain(self.model_clips(entity)).flat_map(NameMap::iter))
    }

    /// The controllers that an entity names, whether it plays them or not.
    pub fn controllers_of<'a>(
        &'a self,
        entity: &'a ClientEntity,
    ) -> impl Iterator<Item = &'a Controller> {
        let names = entity
            .animations()
            .map(|(_, full)| full)
            .chain(entity.controllers.iter().map(Entry::name));
        names.filter_map(|name| self.controllers.get(name))
    }

    pub fn render_controllers_of<'a>(
        &'a self,
        entity: &'a ClientEntity,
    ) -> impl Iterator<Item = &'a RenderController> {
        entity
            .render_controllers
            .iter()
            .filter_map(|entry| Some(&**self.render_controllers.get(entry.name())?))
    }

    /// The weight of the clips that an entity lists, once for each of its geometries.
    pub fn clip_weight(&self, entity: &ClientEntity) -> u64 {
        let own = entity.project.iter().map(Project::clips).chain(self.model_clips(entity));
        let names = entity.animations().map(|(_, full)| full).chain(own.flat_map(NameMap::names));
        let weight: u64 =
            names.filter_map(|name| self.weights.get(name)).map(|&own| own as u64).sum();
        weight * entity.geometries.len().clamp(1, 256) as u64
    }

    /// The attachables that may show an item, in the order in which they are tried. Each but perhaps
    /// the last names the item.
    pub fn attachables_for(&self, item: &str) -> impl Iterator<Item = &Arc<ClientEntity>> {
        let is_chosen = |own: &&Arc<ClientEntity>| {
            self.attachables.get(own.identifier()).is_some_and(|chosen| Arc::ptr_eq(chosen, own))
        };
        let naming = self.item_attachables.iter().rev().filter(|own| own.items.contains(item));
        let namesake = self.attachables.get(item).filter(|own| !own.items.contains(item));
        naming.filter(is_chosen).chain(namesake)
    }

    pub fn of_kind(&self, kind: EntityKind) -> &NameMap<Arc<ClientEntity>> {
        if kind != EntityKind::Attachable { &self.entities } else { &self.attachables }
    }
}

fn overlay<T: Clone>(lower: &mut NameMap<T>, upper: &NameMap<T>) {
    lower.extend(upper.iter().map(|(name, value)| (name, value.clone())));
}
