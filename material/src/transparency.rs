//! The classes of material.

/// How a surface covers what is behind it. Draw the classes in this order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[doc(alias = "class", alias = "AlphaMode")]
pub enum Transparency {
    /// Every texel is solid, whatever its alpha.
    Opaque,
    /// Some texels are holes, and the rest are solid.
    #[default]
    Cutout,
    /// It is mixed with what is behind it. Draw such surfaces from far to near.
    Translucent,
    /// Its colour is light that is added, so black is clear.
    Additive,
}

impl Transparency {
    /// Whether what is behind it may show through a texel that is not a hole.
    #[inline]
    pub fn blends(self) -> bool {
        matches!(self, Self::Translucent | Self::Additive)
    }

    /// How much of what is behind it a texel hides, from 0 to 255, going by the class alone. A
    /// [`Recipe`](crate::Recipe) follows the whole material.
    #[inline]
    pub fn opacity(self, [red, green, blue, alpha]: [u8; 4]) -> u8 {
        match self {
            Self::Opaque => u8::MAX,
            _ if alpha == 0 => 0,
            Self::Cutout => u8::MAX,
            Self::Translucent => alpha,
            Self::Additive => red.max(green).max(blue).min(alpha),
        }
    }
}
