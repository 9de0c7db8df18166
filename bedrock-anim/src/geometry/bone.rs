//! Bones, and the locators that hang on them.

use std::fmt;
use std::hash::Hasher;

use glam::{Affine3, Vec3};
use rustc_hash::FxHasher;

use super::cube::Cube;
use super::limits::MAX_BONES;
use super::poly_mesh::PolyMesh;
use super::texture_mesh::TextureMesh;
use crate::space::{MIRROR, rotation_matrix};

/// A bone, by its position in [`Geometry::bones`](super::Geometry::bones) and its name.
///
/// An id serves every geometry that has a bone of that name at that position, such as a second load
/// of the same file. Any other geometry [lacks](super::Geometry::has_bone) the bone.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoneId(u64);

/// The bits of an id that hold a hash of the name. The index is above them, so ids sort by index.
const NAME_BITS: u32 = 48;

impl BoneId {
    pub(super) fn new(index: usize, name: &str) -> Self {
        debug_assert!(index < MAX_BONES);
        let mut hasher = FxHasher::default();
        hasher.write(name.to_ascii_lowercase().as_bytes());
        Self((index as u64) << NAME_BITS | hasher.finish() & ((1 << NAME_BITS) - 1))
    }

    /// Whether it is one of a geometry's ids, which are given in order.
    #[inline(always)]
    pub(crate) fn is_among(self, ids: &[Self]) -> bool {
        ids.get(self.index()) == Some(&self)
    }

    /// It is equal for two bones, of any geometries, that have the same name.
    pub(crate) fn name_hash(self) -> u64 {
        self.0 & ((1 << NAME_BITS) - 1)
    }

    /// The index into the bones, or into anything that is kept for each bone.
    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> NAME_BITS) as usize
    }
}

impl fmt::Debug for BoneId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BoneId").field(&self.index()).finish()
    }
}

/// A joint of the model, with the cubes and meshes that move with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    pub(super) name: String,
    pub(super) parent: Option<BoneId>,
    pub(super) pivot: Vec3,
    pub(super) has_pivot: bool,
    pub(super) rotation: Vec3,
    pub(super) bind_pose_rotation: Vec3,
    pub(super) never_render: bool,
    pub(super) binding: Option<String>,
    pub(super) cubes: Box<[Cube]>,
    pub(super) poly_meshes: Box<[PolyMesh]>,
    pub(super) texture_meshes: Box<[TextureMesh]>,
}

impl Bone {
    /// The name, in the letter case of its first definition.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The parent, which always comes earlier. A root has none.
    pub fn parent(&self) -> Option<BoneId> {
        self.parent
    }

    /// The point that it turns about.
    pub fn pivot(&self) -> Vec3 {
        self.pivot
    }

    /// Whether its file gives the pivot, which is otherwise the origin.
    pub(crate) fn has_pivot(&self) -> bool {
        self.has_pivot
    }

    /// Its rotation at rest, in degrees, which its children follow.
    pub fn rotation(&self) -> Vec3 {
        self.rotation
    }

    /// A turn of its own cubes about its pivot, in degrees, which its children do not follow.
    pub fn bind_pose_rotation(&self) -> Vec3 {
        self.bind_pose_rotation
    }

    /// Whether its own cubes are drawn: false with `neverRender`.
    pub fn is_rendered(&self) -> bool {
        !self.never_render
    }

    /// For a bone of an attachable, the Molang text that names the holder's bone which it follows.
    pub fn binding(&self) -> Option<&str> {
        self.binding.as_deref()
    }

    /// Its cubes, the inherited ones first.
    pub fn cubes(&self) -> &[Cube] {
        &self.cubes
    }

    /// Its `poly_mesh`, or the meshes of a project's group.
    pub fn poly_meshes(&self) -> &[PolyMesh] {
        &self.poly_meshes
    }

    /// Its `texture_meshes`.
    pub fn texture_meshes(&self) -> &[TextureMesh] {
        &self.texture_meshes
    }

    /// From the scene space of the unposed model to its own.
    pub(crate) fn inverse_bind_matrix(&self) -> Affine3 {
        Affine3::from_mat3(rotation_matrix(self.bind_pose_rotation))
            * Affine3::from_translation(-self.pivot * MIRROR)
    }

    /// Whether it, or any of its cubes, is turned at rest.
    pub(super) fn is_rotated(&self) -> bool {
        let of_cubes = self.cubes.iter().map(Cube::rotation);
        of_cubes.chain([self.rotation, self.bind_pose_rotation]).any(|angles| angles != Vec3::ZERO)
    }
}

/// A named point that moves with a bone, to which effects and leads are attached.
#[derive(Clone, Debug, PartialEq)]
pub struct Locator {
    pub(super) name: String,
    pub(super) bone: BoneId,
    pub(super) offset: Vec3,
    pub(super) rotation: Vec3,
    pub(super) ignores_inherited_scale: bool,
}

impl Locator {
    /// The name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The bone that it moves with.
    pub fn bone(&self) -> BoneId {
        self.bone
    }

    /// The point, measured from the model's origin and not from the bone's pivot.
    pub fn offset(&self) -> Vec3 {
        self.offset
    }

    /// Its rotation within its bone, in degrees.
    pub fn rotation(&self) -> Vec3 {
        self.rotation
    }

    /// Whether what is attached to it keeps its size when the bone is scaled.
    pub fn ignores_inherited_scale(&self) -> bool {
        self.ignores_inherited_scale
    }
}
