//! A geometry file.

use bedrock_json::{Diagnostic, Diagnostics};
use glam::Vec3;
use serde::Serialize;

use super::json::{Form, Object, file_text, is_default};
use crate::codes::{self, located};
use crate::geometry::{Bone, Cube, Face, FaceUv, Geometry, Locator, TextureMesh};
use crate::space::UNITS_PER_BLOCK;
use crate::standalone::Sampler;

type Point = [f32; 3];

#[derive(Serialize)]
struct Model<'g> {
    description: Description<'g>,
    bones: Vec<BoneJson<'g>>,
}

#[derive(Serialize)]
struct Description<'g> {
    identifier: &'g str,
    texture_width: u32,
    texture_height: u32,
    visible_bounds_width: f32,
    visible_bounds_height: f32,
    visible_bounds_offset: Point,
}

#[derive(Serialize)]
struct BoneJson<'g> {
    name: &'g str,
    #[serde(skip_serializing_if = "is_default")]
    parent: Option<&'g str>,
    pivot: Point,
    #[serde(skip_serializing_if = "is_default")]
    rotation: Point,
    #[serde(skip_serializing_if = "is_default")]
    binding: Option<&'g str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    cubes: Vec<CubeJson>,
    #[serde(skip_serializing_if = "Object::is_empty")]
    locators: Object<Form<Point, LocatorJson>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    texture_meshes: Vec<TextureMeshJson<'g>>,
}

#[derive(Serialize)]
struct CubeJson {
    origin: Point,
    size: Point,
    #[serde(skip_serializing_if = "is_default")]
    inflate: f32,
    #[serde(skip_serializing_if = "is_default")]
    pivot: Option<Point>,
    #[serde(skip_serializing_if = "is_default")]
    rotation: Point,
    uv: Form<[f32; 2], Object<FaceJson>>,
    #[serde(skip_serializing_if = "is_default")]
    mirror: bool,
}

#[derive(Serialize)]
struct FaceJson {
    uv: [f32; 2],
    uv_size: [f32; 2],
    #[serde(skip_serializing_if = "is_default")]
    uv_rotation: u16,
}

#[derive(Serialize)]
struct LocatorJson {
    offset: Point,
    rotation: Point,
    #[serde(skip_serializing_if = "is_default")]
    ignore_inherited_scale: bool,
}

#[derive(Serialize)]
struct TextureMeshJson<'g> {
    texture: &'g str,
    position: Point,
    rotation: Point,
    local_pivot: Point,
    scale: Point,
}

pub(super) fn file(
    geometry: &Geometry,
    diagnostics: &mut Diagnostics,
) -> Result<String, Diagnostic> {
    let cubes = geometry.bones().iter().flat_map(Bone::cubes);
    let faces = cubes.flat_map(|cube| Face::ALL.map(|face| cube.face(face))).flatten();
    let (first_texture, mut textures) = (faces.clone().next(), faces.clone());
    if first_texture.is_some_and(|first| textures.any(|face| face.texture() != first.texture())) {
        let message = "the faces show several textures, but in Bedrock a model is drawn with one";
        let warning = Diagnostic::new(codes::SEVERAL_TEXTURES, message);
        diagnostics.push(
            located(warning, geometry.place()).with_hint("in Blockbench, merge them into one"),
        );
    }
    let version = if faces.clone().any(|face| face.quarter_turns() != 0) {
        "1.21.0"
    } else if geometry.bones().iter().any(|bone| bone.binding().is_some()) {
        "1.16.0"
    } else {
        "1.12.0"
    };
    let mut bones: Vec<_> = geometry.bones().iter().map(|own| bone(own, geometry)).collect();
    for own in geometry.locators() {
        bones[own.bone().index()].locators.0.push((own.name().into(), locator(own)));
    }
    Ok(file_text(
        version,
        "minecraft:geometry",
        [Model { description: description(geometry)?, bones }],
    ))
}

