//! The diagnostics about controllers.

bedrock_json::codes! {
    UNKNOWN_STATE = error("unknown-state", "An `initial_state` or a transition names a state that the controller lacks.");
    BAD_TRANSITION = error("bad-transition", "A transition has other than one key.");
    BAD_CURVE = error("bad-curve", "A point of a fade or remap curve has a key that is not a number.");
    BAD_FORMAT_VERSION = error("bad-format-version", "A controller file has a numeric `format_version` other than 1.");
    CONTROLLER_CYCLE = error("controller-cycle", "A controller plays itself, directly or not.");
        BAD_RUNTIME_ANIMATION = error("bad-runtime-animation", "A runtime animation has a blend-out time that is negative or not finite.");
    IMPLIED_INITIAL_STATE = warning("implied-initial-state", "A controller's only state is not called `default`, and no `initial_state` names it.");
    UNKNOWN_ANIMATION = warning("unknown-animation", "A name is neither a clip nor a controller, so it is skipped.");
}
