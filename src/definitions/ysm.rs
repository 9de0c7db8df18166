//! The models that a Yes Steve Model folder lists in its `ysm.json`.

use bedrock_json::{NameMap, Node, Place};

use super::{ClientEntity, Reference};
use crate::files::layout::{file_ids, project_name, without_ending};

/// An entity for each model, named after its file.
pub(super) fn entities(root: Node<'_>) -> impl Iterator<Item = ClientEntity> {
    let listed = root.get("files").into_iter().flat_map(Node::members).map(|member| member.value);
    // The player is one group of files. Projectiles and vehicles are lists or maps of such groups.
    let groups = listed.flat_map(|node| match node.get("model") {
        Some(_) => vec![node],
        None => one_or_several(node),
    });
    let preferred = root.get("properties").and_then(|all| all.get("default_texture")?.as_str());
    groups.flat_map(move |group| of_group(group, preferred))
}

fn of_group(group: Node<'_>, preferred: Option<&str>) -> Vec<ClientEntity> {
    /// Each model of a group has all its clips and textures, so this bounds their product.
    const MAX_MODELS: usize = 16;
    let clips: NameMap<()> =
        paths(group, "animation").map(|(path, _)| (file_id(path), ())).collect();
    let mut textures = Vec::from_iter(paths(group, "texture").map(|(path, place)| {
        let name = without_ending(path, ".png").unwrap_or(path).into();
        (project_name(path), Reference { name, place })
    }));
    let is_preferred = |name: &str| preferred.is_some_and(|own| own.eq_ignore_ascii_case(name));
    let default = textures.iter().find(|(name, _)| is_preferred(name)).or(textures.first());
    textures.extend(default.map(|(_, texture)| ("default", texture.clone())));
    let entity = |(path, place): (&str, Place)| {
        let identifier = Reference { name: project_name(path).into(), place: place.clone() };
        let geometry = Reference { name: file_id(path), place };
        ClientEntity::of_model(identifier, geometry, clips.names().map(Box::from), textures.clone())
    };
    paths(group, "model").take(MAX_MODELS).map(entity).collect()
}

/// The files that a field names. A texture may be an object, whose `uv` has its colours.
fn paths<'d>(group: Node<'d>, field: &str) -> impl Iterator<Item = (&'d str, Place)> + use<'d> {
    let colours = |node: Node<'d>| node.get("uv").unwrap_or(node);
    let all = group.get(field).map(colours).into_iter().flat_map(one_or_several).map(colours);
    all.filter_map(|node| Some((node.as_str().filter(|path| !path.is_empty())?, node.place())))
}

fn one_or_several(node: Node<'_>) -> Vec<Node<'_>> {
    let lone = node.as_str().map(|_| node);
    node.items().chain(node.members().map(|member| member.value)).chain(lone).collect()
}

fn file_id(path: &str) -> Box<str> {
    let [id, _] = file_ids(path.replace('\\', "/").trim_start_matches("./"));
    id.into()
}