/// The game hides a model whose bounds are out of view, so they hold the project's own box and, with
/// half a block to spare, the model at rest.
fn description(geometry: &Geometry) -> Result<Description<'_>, Diagnostic> {
    let (mut reach, mut bottom, mut top) =
        geometry.visible_bounds().map_or((0.0, 0.0, 0.0), |own| {
            (own.size.x / 2.0, own.center.y - own.size.y / 2.0, own.center.y + own.size.y / 2.0)
        });
    let mut at_rest = Sampler::new([], geometry)?;
    for (bone, &matrix) in geometry.bones().iter().zip(at_rest.sample(0.0).matrices()) {
        for cuboid in bone.cuboids() {
            let placed = matrix * cuboid.transform;
            let centre = placed.translation / UNITS_PER_BLOCK;
            let half = placed.matrix3.abs() * cuboid.half_size / UNITS_PER_BLOCK + 0.5;
            reach = (centre.abs() + half).with_y(reach).max_element();
            bottom = bottom.min((centre.y - half.y).floor());
            top = top.max((centre.y + half.y).ceil());
        }
    }
    let size = geometry.texture_size().round().as_uvec2();
    Ok(Description {
        identifier: geometry.identifier(),
        texture_width: size.x,
        texture_height: size.y,
        visible_bounds_width: tidy((2.0 * reach).ceil()),
        visible_bounds_height: tidy(top - bottom),
        visible_bounds_offset: point(Vec3::Y * bottom.midpoint(top)),
    })
}

fn bone<'g>(bone: &'g Bone, geometry: &'g Geometry) -> BoneJson<'g> {
    BoneJson {
        name: bone.name(),
        parent: bone.parent().map(|parent| geometry.bones()[parent.index()].name()),
        pivot: point(bone.pivot()),
        rotation: point(bone.rotation()),
        binding: bone.binding(),
        cubes: bone.cubes().iter().map(cube).collect(),
        locators: Object(Vec::new()),
        texture_meshes: bone.texture_meshes().iter().map(texture_mesh).collect(),
    }
}

fn cube(cube: &Cube) -> CubeJson {
    let face = |shown: FaceUv| FaceJson {
        uv: shown.corner().to_array().map(tidy),
        uv_size: shown.size().to_array().map(tidy),
        uv_rotation: 90 * u16::from(shown.quarter_turns()),
    };
    let faces =
        Face::ALL.into_iter().filter_map(|side| Some((side.name(), face(cube.face(side)?))));
    CubeJson {
        origin: point(cube.origin()),
        size: point(cube.size()),
        inflate: cube.inflate(),
        pivot: (cube.rotation() != Vec3::ZERO).then(|| point(cube.pivot())),
        rotation: point(cube.rotation()),
        uv: cube.box_uv().map_or_else(|| Form::Long(faces.collect()), |at| Form::Short(at.into())),
        mirror: cube.is_mirrored() && cube.box_uv().is_some(),
    }
}

fn locator(locator: &Locator) -> Form<Point, LocatorJson> {
    let (offset, rotation) = (point(locator.offset()), point(locator.rotation()));
    match locator.ignores_inherited_scale() {
        false if is_default(&rotation) => Form::Short(offset),
        ignore_inherited_scale => {
            Form::Long(LocatorJson { offset, rotation, ignore_inherited_scale })
        }
    }
}

fn texture_mesh(mesh: &TextureMesh) -> TextureMeshJson<'_> {
    TextureMeshJson {
        texture: mesh.texture(),
        position: point(mesh.position()),
        rotation: point(mesh.rotation()),
        local_pivot: point(mesh.local_pivot()),
        scale: point(mesh.scale()),
    }
}

fn point(vector: Vec3) -> Point {
    vector.to_array().map(tidy)
}

/// Five decimals, as Blockbench writes. A size of 2.9999998, which a subtraction can leave, would
/// otherwise lose a texel of its box UV.
fn tidy(number: f32) -> f32 {
    molang::internal::finite(((f64::from(number) * 1e5).round() / 1e5) as f32) + 0.0
}
