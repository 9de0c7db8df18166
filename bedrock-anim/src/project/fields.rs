//! Fields as Blockbench saves them.

use bedrock_json::{Diagnostic, Items, Node};
use glam::{Vec3, vec3};

/// A field that is there and not `null`.
pub(super) fn field<'d>(object: Node<'d>, name: &str) -> Option<Node<'d>> {
    object.get(name).filter(|value| !value.is_null())
}

/// A field that Blockbench leaves out when it is at its default.
pub(super) fn or_default<'d, T: Default>(
    object: Node<'d>,
    name: &str,
    read: impl FnOnce(Node<'d>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    field(object, name).map_or_else(|| Ok(T::default()), read)
}

pub(super) fn list<'d>(object: Node<'d>, name: &str) -> Result<Items<'d>, Diagnostic> {
    // What is not an array has no items.
    field(object, name).map_or_else(|| object.object().map(|_| object.items()), Node::array)
}

/// A switch that is on unless the project turns it off.
pub(super) fn is_on(object: Node<'_>, name: &str) -> Result<bool, Diagnostic> {
    field(object, name).map_or(Ok(true), Node::bool)
}

/// A string that is there and not empty.
pub(super) fn text<'d>(object: Node<'d>, name: &str) -> Option<&'d str> {
    object.get(name)?.as_str().filter(|text| !text.trim().is_empty())
}

pub(super) fn uuid(node: Node<'_>) -> Option<&str> {
    node.get("uuid")?.as_str()
}

/// A point of the scene, in a geometry file's coordinates.
pub(super) fn point(object: Node<'_>, name: &str) -> Result<Vec3, Diagnostic> {
    or_default(object, name, Node::f32s).map(|[x, y, z]| vec3(0.0 - x, y, z))
}

/// An object's `rotation`, with a geometry file's signs.
pub(super) fn rotation(object: Node<'_>) -> Result<Vec3, Diagnostic> {
    or_default(object, "rotation", Node::f32s).map(|[x, y, z]| vec3(0.0 - x, 0.0 - y, z))
}
