//! What a material makes of one texel. All arithmetic is on sRGB bytes, as in the game.

use crate::fields::{Blend, BlendFactor, Discard, Layering};
use crate::{Material, Transparency};

pub(crate) type Rgba = [u8; 4];

pub(crate) const WHITE: Rgba = [u8::MAX; 4];
const CLEAR: Rgba = [0; 4];

/// An entity's two colours, as sRGB red, green, blue and alpha. They start white, which changes
/// nothing. The game takes them from `minecraft:color` and `minecraft:color2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dyes {
    /// For a colour mask, as on a sheep's wool, and for a dyed texture.
    pub first: [u8; 4],
    /// For the pattern of a tropical fish.
    pub second: [u8; 4],
}

impl Default for Dyes {
    fn default() -> Self {
        Self { first: WHITE, second: WHITE }
    }
}

/// A material's rules, worked out once for all the texels of a texture.
pub(crate) struct TexelRules {
    layering: Layering,
    discard: Option<Discard>,
    blend: Option<Blend>,
    has_color_mask: bool,
    is_emissive: bool,
    dyes: Dyes,
    overlay_alpha: u8,
}

/// A baked texel.
pub(crate) struct Shaded {
    /// Its alpha is opacity.
    pub color: Rgba,
    /// How much of the colour shines by itself.
    pub glow: u8,
}

impl TexelRules {
    pub fn new(material: Material, dyes: Dyes, overlay_alpha: u8) -> Self {
        Self {
            layering: material.layering(),
            discard: material.discard(),
            blend: material.blend(),
            has_color_mask: material.has_color_mask() || material.layering() == Layering::Tinted,
            is_emissive: material.is_emissive(),
            dyes,
            overlay_alpha,
        }
    }

    #[inline]
    pub fn shade(&self, first: Rgba, second: Option<Rgba>, third: Option<Rgba>) -> Shaded {
        let base = match second {
            Some(mask) if self.layering == Layering::Masked && !shows_through(mask) => mask,
            _ => first,
        };
        let (second, third) = (second.unwrap_or(CLEAR), third.unwrap_or(CLEAR));
        let [red, green, blue, alpha] = self.layered(base, second, third);
        if self.is_hole(base, second) {
            return Shaded { color: [red, green, blue, 0], glow: 0 };
        }
        let glow = if self.is_emissive { u8::MAX - alpha } else { 0 };
        match self.blend {
            None => Shaded { color: [red, green, blue, u8::MAX], glow },
            Some(Blend::ALPHA) => Shaded { color: [red, green, blue, alpha], glow },
            Some(blend @ Blend { destination: BlendFactor::One, .. }) => {
                let [red, green, blue] = [red, green, blue].map(|part| blend.of(part, alpha, 0));
                let opacity = Transparency::Additive.opacity([red, green, blue, u8::MAX]);
                Shaded { color: [red, green, blue, opacity], glow: u8::MAX }
            }
            Some(blend) => Shaded { color: blend.as_opacity([red, green, blue], alpha), glow },
        }
    }

    #[inline]
    fn layered(&self, base: Rgba, second: Rgba, third: Rgba) -> Rgba {
        let Dyes { first: dye, second: pattern_dye } = self.dyes;
        let masked = |texel: Rgba| {
            if !self.has_color_mask {
                return texel;
            }
            let [red, green, blue, alpha] = dyed(texel, dye);
            [red, green, blue, times(alpha, dye[3])]
        };
        match self.layering {
            Layering::Stack => masked(mixed(mixed(base, second), third)),
            Layering::StackDyed if third[3] > 0 => {
                let [red, green, blue, _] = dyed(third, dye);
                [red, green, blue, base[3]]
            }
            Layering::StackDyed => masked(mixed(base, second)),
            Layering::Tinted => {
                let [red, green, blue] = [0, 1, 2].map(|i| times(second[i], pattern_dye[i]));
                mixed(masked(base), [red, green, blue, second[3]])
            }
            Layering::Glint | Layering::None | Layering::Masked | Layering::One => masked(base),
        }
    }

