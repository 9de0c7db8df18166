//! The faces of a texture mesh.

use glam::{Affine3, BVec3, Mat3, UVec2, Vec2, Vec3, Vec3Swizzles, vec3};

use super::face::{Cuboid, Quad};
use super::silhouette::{Patch, Side};
use crate::geometry::{Bone, BoneId, TextureMesh};
use crate::space::rotation_matrix;

/// How far UVs keep inside a patch, in texels, so that its clear neighbours do not bleed in.
const UV_INSET: f32 = 1.0 / 256.0;

/// A texture mesh in its bone's space.
pub(super) struct PlacedTexels {
    /// From a point that counts texels across, depth from 0 to 1, and texels down.
    from_texels: Affine3,
    picture_size: Vec2,
}

/// From a picture's units across, its depth and its units down to a bone's space, with the scale
/// still to be applied.
fn placement(mesh: &TextureMesh, bone: &Bone) -> (Affine3, Vec3) {
    let Vec3 { x, y, z } = mesh.position();
    let turn = rotation_matrix(mesh.rotation());
    let corner =
        vec3(-x, bone.pivot().y - y, z) + turn * (mesh.local_pivot() * vec3(1.0, 1.0, -1.0));
    let in_model = Affine3::from_mat3_translation(turn, corner);
    (bone.inverse_bind_matrix() * in_model, mesh.scale() * vec3(-1.0, -1.0, 1.0))
}

/// The box round the whole picture, taken to have one texel for each unit.
pub(super) fn cuboid(mesh: &TextureMesh, bone: &Bone) -> Cuboid {
    let (placement, scale) = placement(mesh, bone);
    let reach = scale * vec3(mesh.size.x, 1.0, mesh.size.y) / 2.0;
    Cuboid { transform: placement * Affine3::from_translation(reach), half_size: reach.abs() }
}

impl PlacedTexels {
    pub fn new(mesh: &TextureMesh, bone: &Bone, picture_size: UVec2) -> Self {
        let (placement, scale) = placement(mesh, bone);
        let picture_size = picture_size.as_vec2();
        let texel = mesh.size / picture_size;
        let depth = if mesh.uses_pixel_depth() { 1.0 } else { texel.x };
        let stretch = Mat3::from_diagonal(scale * vec3(texel.x, depth, texel.y));
        Self { from_texels: placement * Affine3::from_mat3(stretch), picture_size }
    }

    pub fn quad(&self, patch: &Patch, bone: BoneId) -> Option<Quad> {
        let (start, end) = (patch.start.as_vec2(), patch.end.as_vec2());
        let (low, high) = (vec3(start.x, 0.0, start.y), vec3(end.x, 1.0, end.y));
        let mut corners = corners(patch.side);
        // A negative scale would otherwise turn the faces inwards.
        if self.from_texels.matrix3.determinant() < 0.0 {
            corners.reverse();
        }
        let point = |is_high| self.from_texels.transform_point3(Vec3::select(is_high, high, low));
        let positions = corners.map(point);
        let uvs = corners.map(|is_high| {
            // A rim shows its texels across its depth.
            let is_high = match patch.side {
                Side::Left | Side::Right => BVec3 { x: is_high.y, ..is_high },
                Side::Top | Side::Bottom => BVec3 { z: is_high.y, ..is_high },
                Side::Front | Side::Back => is_high,
            };
            Vec3::select(is_high, high - UV_INSET, low + UV_INSET).xz() / self.picture_size
        });
        let [a, b, _, d] = positions;
        Quad::parallelogram(positions, uvs, (b - a).cross(d - a).try_normalize()?, bone, 0)
    }
}

/// The corners of one side of a box, anticlockwise as seen from outside.
fn corners(side: Side) -> [BVec3; 4] {
    let xyz = match side {
        Side::Front => [0b000, 0b100, 0b101, 0b001],
        Side::Back => [0b010, 0b011, 0b111, 0b110],
        Side::Left => [0b000, 0b001, 0b011, 0b010],
        Side::Right => [0b100, 0b110, 0b111, 0b101],
        Side::Top => [0b000, 0b010, 0b110, 0b100],
        Side::Bottom => [0b001, 0b101, 0b111, 0b011],
    };
    xyz.map(super::cube::box_corner)
}
