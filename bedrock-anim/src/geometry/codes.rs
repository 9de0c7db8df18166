//! The findings that are special to geometry.

bedrock_json::codes! {
    INHERITANCE_CYCLE = error("inheritance-cycle", "A geometry inherits from itself, directly or not.");
    UNKNOWN_BASE_GEOMETRY = warning("unknown-base-geometry", "A geometry inherits from one that is not loaded, and is skipped.");
    UNKNOWN_PARENT_BONE = warning("unknown-parent-bone", "A bone's parent does not exist, so it becomes a root.");
    BONE_CYCLE = warning("bone-cycle", "A bone is its own parent or ancestor, so it becomes a root.");
    DUPLICATE_BONE = warning("duplicate-bone", "Two bones of a geometry have one name, and are merged.");
    DUPLICATE_LOCATOR = warning("duplicate-locator", "Two locators of a geometry have one name, and the last one wins.");
    BAD_UV = warning("bad-uv", "A texture size, face name or UV rotation is invalid, and is ignored.");
}
