//! Reads a bone's `poly_mesh` and `texture_meshes`.

use bedrock_json::{Diagnostic, Diagnostics, Member, Node, quoted};
use glam::{Affine3, Vec2, Vec3};

use super::{fields, vector};
use crate::geometry::limits::{self, MAX_POLYGONS};
use crate::geometry::skipped::SkippedPolygons;
use crate::geometry::{Corner, PolyMesh, Polygon, TextureMesh};

const TEXTURE_MESH_FIELDS: [&str; 6] =
    ["texture", "position", "rotation", "local_pivot", "scale", "use_pixel_depth"];
const POLY_MESH_FIELDS: [&str; 5] = ["positions", "normals", "uvs", "normalized_uvs", "polys"];

pub(super) fn texture_mesh(
    node: Node<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<TextureMesh, Diagnostic> {
    let mut mesh = TextureMesh::plain();
    for member @ Member { name, value, .. } in fields(node)? {
        match name {
            "texture" => mesh.texture = value.str()?.into(),
            "position" => mesh.position = vector(value)?,
            "rotation" => mesh.rotation = vector(value)?,
            "local_pivot" => mesh.local_pivot = vector(value)?,
            "scale" => mesh.scale = vector(value)?,
            "use_pixel_depth" => mesh.uses_pixel_depth = value.bool()?,
            _ => diagnostics.extend(member.misspelling_of(&TEXTURE_MESH_FIELDS)),
        }
    }
    Ok(mesh)
}

/// The arrays that a polygon's corners index.
#[derive(Default)]
struct Attributes {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
}

/// `None` if it has no sound polygon.
pub(super) fn poly_mesh(
    node: Node<'_>,
    bone: &str,
    diagnostics: &mut Diagnostics,
) -> Result<Option<PolyMesh>, Diagnostic> {
    let (mut attributes, mut has_normalized_uvs) = (Attributes::default(), false);
    for member @ Member { name, value, .. } in fields(node)? {
        match name {
            "positions" => attributes.positions = vectors(value)?,
            "normals" => attributes.normals = vectors(value)?,
            "uvs" => attributes.uvs = vectors(value)?,
            "normalized_uvs" => has_normalized_uvs = value.bool()?,
            _ => diagnostics.extend(member.misspelling_of(&POLY_MESH_FIELDS)),
        }
    }
    if attributes.positions.is_empty() && node.get("polys").is_none_or(Node::is_null) {
        return Ok(None);
    }
    let polys = node.require("polys")?;
    let check = |count| limits::check(count, MAX_POLYGONS, "polygons", Some(&polys.place()));
    let mut skipped = SkippedPolygons::default();
    let polygons = if polys.is_array() {
        check(polys.items().len())?;
        polys.items().filter_map(|poly| skipped.note(poly, attributes.indexed(poly))).collect()
    } else {
        let sides = match polys.as_str() {
            Some("tri_list") => 3,
            Some("quad_list") => 4,
            _ => return Err(polys.expected(r#"a list of polygons, "tri_list" or "quad_list""#)),
        };
        check(attributes.positions.len() / sides)?;
        let starts = (0..attributes.positions.len()).step_by(sides);
        let in_step = |start| attributes.polygon((start..start + sides).map(|at| Some([at; 3])));
        starts.filter_map(|start| skipped.note(polys, in_step(start))).collect()
    };
    diagnostics.extend(skipped.warning(format_args!("bone {}", quoted(bone))));
    Ok(PolyMesh::new(polygons, Affine3::IDENTITY, has_normalized_uvs))
}

fn vectors<const N: usize, V: From<[f32; N]>>(list: Node<'_>) -> Result<Vec<V>, Diagnostic> {
    list.array()?.map(|item| item.f32s().map(V::from)).collect()
}

impl Attributes {
    fn indexed(&self, poly: Node<'_>) -> Result<Polygon, &'static str> {
        self.polygon(poly.items().map(|corner| {
            let indices = corner.f32s::<3>().ok()?;
            let is_whole = indices.iter().all(|&index| index >= 0.0 && index.fract() == 0.0);
            is_whole.then(|| indices.map(|index| index as usize))
        }))
    }

    fn polygon(
        &self,
        indices: impl Iterator<Item = Option<[usize; 3]>>,
    ) -> Result<Polygon, &'static str> {
        let corners = indices.take(5).map(|indices| {
            let [position, normal, uv] = indices.ok_or("has a corner that is not three indices")?;
            Ok(Corner {
                position: *self
                    .positions
                    .get(position)
                    .ok_or("needs a position that is missing")?,
                normal: optional(&self.normals, normal).ok_or("needs a normal that is missing")?,
                uv: optional(&self.uvs, uv).ok_or("needs a UV that is missing")?,
            })
        });
        let corners = corners.collect::<Result<Vec<_>, &str>>()?;
        Polygon::new(&corners, 0).ok_or("has neither three nor four corners")
    }
}

/// An item of an array that a mesh may lack altogether.
fn optional<T: Copy + Default>(array: &[T], index: usize) -> Option<T> {
    array.get(index).copied().or_else(|| array.is_empty().then(T::default))
}
