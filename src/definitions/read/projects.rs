//! Reads a pack's Blockbench projects, each as an entity.

use std::sync::Arc;

use bedrock_anim::internal::Defined;
use bedrock_anim::{Project, ProjectTexture};
use bedrock_controller::Controller;
use bedrock_json::{Diagnostic, Diagnostics, Document, quoted};

use super::PackReader;
use crate::budget::DIAGNOSTIC_BYTES;
use crate::definitions::ClientEntity;
use crate::definitions::entity::Reference;
use crate::files::Files;
use crate::files::layout::project_name;
use crate::files::linked::{Linked, Links};
use crate::{codes, project};

impl PackReader<'_, '_> {
    pub(super) fn read_projects(&mut self, files: &mut Files, has_exports: bool) {
        // Beside exported files, projects are only their sources, and are not played.
        if has_exports && self.observer.is_none() {
            return;
        }
        for path in files.projects().map(str::to_owned).collect::<Vec<_>>() {
            if !self.has_budget_for(files, &path) {
                return;
            }
            let mut diagnostics = Diagnostics::new();
            let read = self.read_project(files, &path, &mut diagnostics);
            let entity = diagnostics.ok(read).map(|mut entity| {
                let linked = follow_links(&entity, files, &path, &mut diagnostics);
                if !has_exports {
                    self.prepare_to_play(&mut entity, linked, files, &path, &mut diagnostics);
                }
                entity.diagnostics = diagnostics.clone();
                Arc::new(entity)
            });
            self.budgets.reading.spend(diagnostics.len() * DIAGNOSTIC_BYTES);
            if let Some(observer) = &mut self.observer {
                observer.project(entity.clone(), &diagnostics);
            }
            if !has_exports {
                self.diagnostics.extend(diagnostics);
                if let Some(entity) = entity {
                    self.definitions.add_entity(entity);
                }
            }
        }
    }

    /// The entity that stands for a project, which is named after the file.
    fn read_project(
        &mut self,
        files: &Files,
        path: &str,
        diagnostics: &mut Diagnostics,
    ) -> Result<ClientEntity, Diagnostic> {
        let source = files.source(path)?;
        let document = Document::try_read(&source, diagnostics)?;
        self.budgets.pay_for_file(document.root())?;
        let mut reader = self.options.reader(diagnostics);
        let (project, clips) = reader.project(document.root())?;
        let controllers = Controller::read_all(document.root(), None, &mut reader);
        controllers.iter().for_each(|own| self.definitions.weigh(&own.name, own.body));
        clips.iter().for_each(|clip| self.definitions.weigh(&clip.name, clip.body));
        let identifier = Reference { name: project_name(path).into(), place: source.place(0..0) };
        Ok(ClientEntity::of_project(identifier, project, Defined::loaded(controllers)))
    }

    /// Adds a project's clips and controllers to the pack, and its textures to the `files` and to its entity.
    fn prepare_to_play(
        &mut self,
        entity: &mut ClientEntity,
        linked: Vec<Option<Linked>>,
        files: &mut Files,
        path: &str,
        diagnostics: &mut Diagnostics,
    ) {
        let Some(project) = &entity.project else { return };
        let all = &mut self.definitions;
        all.clips.extend(project.clips().iter().map(|(name, clip)| (name, clip.clone())));
        all.clip_files.insert(path, project.clips().clone());
        all.controllers
            .extend(entity.project_controllers.iter().map(|(name, own)| (name, own.clone())));
        let place = &entity.identifier.place;
        for (slot, (own, linked)) in project.texture_details().iter().zip(linked).enumerate() {
            // A colon in a texture's path would mark a namespace.
            let texture = format!("{}/{slot}.png", path.replace(':', "_"));
            match linked {
                Some(picture) => files.insert_linked(&texture, picture),
                None if own.link().is_none() => files.insert(&texture, own.file()),
                None => {}
            }
            all.flipbooks.insert(&*texture, project::flipbook(own));
            let short = if slot == 0 { "default".to_owned() } else { slot.to_string() };
            entity
                .textures
                .insert(short, Reference { name: texture.into(), place: own.place().clone() });
        }
        if let Some(earlier) = all.entities.get(&entity.identifier.name) {
            let earlier = quoted(earlier.place().source().name());
            let message = format!("this project takes the name of {earlier}");
            diagnostics.push(place.diagnostic(codes::DUPLICATE_DEFINITION, message));
        }
    }
}

/// For each texture of the project at `path`, the picture that it links to.
fn follow_links(
    entity: &ClientEntity,
    files: &Files,
    path: &str,
    warnings: &mut Diagnostics,
) -> Vec<Option<Linked>> {
    let mut links = Links::new(files, path);
    let follow = |texture: &ProjectTexture| {
        let linked = links.follow(files, texture.link()?, &project::flipbook(texture));
        warnings.ok(linked.map_err(|cause| texture.link_warning(&cause)))
    };
    entity.project.iter().flat_map(Project::texture_details).map(follow).collect()
}
