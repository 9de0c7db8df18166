//! Decoded textures, and stacking them.

use std::fmt;
use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics, quoted};

use crate::codes::UNUSABLE_TEXTURE;
use crate::flipbook::{Flipbook, FrameMix, Frames};
use crate::texel::{Rgba, mix, over};

/// An image of at least one pixel, as sRGB with straight alpha. It is cheap to clone.
#[derive(Clone, PartialEq)]
pub struct Texture(Arc<Image>);

// The times of its frames are never NaN.
impl Eq for Texture {}

#[derive(Clone, PartialEq)]
struct Image {
    name: String,
    size: [u32; 2],
    pixels: Vec<Rgba>,
    /// As in a TGA, where any alpha but 0 is solid.
    alpha_is_mask: bool,
    frames: Option<Frames>,
}

impl Texture {
    /// The most pixels that a texture, or a frame of a flipbook, may have each way.
    pub const MAX_SIDE: u32 = 4096;

    /// A texture of these pixels, row by row from the top left.
    ///
    /// # Errors
    /// A warning, if they are not whole rows of `width`, or a side is 0 or over 4,096 pixels.
    pub fn new(name: &str, width: u32, pixels: Vec<[u8; 4]>) -> Result<Self, Diagnostic> {
        let height = pixels.len().checked_div(width as usize).unwrap_or(0);
        if height == 0 || height * width as usize != pixels.len() {
            return Err(unusable(name, &format!("is not whole rows of {width} pixels")));
        }
        let size = [width, u32::try_from(height).unwrap_or(u32::MAX)];
        Self::from_parts(name.into(), size, pixels).within_limits()
    }

    /// One pixel of this colour.
    pub fn uniform(name: &str, color: [u8; 4]) -> Self {
        Self::from_parts(name.into(), [1, 1], vec![color])
    }

    pub(crate) fn from_parts(name: String, size: [u32; 2], pixels: Vec<Rgba>) -> Self {
        Self(Arc::new(Image { name, size, pixels, alpha_is_mask: false, frames: None }))
    }

    pub(crate) fn from_fn(
        name: String,
        [width, height]: [u32; 2],
        mut pixel: impl FnMut(u32, u32) -> Rgba,
    ) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        for y in 0..height {
            pixels.extend((0..width).map(|x| pixel(x, y)));
        }
        Self::from_parts(name, [width, height], pixels)
    }

    #[cfg(feature = "image")]
    pub(crate) fn with_alpha_as_mask(mut self) -> Self {
        Arc::make_mut(&mut self.0).alpha_is_mask = true;
        self
    }

    pub(crate) fn within_limits(self) -> Result<Self, Diagnostic> {
        if self.frame_size().iter().any(|&side| side > Self::MAX_SIDE) {
            return Err(too_large(self.name()));
        }
        Ok(self)
    }

    /// The same, cut into frames. What does not fit the picture is left out, with a warning.
    #[must_use]
    pub fn with_flipbook(mut self, flipbook: &Flipbook, warnings: &mut Diagnostics) -> Self {
        let frames = flipbook.fit(self.name(), self.0.size, |warning| warnings.push(warning));
        if frames.is_some() {
            Arc::make_mut(&mut self.0).frames = frames;
        }
        self
    }

    /// Its name. That of stacked layers is theirs, joined by `+`.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Its width in pixels, with all its frames.
    pub fn width(&self) -> u32 {
        self.0.size[0]
    }

    /// Its height in pixels, with all its frames.
    pub fn height(&self) -> u32 {
        self.0.size[1]
    }

    /// Its pixels, row by row from the top left. A [`Material`](crate::Material) says what their
    /// alpha means.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.0.pixels
    }

    /// Whether it is a flipbook.
    pub fn is_animated(&self) -> bool {
        self.0.frames.is_some()
    }

    /// What it shows after so many seconds: one frame of a flipbook, or else all of it.
    #[must_use]
    pub fn at(&self, seconds: f64) -> Self {
        self.frame(self.frame_mix(seconds))
    }

    /// The same with `layer` painted over it, at the finer of their resolutions.
    #[must_use]
    pub fn under(&self, layer: &Self) -> Self {
        let size = [self.width().max(layer.width()), self.height().max(layer.height())];
        let texel = |texture: &Self, x, y| match texture.scaled(size, x, y) {
            [red, green, blue, 1..=u8::MAX] if texture.0.alpha_is_mask => {
                [red, green, blue, u8::MAX]
            }
            texel => texel,
        };
        let name = format!("{}+{}", self.name(), layer.name());
        Self::from_fn(name, size, |x, y| over(texel(layer, x, y), texel(self, x, y)))
    }

    pub(crate) fn frame_size(&self) -> [u32; 2] {
        self.0.frames.as_ref().map_or(self.0.size, |frames| frames.size)
    }

    pub(crate) fn frame_mix(&self, seconds: f64) -> FrameMix {
        self.0.frames.as_ref().map(|frames| frames.at(seconds)).unwrap_or_default()
    }

    pub(crate) fn frame(&self, FrameMix { from, to, amount }: FrameMix) -> Self {
        let Some(frames) = &self.0.frames else { return self.clone() };
        let mut frame = Self::from_fn(self.name().into(), frames.size, |x, y| {
            let [a, b] = [from, to].map(|[left, top]| self.pixel(left + x, top + y));
            std::array::from_fn(|part| mix(a[part], b[part], amount))
        });
        Arc::make_mut(&mut frame.0).alpha_is_mask = self.0.alpha_is_mask;
        frame
    }

    /// The pixel that it would have at (x, y), if it were stretched to `size`.
    #[inline]
    pub(crate) fn scaled(&self, size: [u32; 2], x: u32, y: u32) -> Rgba {
        if size == self.0.size {
            return self.pixel(x, y);
        }
        let scale = |at: u32, axis: usize| {
            (u64::from(at) * u64::from(self.0.size[axis]) / u64::from(size[axis])) as u32
        };
        self.pixel(scale(x, 0), scale(y, 1))
    }

    #[inline]
    fn pixel(&self, x: u32, y: u32) -> Rgba {
        self.0.pixels[y as usize * self.width() as usize + x as usize]
    }

    /// What tells this texture, and its clones, from all others.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }
}

pub(crate) fn unusable(name: &str, cause: &str) -> Diagnostic {
    Diagnostic::new(UNUSABLE_TEXTURE, format!("texture {} {cause}", quoted(name)))
}

pub(crate) fn too_large(name: &str) -> Diagnostic {
    unusable(name, &format!("has a side of over {} pixels", Texture::MAX_SIDE))
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({:?}, {} x {})", self.name(), self.width(), self.height())
    }
}
