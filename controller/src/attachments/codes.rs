//! The diagnostics about attachments.

bedrock_json::codes! {
    UNKNOWN_BEARER_STATE = error("unknown-bearer-state", "An attachment names a state that no bearer has, so the entry never plays.");
    UNKNOWN_CONDITION = error("unknown-condition", "A condition's type is not registered, so its entry never plays, or its `when` always holds.");
    UNKNOWN_MOOD = error("unknown-mood", "A condition names a mood that does not exist, so its entry never plays.");
    BAD_REFERENCE = error("bad-reference", "An attachment's id, or a reference to a file, is malformed.");
    MISSING_FILE = error("missing-file", "An attachment refers to a file that does not exist.");
    MISSING_CLIP = error("missing-clip", "An attachment refers to a clip that its file lacks, or that did not load.");
    AMBIGUOUS_CLIP = warning("ambiguous-clip", "A reference names no clip in a file of several, so the first plays.");
    EMPTY_CLIP = warning("empty-clip", "An attachment plays a clip that has no bone tracks.");
    MISSING_TEXTURE = warning("missing-texture", "There is no image for a texture.");
    MISSING_POINT = warning("missing-point", "An attachment's `target` names a point or a tag that does not exist.");
    SKIPPED_MOUNT = warning("skipped-mount", "A bearer lacks the bone of an attachment's point, so nothing shows there.");
    UNKNOWN_ARMOR_SLOT = warning("unknown-armor-slot", "An attachment's `hides_under` names no slot of armour, so that name hides nothing.");
    NOT_IN_TOWNSTEAD = note("not-in-townstead", "An attachment has motion that plays here, and may not in Townstead.");
    REPLACED_CONDITION = warning("replaced-condition", "A type of condition was registered again, and the last one wins.");
}
