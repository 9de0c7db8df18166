//! What plays here, but is not the game's own format.

use bedrock_json::{Diagnostics, Node};

use crate::codes::NOT_IN_GAME;
use crate::files::layout::Content;

/// Each form is reported once a file, since an exporter writes it throughout.
pub(super) fn check(content: Content, root: Node<'_>, diagnostics: &mut Diagnostics) {
    let mut reported = Vec::new();
    let mut report = |at: Node<'_>, what: &'static str, hint: &str| {
        if !reported.contains(&what) {
            reported.push(what);
            diagnostics.push(
                at.diagnostic(NOT_IN_GAME, format!("the game does not know {what}"))
                    .with_hint(hint),
            );
        }
    };
    const EXPORT: &str = "export the file again as a Bedrock animation";
    match content {
        Content::Controllers => {
            if let Some(states) = root.get("states") {
                report(
                    states,
                    "controllers of format version 1",
                    "put it under `animation_controllers`",
                );
            }
        }
        Content::Clips => {
            if let Some(list) = root.get("includes") {
                report(list, "GeckoLib's `includes`", EXPORT);
            }
            for clip in children(root, "animations") {
                if let Some(mode) = clip
                    .get("loop")
                    .filter(|mode| mode.as_str().is_some_and(|mode| mode != "hold_on_last_frame"))
                {
                    report(
                        mode,
                        "this spelling of `loop`",
                        "write true, false or \"hold_on_last_frame\"",
                    );
                }
                let channels =
                    children(clip, "bones").flat_map(Node::members).map(|channel| channel.value);
                for member in channels
                    .flat_map(Node::members)
                    .flat_map(|key| [key].into_iter().chain(key.value.members()))
                {
                    match (member.name, member.value.as_str()) {
                        ("vector", _) => report(member.key, "GeckoLib's `vector`", EXPORT),
                        ("easing", _) => report(member.key, "GeckoLib's `easing`", EXPORT),
                        ("lerp_mode", Some("step")) => report(
                            member.value,
                            "`step` keys",
                            "repeat the held value as the next key's `pre`",
                        ),
                        _ => {}
                    }
                }
            }
        }
        _ => {}
    }
}

fn children<'d>(node: Node<'d>, key: &str) -> impl Iterator<Item = Node<'d>> + use<'d> {
    node.get(key).into_iter().flat_map(Node::members).map(|member| member.value)
}
