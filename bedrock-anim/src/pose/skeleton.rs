//! A geometry's bones, laid out for posing.

use std::sync::Arc;

use glam::{Affine3, Mat3, Vec3};

use super::layout::{BONES_AT_ONCE, column_of};
use crate::channel::Channel;
use crate::geometry::{BoneId, Geometry, Locator};
use crate::space::{MIRROR, made_finite, rotation_matrix};

/// Turns poses into matrices. It never changes, and is cheap to clone.
///
/// Matrices are in scene space: right-handed, +Y up, the model facing -Z, 16 units to a block. A
/// file's point (x, y, z) is (-x, y, z) there. A bone's matrix has its origin at the bone's pivot.
#[derive(Clone, Debug)]
pub struct Skeleton {
    geometry: Geometry,
    pub(super) bones: Arc<[BoneId]>,
    /// The index of each bone's parent.
    pub(super) parents: Arc<[Option<u16>]>,
    /// Laid out as a pose is: the rest rotation, then the pivot less the parent's pivot.
    pub(super) rest: Arc<[f32]>,
}

impl Skeleton {
    /// The skeleton of a geometry.
    pub fn new(geometry: &Geometry) -> Self {
        let bones = geometry.bones();
        let mut rest = vec![0.0; 6 * bones.len() + BONES_AT_ONCE];
        for (id, bone) in geometry.bone_ids().zip(bones) {
            let offset = bone.pivot()
                - bone.parent().map_or(Vec3::ZERO, |parent| bones[parent.index()].pivot());
            for axis in 0..3 {
                rest[column_of(bones.len(), id, Channel::Rotation, axis)] = bone.rotation()[axis];
                rest[column_of(bones.len(), id, Channel::Position, axis)] = offset[axis];
            }
        }
        let parents = bones.iter().map(|bone| bone.parent().map(|id| id.index() as u16)).collect();
        let bones = Arc::clone(geometry.shared_bone_ids());
        Self { geometry: geometry.clone(), bones, parents, rest: rest.into() }
    }

    /// The geometry that it was made from.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// How many bones it has.
    #[inline]
    pub fn bone_count(&self) -> usize {
        self.bones.len()
    }

    /// Where a locator is and how it is turned, given the model matrices. It is the identity if
    /// the geometry lacks the locator, or the matrices are too few.
    pub fn locator_matrix(&self, locator: &Locator, matrices: &[Affine3]) -> Affine3 {
        self.try_locator_matrix(locator, matrices).unwrap_or(Affine3::IDENTITY)
    }

    /// The same, or `None` if the geometry lacks the locator or the matrices are too few.
    pub fn try_locator_matrix(&self, locator: &Locator, matrices: &[Affine3]) -> Option<Affine3> {
        let is_own = self.geometry.locators().as_ptr_range().contains(&std::ptr::from_ref(locator))
            || self.geometry.locator(locator.name()) == Some(locator);
        if !is_own {
            return None;
        }
        let index = locator.bone().index();
        let (bone, matrix) = (&self.geometry.bones()[index], matrices.get(index)?);
        let translation = (locator.offset() - bone.pivot()) * MIRROR;
        let own = Affine3 { matrix3: rotation_matrix(locator.rotation()), translation };
        let mut placed = made_finite(*matrix * own);
        if locator.ignores_inherited_scale() {
            let Mat3 { x_axis, y_axis, z_axis } = placed.matrix3;
            placed.matrix3 = Mat3::from_cols(
                x_axis.normalize_or(Vec3::X),
                y_axis.normalize_or(Vec3::Y),
                z_axis.normalize_or(Vec3::Z),
            );
        }
        Some(placed)
    }

    /// What `this` reads on an axis that no clip has moved. A root's position counts from the
    /// game's model origin, 24 units up.
    pub(crate) fn this_at_rest(&self, bone: BoneId, channel: Channel, axis: usize) -> f32 {
        let own = || self.rest[column_of(self.bone_count(), bone, channel, axis)];
        match channel {
            Channel::Scale => 0.0,
            Channel::Position if axis == 1 && self.parents[bone.index()].is_none() => own() - 24.0,
            _ => own(),
        }
    }
}
