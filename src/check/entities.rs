//! What the game needs of an entity, though it plays here without.

use bedrock_json::{Diagnostic, quoted};

use crate::codes::NOT_DRAWN;
use crate::definitions::{ClientEntity, EntityKind};
use crate::vanilla;

pub(super) fn check(entity: &ClientEntity) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let (name, place) = (quoted(entity.identifier()), entity.place());
    if entity.kind() != EntityKind::Behaviour
        && entity.render_controllers.is_empty()
        && !entity.geometries.is_empty()
        && !vanilla::is_drawn_by_code(entity.identifier())
    {
        let message = format!("{name} has no `render_controllers`, so the game does not draw it");
        let hint = "add `\"render_controllers\": [\"controller.render.default\"]`";
        found.push(place.diagnostic(NOT_DRAWN, message).with_hint(hint));
    }
    found
}
