//! What a material's name says about its alpha.

/// How a surface covers what is behind it. Packs only name their materials, so the class is read
/// from the name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Transparency {
    /// Alpha 0 is a hole, and all else is solid: other values mask a dye or a glow.
    #[default]
    Cutout,
    /// Alpha is opacity.
    Translucent,
    /// Its colour is light that is added, so black is clear.
    Additive,
}

const ADDITIVE: [&str; 3] = ["additive", "charged_", "boss_armor"];
const TRANSLUCENT: [&str; 7] =
    ["blend", "translucent", "_outer", "_ghost", "_spectator", "_wind", "bioluminescent"];

impl Transparency {
    /// The class of a material such as `entity_alphablend`.
    pub fn of_material(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        let has_any = |words: &[&str]| words.iter().any(|word| name.contains(word));
        if has_any(&ADDITIVE) {
            Self::Additive
        } else if has_any(&TRANSLUCENT) {
            Self::Translucent
        } else {
            Self::Cutout
        }
    }

    /// How much of what is behind it a texel hides, from 0 to 255.
    #[inline]
    pub fn opacity(self, [red, green, blue, alpha]: [u8; 4]) -> u8 {
        match self {
            _ if alpha == 0 => 0,
            Self::Cutout => u8::MAX,
            Self::Translucent => alpha,
            Self::Additive => red.max(green).max(blue).min(alpha) / 2,
        }
    }
}
