//! How a mesh is to look, for whichever material shows it.

use bevy_asset::Handle;
use bevy_color::{Alpha, Color, Srgba};
use bevy_ecs::prelude::*;
use bevy_image::Image;
use blockrig::glam::{Affine2, Vec4};
use blockrig::material::Cull;
use blockrig::{Drawable, Frame, Material, Transparency};

use super::asset_cache::Images;
use super::mirroring::Mirroring;
use super::model::Model;
use crate::Playback;

/// What one of a creature's meshes shows. It is inserted again when a dye or a flipbook changes its images.
///
/// The `pbr` feature gives each a `StandardMaterial`. Without it, give them one of your own.
#[derive(Component, Clone, Debug, PartialEq, Eq, Hash)]
#[component(immutable)]
#[non_exhaustive]
pub struct Surface {
    /// The render controller's layers and dyes in one image, whose alpha is opacity, or is 1 if it
    /// is additive. `None` if it has no texture.
    pub texture: Option<Handle<Image>>,
    /// The light that it gives off, if any.
    pub glow: Option<Handle<Image>>,
    /// Its material, which the images have followed already.
    pub material: Material,
    /// The side of its faces that is not drawn, unless its [`Paint::mirroring`] swaps them.
    pub cull: Cull,
    /// How it covers what is behind it.
    pub transparency: Transparency,
    /// The position of its draw, or of what is worn after those. A later one lies on an earlier one.
    pub order: usize,
}

/// What a render controller may change about a [`Surface`] in any frame.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Paint {
    /// What the texture is multiplied by.
    pub color: Color,
    /// What is mixed over it, by this colour's alpha: `is_hurt_color` while the creature is hurt,
    /// `on_fire_color` while it burns, and otherwise `overlay_color`.
    pub overlay: Color,
    /// From the mesh's texture coordinates to those shown.
    pub uv_transform: Affine2,
    /// Whether it shines by itself.
    pub ignores_lighting: bool,
    /// Whether its joints reverse the winding of its faces.
    pub mirroring: Mirroring,
}

impl Surface {
    pub(super) fn new(images: Images, material: Material, cull: Cull, order: usize) -> Self {
        let Images { color: texture, glow, transparency } = images;
        let transparency = transparency.unwrap_or(material.transparency());
        Self { texture, glow, material, cull, transparency, order }
    }
}

impl Default for Paint {
    fn default() -> Self {
        let (color, overlay) = (Srgba::WHITE.into(), Srgba::NONE.into());
        Self {
            color,
            overlay,
            uv_transform: Affine2::IDENTITY,
            ignores_lighting: false,
            mirroring: Mirroring::None,
        }
    }
}

impl Paint {
    fn of(
        frame: Frame<'_>,
        drawable: &Drawable<'_>,
        material: Material,
        mirroring: Mirroring,
    ) -> Self {
        let srgba = |color: Vec4| Color::srgba(color.x, color.y, color.z, color.w);
        let overlay = srgba(drawable.overlay_with_damage(material, frame));
        Self {
            color: srgba(drawable.color(material)),
            overlay: if overlay.alpha() > 0.0 { overlay } else { Srgba::NONE.into() },
            uv_transform: drawable.uv_transform(material),
            ignores_lighting: drawable.ignores_lighting(),
            mirroring,
        }
    }
}

pub(super) fn repaint(
    playbacks: Query<&Playback>,
    models: Query<&Model>,
    mut surfaces: Query<(&ChildOf, &Surface, &mut Paint)>,
) {
    surfaces.par_iter_mut().for_each(|(model, surface, mut paint)| {
        if let Ok(model) = models.get(model.parent())
            && let Ok(playback) = playbacks.get(model.creature)
            && let Some(drawable) = model.drawable(playback)
        {
            paint.set_if_neq(Paint::of(
                playback.frame(),
                &drawable,
                surface.material,
                model.mirroring,
            ));
        }
    });
}
