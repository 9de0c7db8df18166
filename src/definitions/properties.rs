//! The `properties` of a behaviour entity.

use bedrock_anim::internal::Reader;
use bedrock_json::codes::LIMIT;
use bedrock_json::{Diagnostic, Member, Node, Severity, quoted};
use bedrock_query_api::{Property, PropertyType};
use molang::Value;

use crate::codes::{BAD_PROPERTY, NOT_IN_GAME};

/// The most properties of an entity, and the most values of an enum.
const MAX_COUNT: usize = 1024;
const PROPERTIES_IN_GAME: usize = 32;
const VALUES_IN_GAME: usize = 16;
const VALUE_LENGTH_IN_GAME: usize = 32;

const FIELDS: [&str; 5] = ["type", "default", "range", "values", "client_sync"];

/// Those that are sound. The diagnostics about all of them name the `entity`.
pub(super) fn read(entity: &str, node: Node<'_>, reader: &mut Reader<'_>) -> Vec<Property> {
    let mut all = Vec::new();
    reader.definition(entity, |reader| {
        let members = reader.by_name(node.object()?);
        if let Some(extra) = members.values().nth(PROPERTIES_IN_GAME) {
            let message = format!("the game allows an entity {PROPERTIES_IN_GAME} properties");
            reader.report(extra.key.diagnostic(NOT_IN_GAME, message));
        }
        for &member in members.values().take(MAX_COUNT) {
            let read = property(member, reader);
            all.extend(reader.ok(read));
        }
        let message =
            format!("an entity has at most {MAX_COUNT} properties, and the rest are dropped");
        members
            .values()
            .nth(MAX_COUNT)
            .map_or(Ok(()), |extra| Err(extra.key.diagnostic(LIMIT, message)))
    });
    all
}

fn property(member: Member<'_>, reader: &mut Reader<'_>) -> Result<Property, Diagnostic> {
    let Member { name, key, value: node } = member;
    node.object()?.for_each(|field| reader.unknown_field(field, &FIELDS));
    let property = Property::new(name, value_type(member, reader)?)
        .map_err(|error| key.diagnostic(BAD_PROPERTY, error.message()))?;
    Ok(reader.leniently("the property goes without it", |reader| {
        let is_synced = field(node, "client_sync").and_then(|flag| reader.ok(flag.bool()));
        let property = property.with_sync(is_synced == Some(true));
        match field(node, "default") {
            Some(default) => with_default(property, default, reader),
            None => property,
        }
    }))
}

fn value_type(member: Member<'_>, reader: &mut Reader<'_>) -> Result<PropertyType, Diagnostic> {
    let name = || quoted(member.name);
    let require = |wanted| {
        let lack = || format!("the property {} has no `{wanted}`", name());
        field(member.value, wanted).ok_or_else(|| member.key.diagnostic(BAD_PROPERTY, lack()))
    };
    let range = || require("range")?.f32s::<2>();
    let written = require("type")?;
    match written.str()? {
        "bool" => Ok(PropertyType::Bool),
        "int" => {
            range().map(|[low, high]| PropertyType::Int(low.ceil() as i32..=high.floor() as i32))
        }
        "float" => range().map(|[low, high]| PropertyType::Float(low..=high)),
        "enum" => enumeration(require("values")?, reader),
        other => {
            let message = format!("the property {} has the unknown type {}", name(), quoted(other));
            let error = written.diagnostic(BAD_PROPERTY, message);
            Err(error.with_hint("the types are `bool`, `int`, `float` and `enum`"))
        }
    }
}

fn enumeration(list: Node<'_>, reader: &mut Reader<'_>) -> Result<PropertyType, Diagnostic> {
    if list.array()?.len() > MAX_COUNT {
        return Err(list.diagnostic(LIMIT, format!("an enum has at most {MAX_COUNT} values")));
    }
    let values = list.items().map(Node::str).collect::<Result<Vec<_>, _>>()?;
    if let Some(extra) = list.items().nth(VALUES_IN_GAME) {
        let message = format!("the game allows an enum {VALUES_IN_GAME} values");
        reader.report(extra.diagnostic(NOT_IN_GAME, message));
    }
    let is_long = |(_, text): &(_, &&str)| text.chars().count() > VALUE_LENGTH_IN_GAME;
    if let Some((long, _)) = list.items().zip(&values).find(is_long) {
        let message = format!("the game allows an enum's value {VALUE_LENGTH_IN_GAME} characters");
        reader.report(long.diagnostic(NOT_IN_GAME, message));
    }
    Ok(PropertyType::enumeration(values))
}

fn with_default(property: Property, node: Node<'_>, reader: &mut Reader<'_>) -> Property {
    // An enum's value may look like Molang, as `true` does.
    if let Some(text) = node.as_str().filter(|&text| property.cast(text).is_ok()) {
        return property.with_default(text);
    }
    let Some(default) = reader.value(node) else { return property };
    let Some(number) = default.expression().as_number() else {
        return property.with_default_expression(default.expression().clone());
    };
    if property.cast(number).ok() != Some(Value::Number(number)) {
        let message = format!("the property {} cannot hold this default", quoted(property.name()));
        let warning = node.diagnostic(BAD_PROPERTY, message).with_severity(Severity::Warning);
        reader.report(warning.with_hint("it takes the nearest number, or an enum's first value"));
    }
    property.with_default(number)
}

/// A field that is `null` is left out.
fn field<'d>(node: Node<'d>, name: &str) -> Option<Node<'d>> {
    node.get(name).filter(|value| !value.is_null())
}
