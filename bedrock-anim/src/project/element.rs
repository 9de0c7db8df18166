//! Cubes and locators, from scene space to the coordinates of a geometry file.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Node, quoted};
use glam::{Vec2, Vec3, vec3};

use super::fields::{field, or_default};
use super::texture::Textures;
use super::version::Version;
use crate::codes;
use crate::geometry::build::LocatorData;
use crate::geometry::cube::CubeUv;
use crate::geometry::{Cube, Face, FaceUv};

pub(super) enum Element {
    Cube(Cube),
    Locator(LocatorData),
}

/// What a cube needs of the rest of the project.
pub(super) struct Context<'a> {
    pub version: Version,
    /// For cubes that do not say, as in early projects.
    pub has_box_uv: bool,
    pub textures: &'a Textures,
}

impl Element {
    pub fn read(node: Node<'_>, context: &Context<'_>) -> Result<Self, Diagnostic> {
        let name = or_default(node, "name", Node::str)?;
        match field(node, "type").map_or(Ok("cube"), Node::str)? {
            "cube" => cube(node, context).map(Self::Cube),
            "locator" | "null_object" => Ok(Self::Locator(LocatorData {
                name: name.to_owned(),
                place: Some(node.place()),
                // Early projects call it `from`.
                offset: point(node, field(node, "position").map_or("from", |_| "position"))?,
                rotation: rotation(node)?,
                ignores_inherited_scale: or_default(node, "ignore_inherited_scale", Node::bool)?,
            })),
            other => {
                let message = format!("{} is a {}, and is left out", quoted(name), quoted(other));
                Err(node.diagnostic(codes::SKIPPED_ELEMENT, message))
            }
        }
    }
}

pub(super) fn point(object: Node<'_>, name: &str) -> Result<Vec3, Diagnostic> {
    or_default(object, name, Node::f32s).map(|[x, y, z]| vec3(0.0 - x, y, z))
}

pub(super) fn rotation(object: Node<'_>) -> Result<Vec3, Diagnostic> {
    or_default(object, "rotation", Node::f32s).map(|[x, y, z]| vec3(0.0 - x, 0.0 - y, z))
}

fn cube(node: Node<'_>, context: &Context<'_>) -> Result<Cube, Diagnostic> {
    let has_box_uv = field(node, "box_uv").map_or(Ok(context.has_box_uv), Node::bool)?;
    let is_unshaded = node.get("shade").and_then(Node::as_bool) == Some(false);
    let is_mirrored_by_shade = has_box_uv && is_unshaded && context.version.mirrors_by_shade();
    let (from, to) = (point(node, "from")?, point(node, "to")?);
    // Mirroring exchanges the two ends of X.
    let origin = from.with_x(to.x);
    let boxed = Cube {
        origin,
        size: to.with_x(from.x) - origin,
        pivot: point(node, "origin")?,
        rotation: rotation(node)?,
        inflate: or_default(node, "inflate", Node::f32)?,
        is_mirrored: or_default(node, "mirror_uv", Node::bool)? || is_mirrored_by_shade,
        uv: CubeUv::Box(or_default(node, "uv_offset", Node::f32s::<2>)?.into()),
    };
    let mut faces = [const { None }; 6];
    // Hit boxes are modelled as hidden cubes, so these keep their size and lose only their faces.
    if !field(node, "visibility").map_or(Ok(true), Node::bool)? {
        return Ok(Cube { uv: CubeUv::PerFace(Arc::new(faces)), ..boxed });
    }
    let Some(listed) = field(node, "faces") else { return Ok(boxed) };
    for face in Face::ALL {
        let is_drawn = |own: &Node<'_>| !own.get("texture").is_some_and(Node::is_null);
        let drawn = field(listed, face.name()).filter(is_drawn);
        faces[face as usize] = drawn.map(|own| face_uv(own, face, context.textures)).transpose()?;
    }
    // Blockbench draws the faces, so box UV is used only if it gives the same faces.
    if has_box_uv && faces == Face::ALL.map(|face| boxed.face(face)) {
        return Ok(boxed);
    }
    Ok(Cube { uv: CubeUv::PerFace(Arc::new(faces)), is_mirrored: false, ..boxed })
}

fn face_uv(node: Node<'_>, face: Face, textures: &Textures) -> Result<FaceUv, Diagnostic> {
    let mapping = textures.mapping(node.get("texture"));
    let [u1, v1, u2, v2] = or_default(node, "uv", Node::f32s)?;
    let [start, end] = match face {
        Face::Up | Face::Down => [[u2, v2], [u1, v1]],
        _ => [[u1, v1], [u2, v2]],
    }
    .map(|corner| Vec2::from(corner) * mapping.scale);
    let turns = (or_default(node, "rotation", Node::f32)? / 90.0).round().rem_euclid(4.0);
    Ok(FaceUv {
        corner: start,
        size: end - start,
        quarter_turns: turns as u8,
        texture: mapping.index,
        material_instance: None,
    })
}
