//! What each running controller is doing, for a debugger.

use bedrock_anim::internal::{FadeSide, UpdateContext};
use molang::{Expression, Lanes, Value};

use super::definition::{Controller, State};
use super::link::{Extent, List, Playlist, Source};
use super::player::{ActiveState, ControllerRef, Player};

/// A running controller between two updates.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ControllerStatus {
    /// Its definition.
    pub controller: Controller,
    /// Its current state, as a position in [`Controller::states`].
    pub state: usize,
    /// The seconds that it has spent in that state.
    pub state_time: f32,
    /// The weight of its entry. At 0 it is suspended.
    pub weight: f32,
    /// During a fade, the position of the state that is being left, and the weight that this still has.
    pub fading_out: Option<(usize, f32)>,
    /// For each state, the present value of each transition's condition. Only those of the current
    /// state see a state's time, its variables and whether its entries have finished.
    pub conditions: Vec<Vec<Value<'static>>>,
}

/// Gives the value of each expression for an entity, and changes nothing.
type Evaluate<'a> = &'a dyn Fn(&[&Expression], &molang::State) -> Vec<Value<'static>>;

struct Inspection<'a, 's> {
    player: &'a mut Player,
    playlist: &'a Playlist,
    context: &'a mut UpdateContext<'s>,
    evaluate: Evaluate<'a>,
    statuses: Vec<ControllerStatus>,
}

const LANE: Lanes = Lanes::first(1);

impl Player {
    /// The status of each controller that [`states`](Self::states) lists. It overwrites the queries
    /// about a state, so give it a context with a copy of the entity's Molang state.
    pub fn statuses(
        &mut self,
        playlist: &Playlist,
        context: &mut UpdateContext<'_>,
        evaluate: Evaluate<'_>,
    ) -> Vec<ControllerStatus> {
        let mut inspection =
            Inspection { player: self, playlist, context, evaluate, statuses: Vec::new() };
        inspection.list(&playlist.root, Extent::default());
        inspection.statuses
    }
}

impl Inspection<'_, '_> {
    fn list(&mut self, list: &List, base: Extent) {
        for item in &list.items {
            let Source::Controller(index) = item.source else { continue };
            let controller =
                ControllerRef { linked: &self.playlist.controllers[index], at: base + item.at };
            for (active, _) in self.player.groups(controller, FadeSide::Incoming, LANE) {
                let definition = &controller.linked.definition;
                let mut conditions = self.conditions(definition.states(), None);
                self.player.open_scope(active, self.context);
                let current = std::slice::from_ref(active.definition);
                conditions[active.index] = self.conditions(current, Some(active)).concat();
                self.add_status(definition, active, conditions);
                self.list(&active.state.list, active.bank);
                self.player.close_scope(active, LANE, self.context);
            }
        }
    }

    fn conditions(
        &mut self,
        states: &[State],
        active: Option<ActiveState<'_>>,
    ) -> Vec<Vec<Value<'static>>> {
        self.context.set_anim_time(self.player.time_in(active));
        self.player.write_state_queries(self.playlist, active, LANE, self.context);
        let transitions = states.iter().flat_map(State::transitions);
        let all = Vec::from_iter(transitions.map(|each| each.condition.expression()));
        let mut values = (self.evaluate)(&all, self.context.state()).into_iter();
        states.iter().map(|state| values.by_ref().take(state.transitions.len()).collect()).collect()
    }

    fn add_status(
        &mut self,
        controller: &Controller,
        active: ActiveState<'_>,
        conditions: Vec<Vec<Value<'static>>>,
    ) {
        let slot = &self.player.controllers[active.slot];
        let fading_out = slot.fading.contains(0).then(|| {
            let state = slot.outgoing.state[0] as usize;
            (state, slot.outgoing_weight(&controller.states()[state], 0))
        });
        self.statuses.push(ControllerStatus {
            controller: controller.clone(),
            state: active.index,
            state_time: self.player.time_in(Some(active))[0],
            weight: slot.weight[0],
            fading_out,
            conditions,
        });
    }
}
