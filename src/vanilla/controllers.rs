//! Mojang's controllers that leave a mob in pieces.

use bedrock_anim::internal::parse_file;
use bedrock_controller::{Controller, Entry};
use bedrock_json::{NameMap, Source};

use crate::definitions::ClientEntity;

/// The ocelot lists a clip for its baby to sit, as the cat does, but its controller plays only the
/// adult's, which tears the baby's legs off. The game never shows that, since no ocelot sits there.
const OCELOT_MOVE: &str = "controller.animation.ocelot.move";
const SITTING_BY_AGE: &str = r#"[{"sit": "!query.is_baby"}, {"baby_sit": "query.is_baby"}]"#;

/// The controller that an entity plays in place of the published one of that name, if there is one.
pub(crate) fn repaired_controller(
    entity: &ClientEntity,
    all: &NameMap<Controller>,
) -> Option<Controller> {
    let published = all.get(OCELOT_MOVE).filter(|_| entity.animations.contains("baby_sit"))?;
    let state = published.states().iter().position(|state| {
        matches!(state.entries(), [only] if only.name() == "sit" && only.weight_text().is_none())
    })?;
    let source = Source::new(OCELOT_MOVE, SITTING_BY_AGE);
    let entries = parse_file(&source, |reader, list| Ok(Entry::read_list(list, reader))).ok()?;
    Some(published.with_entries(state, entries))
}
