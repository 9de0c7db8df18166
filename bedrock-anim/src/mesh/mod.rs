//! Geometry as textured faces, for a renderer.
//!
//! A vertex is in scene space and relative to its bone's pivot, so the bone's model matrix alone
//! takes it to its place.
//!
//! ```
//! use bedrock_anim::{Geometry, Mesh, Source};
//!
//! let file = r#"{ "geometry.crate": { "bones": [
//!     { "name": "box", "cubes": [{ "origin": [0, 0, 0], "size": [4, 4, 4], "uv": [0, 0] }] }
//! ] } }"#;
//! let mesh = Mesh::new(&Geometry::parse(&Source::new("crate.geo.json", file))?);
//! assert_eq!((mesh.vertices().count(), mesh.triangles().count()), (24, 12));
//! # Ok::<(), bedrock_anim::Diagnostic>(())
//! ```

mod cube;
mod face;
mod polygon;
mod silhouette;
mod texels;

use bedrock_json::{Diagnostic, Diagnostics, quoted};

use self::cube::PlacedCube;
pub use self::face::{Cuboid, Quad, Vertex};
use self::polygon::PlacedPolygons;
pub use self::silhouette::Silhouette;
use self::texels::PlacedTexels;
use crate::codes::located;
use crate::geometry::limits::MAX_TEXTURE_MESH_FACES;
use crate::geometry::{Bone, Face, Geometry};

/// The faces of a geometry, bone by bone.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    quads: Vec<Quad>,
}

impl Mesh {
    /// The faces of a geometry's cubes and poly meshes. Those with no area, and bones with
    /// `neverRender`, are left out. Texture meshes need [pictures](Self::with_silhouettes).
    pub fn new(geometry: &Geometry) -> Self {
        Self::with_silhouettes(geometry, |_| None, &mut Diagnostics::new())
    }

    /// The same, with the faces of its texture meshes.
    ///
    /// `silhouette` is asked for [the texture](crate::geometry::TextureMesh::texture) of each. It
    /// answers with the entity's picture of that short name, else with the draw's, else with `None`,
    /// which leaves that mesh out. So does passing the limit on faces, which `diagnostics` is told.
    ///
    /// ```
    /// use bedrock_anim::mesh::Silhouette;
    /// use bedrock_anim::{Diagnostics, Geometry, Mesh, Source};
    ///
    /// let file = r#"{ "geometry.stick": { "bones": [
    ///     { "name": "item", "texture_meshes": [{ "texture": "default" }] }
    /// ] } }"#;
    /// let stick = Geometry::parse(&Source::new("stick.geo.json", file))?;
    /// let shape = Silhouette::new(2, 2, [255, 0, 255, 0]);
    /// let mesh = Mesh::with_silhouettes(&stick, |_name| Some(shape.clone()), &mut Diagnostics::new());
    /// assert_eq!(mesh.quads().len(), 6);
    /// # Ok::<(), bedrock_anim::Diagnostic>(())
    /// ```
    pub fn with_silhouettes(
        geometry: &Geometry,
        mut silhouette: impl FnMut(&str) -> Option<Silhouette>,
        diagnostics: &mut Diagnostics,
    ) -> Self {
        let texture_size = geometry.texture_size();
        let mut quads = Vec::new();
        let (mut faces_left, mut is_limit_reported) = (MAX_TEXTURE_MESH_FACES, false);
        let bones = geometry.bone_ids().zip(geometry.bones());
        for (id, bone) in bones.filter(|(_, bone)| bone.is_rendered()) {
            for cube in bone.cubes() {
                let placed = PlacedCube::new(cube, bone);
                let quad = |face| placed.quad(face, id, texture_size);
                quads.extend(Face::ALL.into_iter().filter_map(quad));
            }
            for mesh in bone.poly_meshes() {
                quads.extend(PlacedPolygons::new(mesh, bone).triangles(id, texture_size));
            }
            for mesh in bone.texture_meshes() {
                let Some(Silhouette { size, patches }) = silhouette(mesh.texture()) else {
                    continue;
                };
                if let Some(patches) = patches.filter(|patches| patches.len() <= faces_left) {
                    faces_left -= patches.len();
                    let placed = PlacedTexels::new(mesh, bone, size);
                    quads.extend(patches.iter().filter_map(|patch| placed.quad(patch, id)));
                } else if !std::mem::replace(&mut is_limit_reported, true) {
                    diagnostics.push(too_many_faces(geometry, bone));
                }
            }
        }
        Self { quads }
    }

    /// The faces, in the order of their bones.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// Four vertices for each face.
    pub fn vertices(&self) -> impl Iterator<Item = Vertex> + Clone {
        self.quads.iter().flat_map(Quad::vertices)
    }

    /// The one or two triangles of each face, as indices into [`vertices`](Self::vertices).
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + Clone + use<> {
        let of_faces: Vec<_> = self.quads.iter().map(Quad::triangles).collect();
        of_faces.into_iter().zip(0..).flat_map(|(triangles, face)| {
            triangles.iter().map(move |corners| corners.map(|corner| 4 * face + corner))
        })
    }
}

fn too_many_faces(geometry: &Geometry, bone: &Bone) -> Diagnostic {
    let message = format!(
        "a texture mesh of bone {} is left out, since the geometry's would have more than \
         {MAX_TEXTURE_MESH_FACES} faces",
        quoted(bone.name())
    );
    located(Diagnostic::new(bedrock_json::codes::LIMIT, message), geometry.place())
        .with_definition(geometry.identifier())
        .with_hint("use a smaller picture, or one with a simpler outline")
}

impl Bone {
    /// The space of each of its cubes, with their inflation, whether or not they have faces. Then
    /// comes the box round each poly mesh, and that round the whole picture of each texture mesh.
    pub fn cuboids(&self) -> impl ExactSizeIterator<Item = Cuboid> + Clone {
        let (cubes, polys, textures) = (self.cubes(), self.poly_meshes(), self.texture_meshes());
        (0..cubes.len() + polys.len() + textures.len()).map(move |at| {
            if let Some(cube) = cubes.get(at) {
                PlacedCube::new(cube, self).cuboid()
            } else if let Some(mesh) = polys.get(at - cubes.len()) {
                PlacedPolygons::new(mesh, self).cuboid()
            } else {
                texels::cuboid(&textures[at - cubes.len() - polys.len()], self)
            }
        })
    }
}
