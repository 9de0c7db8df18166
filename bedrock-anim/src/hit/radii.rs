//! How far a geometry's boxes reach, whatever their rotations.

use crate::geometry::{Bone, Geometry, Radii};
use crate::mesh::Cuboid;

impl Radii {
    #[inline]
    pub(super) fn of(geometry: &Geometry) -> &Self {
        geometry.radii().get_or_init(|| Self::new(geometry.bones()))
    }

    fn new(bones: &[Bone]) -> Self {
        let of_cuboid = |Cuboid { transform, half_size }| {
            // The box of a texture mesh may be stretched as well as turned.
            let corner = transform.matrix3.as_dmat3().abs() * half_size.as_dvec3();
            (transform.translation.as_dvec3().abs() + corner).length()
        };
        let own = bones.iter().enumerate().filter(|(_, bone)| bone.is_rendered());
        let own: Box<[_]> = own
            .filter_map(|(at, bone)| Some((at, bone.cuboids().map(of_cuboid).reduce(f64::max)?)))
            .collect();

        let mut chains = Vec::<f64>::with_capacity(bones.len());
        for bone in bones {
            let pivot = bone.pivot().as_dvec3();
            chains.push(bone.parent().map_or(pivot.length(), |parent| {
                chains[parent.index()] + pivot.distance(bones[parent.index()].pivot().into())
            }));
        }
        let turning = own.iter().map(|&(at, radius)| chains[at] + radius).fold(0.0, f64::max);
        Self { bones: own, turning }
    }
}
