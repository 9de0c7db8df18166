//! The diagnostics about layers.

use crate::numbers::Require;

bedrock_json::codes! {
    BAD_LAYER_NUMBER = error("bad-layer-number", "A layer is given a speed, a length or a tick that is negative or not finite.");
    DUPLICATE_LAYER = error("duplicate-layer", "Two layers have one name.");
    ENDLESS_STAGE = error("endless-stage", "A clip follows one that loops, holds or freezes, and so would never play.");
    UNKNOWN_LAYER = warning("unknown-layer", "No layer has that name, so nothing changes.");
    UNKNOWN_LAYER_CLIP = warning("unknown-layer-clip", "A layer is asked for a clip that it cannot play, so nothing changes.");
}

pub(super) const REQUIRE: Require = Require(BAD_LAYER_NUMBER);
