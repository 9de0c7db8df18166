//! All that a pack's files define, by name.

use std::sync::Arc;

use bedrock_anim::Clip;
use bedrock_anim::geometry::GeometrySet;
use bedrock_anim::read::{Reader, Timelines};
use bedrock_controller::Controller;
use bedrock_json::{Diagnostic, Diagnostics, Document, NameMap, Node, Source};

use super::PackBuilder;
use super::budget::{Budgets, FINDING, weigh};
use super::by_file::{ClipFiles, Includes};
use super::layout::{Content, Role};
use crate::render::RenderController;
use crate::{ClientEntity, EntityKind};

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
    /// Adds what a file defines, over what is there.
    pub fn read(
        &mut self,
        source: &Source,
        role: Role<'_>,
        (options, budgets): (&PackBuilder, &Budgets),
        includes: &mut Includes,
        diagnostics: &mut Diagnostics,
    ) {
        let mut found = Diagnostics::new();
        if let Some(document) = Document::parse(source, &mut found)
            && let Some(weight) = found.ok(budgets.pay_for_file(document.root()))
        {
            self.add((document.root(), weight), role, (options, budgets), &mut found);
            if role.content == Content::Clips {
                includes.read(&role.id(), document.root(), &mut found);
            }
        }
        self.file_errors.extend(found.errors().next().map(|error| (role.id(), error.clone())));
        budgets.reading.spend(found.len() * FINDING);
        diagnostics.extend(found);
    }

    fn add(
        &mut self,
        (root, weight): (Node<'_>, usize),
        role: Role<'_>,
        (options, budgets): (&PackBuilder, &Budgets),
        diagnostics: &mut Diagnostics,
    ) {
        let timelines = match role.content {
            Content::Geometry => {
                self.heaviest_geometry = self.heaviest_geometry.max(weight);
                return if role.is_by_file {
                    self.geometries.read_as(&role.id(), root, diagnostics)
                } else {
                    self.geometries.read(root, diagnostics)
                };
            }
            Content::Clips if role.is_geckolib => Timelines::Text,
            Content::Clips => options.timelines,
            _ => Timelines::Molang,
        };
        let reader = &mut Reader::new(&options.environment, diagnostics)
            .with_easings(&options.easings)
            .with_timelines(timelines)
            .with_inspector(options.inspector.as_deref());
        match role.content {
            Content::Entities => ClientEntity::read(root, role.namespace, reader)
                .into_iter()
                .for_each(|e| self.add_entity(e)),
            Content::Clips => {
                let clips = reader.clips(root);
                self.weigh_members(root.get("animations"));
                self.add_clips(role.id(), clips);
            }
            Content::Controllers => {
                let controllers = Controller::read_all(root, role.namespace, reader);
                self.weigh_members(root.get("animation_controllers"));
                if root.get("states").is_some() {
                    controllers.names().for_each(|name| self.note_weight(name, weight));
                }
                overlay(&mut self.controllers, &controllers);
            }
            Content::RenderControllers => {
                let all = RenderController::read_all(root, reader, &budgets.reading);
                self.weigh_members(root.get("render_controllers"));
                overlay(&mut self.render_controllers, &all);
            }
            Content::Geometry => {}
        }
    }

    pub(super) fn add_clips(&mut self, file: String, clips: NameMap<Clip>) {
        overlay(&mut self.clips, &clips);
        self.clip_files.insert(file, clips);
    }

    fn weigh_members(&mut self, all: Option<Node<'_>>) {
        for member in all.into_iter().flat_map(Node::members) {
            self.note_weight(member.name, weigh(member.value).unwrap_or(0));
        }
    }

    pub(super) fn note_weight(&mut self, name: &str, weight: usize) {
        let known = self.weights.get_or_insert_with(name, || 0);
        *known = weight.max(*known);
    }

    /// Within a pack, the file for the newest engine wins.
    pub(super) fn add_entity(&mut self, entity: ClientEntity) {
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
