//! Reads files into definitions, within a pack's budgets.

use std::sync::Arc;

use bedrock_anim::internal::{Inspector, Reader};
use bedrock_anim::{Easings, Timelines};
use bedrock_controller::Controller;
use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, Diagnostics, Document, Node, Source, quoted};
use molang::{EngineVersion, Environment};

use super::entity::{Reference, engine_version};
use super::includes::Includes;
use super::{ClientEntity, Definitions, RenderController, overlay};
use crate::budget::{Budgets, FINDING, weigh};
use crate::codes;
use crate::files::Files;
use crate::files::layout::{Content, Role, project_name};

/// How the Molang and the keys of a pack are read.
#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    pub environment: Environment,
    pub easings: Easings,
    pub timelines: Timelines,
    /// In place of that of each manifest.
    pub version: Option<EngineVersion>,
    /// Set only by the checker.
    pub inspector: Option<Arc<dyn Inspector>>,
}

impl ReadOptions {
    pub fn reader<'a>(&'a self, found: &'a mut Diagnostics) -> Reader<'a> {
        Reader::new(&self.environment, found)
            .with_easings(&self.easings)
            .with_inspector(self.inspector.as_deref())
    }
}

/// Gathers the definitions of one pack, each later one over the earlier.
pub(crate) struct PackReader<'a> {
    reading: &'a mut ReadOptions,
    budgets: &'a Budgets,
    definitions: Definitions,
    includes: Includes,
    diagnostics: Diagnostics,
}

impl<'a> PackReader<'a> {
    /// It leaves the `reading` with the engine version of the last manifest.
    pub fn new(reading: &'a mut ReadOptions, budgets: &'a Budgets) -> Self {
        let (definitions, includes, diagnostics) = Default::default();
        Self { reading, budgets, definitions, includes, diagnostics }
    }

    /// The textures that projects embed join the `files`, as if each project were a folder.
    pub fn read(&mut self, files: &mut Files) {
        let version = self.reading.version.or_else(|| self.manifest_version(files));
        let environment = std::mem::take(&mut self.reading.environment);
        self.reading.environment = environment.with_engine_version(version.unwrap_or_default());

        let contents = files.contents();
        // Beside exported files, projects are only their sources. The checker reads all itself.
        let plays_projects = contents.is_empty() && self.reading.inspector.is_none();
        for (path, role) in contents {
            let Some(source) = self.open(files, path) else { break };
            self.charged(|reader, found| {
                found.ok(source).inspect(|source| reader.read_file(source, role, found));
            });
        }
        let projects = files.projects().filter(|_| plays_projects);
        for path in projects.map(str::to_owned).collect::<Vec<_>>() {
            let Some(source) = self.open(files, &path) else { break };
            self.charged(|reader, found| {
                found
                    .ok(source)
                    .and_then(|source| reader.read_project(&source, &path, files, found));
            });
        }
    }

