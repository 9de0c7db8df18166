//! A material, after inheritance.

use std::fmt;

use crate::Transparency;
use crate::fields::{
    Blend, BlendFactor, Cull, Define, DepthFunc, Discard, Layering, Named, State, Wrap,
};

/// How a surface is drawn: a material with all that it inherits. The default is `entity_alphatest`.
///
/// ```
/// use bedrock_material::{Cull, Material, State, Transparency};
///
/// let glass = Material::built_in("entity").unwrap().with_state(State::Blending);
/// assert_eq!((glass.transparency(), glass.cull()), (Transparency::Translucent, Cull::Back));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[must_use]
pub struct Material {
    /// A bit for each [`Define`], and for each [`State`].
    pub(crate) defines: u16,
    pub(crate) states: u16,
    pub(crate) factors: Blend,
    pub(crate) depth_func: Option<DepthFunc>,
    pub(crate) wrap: Option<Wrap>,
    /// Whether it counts as a cutout where its texture has no translucent texel.
    pub(crate) blends_on_demand: bool,
    /// Whether alpha 0 is a hole even if it has a colour.
    discards_zero: bool,
}

impl Default for Material {
    fn default() -> Self {
        Self::ALPHA_TEST
    }
}

impl Material {
    /// With no defines and no states, as `entity_static`.
    pub const BLANK: Self = Self {
        defines: 0,
        states: 0,
        factors: Blend::ALPHA,
        depth_func: None,
        wrap: None,
        blends_on_demand: false,
        discards_zero: false,
    };

    /// `entity_alphatest`, which stands in for a material that is unknown or not given.
    pub const ALPHA_TEST: Self = Self::BLANK
        .with_define(Define::Overlay)
        .with_define(Define::AlphaTest)
        .with_state(State::DisableCulling);

    /// Blockbench's default render mode: two-sided, and translucent texels blend. A texture that
    /// has none is [baked](crate::Baked::transparency) as a cutout.
    pub const BLOCKBENCH: Self =
        Self { blends_on_demand: true, ..Self::ALPHA_TEST.with_state(State::Blending) };

    /// Blockbench's `emissive` render mode: a texel that is not clear is solid, and glows by one
    /// minus its alpha.
    pub const BLOCKBENCH_EMISSIVE: Self =
        Self { discards_zero: true, ..Self::ALPHA_TEST.with_define(Define::Emissive) };

    /// Blockbench's `additive` render mode.
    pub const BLOCKBENCH_ADDITIVE: Self =
        Self::ALPHA_TEST.with_blend(Blend { destination: BlendFactor::One, ..Blend::ALPHA });

    /// The same with one more define.
    pub const fn with_define(self, define: Define) -> Self {
        Self { defines: self.defines | 1 << define as u16, ..self }
    }

    /// The same with one define less.
    pub const fn without_define(self, define: Define) -> Self {
        Self { defines: self.defines & !(1 << define as u16), ..self }
    }

    /// The same with one more state.
    pub const fn with_state(self, state: State) -> Self {
        Self { states: self.states | 1 << state as u16, ..self }
    }

    /// The same with one state less.
    pub const fn without_state(self, state: State) -> Self {
        Self { states: self.states & !(1 << state as u16), ..self }
    }

    /// The same, blending with these factors.
    pub const fn with_blend(self, factors: Blend) -> Self {
        Self { factors, ..self.with_state(State::Blending) }
    }

    /// The same with a `depthFunc`.
    pub const fn with_depth_func(self, depth_func: DepthFunc) -> Self {
        Self { depth_func: Some(depth_func), ..self }
    }

    /// The same with a `textureWrap`.
    pub const fn with_wrap(self, wrap: Wrap) -> Self {
        Self { wrap: Some(wrap), ..self }
    }

    /// Whether it has a define.
    pub fn has_define(self, define: Define) -> bool {
        self.defines & 1 << define as u16 != 0
    }

    /// Whether it has a state.
    pub fn has_state(self, state: State) -> bool {
        self.states & 1 << state as u16 != 0
    }

    /// Its class.
    pub fn transparency(self) -> Transparency {
        match self.blend() {
            Some(Blend { destination: BlendFactor::One, .. }) => Transparency::Additive,
            Some(_) => Transparency::Translucent,
            None if self.discard().is_some() => Transparency::Cutout,
            None => Transparency::Opaque,
        }
    }

    /// Its factors, if it blends.
    pub fn blend(self) -> Option<Blend> {
        self.has_state(State::Blending).then_some(self.factors)
    }

