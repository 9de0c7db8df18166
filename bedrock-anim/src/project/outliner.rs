//! The tree of a project, which becomes its geometry.

use std::sync::Arc;

use bedrock_json::{Diagnostic, NameMap, Node, quoted};
use rustc_hash::{FxHashMap, FxHashSet};

use super::element::{Context, Purpose, unsolved_ik};
use super::fields::{field, point, rotation, text, uuid};
use super::texture::Textures;
use super::tree::Tree;
use super::version::Version;
use crate::codes;
use crate::geometry::build::BoneData;
use crate::geometry::{Geometry, Header};
use crate::read::Reader;

/// The bone of the elements that are in no group, as Blockbench's export names it.
const LOOSE_BONE: &str = "bb_main";

/// What became of each group, by uuid.
#[derive(Default)]
pub(super) struct BoneNames<'d> {
    pub kept: FxHashMap<&'d str, Arc<str>>,
    pub left_out: FxHashSet<&'d str>,
}

#[derive(Default)]
struct Bones<'d> {
    bones: Vec<BoneData>,
    taken: NameMap<()>,
    names: FxHashMap<&'d str, Arc<str>>,
}

pub(super) fn read<'d>(
    root: Node<'d>,
    version: Version,
    purpose: Purpose,
    textures: &Textures,
    reader: &mut Reader<'_>,
) -> Result<(Geometry, BoneNames<'d>), Diagnostic> {
    let has_box_uv = root.get("meta").and_then(|meta| meta.get("box_uv")?.as_bool()) == Some(true);
    let context = Context { version, purpose, has_box_uv, textures };
    let fill = |bone: &mut BoneData, elements: &[Node<'_>], reader: &mut Reader<'_>| {
        for &element in elements {
            let added = context.add(element, bone, reader.diagnostics);
            reader.ok(added);
        }
    };
    let Tree { groups, loose, left_out } = Tree::read(root, reader.diagnostics)?;
    let mut all = Bones::default();
    let mut bone_of_group = Vec::with_capacity(groups.len());
    for group in &groups {
        bone_of_group.push(all.bones.len());
        if group.is_kept {
            let parent = group.parent.map(|parent| bone_of_group[parent]);
            let mut bone = all.bone(group.node, parent, version, reader)?;
            fill(&mut bone, &group.elements, reader);
            all.bones.push(bone);
        }
    }
    let mut bone = BoneData::default();
    fill(&mut bone, &loose, reader);
    if !bone.is_empty() {
        let name = all.free_name(LOOSE_BONE);
        all.bones.push(BoneData { name, ..bone });
    }
    let geometry = Geometry::build(header(root, purpose, textures), all.bones, reader.diagnostics)?;
    Ok((geometry, BoneNames { kept: all.names, left_out }))
}

impl<'d> Bones<'d> {
    fn bone(
        &mut self,
        group: Node<'d>,
        parent: Option<usize>,
        version: Version,
        reader: &mut Reader<'_>,
    ) -> Result<BoneData, Diagnostic> {
        let written = group.require("name")?;
        let wanted = written.str()?;
        let name = self.free_name(written.str()?);
        if name != wanted {
            let message =
                format!("another bone is named {}, so this is {}", quoted(wanted), quoted(&name));
            reader.report(written.diagnostic(codes::RENAMED_BONE, message));
        }
        self.names.extend(uuid(group).map(|uuid| (uuid, name.as_str().into())));
        let pivot = point(group, "origin")?;
        let mut rotation = rotation(group)?;
        if version.negates_group_z() {
            rotation.z = 0.0 - rotation.z;
        }
        // Early projects ask for IK on the group at the end of the chain.
        if group.get("ik_enabled").and_then(Node::as_bool) == Some(true) {
            reader.report(unsolved_ik(written, wanted));
        }
        let binding = text(group, "bedrock_binding").map(str::to_owned);
        Ok(BoneData { name, parent, pivot, rotation, binding, ..BoneData::default() })
    }

    /// Groups may share a name, but clips find bones by name alone.
    fn free_name(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.taken.insert(&name, ()).is_some() {
            name = format!("{name}#{}", self.bones.len());
        }
        name
    }
}

fn header(root: Node<'_>, purpose: Purpose, textures: &Textures) -> Header {
    let named = |key| field(root, key).filter(|name| name.as_str().is_some_and(|s| !s.is_empty()));
    let name = ["model_identifier", "geometry_name"].into_iter().find_map(named);
    let name = name.or_else(|| named("name").filter(|_| purpose == Purpose::Playing));
    let text = name.and_then(Node::as_str).unwrap_or("unknown");
    let bounds = field(root, "visible_box").and_then(|bounds| bounds.f32s::<3>().ok());
    Header {
        identifier: format!("geometry.{}", text.strip_prefix("geometry.").unwrap_or(text)),
        place: Some(name.unwrap_or(root).place()),
        format_version: None,
        texture_width: Some(textures.resolution.x),
        texture_height: Some(textures.resolution.y),
        bounds_width: bounds.map(|[width, ..]| width),
        bounds_height: bounds.map(|[_, height, _]| height),
        bounds_offset: bounds.map(|[.., lift]| glam::Vec3::Y * lift),
    }
}
