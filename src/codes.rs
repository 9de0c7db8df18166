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
    UNBOUND_BONE = warning("unbound-bone", "An attachable's `binding` names no bone of its holder, and is passed over.");
    UNMAPPED_EFFECT = warning("unmapped-effect", "The entity does not map a sound's or particle's short name, so it fires with no id.");
    DUPLICATE_DEFINITION = warning("duplicate-definition", "A pack defines one name twice, and the later definition wins.");
    UNREACHABLE_STATE = warning("unreachable-state", "No transition that can fire leads to a state.");
    DEAD_TRANSITION = warning("dead-transition", "A transition can never fire.");
    UNKNOWN_PARTICLE = warning("unknown-particle", "No particle file has that identifier.");
    UNKNOWN_LOCATOR = warning("unknown-locator", "An effect names a locator that the entity's geometries lack, so it has no place.");
    UNMATCHED_PATTERN = note("unmatched-pattern", "A render controller's bone pattern fits no bone of the entity. One that looks like a misspelling is a warning.");
    MISSPELT_BONE = warning("misspelt-bone", "A clip animates a bone that no model which plays it has, and whose name is close to one that they have.");
    UNASSIGNED_VARIABLE = warning("unassigned-variable", "An entity reads a variable that nothing sets. With no similar name that is set, it is a note.");
    PROPERTY_MISUSE = warning("property-misuse", "A property is read that the behaviour entity does not declare or sync, or is compared with a value that it cannot have.");
    QUERY_ARGUMENTS = warning("query-arguments", "A query is given more or fewer arguments than the game takes.");
    UNAVAILABLE_QUERY = warning("unavailable-query", "The game does not have a query at the pack's version, on its side or in that kind of file. One that is only deprecated is a note.");
    MISPLACED_FILE = warning("misplaced-file", "A file lies where the game does not look for it.");
    NOT_DRAWN = warning("not-drawn", "An entity or render controller lacks a field without which the game draws nothing.");
    NOT_PLAYED = warning("not-played", "An entity has animations, and no list that plays any.");
    BAD_MANIFEST = warning("bad-manifest", "A manifest lacks a field, or has a bad UUID or module type, so the game refuses the pack.");
    UNMATCHED_IDENTIFIER = warning("unmatched-identifier", "A client entity has no behaviour entity, and its identifier is close to that of one which has no client entity.");
    NOT_IN_GAME = warning("not-in-game", "Something that plays here, but that the game does not know.");
}
