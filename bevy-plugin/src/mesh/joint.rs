//! The joints that Bevy skins a mesh with.

use bevy_ecs::prelude::*;
use bevy_transform::components::GlobalTransform;
use blockrig::{BoneId, Owner};

use super::model::Model;

/// One bone of a drawn geometry, with the bone's [`Name`].
///
/// It has a [`GlobalTransform`] but no `Transform`, since the library's matrices are whole already.
/// A hidden bone's transform has a scale of zero. To attach something, use a [`Socket`](crate::Socket).
#[derive(Component, Clone, Copy, Debug)]
#[require(GlobalTransform)]
pub struct Joint {
    pub(super) creature: Entity,
    pub(super) owner: Owner,
    pub(super) bone: BoneId,
}

impl Joint {
    /// The [`Creature`](crate::Creature) that it belongs to.
    pub fn creature(&self) -> Entity {
        self.creature
    }

    /// Whose geometry its bone is in: the creature's own, or that of something it wears.
    pub fn owner(&self) -> Owner {
        self.owner
    }

    /// Its bone.
    pub fn bone(&self) -> BoneId {
        self.bone
    }
}

/// Links a joint to its model. It is not `ChildOf`, so that transform and visibility propagation need not visit joints.
#[derive(Component)]
#[relationship(relationship_target = Joints)]
pub(super) struct JointOf(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = JointOf, linked_spawn)]
pub(super) struct Joints(Vec<Entity>);

pub(super) fn place(
    models: Query<(&Model, &GlobalTransform), Without<Joint>>,
    mut joints: Query<(&Joint, &JointOf, &mut GlobalTransform)>,
) {
    joints.par_iter_mut().for_each(|(joint, JointOf(model), mut transform)| {
        if let Ok((model, world)) = models.get(*model) {
            transform.set_if_neq((world.affine() * model.matrices[joint.bone.index()]).into());
        }
    });
}