    #[inline]
    fn is_hole(&self, base: Rgba, second: Rgba) -> bool {
        let alpha = base[3];
        self.discard.is_some_and(|discard| match discard {
            Discard::Dissolve => times(alpha, self.overlay_alpha) < 128,
            Discard::Layers => alpha < 128 && second[3] == 0,
            Discard::BothZero => alpha == 0 && second[3] == 0,
            Discard::ZeroOrOne => alpha == 0 || alpha == u8::MAX,
            Discard::ClearBlack => base == CLEAR,
            Discard::Zero => alpha == 0,
            Discard::Half => alpha < 128,
        })
    }
}

impl Blend {
    /// One channel of a texel, blended onto an opaque backdrop.
    fn of(self, source: u8, alpha: u8, backdrop: u8) -> u8 {
        let factor = |factor| match factor {
            BlendFactor::Zero | BlendFactor::OneMinusDestAlpha => 0,
            BlendFactor::One | BlendFactor::DestAlpha => u8::MAX,
            BlendFactor::SourceColor => source,
            BlendFactor::SourceAlpha => alpha,
            BlendFactor::DestColor => backdrop,
            BlendFactor::OneMinusSrcColor => u8::MAX - source,
            BlendFactor::OneMinusSrcAlpha => u8::MAX - alpha,
            BlendFactor::OneMinusDestColor => u8::MAX - backdrop,
        };
        times(source, factor(self.source)).saturating_add(times(backdrop, factor(self.destination)))
    }

    /// The colour and opacity that come nearest to these factors, which glTF and most engines lack.
    /// Over white it gives the same colour, and over black as near as one opacity allows.
    fn as_opacity(self, color: [u8; 3], alpha: u8) -> Rgba {
        let [on_black, on_white] = [0, u8::MAX].map(|back| color.map(|c| self.of(c, alpha, back)));
        let passed = [0, 1, 2].map(|i| on_white[i].saturating_sub(on_black[i]));
        let passed = passed[0].min(passed[1]).min(passed[2]);
        let opacity = u8::MAX - passed;
        let own = |part: u8| u32::from(part - passed) * 255 / u32::from(opacity.max(1));
        let [red, green, blue] = on_white.map(|part| own(part) as u8);
        [red, green, blue, opacity]
    }
}

/// Whether a texel of a mask shows the first texture in place of itself.
fn shows_through([red, green, blue, alpha]: Rgba) -> bool {
    [red, green, blue] != [0; 3] && alpha < u8::MAX
}

/// The texel, multiplied by `dye` as strongly as its alpha says.
fn dyed(texel: Rgba, dye: Rgba) -> Rgba {
    let [red, green, blue] = [0, 1, 2].map(|i| mix(texel[i], times(texel[i], dye[i]), texel[3]));
    [red, green, blue, texel[3]]
}

/// The colour of `top` mixed in by its alpha. The alpha stays that of `bottom`.
fn mixed(bottom: Rgba, top: Rgba) -> Rgba {
    let [red, green, blue] = [0, 1, 2].map(|i| mix(bottom[i], top[i], top[3]));
    [red, green, blue, bottom[3]]
}

/// `top` painted over `bottom`, each with alpha as its opacity.
pub(crate) fn over(top: Rgba, bottom: Rgba) -> Rgba {
    if top[3] == 0 {
        return bottom;
    }
    let alpha = mix(bottom[3], u8::MAX, top[3]);
    let share = (u32::from(top[3]) * 255 / u32::from(alpha)) as u8;
    let [red, green, blue] = [0, 1, 2].map(|i| mix(bottom[i], top[i], share));
    [red, green, blue, alpha]
}

#[inline]
pub(crate) fn mix(from: u8, to: u8, amount: u8) -> u8 {
    let [from, to, amount] = [from, to, amount].map(u32::from);
    ((from * (255 - amount) + to * amount + 127) / 255) as u8
}

#[inline]
pub(crate) fn times(a: u8, b: u8) -> u8 {
    mix(0, a, b)
}
