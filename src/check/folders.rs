//! Files of a Bedrock pack that lie where the game does not look for them.

use bedrock_json::{Diagnostic, Document, Node};

use crate::Files;
use crate::codes::MISPLACED_FILE;
use crate::files::layout::{Side, has_extension, within};

/// A top-level key, what a file with it holds, its folder, and the kind of pack if it has just one.
const HOMES: [(&str, &str, &str, Option<Side>); 8] = [
    ("minecraft:client_entity", "a client entity", "entity", Some(Side::Client)),
    ("minecraft:attachable", "an attachable", "attachables", Some(Side::Client)),
    ("minecraft:geometry", "a geometry", "models", Some(Side::Client)),
    ("geometry.", "a geometry", "models", Some(Side::Client)),
    ("render_controllers", "render controllers", "render_controllers", Some(Side::Client)),
    ("minecraft:entity", "a behaviour entity", "entities", Some(Side::Server)),
    ("animations", "animations", "animations", None),
    ("animation_controllers", "animation controllers", "animation_controllers", None),
];

/// A finding keeps the text of its file, so this bounds their memory.
const MAX_KEPT_BYTES: usize = 32 << 20;

/// The `files` are those of one pack.
pub(super) fn check(files: &Files) -> Vec<Diagnostic> {
    let Some(side) = files.declared_side() else { return Vec::from_iter(misnamed_manifest(files)) };
    let mut kept = 0;
    let has_room = |each: &Diagnostic| {
        let had_room = kept < MAX_KEPT_BYTES;
        kept += each.place().map_or(0, |place| place.source().text().len());
        had_room
    };
    files.paths().filter_map(|path| misplaced(files, path, side)).take_while(has_room).collect()
}

fn misnamed_manifest(files: &Files) -> Option<Diagnostic> {
    const PATH: &str = "manifest.json.txt";
    let source = (!files.contains("manifest.json") && files.contains(PATH))
        .then(|| files.source(PATH).ok())??;
    let warning =
        source.place(0..0).diagnostic(MISPLACED_FILE, "the game does not find this manifest");
    Some(warning.with_hint("its name must end in `.json`"))
}

fn misplaced(files: &Files, path: &str, side: Side) -> Option<Diagnostic> {
    // An editor that hides extensions saves `pig.json` as `pig.json.txt`.
    let is_json = has_extension(path, &["json"]);
    let source = (is_json || has_extension(path, &["txt", "jsn", "jsonc"]))
        .then(|| files.source(path).ok())??;
    // A subpack has the folders of a pack.
    let path = within(path, "subpacks")
        .and_then(|rest| rest.split_once('/'))
        .map_or(path, |(_, rest)| rest);
    let is_wrong = |&&(_, _, folder, owner): &&(&str, &str, &str, Option<Side>)| {
        !is_json || within(path, folder).is_none() || owner.is_some_and(|owner| owner != side)
    };
    // Most files have none of the keys, and need not be parsed.
    let mut suspects = HOMES
        .iter()
        .filter(is_wrong)
        .filter(|(key, ..)| source.text().contains(&format!("\"{key}")))
        .peekable();
    suspects.peek()?;
    let document = Document::parse(&source).ok()?;
    let (key, &(_, what, folder, owner)) =
        suspects.find_map(|home| Some((key_of(document.root(), home.0)?, home)))?;
    let hint = match owner.filter(|&owner| owner != side) {
        Some(Side::Client) => format!("move it to `{folder}/` in the resource pack"),
        Some(Side::Server) => format!("move it to `{folder}/` in the behaviour pack"),
        None if within(path, folder).is_some() => "its name must end in `.json`".into(),
        None => format!("move it to `{folder}/`"),
    };
    let message = format!("the game does not look for {what} in this file");
    Some(key.diagnostic(MISPLACED_FILE, message).with_hint(hint))
}

/// A `key` that ends in a dot is the start of one.
fn key_of<'d>(root: Node<'d>, key: &str) -> Option<Node<'d>> {
    let is_it = |name: &str| if key.ends_with('.') { name.starts_with(key) } else { name == key };
    // Other formats have lists of `animations`.
    let holds_definitions = |value: Node<'_>| value.is_object() || key == "minecraft:geometry";
    root.members()
        .find(|member| is_it(member.name) && holds_definitions(member.value))
        .map(|member| member.key)
}
