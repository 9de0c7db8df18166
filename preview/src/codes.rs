//! The codes of this crate's diagnostics.

use blockrig::json::Code;

/// A texture is missing, broken or too large.
pub const UNUSABLE_TEXTURE: Code = Code::warning(
    "unusable-texture",
    "A texture is missing, broken or too large, so the model is shown without it.",
);
