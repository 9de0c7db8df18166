//! An attachment's definition that was opened without its pack.

use bedrock_json::{Diagnostic, Node};

use crate::codes::NO_PACK;

/// The error for such a file, whose `animations` would otherwise be read as clips.
pub(super) fn attachment_error(root: Node<'_>) -> Option<Diagnostic> {
    let is_in_a_folder = root.place().source().name().contains("attachment");
    let has_schema =
        root.get("schema").and_then(Node::as_str).is_some_and(|own| own.contains(":attachment/"));
    root.get("geometry")?.as_str().filter(|_| is_in_a_folder || has_schema)?;
    let message = "this is an attachment's definition, which is read only as a part of its pack";
    let hint = "open the folder that holds `data/<namespace>/attachment/`";
    Some(root.diagnostic(NO_PACK, message).with_hint(hint))
}
