//! All that a pack's files define, by name.

use std::sync::Arc;

use bedrock_anim::Clip;
use bedrock_anim::geometry::GeometrySet;
use bedrock_anim::read::Reader;
use bedrock_controller::Controller;
use bedrock_json::{Diagnostics, Document, NameMap, Source};
use molang::Environment;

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
}

impl Definitions {
    /// Adds what a file defines, over what is there.
    pub fn read(
        &mut self,
        source: &Source,
        role: Role<'_>,
        environment: &Environment,
        diagnostics: &mut Diagnostics,
    ) {
        let Some(document) = Document::parse(source, diagnostics) else { return };
        let root = document.root();
        if role.content == Content::Geometry {
            return self.geometries.read(root, diagnostics);
        }
        let reader = &mut Reader::new(environment, diagnostics);
        match role.content {
            Content::Entities => ClientEntity::read(root, role.namespace, reader)
                .into_iter()
                .for_each(|e| self.add_entity(e)),
            Content::Clips => overlay(&mut self.clips, &reader.clips(root)),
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
        self.geometries.append(upper.geometries.clone());
    }

    pub fn of_kind(&self, kind: EntityKind) -> &NameMap<Arc<ClientEntity>> {
        if kind == EntityKind::Entity { &self.entities } else { &self.attachables }
    }
}

fn overlay<T: Clone>(lower: &mut NameMap<T>, upper: &NameMap<T>) {
    lower.extend(upper.iter().map(|(name, value)| (name, value.clone())));
}
