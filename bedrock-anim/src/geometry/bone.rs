//! Bones, and the locators that hang on them.

use glam::Vec3;

use super::cube::Cube;
use super::limits::MAX_BONES;

/// The position of a bone in [`Geometry::bones`](super::Geometry::bones). Given to the pose of
/// another geometry, it means the bone at that position, or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BoneId(u16);

impl BoneId {
    #[inline]
    pub(crate) fn new(index: usize) -> Self {
        debug_assert!(index < MAX_BONES);
        Self(index as u16)
    }

    /// The index into the bones, or into anything that is kept for each bone.
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// A joint of the model, with the cubes that move with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    pub(super) name: String,
    pub(super) parent: Option<BoneId>,
    pub(super) pivot: Vec3,
    pub(super) rotation: Vec3,
    pub(super) bind_pose_rotation: Vec3,
    pub(super) never_render: bool,
    pub(super) binding: Option<String>,
    pub(super) cubes: Vec<Cube>,
}

impl Bone {
    /// The name, as first spelt.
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

    /// The Molang text that names the bone of its holder to which an attachable's bone is tied.
    pub fn binding(&self) -> Option<&str> {
        self.binding.as_deref()
    }

    /// Its cubes, the inherited ones first.
    pub fn cubes(&self) -> &[Cube] {
        &self.cubes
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
