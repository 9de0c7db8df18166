//! One entity's playlist state, by the names of its clips, controllers and states.
//!
//! These types are a part of the snapshot's stored format, so a change needs a new version of that.
//! Weights are left out, since every update works them out anew.

use std::collections::VecDeque;

use bedrock_anim::Emitter;
use bedrock_anim::codes::NOT_RESTORED;
use bedrock_anim::internal::{FadeSide, Losses, SavedPlayhead};
use bedrock_json::{Diagnostic, Diagnostics, NameMap, quoted};
use molang::Lanes;
use molang::internal::stored::{Exact, Time};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::link::{Extent, List, Playlist, Source};
use super::player::{ControllerRef, Emitters, Player, TransitionLimit};

/// The most running emitters that are restored. The update that ends them lists each.
const MAX_EMITTERS: u32 = 16_384;

/// What one entity of a [`Player`] is doing.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct SavedPlayer {
    /// The first is the playlist's own, and states refer to the others, so that nothing nests.
    lists: Vec<SavedList>,
    /// Whether it takes one transition an update. It is `None` if that is as in the playlist, so that
    /// another playlist's rules apply after a restore.
    is_stepwise: Option<bool>,
}

/// The entries of one list that have started. A name may occur several times, and then counts in
/// order, so one that has not started is kept if a later one of its name has.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedList {
    clips: Vec<(Box<str>, Option<SavedPlayhead>)>,
    controllers: Vec<(Box<str>, Option<SavedController>)>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedController {
    current: SavedActiveState,
    /// The state that is fading out, and for how long it has been.
    outgoing: Option<(SavedActiveState, Time)>,
    /// Those that the current state has started.
    emitters: Option<SavedEmitters>,
}

#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedActiveState {
    name: Box<str>,
    time: Time,
    variables: Vec<(Box<str>, Exact<f32>)>,
    /// A position among the lists; `None` if none of its entries has started.
    entries: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedEmitters {
    /// The number of the emitter before the first.
    after: u32,
    count: u32,
}

fn limit_of(is_stepwise: bool) -> TransitionLimit {
    if is_stepwise { TransitionLimit::One } else { TransitionLimit::Chain }
}

impl<const N: usize> Player<N> {
    /// What the entity in a lane is doing.
    pub fn save(&self, playlist: &Playlist, lane: usize) -> SavedPlayer {
        let mut saver = Saver { player: self, playlist, lane, lists: vec![SavedList::default()] };
        saver.lists[0] = saver.list(&playlist.root, Extent::default());
        let is_stepwise = Some(self.stepwise.contains(lane));
        SavedPlayer {
            lists: saver.lists,
            is_stepwise: is_stepwise.filter(|&own| own != playlist.is_stepwise),
        }
    }

    /// Makes a lane go on from a saved state. It reports each part that the playlist no longer has.
    pub fn restore(
        &mut self,
        playlist: &Playlist,
        lane: usize,
        saved: &SavedPlayer,
    ) -> Diagnostics {
        let limit = limit_of(saved.is_stepwise.unwrap_or(playlist.is_stepwise));
        self.set_transition_limit(Lanes::only(lane), limit);
        let mut restorer = Restorer {
            player: self,
            playlist,
            lane,
            lists: saved.lists.iter().map(Some).collect(),
            emitters_left: MAX_EMITTERS,
            losses: Losses::default(),
        };
        restorer.list(&playlist.root, Extent::default(), Some(0));
        restorer.losses.finish()
    }
}

struct Saver<'a, const N: usize> {
    player: &'a Player<N>,
    playlist: &'a Playlist,
    lane: usize,
    lists: Vec<SavedList>,
}

impl<const N: usize> Saver<'_, N> {
    fn list(&mut self, list: &List, base: Extent) -> SavedList {
        let (mut clips, mut controllers) = (Vec::new(), Vec::new());
        for item in &list.items {
            let at = base + item.at;
            match &item.source {
                Source::Clip(clip) => {
                    let playhead = Some(self.player.clips[at.clips].playhead.save(self.lane));
                    clips
                        .push((clip.definition().name(), playhead.filter(|own| own.has_started())));
                }
                Source::Controller(index) => {
                    let linked = &self.playlist.controllers[*index];
                    let own = self.controller(ControllerRef { linked, at });
                    controllers.push((linked.definition.name(), own));
                }
            }
        }
        SavedList { clips: started(clips), controllers: started(controllers) }
    }

    fn controller(&mut self, controller: ControllerRef<'_>) -> Option<SavedController> {
        let (player, index, lane) = (self.player, controller.at.controllers, self.lane);
        let slot = &player.controllers[index];
        let emitters = player.emitters.get(index).map(|all| all[lane]).unwrap_or_default();
        let Emitters { after, last } = emitters;
        // Counting skips 0 when it starts again.
        let count = last.wrapping_sub(after) - u32::from(last < after);
        slot.started.contains(lane).then(|| SavedController {
            current: self.state(controller, FadeSide::Incoming),
            outgoing: slot.fading.contains(lane).then(|| {
                (self.state(controller, FadeSide::Outgoing), Time(slot.fade_time.get(lane)))
            }),
            emitters: (count > 0).then_some(SavedEmitters { after, count }),
        })
    }

    fn state(&mut self, controller: ControllerRef<'_>, side: FadeSide) -> SavedActiveState {
        let (player, lane) = (self.player, self.lane);
        let clock = player.controllers[controller.at.controllers].clock(side);
        let active = controller.active(clock.state[lane] as usize, side);
        let variables =
            active.definition.variables.iter().zip(&player.values[active.bank.values..]);
        let list = self.list(&active.state.list, active.bank);
        SavedActiveState {
            name: active.definition.name.clone(),
            time: Time(clock.time.get(lane)),
            variables: variables
                .map(|(own, values)| (own.name.as_str().into(), Exact(values[lane])))
                .collect(),
            entries: (list != SavedList::default()).then(|| {
                self.lists.push(list);
                self.lists.len() as u32 - 1
            }),
        }
    }
}

