//! The findings that only the checker makes.

bedrock_json::codes! {
    DUPLICATE_DEFINITION = warning("duplicate-definition", "A pack defines one name twice, and the later definition wins.");
    UNREACHABLE_STATE = warning("unreachable-state", "No transition that can fire leads to a state.");
    DEAD_TRANSITION = warning("dead-transition", "A transition can never fire.");
    MISSING_TEXTURE = warning("missing-texture", "There is no image for a texture.");
    UNKNOWN_PARTICLE = warning("unknown-particle", "No particle file has that identifier.");
    UNKNOWN_LOCATOR = warning("unknown-locator", "An effect names a locator that the entity's geometries lack, so it has no place.");
    UNMATCHED_PATTERN = note("unmatched-pattern", "A render controller's bone pattern fits no bone of the entity.");
    NOT_IN_GAME = warning("not-in-game", "Something that plays here, but that the game does not know.");
}
