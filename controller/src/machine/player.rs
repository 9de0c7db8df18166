//! What entities are doing with a playlist: their clocks, weights and states.

use bedrock_anim::internal::{ClockColumn, FadeSide, Playhead, UpdateContext};
use molang::Lanes;

use super::definition::{Controller, State};
use super::link::{Extent, LinkedController, LinkedState, LinkedVariable, List, Playlist, Source};
use super::taken::TakenTransition;

/// How many transitions a controller may take in one update. Unless the host sets it, it follows
/// the [`Rules`](molang::Rules) of the Molang environment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TransitionLimit {
    /// As many as it has states, so that a chain settles at once.
    #[default]
    Chain,
    /// One, as in the game. It is the default under the game's rules.
    One,
}

/// The clocks, weights and controller states of `N` entities that play one [`Playlist`].
///
/// Every call must be given the playlist that the player was made for, and panics otherwise.
#[derive(Clone, Debug)]
pub struct Player<const N: usize = 1> {
    pub(super) clips: Box<[ClipSlot<N>]>,
    pub(super) controllers: Box<[ControllerSlot<N>]>,
    /// The state variables.
    pub(super) values: Box<[[f32; N]]>,
    /// The lanes under [`TransitionLimit::One`].
    pub(super) stepwise: Lanes,
    /// For each controller, those of its current state. It is empty if no state has any.
    pub(super) emitters: Box<[[Emitters; N]]>,
    /// They last for one update.
    pub(super) takeovers: Vec<Takeover>,
    /// Those of the last update, if they are recorded. Only a lone entity's can be.
    pub(super) taken: Option<Vec<TakenTransition>>,
}

/// A clip entry.
#[derive(Clone, Copy, Debug)]
// The weight lies beside the playhead's flags, since every update touches both.
#[repr(C)]
pub(super) struct ClipSlot<const N: usize> {
    pub weight: [f32; N],
    pub playhead: Playhead<N>,
}

/// A controller entry.
#[derive(Clone, Copy, Debug)]
pub(super) struct ControllerSlot<const N: usize> {
    pub weight: [f32; N],
    pub current: StateClock<N>,
    pub outgoing: StateClock<N>,
    pub fade_time: ClockColumn<N>,
    pub started: Lanes,
    pub fading: Lanes,
}

/// Which state each lane is in, and for how long it has been.
#[derive(Clone, Copy, Debug)]
pub(super) struct StateClock<const N: usize> {
    pub state: [u32; N],
    pub time: ClockColumn<N>,
}

/// Emitters with neighbouring numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Emitters {
    /// The numbers of the emitter before the first, and of the last.
    pub after: u32,
    pub last: u32,
}

/// What one update must do about one controller in one lane.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Takeover {
    /// Its position among the playlist's controllers.
    pub(super) controller: usize,
    pub(super) lane: usize,
    /// The state to start again in; `None` while it stays suspended.
    pub(super) resume_in: Option<usize>,
    /// Whether it has done so. One that has no weight does not play, and so waits.
    pub(super) has_resumed: bool,
}

/// One controller entry of a playlist.
#[derive(Clone, Copy)]
pub(super) struct ControllerRef<'a> {
    pub linked: &'a LinkedController,
    pub at: Extent,
}

/// A state that some lanes are playing. The expressions of its entries read its time and variables.
#[derive(Clone, Copy)]
pub(super) struct ActiveState<'a> {
    pub index: usize,
    pub definition: &'a State,
    pub state: &'a LinkedState,
    /// The position of its controller among the player's.
    pub slot: usize,
    pub side: FadeSide,
    /// Where the slots of its variables and entries begin.
    pub bank: Extent,
}

impl<'a> ControllerRef<'a> {
    #[inline]
    pub fn bank(self, side: FadeSide) -> Extent {
        let first = self.at + Extent::CONTROLLER;
        if side == FadeSide::Incoming { first } else { first + self.linked.bank }
    }

    #[inline]
    pub fn active(self, index: usize, side: FadeSide) -> ActiveState<'a> {
        let (definition, state) =
            (&self.linked.definition.states()[index], &self.linked.states[index]);
        ActiveState {
            index,
            definition,
            state,
            slot: self.at.controllers,
            side,
            bank: self.bank(side),
        }
    }
}

impl LinkedVariable {
    /// Gives the variable a value until its scope closes, which restores every lane.
    pub fn shadow<const N: usize>(&self, value: &[f32; N], context: &mut UpdateContext<'_, N>) {
        context.state().move_value(self.slot, self.outer);
        context.state().write_own_column(self.slot, value);
    }
}

