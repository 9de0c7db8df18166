//! A finished picture.

use std::fmt;
use std::io::{self, Write};

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

/// A square image, as sRGB with straight alpha.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    side: u32,
    pixels: Vec<[u8; 4]>,
    pub(super) has_background: bool,
}

impl Picture {
    pub(super) fn new(side: u32, pixels: Vec<[u8; 4]>, has_background: bool) -> Self {
        Self { side, pixels, has_background }
    }

    /// Its width in pixels.
    pub fn width(&self) -> u32 {
        self.side
    }

    /// Its height in pixels.
    pub fn height(&self) -> u32 {
        self.side
    }

    /// Its pixels, row by row from the top left.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// Writes it as a PNG file.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        write_png(&self.pixels, self.side, out)
    }
}

pub(super) fn write_png(pixels: &[[u8; 4]], width: u32, out: impl Write) -> io::Result<()> {
    let height = pixels.len() as u32 / width;
    PngEncoder::new(out)
        .write_image(pixels.as_flattened(), width, height, ExtendedColorType::Rgba8)
        .map_err(io::Error::other)
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").field("side", &self.side).finish_non_exhaustive()
    }
}
