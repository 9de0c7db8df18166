//! Skinned meshes that follow what the render controllers choose.
//!
//! Each drawable of a creature is a [`Model`](model::Model): a joint for each bone, and a mesh for each
//! texture and material among its faces.

mod asset_cache;
mod baking;
mod joint;
mod mirroring;
mod model;
mod skins;
mod spawn_models;
mod submeshes;
mod surface;

use bevy_app::{App, PostUpdate};
use bevy_asset::Assets;
use bevy_camera::visibility::VisibilitySystems;
use bevy_ecs::prelude::*;
use bevy_image::Image;
use bevy_mesh::Mesh;
use bevy_mesh::skinning::SkinnedMeshInverseBindposes;

pub use self::joint::Joint;
pub use self::mirroring::Mirroring;
pub use self::surface::{Paint, Surface};
use crate::schedule::{Advancing, Applying};
use crate::{BlockrigSystems, Playback};

/// The systems that spawn surfaces and change their paint.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct UpdatingModels;

pub(crate) fn add_systems(app: &mut App) {
    // A server may be built with this feature, and yet have no meshes.
    let has_meshes = || {
        resource_exists::<Assets<Mesh>>
            .and_then(resource_exists::<Assets<Image>>)
            .and_then(resource_exists::<Assets<SkinnedMeshInverseBindposes>>)
    };
    app.init_resource::<asset_cache::SharedAssets>()
        .register_required_components::<Playback, spawn_models::SpawnedModels>()
        .add_observer(spawn_models::despawn)
        .configure_sets(
            PostUpdate,
            UpdatingModels.in_set(BlockrigSystems::Animate).after(Advancing).run_if(has_meshes()),
        )
        .add_systems(
            PostUpdate,
            (
                skins::resolve.in_set(Applying).run_if(has_meshes()),
                (spawn_models::respawn, model::pose, (baking::rebake, surface::repaint))
                    .chain()
                    .in_set(UpdatingModels),
                joint::place
                    .in_set(BlockrigSystems::Publish)
                    .before(VisibilitySystems::CalculateBounds),
            ),
        );
}
