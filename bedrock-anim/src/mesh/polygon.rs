//! The faces of a poly mesh.

use glam::{Affine3, Vec2, vec2};

use super::face::{Cuboid, Quad, Vertex};
use crate::geometry::{Bone, BoneId, Corner, PolyMesh};
use crate::space::MIRROR;

/// A poly mesh in its bone's space.
pub(super) struct PlacedPolygons<'a> {
    mesh: &'a PolyMesh,
    from_model: Affine3,
}

impl<'a> PlacedPolygons<'a> {
    pub fn new(mesh: &'a PolyMesh, bone: &Bone) -> Self {
        Self { mesh, from_model: bone.inverse_bind_matrix() }
    }

    pub fn cuboid(&self) -> Cuboid {
        let transform = self.from_model * self.mesh.box_transform;
        Cuboid { transform, half_size: self.mesh.half_size }
    }

    pub fn triangles(self, bone: BoneId, texture_size: Vec2) -> impl Iterator<Item = Quad> {
        let units = if self.mesh.has_normalized_uvs() { Vec2::ONE } else { texture_size };
        let vertex = move |corner: Corner| Vertex {
            position: self.from_model.transform_point3(corner.position * MIRROR),
            normal: self.from_model.transform_vector3(corner.normal * MIRROR),
            uv: vec2(corner.uv.x / units.x, 1.0 - corner.uv.y / units.y),
            bone,
        };
        self.mesh.polygons().iter().flat_map(move |polygon| {
            let corners = polygon.corners();
            corners[1..].windows(2).filter_map(move |edge| {
                Quad::triangle([corners[0], edge[0], edge[1]].map(vertex), polygon.texture())
            })
        })
    }
}
