//! The target for the files that say how a texture is drawn.

use blockrig::material::{Flipbook, MaterialSet, Recipe};
use blockrig::{Diagnostics, Source, Texture, Transparency};

use crate::{STEPS, ok, print};

/// A file that is read both as a `.material` file and as a `.mcmeta` file. Each material bakes a
/// texture that the flipbook animates.
pub fn material(data: &[u8]) {
    let source = Source::from_bytes("f", data);
    let (mut set, mut diagnostics) = (MaterialSet::new(), Diagnostics::new());
    set.read(&source, &mut diagnostics);
    let materials = set.resolve(&mut diagnostics);

    let pixels = (0..28_u32).map(|at| at.wrapping_mul(2_654_435_761).to_le_bytes());
    let still = Texture::new("t", 4, pixels.collect()).unwrap();
    let animated = match ok(Flipbook::parse_mcmeta(&source)).flatten() {
        Some(flipbook) => still.clone().with_flipbook(&flipbook, &mut diagnostics),
        None => still.clone(),
    };
    for (name, time) in materials.names().take(16).zip(STEPS.into_iter().cycle()) {
        let layers = [&animated, &still, &animated].map(|layer| Some(layer.clone()));
        let recipe = Recipe::new(materials.get(name).unwrap(), layers).at(time.into());
        let baked = recipe.bake().unwrap();
        let mut alphas = baked.color().pixels().iter().map(|texel| texel[3]);
        match baked.transparency() {
            Transparency::Opaque => assert!(alphas.all(|alpha| alpha == 255)),
            Transparency::Cutout => assert!(alphas.all(|alpha| alpha == 0 || alpha == 255)),
            _ => {}
        }
    }
    print(diagnostics.iter());
}
