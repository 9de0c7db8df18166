//! Blockbench projects, each played as an entity.

use bedrock_anim::read::Reader;
use bedrock_json::{Diagnostics, Document, Node};

use super::budget::{Budgets, FINDING, weigh};
use super::layout::has_extension;
use super::{Definitions, Files, PackBuilder};
use crate::ClientEntity;
use crate::entity::Reference;

impl Definitions {
    /// Adds an entity for each project, named after its file. The textures that a project embeds
    /// join the `files`, as if it were a folder.
    pub(super) fn read_projects(
        &mut self,
        files: &mut Files,
        (options, budgets): (&PackBuilder, &Budgets),
        diagnostics: &mut Diagnostics,
    ) {
        let paths: Vec<_> = files.projects().map(str::to_owned).collect();
        for path in paths {
            let mut found = Diagnostics::new();
            self.read_project(&path, files, (options, budgets), &mut found);
            let has_budget = budgets.reading.spend(found.len() * FINDING);
            diagnostics.extend(found);
            if !has_budget {
                break;
            }
        }
    }

    fn read_project(
        &mut self,
        path: &str,
        files: &mut Files,
        (options, budgets): (&PackBuilder, &Budgets),
        found: &mut Diagnostics,
    ) -> Option<()> {
        let document = Document::parse(&found.ok(files.source(path))?, found)?;
        let root = document.root();
        // Textures are not weighed: they are long strings that cost little.
        for part in ["elements", "outliner", "groups", "animations"] {
            found.ok(root.get(part).map(|part| budgets.pay_for_file(part)).transpose())?;
        }
        let project = Reader::new(&options.environment, found)
            .with_easings(&options.easings)
            .project(root)?;
        for clip in root.get("animations").into_iter().flat_map(Node::items) {
            if let Some(name) = clip.get("name").and_then(Node::as_str) {
                self.note_weight(name, weigh(clip).unwrap_or(0));
            }
        }
        self.add_clips(path.to_owned(), project.clips().clone());

        let mut textures = Vec::new();
        for (slot, (_, png)) in project.textures().enumerate() {
            let texture = format!("{}/{slot}.png", path.replace(':', "_"));
            files.insert(&texture, png);
            textures.push(texture);
        }
        let file = path.rsplit('/').next().unwrap_or(path);
        let name = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        let identifier = Reference { name: name.into(), place: document.source().place(0..0) };
        self.add_entity(ClientEntity::of_project(identifier, project, &textures));
        Some(())
    }
}

impl Files {
    /// The paths of the Blockbench projects.
    pub(crate) fn projects(&self) -> impl Iterator<Item = &str> {
        self.paths().filter(|path| has_extension(path, &["bbmodel"]))
    }
}
