//! The diagnostics that any JSON file can have.

crate::codes! {
    BAD_JSON = error("bad-json", "The file is not valid JSON.");
    BAD_ENCODING = error("bad-encoding", "The file is neither UTF-8 nor UTF-16 with a byte order mark.");
    WRONG_TYPE = error("wrong-type", "A value has the wrong type.");
    UNKNOWN_FIELD = warning("unknown-field", "A key looks like a misspelt field, and is ignored.");
    MISSING_FIELD = error("missing-field", "A required key is missing.");
    LIMIT = error("limit", "Something is too large or nested too deeply.");
    BAD_ARGUMENT = error("bad-argument", "A call was given a value that it cannot use.");
    DUPLICATE_KEY = warning("duplicate-key", "An object has the same key twice, and the last one wins.");
    TRAILING_COMMA = note("trailing-comma", "A comma follows the last entry, which strict JSON forbids.");
    UNUSUAL_ENCODING = note("unusual-encoding", "The file starts with a byte order mark, or is UTF-16.");
}
