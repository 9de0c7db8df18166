//! Spawns and despawns skins, as a creature's draws change.

use bevy_camera::visibility::DynamicSkinnedMeshBounds;
use bevy_ecs::prelude::*;
use bevy_mesh::Mesh3d;
use bevy_mesh::skinning::SkinnedMesh;
use blockrig::Draw;

use super::joint::{Joint, JointOf};
use super::shapes::MAX_JOINTS;
use super::skin::Skin;
use super::wardrobe::Wardrobe;
use super::{Paint, Surface};
use crate::Playback;

/// The skins of a creature, one for each of its draws.
#[derive(Component, Default)]
pub(super) struct Outfit(Vec<(Choice, Entity)>);

/// All that a draw's meshes and images depend on.
struct Choice {
    controller: Option<Box<str>>,
    geometry: usize,
    textures: Vec<Box<str>>,
    materials: Vec<Option<Box<str>>>,
}

impl Choice {
    fn of(draw: Draw<'_>) -> Self {
        Self {
            controller: draw.controller().map(Into::into),
            geometry: draw.geometry_index(),
            textures: draw.textures().map(Into::into).collect(),
            materials: draw.materials().map(|name| name.map(Into::into)).collect(),
        }
    }

    fn is_that_of(&self, draw: Draw<'_>) -> bool {
        self.controller.as_deref() == draw.controller()
            && self.geometry == draw.geometry_index()
            && self.textures.iter().map(|path| &**path).eq(draw.textures())
            && self.materials.iter().map(Option::as_deref).eq(draw.materials())
    }
}

pub(super) fn dress(
    mut commands: Commands,
    mut wardrobe: Wardrobe,
    mut creatures: Query<(Entity, &Playback, &mut Outfit), Changed<Playback>>,
    skins: Query<(), With<Skin>>,
) {
    wardrobe.forget_unused_packs();
    for (creature, playback, mut outfit) in &mut creatures {
        let draws = playback.frame().draws();
        let is_worn = |((choice, skin), draw): &(&(Choice, Entity), Draw<'_>)| {
            skins.contains(*skin) && choice.is_that_of(*draw)
        };
        let kept = outfit.0.iter().zip(draws.clone()).take_while(is_worn).count();
        outfit.0.drain(kept..).for_each(|(_, skin)| commands.entity(skin).try_despawn());
        for (order, draw) in draws.enumerate().skip(kept) {
            let bones = draw.geometry().bones();
            let skin =
                commands.spawn((Skin::new(creature, order, bones.len()), ChildOf(creature))).id();
            let spawn_joint = |(bone, own): (_, &blockrig::anim::geometry::Bone)| {
                let name = Name::new(own.name().to_owned());
                commands.spawn((Joint { creature, bone }, JointOf(skin), name)).id()
            };
            let joints: Vec<_> = draw.geometry().bone_ids().zip(bones).map(spawn_joint).collect();
            for shape in &*wardrobe.shapes(playback, draw) {
                let joints = joints[shape.first_bone..].iter().take(MAX_JOINTS).copied().collect();
                let texture = wardrobe.image(playback, draw, shape);
                commands.spawn((
                    Mesh3d(shape.mesh.clone()),
                    SkinnedMesh { inverse_bindposes: wardrobe.bind_poses(), joints },
                    DynamicSkinnedMeshBounds,
                    Surface { texture, transparency: shape.transparency, order },
                    Paint::of(draw),
                    ChildOf(skin),
                ));
            }
            outfit.0.push((Choice::of(draw), skin));
        }
    }
}

/// A playback that is removed, or replaced in a reload, takes its skins with it.
pub(super) fn undress(
    discarded: On<Discard, Playback>,
    mut commands: Commands,
    mut outfits: Query<&mut Outfit>,
) {
    if let Ok(mut outfit) = outfits.get_mut(discarded.entity) {
        outfit.0.drain(..).for_each(|(_, skin)| commands.entity(skin).try_despawn());
    }
}
