//! Spawns and despawns skins, as a creature's draws change.

use bevy_camera::visibility::DynamicSkinnedMeshBounds;
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh3d;
use bevy_mesh::skinning::SkinnedMesh;
use blockrig::Draw;

use super::asset_cache::AssetCache;
use super::joint::{Joint, JointOf};
use super::skin::Skin;
use super::submeshes::MAX_JOINTS;
use super::{Paint, Surface};
use crate::Playback;

/// The skins of a creature, one for each of its draws.
#[derive(Component, Default)]
pub(super) struct SpawnedSkins(Vec<(DrawKey, Entity)>);

/// All that a draw's meshes and images depend on.
struct DrawKey {
    controller: Option<Box<str>>,
    geometry: usize,
    textures: Vec<Box<str>>,
    materials: Vec<Option<Box<str>>>,
}

impl DrawKey {
    fn of(draw: Draw<'_>) -> Self {
        Self {
            controller: draw.controller().map(Into::into),
            geometry: draw.geometry_index(),
            textures: draw.textures().map(Into::into).collect(),
            materials: draw.materials().map(|name| name.map(Into::into)).collect(),
        }
    }

    fn matches(&self, draw: Draw<'_>) -> bool {
        self.controller.as_deref() == draw.controller()
            && self.geometry == draw.geometry_index()
            && self.textures.iter().map(|path| &**path).eq(draw.textures())
            && self.materials.iter().map(Option::as_deref).eq(draw.materials())
    }
}

/// Keeps the skins whose draws are unchanged, up to the first that differs, and respawns the rest.
pub(super) fn respawn(
    mut commands: Commands,
    mut cache: AssetCache,
    mut creatures: Query<(Entity, &Playback, &mut SpawnedSkins), Changed<Playback>>,
    skins: Query<(), With<Skin>>,
) {
    cache.forget_unused_packs();
    for (creature, playback, mut spawned) in &mut creatures {
        let draws = playback.frame().draws();
        let is_current = |((key, skin), draw): &(&(DrawKey, Entity), Draw<'_>)| {
            skins.contains(*skin) && key.matches(*draw)
        };
        let kept = spawned.0.iter().zip(draws.clone()).take_while(is_current).count();
        for (_, skin) in spawned.0.drain(kept..) {
            commands.entity(skin).try_despawn();
        }
        for (order, draw) in draws.enumerate().skip(kept) {
            let bones = draw.geometry().bones();
            let skin =
                commands.spawn((Skin::new(creature, order, bones.len()), ChildOf(creature))).id();
            let spawn_joint = |(bone, own): (_, &blockrig::anim::geometry::Bone)| {
                let name = Name::new(own.name().to_owned());
                commands.spawn((Joint { creature, bone }, JointOf(skin), name)).id()
            };
            let joints: Vec<_> = draw.geometry().bone_ids().zip(bones).map(spawn_joint).collect();
            for submesh in &*cache.submeshes(playback, draw) {
                let joints =
                    joints[submesh.first_bone..].iter().take(MAX_JOINTS).copied().collect();
                let texture = cache.image(playback, draw, submesh);
                commands.spawn((
                    Mesh3d(submesh.mesh.clone()),
                    SkinnedMesh { inverse_bindposes: cache.bind_poses(), joints },
                    DynamicSkinnedMeshBounds,
                    Surface { texture, transparency: submesh.transparency, order },
                    Paint::of(draw),
                    ChildOf(skin),
                ));
            }
            spawned.0.push((DrawKey::of(draw), skin));
        }
    }
}

/// Despawns the skins of a playback that is removed, or replaced in a reload.
pub(super) fn despawn(
    discarded: On<Discard, Playback>,
    mut commands: Commands,
    mut creatures: Query<&mut SpawnedSkins>,
) {
    if let Ok(mut spawned) = creatures.get_mut(discarded.entity) {
        for (_, skin) in spawned.0.drain(..) {
            commands.entity(skin).try_despawn();
        }
    }
}
