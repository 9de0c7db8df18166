//! The diagnostics about materials and textures.

bedrock_json::codes! {
    UNKNOWN_PARENT_MATERIAL = warning("unknown-parent-material", "A material's parent is not defined, so it inherits from `entity_alphatest`.");
    MATERIAL_CYCLE = warning("material-cycle", "A material inherits from itself, so it inherits from `entity_alphatest` instead.");
    UNKNOWN_MATERIAL = note("unknown-material", "A material is neither built in nor defined, so it is drawn as `entity_alphatest`. `check` warns of one that looks like a misspelling.");
    UNUSABLE_TEXTURE = warning("unusable-texture", "A texture is missing, broken or too large, so the model is shown without it.");
    BAD_FLIPBOOK = warning("bad-flipbook", "A texture's animation is broken, or does not fit its picture.");
}
