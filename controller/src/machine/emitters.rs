//! The emitters that a state has started, which end when it is left.

use bedrock_anim::Emitter;
use bedrock_anim::internal::FadeSide;
use molang::Lanes;

use super::link::{Extent, List, Playlist, Source};
use super::player::{ActiveState, ControllerRef, Emitters, Player};

/// Takes each emitter that ends, with its lane.
pub(super) type Stop<'a> = &'a mut dyn FnMut(usize, Emitter);

impl<const N: usize> Player<N> {
    /// The emitters of all the states that a lane is in, for when its entity stops playing.
    pub fn running_emitters(&self, playlist: &Playlist, lane: usize) -> Vec<Emitter> {
        let mut all = Vec::new();
        let stop = &mut |_, emitter| all.push(emitter);
        self.stop_list(playlist, (&playlist.root, Extent::default()), Lanes::only(lane), stop);
        all
    }

    /// Ends the emitters of the state that a controller is in.
    pub(super) fn stop_own(&self, slot: usize, lanes: Lanes, stop: Stop<'_>) {
        let Some(emitters) = self.emitters.get(slot) else { return };
        for lane in lanes.iter() {
            let Emitters { mut after, last } = emitters[lane];
            while after != last {
                let emitter = Emitter::after(after);
                stop(lane, emitter);
                after = emitter.get();
            }
        }
    }

    /// Ends those of all the controllers within a state that stops playing.
    pub(super) fn stop_within(
        &self,
        playlist: &Playlist,
        active: ActiveState<'_>,
        lanes: Lanes,
        stop: Stop<'_>,
    ) {
        self.stop_list(playlist, (&active.state.list, active.bank), lanes, stop);
    }

    /// Ends those within the state that a controller is fading out, whose own have ended already.
    pub(super) fn stop_outgoing(
        &self,
        playlist: &Playlist,
        controller: ControllerRef<'_>,
        lanes: Lanes,
        stop: Stop<'_>,
    ) {
        let fading = lanes & self.controllers[controller.at.controllers].fading;
        for (active, group) in self.groups(controller, FadeSide::Outgoing, fading) {
            self.stop_within(playlist, active, group, stop);
        }
    }

    /// Ends all those of a controller that stops playing.
    pub(super) fn stop_controller(
        &self,
        playlist: &Playlist,
        controller: ControllerRef<'_>,
        lanes: Lanes,
        stop: Stop<'_>,
    ) {
        for (active, group) in self.groups(controller, FadeSide::Incoming, lanes) {
            self.stop_own(active.slot, group, stop);
            self.stop_within(playlist, active, group, stop);
        }
        self.stop_outgoing(playlist, controller, lanes, stop);
    }

    fn stop_list(
        &self,
        playlist: &Playlist,
        (list, base): (&List, Extent),
        lanes: Lanes,
        stop: Stop<'_>,
    ) {
        for item in list.items.iter().filter(|_| !self.emitters.is_empty()) {
            if let Source::Controller(index) = item.source {
                let linked = &playlist.controllers[index];
                self.stop_controller(
                    playlist,
                    ControllerRef { linked, at: base + item.at },
                    lanes,
                    stop,
                );
            }
        }
    }
}
