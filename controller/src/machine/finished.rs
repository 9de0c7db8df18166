//! What a state tells its own expressions: its time, and whether its entries have finished.

use bedrock_anim::internal::{FadeSide, Stage};
use molang::Lanes;

use super::link::{Item, Playlist, Source};
use super::player::{Owner, Player, Site};

/// Counts a state's entries. Each may ask about all the others as it advances, and a count that is
/// kept up keeps that from taking quadratic time.
pub(super) struct Tally<'a, const N: usize> {
    owner: Option<Owner<'a>>,
    lanes: Lanes,
    /// The entries in which something has not finished.
    unfinished: [i32; N],
    /// The entries in which something has.
    finished: [i32; N],
}

impl<const N: usize> Tally<'_, N> {
    pub fn add(&mut self, player: &Player<N>, playlist: &Playlist, item: &Item) {
        self.count(player, playlist, item, 1);
    }

    pub fn remove(&mut self, player: &Player<N>, playlist: &Playlist, item: &Item) {
        self.count(player, playlist, item, -1);
    }

    #[inline]
    fn count(&mut self, player: &Player<N>, playlist: &Playlist, item: &Item, change: i32) {
        let Some(owner) = self.owner else { return };
        let [all, any] = player.item_finished(playlist, owner, item, self.lanes);
        let (unfinished, finished) = (self.unfinished, self.finished);
        (self.lanes - all).assign(&mut self.unfinished, |lane| unfinished[lane] + change);
        any.assign(&mut self.finished, |lane| finished[lane] + change);
    }
}

impl<const N: usize> Player<N> {
    pub(super) fn tally<'a>(
        &self,
        playlist: &Playlist,
        owner: Option<Owner<'a>>,
        lanes: Lanes,
    ) -> Tally<'a, N> {
        let mut tally = Tally { owner, lanes, unfinished: [0; N], finished: [0; N] };
        for item in owner.iter().flat_map(|owner| &owner.state.list.items) {
            tally.add(self, playlist, item);
        }
        tally
    }

    /// Sets `query.state_time` and the two finished queries.
    pub(super) fn announce(
        &self,
        playlist: &Playlist,
        owner: Option<Owner<'_>>,
        lanes: Lanes,
        stage: &mut Stage<'_, N>,
    ) {
        let finished =
            owner.map_or([Lanes::NONE; 2], |owner| self.finished(playlist, owner, lanes));
        self.write_queries(playlist, owner, finished, stage);
    }

    /// The same, from a count.
    pub(super) fn announce_tally(
        &self,
        playlist: &Playlist,
        tally: &Tally<'_, N>,
        stage: &mut Stage<'_, N>,
    ) {
        let all =
            Lanes::matching::<N>(|lane| tally.owner.is_some() & (tally.unfinished[lane] == 0));
        let any = Lanes::matching::<N>(|lane| tally.finished[lane] > 0);
        self.write_queries(playlist, tally.owner, [all, any], stage);
    }

    fn write_queries(
        &self,
        playlist: &Playlist,
        owner: Option<Owner<'_>>,
        [all, any]: [Lanes; 2],
        stage: &mut Stage<'_, N>,
    ) {
        let (slots, state) = (playlist.slots, stage.state());
        state.write_column(slots.state_time, self.time_in(owner));
        for (slot, lanes) in [(slots.all_finished, all), (slots.any_finished, any)] {
            let mut flags = [0.0; N];
            lanes.assign(&mut flags, |_| 1.0);
            state.write_column(slot, &flags);
        }
    }

    /// Where all of a state's entries have finished, and where any has.
    fn finished(&self, playlist: &Playlist, owner: Owner<'_>, lanes: Lanes) -> [Lanes; 2] {
        owner.state.list.items.iter().fold([lanes, Lanes::NONE], |[all, any], item| {
            let [own_all, own_any] = self.item_finished(playlist, owner, item, lanes);
            [all & own_all, any | own_any]
        })
    }

    /// The same for one entry. A controller answers for its current state.
    #[inline]
    fn item_finished(
        &self,
        playlist: &Playlist,
        owner: Owner<'_>,
        item: &Item,
        lanes: Lanes,
    ) -> [Lanes; 2] {
        let at = owner.bank + item.at;
        match item.source {
            Source::Clip(_) => [self.voices[at.voices].playhead.finished() & lanes; 2],
            Source::Controller(index) => self
                .groups(
                    Site { controller: &playlist.machines[index], at },
                    FadeSide::Incoming,
                    lanes,
                )
                .map(|(nested, group)| self.finished(playlist, nested, group))
                .fold([Lanes::NONE; 2], |sum, group| [sum[0] | group[0], sum[1] | group[1]]),
        }
    }
}
