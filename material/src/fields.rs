//! The values of a material's fields.

/// An enum whose variants a `.material` file names.
macro_rules! named {
    ($(#[$meta:meta])* $enum:ident { $($(#[$doc:meta])* $variant:ident = $name:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $enum {
            $(#[doc = concat!("`", $name, "`.")] $(#[$doc])* $variant,)*
        }

        impl Named for $enum {
            const ALL: &[(&str, Self)] = &[$(($name, Self::$variant)),*];
        }

        impl $enum {
            /// Its name in a file.
            pub fn name(self) -> &'static str {
                Self::ALL[self as usize].0
            }
        }
    };
}

pub(crate) trait Named: Copy + 'static {
    /// In the order of the variants.
    const ALL: &[(&str, Self)];

    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|&(_, value)| value)
    }
}

named! {
    /// One of the `defines` that change how a model looks.
    Define {
        /// Some texels are holes.
        AlphaTest = "ALPHA_TEST",
        /// The overlay's alpha dissolves the model.
        TintedAlphaTest = "TINTED_ALPHA_TEST",
        /// Alpha 0 is unlit, and 1 is lit.
        Emissive = "USE_EMISSIVE",
        /// Only what glows is drawn.
        OnlyEmissive = "USE_ONLY_EMISSIVE",
        /// Alpha says how strongly a texel is dyed.
        ColorMask = "USE_COLOR_MASK",
        /// Only alpha 0 is a hole.
        MultiColorTint = "MULTI_COLOR_TINT",
        /// The second texture is an enchantment's shimmer.
        Glint = "GLINT",
        /// Every texel is white.
        NoTexture = "NO_TEXTURE",
        /// Three textures are stacked.
        Multitexture = "USE_MULTITEXTURE",
        /// The third texture is dyed.
        ColorSecondTexture = "COLOR_SECOND_TEXTURE",
        /// The second texture says where the first shows.
        MaskedMultitexture = "MASKED_MULTITEXTURE",
        /// The second texture takes the second dye.
        MultiplicativeTint = "MULTIPLICATIVE_TINT",
        /// A render controller's `uv_anim` applies.
        UvAnim = "USE_UV_ANIM",
        /// A render controller's `overlay_color` applies.
        Overlay = "USE_OVERLAY",
    }
}

named! {
    /// One of the `states` that change how a model looks.
    State {
        Blending = "Blending",
        DisableCulling = "DisableCulling",
        InvertCulling = "InvertCulling",
        DisableDepthWrite = "DisableDepthWrite",
        DisableColorWrite = "DisableColorWrite",
    }
}

named! {
    /// What a colour is multiplied by, before the source and the destination are added.
    BlendFactor {
        Zero = "Zero",
        One = "One",
        SourceColor = "SourceColor",
        SourceAlpha = "SourceAlpha",
        DestColor = "DestColor",
        DestAlpha = "DestAlpha",
        OneMinusSrcColor = "OneMinusSrcColor",
        OneMinusSrcAlpha = "OneMinusSrcAlpha",
        OneMinusDestColor = "OneMinusDestColor",
        OneMinusDestAlpha = "OneMinusDestAlpha",
    }
}

named! {
    /// How a fragment's depth must compare with that of what is drawn already.
    DepthFunc {
        Always = "Always",
        Equal = "Equal",
        NotEqual = "NotEqual",
        Less = "Less",
        LessEqual = "LessEqual",
        Greater = "Greater",
        GreaterEqual = "GreaterEqual",
    }
}

named! {
    /// What lies past the edge of a texture.
    Wrap {
        Repeat = "Repeat",
        Clamp = "Clamp",
    }
}

/// The factors of a material that blends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Blend {
    /// `blendSrc`, for the texel.
    pub source: BlendFactor,
    /// `blendDst`, for what is behind it.
    pub destination: BlendFactor,
}

impl Blend {
    /// Alpha is opacity.
    pub const ALPHA: Self =
        Self { source: BlendFactor::SourceAlpha, destination: BlendFactor::OneMinusSrcAlpha };
}

/// The side of a face that is not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cull {
    /// Both sides are drawn.
    None,
    /// The side that its normal points to.
    Front,
    /// The other side.
    Back,
}

/// Which texels are holes. T0 and T1 are the first two textures, and `a` is the alpha of T0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Discard {
    /// `a` times the overlay's alpha is under 0.5.
    Dissolve,
    /// `a` is under 0.5, and the alpha of T1 is 0.
    Layers,
    /// The alphas of T0 and T1 are both 0.
    BothZero,
    /// `a` is 0 or 1.
    ZeroOrOne,
    /// Red, green, blue and `a` are all 0.
    ClearBlack,
    /// `a` is 0.
    Zero,
    /// `a` is under 0.5.
    Half,
}

/// How a draw's textures T0, T1 and T2 make one texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Layering {
    /// T0. T1 is the shimmer of an enchantment, and no layer.
    Glint,
    /// White.
    None,
    /// T1 over T0. Where T2 is not clear it replaces them, and its alpha masks the first dye.
    StackDyed,
    /// T1 over T0, then T2, each mixed by its alpha.
    Stack,
    /// T0 where T1 is neither black nor opaque, and elsewhere T1.
    Masked,
    /// T1 in the second dye, over T0 in the first.
    Tinted,
    /// T0, with any further textures painted over it.
    One,
}