/// Leaves out the entries that have not started, where that shifts no other of their name.
fn started<T>(entries: Vec<(&str, Option<T>)>) -> Vec<(Box<str>, Option<T>)> {
    let (mut kept, mut names) = (Vec::new(), NameMap::new());
    for (name, entry) in entries.into_iter().rev() {
        if entry.is_some() || names.contains(name) {
            names.insert(name, ());
            kept.push((name.into(), entry));
        }
    }
    kept.reverse();
    kept
}

struct Restorer<'a, const N: usize> {
    player: &'a mut Player<N>,
    playlist: &'a Playlist,
    lane: usize,
    /// Each is taken as it is restored, so that none counts twice.
    lists: Vec<Option<&'a SavedList>>,
    emitters_left: u32,
    losses: Losses,
}

impl<const N: usize> Restorer<'_, N> {
    fn list(&mut self, list: &List, base: Extent, position: Option<u32>) {
        self.player.reset(list, base, Lanes::only(self.lane));
        let Some(position) = position else { return };
        let Some(saved) = self.lists.get_mut(position as usize).and_then(Option::take) else {
            return self.losses.lose(|| format!("the saved list of entries {position} is missing"));
        };
        let (mut clips, mut controllers) = (by_name(&saved.clips), by_name(&saved.controllers));
        for item in &list.items {
            let at = base + item.at;
            match &item.source {
                Source::Clip(clip) => {
                    if let Some(Some(saved)) = take(&mut clips, clip.definition().name()) {
                        self.player.clips[at.clips].playhead.restore(self.lane, saved);
                    }
                }
                Source::Controller(index) => {
                    let linked = &self.playlist.controllers[*index];
                    if let Some(Some(saved)) = take(&mut controllers, linked.definition.name()) {
                        self.controller(ControllerRef { linked, at }, saved);
                    }
                }
            }
        }
        for name in left_over(&clips).chain(left_over(&controllers)) {
            self.lose(|| format!("{} is no longer played here", quoted(name)), name);
        }
    }

    fn controller(&mut self, controller: ControllerRef<'_>, saved: &SavedController) {
        let (index, lane) = (controller.at.controllers, self.lane);
        let definition = &controller.linked.definition;
        let Some(state) = self.find_state(controller, &saved.current) else { return };
        self.state(controller, FadeSide::Incoming, state, &saved.current);
        self.player.controllers[index].started.set(lane, true);
        let SavedEmitters { after, count } = saved.emitters.unwrap_or_default();
        let left = self.emitters_left.checked_sub(count);
        self.emitters_left = left.unwrap_or(self.emitters_left);
        let emitters = self.player.emitters.get_mut(index);
        let is_kept = emitters.is_some() && left.is_some();
        if let Some(emitters) = emitters {
            let steps = 0..if is_kept { count } else { 0 };
            let last = steps.fold(after, |number, _| Emitter::after(number).get());
            emitters[lane] = Emitters { after, last };
        }
        if count > 0 && !is_kept {
            self.lose(
                || format!("{count} emitters will not be listed as ended"),
                definition.name(),
            );
        }

        let Some((outgoing, fade_time)) = &saved.outgoing else { return };
        let Some(state) = self.find_state(controller, outgoing) else { return };
        if !definition.states()[state].can_fade() {
            let message = || format!("the state {} no longer fades out", quoted(&outgoing.name));
            return self.lose(message, definition.name());
        }
        self.state(controller, FadeSide::Outgoing, state, outgoing);
        let slot = &mut self.player.controllers[index];
        slot.fading.set(lane, true);
        slot.fade_time.set(lane, fade_time.0);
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
                || format!("the state {} no longer exists", quoted(&saved.name)),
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
        clock.time.set(self.lane, saved.time.0);

        let mut saved_values = by_name(&saved.variables);
        let values = &mut self.player.values[active.bank.values..];
        for (variable, values) in active.definition.variables.iter().zip(values) {
            values[self.lane] = take(&mut saved_values, &variable.name).map_or(0.0, |own| own.0);
        }
        self.list(&active.state.list, active.bank, saved.entries);
    }

    fn lose(&mut self, message: impl FnOnce() -> String, definition: &str) {
        self.losses.push(|| Diagnostic::new(NOT_RESTORED, message()).with_definition(definition));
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
