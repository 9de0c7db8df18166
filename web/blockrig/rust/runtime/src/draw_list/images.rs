//! Baked textures for a renderer.

use std::collections::HashSet;

use blockrig::codes::UNUSABLE_TEXTURE;
use blockrig::material::Recipe;
use blockrig::{Diagnostic, Diagnostics, Texture, Transparency};
use js_sys::Uint8Array;
use serde::Serialize;
use serde_wasm_bindgen::preserve;
use tsify::Tsify;

use super::sent::{Sent, new_id};

/// The most texels that the images of one list may take to bake.
const MAX_COST: usize = 1 << 26;

/// A draw's layers and dyes in one image.
#[derive(Serialize, Tsify)]
pub struct BakedImage {
    id: u32,
    /// Its alpha is opacity.
    color: Pixels,
    /// The light that it gives off.
    glow: Option<Pixels>,
    /// Whether it repeats beyond its edges.
    repeats: bool,
}

#[derive(Serialize, Tsify)]
pub struct Pixels {
    width: u32,
    height: u32,
    /// sRGB with straight alpha, row by row from the top left.
    #[serde(with = "preserve")]
    data: Uint8Array,
}

impl From<&Texture> for Pixels {
    fn from(texture: &Texture) -> Self {
        let data = texture.pixels().as_flattened().into();
        Self { width: texture.width(), height: texture.height(), data }
    }
}

#[derive(Clone, Copy)]
pub struct Image {
    pub id: u32,
    pub transparency: Transparency,
}

#[derive(Default)]
pub struct Images {
    sent: Sent<Recipe, Option<Image>>,
    new: Vec<BakedImage>,
    /// The recipes of this list, and what they cost together.
    charged: HashSet<Recipe>,
    cost: usize,
}

impl Images {
    pub fn get(&mut self, recipe: Recipe, warnings: &mut Diagnostics) -> Option<Image> {
        if !self.charged.contains(&recipe) {
            if recipe.cost() > MAX_COST - self.cost {
                let message = "there are too many texels to bake, so some faces are plain";
                warnings.push(Diagnostic::new(UNUSABLE_TEXTURE, message));
                return None;
            }
            self.cost += recipe.cost();
            self.charged.insert(recipe.clone());
        }
        *self.sent.get_or_make(recipe, |recipe| {
            let (baked, id) = (recipe.bake()?, new_id());
            self.new.push(BakedImage {
                id,
                color: baked.color().into(),
                glow: baked.glow().map(Pixels::from),
                repeats: recipe.material().repeats(),
            });
            Some(Image { id, transparency: baked.transparency() })
        })
    }

    /// Gives the images that are new in this list.
    pub fn finish_list(&mut self) -> Vec<BakedImage> {
        self.sent.finish_list();
        self.charged.clear();
        self.cost = 0;
        std::mem::take(&mut self.new)
    }
}
