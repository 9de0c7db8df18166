//! The `mesh` and `texture_mesh` elements of a project.

use bedrock_json::{Diagnostic, Diagnostics, Node, quoted};
use glam::{Affine3, Vec2, Vec3, vec2, vec3};
use rustc_hash::FxHashMap;

use super::fields::{field, is_on, list, or_default, point, rotation};
use super::texture::Textures;
use crate::geometry::limits::{self, MAX_POLYGONS};
use crate::geometry::skipped::SkippedPolygons;
use crate::geometry::{Corner, PolyMesh, Polygon, TextureMesh};
use crate::space::{MIRROR, rotation_matrix};

/// `pivot` is that of its bone.
pub(super) fn texture_mesh(
    node: Node<'_>,
    texture: &str,
    pivot: Vec3,
) -> Result<TextureMesh, Diagnostic> {
    let origin = point(node, "origin")?;
    let [x, y, z] = or_default(node, "local_pivot", Node::f32s)?;
    Ok(TextureMesh {
        texture: texture.into(),
        position: origin.with_y(pivot.y - origin.y),
        rotation: rotation(node)?,
        local_pivot: vec3(x, y, 0.0 - z),
        scale: field(node, "scale").map_or(Ok([1.0; 3]), Node::f32s)?.into(),
        ..TextureMesh::plain()
    })
}

/// A face of a mesh, with the key of each corner's vertex.
struct KeyedFace<'d> {
    corners: Vec<(&'d str, Corner)>,
    texture: u32,
}

/// `None` if it has no face that is drawn.
pub(super) fn poly_mesh(
    node: Node<'_>,
    name: &str,
    textures: &Textures,
    diagnostics: &mut Diagnostics,
) -> Result<Option<PolyMesh>, Diagnostic> {
    let members = |key| field(node, key).map(Node::object).transpose();
    let mut vertices = FxHashMap::default();
    for vertex in members("vertices")?.into_iter().flatten() {
        vertices.insert(vertex.name, Vec3::from(vertex.value.f32s()?) * MIRROR);
    }
    let listed = members("faces")?.into_iter().flatten().map(|face| face.value);
    limits::check(listed.clone().count(), MAX_POLYGONS, "polygons", Some(&node.place()))?;
    let mut skipped = SkippedPolygons::default();
    let mut faces = Vec::new();
    for face in listed.filter(|face| !face.get("texture").is_some_and(Node::is_null)) {
        if list(face, "vertices")?.len() >= 3 {
            faces.extend(skipped.note(face, KeyedFace::read(face, &vertices, textures)));
        }
    }
    diagnostics.extend(skipped.warning(format_args!("mesh {}", quoted(name))));
    if node.get("shading").and_then(Node::as_str) == Some("smooth") {
        shade_smooth(&mut faces);
    }

    // Unlike a cube, a mesh turns about Z first and about X last.
    let angles = rotation(node)?;
    let [x, y, z] = Vec3::AXES.map(|axis| rotation_matrix(angles * axis));
    let placement = Affine3::from_mat3_translation(x * y * z, point(node, "origin")? * MIRROR);
    let mesh =
        PolyMesh::new(faces.iter().filter_map(KeyedFace::polygon).collect(), placement, false);
    // As a hidden cube does, a hidden mesh stays a hit box.
    Ok(if is_on(node, "visibility")? { mesh } else { mesh.map(PolyMesh::without_polygons) })
}

impl<'d> KeyedFace<'d> {
    fn read(
        node: Node<'d>,
        vertices: &FxHashMap<&str, Vec3>,
        textures: &Textures,
    ) -> Result<Self, &'static str> {
        let mapping = textures.mapping(node.get("texture"));
        let keys = node.get("vertices").into_iter().flat_map(Node::items);
        let corners = keys.take(5).map(|key| {
            let key = key.as_str().ok_or("has a corner that is not the key of a vertex")?;
            let position = *vertices.get(key).ok_or("needs a vertex that is missing")?;
            let uv = node.get("uv").and_then(|uvs| field(uvs, key));
            let uv =
                uv.map_or(Ok([0.0; 2]), Node::f32s).or(Err("has a UV that is not two numbers"))?;
            let Vec2 { x, y } = Vec2::from(uv) * mapping.scale;
            let uv = vec2(x, textures.resolution.y - y);
            Ok((key, Corner { position, normal: Vec3::ZERO, uv }))
        });
        let mut corners = corners.collect::<Result<Vec<_>, &str>>()?;
        match *corners {
            [_, _, _] => {}
            [a, b, c, d] if parts([b, c], [a, d]) => corners = vec![c, a, b, d],
            [a, b, c, d] if parts([a, b], [c, d]) => corners = vec![a, c, b, d],
            [_, _, _, _] => {}
            _ => return Err("has more than four corners"),
        }
        Ok(Self { corners, texture: mapping.index })
    }

    fn polygon(&self) -> Option<Polygon> {
        Polygon::new(&Vec::from_iter(self.corners.iter().map(|&(_, corner)| corner)), self.texture)
    }
}

/// Whether two corners lie on opposite sides of the line through two others. Blockbench saves a
/// quad's corners in any order.
fn parts(line: [(&str, Corner); 2], corners: [(&str, Corner); 2]) -> bool {
    let [start, end] = line.map(|(_, corner)| corner.position);
    let [one, other] = corners.map(|(_, corner)| (end - start).cross(corner.position - start));
    one.dot(other) < 0.0
}

/// Gives each vertex the mean normal of the faces that meet there.
fn shade_smooth(faces: &mut [KeyedFace<'_>]) {
    let mut normals = FxHashMap::<_, Vec3>::default();
    for face in faces.iter() {
        let [a, b, c] = [0, 1, 2].map(|at| face.corners[at].1.position);
        // Mirroring has made the corners run clockwise.
        let normal = (c - a).cross(b - a).normalize_or_zero();
        face.corners.iter().for_each(|&(key, _)| *normals.entry(key).or_default() += normal);
    }
    for (key, corner) in faces.iter_mut().flat_map(|face| &mut face.corners) {
        corner.normal = normals[key];
    }
}
