//! Reads bones and their locators.

use bedrock_json::{Diagnostic, Diagnostics, Member, NameMap, Node, quoted};

use super::{cube, fields, mesh, vector};
use crate::codes;
use crate::geometry::build::LocatorData;
use crate::geometry::definition::{BoneDefinition, Reference};
use crate::geometry::limits::{self, MAX_BONES, MAX_CUBES, MAX_TEXTURE_MESHES};

const FIELDS: [&str; 14] = [
    "name",
    "parent",
    "pivot",
    "rotation",
    "bind_pose_rotation",
    "mirror",
    "inflate",
    "neverRender",
    "reset",
    "binding",
    "cubes",
    "poly_mesh",
    "texture_meshes",
    "locators",
];
const LOCATOR_FIELDS: [&str; 3] = ["offset", "rotation", "ignore_inherited_scale"];

/// The `bones` of a model. A broken one is reported and the others are still read, so that one
/// pass shows every fault.
pub(super) fn list(
    model: Node<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<BoneDefinition>, Diagnostic> {
    let Some(list) = model.get("bones").filter(|list| !list.is_null()) else {
        return Ok(Vec::new());
    };
    let nodes = list.array()?;
    let place = list.place();
    limits::check(nodes.len(), MAX_BONES, "bones", Some(&place))?;
    for (key, limit, what) in
        [("cubes", MAX_CUBES, "cubes"), ("texture_meshes", MAX_TEXTURE_MESHES, "texture meshes")]
    {
        let lists = nodes.clone().filter_map(|bone| bone.get(key));
        limits::check(lists.map(|list| list.items().len()).sum(), limit, what, Some(&place))?;
    }

    let mut names = NameMap::with_capacity(nodes.len());
    let mut bones = Vec::with_capacity(nodes.len());
    for node in nodes {
        let result = bone(node, diagnostics);
        let Some(bone) = diagnostics.ok(result) else { continue };
        if names.insert(&bone.name, ()).is_some() {
            let message = format!("two bones are named {}, and are merged", quoted(&bone.name));
            diagnostics.push(node.require("name")?.diagnostic(codes::DUPLICATE_BONE, message));
        }
        bones.push(bone);
    }
    Ok(bones)
}

fn bone(node: Node<'_>, diagnostics: &mut Diagnostics) -> Result<BoneDefinition, Diagnostic> {
    let name = node.require("name")?.str()?.to_owned();
    let mut bone = BoneDefinition { name, ..BoneDefinition::default() };
    for member in fields(node)? {
        let read = field(&mut bone, member, diagnostics);
        diagnostics.ok(read);
    }
    Ok(bone)
}

fn field(
    bone: &mut BoneDefinition,
    member @ Member { name, value, .. }: Member<'_>,
    diagnostics: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    match name {
        "parent" => {
            bone.parent = Some(Reference { name: value.str()?.into(), place: value.place() });
        }
        "pivot" => bone.pivot = Some(vector(value)?),
        "rotation" => bone.rotation = Some(vector(value)?),
        "bind_pose_rotation" => bone.bind_pose_rotation = Some(vector(value)?),
        "mirror" => bone.mirror = Some(value.bool()?),
        "inflate" => bone.inflate = Some(value.f32()?),
        "neverRender" => bone.never_render = Some(value.bool()?),
        "reset" => bone.reset = value.bool()?,
        "binding" => bone.binding = Some(value.str()?.to_owned()).filter(|b| !b.is_empty()),
        "cubes" => {
            let cubes = value.array()?.map(|node| cube::cube(node, diagnostics));
            bone.cubes = cubes.collect::<Result<_, _>>()?;
        }
        "poly_mesh" => {
            bone.poly_mesh = mesh::poly_mesh(value, &bone.name, diagnostics)?.map(Box::new);
        }
        "texture_meshes" => {
            let meshes = value.array()?.map(|node| mesh::texture_mesh(node, diagnostics));
            bone.texture_meshes = meshes.collect::<Result<_, _>>()?;
        }
        "locators" => {
            let locators = value.object()?.map(|member| locator(member, diagnostics));
            bone.locators = Some(locators.collect::<Result<_, _>>()?);
        }
        _ => diagnostics.extend(member.misspelling_of(&FIELDS)),
    }
    Ok(())
}

/// Reads `"name": [x, y, z]` or `"name": {"offset": [x, y, z], ..}`.
fn locator(member: Member<'_>, diagnostics: &mut Diagnostics) -> Result<LocatorData, Diagnostic> {
    let name = member.name.to_owned();
    let place = Some(member.key.place());
    let mut locator = LocatorData { name, place, ..LocatorData::default() };
    if !member.value.is_object() {
        return Ok(LocatorData { offset: vector(member.value)?, ..locator });
    }
    for member @ Member { name, value, .. } in fields(member.value)? {
        match name {
            "offset" => locator.offset = vector(value)?,
            "rotation" => locator.rotation = vector(value)?,
            "ignore_inherited_scale" => locator.ignores_inherited_scale = value.bool()?,
            _ => diagnostics.extend(member.misspelling_of(&LOCATOR_FIELDS)),
        }
    }
    Ok(locator)
}
