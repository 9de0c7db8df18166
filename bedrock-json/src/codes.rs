//! The findings that any JSON file can have.

use crate::Code;

/// The file's syntax is broken.
pub const BAD_JSON: Code = Code::error("bad-json", "The file is not valid JSON.");

/// Bytes outside a comment are not text.
pub const BAD_ENCODING: Code = Code::error("bad-encoding", "The file is not UTF-8 or UTF-16 text.");

/// A value is of another kind than its place calls for.
pub const WRONG_TYPE: Code = Code::error("wrong-type", "A value has the wrong type.");

/// An object lacks a key that it needs.
pub const MISSING_FIELD: Code = Code::error("missing-field", "A required key is missing.");

/// A stated limit on size, count or depth is passed.
pub const LIMIT: Code = Code::error("limit", "Something is too large or nested too deeply.");

/// An object has the same key twice.
pub const DUPLICATE_KEY: Code =
    Code::warning("duplicate-key", "An object has the same key twice, and the last one wins.");

/// A comma follows the last entry of an array or object.
pub const TRAILING_COMMA: Code =
    Code::note("trailing-comma", "A comma follows the last entry, which strict JSON forbids.");

/// The file has a byte order mark, or is UTF-16.
pub const UNUSUAL_ENCODING: Code =
    Code::note("unusual-encoding", "The file starts with a byte order mark, or is UTF-16.");

/// Every code of this crate.
pub const ALL: &[Code] = &[
    BAD_JSON,
    BAD_ENCODING,
    WRONG_TYPE,
    MISSING_FIELD,
    LIMIT,
    DUPLICATE_KEY,
    TRAILING_COMMA,
    UNUSUAL_ENCODING,
];
