//! Vertex buffers for a renderer.

use std::collections::BTreeMap;
use std::rc::Rc;

use blockrig::anim::mesh::Quad;
use blockrig::material::Cull;
use blockrig::{Diagnostics, Drawable, Geometry, Material, TextureCache};
use js_sys::Uint32Array;
use serde::Serialize;
use serde_wasm_bindgen::preserve;
use tsify::Tsify;

use super::sent::{Sent, new_id};
use crate::plain::{Float32Array, floats};
use crate::rig::GeometryInfo;

/// The faces of a geometry. Each vertex moves with one bone.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct MeshData {
    id: u32,
    geometry: GeometryInfo,
    /// From the pivot of each vertex's bone, in scene units.
    positions: Float32Array,
    normals: Float32Array,
    /// In fractions of the image, from its top left.
    uvs: Float32Array,
    #[serde(with = "preserve")]
    vertex_bones: Uint32Array,
    /// Three for each triangle, anticlockwise.
    #[serde(with = "preserve")]
    indices: Uint32Array,
    /// How many of the indices each surface takes, in turn.
    groups: Vec<usize>,
}

/// What the faces of one surface share.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct FaceGroup {
    pub slot: usize,
    pub material: Material,
    pub cull: Cull,
}

/// All that a mesh and its groups depend on.
#[derive(PartialEq, Eq, Hash)]
struct Key {
    /// The address of the geometry's bones, which its [`Entry`] keeps alive.
    bones: usize,
    shapes: Vec<String>,
    materials: Vec<Material>,
}

struct Entry {
    id: u32,
    groups: Rc<[FaceGroup]>,
    _geometry: Geometry,
}

#[derive(Default)]
pub struct Meshes {
    sent: Sent<Key, Entry>,
    new: Vec<MeshData>,
}

impl Meshes {
    pub fn get(
        &mut self,
        drawable: &Drawable<'_>,
        textures: &mut TextureCache,
        warnings: &mut Diagnostics,
    ) -> (u32, Rc<[FaceGroup]>) {
        let geometry = drawable.geometry();
        let key = Key {
            bones: geometry.bones().as_ptr().addr(),
            shapes: drawable.shapes().map(Into::into).collect(),
            materials: geometry.bone_ids().map(|bone| drawable.material_in(0, bone)).collect(),
        };
        let entry = self.sent.get_or_make(key, |_| {
            let (id, groups) =
                (new_id(), group(textures.mesh(drawable, warnings).quads(), drawable));
            self.new.push(MeshData::new(id, geometry, &groups));
            Entry { id, groups: groups.into_keys().collect(), _geometry: geometry.clone() }
        });
        (entry.id, entry.groups.clone())
    }

    /// Gives the meshes that are new in this list.
    pub fn finish_list(&mut self) -> Vec<MeshData> {
        self.sent.finish_list();
        std::mem::take(&mut self.new)
    }
}

/// Faces whose material draws nothing are left out.
fn group(quads: &[Quad], drawable: &Drawable<'_>) -> BTreeMap<FaceGroup, Vec<Quad>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for &quad in quads {
        let material = drawable.material_in(quad.texture, quad.bone);
        let cull = if quad.is_two_sided() { Cull::None } else { material.cull() };
        if material.writes_color() {
            groups.entry(FaceGroup { slot: quad.texture, material, cull }).or_default().push(quad);
        }
    }
    groups
}

impl MeshData {
    fn new(id: u32, geometry: &Geometry, groups: &BTreeMap<FaceGroup, Vec<Quad>>) -> Self {
        let quads = || groups.values().flatten();
        let vertices = || quads().flat_map(Quad::vertices);
        let bones = Vec::from_iter(vertices().map(|vertex| vertex.bone.index() as u32));
        let indices = Vec::from_iter(quads().zip(0..).flat_map(|(quad, at): (_, u32)| {
            quad.triangles().as_flattened().iter().map(move |corner| 4 * at + corner)
        }));
        let index_count = |quads: &Vec<Quad>| quads.iter().map(|it| 3 * it.triangles().len()).sum();
        Self {
            id,
            geometry: geometry.into(),
            positions: floats(vertices().flat_map(|vertex| vertex.position.to_array())),
            normals: floats(vertices().flat_map(|vertex| vertex.normal.to_array())),
            uvs: floats(vertices().flat_map(|vertex| vertex.uv.to_array())),
            vertex_bones: bones.as_slice().into(),
            indices: indices.as_slice().into(),
            groups: groups.values().map(index_count).collect(),
        }
    }
}
