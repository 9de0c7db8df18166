//! Meshes: one for each bone and each material that a recording draws it with.

use std::collections::{BTreeMap, HashMap};

use blockrig::anim::mesh::Quad;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::molang::finite_or_zero;
use blockrig::{BoneId, Diagnostic};
use gltf_json::buffer::Target;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Mesh, Node};

use super::bones::Armature;
use super::document::Document;
use super::materials::{MaterialKey, Materials};
use super::{HALF_TURN, in_blocks};
use crate::recording::{RecordedDraw, Recording};

/// The most faces in a file. Each takes 152 bytes.
const MAX_QUADS: usize = 1 << 20;
/// How far a second draw of a model lies outside the first, in model units, to avoid z-fighting.
const LAYER_GAP: f32 = 0.01;

/// A node whose mesh is shown in some frames only.
#[derive(Debug)]
pub(super) struct Part {
    pub node: Index<Node>,
    /// The frames that show it, in ascending order.
    frames: Vec<usize>,
}

/// What tells one mesh from another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct MeshKey {
    model: usize,
    /// How many draws of the model come before it in a frame.
    layer: usize,
    /// Its index among the model's [`face_groups`].
    group: usize,
    material_key: MaterialKey,
}

/// The faces of one bone that show one texture.
struct FaceGroup<'a> {
    bone: BoneId,
    quads: Vec<&'a Quad>,
}

impl Part {
    /// Whether the first of `count` frames shows it, and each frame at which that changes.
    pub fn switches(&self, count: usize) -> impl Iterator<Item = (usize, bool)> {
        let runs = self.frames.chunk_by(|a, b| a + 1 == *b);
        let switches = runs.flat_map(|run| [(run[0], true), (run[run.len() - 1] + 1, false)]);
        let start = (self.frames[0] > 0).then_some((0, false));
        start.into_iter().chain(switches).filter(move |&(frame, _)| frame < count)
    }
}

/// Gives the bones their meshes, and returns the parts that some frames hide.
pub(super) fn add(
    recording: &Recording,
    armatures: &[Armature],
    document: &mut Document,
) -> Result<Vec<Part>, Diagnostic> {
    let face_groups: Vec<_> =
        recording.models().iter().map(|model| face_groups(model.mesh.quads())).collect();
    let mut materials = Materials::new(recording.textures());
    let mut toggled = Vec::new();
    for (key, (draw, frames)) in appearances(recording, &face_groups)? {
        let group = &face_groups[key.model][key.group];
        let bone = armatures[key.model].node(group.bone);
        let name = recording.models()[key.model].geometry.bones()[group.bone.index()].name();
        let material = Some(materials.get(key.material_key, document)?);
        let mesh = Mesh {
            name: Some(name.into()),
            primitives: vec![Primitive {
                material,
                ..primitive(&group.quads, key.layer, draw, document)
            }],
            weights: None,
            extensions: None,
            extras: Default::default(),
        };
        let mesh = Some(document.root.push(mesh));
        let is_constant = frames.len() == recording.frames().len();
        if is_constant && document.root.nodes[bone.value()].mesh.is_none() {
            document.root.nodes[bone.value()].mesh = mesh;
            continue;
        }
        // The mesh gets a node of its own, since hiding a bone's cubes does not hide its children.
        let name = Some(format!("{name} cubes"));
        let scale = (frames[0] > 0).then_some([0.0; 3]);
        let node = document.child(bone, Node { name, mesh, scale, ..Node::default() });
        if !is_constant {
            toggled.push(Part { node, frames });
        }
    }
    Ok(toggled)
}

fn face_groups(quads: &[Quad]) -> Vec<FaceGroup<'_>> {
    let mut face_groups = BTreeMap::new();
    for quad in quads {
        let empty = FaceGroup { bone: quad.bone, quads: Vec::new() };
        face_groups.entry((quad.bone.index(), quad.texture)).or_insert(empty).quads.push(quad);
    }
    face_groups.into_values().collect()
}

/// For each mesh, the first draw of it and the frames that show it.
type Appearances<'a> = BTreeMap<MeshKey, (&'a RecordedDraw, Vec<usize>)>;

fn appearances<'a>(
    recording: &'a Recording,
    face_groups: &[Vec<FaceGroup<'_>>],
) -> Result<Appearances<'a>, Diagnostic> {
    let mut appearances = Appearances::new();
    let mut quads = 0;
    for (number, frame) in recording.frames().iter().enumerate() {
        let mut layers = HashMap::new();
        for draw in &frame.draws {
            let layer = *layers.entry(draw.model).and_modify(|layer| *layer += 1).or_insert(0);
            let all = face_groups[draw.model].iter().enumerate();
            for (index, group) in all.filter(|(_, group)| !draw.hidden[group.bone.index()]) {
                let key = MeshKey {
                    model: draw.model,
                    layer,
                    group: index,
                    material_key: MaterialKey::of(draw, group.quads[0]),
                };
                let first = || {
                    quads += group.quads.len();
                    (draw, Vec::new())
                };
                appearances.entry(key).or_insert_with(first).1.push(number);
            }
            if quads > MAX_QUADS {
                let message =
                    format!("the model has too many faces to export: the most is {MAX_QUADS}");
                return Err(Diagnostic::new(BAD_ARGUMENT, message));
            }
        }
    }
    Ok(appearances)
}

fn primitive(
    quads: &[&Quad],
    layer: usize,
    draw: &RecordedDraw,
    document: &mut Document,
) -> Primitive {
    let (mut positions, mut normals, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
    for vertex in quads.iter().flat_map(|quad| quad.vertices()) {
        positions
            .push(in_blocks(vertex.position + vertex.normal * LAYER_GAP * layer as f32).to_array());
        normals.push((vertex.normal * HALF_TURN).to_array());
        uvs.push((vertex.uv * draw.uv_scale + draw.uv_offset).to_array().map(finite_or_zero));
    }
    let corners = |quad| Quad::TRIANGLES.into_iter().flatten().map(move |corner| 4 * quad + corner);
    let indices: Vec<_> = (0..quads.len() as u32).flat_map(corners).collect();
    let target = Some(Target::ArrayBuffer);
    Primitive {
        attributes: BTreeMap::from([
            (Valid(Semantic::Positions), document.bounded(&positions, target)),
            (Valid(Semantic::Normals), document.vectors(&normals, target)),
            (Valid(Semantic::TexCoords(0)), document.vectors(&uvs, target)),
        ]),
        indices: Some(document.indices(&indices)),
        material: None,
        mode: Valid(Mode::Triangles),
        targets: None,
        extensions: None,
        extras: Default::default(),
    }
}
