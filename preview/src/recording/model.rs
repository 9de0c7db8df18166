//! The geometries that a recording draws.

use std::collections::BTreeMap;

use blockrig::anim::mesh::{Mesh, Quad};
use blockrig::{BoneId, Geometry, Owner};

/// A geometry that is drawn, with its faces.
#[derive(Clone, Debug)]
pub(crate) struct Model {
    pub owner: Owner,
    pub geometry: Geometry,
    pub mesh: Mesh,
    /// In the order of their bones.
    pub groups: Vec<FaceGroup>,
    /// For each face of the mesh, the index of its group.
    pub group_of_face: Vec<u32>,
}

/// Faces that always share a material.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FaceGroup {
    pub bone: BoneId,
    /// The [`Quad::texture`] that they show.
    pub slot: usize,
    pub is_two_sided: bool,
}

impl Model {
    pub fn new(owner: Owner, geometry: &Geometry, mesh: Mesh) -> Self {
        let key = |quad: &Quad| (quad.bone.index(), quad.texture, quad.is_two_sided());
        let firsts: BTreeMap<_, _> = mesh.quads().iter().map(|quad| (key(quad), quad)).collect();
        let group = |quad: &&Quad| FaceGroup {
            bone: quad.bone,
            slot: quad.texture,
            is_two_sided: quad.is_two_sided(),
        };
        let groups = firsts.values().map(group).collect();
        let keys: Vec<_> = firsts.into_keys().collect();
        let position = |quad| keys.partition_point(|known| *known < key(quad)) as u32;
        let group_of_face = mesh.quads().iter().map(position).collect();
        Self { owner, geometry: geometry.clone(), mesh, groups, group_of_face }
    }

    /// Each face, with the index of its group.
    pub fn faces(&self) -> impl Iterator<Item = (&Quad, usize)> {
        self.mesh.quads().iter().zip(self.group_of_face.iter().map(|&group| group as usize))
    }
}
