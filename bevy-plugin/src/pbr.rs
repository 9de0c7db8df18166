//! Standard materials for the surfaces.

use std::collections::HashMap;

use bevy_app::{App, PostUpdate};
use bevy_asset::{AssetId, Assets};
use bevy_color::{Alpha, LinearRgba};
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_material::AlphaMode;
use bevy_pbr::{MeshMaterial3d, StandardMaterial};
use blockrig::Transparency;
use blockrig::material::Cull;
use wgpu_types::Face;

use crate::mesh::UpdatingModels;
use crate::{BlockrigSystems, Mirroring, Paint, Surface};

pub(crate) fn add_systems(app: &mut App) {
    let has_materials = resource_exists::<Assets<StandardMaterial>>;
    app.add_systems(
        PostUpdate,
        assign.run_if(has_materials).in_set(BlockrigSystems::Animate).after(UpdatingModels),
    );
}

/// The materials of surfaces with plain paint, which are shared so that Bevy can batch them.
type Shared =
    HashMap<(Option<AssetId<Image>>, Cull, Transparency, usize), AssetId<StandardMaterial>>;

/// Marks a surface whose material is its alone, and so may be changed in place.
#[derive(Component)]
struct OwnMaterial(AssetId<StandardMaterial>);

type Restyled = Or<(Changed<Paint>, Changed<Surface>)>;

fn assign(
    mut commands: Commands,
    mut shared: Local<Shared>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    surfaces: Query<(Entity, &Surface, &Paint, Option<&OwnMaterial>), Restyled>,
) {
    if !surfaces.is_empty() {
        shared.retain(|_, id| materials.contains(*id));
    }
    for (entity, surface, paint, own) in &surfaces {
        let mut entity = commands.entity(entity);
        if *paint == Paint::default() {
            let texture = surface.texture.as_ref().map(|texture| texture.id());
            let key = (texture, surface.cull, surface.transparency, surface.order);
            let known = shared.get(&key).and_then(|&id| materials.get_strong_handle(id));
            let handle = known.unwrap_or_else(|| materials.add(material(surface, paint)));
            shared.insert(key, handle.id());
            entity.try_insert(MeshMaterial3d(handle)).try_remove::<OwnMaterial>();
        } else if let Some(mut own) = own.and_then(|OwnMaterial(id)| materials.get_mut(*id)) {
            *own = material(surface, paint);
        } else {
            let handle = materials.add(material(surface, paint));
            entity.try_insert((OwnMaterial(handle.id()), MeshMaterial3d(handle)));
        }
    }
}

fn material(surface: &Surface, paint: &Paint) -> StandardMaterial {
    let (color, overlay) = (LinearRgba::from(paint.color), LinearRgba::from(paint.overlay));
    let (alpha_mode, opacity) = match surface.transparency {
        Transparency::Translucent => (AlphaMode::Blend, color.alpha),
        Transparency::Additive => (AlphaMode::Add, color.alpha),
        Transparency::Opaque => (AlphaMode::Opaque, 1.0),
        _ => (AlphaMode::Mask(0.5), 1.0),
    };
    let unlit = paint.ignores_lighting || surface.transparency == Transparency::Additive;
    let (kept, added) = (color * (1.0 - overlay.alpha), overlay * overlay.alpha);
    // One texture scales all emission, so an overlay takes the place of a glow while it shows.
    let glow = surface.glow.clone().filter(|_| overlay.alpha == 0.0);
    let cull_mode = match (surface.cull, paint.mirroring) {
        (Cull::None, _) | (_, Mirroring::Mixed) => None,
        (Cull::Back, Mirroring::None) | (Cull::Front, Mirroring::All) => Some(Face::Back),
        (Cull::Front, Mirroring::None) | (Cull::Back, Mirroring::All) => Some(Face::Front),
    };
    StandardMaterial {
        // An unlit material has no emission, so there the overlay can only tint the texture.
        base_color: if unlit { kept + added } else { kept }.with_alpha(opacity).into(),
        base_color_texture: surface.texture.clone(),
        emissive: if glow.is_some() { color } else { added }.with_alpha(1.0),
        emissive_texture: glow,
        uv_transform: paint.uv_transform,
        unlit,
        alpha_mode,
        // Draws often share their faces, as a villager and its clothes do.
        depth_bias: 8.0 * surface.order as f32,
        // This turns the normals of faces that are wound away, as the outside of a mirrored mesh is.
        double_sided: paint.mirroring == Mirroring::None,
        cull_mode,
        perceptual_roughness: 1.0,
        reflectance: 0.0,
        ..StandardMaterial::default()
    }
}