impl<const N: usize> ControllerSlot<N> {
    const UNSTARTED: Self = {
        let clock = StateClock { state: [0; N], time: ClockColumn::ZERO };
        Self {
            weight: [0.0; N],
            current: clock,
            outgoing: clock,
            fade_time: ClockColumn::ZERO,
            started: Lanes::NONE,
            fading: Lanes::NONE,
        }
    };

    #[inline]
    pub fn clock(&self, side: FadeSide) -> &StateClock<N> {
        if side == FadeSide::Incoming { &self.current } else { &self.outgoing }
    }

    /// The weight that the state which a fading lane is leaving still has.
    #[inline]
    pub fn outgoing_weight(&self, outgoing: &State, lane: usize) -> f32 {
        outgoing.fade.as_ref().map_or(0.0, |curve| curve.at(self.fade_time.as_f32()[lane]))
    }

    pub fn clock_mut(&mut self, side: FadeSide) -> &mut StateClock<N> {
        if side == FadeSide::Incoming { &mut self.current } else { &mut self.outgoing }
    }

    fn copy_lane<const M: usize>(
        &mut self,
        lane: usize,
        from: &ControllerSlot<M>,
        from_lane: usize,
    ) {
        for (own, other) in
            [(&mut self.current, &from.current), (&mut self.outgoing, &from.outgoing)]
        {
            own.state[lane] = other.state[from_lane];
            own.time.set(lane, other.time.get(from_lane));
        }
        self.weight[lane] = from.weight[from_lane];
        self.fade_time.set(lane, from.fade_time.get(from_lane));
        self.started.set(lane, from.started.contains(from_lane));
        self.fading.set(lane, from.fading.contains(from_lane));
    }
}

impl<const N: usize> ClipSlot<N> {
    fn copy_lane<const M: usize>(&mut self, lane: usize, from: &ClipSlot<M>, from_lane: usize) {
        self.weight[lane] = from.weight[from_lane];
        self.playhead.restore(lane, &from.playhead.save(from_lane));
    }
}

impl Player {
    /// Says whether to keep the transitions that each update takes.
    pub fn record_transitions(&mut self, records: bool) {
        self.taken = records.then(|| self.taken.take().unwrap_or_default());
    }

    /// Those of the last update, in order. There are none unless they are recorded.
    pub fn taken_transitions(&self) -> &[TakenTransition] {
        self.taken.as_deref().unwrap_or_default()
    }
}

impl<const N: usize> Player<N> {
    /// A player in which nothing has started.
    pub fn new(playlist: &Playlist) -> Self {
        let Extent { clips, controllers, values } = playlist.root.extent;
        Self {
            clips: vec![ClipSlot { weight: [0.0; N], playhead: Playhead::default() }; clips].into(),
            controllers: vec![ControllerSlot::UNSTARTED; controllers].into(),
            values: vec![[0.0; N]; values].into(),
            stepwise: if playlist.is_stepwise { Lanes::first(N) } else { Lanes::NONE },
            emitters: vec![
                [Emitters::default(); N];
                if playlist.has_emitters { controllers } else { 0 }
            ]
            .into(),
            takeovers: Vec::new(),
            taken: None,
        }
    }

    /// Sets how many transitions each controller of some lanes may take in one update.
    pub fn set_transition_limit(&mut self, lanes: Lanes, limit: TransitionLimit) {
        self.stepwise = if limit == TransitionLimit::One {
            self.stepwise | lanes
        } else {
            self.stepwise - lanes
        };
    }

    /// How many transitions each controller of a lane may take in one update.
    pub fn transition_limit(&self, lane: usize) -> TransitionLimit {
        if self.stepwise.contains(lane) { TransitionLimit::One } else { TransitionLimit::Chain }
    }

    /// Copies a lane of another player of the same playlist. It is the quick way to
    /// [`save`](Self::save) and [`restore`](Self::restore), which need not look up any name.
    pub fn copy_lane<const M: usize>(&mut self, lane: usize, from: &Player<M>, from_lane: usize) {
        self.clips
            .iter_mut()
            .zip(&from.clips)
            .for_each(|(own, other)| own.copy_lane(lane, other, from_lane));
        self.controllers
            .iter_mut()
            .zip(&from.controllers)
            .for_each(|(own, other)| own.copy_lane(lane, other, from_lane));
        self.values
            .iter_mut()
            .zip(&from.values)
            .for_each(|(own, other)| own[lane] = other[from_lane]);
        for (own, other) in self.emitters.iter_mut().zip(&from.emitters) {
            own[lane] = other[from_lane];
        }
        self.stepwise.set(lane, from.stepwise.contains(from_lane));
    }

