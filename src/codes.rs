//! The diagnostics about packs and entities. The lower crates have codes of their own.

pub use bedrock_anim::codes::{
    BAD_INCLUDE, BUDGET_SPENT, UNANSWERED_QUERY, UNKNOWN_QUERY, UNSET_VARIABLE,
};
pub use bedrock_controller::attachments::codes::MISSING_TEXTURE;
pub use bedrock_json::codes::{BAD_ARGUMENT, WRONG_TYPE};
pub use bedrock_material::codes::UNUSABLE_TEXTURE;

bedrock_json::codes! {
    UNREADABLE = error("unreadable", "A path cannot be read.");
    NO_PACK = error("no-pack", "What was to be checked holds no pack, project or definition.");
    BAD_SNAPSHOT = error("bad-snapshot", "A stored snapshot is damaged, or is of a later version.");
    ARRAY_CYCLE = error("array-cycle", "A render controller's array contains itself.");
    BAD_PROPERTY = error("bad-property", "An entity's property has no known type, no range or no values, and is dropped. A default that it cannot hold is a warning.");
    UNKNOWN_GEOMETRY = warning("unknown-geometry", "A geometry is not defined, so nothing is drawn with it.");
    UNKNOWN_RENDER_CONTROLLER = warning("unknown-render-controller", "A render controller is not defined.");
    UNKNOWN_RESOURCE = warning("unknown-resource", "A render controller names a geometry, texture, material or array that is not declared.");
        UNBOUND_BONE = warning("unbound-bone", "An attachable's `binding` does not compile or names no bone of its holder, and is passed over.");
    UNMAPPED_EFFECT = warning("unmapped-effect", "The entity does not map a sound's or particle's short name, so it fires with no id.");
    DUPLICATE_DEFINITION = warning("duplicate-definition", "A pack defines one name twice, and the later definition wins.");
    UNREACHABLE_STATE = warning("unreachable-state", "No transition that can fire leads to a state.");
    DEAD_TRANSITION = warning("dead-transition", "A transition can never fire.");
    UNKNOWN_PARTICLE = warning("unknown-particle", "No particle file has that identifier.");
    UNKNOWN_LOCATOR = warning("unknown-locator", "An effect names a locator that the entity's geometries lack, so it has no place.");
    UNMATCHED_PATTERN = note("unmatched-pattern", "A render controller's bone pattern fits no bone of the entity.");
    NOT_IN_GAME = warning("not-in-game", "Something that plays here, but that the game does not know.");
}
