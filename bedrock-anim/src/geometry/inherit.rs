//! Lays a geometry over those that it inherits from.

use bedrock_json::internal::SuggestionBudget;
use bedrock_json::{Diagnostic, Diagnostics, NameMap, quoted};
use glam::Vec3;

use super::build::{BoneData, LocatorData};
use super::cube::Cube;
use super::definition::{BoneDefinition, CubeDefinition, Definition, Reference};
use super::limits::{self, MAX_BONES};
use super::model::{Geometry, Header};
use super::poly_mesh::PolyMesh;
use super::texture_mesh::TextureMesh;
use crate::codes;

/// The geometry that `definition` makes on top of its `bases`, of which the nearest comes first.
pub(super) fn flatten(
    definition: &Definition,
    bases: &[&Definition],
    diagnostics: &mut Diagnostics,
) -> Result<Geometry, Diagnostic> {
    let header = bases.iter().fold(definition.header.clone(), |own, base| own.or(&base.header));
    let mut merged = NameMap::<MergedBone>::with_capacity(definition.bones.len());
    for bone in bases.iter().rev().chain([&definition]).flat_map(|layer| &layer.bones) {
        merged.get_or_insert_with(&bone.name, MergedBone::default).merge(bone);
        limits::check(merged.len(), MAX_BONES, "bones", header.place.as_ref())?;
    }
    let suggestions = SuggestionBudget::default();
    let bones = merged.iter().map(|(name, bone)| {
        let parent = bone
            .parent
            .and_then(|parent| find_parent(name, parent, &merged, &suggestions, diagnostics));
        bone.to_data(name, parent)
    });
    Geometry::build(header, bones.collect(), diagnostics)
}

impl Header {
    fn or(self, base: &Header) -> Header {
        Header {
            texture_width: self.texture_width.or(base.texture_width),
            texture_height: self.texture_height.or(base.texture_height),
            bounds_width: self.bounds_width.or(base.bounds_width),
            bounds_height: self.bounds_height.or(base.bounds_height),
            bounds_offset: self.bounds_offset.or(base.bounds_offset),
            ..self
        }
    }
}

/// All definitions of one bone so far.
#[derive(Default)]
struct MergedBone<'d> {
    parent: Option<&'d Reference>,
    pivot: Option<Vec3>,
    rotation: Vec3,
    bind_pose_rotation: Vec3,
    mirror: bool,
    inflate: f32,
    never_render: bool,
    binding: Option<&'d str>,
    /// Each with the `mirror` that the bone had when the cube was added. A later `inflate` changes
    /// inherited cubes too, but a later `mirror` does not.
    cubes: Vec<(&'d CubeDefinition, bool)>,
    poly_meshes: Vec<&'d PolyMesh>,
    texture_meshes: Vec<&'d TextureMesh>,
    locators: &'d [LocatorData],
}

impl<'d> MergedBone<'d> {
    fn merge(&mut self, later: &'d BoneDefinition) {
        self.parent = later.parent.as_ref().or(self.parent);
        self.pivot = later.pivot.or(self.pivot);
        self.rotation = later.rotation.unwrap_or(self.rotation);
        self.bind_pose_rotation = later.bind_pose_rotation.unwrap_or(self.bind_pose_rotation);
        self.mirror = later.mirror.unwrap_or(self.mirror);
        self.inflate = later.inflate.unwrap_or(self.inflate);
        self.never_render = later.never_render.unwrap_or(self.never_render);
        self.binding = later.binding.as_deref().or(self.binding);
        self.locators = later.locators.as_deref().unwrap_or(self.locators);
        if later.reset {
            self.cubes.clear();
            self.poly_meshes.clear();
            self.texture_meshes.clear();
        }
        self.poly_meshes.extend(later.poly_mesh.as_deref());
        self.texture_meshes.extend(&later.texture_meshes);
        self.cubes.extend(later.cubes.iter().map(|cube| (cube, self.mirror)));
    }

    fn to_data(&self, name: &str, parent: Option<usize>) -> BoneData {
        let cubes = self.cubes.iter().map(|&(cube, mirror)| Cube {
            inflate: cube.inflate.unwrap_or(self.inflate),
            is_mirrored: cube.mirror.unwrap_or(mirror),
            ..cube.shape.clone()
        });
        BoneData {
            name: name.to_owned(),
            parent,
            parent_place: self.parent.map(|parent| parent.place.clone()),
            pivot: self.pivot.unwrap_or_default(),
            lacks_pivot: self.pivot.is_none(),
            rotation: self.rotation,
            bind_pose_rotation: self.bind_pose_rotation,
            never_render: self.never_render,
            binding: self.binding.map(str::to_owned),
            cubes: cubes.collect(),
            poly_meshes: self.poly_meshes.iter().copied().cloned().collect(),
            texture_meshes: self.texture_meshes.iter().copied().cloned().collect(),
            locators: self.locators.to_vec(),
        }
    }
}

fn find_parent(
    child: &str,
    parent: &Reference,
    bones: &NameMap<MergedBone>,
    suggestions: &SuggestionBudget,
    diagnostics: &mut Diagnostics,
) -> Option<usize> {
    let index = bones.index_of(&parent.name);
    if index.is_none() && !parent.name.is_empty() {
        let message = format!(
            "there is no bone {}, so its child {} becomes a root",
            quoted(&parent.name),
            quoted(child)
        );
        let warning = parent.place.diagnostic(codes::UNKNOWN_PARENT_BONE, message);
        let others = bones.names().filter(|&name| name != child);
        diagnostics.push(
            warning.with_suggestions(&parent.name, suggestions.candidates(&parent.name, others)),
        );
    }
    index
}
