//! The queries about a state: its time, and whether its entries have finished.

use bedrock_anim::internal::{FadeSide, UpdateContext};
use molang::Lanes;

use super::link::{Item, Playlist, Source};
use super::player::{ActiveState, ControllerRef, Player};

/// How many of a state's entries have finished. Each entry may ask about all the others as it
/// advances, so a running count avoids quadratic time.
pub(super) struct FinishedCount<'a, const N: usize> {
    active: Option<ActiveState<'a>>,
    lanes: Lanes,
    /// The entries in which something has not finished.
    unfinished: [i32; N],
    /// The entries in which something has finished.
    finished: [i32; N],
}

impl<const N: usize> FinishedCount<'_, N> {
    pub fn add(&mut self, player: &Player<N>, playlist: &Playlist, item: &Item) {
        self.count(player, playlist, item, 1);
    }

    pub fn remove(&mut self, player: &Player<N>, playlist: &Playlist, item: &Item) {
        self.count(player, playlist, item, -1);
    }

    #[inline]
    fn count(&mut self, player: &Player<N>, playlist: &Playlist, item: &Item, change: i32) {
        let Some(active) = self.active else { return };
        let [all, any] = player.item_finished(playlist, active, item, self.lanes);
        let (unfinished, finished) = (self.unfinished, self.finished);
        (self.lanes - all).assign(&mut self.unfinished, |lane| unfinished[lane] + change);
        any.assign(&mut self.finished, |lane| finished[lane] + change);
    }
}

impl<const N: usize> Player<N> {
    pub(super) fn finished_count<'a>(
        &self,
        playlist: &Playlist,
        active: Option<ActiveState<'a>>,
        lanes: Lanes,
    ) -> FinishedCount<'a, N> {
        let mut finished_count =
            FinishedCount { active, lanes, unfinished: [0; N], finished: [0; N] };
        for item in active.iter().flat_map(|active| &active.state.list.items) {
            finished_count.add(self, playlist, item);
        }
        finished_count
    }

    /// Sets `query.state_time` and the two finished queries.
    pub(super) fn write_state_queries(
        &self,
        playlist: &Playlist,
        active: Option<ActiveState<'_>>,
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) {
        let finished =
            active.map_or([Lanes::NONE; 2], |active| self.finished(playlist, active, lanes));
        playlist.slots.write(self.time_in(active), finished, context);
    }

    /// Sets the same queries from a running count.
    pub(super) fn write_counted_state_queries(
        &self,
        playlist: &Playlist,
        finished_count: &FinishedCount<'_, N>,
        context: &mut UpdateContext<'_, N>,
    ) {
        let all = Lanes::matching::<N>(|lane| {
            finished_count.active.is_some() & (finished_count.unfinished[lane] == 0)
        });
        let any = Lanes::matching::<N>(|lane| finished_count.finished[lane] > 0);
        playlist.slots.write(self.time_in(finished_count.active), [all, any], context);
    }

    /// The lanes in which all of a state's entries have finished, and those in which any has.
    fn finished(&self, playlist: &Playlist, active: ActiveState<'_>, lanes: Lanes) -> [Lanes; 2] {
        active.state.list.items.iter().fold([lanes, Lanes::NONE], |[all, any], item| {
            let [own_all, own_any] = self.item_finished(playlist, active, item, lanes);
            [all & own_all, any | own_any]
        })
    }

    /// The same for one entry. A controller answers for its current state.
    #[inline]
    fn item_finished(
        &self,
        playlist: &Playlist,
        active: ActiveState<'_>,
        item: &Item,
        lanes: Lanes,
    ) -> [Lanes; 2] {
        let at = active.bank + item.at;
        match &item.source {
            Source::Clip(_) => [self.clips[at.clips].playhead.finished() & lanes; 2],
            Source::Controller(index) => self
                .groups(
                    ControllerRef { linked: &playlist.controllers[*index], at },
                    FadeSide::Incoming,
                    lanes,
                )
                .map(|(nested, group)| self.finished(playlist, nested, group))
                .fold([Lanes::NONE; 2], |sum, group| [sum[0] | group[0], sum[1] | group[1]]),
        }
    }
}
