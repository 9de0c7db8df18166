//! Reads cubes and their UVs.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics, Member, Node, quoted};
use glam::{Vec2, Vec3};

use super::{fields, vector};
use crate::codes;
use crate::geometry::cube::CubeUv;
use crate::geometry::definition::CubeDefinition;
use crate::geometry::{Cube, Face, FaceUv};

const FIELDS: [&str; 7] = ["origin", "size", "rotation", "pivot", "mirror", "inflate", "uv"];
const FACE_FIELDS: [&str; 4] = ["uv", "uv_size", "uv_rotation", "material_instance"];

pub(super) fn cube(
    node: Node<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<CubeDefinition, Diagnostic> {
    let [mut origin, mut size, mut rotation] = [Vec3::ZERO; 3];
    let mut pivot = None;
    let mut mirror = None;
    let mut inflate = None;
    let mut uv = None;
    for member @ Member { name, value, .. } in fields(node)? {
        match name {
            "origin" => origin = vector(value)?,
            "size" => size = vector(value)?,
            "rotation" => rotation = vector(value)?,
            "pivot" => pivot = Some(vector(value)?),
            "mirror" => mirror = Some(value.bool()?),
            "inflate" => inflate = Some(value.f32()?),
            "uv" => uv = Some(value),
            _ => diagnostics.extend(member.misspelling_of(&FIELDS)),
        }
    }
    let uv = match uv {
        Some(faces) if faces.is_object() => per_face(faces, size, diagnostics)?,
        Some(corner) => CubeUv::Box(corner.f32s()?.into()),
        None => CubeUv::Box(Vec2::ZERO),
    };
    let pivot = pivot.unwrap_or(origin + size / 2.0);
    let shape = Cube { origin, size, pivot, rotation, inflate: 0.0, is_mirrored: false, uv };
    Ok(CubeDefinition { shape, mirror, inflate })
}

fn per_face(
    node: Node<'_>,
    cube_size: Vec3,
    diagnostics: &mut Diagnostics,
) -> Result<CubeUv, Diagnostic> {
    let mut faces = [const { None }; 6];
    for Member { name, value, .. } in fields(node)? {
        if let Some(face) = Face::ALL.into_iter().find(|face| face.name() == name) {
            faces[face as usize] = Some(face_uv(value, face.size_on(cube_size), diagnostics)?);
        } else {
            let message = format!("a cube has no face {}", quoted(name));
            let hint = format!("its faces are {}", Face::ALL.map(Face::name).join(", "));
            diagnostics.push(value.diagnostic(codes::BAD_UV, message).with_hint(hint));
        }
    }
    Ok(CubeUv::PerFace(Arc::new(faces)))
}

fn face_uv(
    node: Node<'_>,
    face_size: Vec2,
    diagnostics: &mut Diagnostics,
) -> Result<FaceUv, Diagnostic> {
    let mut uv = FaceUv {
        corner: Vec2::ZERO,
        size: face_size,
        quarter_turns: 0,
        texture: 0,
        material_instance: None,
    };
    for member @ Member { name, value, .. } in fields(node)? {
        match name {
            "uv" => uv.corner = value.f32s()?.into(),
            "uv_size" => uv.size = value.f32s()?.into(),
            "uv_rotation" => uv.quarter_turns = quarter_turns(value, diagnostics)?,
            "material_instance" => uv.material_instance = Some(value.str()?.into()),
            _ => diagnostics.extend(member.misspelling_of(&FACE_FIELDS)),
        }
    }
    Ok(uv)
}

fn quarter_turns(degrees: Node<'_>, diagnostics: &mut Diagnostics) -> Result<u8, Diagnostic> {
    let turns = degrees.f32()? / 90.0;
    if turns.fract() == 0.0 {
        return Ok(turns.rem_euclid(4.0) as u8);
    }
    let message = "a UV rotation that is not a multiple of 90 is ignored";
    diagnostics.push(degrees.diagnostic(codes::BAD_UV, message));
    Ok(0)
}
