//! The elements of a project, from scene space to the coordinates of a geometry file.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics, Node, quoted};
use glam::Vec2;

use super::fields::{field, is_on, or_default, point, rotation, text};
use super::mesh::{poly_mesh, texture_mesh};
use super::texture::Textures;
use super::version::Version;
use crate::codes;
use crate::geometry::build::{BoneData, LocatorData};
use crate::geometry::cube::CubeUv;
use crate::geometry::{Cube, Face, FaceUv};

/// What a project is read for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// To look as it does in Blockbench.
    Playing,
    /// To hold what Blockbench would export.
    #[cfg(feature = "convert")]
    Converting,
}

/// What an element needs of the rest of the project.
pub(super) struct Context<'a> {
    pub version: Version,
    pub purpose: Purpose,
    /// For cubes that do not say, as in early projects.
    pub has_box_uv: bool,
    pub textures: &'a Textures,
}

impl Context<'_> {
    /// Adds an element to its bone.
    pub fn add(
        &self,
        node: Node<'_>,
        bone: &mut BoneData,
        diagnostics: &mut Diagnostics,
    ) -> Result<(), Diagnostic> {
        let name = or_default(node, "name", Node::str)?;
        let skipped =
            |why: &str| node.diagnostic(codes::SKIPPED_ELEMENT, format!("{} {why}", quoted(name)));
        let is_played = self.purpose == Purpose::Playing;
        match field(node, "type").map_or(Ok("cube"), Node::str)? {
            "cube" => bone.cubes.push(cube(node, self)?),
            "locator" => bone.locators.push(locator(node, name.to_owned())?),
            "null_object" => {
                let prefix = if is_played { "" } else { "_null_" };
                bone.locators.push(locator(node, format!("{prefix}{name}"))?);
                diagnostics.extend(text(node, "ik_target").map(|_| unsolved_ik(node, name)));
            }
            "mesh" if is_played => {
                bone.poly_meshes.extend(poly_mesh(node, name, self.textures, diagnostics)?);
            }
            "mesh" => {
                return Err(skipped(
                    "is a mesh, which Blockbench does not export, and is left out",
                ));
            }
            "texture_mesh" if is_played && !is_on(node, "visibility")? => {}
            "texture_mesh" => {
                let texture =
                    if is_played { "" } else { text(node, "texture_name").unwrap_or("default") };
                bone.texture_meshes.push(texture_mesh(node, texture, bone.pivot)?);
            }
            "armature" => {
                return Err(skipped("is an armature, and is left out with all that is in it"));
            }
            other => return Err(skipped(&format!("is a {}, and is left out", quoted(other)))),
        }
        Ok(())
    }
}

pub(super) fn unsolved_ik(node: Node<'_>, name: &str) -> Diagnostic {
    let message = format!("the inverse kinematics (IK) of {} is left out", quoted(name));
    node.diagnostic(codes::SKIPPED_MOTION, message)
        .with_hint("in Blockbench, bake the inverse kinematics into keyframes")
}

fn locator(node: Node<'_>, name: String) -> Result<LocatorData, Diagnostic> {
    Ok(LocatorData {
        name,
        place: Some(node.place()),
        // Early projects call it `from`.
        offset: point(node, field(node, "position").map_or("from", |_| "position"))?,
        rotation: rotation(node)?,
        ignores_inherited_scale: or_default(node, "ignore_inherited_scale", Node::bool)?,
    })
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
    let is_played = context.purpose == Purpose::Playing;
    if has_box_uv && !is_played {
        return Ok(boxed);
    }
    let mut faces = [const { None }; 6];
    // Hit boxes are modelled as hidden cubes, so these keep their size and lose only their faces.
    if is_played && !is_on(node, "visibility")? {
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
