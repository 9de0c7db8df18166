//! The optional fields of definitions, points, entries and conditions.

use std::ops::RangeInclusive;

use bedrock_anim::glam::Vec3;
use bedrock_json::{Diagnostic, Diagnostics, Member, Node};

/// The most members of one object, or items of one list.
pub(super) const MAX_ITEMS: usize = 256;

/// Reads the fields of an object. One that is malformed is reported, and then counts as absent, as
/// one that is `null` does.
pub(super) struct Fields<'d, 'r> {
    pub object: Node<'d>,
    pub diagnostics: &'r mut Diagnostics,
}

impl<'d, 'r> Fields<'d, 'r> {
    pub fn new(object: Node<'d>, diagnostics: &'r mut Diagnostics) -> Self {
        Self { object, diagnostics }
    }

    /// `None`, with an error, for a node that is no object.
    pub fn of_object(node: Node<'d>, diagnostics: &'r mut Diagnostics) -> Option<Self> {
        diagnostics.ok(node.object())?;
        Some(Self::new(node, diagnostics))
    }

    pub fn get<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Node<'d>) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        self.diagnostics.ok(read(self.object.get(key).filter(|node| !node.is_null())?))
    }

    /// As [`get`](Self::get), for a field that is also absent if it is the empty string.
    pub fn text<T>(
        &mut self,
        key: &str,
        read: impl FnOnce(Node<'d>) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        self.diagnostics.ok(read(text(self.object, key)?))
    }

    pub fn vector(&mut self, key: &str) -> Option<Vec3> {
        self.get(key, Node::f32s).map(Vec3::from)
    }

    /// The fields of the object under a key.
    pub fn child(&mut self, key: &str) -> Option<Fields<'d, '_>> {
        Fields::of_object(self.get(key, Ok)?, self.diagnostics)
    }

    pub fn own_members(&mut self) -> Vec<Member<'d>> {
        self.bounded(self.object, self.object.members())
    }

    /// Those of the object under a key.
    pub fn members(&mut self, key: &str) -> Vec<Member<'d>> {
        self.child(key).map(|mut child| child.own_members()).unwrap_or_default()
    }

    /// Those of the list under a key.
    pub fn items(&mut self, key: &str) -> Vec<Node<'d>> {
        let list = self.get(key, |node| Ok((node, node.array()?)));
        list.map(|(node, items)| self.bounded(node, items)).unwrap_or_default()
    }

    /// Warns of each key that is nearly one of `known`. Tools and later releases add keys, so others pass.
    pub fn warn_of_misspellings(&mut self, known: &[&str]) {
        let members = self.object.members().take(MAX_ITEMS);
        self.diagnostics.extend(members.filter_map(|member| member.misspelling_of(known)));
    }

    fn bounded<I: ExactSizeIterator>(&mut self, node: Node<'_>, children: I) -> Vec<I::Item> {
        if children.len() > MAX_ITEMS {
            let count = children.len();
            let message = format!("only the first {MAX_ITEMS} of these {count} are read");
            self.diagnostics.push(node.diagnostic(bedrock_json::codes::LIMIT, message));
        }
        children.take(MAX_ITEMS).collect()
    }
}

/// A field, unless it is `null` or the empty string.
pub(super) fn text<'d>(object: Node<'d>, key: &str) -> Option<Node<'d>> {
    object.get(key).filter(|node| !node.is_null() && node.as_str() != Some(""))
}

/// The items of a list, or else the node itself.
pub(super) fn one_or_list(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.items().chain((!node.is_array()).then_some(node))
}

pub(super) fn number(object: Node<'_>, key: &str, default: f32) -> Result<f32, Diagnostic> {
    object.get(key).map_or(Ok(default), Node::f32)
}

pub(super) fn bounds(node: Node<'_>) -> Result<RangeInclusive<f32>, Diagnostic> {
    Ok(number(node, "min", f32::NEG_INFINITY)?..=number(node, "max", f32::INFINITY)?)
}
