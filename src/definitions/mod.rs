//! All that a pack's files define, by name.

mod entity;
mod includes;
pub(crate) mod pattern;
mod read;
pub(crate) mod render_controller;

use std::sync::Arc;

use bedrock_anim::Clip;
use bedrock_anim::geometry::GeometrySet;
use bedrock_controller::Controller;
use bedrock_json::{Diagnostic, NameMap, Node};

pub use self::entity::{ClientEntity, EntityKind};
use self::includes::ClipFiles;
pub(crate) use self::read::{PackReader, ReadOptions};
use self::render_controller::RenderController;
use crate::budget::weigh;

#[derive(Clone, Debug, Default)]
pub(crate) struct Definitions {
    pub entities: NameMap<Arc<ClientEntity>>,
    pub attachables: NameMap<Arc<ClientEntity>>,
    pub clips: NameMap<Clip>,
    pub controllers: NameMap<Controller>,
    pub render_controllers: NameMap<Arc<RenderController>>,
    pub geometries: GeometrySet,
    pub clip_files: ClipFiles,
    /// The first error of each file that has any, by the file's id.
    pub file_errors: NameMap<Diagnostic>,
    /// The weight of each clip, controller and render controller. Of namesakes, the heaviest.
    pub weights: NameMap<usize>,
    /// The weight of the heaviest geometry file.
    pub heaviest_geometry: usize,
}

impl Definitions {
    fn add_clips(&mut self, file: String, clips: NameMap<Clip>) {
        overlay(&mut self.clips, &clips);
        self.clip_files.insert(file, clips);
    }

    fn weigh_members(&mut self, all: Option<Node<'_>>) {
        for member in all.into_iter().flat_map(Node::members) {
            self.note_weight(member.name, weigh(member.value).unwrap_or(0));
        }
    }

    fn note_weight(&mut self, name: &str, weight: usize) {
        let known = self.weights.get_or_insert_with(name, || 0);
        *known = weight.max(*known);
    }

    /// Within a pack, the file for the newest engine wins.
    fn add_entity(&mut self, entity: ClientEntity) {
        let all = if entity.kind() == EntityKind::Entity {
            &mut self.entities
        } else {
            &mut self.attachables
        };
        if all
            .get(entity.identifier())
            .is_none_or(|known| known.min_engine_version <= entity.min_engine_version)
        {
            all.insert(entity.identifier().to_owned(), Arc::new(entity));
        }
    }

    /// Stacks another pack's definitions on these.
    pub fn cover_with(&mut self, upper: &Self) {
        overlay(&mut self.entities, &upper.entities);
        overlay(&mut self.attachables, &upper.attachables);
        overlay(&mut self.clips, &upper.clips);
        overlay(&mut self.controllers, &upper.controllers);
        overlay(&mut self.render_controllers, &upper.render_controllers);
        overlay(&mut self.clip_files, &upper.clip_files);
        overlay(&mut self.file_errors, &upper.file_errors);
        upper.weights.iter().for_each(|(name, &weight)| self.note_weight(name, weight));
        self.heaviest_geometry = self.heaviest_geometry.max(upper.heaviest_geometry);
        self.geometries.append(upper.geometries.clone());
    }

    pub fn of_kind(&self, kind: EntityKind) -> &NameMap<Arc<ClientEntity>> {
        if kind == EntityKind::Entity { &self.entities } else { &self.attachables }
    }
}

fn overlay<T: Clone>(lower: &mut NameMap<T>, upper: &NameMap<T>) {
    lower.extend(upper.iter().map(|(name, value)| (name, value.clone())));
}