    /// The controllers that have started in a lane, each with its current state: the destination,
    /// during a fade. Those within a current state follow it.
    pub fn states<'p>(
        &self,
        playlist: &'p Playlist,
        lane: usize,
    ) -> Vec<(&'p Controller, &'p State)> {
        let mut states = Vec::new();
        self.gather_states(playlist, &playlist.root, Extent::default(), lane, &mut states);
        states
    }

    fn gather_states<'p>(
        &self,
        playlist: &'p Playlist,
        list: &List,
        base: Extent,
        lane: usize,
        states: &mut Vec<(&'p Controller, &'p State)>,
    ) {
        for item in &list.items {
            let Source::Controller(index) = item.source else { continue };
            let controller =
                ControllerRef { linked: &playlist.controllers[index], at: base + item.at };
            for (active, _) in self.groups(controller, FadeSide::Incoming, Lanes::only(lane)) {
                states.push((&controller.linked.definition, active.definition));
                self.gather_states(playlist, &active.state.list, active.bank, lane, states);
            }
        }
    }

    /// Groups those of `lanes` that have started by the state that they are in.
    #[inline]
    pub(super) fn groups<'p>(
        &self,
        controller: ControllerRef<'p>,
        side: FadeSide,
        lanes: Lanes,
    ) -> impl Iterator<Item = (ActiveState<'p>, Lanes)> + use<'p, N> {
        let slot = &self.controllers[controller.at.controllers];
        let (states, mut left) = (slot.clock(side).state, lanes & slot.started);
        std::iter::from_fn(move || {
            let state = states[left.iter().next()? % N];
            let group = left & Lanes::matching::<N>(|lane| states[lane] == state);
            left = if N == 1 { Lanes::NONE } else { left - group };
            Some((controller.active(state as usize, side), group))
        })
    }

    /// Puts the entries of a list, whose slots begin `at`, back to before their start in some lanes.
    pub(super) fn reset(&mut self, list: &List, at: Extent, lanes: Lanes) {
        for slot in &mut self.clips[at.clips..][..list.extent.clips] {
            slot.playhead.reset(lanes);
        }
        for slot in &mut self.controllers[at.controllers..][..list.extent.controllers] {
            slot.started -= lanes;
            slot.fading -= lanes;
        }
    }

    /// Copies a state's clocks in some lanes to the bank at `to`, which lies after its own.
    pub(super) fn copy_bank(&mut self, active: ActiveState<'_>, to: Extent, lanes: Lanes) {
        fn pairs<T>(
            all: &mut [T],
            from: usize,
            to: usize,
            count: usize,
        ) -> impl Iterator<Item = (&T, &mut T)> {
            let (before, after) = all.split_at_mut(to);
            before[from..][..count].iter().zip(after)
        }
        let (from, size) = (active.bank, active.state.list.extent);
        for (from, to) in pairs(&mut self.clips, from.clips, to.clips, size.clips) {
            lanes.iter().for_each(|lane| to.copy_lane(lane, from, lane));
        }
        for (from, to) in
            pairs(&mut self.controllers, from.controllers, to.controllers, size.controllers)
        {
            lanes.iter().for_each(|lane| to.copy_lane(lane, from, lane));
        }
        if !self.emitters.is_empty() {
            for (from, to) in
                pairs(&mut self.emitters, from.controllers, to.controllers, size.controllers)
            {
                lanes.assign(to, |lane| from[lane]);
            }
        }
        for (from, to) in pairs(&mut self.values, from.values, to.values, size.values) {
            lanes.assign(to, |lane| from[lane]);
        }
    }

    /// The time in a state; 0 outside any.
    #[inline]
    pub(super) fn time_in(&self, active: Option<ActiveState<'_>>) -> &[f32; N] {
        active.map_or(&[0.0; N], |active| {
            self.controllers[active.slot].clock(active.side).time.as_f32()
        })
    }

    /// Makes a state's variables visible, setting aside what their names held.
    #[inline]
    pub(super) fn open_scope(&self, active: ActiveState<'_>, context: &mut UpdateContext<'_, N>) {
        for (index, variable) in active.state.variables.iter().enumerate() {
            variable.shadow(&self.values[active.bank.values + index], context);
        }
    }

    /// Keeps what scripts have made of a state's variables, and brings back the outer values.
    #[inline]
    pub(super) fn close_scope(
        &mut self,
        active: ActiveState<'_>,
        lanes: Lanes,
        context: &mut UpdateContext<'_, N>,
    ) {
        for (index, variable) in active.state.variables.iter().enumerate().rev() {
            let value = context.state().column(variable.slot);
            lanes.assign(&mut self.values[active.bank.values + index], |lane| value[lane]);
            context.state().move_value(variable.outer, variable.slot);
        }
    }
}
