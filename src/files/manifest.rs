//! What a pack's manifest says of its files: which kind of pack they are, and which are subpacks.

use bedrock_json::{Document, NameMap, Node};

use super::layout::{Side, composed, within};
use super::{File, Files};

impl Files {
    /// `None` if there is none or it is broken, which reading the pack reports.
    pub(crate) fn manifest(&self) -> Option<Document> {
        let source = self.contains("manifest.json").then(|| self.source("manifest.json"))?;
        Document::parse(&source.ok()?).ok()
    }

    /// The `type` of each of the manifest's modules.
    pub(super) fn module_types(&self) -> Vec<String> {
        let manifest = self.manifest();
        let modules = manifest.as_ref().and_then(|manifest| manifest.root().get("modules"));
        let modules = modules.into_iter().flat_map(Node::items);
        modules.filter_map(|module| Some(module.get("type")?.as_str()?.to_owned())).collect()
    }

    /// Whom its manifest says that it is for. A skin pack or a template is for neither side.
    pub(crate) fn declared_side(&self) -> Option<Side> {
        let types = self.module_types();
        let has = |wanted: &str| types.iter().any(|own| own == wanted);
        let is_behaviour = ["data", "script", "javascript"].into_iter().any(has);
        has("resources").then_some(Side::Client).or(is_behaviour.then_some(Side::Server))
    }

    /// The folders under `subpacks/` that the manifest lists, each once.
    pub(crate) fn subpacks(&self) -> Vec<String> {
        let manifest = self.manifest();
        let listed = manifest.as_ref().and_then(|manifest| manifest.root().get("subpacks"));
        let folders = listed.into_iter().flat_map(Node::items);
        let folders = folders.filter_map(|subpack| subpack.get("folder_name")?.as_str());
        let distinct: NameMap<()> =
            folders.map(|folder| (composed(folder).into_owned(), ())).collect();
        distinct.names().map(str::to_owned).collect()
    }

    /// Lays the files of a subpack over the pack's own, if the manifest lists it.
    pub(crate) fn choose_subpack(&mut self, folder: &str) {
        let folder = composed(folder);
        if !self.subpacks().iter().any(|listed| listed.eq_ignore_ascii_case(&folder)) {
            return;
        }
        let (root, mut subpack) = (format!("subpacks/{folder}"), Self::new());
        for file in self.entries.values() {
            let Some(path) = within(&file.path, &root) else { continue };
            if !path.eq_ignore_ascii_case("manifest.json") {
                let moved = File { path: path.into(), ..file.clone() };
                subpack.entries.insert(path.to_ascii_lowercase(), moved);
                self.moved_from.insert(path, file.path.clone());
            }
        }
        self.cover_with(subpack);
    }

    /// Whether the file at `path` is that of the chosen subpack.
    #[cfg(feature = "image")]
    pub(crate) fn is_of_subpack(&self, path: &str) -> bool {
        self.moved_from.contains(&composed(path))
    }
}