    /// Which texels are holes, if any are.
    pub fn discard(self) -> Option<Discard> {
        let has = |define| self.has_define(define);
        Some(match () {
            () if has(Define::TintedAlphaTest) => Discard::Dissolve,
            () if !has(Define::AlphaTest) => return None,
            () if self.discards_zero => Discard::Zero,
            () if has(Define::Multitexture) => Discard::Layers,
            () if has(Define::MultiplicativeTint) => Discard::BothZero,
            () if has(Define::OnlyEmissive) => Discard::ZeroOrOne,
            () if has(Define::Emissive) => Discard::ClearBlack,
            () if has(Define::ColorMask) || has(Define::MultiColorTint) => Discard::Zero,
            () if self.has_state(State::Blending) => Discard::Zero,
            () => Discard::Half,
        })
    }

    /// How a draw's textures make one texel.
    pub fn layering(self) -> Layering {
        const BY_PRIORITY: [(Define, Layering); 6] = [
            (Define::Glint, Layering::Glint),
            (Define::NoTexture, Layering::None),
            (Define::ColorSecondTexture, Layering::StackDyed),
            (Define::Multitexture, Layering::Stack),
            (Define::MaskedMultitexture, Layering::Masked),
            (Define::MultiplicativeTint, Layering::Tinted),
        ];
        let first = BY_PRIORITY.iter().find(|(define, _)| self.has_define(*define));
        first.map_or(Layering::One, |&(_, layering)| layering)
    }

    /// The side of its faces that is not drawn. A mirroring matrix swaps the windings, not the sides.
    pub fn cull(self) -> Cull {
        if self.has_state(State::DisableCulling) {
            Cull::None
        } else if self.has_state(State::InvertCulling) {
            Cull::Front
        } else {
            Cull::Back
        }
    }

    /// Whether alpha is opacity.
    pub fn has_opacity(self) -> bool {
        self.blend().is_some_and(|blend| blend.source == BlendFactor::SourceAlpha)
    }

    /// Whether a texel glows by one minus its alpha.
    pub fn is_emissive(self) -> bool {
        self.has_define(Define::Emissive)
    }

    /// Whether alpha says how strongly a texel is dyed.
    pub fn has_color_mask(self) -> bool {
        self.has_define(Define::ColorMask)
    }

    /// Whether the first dye colours part of it. If not, a render controller's `color` multiplies
    /// all of it.
    pub fn is_dyed(self) -> bool {
        self.has_color_mask() || matches!(self.layering(), Layering::StackDyed | Layering::Tinted)
    }

    /// Whether a render controller's `uv_anim` applies.
    pub fn uses_uv_anim(self) -> bool {
        self.has_define(Define::UvAnim)
    }

    /// Whether a render controller's `overlay_color` applies, and those for hurt and fire.
    pub fn uses_overlay(self) -> bool {
        self.has_define(Define::Overlay)
    }

    /// Whether it shows at all.
    pub fn writes_color(self) -> bool {
        !self.has_state(State::DisableColorWrite)
    }

    /// Whether it hides what is drawn behind it later.
    pub fn writes_depth(self) -> bool {
        !self.has_state(State::DisableDepthWrite)
    }

    /// Its `depthFunc`, if it has one.
    pub fn depth_func(self) -> Option<DepthFunc> {
        self.depth_func
    }

    /// The `textureWrap` of its first sampler, if it has one.
    pub fn wrap(self) -> Option<Wrap> {
        self.wrap
    }

    /// Whether its textures repeat beyond their edges, as they do if it says so or scrolls them.
    /// Otherwise the texels at the edge go on. Mojang's models rely on that: the back of a thrown
    /// potion lies beside its picture, and must be as clear as that edge.
    pub fn repeats(self) -> bool {
        self.wrap.map_or(self.has_define(Define::UvAnim), |wrap| wrap == Wrap::Repeat)
    }
}

impl fmt::Debug for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let defines = Define::ALL.iter().filter(|(_, define)| self.has_define(*define));
        let states = State::ALL.iter().filter(|(_, state)| self.has_state(*state));
        f.debug_struct("Material")
            .field("defines", &Vec::from_iter(defines.map(|(name, _)| name)))
            .field("states", &Vec::from_iter(states.map(|(name, _)| name)))
            .field("blend", &self.blend())
            .field("depth_func", &self.depth_func)
            .field("wrap", &self.wrap)
            .finish_non_exhaustive()
    }
}
