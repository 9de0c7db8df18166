//! The second half of an update: stacking the clips that play.

use bedrock_anim::Pose;
use bedrock_anim::internal::{BoundSkeleton, Crossfade, FadeSide, UpdateContext};
use molang::Lanes;
use molang::internal::column;

use super::link::{Extent, List, Playlist, Source};
use super::player::{ActiveState, ControllerRef, Player};

struct Posing<'a, const N: usize> {
    player: &'a mut Player<N>,
    playlist: &'a Playlist,
    skeleton: &'a BoundSkeleton,
}

/// Some lanes, and the product of the weights that enclose an entry there.
#[derive(Clone, Copy)]
struct WeightedLanes<'a, const N: usize> {
    weight: &'a [f32; N],
    lanes: Lanes,
}

impl<const N: usize> Player<N> {
    /// Stacks what is playing in some lanes on `pose`, in order. Only the Molang of keyframes runs.
    #[inline]
    pub fn pose(
        &mut self,
        playlist: &Playlist,
        skeleton: &BoundSkeleton,
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
        pose: &mut Pose<N>,
    ) {
        let weighted = WeightedLanes { weight: &[1.0; N], lanes: lanes & Lanes::first(N) };
        Posing { player: self, playlist, skeleton }.list(
            &playlist.root,
            None,
            weighted,
            context,
            pose,
        );
        if playlist.reads_state_queries {
            self.write_state_queries(playlist, None, lanes, context);
        }
    }
}

impl<const N: usize> Posing<'_, N> {
    fn list(
        &mut self,
        list: &List,
        active: Option<ActiveState<'_>>,
        weighted: WeightedLanes<'_, N>,
        context: &mut UpdateContext<'_, N>,
        pose: &mut Pose<N>,
    ) {
        let base = active.map_or(Extent::default(), |active| active.bank);
        let times = |own: &[f32; N]| column(|lane| weighted.weight[lane] * own[lane]);
        let finished_count = list
            .reads_state_queries
            .then(|| self.player.finished_count(self.playlist, active, weighted.lanes));
        for item in &list.items {
            let at = base + item.at;
            match &item.source {
                Source::Clip(clip) => {
                    let slot = &self.player.clips[at.clips];
                    let lanes = weighted.lanes & slot.playhead.posing();
                    if lanes.any() {
                        if let Some(finished_count) = &finished_count {
                            self.player.write_counted_state_queries(
                                self.playlist,
                                finished_count,
                                context,
                            );
                        }
                        let time = if item.is_timeless { &[0.0; N] } else { slot.playhead.time() };
                        context.apply(clip, self.skeleton, time, &times(&slot.weight), lanes, pose);
                    }
                }
                Source::Controller(index) => {
                    let weight = &times(&self.player.controllers[at.controllers].weight);
                    let lanes = weighted.lanes & Lanes::matching::<N>(|lane| weight[lane] > 0.0);
                    let controller =
                        ControllerRef { linked: &self.playlist.controllers[*index], at };
                    self.controller(controller, WeightedLanes { weight, lanes }, context, pose);
                }
            }
        }
    }

    fn controller(
        &mut self,
        controller: ControllerRef<'_>,
        weighted: WeightedLanes<'_, N>,
        context: &mut UpdateContext<'_, N>,
        pose: &mut Pose<N>,
    ) {
        let slot = &self.player.controllers[controller.at.controllers];
        let fading = weighted.lanes & slot.fading;
        if fading.is_empty() {
            return self.states(controller, FadeSide::Incoming, weighted, context, pose);
        }
        let mut fade = Crossfade::default();
        for lane in fading.iter() {
            let outgoing =
                &controller.linked.definition.states()[slot.outgoing.state[lane] as usize];
            fade.set(lane, 1.0 - slot.outgoing_weight(outgoing, lane), outgoing.path);
        }
        context.fade(&fade, pose, |context, side, pose| {
            let lanes = if side == FadeSide::Outgoing { fading } else { weighted.lanes };
            self.states(controller, side, WeightedLanes { lanes, ..weighted }, context, pose);
        });
    }

    #[inline]
    fn states(
        &mut self,
        controller: ControllerRef<'_>,
        side: FadeSide,
        weighted: WeightedLanes<'_, N>,
        context: &mut UpdateContext<'_, N>,
        pose: &mut Pose<N>,
    ) {
        for (active, lanes) in self.player.groups(controller, side, weighted.lanes) {
            self.player.open_scope(active, context);
            self.list(
                &active.state.list,
                Some(active),
                WeightedLanes { lanes, ..weighted },
                context,
                pose,
            );
            self.player.close_scope(active, lanes, context);
        }
    }
}
