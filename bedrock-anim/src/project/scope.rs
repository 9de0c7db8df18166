//! What the clips and controllers of one project share.

use std::borrow::Cow;

use bedrock_json::Node;
use rustc_hash::FxHashMap;

use super::fields::uuid;
use super::free_names::FreeNames;
use super::version::Version;
use crate::read::{Placeholders, Reader, Timelines};

/// The formats that the Blockbench plugins of GeckoLib and AzureLib have had.
const GECKOLIB_FORMATS: [&str; 3] = ["animated_entity_model", "geckolib_model", "azure_model"];

/// How a project's Molang is read, and what its clips and controllers are called.
#[derive(Debug)]
pub struct ProjectScope<'d> {
    pub(crate) format: &'d str,
    pub(crate) placeholders: Placeholders,
    /// Each entry of `animations`, and then of `animation_controllers`, that has a name.
    named: [Vec<(Node<'d>, Cow<'d, str>)>; 2],
    by_uuid: FxHashMap<&'d str, Cow<'d, str>>,
}

impl<'d> ProjectScope<'d> {
    /// `None` if the file looks like another kind, such as an animation or geometry file.
    pub fn of_file(root: Node<'d>) -> Option<Self> {
        is_project(root).then(|| Self::new(root))
    }

    pub(crate) fn new(root: Node<'d>) -> Self {
        let lines = root.get("animation_variable_placeholders").and_then(Node::as_str);
        let format = root.get("meta").and_then(|meta| meta.get("model_format")?.as_str());
        let mut names = FreeNames::default();
        let named = ["animations", "animation_controllers"].map(|key| {
            let entries = root.get(key).into_iter().flat_map(Node::items);
            let named = entries.filter_map(|node| Some((node, node.get("name")?.as_str()?)));
            Vec::from_iter(named.map(|(node, name)| (node, names.take(name))))
        });
        let by_uuid = named.iter().flatten();
        Self {
            format: format.unwrap_or("bedrock"),
            placeholders: Placeholders::new(lines.unwrap_or_default()),
            by_uuid: by_uuid
                .filter_map(|(node, name)| Some((uuid(*node)?, name.clone())))
                .collect(),
            named,
        }
    }

    /// The same reader, with the project's placeholders and its kind of timelines.
    pub fn reader<'r>(&'r self, reader: &'r mut Reader<'_>) -> Reader<'r> {
        let mut reader = reader.reborrow();
        // Other formats are played by mods and plugins, each with its own language for timelines.
        if !self.format.starts_with("bedrock") {
            reader.timelines = Timelines::Text;
        }
        if GECKOLIB_FORMATS.contains(&self.format) {
            reader.platform = reader.platform.of_marked_file();
        }
        reader.placeholders = Some(&self.placeholders);
        reader
    }

    /// Its clips, each with a name that no other has.
    pub(crate) fn clips(&self) -> &[(Node<'d>, Cow<'d, str>)] {
        &self.named[0]
    }

    /// Its controllers, each with a name that no other, and no clip, has.
    pub fn controllers(&self) -> &[(Node<'d>, Cow<'d, str>)] {
        &self.named[1]
    }

    /// The name of the clip or controller with a uuid.
    pub fn name_of(&self, uuid: &str) -> Option<&str> {
        self.by_uuid.get(uuid).map(|name| &**name)
    }
}

pub(crate) fn is_project(root: Node<'_>) -> bool {
    root.get("meta").and_then(Version::field).is_some()
        && !root.get("animations").is_some_and(Node::is_object)
}
