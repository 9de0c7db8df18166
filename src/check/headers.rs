//! What the game needs of a file's version and names, though it plays here without.

use bedrock_anim::internal::Defined;
use bedrock_json::{Diagnostic, Diagnostics, Node, quoted};
use molang::EngineVersion;

use crate::codes::{NOT_DRAWN, NOT_IN_GAME};
use crate::definitions::Definition;
use crate::files::layout::Content;

/// From here on, an entity may have `scripts.animate`.
const FIRST_WITH_ANIMATE: EngineVersion = EngineVersion::new(1, 10, 0);
/// From here on, geometries stand in a list.
const FIRST_WITH_LIST: EngineVersion = EngineVersion::new(1, 12, 0);

pub(super) fn check(
    content: Content,
    root: Node<'_>,
    all: &[Defined<'_, Definition>],
    diagnostics: &mut Diagnostics,
) {
    diagnostics
        .extend(root.members().filter_map(|member| member.misspelling_of(&["format_version"])));
    let version = root.get("format_version").and_then(|version| version.as_str()?.parse().ok());
    // The game's oldest geometry files have no version.
    if root.get("format_version").is_none()
        && (content != Content::Geometry || root.get("minecraft:geometry").is_some())
    {
        let first = root.members().next().map_or(root, |member| member.key);
        diagnostics
            .push(first.diagnostic(NOT_IN_GAME, "the game needs a `format_version` in this file"));
    }
    if let Some(written) = root.get("format_version").filter(|_| version.is_none()) {
        let warning =
            written.diagnostic(NOT_IN_GAME, "the game does not know this `format_version`");
        diagnostics.push(warning.with_hint("write a string such as \"1.10.0\""));
    }
    for defined in all.iter().filter(|defined| defined.value.is_some()) {
        let found =
            [prefix(content, defined), version.and_then(|own| layout(content, root, defined, own))];
        let found = found.into_iter().flatten().chain(missing_choices(content, defined));
        diagnostics.extend(found.map(|each| each.with_definition(&defined.name)));
    }
}

fn prefix(content: Content, defined: &Defined<'_, Definition>) -> Option<Diagnostic> {
    let wanted = match content {
        Content::Entities => return None,
        Content::Geometry => "geometry.",
        Content::Clips => "animation.",
        Content::Controllers => "controller.animation.",
        Content::RenderControllers => "controller.render.",
    };
    let name = &*defined.name;
    let fits = name.get(..wanted.len()).is_some_and(|start| start.eq_ignore_ascii_case(wanted));
    let message = || format!("the game needs the name {} to begin with `{wanted}`", quoted(name));
    (!fits).then(|| defined.key.diagnostic(NOT_IN_GAME, message()))
}

/// A field that belongs to another version of the format than the file's.
fn layout(
    content: Content,
    root: Node<'_>,
    defined: &Defined<'_, Definition>,
    version: EngineVersion,
) -> Option<Diagnostic> {
    let body = defined.body;
    let (at, what, hint) = match content {
        Content::Entities if root.get("minecraft:client_entity").is_none() => return None,
        Content::Entities if version < FIRST_WITH_ANIMATE => (
            body.get("scripts")?.get("animate")?,
            "`scripts.animate`",
            "raise the `format_version` to 1.10.0",
        ),
        Content::Geometry if version < FIRST_WITH_LIST => (
            body.get("description").and(Some(defined.key))?,
            "`minecraft:geometry`",
            "raise the `format_version` to 1.12.0",
        ),
        Content::Geometry if body.get("description").is_none() => (
            defined.key,
            "a geometry outside `minecraft:geometry`",
            "lower the `format_version` to 1.10.0",
        ),
        _ => return None,
    };
    let message = format!("the game does not read {what} in a file of version {version}");
    Some(at.diagnostic(NOT_IN_GAME, message).with_hint(hint))
}

/// One of Mojang's own has no `materials`, so that is not asked for.
fn missing_choices(content: Content, defined: &Defined<'_, Definition>) -> Vec<Diagnostic> {
    let usual = [("geometry", r#""Geometry.default""#), ("textures", r#"["Texture.default"]"#)];
    let is_missing = |(field, _): &(&str, &str)| {
        content == Content::RenderControllers && defined.body.get(field).is_none()
    };
    let warning = |(field, value)| {
        let message = format!(
            "{} has no `{field}`, so the game draws nothing with it",
            quoted(&defined.name)
        );
        defined.key.diagnostic(NOT_DRAWN, message).with_hint(format!("add `\"{field}\": {value}`"))
    };
    usual.into_iter().filter(is_missing).map(warning).collect()
}
