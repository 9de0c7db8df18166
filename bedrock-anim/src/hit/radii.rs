//! How far a geometry's boxes reach, whatever their rotations.

use crate::geometry::Bone;
use crate::mesh::Cuboid;

/// Lengths in model units.
#[derive(Clone, Debug)]
pub(crate) struct Radii {
    /// For each bone that shows boxes: its position, and how far they reach from its pivot.
    pub(super) bones: Box<[(usize, f64)]>,
    /// How far from the origin any box can get while the bones only turn.
    pub(super) turning: f64,
}

impl Radii {
    pub fn new(bones: &[Bone]) -> Self {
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
