//! Textures, dyes and holes in one image, for a renderer that lacks the game's shaders.

use std::hash::{Hash, Hasher};

use crate::fields::{Discard, Layering};
use crate::flipbook::FrameMix;
use crate::texel::{Dyes, Shaded, TexelRules, WHITE, mix, times};
use crate::{Material, Texture, Transparency};

/// All that a baked image depends on. Use it as the key of a cache: recipes are equal if they have
/// clones of the same textures, and differ only in what their material ignores.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Recipe {
    material: Material,
    /// The first is there unless all are missing.
    layers: Vec<Option<Layer>>,
    dyes: Dyes,
    overlay_alpha: u8,
}

#[derive(Clone, Debug)]
struct Layer {
    texture: Texture,
    shown: FrameMix,
}

/// What a [`Recipe`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Baked {
    color: Texture,
    glow: Option<Texture>,
    transparency: Transparency,
}

impl Recipe {
    /// For a draw's textures, lowest first, with white dyes and at time 0. `None` stands for a
    /// texture that is missing. Those that the material does not read are not taken from `layers`.
    pub fn new(material: Material, layers: impl IntoIterator<Item = Option<Texture>>) -> Self {
        let layer = |texture: Texture| Layer { shown: texture.frame_mix(0.0), texture };
        let most = match material.layering() {
            Layering::None => 0,
            Layering::Glint => 1,
            Layering::Masked | Layering::Tinted => 2,
            Layering::Stack | Layering::StackDyed => 3,
            Layering::One => usize::MAX,
        };
        let layers = layers.into_iter().take(most).skip_while(Option::is_none);
        let layers = layers.map(|texture| texture.map(layer)).collect();
        Self { material, layers, dyes: Dyes::default(), overlay_alpha: u8::MAX }
    }

    /// The same with these dyes. Pass a render controller's `color` as the first, if it has one.
    pub fn with_dyes(self, dyes: Dyes) -> Self {
        let first = if self.material.is_dyed() { dyes.first } else { WHITE };
        let second = if self.material.layering() == Layering::Tinted { dyes.second } else { WHITE };
        Self { dyes: Dyes { first, second }, ..self }
    }

    /// The same with the alpha of an `overlay_color`, which [dissolves](Discard::Dissolve) some
    /// materials. It starts at 255.
    pub fn with_overlay_alpha(self, alpha: u8) -> Self {
        let dissolves = self.material.discard() == Some(Discard::Dissolve);
        Self { overlay_alpha: if dissolves { alpha } else { u8::MAX }, ..self }
    }

    /// The same with the frames that its flipbooks show after so many seconds.
    pub fn at(mut self, seconds: f64) -> Self {
        for layer in self.layers.iter_mut().flatten() {
            layer.shown = layer.texture.frame_mix(seconds);
        }
        self
    }

    /// Its material.
    pub fn material(&self) -> Material {
        self.material
    }

    /// Whether any of its textures is a flipbook.
    pub fn is_animated(&self) -> bool {
        self.layers.iter().flatten().any(|layer| layer.texture.is_animated())
    }

    /// How many texels baking reads: those of the result, once for each layer.
    pub fn cost(&self) -> usize {
        let [width, height] = self.size();
        (width as usize * height as usize).saturating_mul(self.layers.len().max(1))
    }

