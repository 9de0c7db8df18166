//! Meshes: one for each bone and each look that a recording draws it with.

use std::collections::{BTreeMap, HashMap};

use blockrig::Diagnostic;
use blockrig::anim::mesh::Quad;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::material::Cull;
use gltf_json::buffer::Target;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Mesh, Node};

use super::bones::Armature;
use super::document::Document;
use super::looks::{Steps, UvStep};
use super::materials::{MaterialKey, Materials};
use super::{HALF_TURN, in_blocks};
use crate::recording::{Model, Recording};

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
    faces: FacesKey,
    material: MaterialKey,
}

/// What the vertices of a mesh depend on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct FacesKey {
    model: usize,
    /// How many draws of the model come before it in a frame.
    layer: usize,
    /// Its index among the model's groups of faces.
    group: usize,
    uv: UvStep,
    /// Whether only their backs show.
    is_reversed: bool,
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
    let faces: Vec<_> = recording.models().iter().map(faces_by_group).collect();
    let mut materials = Materials::new(recording.images());
    let mut primitives = HashMap::new();
    let mut toggled = Vec::new();
    for (MeshKey { faces: key, material }, frames) in appearances(recording, &faces)? {
        let model = &recording.models()[key.model];
        let bone = model.groups[key.group].bone;
        let name = model.geometry.bones()[bone.index()].name();
        let bone = armatures[key.model].node(bone);
        let material = Some(materials.get(material, document)?);
        let new = || primitive(&faces[key.model][key.group], key, document);
        let mesh = Mesh {
            name: Some(name.into()),
            primitives: vec![Primitive {
                material,
                ..primitives.entry(key).or_insert_with(new).clone()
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

fn faces_by_group(model: &Model) -> Vec<Vec<&Quad>> {
    let mut groups = vec![Vec::new(); model.groups.len()];
    model.faces().for_each(|(quad, group)| groups[group].push(quad));
    groups
}

/// For each mesh, the frames that show it.
fn appearances(
    recording: &Recording,
    faces: &[Vec<Vec<&Quad>>],
) -> Result<BTreeMap<MeshKey, Vec<usize>>, Diagnostic> {
    let mut appearances = BTreeMap::<_, Vec<_>>::new();
    let mut steps = Steps::new(recording.images());
    let mut quads = 0;
    for (number, frame) in recording.frames().iter().enumerate() {
        let mut layers = HashMap::new();
        for draw in &frame.draws {
            let model = draw.model;
            let layer = *layers.entry(model).and_modify(|layer| *layer += 1).or_insert(0);
            let steps = Vec::from_iter(draw.looks.iter().map(|look| steps.of(model, layer, look)));
            for (index, group) in recording.models()[model].groups.iter().enumerate() {
                let (look, step) = (draw.look(index), steps[draw.group_looks[index] as usize]);
                if !draw.shows(group.bone, look) {
                    continue;
                }
                let is_reversed = look.material.cull() == Cull::Front && !group.is_two_sided;
                let key = MeshKey {
                    faces: FacesKey { model, layer, group: index, uv: step.uv, is_reversed },
                    material: MaterialKey::new(look, step.tints, group.is_two_sided),
                };
                let first = || {
                    quads += faces[model][index].len();
                    Vec::new()
                };
                appearances.entry(key).or_insert_with(first).push(number);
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

fn primitive(quads: &[&Quad], key: FacesKey, document: &mut Document) -> Primitive {
    let (mut positions, mut normals, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
    let mut indices = Vec::new();
    let (gap, side) = (LAYER_GAP * key.layer as f32, if key.is_reversed { -1.0 } else { 1.0 });
    for quad in quads {
        for &[a, b, c] in quad.triangles() {
            let corners = if key.is_reversed { [a, c, b] } else { [a, b, c] };
            indices.extend(corners.map(|corner| positions.len() as u32 + corner));
        }
        for vertex in &quad.vertices()[..quad.triangles().len() + 2] {
            positions.push(in_blocks(vertex.position + vertex.normal * gap).to_array());
            normals.push((vertex.normal * side * HALF_TURN).to_array());
            uvs.push(key.uv.apply(vertex.uv).to_array());
        }
    }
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
