//! The baked images of a recording, each made once.

use std::collections::HashMap;

use blockrig::codes::UNUSABLE_TEXTURE;
use blockrig::glam::{Affine2, Vec4};
use blockrig::material::{Baked, Recipe};
use blockrig::{Diagnostic, Diagnostics, Transparency};

use super::Look;

/// The most texels, over all layers of all the images that are baked.
const MAX_TEXELS: usize = 1 << 26;

#[derive(Debug, Default)]
pub(super) struct Images {
    pub baked: Vec<Baked>,
    known: HashMap<Recipe, Option<usize>>,
    /// The flipbook time of the first look.
    start: Option<f64>,
    texels: usize,
    is_full: bool,
}

impl Images {
    /// The look of a recipe at a flipbook time, with no tint.
    pub fn look(&mut self, recipe: Recipe, seconds: f64, warnings: &mut Diagnostics) -> Look {
        let start = *self.start.get_or_insert(seconds);
        let (material, is_animated) = (recipe.material(), recipe.is_animated());
        let recipe = recipe.at(start);
        let first_image = self.image(&recipe, warnings);
        let current = is_animated.then(|| self.image(&recipe.at(seconds), warnings));
        let image = current.flatten().or(first_image);
        Look {
            image,
            first_image,
            is_animated,
            material,
            color: Vec4::ONE,
            overlay: Vec4::ZERO,
            uv_transform: Affine2::IDENTITY,
            ignores_lighting: false,
            transparency: image
                .map_or(Transparency::Cutout, |image| self.baked[image].transparency()),
        }
    }

    fn image(&mut self, recipe: &Recipe, warnings: &mut Diagnostics) -> Option<usize> {
        if let Some(&known) = self.known.get(recipe) {
            return known;
        }
        let texels = self.texels.saturating_add(recipe.cost());
        if texels > MAX_TEXELS {
            if !std::mem::replace(&mut self.is_full, true) {
                warnings.push(too_many());
            }
            return None;
        }
        self.texels = texels;
        let index = recipe.bake().map(|baked| {
            self.baked.push(baked);
            self.baked.len() - 1
        });
        self.known.insert(recipe.clone(), index);
        index
    }
}

pub(super) fn too_many() -> Diagnostic {
    Diagnostic::new(UNUSABLE_TEXTURE, "there are too many textures to hold")
}

#[test]
fn every_layer_of_a_stack_counts_towards_the_limit() {
    let large = blockrig::Texture::new("large", 1024, vec![[9; 4]; 1 << 20]).ok();
    let (mut images, mut warnings) = (Images::default(), Diagnostics::new());
    let kept = [1, 64, 65, 2].map(|layers| {
        let recipe = Recipe::new(blockrig::Material::BLANK, vec![large.clone(); layers]);
        images.image(&recipe, &mut warnings)
    });
    assert_eq!((kept, warnings.len()), ([Some(0), None, None, Some(1)], 1));
}
