//! The context names that the clocks write and the default rules read.

/// What `life_time` falls back on.
pub(crate) const AGE: &str = "context.entity_age";
/// From 0 towards 1 over a timed action; else 0.
pub(crate) const ACTION_PROGRESS: &str = "context.action_progress";
