//! What a mesh is made of.

use glam::{Affine3, Vec2, Vec3};

use crate::geometry::BoneId;

/// One flat face: a parallelogram, or a triangle that repeats its last corner. Its UVs are an affine
/// function of its points. A polygon with four corners comes as two triangles, since it may be bent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// The corners, from the bone's pivot, anticlockwise as seen from the side of the normal.
    pub positions: [Vec3; 4],
    /// What each corner shows, in fractions of the texture, from its top left.
    pub uvs: [Vec2; 4],
    /// Of length 1. It points outwards, unless a negative size turns a cube inside out.
    pub normal: Vec3,
    /// The bone that it moves with.
    pub bone: BoneId,
    /// Which of a [`Project`](crate::Project)'s textures it shows; else 0.
    pub texture: usize,
    /// The normals of a triangle's corners, which differ from its own where it is shaded smooth.
    triangle_normals: Option<[Vec3; 3]>,
}

/// A corner of a [`Quad`], with all that a vertex buffer needs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// From the bone's pivot.
    pub position: Vec3,
    /// Of length 1.
    pub normal: Vec3,
    /// In fractions of the texture, from its top left.
    pub uv: Vec2,
    /// The bone that it moves with.
    pub bone: BoneId,
}

impl Quad {
    /// The corners of its two triangles. In a face that [is a triangle](Self::is_triangle), the second
    /// has no area.
    pub const TRIANGLES: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

    /// `None` unless all its numbers are finite.
    pub(super) fn parallelogram(
        positions: [Vec3; 4],
        uvs: [Vec2; 4],
        normal: Vec3,
        bone: BoneId,
        texture: usize,
    ) -> Option<Self> {
        let is_finite =
            positions.iter().all(|at| at.is_finite()) && uvs.iter().all(|uv| uv.is_finite());
        is_finite.then_some(Self { positions, uvs, normal, bone, texture, triangle_normals: None })
    }

    /// Its front is the side that the corners' normals point to, of which any may be zero. `None` if
    /// it has no area.
    pub(super) fn triangle(mut corners: [Vertex; 3], texture: usize) -> Option<Self> {
        let [a, b, c] = corners;
        let mut normal =
            (b.position - a.position).cross(c.position - a.position).try_normalize()?;
        if normal.dot(a.normal + b.normal + c.normal) < 0.0 {
            corners.swap(1, 2);
            normal = -normal;
        }
        let four = [0, 1, 2, 2].map(|at| corners[at]);
        let (positions, uvs) = (four.map(|at| at.position), four.map(|at| at.uv));
        let face = Self::parallelogram(positions, uvs, normal, a.bone, texture)?;
        let normals = corners.map(|corner| corner.normal.normalize_or(normal));
        Some(Self { triangle_normals: Some(normals), ..face })
    }

    /// Whether it is the triangle of its first three corners, and not a parallelogram.
    pub fn is_triangle(&self) -> bool {
        self.triangle_normals.is_some()
    }

    /// Whether its back is drawn whatever the material, as that of a polygon is. The back of any other
    /// face is drawn unless its material culls it.
    pub fn is_two_sided(&self) -> bool {
        self.is_triangle()
    }

    /// Those of [`TRIANGLES`](Self::TRIANGLES) that have an area.
    pub fn triangles(&self) -> &'static [[u32; 3]] {
        &Self::TRIANGLES[..if self.is_triangle() { 1 } else { 2 }]
    }

    /// Its corners.
    pub fn vertices(&self) -> [Vertex; 4] {
        let Self { positions, uvs, bone, .. } = *self;
        let normals = self.triangle_normals.unwrap_or([self.normal; 3]);
        std::array::from_fn(|at| Vertex {
            position: positions[at],
            normal: normals[at.min(2)],
            uv: uvs[at],
            bone,
        })
    }
}

/// The space that a cube takes up, or the box round a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cuboid {
    /// Its centre and how it is turned, from the bone's pivot.
    pub transform: Affine3,
    /// How far it reaches from its centre along each of its axes. None is negative.
    pub half_size: Vec3,
}
