//! One entity's playlist state, by the names of its clips, controllers and states.

use std::collections::VecDeque;

use bedrock_anim::codes::NOT_RESTORED;
use bedrock_anim::internal::{FadeSide, SavedPlayhead};
use bedrock_json::{Diagnostic, Diagnostics, NameMap, quoted};
use molang::Lanes;
use molang::time::Seconds;

use super::link::{Extent, List, Playlist, Source};
use super::player::{ControllerRef, Emitters, Player, TransitionLimit};

/// What one entity of a [`Player`] is doing.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedPlayer {
    entries: SavedList,
    /// `None` if it is the playlist's own, so that another playlist's rules apply after a restore.
    limit: Option<TransitionLimit>,
}

/// The entries of one list. A name may occur several times, and then counts in order.
#[derive(Clone, Debug, Default, PartialEq)]
struct SavedList {
    clips: Vec<(Box<str>, SavedClip)>,
    controllers: Vec<(Box<str>, SavedController)>,
}

#[derive(Clone, Debug, PartialEq)]
struct SavedClip {
    weight: f32,
    playhead: SavedPlayhead,
}

#[derive(Clone, Debug, PartialEq)]
struct SavedController {
    weight: f32,
    /// `None` until it has started.
    current: Option<SavedActiveState>,
    /// The state that is fading out, and for how long it has been.
    outgoing: Option<(SavedActiveState, Seconds)>,
    /// Those of the current state.
    emitters: Emitters,
}

#[derive(Clone, Debug, PartialEq)]
struct SavedActiveState {
    name: Box<str>,
    time: Seconds,
    variables: Vec<(Box<str>, f32)>,
    entries: SavedList,
}

fn limit_of(is_stepwise: bool) -> TransitionLimit {
    if is_stepwise { TransitionLimit::One } else { TransitionLimit::Chain }
}

impl<const N: usize> Player<N> {
    /// What the entity in a lane is doing.
    pub fn save(&self, playlist: &Playlist, lane: usize) -> SavedPlayer {
        let saver = Saver { player: self, playlist, lane };
        let is_stepwise = self.stepwise.contains(lane);
        SavedPlayer {
            entries: saver.list(&playlist.root, Extent::default()),
            limit: (is_stepwise != playlist.is_stepwise).then(|| limit_of(is_stepwise)),
        }
    }

    /// Makes a lane go on from a saved state. It reports each part that the playlist no longer has.
    pub fn restore(
        &mut self,
        playlist: &Playlist,
        lane: usize,
        saved: &SavedPlayer,
    ) -> Diagnostics {
        let limit = saved.limit.unwrap_or(limit_of(playlist.is_stepwise));
        self.set_transition_limit(Lanes::only(lane), limit);
        let mut restorer = Restorer { player: self, playlist, lane, losses: Diagnostics::new() };
        restorer.list(&playlist.root, Extent::default(), &saved.entries);
        restorer.losses
    }
}

struct Saver<'a, const N: usize> {
    player: &'a Player<N>,
    playlist: &'a Playlist,
    lane: usize,
}

impl<const N: usize> Saver<'_, N> {
    fn list(&self, list: &List, base: Extent) -> SavedList {
        let mut saved = SavedList::default();
        for item in &list.items {
            let at = base + item.at;
            match &item.source {
                Source::Clip(clip) => {
                    let slot = &self.player.clips[at.clips];
                    let playhead = slot.playhead.save(self.lane);
                    let own = SavedClip { weight: slot.weight[self.lane], playhead };
                    saved.clips.push((clip.definition().name().into(), own));
                }
                Source::Controller(index) => {
                    let linked = &self.playlist.controllers[*index];
                    let own = self.controller(ControllerRef { linked, at });
                    saved.controllers.push((linked.definition.name().into(), own));
                }
            }
        }
        saved
    }

    fn controller(&self, controller: ControllerRef<'_>) -> SavedController {
        let (slot, lane) = (&self.player.controllers[controller.at.controllers], self.lane);
        let emitters = self.player.emitters.get(controller.at.controllers).map(|all| all[lane]);
        let outgoing = || (self.state(controller, FadeSide::Outgoing), slot.fade_time.get(lane));
        SavedController {
            weight: slot.weight[lane],
            current: slot
                .started
                .contains(lane)
                .then(|| self.state(controller, FadeSide::Incoming)),
            outgoing: slot.fading.contains(lane).then(outgoing),
            emitters: emitters.filter(|_| slot.started.contains(lane)).unwrap_or_default(),
        }
    }

    fn state(&self, controller: ControllerRef<'_>, side: FadeSide) -> SavedActiveState {
        let clock = self.player.controllers[controller.at.controllers].clock(side);
        let active = controller.active(clock.state[self.lane] as usize, side);
        let variables =
            active.definition.variables.iter().zip(&self.player.values[active.bank.values..]);
        SavedActiveState {
            name: active.definition.name.clone(),
            time: clock.time.get(self.lane),
            variables: variables
                .map(|(own, values)| (own.name.as_str().into(), values[self.lane]))
                .collect(),
            entries: self.list(&active.state.list, active.bank),
        }
    }
}

