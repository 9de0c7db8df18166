//! Reports what is wrong with the `binding` of a bone, which its geometry keeps as text.

use bedrock_anim::Platform;
use bedrock_anim::internal::{Defined, Reader};
use bedrock_json::Node;
use molang::EngineVersion;

use crate::codes::NOT_IN_GAME;

/// The first `format_version` in which the game reads bindings.
const FIRST_VERSION: EngineVersion = EngineVersion::new(1, 16, 0);

/// `root` is that of the model's file.
pub(super) fn check(model: &Defined<'_, ()>, root: Node<'_>, reader: &mut Reader<'_>) {
    let bones = model.body.get("bones").into_iter().flat_map(Node::items);
    let bindings = bones.filter_map(|bone| bone.get("binding"));
    let mut bindings =
        bindings.filter(|own| own.as_str().is_some_and(|text| !text.is_empty())).peekable();
    let Some(&first) = bindings.peek() else { return };
    let version = root
        .get("format_version")
        .and_then(|version| version.as_str()?.parse::<EngineVersion>().ok());
    reader.definition(&model.name, |reader| {
        if let Some(version) = version.filter(|&version| version < FIRST_VERSION)
            && reader.platform() == Platform::Bedrock
        {
            let message = format!("the game ignores a `binding` in a file of version {version}");
            let hint = format!("raise the `format_version` to {FIRST_VERSION}");
            reader.report(first.diagnostic(NOT_IN_GAME, message).with_hint(hint));
        }
        reader.leniently("the `binding` is passed over", |reader| {
            bindings.for_each(|own| _ = reader.value(own))
        });
        Ok(())
    });
}
