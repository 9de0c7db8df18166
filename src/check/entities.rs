//! What the game needs of an entity, though it plays here without.

use bedrock_controller::{Controller, Entry, State};
use bedrock_json::{Diagnostic, quoted};

use crate::codes::{NOT_DRAWN, NOT_IN_GAME, NOT_PLAYED};
use crate::definitions::{ClientEntity, Definitions, EntityKind};
use crate::{Rig, vanilla};

pub(super) fn check(rig: &Rig, all: &Definitions) -> Vec<Diagnostic> {
    let entity = rig.entity();
    let of_entity = [undrawn(entity), unplayed(entity), unqualified(entity)].into_iter().flatten();
    let found = of_entity.chain(full_names(rig, all));
    found.map(|each| each.with_definition(entity.identifier())).collect()
}

fn undrawn(entity: &ClientEntity) -> Option<Diagnostic> {
    let is_undrawn = entity.render_controllers.is_empty()
        && !entity.geometries.is_empty()
        && !vanilla::is_drawn_by_code(entity.identifier());
    is_undrawn.then(|| {
        let name = quoted(entity.identifier());
        let message = format!("{name} has no `render_controllers`, so the game does not draw it");
        let hint = "add `\"render_controllers\": [\"controller.render.default\"]`";
        entity.place().diagnostic(NOT_DRAWN, message).with_hint(hint)
    })
}

fn unplayed(entity: &ClientEntity) -> Option<Diagnostic> {
    let plays_nothing = entity.scripts.animate.as_ref().is_none_or(Vec::is_empty)
        && entity.controllers.is_empty()
        && !vanilla::is_drawn_by_code(entity.identifier());
    let first = entity.animations.values().next().filter(|_| plays_nothing)?;
    let message = format!(
        "{} has `animations`, but its `scripts.animate` plays none",
        quoted(entity.identifier())
    );
    Some(
        first
            .place
            .diagnostic(NOT_PLAYED, message)
            .with_hint("as it is, only `/playanimation` plays them"),
    )
}

fn unqualified(entity: &ClientEntity) -> Option<Diagnostic> {
    let name = entity.identifier();
    (!name.contains(':') && entity.kind() != EntityKind::Attachable).then(|| {
        let message = format!("the identifier {} has no namespace", quoted(name));
        entity.place().diagnostic(NOT_IN_GAME, message).with_hint("write it as `namespace:name`")
    })
}

/// The game looks a name up only among the entity's `animations`.
fn full_names(rig: &Rig, all: &Definitions) -> Vec<Diagnostic> {
    let entity = rig.entity();
    let of_states = rig.controllers().flat_map(Controller::states).flat_map(State::entries);
    let is_full = |entry: &&Entry| {
        let name = entry.name();
        !entity.animations.contains(name)
            && (all.clips.contains(name) || all.controllers.contains(name))
    };
    let warning = |entry: &Entry| {
        let message =
            format!("the game plays only short names, and {} is a full one", quoted(entry.name()));
        let hint = format!(
            "name it in the `animations` of {}, and use that name",
            quoted(entity.identifier())
        );
        entry.place().diagnostic(NOT_IN_GAME, message).with_hint(hint)
    };
    entity.scripts.animate.iter().flatten().chain(of_states).filter(is_full).map(warning).collect()
}
