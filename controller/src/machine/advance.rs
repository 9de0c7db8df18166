//! The first half of an update: weights, clocks, scripts and transitions.

use bedrock_anim::internal::{FadeSide, Step, UpdateContext, UpdateLimit};
use molang::Lanes;
use molang::internal::{column, vectorised};
use molang::time::Seconds;

use super::emitters::Stop;
use super::link::{Extent, Item, List, Playlist, Source};
use super::player::{ActiveState, ControllerRef, Emitters, Player, Takeover};
use super::taken::TakenTransition;

struct Advance<'a, 's, const N: usize> {
    player: &'a mut Player<N>,
    playlist: &'a Playlist,
    context: &'a mut UpdateContext<'s, N>,
    /// Nested controllers that all keep switching multiply one another's work, so these are limited.
    transitions: [u16; N],
}

impl<const N: usize> Player<N> {
    /// Lets the context's `dt` pass in some lanes: evaluates weights, moves clocks, takes transitions,
    /// runs scripts and queues effects.
    #[inline]
    pub fn advance(
        &mut self,
        playlist: &Playlist,
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) {
        let lanes = lanes & Lanes::first(N);
        if let Some(taken) = &mut self.taken {
            taken.clear();
        }
        Advance { player: self, playlist, context, transitions: [0; N] }.list(
            &playlist.root,
            None,
            lanes,
        );
        if playlist.reads_state_queries {
            self.write_state_queries(playlist, None, lanes, context);
        }
    }
}

