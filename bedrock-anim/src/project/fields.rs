//! Fields as Blockbench saves them.

use bedrock_json::{Diagnostic, Items, Node};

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
