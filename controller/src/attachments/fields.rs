//! The optional numbers of entries and conditions.

use std::ops::RangeInclusive;

use bedrock_json::{Diagnostic, Node};

pub(super) fn number(object: Node<'_>, key: &str, default: f32) -> Result<f32, Diagnostic> {
    object.get(key).map_or(Ok(default), Node::f32)
}

pub(super) fn bounds(node: Node<'_>) -> Result<RangeInclusive<f32>, Diagnostic> {
    Ok(number(node, "min", f32::NEG_INFINITY)?..=number(node, "max", f32::INFINITY)?)
}
