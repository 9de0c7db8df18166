//! Parses the JSON files of a pack, and tells what each holds.

use bedrock_anim::Platform;
use bedrock_controller::attachments::Attachment;
use bedrock_json::{Diagnostic, Diagnostics, Document, Node};

use super::layout::{Content, Role, Root, has_extension, is_for_the_game, is_read_first};
use super::{Extent, Files, misplaced};

/// The endings that Blockbench and Mojang give to files.
const ENDINGS: [(&str, Content); 5] = [
    (".geo.json", Content::Geometry),
    (".animation.json", Content::Clips),
    (".animation_controllers.json", Content::Controllers),
    (".controller.json", Content::Controllers),
    (".render_controllers.json", Content::RenderControllers),
];

/// Text that marks a broken file as one of a pack's, so that its error is reported.
const MARKS: [(&str, Content); 8] = [
    ("\"minecraft:client_entity\"", Content::Entities),
    ("\"minecraft:attachable\"", Content::Entities),
    ("\"minecraft:geometry\"", Content::Geometry),
    ("\"geometry.", Content::Geometry),
    ("\"animation_controllers\"", Content::Controllers),
    ("\"initial_state\"", Content::Controllers),
    ("\"render_controllers\"", Content::RenderControllers),
    ("\"animations\"", Content::Clips),
];

/// One of the files that a pack is made of.
pub(crate) struct PackFile<'a> {
    pub path: &'a str,
    pub role: Role<'a>,
    pub document: Result<Document, Diagnostic>,
    /// The notes and warnings about its JSON.
    pub diagnostics: Diagnostics,
}

impl Files {
    /// The files that a pack is made of, in the order in which they are read. Each is parsed when
    /// the iterator reaches it.
    pub(crate) fn contents(&self) -> impl Iterator<Item = PackFile<'_>> {
        let root = Root::of(self.paths());
        let is_json = |path: &&str| has_extension(path, &["json"]) && !self.is_refused(path);
        let mut paths: Vec<_> = self.paths().filter(is_json).collect();
        paths.sort_by_key(|&path| (!is_read_first(path), path));
        paths.into_iter().filter_map(move |path| self.pack_file(path, root))
    }

    fn pack_file<'a>(&self, path: &'a str, root: Root) -> Option<PackFile<'a>> {
        let by_folder = Role::of(path, root);
        let has_manifest = self.contains("manifest.json");
        let is_only_for_the_game = || has_manifest && is_for_the_game(path);
        if by_folder.is_none() && (is_only_for_the_game() || Attachment::id_at(path).is_some()) {
            return None;
        }
        let mut diagnostics = Diagnostics::new();
        let document =
            self.source(path).and_then(|source| Document::try_read(&source, &mut diagnostics));
        let loose = document.as_ref().ok().filter(|_| by_folder.is_none());
        if let Some(error) = loose.and_then(|loose| misplaced::attachment_error(loose.root())) {
            let role = Role::loose(path, Content::Clips);
            return Some(PackFile { path, role, document: Err(error), diagnostics });
        }
        let mut role = match (by_folder, &document) {
            (_, Ok(document)) if is_schema(document.root()) => return None,
            (_, Ok(document)) if !has_manifest && is_poser(document.root()) => return None,
            (Some(role), Ok(document)) if !has_manifest => {
                role_in_a_mod(role, path, document.root())?
            }
            (Some(role), _) if is_certain(role, path) => role,
            (Some(role), Ok(document)) => {
                (content_by_keys(document.root()) == Some(role.content)).then_some(role)?
            }
            (Some(role), Err(error)) => (text_of(error).trim().is_empty()
                || content_by_marks(error).is_some())
            .then_some(role)?,
            (None, Ok(document)) => {
                let if_lone = content_by_ending(path).filter(|_| self.extent == Extent::Lone);
                Role::loose(path, content_by_keys(document.root()).or(if_lone)?)
            }
            (None, Err(error)) => {
                // A behaviour pack's entities and blocks have the same keys, further in.
                let by_marks = content_by_marks(error).filter(|_| !is_for_the_game(path));
                // Any content will do for a file that was asked for by name: only its error counts.
                let if_lone = (self.extent == Extent::Lone).then_some(Content::Clips);
                Role::loose(path, content_by_ending(path).or(by_marks).or(if_lone)?)
            }
        };
        role.is_by_file |= self.platform() == Platform::YesSteveModel;
        Some(PackFile { path, role, document, diagnostics })
    }
}

