//! From plain bone data, whatever file it came from, to a checked and ordered [`Geometry`].

use std::mem::take;
use std::sync::Arc;

use bedrock_json::{Diagnostic, Diagnostics, NameMap, Place, quoted};
use glam::Vec3;

use super::bone::{Bone, BoneId, Locator};
use super::cube::Cube;
use super::limits::{self, MAX_BONE_DEPTH, MAX_BONES, MAX_CUBES, MAX_POLYGONS, MAX_TEXTURE_MESHES};
use super::model::{Geometry, Header, Model};
use super::poly_mesh::PolyMesh;
use super::texture_mesh::TextureMesh;
use crate::codes;
use crate::codes::located;

/// A [`Bone`] that has no id yet.
#[derive(Debug, Default)]
pub(crate) struct BoneData {
    pub name: String,
    /// An index into the same list, earlier or later.
    pub parent: Option<usize>,
    /// Where the parent is named.
    pub parent_place: Option<Place>,
    pub pivot: Vec3,
    pub lacks_pivot: bool,
    pub rotation: Vec3,
    pub bind_pose_rotation: Vec3,
    pub never_render: bool,
    pub binding: Option<String>,
    pub cubes: Vec<Cube>,
    pub poly_meshes: Vec<PolyMesh>,
    pub texture_meshes: Vec<TextureMesh>,
    pub locators: Vec<LocatorData>,
}

/// A [`Locator`] of a bone that has no id yet.
#[derive(Clone, Debug, Default)]
pub(crate) struct LocatorData {
    pub name: String,
    pub place: Option<Place>,
    pub offset: Vec3,
    pub rotation: Vec3,
    pub ignores_inherited_scale: bool,
}

impl BoneData {
    /// Whether nothing hangs on it.
    pub fn is_empty(&self) -> bool {
        self.cubes.is_empty()
            && self.poly_meshes.is_empty()
            && self.texture_meshes.is_empty()
            && self.locators.is_empty()
    }
}

impl Geometry {
    /// Root bones at the origin with no cubes, to sample a clip that has no model. A name that is
    /// repeated counts once.
    ///
    /// # Errors
    /// If there are more than 16,384.
    pub fn from_bone_names<'a>(
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Geometry, Diagnostic> {
        let mut seen = NameMap::new();
        let bones = names
            .into_iter()
            .filter(|&name| seen.insert(name, ()).is_none())
            .take(MAX_BONES + 1)
            .map(|name| BoneData { name: name.to_owned(), ..BoneData::default() });
        Self::build(Header::default(), bones.collect(), &mut Diagnostics::new())
    }

    /// Checks the limits, breaks cycles and puts parents first. Bones that are in that order
    /// already keep their indices. If two bones have one name, a lookup finds the first.
    pub(crate) fn build(
        header: Header,
        mut bones: Vec<BoneData>,
        diagnostics: &mut Diagnostics,
    ) -> Result<Geometry, Diagnostic> {
        let place = header.place.as_ref();
        limits::check(bones.len(), MAX_BONES, "bones", place)?;
        limits::check(bones.iter().map(|bone| bone.cubes.len()).sum(), MAX_CUBES, "cubes", place)?;
        let meshes = bones.iter().flat_map(|bone| &bone.poly_meshes);
        let polygons = meshes.map(|mesh| mesh.polygons().len().max(1)).sum();
        limits::check(polygons, MAX_POLYGONS, "polygons", place)?;
        let texture_meshes = bones.iter().map(|bone| bone.texture_meshes.len()).sum();
        limits::check(texture_meshes, MAX_TEXTURE_MESHES, "texture meshes", place)?;
        let order = parents_first(&mut bones, diagnostics);
        limits::check(depth(&bones, &order), MAX_BONE_DEPTH, "levels of bones", place)?;

        let mut model = Model {
            header,
            radii: Default::default(),
            bones: Vec::with_capacity(bones.len()),
            bone_ids: order
                .iter()
                .enumerate()
                .map(|(position, &index)| BoneId::new(position, &bones[index].name))
                .collect(),
            bones_by_name: NameMap::with_capacity(bones.len()),
            locators: Vec::new(),
            locator_indices: NameMap::new(),
        };
        let mut ids = vec![None; bones.len()];
        for index in order {
            let bone = take(&mut bones[index]);
            let parent = bone.parent.and_then(|parent| ids[parent]);
            ids[index] = Some(model.add_bone(bone, parent, diagnostics));
        }
        Ok(Geometry(Arc::new(model)))
    }
}

