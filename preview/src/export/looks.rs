//! Tints and `uv_anim` over time, as a few steps.
//!
//! Core glTF cannot animate a material, and many readers refuse a file that uses the extension which
//! can. So each step is a mesh of its own, which shows in its frames.

use std::collections::HashMap;

use blockrig::glam::{Affine2, Vec2, Vec4};
use blockrig::material::Baked;
use blockrig::molang::finite_or_zero;

use crate::recording::Look;

/// The most steps of one image in one draw.
const MAX_STEPS: usize = 64;
/// The most texels in the images that steps add to a file.
const MAX_TINTED_TEXELS: usize = 1 << 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Tints {
    pub color: [u8; 4],
    pub overlay: [u8; 4],
}

/// A scale and an offset of UVs, as bits so that it can be a key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct UvStep([u32; 4]);

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Step {
    pub tints: Tints,
    pub uv: UvStep,
}

pub(super) struct Steps<'a> {
    images: &'a [Baked],
    /// By model, layer and image.
    known: HashMap<(usize, usize, Option<usize>), Vec<Step>>,
    tinted_texels: usize,
}

impl<'a> Steps<'a> {
    pub fn new(images: &'a [Baked]) -> Self {
        Self { images, known: HashMap::new(), tinted_texels: 0 }
    }

    /// The step of a look: its own, or past the limits the nearest of the earlier ones.
    pub fn of(&mut self, model: usize, layer: usize, look: &Look) -> Step {
        let step = Step::of(look);
        let known = self.known.entry((model, layer, look.first_image)).or_default();
        let Some(&nearest) = known.iter().min_by_key(|it| it.distance(step).to_bits()) else {
            known.push(step);
            return step;
        };
        if known.contains(&step) {
            return step;
        }
        let is_new_image = known.iter().all(|known| known.tints != step.tints);
        let image = look.first_image.filter(|_| is_new_image);
        let texels = image.map_or(0, |image| self.images[image].color().pixels().len());
        if known.len() == MAX_STEPS || self.tinted_texels + texels > MAX_TINTED_TEXELS {
            return nearest;
        }
        self.tinted_texels += texels;
        known.push(step);
        step
    }
}

impl Step {
    fn of(look: &Look) -> Self {
        let bytes = |color: Vec4| color.to_array().map(|part| (part * 255.0).round() as u8);
        let overlay = Some(bytes(look.overlay)).filter(|overlay| overlay[3] > 0);
        let Affine2 { matrix2, translation } = look.uv_transform;
        // Whole turns of a texture that repeats change nothing.
        let is_clamped = !look.material.repeats();
        let offset = if is_clamped { translation } else { translation.fract_gl() };
        let uv = [matrix2.x_axis.x, matrix2.y_axis.y, offset.x, offset.y];
        Self {
            tints: Tints { color: bytes(look.color), overlay: overlay.unwrap_or_default() },
            uv: UvStep(uv.map(|part| finite_or_zero(part).to_bits())),
        }
    }

    fn distance(self, other: Self) -> f32 {
        let parts = |step: Self| {
            let Tints { color, overlay } = step.tints;
            let tints = color.into_iter().chain(overlay).map(|part| f32::from(part) / 255.0);
            tints.chain(step.uv.0.map(f32::from_bits))
        };
        parts(self).zip(parts(other)).map(|(a, b)| (a - b).abs()).sum()
    }
}

impl UvStep {
    pub fn apply(self, uv: Vec2) -> Vec2 {
        let [width, height, u, v] = self.0.map(f32::from_bits);
        (uv * Vec2::new(width, height) + Vec2::new(u, v)).map(finite_or_zero)
    }
}
