//! The textures of a project, and the units of their UVs.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use bedrock_json::{Diagnostic, Node, quoted};
use glam::Vec2;

use super::fields::{field, list, or_default};
use crate::codes;
use crate::read::Reader;

/// Blockbench's texture size, for a project that gives none.
const DEFAULT_RESOLUTION: Vec2 = Vec2::splat(16.0);

pub(super) struct Textures {
    pub resolution: Vec2,
    pub embedded: Vec<(String, Vec<u8>)>,
    /// For each texture of the project, embedded or not.
    mappings: Vec<Mapping>,
}

/// What becomes of a face that shows some texture.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    /// The texture's index among the embedded ones.
    pub index: u32,
    /// From the texture's UV units to the project's.
    pub scale: Vec2,
}

impl Mapping {
    const FIRST: Self = Self { index: 0, scale: Vec2::ONE };
}

impl Textures {
    pub fn read(root: Node<'_>, format: &str, reader: &mut Reader<'_>) -> Result<Self, Diagnostic> {
        let resolution = field(root, "resolution").and_then(|own| size(own, ["width", "height"]));
        let resolution = resolution.unwrap_or(DEFAULT_RESOLUTION);
        let mut embedded = Vec::new();
        let mut mappings = Vec::new();
        for texture in list(root, "textures")? {
            // Only a generic model gives each texture its own UV size.
            let units = size(texture, ["uv_width", "uv_height"]).filter(|_| format == "free");
            let scale = resolution / units.unwrap_or(resolution);
            let image = reader.ok(image(texture));
            let index = if image.is_some() { embedded.len() as u32 } else { 0 };
            mappings.push(Mapping { index, scale });
            embedded.extend(image);
        }
        Ok(Self { resolution, embedded, mappings })
    }

    /// For the `texture` field of a face.
    pub fn mapping(&self, texture: Option<Node<'_>>) -> Mapping {
        let listed = texture.and_then(Node::as_f64).and_then(|at| self.mappings.get(at as usize));
        listed.copied().unwrap_or(Mapping::FIRST)
    }
}

fn size(object: Node<'_>, sides: [&str; 2]) -> Option<Vec2> {
    let [width, height] = sides.map(|side| object.get(side)?.as_f32().filter(|&side| side >= 1.0));
    Some(Vec2::new(width?, height?))
}

fn image(texture: Node<'_>) -> Result<(String, Vec<u8>), Diagnostic> {
    let name = or_default(texture, "name", Node::str)?;
    let source = field(texture, "source");
    let skipped = |cause: &str| {
        let message = format!("texture {} {cause}", quoted(name));
        source.unwrap_or(texture).diagnostic(codes::UNREADABLE_TEXTURE, message)
    };
    let url =
        source.and_then(|url| url.as_str()?.strip_prefix("data:image/")?.split_once(";base64,"));
    let url = url.filter(|(format, _)| ["png", "jpeg", "jpg"].contains(format));
    let (_, data) = url.ok_or_else(|| skipped("is not embedded as a PNG or JPEG"))?;
    let file = BASE64_STANDARD.decode(data.trim()).map_err(|_| skipped("is not valid Base64"))?;
    Ok((name.to_owned(), file))
}
