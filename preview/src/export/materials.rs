//! Materials, with their textures as embedded PNG files.

use std::collections::BTreeMap;

use blockrig::Diagnostic;
use blockrig::anim::mesh::Quad;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::{Texture, Transparency};
use gltf_json::image::MimeType;
use gltf_json::material::{AlphaMode, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as gltf, Image, Index};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::document::Document;
use crate::recording::RecordedDraw;

/// The colour of a face with no texture.
const PLAIN_GREY: [f32; 4] = [0.6, 0.6, 0.6, 1.0];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MaterialKey {
    texture: Option<usize>,
    transparency: Transparency,
}

pub(super) struct Materials<'a> {
    textures: &'a [Texture],
    known: BTreeMap<MaterialKey, Index<gltf::Material>>,
}

impl MaterialKey {
    pub fn of(draw: &RecordedDraw, quad: &Quad) -> Self {
        Self {
            texture: draw.texture_of(quad),
            transparency: draw.transparencies[quad.bone.index()],
        }
    }
}

impl<'a> Materials<'a> {
    pub fn new(textures: &'a [Texture]) -> Self {
        Self { textures, known: BTreeMap::new() }
    }

    pub fn get(
        &mut self,
        material_key: MaterialKey,
        document: &mut Document,
    ) -> Result<Index<gltf::Material>, Diagnostic> {
        if let Some(&known) = self.known.get(&material_key) {
            return Ok(known);
        }
        let texture = material_key.texture.map(|index| &self.textures[index]);
        let material = gltf::Material {
            name: Some(texture.map_or("plain", Texture::name).into()),
            alpha_mode: Valid(if material_key.transparency == Transparency::Cutout {
                AlphaMode::Mask
            } else {
                AlphaMode::Blend
            }),
            double_sided: true,
            pbr_metallic_roughness: PbrMetallicRoughness {
                base_color_factor: PbrBaseColorFactor(texture.map_or(PLAIN_GREY, |_| [1.0; 4])),
                base_color_texture: texture
                    .map(|it| embed(it, material_key.transparency, document))
                    .transpose()?,
                metallic_factor: StrengthFactor(0.0),
                ..PbrMetallicRoughness::default()
            },
            ..gltf::Material::default()
        };
        Ok(*self.known.entry(material_key).or_insert(document.root.push(material)))
    }
}

/// Embeds a texture, with its alpha converted to opacity, which is all that alpha means in glTF.
fn embed(
    texture: &Texture,
    transparency: Transparency,
    document: &mut Document,
) -> Result<Info, Diagnostic> {
    let texels = texture.pixels().iter();
    let texels: Vec<_> =
        texels.map(|&[r, g, b, a]| [r, g, b, transparency.opacity([r, g, b, a])]).collect();
    let mut png = Vec::new();
    PngEncoder::new(&mut png)
        .write_image(
            texels.as_flattened(),
            texture.width(),
            texture.height(),
            ExtendedColorType::Rgba8,
        )
        .map_err(|error| {
            Diagnostic::new(BAD_ARGUMENT, format!("cannot encode a texture: {error}"))
        })?;
    let image = Image {
        buffer_view: Some(document.view(png, None)),
        mime_type: Some(MimeType("image/png".into())),
        name: Some(texture.name().into()),
        uri: None,
        extensions: None,
        extras: Default::default(),
    };
    let root = &mut document.root;
    if root.samplers.is_empty() {
        let (mag_filter, min_filter) =
            (Some(Valid(MagFilter::Nearest)), Some(Valid(MinFilter::Nearest)));
        root.push(Sampler { mag_filter, min_filter, ..Sampler::default() });
    }
    let (source, sampler) = (root.push(image), Some(Index::new(0)));
    let index = root.push(gltf::Texture {
        source,
        sampler,
        name: None,
        extensions: None,
        extras: Default::default(),
    });
    Ok(Info { index, tex_coord: 0, extensions: None, extras: Default::default() })
}
