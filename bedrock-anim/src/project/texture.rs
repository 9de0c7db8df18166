//! The textures of a project, and the units of their UVs.

use bedrock_json::{Diagnostic, Node};
use glam::Vec2;

use super::fields::{field, list};
use super::image::ProjectTexture;
use super::version::Version;
use crate::read::Reader;

/// Blockbench's texture size, for a project that gives none.
const DEFAULT_RESOLUTION: Vec2 = Vec2::splat(16.0);

pub(super) struct Textures {
    pub resolution: Vec2,
    /// Those that are embedded or linked.
    pub usable: Vec<ProjectTexture>,
    /// For each texture of the project, usable or not.
    mappings: Vec<Mapping>,
}

/// What becomes of a face that shows some texture.
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    /// The texture's index among the usable ones.
    pub index: u32,
    /// From the texture's UV units to the project's.
    pub scale: Vec2,
}

impl Mapping {
    const FIRST: Self = Self { index: 0, scale: Vec2::ONE };
}

impl Textures {
    pub fn read(
        root: Node<'_>,
        format: &str,
        version: Version,
        reader: &mut Reader<'_>,
    ) -> Result<Self, Diagnostic> {
        let resolution = field(root, "resolution").and_then(|own| size(own, ["width", "height"]));
        let resolution = resolution.unwrap_or(DEFAULT_RESOLUTION);
        let mut usable = Vec::new();
        let mut mappings = Vec::new();
        for texture in list(root, "textures")? {
            // Only a generic model gives each texture its own UV size.
            let units = size(texture, ["uv_width", "uv_height"]).filter(|_| format == "free");
            let units = units.unwrap_or(resolution);
            let scale = resolution / units;
            let image = reader.ok(ProjectTexture::read(texture, format, version, units));
            let index = if image.is_some() { usable.len() as u32 } else { 0 };
            mappings.push(Mapping { index, scale });
            usable.extend(image);
        }
        Ok(Self { resolution, usable, mappings })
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
