//! Tells behaviour packs from the rest, and lists the files that a server plays.

use bedrock_json::{Diagnostics, Document};

use super::contents::{PackFile, is_schema};
use super::layout::{Content, Role, Side, has_extension, within};
use super::{Extent, Files};

/// The folders that a resource pack or a mod has, and a behaviour pack has not.
const RESOURCE_FOLDERS: [&str; 6] =
    ["entity", "attachables", "models", "geo", "render_controllers", "assets"];

const FOLDERS: [(&str, Content); 3] = [
    ("entities", Content::Entities),
    ("animations", Content::Clips),
    ("animation_controllers", Content::Controllers),
];

impl Files {
    /// It goes by the manifest's modules, or else by whether it has a behaviour entity and no resources.
    pub(crate) fn is_behaviour_pack(&self) -> bool {
        if !self.module_types().is_empty() {
            return self.declared_side() == Some(Side::Server);
        }
        let mut entities =
            self.behaviour_files().filter(|&(_, content)| content == Content::Entities);
        entities.any(|(path, _)| self.holds_behaviour_entity(path)) && !self.has_resource_folders()
    }

    pub(super) fn has_resource_folders(&self) -> bool {
        self.keys().any(|key| RESOURCE_FOLDERS.iter().any(|folder| within(key, folder).is_some()))
    }

    /// As [`contents`](Self::contents), for a behaviour pack.
    pub(crate) fn behaviour_contents(&self) -> impl Iterator<Item = PackFile<'_>> {
        let mut files: Vec<_> = self.behaviour_files().collect();
        files.sort_by_key(|&(path, _)| path);
        files.into_iter().filter_map(|(path, content)| {
            let mut diagnostics = Diagnostics::new();
            let document =
                self.source(path).and_then(|text| Document::try_read(&text, &mut diagnostics));
            let is_read = !document.as_ref().is_ok_and(|document| is_schema(document.root()));
            is_read.then(|| PackFile {
                path,
                role: Role::loose(path, content),
                document,
                diagnostics,
            })
        })
    }

    fn behaviour_files(&self) -> impl Iterator<Item = (&str, Content)> {
        // A file or an `entities` folder that was asked for by name has no folder in its paths.
        let folder = self.origin().trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next();
        let is_loose = self.extent == Extent::Lone
            || (folder == Some("entities") && !self.contains("manifest.json"));
        self.paths().filter_map(move |path| {
            let listed = FOLDERS.iter().find(|(folder, _)| within(path, folder).is_some());
            let content =
                listed.map(|&(_, content)| content).or(is_loose.then_some(Content::Entities))?;
            (has_extension(path, &["json"]) && !self.is_refused(path)).then_some((path, content))
        })
    }

    /// A file that does not parse counts if it has the key, so that its error is reported.
    fn holds_behaviour_entity(&self, path: &str) -> bool {
        let source =
            self.source(path).ok().filter(|own| own.text().contains("\"minecraft:entity\""));
        source.is_some_and(|source| match Document::parse(&source) {
            Ok(document) => document.root().get("minecraft:entity").is_some(),
            Err(_) => true,
        })
    }
}
