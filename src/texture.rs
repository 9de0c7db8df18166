//! Decoded textures, and stacking them.

use std::fmt;
use std::io::Cursor;

use bedrock_json::{Diagnostic, quoted};
use image::{ImageFormat, ImageReader, Limits, Rgba, RgbaImage};

use crate::codes::UNUSABLE_TEXTURE;

/// The most pixels that a texture may have each way.
const MAX_TEXTURE_SIDE: u32 = 4096;

/// An image of at least one pixel, as sRGB with straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Texture {
    name: String,
    image: RgbaImage,
    /// As in a TGA, where any alpha but 0 is solid.
    alpha_is_mask: bool,
}

impl Texture {
    /// Decodes a PNG, JPEG or TGA file.
    ///
    /// # Errors
    /// A warning, if it is none of them, or has a side of 0 or over 4,096 pixels.
    pub fn decode(name: &str, file: &[u8]) -> Result<Self, Diagnostic> {
        // A TGA file has no signature.
        let format = image::guess_format(file).unwrap_or(ImageFormat::Tga);
        let mut limits = Limits::default();
        limits.max_image_width = Some(MAX_TEXTURE_SIDE);
        limits.max_image_height = Some(MAX_TEXTURE_SIDE);
        let mut reader = ImageReader::with_format(Cursor::new(file), format);
        reader.limits(limits);
        let image = reader.decode().map_err(|error| match error {
            image::ImageError::Limits(_) => {
                unusable(name, &format!("has a side of over {MAX_TEXTURE_SIDE} pixels"))
            }
            error => unusable(name, &format!("is not a sound PNG, JPEG or TGA file: {error}")),
        })?;
        if image.width() == 0 || image.height() == 0 {
            return Err(unusable(name, "has no pixels"));
        }
        let alpha_is_mask = format == ImageFormat::Tga;
        Ok(Self { name: name.into(), image: image.into_rgba8(), alpha_is_mask })
    }

    /// One pixel of this colour.
    pub(crate) fn uniform(name: &str, color: [u8; 4]) -> Self {
        let image = RgbaImage::from_pixel(1, 1, Rgba(color));
        Self { name: name.into(), image, alpha_is_mask: false }
    }

    /// Its name. That of stacked layers is theirs, joined by `+`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its width in pixels.
    pub fn width(&self) -> u32 {
        self.image.width()
    }

    /// Its height in pixels.
    pub fn height(&self) -> u32 {
        self.image.height()
    }

    /// Its pixels, row by row from the top left. [`Transparency::opacity`](crate::Transparency::opacity)
    /// says what their alpha means.
    pub fn pixels(&self) -> &[[u8; 4]] {
        self.image.as_chunks().0
    }

    /// The same with `layer` painted over it, at the finer of their resolutions.
    pub(crate) fn under(&self, layer: &Self) -> Self {
        let (width, height) = (self.width().max(layer.width()), self.height().max(layer.height()));
        let texel = |texture: &Self, x: u32, y: u32| {
            let mut texel =
                texture.image[(x * texture.width() / width, y * texture.height() / height)];
            if texture.alpha_is_mask && texel[3] > 0 {
                texel[3] = u8::MAX;
            }
            texel
        };
        let image =
            RgbaImage::from_fn(width, height, |x, y| over(texel(layer, x, y), texel(self, x, y)));
        Self { name: format!("{}+{}", self.name, layer.name), image, alpha_is_mask: false }
    }
}

fn over(top: Rgba<u8>, mut bottom: Rgba<u8>) -> Rgba<u8> {
    image::Pixel::blend(&mut bottom, &top);
    bottom
}

pub(crate) fn unusable(name: &str, cause: &str) -> Diagnostic {
    Diagnostic::new(UNUSABLE_TEXTURE, format!("texture {} {cause}", quoted(name)))
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({:?}, {} x {})", self.name, self.width(), self.height())
    }
}
