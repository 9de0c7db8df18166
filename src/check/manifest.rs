//! What makes the game refuse a pack's `manifest.json`, and so the whole pack.

use bedrock_json::{Diagnostic, Diagnostics, NameMap, Node, quoted};

use crate::Files;
use crate::codes::BAD_MANIFEST;

const FIELDS: [&str; 8] = [
    "format_version",
    "header",
    "modules",
    "dependencies",
    "subpacks",
    "capabilities",
    "metadata",
    "settings",
];
const HEADER_FIELDS: [&str; 5] = ["name", "description", "uuid", "version", "min_engine_version"];
const MODULE_FIELDS: [&str; 6] = ["type", "uuid", "version", "description", "language", "entry"];
const MODULE_TYPES: [&str; 9] = [
    "resources",
    "data",
    "script",
    "javascript",
    "client_data",
    "interface",
    "world_template",
    "skin_pack",
    "persona_piece",
];

/// Reading the pack reports a manifest that is not JSON.
pub(super) fn check(files: &Files) -> Diagnostics {
    let mut found = Diagnostics::new();
    let Some(manifest) = files.manifest() else { return found };
    let root = manifest.root();
    fields(root, &FIELDS, &["format_version", "header", "modules"], &mut found);
    let header = root.get("header");
    let modules = || root.get("modules").into_iter().flat_map(Node::items);
    header.into_iter().for_each(|header| {
        fields(header, &HEADER_FIELDS, &["name", "uuid", "version"], &mut found)
    });
    for module in modules() {
        fields(module, &MODULE_FIELDS, &["type", "uuid", "version"], &mut found);
        found.extend(module.get("type").and_then(module_type));
    }
    if let Some(list) = root.get("modules").filter(|list| list.items().len() == 0) {
        found.push(list.diagnostic(BAD_MANIFEST, "the game needs a list of at least one module"));
    }
    let entries = |list| root.get(list).into_iter().flat_map(Node::items);
    entries("subpacks").for_each(|own| {
        fields(own, &["folder_name", "name", "memory_tier"], &["folder_name"], &mut found)
    });
    entries("dependencies")
        .for_each(|own| fields(own, &["uuid", "module_name", "version"], &["version"], &mut found));
    let mut seen = NameMap::new();
    for uuid in header.into_iter().chain(modules()).filter_map(|owner| owner.get("uuid")) {
        let fault = match uuid.as_str().filter(|text| is_uuid(text)) {
            None => "this is not a UUID",
            Some(text) if seen.insert(text, ()).is_some() => {
                "the header and each module need a UUID of their own"
            }
            Some(_) => continue,
        };
        found.push(
            uuid.diagnostic(BAD_MANIFEST, fault).with_hint("make a new one, as with `uuidgen`"),
        );
    }
    found
}

fn fields(object: Node<'_>, known: &[&str], required: &[&str], found: &mut Diagnostics) {
    found.extend(object.members().filter_map(|member| member.misspelling_of(known)));
    let missing = required.iter().filter(|field| object.get(field).is_none());
    found.extend(
        missing.map(|field| {
            object.diagnostic(BAD_MANIFEST, format!("the game needs a `{field}` here"))
        }),
    );
}

fn module_type(node: Node<'_>) -> Option<Diagnostic> {
    let name = node.as_str().filter(|name| !MODULE_TYPES.contains(name))?;
    let warning =
        node.diagnostic(BAD_MANIFEST, format!("there is no type of module {}", quoted(name)));
    Some(warning.with_hint("a resource pack has `resources`, and a behaviour pack `data`"))
}

fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
}