impl Model {
    fn add_bone(
        &mut self,
        data: BoneData,
        parent: Option<BoneId>,
        diagnostics: &mut Diagnostics,
    ) -> BoneId {
        let id = self.bone_ids[self.bones.len()];
        self.bones_by_name.get_or_insert_with(&data.name, || id);
        let size = self.header.texture_size();
        self.bones.push(Bone {
            name: data.name,
            parent,
            pivot: data.pivot,
            has_pivot: !data.lacks_pivot,
            rotation: data.rotation,
            bind_pose_rotation: data.bind_pose_rotation,
            never_render: data.never_render,
            binding: data.binding,
            cubes: data.cubes.into(),
            poly_meshes: data.poly_meshes.into(),
            texture_meshes: data
                .texture_meshes
                .into_iter()
                .map(|mesh| TextureMesh { size, ..mesh })
                .collect(),
        });
        for locator in data.locators {
            self.add_locator(locator, id, diagnostics);
        }
        id
    }

    fn add_locator(&mut self, data: LocatorData, bone: BoneId, diagnostics: &mut Diagnostics) {
        let LocatorData { name, place, offset, rotation, ignores_inherited_scale } = data;
        let index = *self.locator_indices.get_or_insert_with(&name, || self.locators.len());
        let locator = Locator { name, bone, offset, rotation, ignores_inherited_scale };
        let Some(earlier) = self.locators.get_mut(index) else {
            return self.locators.push(locator);
        };
        let message = format!("locator {} replaces another of that name", quoted(&locator.name));
        let warning = Diagnostic::new(codes::DUPLICATE_LOCATOR, message);
        diagnostics.push(located(warning, place.as_ref()));
        *earlier = locator;
    }
}

/// The indices of the bones in their own order, except that each is preceded by its ancestors.
/// A bone that turns out to be its own ancestor loses its parent.
fn parents_first(bones: &mut [BoneData], diagnostics: &mut Diagnostics) -> Vec<usize> {
    let mut order = Vec::with_capacity(bones.len());
    let mut is_visited = vec![false; bones.len()];
    for first in 0..bones.len() {
        let walk_start = order.len();
        let mut next = Some(first);
        while let Some(index) = next.filter(|&index| !is_visited[index]) {
            is_visited[index] = true;
            order.push(index);
            next = bones[index].parent;
        }

        // A walk up the parents that reaches a bone of the same walk has found a cycle. Cutting its
        // last link breaks that.
        let walk = &mut order[walk_start..];
        if let (Some(parent), Some(&top)) = (next, walk.last())
            && walk.contains(&parent)
        {
            let relation = if parent == top { "parent" } else { "ancestor" };
            let bone = &mut bones[top];
            let message =
                format!("bone {} is its own {relation}, so it becomes a root", quoted(&bone.name));
            let warning = Diagnostic::new(codes::BONE_CYCLE, message);
            diagnostics.push(located(warning, bone.parent_place.as_ref()));
            bone.parent = None;
        }
        walk.reverse();
    }
    order
}

/// The number of bones on the longest way from a root to a leaf.
fn depth(bones: &[BoneData], parents_first: &[usize]) -> usize {
    let mut depths = vec![0; bones.len()];
    for &index in parents_first {
        depths[index] = 1 + bones[index].parent.map_or(0, |parent| depths[parent]);
    }
    depths.into_iter().max().unwrap_or(0)
}
