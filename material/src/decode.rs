//! From an image file to a texture.

use std::borrow::Cow;
use std::io::Cursor;

use bedrock_json::{Diagnostic, Diagnostics};
use image::{ImageError, ImageFormat, ImageReader, RgbaImage};

use crate::texture::{too_large, unusable};
use crate::{Flipbook, Texture};

impl Texture {
    /// Decodes a PNG, JPEG or TGA file.
    ///
    /// # Errors
    /// A warning, if it is none of them, or has a side of 0 or over 4,096 pixels.
    pub fn decode(name: &str, file: &[u8]) -> Result<Self, Diagnostic> {
        decode(name, file, |[width, height]| width.max(height) <= Self::MAX_SIDE)
    }

    /// Decodes the picture of a flipbook, and [cuts it into frames](Self::with_flipbook).
    ///
    /// # Errors
    /// As [`decode`](Self::decode), but the limit of a side is on a frame. All the frames may have
    /// as many pixels as the largest texture.
    pub fn decode_flipbook(
        name: &str,
        file: &[u8],
        flipbook: &Flipbook,
        warnings: &mut Diagnostics,
    ) -> Result<Self, Diagnostic> {
        decode(name, file, has_few_enough_pixels)?.with_flipbook(flipbook, warnings).within_limits()
    }
}

/// A picture as a PNG file: the same bytes if they begin as one, and else those of a JPEG or TGA file's
/// pixels.
///
/// # Errors
/// As for [`Texture::decode_flipbook`].
pub fn png_file<'f>(name: &str, file: &'f [u8]) -> Result<Cow<'f, [u8]>, Diagnostic> {
    if ImageReader::with_format(Cursor::new(file), ImageFormat::Png).into_dimensions().is_ok() {
        return Ok(file.into());
    }
    let mut png = Cursor::new(Vec::new());
    let written = pixels(name, file, has_few_enough_pixels)?.0.write_to(&mut png, ImageFormat::Png);
    written.map_err(|error| unusable(name, &format!("cannot be written as a PNG: {error}")))?;
    Ok(png.into_inner().into())
}

fn has_few_enough_pixels([width, height]: [u32; 2]) -> bool {
    u64::from(width) * u64::from(height) <= u64::from(Texture::MAX_SIDE).pow(2)
}

fn decode(name: &str, file: &[u8], fits: fn([u32; 2]) -> bool) -> Result<Texture, Diagnostic> {
    let (image, format) = pixels(name, file, fits)?;
    let size = image.dimensions().into();
    let texture = Texture::from_parts(name.into(), size, image.as_chunks().0.to_vec());
    Ok(if format == ImageFormat::Tga { texture.with_alpha_as_mask() } else { texture })
}

/// The size is checked before any pixel is decoded.
fn pixels(
    name: &str,
    file: &[u8],
    fits: fn([u32; 2]) -> bool,
) -> Result<(RgbaImage, ImageFormat), Diagnostic> {
    // A TGA file has no signature.
    let format = image::guess_format(file).unwrap_or(ImageFormat::Tga);
    let reader = || ImageReader::with_format(Cursor::new(file), format);
    let explain = |error| match error {
        ImageError::Limits(_) => too_large(name),
        error => unusable(name, &format!("is not a sound PNG, JPEG or TGA file: {error}")),
    };
    let size: [u32; 2] = reader().into_dimensions().map_err(explain)?.into();
    if size.contains(&0) {
        return Err(unusable(name, "has no pixels"));
    }
    if !fits(size) {
        return Err(too_large(name));
    }
    Ok((reader().decode().map_err(explain)?.into_rgba8(), format))
}
