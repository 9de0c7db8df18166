//! All that a pack's files define, by name.

use std::sync::Arc;

use bedrock_anim::Clip;
use bedrock_anim::geometry::GeometrySet;
use bedrock_anim::read::{Reader, Timelines};
use bedrock_controller::Controller;
use bedrock_json::{Diagnostic, Diagnostics, Document, NameMap, Node, Source};

use super::PackBuilder;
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
}

impl Definitions {
    /// Adds what a file defines, over what is there.
    pub fn read(
        &mut self,
        source: &Source,
        role: Role<'_>,
        options: &PackBuilder,
        includes: &mut Includes,
        diagnostics: &mut Diagnostics,
    ) {
        let mut found = Diagnostics::new();
        if let Some(document) = Document::parse(source, &mut found) {
            self.add(document.root(), role, options, &mut found);
            if role.content == Content::Clips {
                includes.read(&role.id(), document.root(), &mut found);
            }
        }
        self.file_errors.extend(found.errors().next().map(|error| (role.id(), error.clone())));
        diagnostics.extend(found);
    }

    fn add(
        &mut self,
        root: Node<'_>,
        role: Role<'_>,
        options: &PackBuilder,
        diagnostics: &mut Diagnostics,
    ) {
        let timelines = match role.content {
            Content::Geometry if role.is_geckolib => {
                return self.geometries.read_as(&role.id(), root, diagnostics);
            }
            Content::Geometry => return self.geometries.read(root, diagnostics),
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
                overlay(&mut self.clips, &clips);
                self.clip_files.insert(role.id(), clips);
            }
            Content::Controllers => {
                overlay(&mut self.controllers, &Controller::read_all(root, role.namespace, reader))
            }
            Content::RenderControllers => {
                overlay(&mut self.render_controllers, &RenderController::read_all(root, reader))
            }
            Content::Geometry => {}
        }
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
        self.geometries.append(upper.geometries.clone());
    }

    pub fn of_kind(&self, kind: EntityKind) -> &NameMap<Arc<ClientEntity>> {
        if kind == EntityKind::Entity { &self.entities } else { &self.attachables }
    }
}

fn overlay<T: Clone>(lower: &mut NameMap<T>, upper: &NameMap<T>) {
    lower.extend(upper.iter().map(|(name, value)| (name, value.clone())));
}
