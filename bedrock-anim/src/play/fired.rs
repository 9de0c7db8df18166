//! What an update hands to its host.

use crate::link::EffectId;

/// An effect that an update queued.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fired {
    /// Which effect.
    pub effect: EffectId,
    /// For which entity of a batch; 0 for a lone one.
    pub lane: u8,
}

impl Fired {
    /// The same effect, for an entity that has moved to another lane.
    #[must_use]
    pub fn in_lane(self, lane: usize) -> Self {
        Self { lane: lane as u8, ..self }
    }
}
