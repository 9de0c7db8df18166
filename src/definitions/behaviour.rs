//! Behaviour entities: what a server plays. Only their `description` is read.

use bedrock_anim::internal::{Defined, Reader};
use bedrock_controller::Entry;
use bedrock_json::{Diagnostic, Node};

use super::entity::{ClientEntity, EntityKind, Reference, short_names};
use super::properties;

const FIELDS: [&str; 10] = [
    "identifier",
    "animations",
    "scripts",
    "properties",
    "aliases",
    "runtime_identifier",
    "is_spawnable",
    "is_summonable",
    "is_experimental",
    "spawn_category",
];

/// The part of an entity's file that is read, and so paid for. Its components are the server's own.
pub(super) fn description(root: Node<'_>) -> Result<Node<'_>, Diagnostic> {
    root.require(EntityKind::Behaviour.key())?.require("description")
}

pub(super) fn read<'d>(
    root: Node<'d>,
    reader: &mut Reader<'_>,
) -> Option<Defined<'d, ClientEntity>> {
    let body = reader.ok(description(root))?;
    let key = reader.ok(body.require("identifier"))?;
    let name = reader.ok(key.str())?;
    let identifier = Reference { name: name.into(), place: key.place() };
    let mut value = reader.definition(name, |reader| describe(identifier, body, reader));
    // An error in a property drops only that, so they are read apart from the rest.
    let declared = body.get("properties").filter(|all| !all.is_null());
    let declared = declared.map(|all| properties::read(name, all, reader));
    if let Some((entity, declared)) = value.as_mut().zip(declared) {
        entity.properties = declared;
    }
    Some(Defined { name: name.into(), key, body, value })
}

fn describe(
    identifier: Reference,
    node: Node<'_>,
    reader: &mut Reader<'_>,
) -> Result<ClientEntity, Diagnostic> {
    let mut entity = ClientEntity::blank(EntityKind::Behaviour, identifier);
    for member in node.object()?.filter(|member| !member.value.is_null()) {
        match member.name {
            "animations" => entity.animations = short_names(member.value, reader),
            "scripts" => entity.scripts.animate = animate(member.value, reader)?,
            "animation_controllers" => reader.report_client_field(member),
            _ => reader.unknown_field(member, &FIELDS),
        }
    }
    Ok(entity)
}

fn animate(scripts: Node<'_>, reader: &mut Reader<'_>) -> Result<Option<Vec<Entry>>, Diagnostic> {
    let mut entries = None;
    for member in scripts.object()?.filter(|member| !member.value.is_null()) {
        match member.name {
            "animate" => entries = Some(Entry::read_list(member.value, reader)),
            "initialize" | "pre_animation" => reader.report_client_field(member),
            _ => reader.unknown_field(member, &["animate"]),
        }
    }
    Ok(entries)
}
