//! The codes of the diagnostics about animators. A state that is not declared is
//! [`UNKNOWN_STATE`](crate::codes::UNKNOWN_STATE), as in a controller.

use bedrock_json::Diagnostic;
use molang::time::Seconds;

use crate::numbers::Require;

bedrock_json::codes! {
    BAD_ANIMATOR_NUMBER = error("bad-animator-number", "A speed, time, weight or other number is outside its range.");
    BAD_STATE = error("bad-state", "A machine has no states, or a state is named `*`, is declared twice, never plays or has an empty tree.");
    BAD_PROPERTY_CLIP = error("bad-property-clip", "A clip has no name, or a track has keys that cannot be played.");
    BAD_CONDITION_TEXT = error("bad-condition-text", "A condition is neither a name nor a comparison with a literal.");
    DUPLICATE_PARAMETER = error("duplicate-parameter", "A parameter is declared twice.");
    UNKNOWN_PARAMETER = error("unknown-parameter", "A parameter is not declared.");
    WRONG_PARAMETER_KIND = error("wrong-parameter-kind", "A number, Boolean or trigger is used as one of the others.");
    KIND_MISMATCH = error("kind-mismatch", "Tracks, layers or the target disagree on the kind of a property.");
    UNRESOLVED_PATH = error("unresolved-path", "A path is empty, or the target has no such property.");
    WRONG_TARGET = error("wrong-target", "A step is not given the target or the claims that `play` was.");
    BAD_STACK = error("bad-stack", "A stack has no layers, or a layer's animator has been played or replaced.");
    OUT_OF_RANGE = error("out-of-range", "There is no channel or layer at an index.");
    CLAIM_TAKEN = warning("claim-taken", "A property had a writer, and a newer one has taken it.");
}

pub(super) const REQUIRE: Require = Require(BAD_ANIMATOR_NUMBER);

#[inline]
pub(super) fn check_dt(dt: Seconds) -> Result<(), Diagnostic> {
    if dt.is_valid_step() { Ok(()) } else { Err(bad_dt(dt)) }
}

#[cold]
fn bad_dt(dt: Seconds) -> Diagnostic {
    let message = format!("dt must be finite and not negative, but is {}", dt.as_f32());
    Diagnostic::new(BAD_ANIMATOR_NUMBER, message)
}

pub(super) fn out_of_range(what: &str, index: usize, count: usize) -> Diagnostic {
    Diagnostic::new(OUT_OF_RANGE, format!("there is no {what} {index}, of {count}"))
}
