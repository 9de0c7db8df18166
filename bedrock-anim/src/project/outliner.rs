//! The tree of a project, which becomes its geometry.

use std::sync::Arc;

use bedrock_json::{Diagnostic, NameMap, Node, quoted};
use rustc_hash::FxHashMap;

use super::element::{Context, Element, point, rotation};
use super::fields::{field, list};
use super::texture::Textures;
use super::version::Version;
use crate::codes;
use crate::geometry::build::BoneData;
use crate::geometry::{Geometry, Header};
use crate::read::Reader;

/// The bone of the elements that are in no group, as Blockbench's export names it.
const LOOSE_BONE: &str = "bb_main";

/// By uuid.
pub(super) type BoneNames<'d> = FxHashMap<&'d str, Arc<str>>;

#[derive(Default)]
struct Tree<'d> {
    bones: Vec<BoneData>,
    taken: NameMap<()>,
    names: BoneNames<'d>,
}

pub(super) fn read<'d>(
    root: Node<'d>,
    version: Version,
    textures: &Textures,
    reader: &mut Reader<'_>,
) -> Result<(Geometry, BoneNames<'d>), Diagnostic> {
    let has_box_uv = root.get("meta").and_then(|meta| meta.get("box_uv")?.as_bool()) == Some(true);
    let context = Context { version, has_box_uv, textures };
    // The earliest projects call their elements `cubes`.
    let listed = field(root, "elements").map_or("cubes", |_| "elements");
    // An element or group is removed from its map when used, so that repeating a uuid cannot copy it.
    let mut elements = by_uuid(root, listed)?;
    let mut groups = by_uuid(root, "groups")?;
    let mut tree = Tree::default();
    let mut loose = BoneData::default();
    let mut open = vec![(None, list(root, "outliner")?)];
    while let Some((parent, children)) = open.last_mut() {
        let (parent, Some(child)) = (*parent, children.next()) else {
            open.pop();
            continue;
        };
        if let Some(uuid) = child.as_str() {
            let bone = parent.map_or(&mut loose, |index: usize| &mut tree.bones[index]);
            let element = elements.remove(uuid).map(|node| Element::read(node, &context));
            match reader.ok(element.unwrap_or_else(|| Err(unknown_element(child, uuid)))) {
                Some(Element::Cube(cube)) => bone.cubes.push(cube),
                Some(Element::Locator(locator)) => bone.locators.push(locator),
                None => {}
            }
        } else {
            let group = uuid(child).and_then(|uuid| groups.remove(uuid)).unwrap_or(child);
            open.push((Some(tree.bones.len()), list(child, "children")?));
            tree.add(group, parent, version, reader)?;
        }
    }
    if !loose.cubes.is_empty() || !loose.locators.is_empty() {
        let name = tree.free_name(LOOSE_BONE);
        tree.bones.push(BoneData { name, ..loose });
    }
    let geometry = Geometry::build(header(root, textures), tree.bones, reader.diagnostics)?;
    Ok((geometry, tree.names))
}

impl<'d> Tree<'d> {
    fn add(
        &mut self,
        group: Node<'d>,
        parent: Option<usize>,
        version: Version,
        reader: &mut Reader<'_>,
    ) -> Result<(), Diagnostic> {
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
        self.bones.push(BoneData { name, parent, pivot, rotation, ..BoneData::default() });
        Ok(())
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

fn header(root: Node<'_>, textures: &Textures) -> Header {
    let named = |key| field(root, key).filter(|name| name.as_str().is_some_and(|s| !s.is_empty()));
    let name = ["model_identifier", "geometry_name", "name"].into_iter().find_map(named);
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

fn uuid(node: Node<'_>) -> Option<&str> {
    node.get("uuid")?.as_str()
}

fn by_uuid<'d>(root: Node<'d>, name: &str) -> Result<FxHashMap<&'d str, Node<'d>>, Diagnostic> {
    Ok(list(root, name)?.filter_map(|node| Some((uuid(node)?, node))).collect())
}

fn unknown_element(node: Node<'_>, uuid: &str) -> Diagnostic {
    let message = format!("element {} does not exist, or is placed twice", quoted(uuid));
    node.diagnostic(codes::SKIPPED_ELEMENT, message)
}