impl<'a, const N: usize> Advance<'a, '_, N> {
    fn list(&mut self, list: &List, active: Option<ActiveState<'_>>, lanes: Lanes) {
        let base = active.map_or(Extent::default(), |active| active.bank);
        let mut finished_count = list
            .reads_state_queries
            .then(|| self.player.finished_count(self.playlist, active, lanes));
        for item in &list.items {
            if let Some(finished_count) = &mut finished_count {
                self.player.write_counted_state_queries(
                    self.playlist,
                    finished_count,
                    self.context,
                );
                finished_count.remove(self.player, self.playlist, item);
            }
            let at = base + item.at;
            let weighted = self.advance_entry(item, at, active, lanes);
            if let Source::Controller(index) = item.source
                && weighted.any()
            {
                self.controller(index, at, weighted);
            }
            if let Some(finished_count) = &mut finished_count {
                finished_count.add(self.player, self.playlist, item);
            }
        }
    }

    /// Evaluates an entry's weight, advances it if it is a clip, and gives the lanes that have weight.
    /// It stands apart from [`list`](Self::list) to keep its columns out of that recursion's frames.
    #[inline]
    fn advance_entry(
        &mut self,
        item: &Item,
        at: Extent,
        active: Option<ActiveState<'_>>,
        lanes: Lanes,
    ) -> Lanes {
        vectorised::<N, _>(
            self.context.state().simd_level(),
            #[inline(always)]
            || {
                if item.weight.program().is_some() {
                    self.context.set_anim_time(self.player.time_in(active));
                }
                let weight = self.context.evaluate(&item.weight, lanes);
                let weighted = lanes & Lanes::matching::<N>(|lane| weight[lane] > 0.0);
                let weight = |lane: usize| if weight[lane] > 0.0 { weight[lane] } else { 0.0 };
                let Source::Clip(clip) = &item.source else {
                    lanes.assign(&mut self.player.controllers[at.controllers].weight, weight);
                    return weighted;
                };
                let slot = &mut self.player.clips[at.clips];
                lanes.assign(&mut slot.weight, weight);
                if item.is_timeless {
                    slot.playhead.advance_timeless(weighted);
                } else if (weighted | (lanes & slot.playhead.running())).any() {
                    let step = Step::new(*self.context.dt(), lanes).with_weighted_lanes(weighted);
                    slot.playhead.advance(clip, step, self.context);
                }
                weighted
            },
        )
    }

    fn controller(&mut self, index: usize, at: Extent, mut lanes: Lanes) {
        let controller = ControllerRef { linked: &self.playlist.controllers[index], at };
        let mut resuming = Lanes::NONE;
        if !self.player.takeovers.is_empty() {
            (lanes, resuming) = self.obey_takeovers(index, controller, lanes);
        }
        let slot = &mut self.player.controllers[controller.at.controllers];
        let (starting, dt) = (lanes - slot.started, self.context.dt());
        slot.current.time.advance(dt, lanes);
        let fading = slot.fading & lanes;
        if fading.any() {
            slot.outgoing.time.advance(dt, fading);
            slot.fade_time.advance(dt, fading);
            self.run_outgoing(controller, fading);
        }
        if starting.any() {
            self.start(controller, starting, resuming);
        }
        let mut moved = Lanes::NONE;
        for (active, group) in self.player.groups(controller, FadeSide::Incoming, lanes) {
            self.run(active, group);
            let leaving = self.leave(controller, active, group);
            if leaving.any() {
                // A controller's first update never fades.
                self.begin_fade(controller, active, leaving, leaving - starting);
                moved |= leaving;
            }
        }
        if moved.any() {
            self.follow_chain(controller, moved);
        }
    }

    /// Enters the initial state, but for the lanes that are `resuming` in one of their own.
    #[inline(never)]
    fn start(&mut self, controller: ControllerRef<'a>, lanes: Lanes, resuming: Lanes) {
        let slot = &mut self.player.controllers[controller.at.controllers];
        let initial = controller.linked.definition.initial_state() as u32;
        slot.started |= lanes;
        (lanes - resuming).assign(&mut slot.current.state, |_| initial);
        for (active, group) in self.player.groups(controller, FadeSide::Incoming, lanes) {
            self.enter(active, group);
        }
    }

    /// Stops a controller where a runtime animation has taken it over, with no exit script. It gives
    /// the lanes that play it, and those of them that start it again.
    #[cold]
    fn obey_takeovers(
        &mut self,
        index: usize,
        controller: ControllerRef<'a>,
        lanes: Lanes,
    ) -> (Lanes, Lanes) {
        let is_due = |own: &Takeover| own.controller == index && lanes.contains(own.lane);
        let taken: Lanes =
            self.player.takeovers.iter().filter(|own| is_due(own)).map(|own| own.lane).collect();
        self.stop_emitters(|player, playlist, stop| {
            player.stop_controller(playlist, controller, taken, stop)
        });
        let slot = &mut self.player.controllers[controller.at.controllers];
        slot.started -= taken;
        slot.fading -= taken;
        let mut resuming = Lanes::NONE;
        for takeover in self.player.takeovers.iter_mut().filter(|own| is_due(own)) {
            if let Some(state) = takeover.resume_in {
                (slot.current.state[takeover.lane], takeover.has_resumed) = (state as u32, true);
                resuming.set(takeover.lane, true);
            }
        }
        ((lanes - taken) | resuming, resuming)
    }

    /// Lists as ended the emitters that `find` names.
    #[inline]
    fn stop_emitters(&mut self, find: impl FnOnce(&Player<N>, &Playlist, Stop<'_>)) {
        if self.playlist.has_emitters {
            find(self.player, self.playlist, &mut |lane, emitter| {
                self.context.stop_emitter(lane, emitter)
            });
        }
    }

    /// Ends the fades that are over, and runs the states that are still being left.
    fn run_outgoing(&mut self, controller: ControllerRef<'a>, fading: Lanes) {
        for (active, group) in self.player.groups(controller, FadeSide::Outgoing, fading) {
            let slot = &mut self.player.controllers[controller.at.controllers];
            let ended = group & slot.fade_time.reached(active.definition.fade_duration());
            slot.fading -= ended;
            self.stop_emitters(|player, playlist, stop| {
                player.stop_within(playlist, active, ended, stop)
            });
            let group = group - ended;
            if group.any() {
                self.run(active, group);
            }
        }
    }

    /// Follows a chain from the first transition on. The states passed through never play.
    fn follow_chain(&mut self, controller: ControllerRef<'a>, moved: Lanes) {
        let mut arriving = moved;
        for taken in 1.. {
            let may_go_on = taken < controller.linked.states.len();
            let mut leaving = Lanes::NONE;
            for (active, group) in self.player.groups(controller, FadeSide::Incoming, arriving) {
                self.enter(active, group);
                self.evaluate_variables(active, group);
                if may_go_on {
                    leaving |= self.leave(controller, active, group - self.player.stepwise);
                }
            }
            arriving = leaving;
            if arriving.is_empty() {
                break;
            }
        }
        for (active, group) in self.player.groups(controller, FadeSide::Incoming, moved) {
            self.run_entries(active, group);
        }
    }

    fn begin_fade(
        &mut self,
        controller: ControllerRef<'a>,
        active: ActiveState<'a>,
        leaving: Lanes,
        may_fade: Lanes,
    ) {
        let fading = if active.definition.fade.is_some() { may_fade } else { Lanes::NONE };
        self.stop_emitters(|player, playlist, stop| {
            player.stop_outgoing(playlist, controller, leaving, stop);
            player.stop_within(playlist, active, leaving - fading, stop);
        });
        let slot = &mut self.player.controllers[controller.at.controllers];
        slot.fading = (slot.fading - leaving) | fading;
        for lane in fading.iter() {
            slot.outgoing.state[lane] = active.index as u32;
            slot.outgoing.time.set(lane, slot.current.time.get(lane));
            slot.fade_time.set(lane, Seconds::ZERO);
        }
        if fading.any() {
            self.player.copy_bank(active, controller.bank(FadeSide::Outgoing), fading);
        }
    }

    fn enter(&mut self, active: ActiveState<'a>, lanes: Lanes) {
        self.player.controllers[active.slot].current.time.reset(lanes);
        self.player.reset(&active.state.list, active.bank, lanes);
        self.enter_state_scope(active, lanes);
        self.count_emitters(active, lanes, |emitters, count| emitters.after = count);
        active.state.on_entry.iter().for_each(|script| self.context.run_script(script, lanes));
        self.count_emitters(active, lanes, |emitters, count| emitters.last = count);
    }

    #[inline]
    fn count_emitters(
        &mut self,
        active: ActiveState<'a>,
        lanes: Lanes,
        note: fn(&mut Emitters, u32),
    ) {
        if let Some(emitters) = self.player.emitters.get_mut(active.slot) {
            lanes
                .iter()
                .for_each(|lane| note(&mut emitters[lane], self.context.emitter_count(lane)));
        }
    }

    /// Tries a state's transitions. The lanes that take one run its exit script and are given their
    /// target, which they are yet to enter.
    #[inline]
    fn leave(
        &mut self,
        controller: ControllerRef<'a>,
        active: ActiveState<'a>,
        lanes: Lanes,
    ) -> Lanes {
        let Some(choice) = active.state.choice.as_ref().filter(|_| lanes.any()) else {
            return Lanes::NONE;
        };
        self.player.open_scope(active, self.context);
        self.enter_state_scope(active, lanes);
        let mut chosen = [[0.0; N]];
        self.context.run(choice, lanes, &mut chosen);
        let mut leaving = lanes & Lanes::matching::<N>(|lane| chosen[0][lane] > 0.0);
        for lane in leaving.iter() {
            let transition = chosen[0][lane] as usize - 1;
            let target = active.definition.transitions[transition].target;
            if target == active.index {
                leaving.set(lane, false);
            } else if self.transitions[lane] == UpdateLimit::Transitions.count() {
                leaving.set(lane, false);
                self.context.library().report(UpdateLimit::Transitions);
            } else {
                self.transitions[lane] += 1;
                self.player.controllers[controller.at.controllers].current.state[lane] =
                    target as u32;
                if let Some(taken) = &mut self.player.taken {
                    let controller = controller.linked.definition.clone();
                    taken.push(TakenTransition { controller, from: active.index, transition });
                }
            }
        }
        if leaving.any() {
            self.context.run_script(&active.state.on_exit, leaving);
            self.stop_emitters(|player, _, stop| player.stop_own(active.slot, leaving, stop));
        }
        self.player.close_scope(active, lanes, self.context);
        leaving
    }

    #[inline]
    fn run(&mut self, active: ActiveState<'a>, lanes: Lanes) {
        self.evaluate_variables(active, lanes);
        self.run_entries(active, lanes);
    }

    #[inline]
    fn run_entries(&mut self, active: ActiveState<'a>, lanes: Lanes) {
        if !active.state.list.items.is_empty() {
            self.player.open_scope(active, self.context);
            self.list(&active.state.list, Some(active), lanes);
            self.player.close_scope(active, lanes, self.context);
        }
    }

    /// Evaluates a state's variables in order, so that each sees those before it.
    #[inline]
    fn evaluate_variables(&mut self, active: ActiveState<'a>, lanes: Lanes) {
        if active.state.variables.is_empty() {
            return;
        }
        self.enter_state_scope(active, lanes);
        for (variable, definition) in
            active.state.variables.iter().zip(&active.definition.variables)
        {
            let input = self.context.evaluate(&variable.input, lanes);
            let value = definition
                .remap
                .as_ref()
                .map_or(input, |curve| column(|lane| curve.at(input[lane])));
            variable.shadow(&value, self.context);
        }
        self.player.close_scope(active, lanes, self.context);
    }

    /// Sets the queries that a state's own expressions read.
    #[inline]
    fn enter_state_scope(&mut self, active: ActiveState<'a>, lanes: Lanes) {
        self.context.set_anim_time(self.player.time_in(Some(active)));
        if active.state.reads_state_queries {
            self.player.write_state_queries(self.playlist, Some(active), lanes, self.context);
        }
    }
}
