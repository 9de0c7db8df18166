//! The second half of an update: stacking the clips that play.

use bedrock_anim::Pose;
use bedrock_anim::internal::{Crossfade, FadeSide, SkeletonId, Stage};
use molang::Lanes;
use molang::internal::column;

use super::link::{Extent, List, Playlist, Source};
use super::player::{Owner, Player, Site};

struct Posing<'a, const N: usize> {
    player: &'a mut Player<N>,
    playlist: &'a Playlist,
    skeleton: SkeletonId,
}

/// Some lanes, and the product of the weights that enclose an entry there.
#[derive(Clone, Copy)]
struct Share<'a, const N: usize> {
    weight: &'a [f32; N],
    lanes: Lanes,
}

impl<const N: usize> Player<N> {
    /// Stacks what is playing in some lanes on `pose`, in order. Only the Molang of keyframes runs.
    #[inline]
    pub fn pose(
        &mut self,
        playlist: &Playlist,
        skeleton: SkeletonId,
        lanes: Lanes,
        stage: &mut Stage<'_, N>,
        pose: &mut Pose<N>,
    ) {
        let share = Share { weight: &[1.0; N], lanes: lanes & Lanes::first(N) };
        Posing { player: self, playlist, skeleton }.list(&playlist.root, None, share, stage, pose);
        if playlist.asks_owner {
            self.announce(playlist, None, lanes, stage);
        }
    }
}

impl<const N: usize> Posing<'_, N> {
    fn list(
        &mut self,
        list: &List,
        owner: Option<Owner<'_>>,
        share: Share<'_, N>,
        stage: &mut Stage<'_, N>,
        pose: &mut Pose<N>,
    ) {
        let base = owner.map_or(Extent::default(), |owner| owner.bank);
        let times = |own: &[f32; N]| column(|lane| share.weight[lane] * own[lane]);
        let tally = list.asks_owner.then(|| self.player.tally(self.playlist, owner, share.lanes));
        for item in &list.items {
            let at = base + item.at;
            match item.source {
                Source::Clip(clip) => {
                    let voice = &self.player.voices[at.voices];
                    let lanes = share.lanes & voice.playhead.posing();
                    if lanes.any() {
                        if let Some(tally) = &tally {
                            self.player.announce_tally(self.playlist, tally, stage);
                        }
                        stage.apply(
                            clip,
                            self.skeleton,
                            voice.playhead.time(),
                            &times(&voice.weight),
                            lanes,
                            pose,
                        );
                    }
                }
                Source::Controller(index) => {
                    let weight = &times(&self.player.machines[at.machines].weight);
                    let lanes = share.lanes & Lanes::matching::<N>(|lane| weight[lane] > 0.0);
                    let site = Site { controller: &self.playlist.machines[index], at };
                    self.controller(site, Share { weight, lanes }, stage, pose);
                }
            }
        }
    }

    fn controller(
        &mut self,
        site: Site<'_>,
        share: Share<'_, N>,
        stage: &mut Stage<'_, N>,
        pose: &mut Pose<N>,
    ) {
        let machine = &self.player.machines[site.at.machines];
        let fading = share.lanes & machine.fading;
        if fading.is_empty() {
            return self.states(site, FadeSide::Incoming, share, stage, pose);
        }
        let mut fade = Crossfade::default();
        for lane in fading.iter() {
            let outgoing =
                &site.controller.definition.states()[machine.outgoing.state[lane] as usize];
            let remaining =
                outgoing.fade.as_ref().map_or(0.0, |curve| curve.at(machine.fade_time[lane]));
            fade.set(lane, 1.0 - remaining, outgoing.path);
        }
        stage.fade(&fade, pose, |stage, side, pose| {
            let lanes = if side == FadeSide::Outgoing { fading } else { share.lanes };
            self.states(site, side, Share { lanes, ..share }, stage, pose);
        });
    }

    #[inline]
    fn states(
        &mut self,
        site: Site<'_>,
        side: FadeSide,
        share: Share<'_, N>,
        stage: &mut Stage<'_, N>,
        pose: &mut Pose<N>,
    ) {
        for (owner, lanes) in self.player.groups(site, side, share.lanes) {
            self.player.open_scope(owner, stage);
            self.list(&owner.state.list, Some(owner), Share { lanes, ..share }, stage, pose);
            self.player.close_scope(owner, lanes, stage);
        }
    }
}
