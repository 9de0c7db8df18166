//! From the JSON of either format to definitions.

mod bone;
mod cube;

use bedrock_json::{Diagnostic, Diagnostics, Member, Node, Place};
use glam::Vec3;

use super::definition::{Definition, Reference};
use super::model::Header;
use crate::codes;

const CURRENT_KEY: &str = "minecraft:geometry";
const LEGACY_PREFIX: &str = "geometry.";

/// Each geometry of a file, in order; `None` stands for one that is broken.
pub(super) fn file(root: Node<'_>, diagnostics: &mut Diagnostics) -> Vec<Option<Definition>> {
    let version = root.get("format_version").and_then(Node::as_str).and_then(version_parts);
    let mut definitions = Vec::new();
    for member in diagnostics.ok(root.object()).into_iter().flatten() {
        if member.name == CURRENT_KEY {
            match diagnostics.ok(member.value.array()) {
                Some(models) => definitions.extend(models.map(|model| current(model, diagnostics))),
                None => definitions.push(None),
            }
        } else if member.name.starts_with(LEGACY_PREFIX) {
            definitions.push(legacy(member, diagnostics));
        }
    }
    for definition in definitions.iter_mut().flatten() {
        definition.header.format_version = version;
    }
    definitions
}

/// The numbers of a version such as `1.12.0` or `1.10`.
fn version_parts(version: &str) -> Option<[u32; 3]> {
    let mut parts = version.split('.');
    let mut next = || parts.next().unwrap_or("0").parse().ok();
    Some([next()?, next()?, next()?])
}

/// Reads `{"description": {"identifier": ..}, "bones": [..]}`.
fn current(model: Node<'_>, diagnostics: &mut Diagnostics) -> Option<Definition> {
    let description = diagnostics.ok(model.require("description"))?;
    let identifier = diagnostics.ok(description.require("identifier"))?;
    let name = diagnostics.ok(identifier.str())?;
    diagnostics.definition(name, |diagnostics| {
        let header = header(name, identifier.place(), description, diagnostics)?;
        Ok(Definition { header, base: None, bones: bone::list(model, diagnostics)? })
    })
}

/// Reads `"geometry.name": {"bones": [..]}` or `"geometry.name:geometry.base": {..}`.
fn legacy(member: Member<'_>, diagnostics: &mut Diagnostics) -> Option<Definition> {
    let Member { name: key_text, key, value: model } = member;
    // Any other colon belongs to the name, as in `geometry.demo:crab`.
    let colon = key_text.to_ascii_lowercase().find(":geometry.");
    let name = &key_text[..colon.unwrap_or(key_text.len())];
    let base = colon.map(|colon| Reference {
        name: key_text[colon + 1..].to_owned(),
        place: key.place().within_string(colon + 1..key_text.len()),
    });
    diagnostics.definition(name, |diagnostics| {
        let header = header(name, key.place(), model, diagnostics)?;
        Ok(Definition { header, base, bones: bone::list(model, diagnostics)? })
    })
}

fn header(
    identifier: &str,
    place: Place,
    description: Node<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Header, Diagnostic> {
    let mut header =
        Header { identifier: identifier.to_owned(), place: Some(place), ..Header::default() };
    for (name, value) in fields(description)? {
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
            _ => {}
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
fn fields(object: Node<'_>) -> Result<impl Iterator<Item = (&str, Node<'_>)>, Diagnostic> {
    let given = object.object()?.filter(|member| !member.value.is_null());
    Ok(given.map(|member| (member.name, member.value)))
}

fn vector(node: Node<'_>) -> Result<Vec3, Diagnostic> {
    node.f32s().map(Vec3::from_array)
}
