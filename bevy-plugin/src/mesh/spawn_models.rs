//! Spawns and despawns models, as a creature's drawables change.

use std::sync::Arc;

use bevy_camera::visibility::DynamicSkinnedMeshBounds;
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh3d;
use bevy_mesh::skinning::SkinnedMesh;
use blockrig::{Drawable, Owner};

use super::asset_cache::{AssetCache, Submeshes};
use super::baking::Baking;
use super::joint::{Joint, JointOf};
use super::model::Model;
use super::submeshes::MAX_JOINTS;
use super::{Paint, Surface};
use crate::Playback;

/// The models of a creature, one for each of its drawables.
#[derive(Component, Default)]
pub(super) struct SpawnedModels(Vec<(DrawKey, Entity)>);

/// All that a drawable's meshes depend on, and its images but for their dyes and flipbooks.
struct DrawKey {
    owner: Owner,
    controller: Option<Box<str>>,
    submeshes: Arc<Submeshes>,
    textures: Vec<Box<str>>,
    skin_revision: Option<u64>,
    materials: Vec<Option<Box<str>>>,
}

impl DrawKey {
    fn new(playback: &Playback, drawable: &Drawable<'_>, submeshes: Arc<Submeshes>) -> Self {
        Self {
            owner: drawable.owner(),
            controller: drawable.draw().and_then(|draw| draw.controller()).map(Into::into),
            submeshes,
            textures: drawable.textures_in(0).map(Into::into).collect(),
            skin_revision: playback.skin_textures.revision_for(drawable),
            materials: material_names(drawable).map(|name| name.map(Into::into)).collect(),
        }
    }

    fn matches(&self, playback: &Playback, drawable: &Drawable<'_>) -> bool {
        self.owner == drawable.owner()
            && self.controller.as_deref() == drawable.draw().and_then(|draw| draw.controller())
            && std::ptr::eq(self.submeshes.geometry.bones(), drawable.geometry().bones())
            && self.textures.iter().map(|path| &**path).eq(drawable.textures_in(0))
            && self.skin_revision == playback.skin_textures.revision_for(drawable)
            && self.materials.iter().map(Option::as_deref).eq(material_names(drawable))
    }
}

/// Those that its patterns choose, then its first bone's, which is the default if there is no
/// pattern.
fn material_names<'a>(drawable: &Drawable<'a>) -> impl Iterator<Item = Option<&'a str>> + use<'a> {
    drawable.draw().into_iter().flat_map(|draw| {
        let of_first_bone = draw.geometry().bone_ids().next().and_then(|bone| draw.material(bone));
        draw.materials().chain([of_first_bone])
    })
}

/// Keeps the models whose drawables are unchanged, up to the first that differs, and respawns the rest.
pub(super) fn respawn(
    mut commands: Commands,
    mut cache: AssetCache,
    mut creatures: Query<(Entity, &Playback, &mut SpawnedModels), Changed<Playback>>,
    models: Query<(), With<Model>>,
) {
    cache.forget_unused();
    for (creature, playback, mut spawned) in &mut creatures {
        let drawables = playback.frame().drawables();
        let is_current = |((key, model), drawable): &(&(DrawKey, Entity), Drawable<'_>)| {
            models.contains(*model) && key.matches(playback, drawable)
        };
        let kept = spawned.0.iter().zip(drawables.clone()).take_while(is_current).count();
        for (_, model) in spawned.0.drain(kept..) {
            commands.entity(model).try_despawn();
        }
        for (order, drawable) in drawables.enumerate().skip(kept) {
            let (bones, owner) = (drawable.geometry().bones(), drawable.owner());
            let model =
                commands.spawn((Model::new(creature, order, bones.len()), ChildOf(creature))).id();
            let spawn_joint = |(bone, own): (_, &blockrig::anim::geometry::Bone)| {
                let name = Name::new(own.name().to_owned());
                commands.spawn((Joint { creature, owner, bone }, JointOf(model), name)).id()
            };
            let joints: Vec<_> =
                drawable.geometry().bone_ids().zip(bones).map(spawn_joint).collect();
            let submeshes = cache.submeshes(playback, &drawable);
            for submesh in &submeshes.all {
                let joints =
                    joints[submesh.first_bone..].iter().take(MAX_JOINTS).copied().collect();
                let baking = Baking::new(&mut cache, playback, &drawable, submesh);
                let images = cache.images(playback, &drawable, baking.recipe());
                let is_variable = baking.is_variable();
                commands
                    .spawn((
                        Mesh3d(submesh.mesh.clone()),
                        SkinnedMesh { inverse_bindposes: cache.bind_poses(), joints },
                        DynamicSkinnedMeshBounds,
                        Surface::new(images, submesh.material, submesh.cull, order),
                        Paint::default(),
                        ChildOf(model),
                    ))
                    .insert_if(baking, || is_variable);
            }
            spawned.0.push((DrawKey::new(playback, &drawable, submeshes), model));
        }
    }
}

/// Despawns the models of a playback that is removed, or replaced in a reload.
pub(super) fn despawn(
    discarded: On<Discard, Playback>,
    mut commands: Commands,
    mut creatures: Query<&mut SpawnedModels>,
) {
    if let Ok(mut spawned) = creatures.get_mut(discarded.entity) {
        for (_, model) in spawned.0.drain(..) {
            commands.entity(model).try_despawn();
        }
    }
}