    /// Bakes it, at the finest resolution among its textures. `None` if the material needs a
    /// texture and has none.
    pub fn bake(&self) -> Option<Baked> {
        let frames = self
            .layers
            .iter()
            .map(|layer| layer.as_ref().map(|Layer { texture, shown }| texture.frame(*shown)));
        let layers: Vec<_> = match self.material.layering() {
            Layering::None => vec![Some(Texture::uniform("white", WHITE))],
            Layering::One => vec![frames.flatten().reduce(|below, layer| below.under(&layer))],
            _ => frames.collect(),
        };
        let [first, second, third] = [0, 1, 2].map(|index| layers.get(index)?.as_ref());
        let first = first?;
        let name = Vec::from_iter(layers.iter().flatten().map(Texture::name)).join("+");

        let (size, class) = (self.size(), self.material.transparency());
        let rules = TexelRules::new(self.material, self.dyes, self.overlay_alpha);
        let may_glow = self.material.is_emissive() || class == Transparency::Additive;
        let mut glows = Vec::new();
        let color = Texture::from_fn(name.clone(), size, |x, y| {
            let texel = |layer: &Texture| layer.scaled(size, x, y);
            let Shaded { color, glow } =
                rules.shade(texel(first), second.map(texel), third.map(texel));
            if may_glow {
                glows.push(light(color, glow));
            }
            color
        });
        let glow = (class == Transparency::Additive || glows.iter().any(|texel| texel[3] > 0))
            .then(|| Texture::from_parts(name + " glow", size, glows));
        let is_cutout = class == Transparency::Translucent
            && self.material.blends_on_demand
            && color.pixels().iter().all(|texel| matches!(texel[3], 0 | u8::MAX));
        let transparency = if is_cutout { Transparency::Cutout } else { class };
        Some(Baked { color, glow, transparency })
    }

    fn size(&self) -> [u32; 2] {
        let sizes = self.layers.iter().flatten().map(|layer| layer.texture.frame_size());
        sizes.fold([1, 1], |all, own| [all[0].max(own[0]), all[1].max(own[1])])
    }
}

impl Baked {
    /// The colours, never premultiplied, whose alpha is opacity. That is 255 in an opaque material,
    /// 0 or 255 in a cutout, and the brightest channel in an additive one.
    pub fn color(&self) -> &Texture {
        &self.color
    }

    /// The light that it gives off, if any: each colour times how strongly it glows, which is also
    /// the alpha. In an additive material this is all that is added.
    pub fn glow(&self) -> Option<&Texture> {
        self.glow.as_ref()
    }

    /// The same, multiplied by `color`, with `overlay` then mixed in by its alpha. The alpha of
    /// `color` counts only if it blends. An engine can do this in each frame with no new image.
    #[must_use]
    pub fn tinted(&self, color: [u8; 4], overlay: [u8; 4]) -> Self {
        let fade = if self.transparency.blends() { color[3] } else { u8::MAX };
        let is_additive = self.transparency == Transparency::Additive;
        let tint = |texel: [u8; 4]| {
            let rgb = [0, 1, 2].map(|i| mix(times(texel[i], color[i]), overlay[i], overlay[3]));
            if is_additive && texel[3] > 0 {
                let [red, green, blue] = rgb.map(|part| times(part, fade));
                return [red, green, blue, red.max(green).max(blue)];
            }
            [rgb[0], rgb[1], rgb[2], times(texel[3], fade)]
        };
        let size = [self.color.width(), self.color.height()];
        let pixels: Vec<_> = self.color.pixels().iter().copied().map(tint).collect();
        let glow = self.glow.as_ref().map(|glow| {
            let lights = pixels.iter().zip(glow.pixels()).map(|(&texel, old)| light(texel, old[3]));
            Texture::from_parts(glow.name().into(), size, lights.collect())
        });
        let color = Texture::from_parts(self.color.name().into(), size, pixels);
        Self { color, glow, transparency: self.transparency }
    }

    /// The class to draw it in.
    pub fn transparency(&self) -> Transparency {
        self.transparency
    }
}

/// The texel of a glow image.
fn light(color: [u8; 4], glow: u8) -> [u8; 4] {
    let [red, green, blue, _] = color.map(|part| times(part, glow));
    [red, green, blue, glow]
}

impl Layer {
    /// Comparing pixels would be too slow for a key.
    fn key(&self) -> (usize, FrameMix) {
        (self.texture.address(), self.shown)
    }
}

impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

impl Eq for Layer {}

impl Hash for Layer {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.key().hash(state);
    }
}
