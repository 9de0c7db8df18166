//! Suspending one of a playlist's controllers while a runtime animation plays in its place.

use super::link::Playlist;
use super::player::{Player, Takeover};

impl Takeover {
    /// A controller that lacks the state to resume in goes back to its initial one.
    pub fn new(
        playlist: &Playlist,
        controller: usize,
        lane: usize,
        resume_in: Option<&str>,
    ) -> Self {
        let definition = &playlist.controllers[controller].definition;
        let find = |name| definition.state_position(name).unwrap_or(definition.initial_state());
        Self { controller, lane, resume_in: resume_in.map(find), has_resumed: false }
    }
}

impl<const N: usize> Player<N> {
    pub(crate) fn take_over(&mut self, takeover: Takeover) {
        self.takeovers.push(takeover);
    }

    /// Forgets a lane's takeovers, and gives the controllers that have started again.
    pub(crate) fn end_takeovers(&mut self, lane: usize) -> impl Iterator<Item = usize> {
        let ended = self.takeovers.extract_if(.., move |takeover| takeover.lane == lane);
        ended.filter(|takeover| takeover.has_resumed).map(|takeover| takeover.controller)
    }
}
