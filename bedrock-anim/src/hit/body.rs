//! A posed geometry as something to hit.

use glam::{Affine3, DMat3, DVec3, Mat3, Vec3};

use super::{HitBox, Placement, Ray};
use crate::geometry::{Bone, BoneId, Geometry, Radii};
use crate::space::UNITS_PER_BLOCK;

/// A geometry with the model matrices of a pose. A bone that has no matrix has no boxes.
#[derive(Clone, Copy, Debug)]
pub struct Body<'a> {
    geometry: &'a Geometry,
    matrices: &'a [Affine3],
    scale: Vec3,
}

/// Where a ray first meets a body.
#[derive(Clone, Debug)]
pub struct Hit {
    geometry: Geometry,
    bone: BoneId,
    distance: f64,
    point: DVec3,
}

impl<'a> Body<'a> {
    /// The matrices are by [`BoneId::index`].
    #[inline]
    pub fn new(geometry: &'a Geometry, matrices: &'a [Affine3]) -> Self {
        Self { geometry, matrices, scale: Vec3::ONE }
    }

    /// The same, scaled about where it stands.
    #[must_use]
    #[inline]
    pub fn with_scale(self, scale: Vec3) -> Self {
        Self { scale, ..self }
    }

    /// A box for each cube and mesh of each bone that is visible, and has no `neverRender`.
    pub fn hit_boxes(
        self,
        is_visible: impl Fn(BoneId) -> bool,
    ) -> impl Iterator<Item = HitBox<'a>> {
        let bones = self.bones().filter(move |&(id, ..)| is_visible(id));
        bones.flat_map(move |(id, matrix, _)| self.boxes_of(id, matrix))
    }

    /// The nearest of those boxes that a ray meets, with the body at a placement. Of equally near
    /// ones it is the first. A ray that starts in a box hits at 0, and a placement that is not
    /// [valid](Placement::is_valid) is a miss.
    pub fn raycast(
        self,
        ray: Ray,
        placement: Placement,
        is_visible: impl Fn(BoneId) -> bool,
    ) -> Option<Hit> {
        let (mut local, mut nearest) = (placement.localize(ray)?, None);
        let to_blocks = self.scale.as_dvec3() / f64::from(UNITS_PER_BLOCK);
        for (id, matrix, radius) in self.bones() {
            let pivot = matrix.translation.as_dvec3() * to_blocks;
            // The pivot's own rounding in `f32` may be far more than a small bone's radius.
            let rounding = pivot.abs().element_sum() * 1e-6;
            let radius = radius * stretch_squared(matrix).sqrt() * self.most_scale() + rounding;
            if local.approach(pivot, radius).is_none() || !is_visible(id) {
                continue;
            }
            for hit_box in self.boxes_of(id, matrix) {
                let Some(entry) = hit_box.entry(local.origin, local.direction) else { continue };
                if entry < local.length || (entry == local.length && nearest.is_none()) {
                    (local.length, nearest) = (entry, Some(id));
                }
            }
        }
        let distance = (local.length * f64::from(placement.size())).min(ray.length);
        let (bone, point) = (nearest?, ray.at(distance));
        point.is_finite().then(|| Hit { geometry: self.geometry.clone(), bone, distance, point })
    }

    /// A distance from where it stands that no box goes beyond, or `None` if it has none. It is
    /// quick, since it looks at each matrix and at no box.
    pub fn radius(self) -> Option<f64> {
        let (mut pivots, mut boxes) = (None::<f64>, 0.0_f64);
        for (_, matrix, radius) in self.bones() {
            pivots =
                Some(matrix.translation.as_dvec3().length_squared().max(pivots.unwrap_or(0.0)));
            boxes = boxes.max(radius * radius * stretch_squared(matrix));
        }
        Some((pivots?.sqrt() + boxes.sqrt()) * self.most_scale())
    }

    /// The same for every pose in which bones only turn. It needs no matrices.
    pub fn turning_radius(self) -> Option<f64> {
        let radii = Radii::of(self.geometry);
        (!radii.bones.is_empty()).then(|| radii.turning * self.most_scale())
    }

    /// The most blocks that a model unit becomes.
    fn most_scale(self) -> f64 {
        f64::from(self.scale.abs().max_element()) / f64::from(UNITS_PER_BLOCK)
    }

    /// The bones that have boxes, each with its matrix and radius.
    #[inline]
    fn bones(self) -> impl Iterator<Item = (BoneId, &'a Affine3, f64)> {
        Radii::of(self.geometry).bones.iter().filter_map(move |&(at, radius)| {
            Some((self.geometry.bone_id_at(at)?, self.matrices.get(at)?, radius))
        })
    }

    fn boxes_of(self, id: BoneId, matrix: &'a Affine3) -> impl Iterator<Item = HitBox<'a>> {
        let bone = &self.geometry.bones()[id.index()];
        bone.cuboids().map(move |cuboid| HitBox {
            bone,
            transform: self.in_blocks(*matrix * cuboid.transform),
            half_size: cuboid.half_size / UNITS_PER_BLOCK,
        })
    }

    fn in_blocks(self, Affine3 { matrix3, translation }: Affine3) -> Affine3 {
        let matrix3 = Mat3::from_diagonal(self.scale) * matrix3;
        Affine3 { matrix3, translation: translation / UNITS_PER_BLOCK * self.scale }
    }
}

/// No less than the square of the most that a matrix lengthens any vector.
#[inline]
fn stretch_squared(matrix: &Affine3) -> f64 {
    let DMat3 { x_axis, y_axis, z_axis } = matrix.matrix3.as_dmat3();
    (x_axis * x_axis + y_axis * y_axis + z_axis * z_axis).element_sum()
}

impl Hit {
    /// The geometry that was hit.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// The bone that was hit.
    pub fn bone(&self) -> &Bone {
        &self.geometry.bones()[self.bone.index()]
    }

    /// Its id in that geometry.
    pub fn bone_id(&self) -> BoneId {
        self.bone
    }

    /// How far along the ray it is, in blocks.
    pub fn distance(&self) -> f64 {
        self.distance
    }

    /// Where it is, in the ray's space.
    pub fn point(&self) -> DVec3 {
        self.point
    }
}