    /// Resolves `includes`, from the `bases` too, which are lowest first.
    pub fn finish<'b>(
        mut self,
        bases: impl Iterator<Item = &'b Definitions>,
    ) -> (Definitions, Diagnostics) {
        let bases: Vec<_> = bases.map(|base| &base.clip_files).collect();
        self.includes.resolve(&mut self.definitions.clip_files, &bases, &mut self.diagnostics);
        (self.definitions, self.diagnostics)
    }

    fn manifest_version(&mut self, files: &Files) -> Option<EngineVersion> {
        let source = files.contains("manifest.json").then(|| files.source("manifest.json"))?;
        let document = Document::read(&self.diagnostics.ok(source)?, &mut self.diagnostics)?;
        let version = document.root().get("header")?.get("min_engine_version")?;
        self.diagnostics.ok(engine_version(version))
    }

    /// `None` once the budget is spent.
    fn open(&mut self, files: &Files, path: &str) -> Option<Result<Source, Diagnostic>> {
        if self.budgets.reading.spend(0) {
            return Some(files.source(path));
        }
        let name = quoted(&files.name_of(path));
        let message = format!("the pack is too large, so is not read from {name} on");
        self.diagnostics.push(Diagnostic::new(LIMIT, message));
        None
    }

    /// Pays for what `read` finds.
    fn charged(&mut self, read: impl FnOnce(&mut Self, &mut Diagnostics)) {
        let mut found = Diagnostics::new();
        read(self, &mut found);
        self.budgets.reading.spend(found.len() * FINDING);
        self.diagnostics.extend(found);
    }

    fn read_file(&mut self, source: &Source, role: Role<'_>, found: &mut Diagnostics) {
        if let Some(document) = Document::read(source, found)
            && let Some(weight) = found.ok(self.budgets.pay_for_file(document.root()))
        {
            self.add(document.root(), weight, role, found);
        }
        let first_error = found.errors().next().map(|error| (role.id(), error.clone()));
        self.definitions.file_errors.extend(first_error);
    }

    fn add(&mut self, root: Node<'_>, weight: usize, role: Role<'_>, found: &mut Diagnostics) {
        let all = &mut self.definitions;
        match role.content {
            Content::Geometry => {
                all.heaviest_geometry = all.heaviest_geometry.max(weight);
                if role.is_by_file {
                    all.geometries.read_as(&role.id(), root, found);
                } else {
                    all.geometries.read(root, found);
                }
            }
            Content::Entities => {
                let entity =
                    ClientEntity::read(root, role.namespace, &mut self.reading.reader(found));
                entity.into_iter().for_each(|entity| all.add_entity(entity));
            }
            Content::Clips => {
                let timelines =
                    if role.is_geckolib { Timelines::Text } else { self.reading.timelines };
                let clips = self.reading.reader(found).with_timelines(timelines).clips(root);
                all.weigh_members(root.get("animations"));
                all.add_clips(role.id(), clips);
                self.includes.read(&role.id(), root, found);
            }
            Content::Controllers => {
                let controllers =
                    Controller::read_all(root, role.namespace, &mut self.reading.reader(found));
                all.weigh_members(root.get("animation_controllers"));
                if root.get("states").is_some() {
                    controllers.names().for_each(|name| all.note_weight(name, weight));
                }
                overlay(&mut all.controllers, &controllers);
            }
            Content::RenderControllers => {
                let reader = &mut self.reading.reader(found);
                let controllers = RenderController::read_all(root, reader, &self.budgets.reading);
                all.weigh_members(root.get("render_controllers"));
                overlay(&mut all.render_controllers, &controllers);
            }
        }
    }

    /// Adds an entity that is named after the file.
    fn read_project(
        &mut self,
        source: &Source,
        path: &str,
        files: &mut Files,
        found: &mut Diagnostics,
    ) -> Option<()> {
        let document = Document::read(source, found)?;
        let root = document.root();
        // Textures are not weighed: they are long strings that cost little.
        let parts = root.members().filter(|part| part.name != "textures");
        let weight = found.ok(parts.map(|part| weigh(part.value)).sum())?;
        found.ok(self.budgets.pay_for_weight(root, weight))?;
        let project = self.reading.reader(found).project(root)?;
        for clip in root.get("animations").into_iter().flat_map(Node::items) {
            if let Some(name) = clip.get("name").and_then(Node::as_str) {
                self.definitions.note_weight(name, weigh(clip).unwrap_or(0));
            }
        }
        self.definitions.add_clips(path.to_owned(), project.clips().clone());

        let mut textures = Vec::new();
        for (slot, (_, png)) in project.textures().enumerate() {
            // A colon in a texture's path would mark a namespace.
            let texture = format!("{}/{slot}.png", path.replace(':', "_"));
            files.insert(&texture, png);
            textures.push(texture);
        }
        let identifier = Reference { name: project_name(path).into(), place: source.place(0..0) };
        if let Some(earlier) = self.definitions.entities.get(&identifier.name) {
            let message = format!(
                "this project takes the name of {}",
                quoted(earlier.place().source().name())
            );
            found.push(identifier.place.diagnostic(codes::DUPLICATE_DEFINITION, message));
        }
        let entity = ClientEntity::of_project(identifier, project, &textures);
        self.definitions.add_entity(entity.with_findings(found.clone()));
        Some(())
    }
}
