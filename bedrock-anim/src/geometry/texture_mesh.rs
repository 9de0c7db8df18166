//! Shapes that are cut from a picture.

use std::sync::Arc;

use glam::{Vec2, Vec3};

/// One of a bone's `texture_meshes`: a box for each solid texel of a picture, as of a held item.
/// [`Mesh::with_silhouettes`](crate::Mesh::with_silhouettes) gives its faces.
#[derive(Clone, Debug, PartialEq)]
pub struct TextureMesh {
    pub(crate) texture: Arc<str>,
    pub(crate) position: Vec3,
    pub(crate) rotation: Vec3,
    pub(crate) local_pivot: Vec3,
    pub(crate) scale: Vec3,
    pub(crate) uses_pixel_depth: bool,
    /// What the picture spans: the geometry's texture size, which building the geometry sets.
    pub(crate) size: Vec2,
}

impl TextureMesh {
    /// One that has no field.
    pub(crate) fn plain() -> Self {
        Self {
            texture: "".into(),
            position: Vec3::ZERO,
            rotation: Vec3::ZERO,
            local_pivot: Vec3::ZERO,
            scale: Vec3::ONE,
            uses_pixel_depth: true,
            size: Vec2::ZERO,
        }
    }

    /// The short name, among an entity's `textures`, of the picture that gives its shape. It is
    /// empty if the draw's own picture does, as in a project.
    pub fn texture(&self) -> &str {
        &self.texture
    }

    /// Its `position`, of which Y counts downwards from the height of the bone's pivot.
    pub fn position(&self) -> Vec3 {
        self.position
    }

    /// Its rotation about that position, in degrees.
    pub fn rotation(&self) -> Vec3 {
        self.rotation
    }

    /// The point of the picture that lies at that position.
    pub fn local_pivot(&self) -> Vec3 {
        self.local_pivot
    }

    /// Its scale across the picture, through it, and down it.
    pub fn scale(&self) -> Vec3 {
        self.scale
    }

    /// Whether it is one model unit thick. If not, it is as thick as a texel is wide.
    pub fn uses_pixel_depth(&self) -> bool {
        self.uses_pixel_depth
    }
}
