//! An entity's values by name, apart from any compiler.
//!
//! These types are a stored format. Binary formats go by position, so a change needs a new version.

mod restore;
mod save;

use std::fmt;

#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use crate::name::{Family, Name};
use crate::stored::{Exact, Random};
use crate::{EntityId, Value};

/// The most members and elements in all the values of a saved state. Scripts can make an eighth.
const MAX_MEMBERS: usize = 1 << 17;

/// All that was set on one entity, by name, and the position of its random generator.
///
/// It holds no default and no slot, so it can be restored in any lane of any compiler's state. Two
/// are equal when they hold the same names with the same bits.
///
/// With the `serde` feature it is a stored format, which has a version and opens in every later
/// release. Text and binary formats both keep every bit, and reading refuses one that is damaged.
///
/// ```
/// let (count, mut state) = molang::compile("v.n = (v.n ?? 0) + 1; return v.n;")?;
/// count.eval(&mut state);
/// let saved = state.save();
///
/// let (double, mut other) = molang::compile("v.n * 2")?;
/// assert!(other.restore(&saved).is_empty());
/// assert_eq!(double.eval(&mut other).to_number(), 2.0);
/// # Ok::<(), molang::Error>(())
/// ```
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(transparent))]
pub struct SavedState(Versioned);

#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
enum Versioned {
    V1(#[cfg_attr(feature = "serde", serde(deserialize_with = "read_checked"))] Contents),
}

#[derive(Clone, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct Contents {
    /// Each text of the values once, however many hold it.
    texts: Vec<Box<str>>,
    /// Sorted by name and key.
    values: Vec<Entry>,
    /// `None` if it was saved from a lane that does not exist.
    random: Option<Random>,
}

#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct Entry {
    namespace: Namespace,
    name: Box<str>,
    key: Option<Key>,
    /// The value, then all that is within it, depth first, so that reading does not recurse. It is
    /// empty for one that was too large to save.
    value: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
enum Namespace {
    Query,
    Variable,
    Context,
    This,
    /// The record of what a parent gave to the variable or member with this dotted name.
    Inherited,
}

#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
enum Key {
    Number(Exact<f32>),
    String(Box<str>),
    Resource(Box<str>),
}

/// A text is a position among the texts.
#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
enum Node {
    Number(Exact<f32>),
    /// A number that gives way to the next that is derived.
    Derived(Exact<f32>),
    String(u32),
    Resource(u32),
    Entity(Exact<u64>),
    /// So many elements follow.
    Array(u32),
    /// The members of these names follow.
    Struct(Box<[u32]>),
}

impl Node {
    #[cfg(feature = "serde")]
    fn child_count(&self) -> usize {
        match self {
            Self::Array(count) => *count as usize,
            Self::Struct(names) => names.len(),
            _ => 0,
        }
    }

    fn texts(&self) -> &[u32] {
        match self {
            Self::String(text) | Self::Resource(text) => std::slice::from_ref(text),
            Self::Struct(names) => names,
            _ => &[],
        }
    }
}

impl Entry {
    fn name(&self) -> Name<'_> {
        let family = match self.namespace {
            Namespace::Query => Family::Query,
            Namespace::Variable | Namespace::Inherited => Family::Variable,
            Namespace::Context => Family::Context,
            Namespace::This => Family::This,
        };
        let key = self.key.as_ref().map(|key| match key {
            Key::Number(number) => Value::Number(number.0),
            Key::String(text) => Value::String((**text).into()),
            Key::Resource(name) => Value::Resource((**name).into()),
        });
        Name { family, root: (*self.name).into(), members: "".into(), key }
    }
}

impl Contents {
    fn text(&self, position: u32) -> &str {
        &self.texts[position as usize]
    }

    /// Takes one value from the front of `nodes`.
    fn take_value<'a>(&'a self, nodes: &mut std::slice::Iter<'_, Node>) -> Value<'a> {
        match nodes.next() {
            Some(Node::Number(number) | Node::Derived(number)) => Value::Number(number.0),
            Some(&Node::String(text)) => Value::String(self.text(text).into()),
            Some(&Node::Resource(name)) => Value::Resource(self.text(name).into()),
            Some(Node::Entity(number)) => EntityId::new(number.0).into(),
            Some(&Node::Array(count)) => {
                Value::Array((0..count).map(|_| self.take_value(nodes)).collect())
            }
            Some(Node::Struct(names)) => {
                let member = |&name| (self.text(name).into(), self.take_value(nodes));
                Value::Struct(names.iter().map(member).collect())
            }
            None => Value::default(),
        }
    }

    /// Says what is wrong with an entry that was read, so that all else may trust it.
    #[cfg(feature = "serde")]
    fn check(&self, entry: &Entry) -> Result<(), &'static str> {
        match entry.key {
            Some(_) if entry.namespace != Namespace::Query => return Err("takes no key"),
            Some(Key::Number(key)) if !key.0.is_finite() => return Err("has no finite key"),
            _ => {}
        }
        // For each level that is open, the values that are still to come.
        let mut open = vec![usize::from(!entry.value.is_empty())];
        for node in &entry.value {
            while open.pop_if(|left| *left == 0).is_some() {}
            *open.last_mut().ok_or("has more than one value")? -= 1;
            if node.texts().iter().any(|&text| text as usize >= self.texts.len()) {
                return Err("refers to a text that is missing");
            }
            if matches!(node, Node::Array(_) | Node::Struct(_)) {
                if open.len() > crate::value::MAX_VALUE_DEPTH {
                    return Err("nests structs and arrays too deep");
                }
                open.push(node.child_count());
            }
        }
        if open.iter().all(|&left| left == 0) { Ok(()) } else { Err("lacks some of its members") }
    }
}

#[cfg(feature = "serde")]
fn read_checked<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Contents, D::Error> {
    let contents = Contents::deserialize(from)?;
    for entry in &contents.values {
        contents.check(entry).map_err(|why| {
            let name = crate::error::quoted(&entry.name().to_string());
            serde::de::Error::custom(format_args!("the saved {name} {why}"))
        })?;
    }
    Ok(contents)
}

impl fmt::Debug for SavedState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Versioned::V1(contents) = &self.0;
        let entry =
            |own: &Entry| (own.name().to_string(), contents.take_value(&mut own.value.iter()));
        let values = contents.values.iter().filter(|own| own.namespace != Namespace::Inherited);
        f.debug_map().entries(values.map(entry)).finish()
    }
}
