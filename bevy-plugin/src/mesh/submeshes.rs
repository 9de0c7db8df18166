//! A geometry as Bevy's meshes.

use std::collections::BTreeMap;

use bevy_asset::{Assets, Handle, RenderAssetUsages};
use bevy_mesh::{Indices, Mesh, PrimitiveTopology, VertexAttributeValues};
use blockrig::anim::mesh::{self, Quad};
use blockrig::material::Cull;
use blockrig::{Drawable, Material, UNITS_PER_BLOCK};

/// The most joints that Bevy can skin one mesh with on every platform.
pub(super) const MAX_JOINTS: usize = 256;

/// The faces that one material and one set of joints can show.
pub(super) struct Submesh {
    pub mesh: Handle<Mesh>,
    pub texture_slot: usize,
    pub material: Material,
    pub cull: Cull,
    /// The bone that is its joint 0.
    pub first_bone: usize,
}

/// Splits the faces of a drawable into meshes. Those whose material draws nothing are left out.
pub(super) fn build(
    faces: &mesh::Mesh,
    drawable: &Drawable<'_>,
    meshes: &mut Assets<Mesh>,
) -> Vec<Submesh> {
    let mut groups = BTreeMap::<_, Vec<Quad>>::new();
    for &quad in faces.quads() {
        let (bone, material) = (quad.bone.index(), drawable.material_in(quad.texture, quad.bone));
        let cull = if quad.is_two_sided() { Cull::None } else { material.cull() };
        let key = (material.transparency(), quad.texture, material, cull, bone - bone % MAX_JOINTS);
        if material.writes_color() {
            groups.entry(key).or_default().push(quad);
        }
    }
    let submesh = |((_, texture_slot, material, cull, first_bone), quads): (_, Vec<Quad>)| {
        Submesh { mesh: meshes.add(skinned(&quads)), texture_slot, material, cull, first_bone }
    };
    groups.into_iter().map(submesh).collect()
}

/// Each vertex is in blocks from its bone's pivot, and has that one joint.
fn skinned(quads: &[Quad]) -> Mesh {
    let vertices = || quads.iter().flat_map(Quad::vertices);
    let positions: Vec<_> = vertices().map(|it| it.position / UNITS_PER_BLOCK).collect();
    let normals: Vec<_> = vertices().map(|it| it.normal).collect();
    let uvs: Vec<_> = vertices().map(|it| it.uv).collect();
    let joints = vertices().map(|it| [(it.bone.index() % MAX_JOINTS) as u16, 0, 0, 0]).collect();
    let weights = vec![[1.0, 0.0, 0.0, 0.0]; positions.len()];
    let corners = |(quad, at): (&Quad, u32)| {
        quad.triangles().as_flattened().iter().map(move |corner| 4 * at + corner)
    };
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_attribute(
            Mesh::ATTRIBUTE_JOINT_INDEX,
            VertexAttributeValues::Uint16x4(joints),
        )
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, weights)
        .with_inserted_indices(Indices::U32(quads.iter().zip(0..).flat_map(corners).collect()));
    // It fails only for a mesh that lacks the attributes above.
    _ = mesh.generate_skinned_mesh_bounds();
    mesh
}
