//! Materials, with their textures as embedded PNG files.

use std::collections::HashMap;

use blockrig::codes::BAD_ARGUMENT;
use blockrig::glam::{Vec3, Vec4, Vec4Swizzles};
use blockrig::material::{Baked, Cull};
use blockrig::{Diagnostic, Texture, Transparency};
use gltf_json::image::MimeType;
use gltf_json::material::{
    AlphaMode, EmissiveFactor, PbrBaseColorFactor, PbrMetallicRoughness, StrengthFactor,
};
use gltf_json::texture::{Info, MagFilter, MinFilter, Sampler, WrappingMode};
use gltf_json::validation::Checked::Valid;
use gltf_json::{self as gltf, Image, Index};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use super::document::Document;
use super::looks::Tints;
use crate::recording::Look;

/// The colour of a face with no texture.
const PLAIN_GREY: Vec3 = Vec3::splat(0.6);
const GAMMA: f32 = 2.2;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct MaterialKey {
    image: Option<usize>,
    tints: Tints,
    is_two_sided: bool,
    is_clamped: bool,
    ignores_lighting: bool,
}

pub(super) struct Materials<'a> {
    images: &'a [Baked],
    known: HashMap<MaterialKey, Index<gltf::Material>>,
    embedded: HashMap<(usize, Tints), Embedded>,
}

/// The colour and the glow of an image that is in the file.
type Embedded = (Index<Image>, Option<Index<Image>>);

impl MaterialKey {
    pub fn new(look: &Look, tints: Tints, is_two_sided: bool) -> Self {
        Self {
            image: look.first_image,
            tints,
            is_two_sided: is_two_sided || look.material.cull() == Cull::None,
            is_clamped: !look.material.repeats(),
            ignores_lighting: look.ignores_lighting,
        }
    }
}

impl<'a> Materials<'a> {
    pub fn new(images: &'a [Baked]) -> Self {
        Self { images, known: HashMap::new(), embedded: HashMap::new() }
    }

    pub fn get(
        &mut self,
        key: MaterialKey,
        document: &mut Document,
    ) -> Result<Index<gltf::Material>, Diagnostic> {
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        let mut material = gltf::Material {
            name: Some("plain".into()),
            double_sided: key.is_two_sided,
            pbr_metallic_roughness: PbrMetallicRoughness {
                metallic_factor: StrengthFactor(0.0),
                ..PbrMetallicRoughness::default()
            },
            ..gltf::Material::default()
        };
        let surface = &mut material.pbr_metallic_roughness;
        if let Some(image) = key.image {
            let baked = &self.images[image];
            let (color, glow) = self.embed(image, key.tints, document)?;
            let glow = if key.ignores_lighting { Some(color) } else { glow };
            surface.base_color_texture = Some(texture(color, key.is_clamped, document));
            material.name = Some(baked.color().name().into());
            material.alpha_mode = Valid(match baked.transparency() {
                Transparency::Opaque => AlphaMode::Opaque,
                Transparency::Cutout => AlphaMode::Mask,
                _ => AlphaMode::Blend,
            });
            material.emissive_texture = glow.map(|glow| texture(glow, key.is_clamped, document));
            material.emissive_factor = EmissiveFactor([f32::from(glow.is_some()); 3]);
        } else {
            surface.base_color_factor = PbrBaseColorFactor(plain(key.tints).extend(1.0).into());
        }
        Ok(*self.known.entry(key).or_insert(document.root.push(material)))
    }

    fn embed(
        &mut self,
        image: usize,
        tints: Tints,
        document: &mut Document,
    ) -> Result<(Index<Image>, Option<Index<Image>>), Diagnostic> {
        if let Some(&known) = self.embedded.get(&(image, tints)) {
            return Ok(known);
        }
        let baked = self.images[image].tinted(tints.color, tints.overlay);
        let color = embed(baked.color(), document)?;
        let glow = match baked.transparency() {
            Transparency::Additive => Some(color),
            _ => baked.glow().map(|glow| embed(glow, document)).transpose()?,
        };
        Ok(*self.embedded.entry((image, tints)).or_insert((color, glow)))
    }
}

/// The linear colour of a tinted face with no texture.
fn plain(Tints { color, overlay }: Tints) -> Vec3 {
    let [color, overlay] = [color, overlay].map(|tint| Vec4::from(tint.map(f32::from)) / 255.0);
    (PLAIN_GREY * color.xyz().powf(GAMMA)).lerp(overlay.xyz().powf(GAMMA), overlay.w).min(Vec3::ONE)
}

fn embed(texture: &Texture, document: &mut Document) -> Result<Index<Image>, Diagnostic> {
    let mut png = Vec::new();
    PngEncoder::new(&mut png)
        .write_image(
            texture.pixels().as_flattened(),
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
    Ok(document.root.push(image))
}

fn texture(source: Index<Image>, is_clamped: bool, document: &mut Document) -> Info {
    let root = &mut document.root;
    let wrap = Valid(if is_clamped { WrappingMode::ClampToEdge } else { WrappingMode::Repeat });
    let known = root.samplers.iter().position(|sampler| sampler.wrap_s == wrap);
    let sampler = known.map(|index| Index::new(index as u32)).unwrap_or_else(|| {
        root.push(Sampler {
            mag_filter: Some(Valid(MagFilter::Nearest)),
            min_filter: Some(Valid(MinFilter::Nearest)),
            wrap_s: wrap,
            wrap_t: wrap,
            ..Sampler::default()
        })
    });
    let index = root.push(gltf::Texture {
        source,
        sampler: Some(sampler),
        name: None,
        extensions: None,
        extras: Default::default(),
    });
    Info { index, tex_coord: 0, extensions: None, extras: Default::default() }
}