/// Whether the path alone tells what a file holds. Java Edition's block models lie in `models` too.
fn is_certain(role: Role<'_>, path: &str) -> bool {
    role.content != Content::Geometry
        || role.is_geckolib
        || content_by_ending(path) == Some(Content::Geometry)
}

/// Other mods keep their own JSON in folders of the same names, so there the keys decide.
fn role_in_a_mod<'a>(by_folder: Role<'a>, path: &'a str, root: Node<'_>) -> Option<Role<'a>> {
    let has = |key| root.get(key).is_some();
    let own_keys: &[&str] = match by_folder.content {
        Content::Entities => &["minecraft:client_entity", "minecraft:attachable"],
        Content::Geometry => &["minecraft:geometry"],
        Content::Clips => &["animations", "includes"],
        Content::Controllers => &["animation_controllers", "states"],
        Content::RenderControllers => &["render_controllers"],
    };
    match content_by_keys(root) {
        _ if own_keys.iter().copied().any(has) => Some(by_folder),
        Some(content) if content == by_folder.content => Some(by_folder),
        Some(content) => Some(Role::loose(path, content)),
        // Blockbench gives Java Edition's block models a `format_version` too.
        None if has("elements") || has("parent") => None,
        None => {
            let is_ours = has("format_version") || Platform::is_marked(root);
            (is_ours && is_certain(by_folder, path)).then_some(by_folder)
        }
    }
}

/// Whether a file is one of Cobblemon's posers, whose `animations` are strings.
fn is_poser(root: Node<'_>) -> bool {
    root.get("poses").is_some() && root.get("format_version").is_none()
}

/// Whether a file is a JSON Schema. Projects keep those in folders named like a pack's.
pub(super) fn is_schema(root: Node<'_>) -> bool {
    let dialect = root.get("$schema").and_then(Node::as_str);
    let has_keyword = ["$id", "$ref", "$defs", "definitions", "properties"]
        .iter()
        .any(|key| root.get(key).is_some());
    (has_keyword || dialect.is_some_and(|url| url.contains("json-schema.org")))
        && content_by_keys(root).is_none()
}

fn content_by_ending(path: &str) -> Option<Content> {
    let path = path.to_ascii_lowercase();
    ENDINGS.iter().find(|(ending, _)| path.ends_with(ending)).map(|&(_, content)| content)
}

fn content_by_keys(root: Node<'_>) -> Option<Content> {
    root.members().find_map(|member| match member.name {
        "minecraft:client_entity" | "minecraft:attachable" => Some(Content::Entities),
        "minecraft:geometry" => Some(Content::Geometry),
        "states" if root.get("initial_state").is_some() => Some(Content::Controllers),
        // Other formats use these keys for lists and names, as glTF does `animations`.
        _ if member.value.is_array() || member.value.as_str().is_some() => None,
        "animations" => Some(Content::Clips),
        "animation_controllers" => Some(Content::Controllers),
        "render_controllers" => Some(Content::RenderControllers),
        key => key.starts_with("geometry.").then_some(Content::Geometry),
    })
}

fn content_by_marks(error: &Diagnostic) -> Option<Content> {
    // UTF-16 with no byte order mark has a zero byte between the letters of each mark.
    let text = text_of(error).replace('\0', "");
    MARKS.iter().find(|(mark, _)| text.contains(mark)).map(|&(_, content)| content)
}

/// The text of the file that failed to parse. It is empty if the file could not be read.
fn text_of(error: &Diagnostic) -> &str {
    error.place().map_or("", |place| place.source().text())
}
