//! A [`Value`] as a stored format. Binary formats go by position, so a change needs a new version.

use std::borrow::Cow;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::Exact;
use crate::value::{EntityId, MAX_VALUE_DEPTH, Value};

const TOO_DEEP: &str = "a stored value nests structs and arrays at most 64 deep";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Versioned<'a> {
    /// The value, then all that is within it, depth first, so that no format's reader recurses.
    V1(Vec<Node<'a>>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Node<'a> {
    Number(Exact<f32>),
    String(Cow<'a, str>),
    Resource(Cow<'a, str>),
    Entity(Exact<u64>),
    /// So many elements follow.
    Array(u64),
    /// The members of these names follow.
    Struct(Vec<Cow<'a, str>>),
}

/// A stored format, which has a version and keeps every bit. It fails for a value that is more than
/// 64 deep, which no state holds.
impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if !self.fits_depth(MAX_VALUE_DEPTH) {
            return Err(ser::Error::custom(TOO_DEEP));
        }
        let mut nodes = Vec::new();
        flatten(self, &mut nodes);
        Versioned::V1(nodes).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Value<'_> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let Versioned::V1(nodes) = Versioned::deserialize(from)?;
        let mut nodes = nodes.into_iter();
        let value = take(&mut nodes, MAX_VALUE_DEPTH).map_err(de::Error::custom)?;
        match nodes.next() {
            Some(_) => Err(de::Error::custom("the stored value is followed by another")),
            None => Ok(value),
        }
    }
}

fn flatten<'a>(value: &'a Value<'_>, to: &mut Vec<Node<'a>>) {
    match value {
        Value::Number(number) => to.push(Node::Number(Exact(*number))),
        Value::String(text) => to.push(Node::String(Cow::Borrowed(text))),
        Value::Resource(name) => to.push(Node::Resource(Cow::Borrowed(name))),
        Value::Entity(entity) => to.push(Node::Entity(Exact(entity.get()))),
        Value::Array(items) => {
            to.push(Node::Array(items.len() as u64));
            items.iter().for_each(|item| flatten(item, to));
        }
        Value::Struct(members) => {
            to.push(Node::Struct(members.iter().map(|(name, _)| Cow::Borrowed(&**name)).collect()));
            members.iter().for_each(|(_, member)| flatten(member, to));
        }
    }
}

fn take<'a>(
    nodes: &mut impl Iterator<Item = Node<'a>>,
    depth: usize,
) -> Result<Value<'a>, &'static str> {
    Ok(match nodes.next().ok_or("the stored value ends too soon")? {
        Node::Number(number) => Value::Number(number.0),
        Node::String(text) => Value::String(text),
        Node::Resource(name) => Value::Resource(name),
        Node::Entity(number) => EntityId::new(number.0).into(),
        Node::Array(_) | Node::Struct(_) if depth == 0 => return Err(TOO_DEEP),
        Node::Array(count) => {
            Value::Array((0..count).map(|_| take(nodes, depth - 1)).collect::<Result<_, _>>()?)
        }
        Node::Struct(names) => {
            let members =
                names.into_iter().map(|name| take(nodes, depth - 1).map(|own| (name, own)));
            Value::Struct(members.collect::<Result<_, _>>()?)
        }
    })
}
