//! Meshes: one for each bone, in each look that a recording gives it.

use std::collections::{BTreeMap, HashMap};

use blockrig::anim::mesh::Quad;
use blockrig::codes::BAD_ARGUMENT;
use blockrig::molang::internal::finite;
use blockrig::{BoneId, Diagnostic};
use gltf_json::buffer::Target;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Mesh, Node};

use super::bones::Armature;
use super::document::Document;
use super::materials::{Look, Materials};
use super::{HALF_TURN, in_blocks};
use crate::recording::{RecordedDraw, Recording};

/// Each takes 152 bytes.
const MAX_QUADS: usize = 1 << 20;
/// In model units. It keeps a second draw of a model from fighting the first for depth.
const LAYER_GAP: f32 = 0.01;

/// A node with a mesh that comes and goes.
#[derive(Debug)]
pub(super) struct Part {
    pub node: Index<Node>,
    /// Those that show it, rising.
    frames: Vec<usize>,
}

/// What tells one mesh from another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Kind {
    model: usize,
    /// How many draws of the model come before it in a frame.
    layer: usize,
    /// Its index among the model's [`patches`].
    patch: usize,
    look: Look,
}

/// The faces of one bone that show one texture.
struct Patch<'a> {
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

/// Gives the bones their meshes, and returns those that not every frame shows.
pub(super) fn add(
    recording: &Recording,
    armatures: &[Armature],
    document: &mut Document,
) -> Result<Vec<Part>, Diagnostic> {
    let patches: Vec<_> =
        recording.models().iter().map(|model| patches(model.mesh.quads())).collect();
    let (mut materials, mut passing) = (Materials::new(recording.textures()), Vec::new());
    for (kind, (draw, frames)) in appearances(recording, &patches)? {
        let patch = &patches[kind.model][kind.patch];
        let bone = armatures[kind.model].node(patch.bone);
        let name = recording.models()[kind.model].geometry.bones()[patch.bone.index()].name();
        let material = Some(materials.get(kind.look, document)?);
        let mesh = Mesh {
            name: Some(name.into()),
            primitives: vec![Primitive {
                material,
                ..primitive(&patch.quads, kind.layer, draw, document)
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
        // A node of its own, since hiding a bone's cubes does not hide its children.
        let (name, scale) = (Some(format!("{name} cubes")), (frames[0] > 0).then_some([0.0; 3]));
        let node = document.child(bone, Node { name, mesh, scale, ..Node::default() });
        passing.extend((!is_constant).then_some(Part { node, frames }));
    }
    Ok(passing)
}

fn patches(quads: &[Quad]) -> Vec<Patch<'_>> {
    let mut patches = BTreeMap::new();
    for quad in quads {
        let empty = Patch { bone: quad.bone, quads: Vec::new() };
        patches.entry((quad.bone.index(), quad.texture)).or_insert(empty).quads.push(quad);
    }
    patches.into_values().collect()
}

/// For each mesh, the first draw of it and the frames that show it.
type Appearances<'a> = BTreeMap<Kind, (&'a RecordedDraw, Vec<usize>)>;

fn appearances<'a>(
    recording: &'a Recording,
    patches: &[Vec<Patch<'_>>],
) -> Result<Appearances<'a>, Diagnostic> {
    let (mut found, mut quads) = (Appearances::new(), 0);
    for (number, frame) in recording.frames().iter().enumerate() {
        let mut layers = HashMap::new();
        for draw in &frame.draws {
            let layer = *layers.entry(draw.model).and_modify(|layer| *layer += 1).or_insert(0);
            let all = patches[draw.model].iter().enumerate();
            for (index, patch) in all.filter(|(_, patch)| !draw.hidden[patch.bone.index()]) {
                let kind = Kind {
                    model: draw.model,
                    layer,
                    patch: index,
                    look: Look::of(draw, patch.quads[0]),
                };
                let first = || {
                    quads += patch.quads.len();
                    (draw, Vec::new())
                };
                found.entry(kind).or_insert_with(first).1.push(number);
            }
            if quads > MAX_QUADS {
                let message =
                    format!("the model has too many faces to export: the most is {MAX_QUADS}");
                return Err(Diagnostic::new(BAD_ARGUMENT, message));
            }
        }
    }
    Ok(found)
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
        uvs.push((vertex.uv * draw.uv_scale + draw.uv_offset).to_array().map(finite));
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
