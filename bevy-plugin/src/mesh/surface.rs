//! How a mesh is to look, for whichever material shows it.

use bevy_asset::Handle;
use bevy_color::{Alpha, Color, Srgba};
use bevy_ecs::prelude::*;
use bevy_image::Image;
use blockrig::glam::Affine2;
use blockrig::{Draw, Tint, Transparency};

use super::skin::Skin;
use crate::Playback;

/// What one of a creature's meshes shows. Draw both sides of its faces.
///
/// The `pbr` feature gives each a `StandardMaterial`. Without it, give them one of your own.
#[derive(Component, Clone, Debug, PartialEq, Eq, Hash)]
#[component(immutable)]
#[non_exhaustive]
pub struct Surface {
    /// The render controller's layers in one image, whose alpha is opacity. `None` if it has none.
    pub texture: Option<Handle<Image>>,
    /// How it covers what is behind it.
    pub transparency: Transparency,
    /// The position of its draw. A later one lies on an earlier one.
    pub order: usize,
}

/// What a render controller may change about a [`Surface`] in any frame.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Paint {
    /// What the texture is multiplied by.
    pub color: Color,
    /// What is mixed over it, by this colour's alpha.
    pub overlay: Color,
    /// From the mesh's texture coordinates to those shown.
    pub uv_transform: Affine2,
    /// Whether it shines by itself.
    pub ignores_lighting: bool,
}

impl Default for Paint {
    fn default() -> Self {
        let (color, overlay) = (Srgba::WHITE.into(), Srgba::NONE.into());
        Self { color, overlay, uv_transform: Affine2::IDENTITY, ignores_lighting: false }
    }
}

impl Paint {
    pub(super) fn of(draw: Draw<'_>) -> Self {
        let tint = |tint| draw.tint(tint).map(|it| Color::srgba(it.x, it.y, it.z, it.w));
        let plain = Self::default();
        Self {
            color: tint(Tint::Color).unwrap_or(plain.color),
            overlay: tint(Tint::Overlay).filter(|it| it.alpha() > 0.0).unwrap_or(plain.overlay),
            uv_transform: Affine2::from_scale_angle_translation(
                draw.uv_scale(),
                0.0,
                draw.uv_offset(),
            ),
            ignores_lighting: draw.ignores_lighting(),
        }
    }
}

pub(super) fn repaint(
    playbacks: Query<&Playback>,
    skins: Query<&Skin>,
    mut surfaces: Query<(&ChildOf, &mut Paint)>,
) {
    surfaces.par_iter_mut().for_each(|(skin, mut paint)| {
        if let Some(draw) = skins.get(skin.parent()).ok().and_then(|skin| skin.draw(&playbacks)) {
            paint.set_if_neq(Paint::of(draw));
        }
    });
}
