//! The first half of an update: weights, clocks, scripts and transitions.

use bedrock_anim::internal::{FadeSide, Stage, Step};
use molang::Lanes;
use molang::internal::column;

use super::link::{Extent, List, Playlist, Source};
use super::player::{Owner, Player, Site};

/// Nested controllers that all keep switching multiply one another's work. Past this many
/// transitions in one update, an entity takes no more.
const MAX_TRANSITIONS: u16 = 4096;

struct Advance<'a, 's, const N: usize> {
    player: &'a mut Player<N>,
    playlist: &'a Playlist,
    stage: &'a mut Stage<'s, N>,
    transitions: [u16; N],
}

impl<const N: usize> Player<N> {
    /// Lets the stage's `dt` pass in some lanes: evaluates weights, moves clocks, takes transitions,
    /// runs scripts and queues effects.
    #[inline]
    pub fn advance(&mut self, playlist: &Playlist, lanes: Lanes, stage: &mut Stage<'_, N>) {
        let lanes = lanes & Lanes::first(N);
        Advance { player: self, playlist, stage, transitions: [0; N] }.list(
            &playlist.root,
            None,
            lanes,
        );
        if playlist.asks_owner {
            self.announce(playlist, None, lanes, stage);
        }
    }
}

impl<'a, const N: usize> Advance<'a, '_, N> {
    fn list(&mut self, list: &List, owner: Option<Owner<'_>>, lanes: Lanes) {
        let base = owner.map_or(Extent::default(), |owner| owner.bank);
        let mut tally = list.asks_owner.then(|| self.player.tally(self.playlist, owner, lanes));
        for item in &list.items {
            if let Some(tally) = &mut tally {
                self.player.announce_tally(self.playlist, tally, self.stage);
                tally.remove(self.player, self.playlist, item);
            }
            if item.weight.program().is_some() {
                self.stage.set_anim_time(self.player.time_in(owner));
            }
            let (weight, at) = (self.stage.evaluate(&item.weight, lanes), base + item.at);
            let heard = lanes & Lanes::matching::<N>(|lane| weight[lane] > 0.0);
            let weight = |lane: usize| if weight[lane] > 0.0 { weight[lane] } else { 0.0 };
            match item.source {
                Source::Clip(clip) => {
                    let voice = &mut self.player.voices[at.voices];
                    lanes.assign(&mut voice.weight, weight);
                    voice.playhead.advance(
                        clip,
                        Step::new(*self.stage.dt(), lanes).heard_in(heard),
                        self.stage,
                    );
                }
                Source::Controller(index) => {
                    lanes.assign(&mut self.player.machines[at.machines].weight, weight);
                    if heard.any() {
                        self.controller(
                            Site { controller: &self.playlist.machines[index], at },
                            heard,
                        );
                    }
                }
            }
            if let Some(tally) = &mut tally {
                tally.add(self.player, self.playlist, item);
            }
        }
    }

    fn controller(&mut self, site: Site<'a>, lanes: Lanes) {
        let (machine, dt) = (&mut self.player.machines[site.at.machines], *self.stage.dt());
        let starting = lanes - machine.started;
        let tick = |clock: &mut [f32; N], lanes: Lanes| {
            let now = *clock;
            lanes.assign(clock, |lane| (now[lane] + dt[lane]).min(f32::MAX));
        };
        tick(&mut machine.current.time, lanes);
        if (machine.fading & lanes).any() {
            tick(&mut machine.outgoing.time, lanes);
            tick(&mut machine.fade_time, lanes);
            self.run_outgoing(site, lanes);
        }
        if starting.any() {
            let machine = &mut self.player.machines[site.at.machines];
            machine.started |= starting;
            starting.assign(&mut machine.current.state, |_| {
                site.controller.definition.initial_state() as u32
            });
            self.enter(
                site.owner(site.controller.definition.initial_state(), FadeSide::Incoming),
                starting,
            );
        }
        let mut moved = Lanes::NONE;
        for (owner, group) in self.player.groups(site, FadeSide::Incoming, lanes) {
            self.run(owner, group);
            let leaving = self.leave(site, owner, group);
            if leaving.any() {
                // A controller's first update never fades.
                self.begin_fade(site, owner, leaving, leaving - starting);
                moved |= leaving;
            }
        }
        if moved.any() {
            self.settle(site, moved);
        }
    }

    /// Ends the fades that are over, and runs the states that are still being left.
    fn run_outgoing(&mut self, site: Site<'a>, lanes: Lanes) {
        let fading = lanes & self.player.machines[site.at.machines].fading;
        for (owner, group) in self.player.groups(site, FadeSide::Outgoing, fading) {
            let (machine, duration) =
                (&mut self.player.machines[site.at.machines], owner.definition.fade_duration());
            machine.fading -=
                group & Lanes::matching::<N>(|lane| machine.fade_time[lane] >= duration);
            let group = group & machine.fading;
            if group.any() {
                self.run(owner, group);
            }
        }
    }

    /// Follows a chain from the first transition on. The states passed through never play.
    fn settle(&mut self, site: Site<'a>, moved: Lanes) {
        let mut arriving = moved;
        for taken in 1.. {
            let may_go_on = taken < site.controller.states.len();
            let mut leaving = Lanes::NONE;
            for (owner, group) in self.player.groups(site, FadeSide::Incoming, arriving) {
                self.enter(owner, group);
                self.evaluate_variables(owner, group);
                if may_go_on {
                    leaving |= self.leave(site, owner, group - self.player.stepwise);
                }
            }
            arriving = leaving;
            if arriving.is_empty() {
                break;
            }
        }
        for (owner, group) in self.player.groups(site, FadeSide::Incoming, moved) {
            self.run_entries(owner, group);
        }
    }

    fn begin_fade(&mut self, site: Site<'a>, owner: Owner<'a>, leaving: Lanes, may_fade: Lanes) {
        let fading = if owner.definition.fade.is_some() { may_fade } else { Lanes::NONE };
        let machine = &mut self.player.machines[site.at.machines];
        machine.fading = (machine.fading - leaving) | fading;
        if fading.any() {
            let time = machine.current.time;
            fading.assign(&mut machine.outgoing.state, |_| owner.index as u32);
            fading.assign(&mut machine.outgoing.time, |lane| time[lane]);
            fading.assign(&mut machine.fade_time, |_| 0.0);
            self.player.copy_bank(owner, site.bank(FadeSide::Outgoing), fading);
        }
    }

    fn enter(&mut self, owner: Owner<'a>, lanes: Lanes) {
        lanes.assign(&mut self.player.machines[owner.machine].current.time, |_| 0.0);
        self.player.reset(owner, lanes);
        self.speak_as(owner, lanes);
        owner.state.on_entry.iter().for_each(|cue| self.stage.cue(cue, lanes));
    }

    /// Tries a state's transitions. The lanes that take one run its exit script and are given their
    /// target, which they are yet to enter.
    #[inline]
    fn leave(&mut self, site: Site<'a>, owner: Owner<'a>, lanes: Lanes) -> Lanes {
        let Some(choice) = owner.state.choice.as_ref().filter(|_| lanes.any()) else {
            return Lanes::NONE;
        };
        self.player.open_scope(owner, self.stage);
        self.speak_as(owner, lanes);
        let mut chosen = [[0.0; N]];
        self.stage.run(choice, lanes, &mut chosen);
        let mut leaving = lanes & Lanes::matching::<N>(|lane| chosen[0][lane] > 0.0);
        for lane in leaving.iter() {
            let target = owner.definition.transitions[chosen[0][lane] as usize - 1].target;
            if target == owner.index || self.transitions[lane] == MAX_TRANSITIONS {
                leaving.set(lane, false);
            } else {
                self.transitions[lane] += 1;
                self.player.machines[site.at.machines].current.state[lane] = target as u32;
            }
        }
        if leaving.any() {
            self.stage.cue(&owner.state.on_exit, leaving);
        }
        self.player.close_scope(owner, lanes, self.stage);
        leaving
    }

    #[inline]
    fn run(&mut self, owner: Owner<'a>, lanes: Lanes) {
        self.evaluate_variables(owner, lanes);
        self.run_entries(owner, lanes);
    }

    #[inline]
    fn run_entries(&mut self, owner: Owner<'a>, lanes: Lanes) {
        if !owner.state.list.items.is_empty() {
            self.player.open_scope(owner, self.stage);
            self.list(&owner.state.list, Some(owner), lanes);
            self.player.close_scope(owner, lanes, self.stage);
        }
    }

    /// Each variable sees those before it.
    #[inline]
    fn evaluate_variables(&mut self, owner: Owner<'a>, lanes: Lanes) {
        if owner.state.variables.is_empty() {
            return;
        }
        self.speak_as(owner, lanes);
        for (variable, definition) in owner.state.variables.iter().zip(&owner.definition.variables)
        {
            let input = self.stage.evaluate(&variable.input, lanes);
            let value = definition
                .remap
                .as_ref()
                .map_or(input, |curve| column(|lane| curve.at(input[lane])));
            variable.shadow(&value, self.stage);
        }
        self.player.close_scope(owner, lanes, self.stage);
    }

    /// Sets the queries that a state's own expressions read.
    #[inline]
    fn speak_as(&mut self, owner: Owner<'a>, lanes: Lanes) {
        self.stage.set_anim_time(self.player.time_in(Some(owner)));
        if owner.state.asks_self {
            self.player.announce(self.playlist, Some(owner), lanes, self.stage);
        }
    }
}
