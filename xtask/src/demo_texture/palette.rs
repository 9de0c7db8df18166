//! The colours of each variant.

/// `0xRRGGBB`.
pub type Colour = u32;

/// Shades of one material, from dark to light. Few shades are what makes it pixel art.
pub struct Ramp([Colour; 5]);

impl Ramp {
    /// The shade nearest to `light`, which runs from 0 to 1.
    pub fn shade(&self, light: f32) -> Colour {
        let lightest = (self.0.len() - 1) as f32;
        self.0[(light.clamp(0.0, 1.0) * lightest).round() as usize]
    }
}

pub struct Palette {
    pub hide: Ramp,
    pub stripe: Ramp,
    pub belly: Ramp,
    pub display: Ramp,
    pub iris: Colour,
}

pub const IVORY: Ramp = Ramp([0x8f7a58, 0xb8a57c, 0xd9cba3, 0xeee4c4, 0xfdf8e4]);
pub const BEAK: Ramp = Ramp([0x3d3432, 0x554740, 0x6f5d4e, 0x8b765e, 0xa89272]);
pub const MOUTH: Ramp = Ramp([0x4a1822, 0x70242f, 0x9a3843, 0xc2565c, 0xdc7c78]);
pub const PUPIL: Colour = 0x15121a;
pub const GLINT: Colour = 0xfffdf2;

pub const MOSS: Palette = Palette {
    hide: Ramp([0x3d6347, 0x4d7a4e, 0x608f55, 0x76a35d, 0x90b669]),
    stripe: Ramp([0x213c38, 0x28493f, 0x305646, 0x39634b, 0x447050]),
    belly: Ramp([0x9c9666, 0xb3ab75, 0xc9bf86, 0xdbd199, 0xe9e1b0]),
    display: Ramp([0x8c2f26, 0xb8452a, 0xdb682e, 0xee933a, 0xf8c457]),
    iris: 0xf2a72e,
};

pub const DUSK: Palette = Palette {
    hide: Ramp([0x474470, 0x585385, 0x6b6499, 0x8178ab, 0x9a8fbd]),
    stripe: Ramp([0x232242, 0x2b294f, 0x34315c, 0x3e3a69, 0x494475]),
    belly: Ramp([0xa3818c, 0xba969a, 0xcfaca8, 0xe0c1b7, 0xedd6c8]),
    display: Ramp([0x1c5566, 0x1f7580, 0x2a9a98, 0x52c0ab, 0x9be3c2]),
    iris: 0xff7d5c,
};