struct Restorer<'a, const N: usize> {
    player: &'a mut Player<N>,
    playlist: &'a Playlist,
    lane: usize,
    losses: Diagnostics,
}

impl<const N: usize> Restorer<'_, N> {
    fn list(&mut self, list: &List, base: Extent, saved: &SavedList) {
        self.player.reset(list, base, Lanes::only(self.lane));
        let (mut clips, mut controllers) = (by_name(&saved.clips), by_name(&saved.controllers));
        for item in &list.items {
            let at = base + item.at;
            match &item.source {
                Source::Clip(clip) => {
                    if let Some(saved) = take(&mut clips, clip.definition().name()) {
                        let slot = &mut self.player.clips[at.clips];
                        slot.weight[self.lane] = saved.weight;
                        slot.playhead.restore(self.lane, &saved.playhead);
                    }
                }
                Source::Controller(index) => {
                    let linked = &self.playlist.controllers[*index];
                    if let Some(saved) = take(&mut controllers, linked.definition.name()) {
                        self.controller(ControllerRef { linked, at }, saved);
                    }
                }
            }
        }
        for name in left_over(&clips).chain(left_over(&controllers)) {
            self.lose(format!("{} is no longer played here", quoted(name)), name);
        }
    }

    fn controller(&mut self, controller: ControllerRef<'_>, saved: &SavedController) {
        let (index, lane) = (controller.at.controllers, self.lane);
        self.player.controllers[index].weight[lane] = saved.weight;
        let Some(current) = &saved.current else { return };
        let Some(state) = self.find_state(controller, current) else { return };
        self.state(controller, FadeSide::Incoming, state, current);
        self.player.controllers[index].started.set(lane, true);
        if let Some(emitters) = self.player.emitters.get_mut(index) {
            emitters[lane] = saved.emitters;
        }

        let Some((outgoing, fade_time)) = &saved.outgoing else { return };
        let Some(state) = self.find_state(controller, outgoing) else { return };
        let definition = &controller.linked.definition;
        if !definition.states()[state].can_fade() {
            let message = format!("the state {} no longer fades out", quoted(&outgoing.name));
            return self.lose(message, definition.name());
        }
        self.state(controller, FadeSide::Outgoing, state, outgoing);
        let slot = &mut self.player.controllers[index];
        slot.fading.set(lane, true);
        slot.fade_time.set(lane, *fade_time);
    }

    fn find_state(
        &mut self,
        controller: ControllerRef<'_>,
        saved: &SavedActiveState,
    ) -> Option<usize> {
        let definition = &controller.linked.definition;
        let position = definition.state_position(&saved.name);
        if position.is_none() {
            self.lose(
                format!("the state {} no longer exists", quoted(&saved.name)),
                definition.name(),
            );
        }
        position
    }

    fn state(
        &mut self,
        controller: ControllerRef<'_>,
        side: FadeSide,
        state: usize,
        saved: &SavedActiveState,
    ) {
        let active = controller.active(state, side);
        let clock = self.player.controllers[active.slot].clock_mut(side);
        clock.state[self.lane] = state as u32;
        clock.time.set(self.lane, saved.time);

        let mut saved_values = by_name(&saved.variables);
        let values = &mut self.player.values[active.bank.values..];
        for (variable, values) in active.definition.variables.iter().zip(values) {
            values[self.lane] = take(&mut saved_values, &variable.name).copied().unwrap_or(0.0);
        }
        self.list(&active.state.list, active.bank, &saved.entries);
    }

    fn lose(&mut self, message: String, definition: &str) {
        self.losses.push(Diagnostic::new(NOT_RESTORED, message).with_definition(definition));
    }
}

/// The saved values of each name, in order.
type Queues<'a, T> = NameMap<VecDeque<&'a T>>;

fn by_name<T>(saved: &[(Box<str>, T)]) -> Queues<'_, T> {
    let mut queues = NameMap::new();
    for (name, value) in saved {
        queues.get_or_insert_with(name, VecDeque::new).push_back(value);
    }
    queues
}

fn take<'a, T>(queues: &mut Queues<'a, T>, name: &str) -> Option<&'a T> {
    queues.get_mut(name)?.pop_front()
}

fn left_over<'q, T>(queues: &'q Queues<'_, T>) -> impl Iterator<Item = &'q str> {
    queues.iter().filter(|(_, queue)| !queue.is_empty()).map(|(name, _)| name)
}
