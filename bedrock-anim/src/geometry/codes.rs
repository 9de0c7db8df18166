//! The findings that are special to geometry.

use bedrock_json::Code;

/// A geometry inherits from itself.
pub const INHERITANCE_CYCLE: Code =
    Code::error("inheritance-cycle", "A geometry inherits from itself, directly or not.");

/// A geometry inherits from one that is not loaded. It is only a warning because add-ons inherit
/// from the game's own pack.
pub const UNKNOWN_BASE_GEOMETRY: Code = Code::warning(
    "unknown-base-geometry",
    "A geometry inherits from one that is not loaded, and is skipped.",
);

/// A bone's parent does not exist.
pub const UNKNOWN_PARENT_BONE: Code =
    Code::warning("unknown-parent-bone", "A bone's parent does not exist, so it becomes a root.");

/// A bone is its own parent or ancestor.
pub const BONE_CYCLE: Code =
    Code::warning("bone-cycle", "A bone is its own parent or ancestor, so it becomes a root.");

/// Two bones of a geometry have one name.
pub const DUPLICATE_BONE: Code =
    Code::warning("duplicate-bone", "Two bones of a geometry have one name, and are merged.");

/// Two locators of a geometry have one name.
pub const DUPLICATE_LOCATOR: Code = Code::warning(
    "duplicate-locator",
    "Two locators of a geometry have one name, and the last one wins.",
);

/// A texture size, face name or UV rotation makes no sense.
pub const BAD_UV: Code =
    Code::warning("bad-uv", "A texture size, face name or UV rotation is invalid, and is ignored.");

/// Every code of this module.
pub const ALL: &[Code] = &[
    INHERITANCE_CYCLE,
    UNKNOWN_BASE_GEOMETRY,
    UNKNOWN_PARENT_BONE,
    BONE_CYCLE,
    DUPLICATE_BONE,
    DUPLICATE_LOCATOR,
    BAD_UV,
];
