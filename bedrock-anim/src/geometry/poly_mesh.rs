//! Meshes of free polygons.

use std::sync::Arc;

use glam::{Affine3, Vec2, Vec3};

use crate::space::MIRROR;

/// A bone's `poly_mesh`, or a `mesh` element of a project.
#[derive(Clone, Debug, PartialEq)]
pub struct PolyMesh {
    polygons: Arc<[Polygon]>,
    has_normalized_uvs: bool,
    /// The centre and the axes of the box round it, in the scene space of the unposed model.
    pub(crate) box_transform: Affine3,
    pub(crate) half_size: Vec3,
}

/// A triangle or a quad of a [`PolyMesh`]. A quad need not be flat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Polygon {
    corners: [Corner; 4],
    corner_count: u8,
    texture: u32,
}

/// A corner of a [`Polygon`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Corner {
    /// Measured from the model's origin, and not from the bone's pivot.
    pub position: Vec3,
    /// Of any length. It is zero if the polygon is shaded flat.
    pub normal: Vec3,
    /// From the **bottom** left of the texture.
    pub uv: Vec2,
}

impl PolyMesh {
    /// `placement` is a rigid transform in scene space, which takes the polygons to their place in
    /// the model. `None` if there are no polygons.
    pub(crate) fn new(
        mut polygons: Vec<Polygon>,
        placement: Affine3,
        has_normalized_uvs: bool,
    ) -> Option<Self> {
        let points = polygons.iter().flat_map(Polygon::corners).map(|at| at.position * MIRROR);
        let (low, high) = (points.clone().reduce(Vec3::min)?, points.reduce(Vec3::max)?);
        for corner in polygons.iter_mut().flat_map(|polygon| &mut polygon.corners) {
            corner.position = placement.transform_point3(corner.position * MIRROR) * MIRROR;
            corner.normal = placement.transform_vector3(corner.normal * MIRROR) * MIRROR;
        }
        Some(Self {
            polygons: polygons.into(),
            has_normalized_uvs,
            box_transform: placement * Affine3::from_translation(low.midpoint(high)),
            half_size: (high - low) / 2.0,
        })
    }

    pub(crate) fn without_polygons(self) -> Self {
        Self { polygons: Arc::default(), ..self }
    }

    /// Its polygons. A mesh that is hidden in Blockbench has none.
    pub fn polygons(&self) -> &[Polygon] {
        &self.polygons
    }

    /// Whether UVs run from 0 to 1, and not to [`Geometry::texture_size`](super::Geometry::texture_size).
    pub fn has_normalized_uvs(&self) -> bool {
        self.has_normalized_uvs
    }
}

impl Polygon {
    /// `None` unless there are three or four corners.
    pub(crate) fn new(given: &[Corner], texture: u32) -> Option<Self> {
        let corners = match *given {
            [a, b, c] => [a, b, c, c],
            [a, b, c, d] => [a, b, c, d],
            _ => return None,
        };
        Some(Self { corners, corner_count: given.len() as u8, texture })
    }

    /// Its three or four corners, in order round it.
    pub fn corners(&self) -> &[Corner] {
        &self.corners[..self.corner_count.into()]
    }

    /// Which of a [`Project`](crate::Project)'s textures it shows. It is 0 in a geometry file.
    pub fn texture(&self) -> usize {
        self.texture as usize
    }
}
