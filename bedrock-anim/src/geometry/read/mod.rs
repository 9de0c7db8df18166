//! From the JSON of either format to definitions.

mod bone;
mod cube;
mod mesh;

use bedrock_json::{Diagnostic, Diagnostics, Member, Node, Place};
use glam::Vec3;

use super::definition::{Definition, Reference};
use super::model::Header;
use crate::codes;
use crate::read::{Defined, Faulty};

const CURRENT_KEY: &str = "minecraft:geometry";
const LEGACY_PREFIX: &str = "geometry.";

const MODEL_FIELDS: [&str; 4] = ["description", "bones", "cape", "item_display_transforms"];
/// The old format has its `bones` among these.
const HEADER_FIELDS: [&str; 7] = [
    "identifier",
    "texture_width",
    "texture_height",
    "visible_bounds_width",
    "visible_bounds_height",
    "visible_bounds_offset",
    "bones",
];

pub(crate) fn defines_geometry(root: Node<'_>) -> bool {
    root.members().any(|own| own.name == CURRENT_KEY || own.name.starts_with(LEGACY_PREFIX))
}

/// Each geometry of a file, in order.
pub(super) fn file<'d>(
    root: Node<'d>,
    faulty: Faulty,
    diagnostics: &mut Diagnostics,
) -> Vec<Defined<'d, Definition>> {
    let version = root.get("format_version").and_then(|version| version.as_str()?.parse().ok());
    let mut all = Vec::new();
    for member in diagnostics.ok(root.object()).into_iter().flatten() {
        if member.name == CURRENT_KEY {
            match diagnostics.ok(member.value.array()) {
                Some(models) => {
                    all.extend(models.map(|model| {
                        current(model, faulty, diagnostics).unwrap_or(nameless(model))
                    }))
                }
                None => all.push(nameless(member.value)),
            }
        } else if member.name.starts_with(LEGACY_PREFIX) {
            all.push(legacy(member, faulty, diagnostics));
        } else {
            diagnostics.extend(member.misspelling_of(&[CURRENT_KEY]));
        }
    }
    for definition in all.iter_mut().filter_map(|defined| defined.value.as_mut()) {
        definition.header.format_version = version;
    }
    all
}

fn nameless(model: Node<'_>) -> Defined<'_, Definition> {
    Defined { name: "".into(), key: model, body: model, value: None }
}

/// Reads `{"description": {"identifier": ..}, "bones": [..]}`. `None` if it has no identifier.
fn current<'d>(
    model: Node<'d>,
    faulty: Faulty,
    diagnostics: &mut Diagnostics,
) -> Option<Defined<'d, Definition>> {
    let description = diagnostics.ok(model.require("description"))?;
    let identifier = diagnostics.ok(description.require("identifier"))?;
    let name = diagnostics.ok(identifier.str())?;
    let value = faulty.read(name, diagnostics, |diagnostics| {
        diagnostics.extend(model.members().filter_map(|own| own.misspelling_of(&MODEL_FIELDS)));
        let header = header(name, identifier.place(), description, diagnostics)?;
        Ok(Definition { header, base: None, bones: bone::list(model, diagnostics)? })
    });
    Some(Defined { name: name.into(), key: identifier, body: model, value })
}

/// Reads `"geometry.name": {"bones": [..]}` or `"geometry.name:geometry.base": {..}`.
fn legacy<'d>(
    member: Member<'d>,
    faulty: Faulty,
    diagnostics: &mut Diagnostics,
) -> Defined<'d, Definition> {
    let Member { name: key_text, key, value: model } = member;
    // Any other colon belongs to the name, as in `geometry.demo:crab`.
    let colon = key_text.to_ascii_lowercase().find(":geometry.");
    let name = &key_text[..colon.unwrap_or(key_text.len())];
    let base = colon.map(|colon| Reference {
        name: key_text[colon + 1..].to_owned(),
        place: key.place().within_string(colon + 1..key_text.len()),
    });
    let value = faulty.read(name, diagnostics, |diagnostics| {
        let header = header(name, key.place(), model, diagnostics)?;
        Ok(Definition { header, base, bones: bone::list(model, diagnostics)? })
    });
    Defined { name: name.into(), key, body: model, value }
}

fn header(
    identifier: &str,
    place: Place,
    description: Node<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Header, Diagnostic> {
    let mut header =
        Header { identifier: identifier.to_owned(), place: Some(place), ..Header::default() };
    for member @ Member { name, value, .. } in fields(description)? {
        match name {
            "texture_width" | "texturewidth" => {
                header.texture_width = texture_side(value, diagnostics)?;
            }
            "texture_height" | "textureheight" => {
                header.texture_height = texture_side(value, diagnostics)?;
            }
            "visible_bounds_width" => header.bounds_width = Some(value.f32()?),
            "visible_bounds_height" => header.bounds_height = Some(value.f32()?),
            "visible_bounds_offset" => header.bounds_offset = Some(vector(value)?),
            _ => diagnostics.extend(member.misspelling_of(&HEADER_FIELDS)),
        }
    }
    Ok(header)
}

/// UVs are divided by it, so it has to be positive.
fn texture_side(node: Node<'_>, diagnostics: &mut Diagnostics) -> Result<Option<f32>, Diagnostic> {
    let side = Some(node.f32()?).filter(|&side| side >= 1.0);
    if side.is_none() {
        diagnostics.push(node.diagnostic(codes::BAD_UV, "a texture size below 1 is ignored"));
    }
    Ok(side)
}

/// The members of an object, without those that are `null`: exporters write that for "none".
fn fields(object: Node<'_>) -> Result<impl Iterator<Item = Member<'_>>, Diagnostic> {
    Ok(object.object()?.filter(|member| !member.value.is_null()))
}

fn vector(node: Node<'_>) -> Result<Vec3, Diagnostic> {
    node.f32s().map(Vec3::from_array)
}
