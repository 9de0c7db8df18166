//! The files and the pixels of the textures that a draw shows.

use std::borrow::Cow;

use bedrock_json::{Diagnostic, Diagnostics};
use bedrock_material::Flipbook;
#[cfg(feature = "image")]
use bedrock_material::Texture;

use super::Pack;
use crate::files::Files;
use crate::files::textures::{ColorSource, mcmeta_of};

impl Pack {
    /// The TGA, PNG or JPEG file of a texture, as a [`Draw`](crate::Draw) names it. It comes from
    /// the highest pack that has it. A texture set gives the image that its `color` names, or, for a
    /// uniform colour, a TGA of one pixel.
    pub fn texture_file(&self, texture: &str) -> Option<Cow<'_, [u8]>> {
        match self.find_texture(texture, &mut |_| {})? {
            (files, ColorSource::Image(path)) => files.read(&path).ok(),
            (_, ColorSource::Uniform(color)) => Some(one_pixel_tga(color).into()),
        }
    }

    /// Where the [file of a texture](Self::texture_file) lies on disk. `None` if there is none, or
    /// if it is in an archive or in memory.
    #[cfg(feature = "fs")]
    pub fn texture_path(&self, texture: &str) -> Option<&std::path::Path> {
        match self.find_texture(texture, &mut |_| {})? {
            (files, ColorSource::Image(path)) => files.disk_path(&path),
            (_, ColorSource::Uniform(_)) => None,
        }
    }

    /// How a texture is animated: by its project, or by the `.mcmeta` file beside its picture. A
    /// broken one gives a warning.
    pub fn flipbook(&self, texture: &str, warnings: &mut Diagnostics) -> Option<Flipbook> {
        if let Some(of_project) = self.definitions().flipbooks.get(texture) {
            return Some(of_project.clone());
        }
        let (files, ColorSource::Image(image)) = self.find_texture(texture, &mut |_| {})? else {
            return None;
        };
        let path = Some(mcmeta_of(&image)).filter(|path| files.contains(path))?;
        warnings.ok(files.source(&path).and_then(|source| Flipbook::parse_mcmeta(&source)))?
    }

    /// What gives a texture in the highest pack that has it, with that pack's files. `warn` is told
    /// of the texture sets that are passed over.
    pub(crate) fn find_texture(
        &self,
        texture: &str,
        warn: &mut dyn FnMut(&Diagnostic),
    ) -> Option<(&Files, ColorSource)> {
        let own = self.0.textures.find(self.files(), texture, warn);
        let mut bases = self.0.options.bases.iter().rev();
        own.map(|color| (self.files(), color))
            .or_else(|| bases.find_map(|base| base.find_texture(texture, warn)))
    }
}

#[cfg(feature = "image")]
impl Pack {
    /// Decodes a texture, with its [flipbook](Self::flipbook). One that is missing or broken gives a
    /// warning.
    pub fn texture(&self, name: &str, warnings: &mut Diagnostics) -> Option<Texture> {
        let texture = match self.find_texture(name, &mut |warning| warnings.push(warning.clone())) {
            Some((files, ColorSource::Image(path))) => {
                match (files.read(&path), self.flipbook(name, warnings)) {
                    (Ok(file), Some(book)) => {
                        Texture::decode_flipbook(name, &file, &book, warnings)
                    }
                    (Ok(file), None) => Texture::decode(name, &file),
                    (Err(error), _) => {
                        Err(unusable(name, &format!("is left out: {}", error.message())))
                    }
                }
            }
            Some((_, ColorSource::Uniform(color))) => Ok(Texture::uniform(name, color)),
            None => Err(unusable(name, "is not in the pack")),
        };
        warnings.ok(texture)
    }

    /// Decodes the [layers of a draw](crate::Draw::textures), and paints them one over the other,
    /// each flipbook as at time 0. A [`TextureCache`](crate::TextureCache) follows the material too.
    ///
    /// A layer that is missing or broken is left out, with a warning. `None` if that leaves none.
    pub fn decode_texture<'a>(
        &self,
        layers: impl IntoIterator<Item = &'a str>,
        warnings: &mut Diagnostics,
    ) -> Option<Texture> {
        /// The most pixels that the layers of one texture may paint between them.
        const MAX_STACKED_PIXELS: usize = 1 << 26;
        let mut stack = None::<Texture>;
        let mut painted = 0;
        for path in layers.into_iter().filter(|path| !is_glint(path)) {
            if painted > MAX_STACKED_PIXELS {
                warnings.push(unusable(path, "is one layer too many"));
                break;
            }
            if let Some(layer) = self.texture(path, warnings).map(|layer| layer.at(0.0)) {
                let stacked = stack.map(|below| below.under(&layer)).unwrap_or(layer);
                painted += stacked.pixels().len();
                stack = Some(stacked);
            }
        }
        stack
    }
}

#[cfg(feature = "image")]
fn unusable(name: &str, cause: &str) -> Diagnostic {
    let message = format!("texture {} {cause}", bedrock_json::quoted(name));
    Diagnostic::new(crate::codes::UNUSABLE_TEXTURE, message)
}

/// The shimmer of an enchantment is a layer, but no colour of the model.
#[cfg(feature = "image")]
pub(super) fn is_glint(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.starts_with("enchanted_") && name.contains("glint")
}

/// It is written here, since the image crate is optional.
fn one_pixel_tga([red, green, blue, alpha]: [u8; 4]) -> Vec<u8> {
    /// Uncompressed true colour, 1 by 1, with 32 bits a pixel of which 8 are alpha.
    const HEADER: [u8; 18] = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, 8];
    [&HEADER[..], &[blue, green, red, alpha]].concat()
}
