//! The codes of what this crate finds in clips, geometry and projects.

pub use bedrock_json::codes::UNKNOWN_FIELD;
use bedrock_json::{Diagnostic, Place};

bedrock_json::codes! {
    BAD_MOLANG = error("bad-molang", "A Molang text does not compile.");
    LENIENT_MOLANG = warning("lenient-molang", "Molang that plays here and in Blockbench, but that the game refuses or misreads.");
    MISCOMPILED_MOLANG = warning("miscompiled-molang", "Molang that is right here, but that the game compiles to a wrong result.");
    DOUBTFUL_MOLANG = warning("doubtful-molang", "Valid Molang that is unlikely to do what was meant.");
    UNKNOWN_QUERY = warning("unknown-query", "A query is neither built in, Mojang's nor registered, and reads 0.");
    UNANSWERED_QUERY = warning("unanswered-query", "A query that is a function was read with no host or registry to answer it, and gave its default.");
    UNSET_VARIABLE = warning("unset-variable", "A name was read before it was set, and gave 0.");
    BUDGET_SPENT = warning("budget-spent", "Molang ran out of budget or passed the limit on structs, and gave 0.");
    UNEVALUATED_MOLANG = warning("unevaluated-molang", "Molang could not be evaluated as the host set it up, and gave 0.");
    UPDATE_LIMIT = warning("update-limit", "One update had too many laps, transitions, scripts or effects, and left the rest out.");
    BAD_TIME = warning("bad-time", "A keyframe or event has a time that is not a number, and is skipped.");
    DOUBTFUL_TIME = warning("doubtful-time", "A keyframe or event lies before 0, an event lies past the end, or two keyframes of a channel have one time.");
    MISPLACED_FIELD = warning("misplaced-field", "A field or keyframe stands at the wrong depth of its file, and is ignored.");
    UNKNOWN_INTERPOLATION = warning("unknown-interpolation", "A `lerp_mode` or easing does not exist, so the key is linear.");
    EMPTY_EFFECT = warning("empty-effect", "A sound or particle names no effect, and is skipped.");
    BAD_INCLUDE = error("bad-include", "A clip that a file includes is missing, or is included in a circle.");
    BAD_EASING = error("bad-easing", "An easing has an argument that it cannot work with.");
    UNREADABLE_TEXTURE = warning("unreadable-texture", "A project's texture is neither an embedded PNG or JPEG nor a linked picture that can be read.");
    SKIPPED_ELEMENT = warning("skipped-element", "A project's element is missing, or is of a kind that is left out, such as an armature.");
    SKIPPED_MOTION = warning("skipped-motion", "A project moves something in a way that is left out, such as by inverse kinematics.");
    SEVERAL_TEXTURES = warning("several-textures", "A project that is converted shows several textures, where a Bedrock model has one.");
    UNKNOWN_CHANNEL = warning("unknown-channel", "A project's keyframe is on a channel that does not exist, and is skipped.");
    RENAMED_BONE = note("renamed-bone", "Two groups of a project have one name, so the later gets another.");
    RENAMED_CLIP = note("renamed-clip", "Two clips of a project have one name, so the later gets a number.");
    MISSING_BONE = warning("missing-bone", "A clip animates a bone that the geometry lacks; the rest plays.");
    UNKNOWN_NAME = error("unknown-name", "Something was asked for by a name that does not exist.");
    NOT_RESTORED = warning("not-restored", "Something in a saved state no longer exists, so that part starts afresh.");
    INHERITANCE_CYCLE = error("inheritance-cycle", "A geometry inherits from itself, directly or not.");
    UNKNOWN_BASE_GEOMETRY = warning("unknown-base-geometry", "A geometry inherits from one that is not loaded, and is skipped.");
    UNKNOWN_PARENT_BONE = warning("unknown-parent-bone", "A bone's parent does not exist, so it becomes a root.");
    BONE_CYCLE = warning("bone-cycle", "A bone is its own parent or ancestor, so it becomes a root.");
    DUPLICATE_BONE = warning("duplicate-bone", "Two bones of a geometry have one name, and are merged.");
    DUPLICATE_LOCATOR = warning("duplicate-locator", "Two locators of a geometry have one name, and the last one wins.");
    BAD_UV = warning("bad-uv", "A texture size, face name or UV rotation is invalid, and is ignored.");
    BAD_POLYGON = warning("bad-polygon", "A polygon of a mesh has a bad index or number of corners, and is skipped.");
    BAD_EDIT = error("bad-edit", "A pose edit has a number that is not finite.");
    WRONG_GEOMETRY = error("wrong-geometry", "A bone's id or a pose is given to a geometry that has other bones.");
}

/// Gives a diagnostic a place, if there is one.
pub(crate) fn located(diagnostic: Diagnostic, place: Option<&Place>) -> Diagnostic {
    match place {
        Some(place) => diagnostic.with_place(place.clone()),
        None => diagnostic,
    }
}
