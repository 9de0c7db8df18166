//! The scripts and the own clocks of the Bedrock clips that are playing.
//!
//! A clip that is delayed or driven, turns about or freezes has a clock of its own, which gains what
//! its state's does. Any other clip is at its state's time.

use bedrock_anim::LoopMode;
use bedrock_anim::internal::{
    ClockSettings, CompiledClip, Pass, ReversiblePlayhead, SavedReversiblePlayhead, UpdateContext,
    UpdateLimit,
};
use molang::time::Seconds;

use super::clock::{BANKS, Clock, StateStep};
use super::linked_state::{LinkedState, MIXED_CLIPS, Mix};
use super::machine::Definition;

/// A clock's laps, the rest of its step, and the moment of its entry.
const PASSES_PER_CLOCK: usize = UpdateLimit::Laps.count() as usize + 2;

#[derive(Clone, Debug)]
pub(super) struct Timelines {
    /// One for each state that can be playing.
    banks: [Bank; BANKS],
    /// The first `pass_count` are what the own clocks crossed in the last step. Unlike a `Vec`'s
    /// spare room, the rest survives a clone.
    passes: Box<[ClipPass]>,
    pass_count: usize,
}

#[derive(Clone, Debug)]
struct Bank {
    has_entered: bool,
    /// In the order of the state's `own_clocks`.
    clocks: Box<[OwnClock]>,
}

#[derive(Clone, Copy, Debug, Default)]
struct OwnClock {
    playhead: ReversiblePlayhead,
    /// What it crossed as its state was entered. Those events belong to the step after that.
    entry: Option<Pass>,
}

#[derive(Clone, Copy, Debug, Default)]
struct ClipPass {
    bank: usize,
    clip: usize,
    pass: Pass,
}

/// The own clocks of a state that has been entered.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct SavedBank(Vec<SavedOwnClock>);

#[derive(Clone, Debug, PartialEq)]
struct SavedOwnClock {
    clip: Box<str>,
    playhead: SavedReversiblePlayhead,
    entry: Option<Pass>,
}

impl Timelines {
    /// `None` for a machine that has neither scripts nor own clocks.
    pub fn new(machine: &Definition) -> Option<Self> {
        let clocks = machine.states.iter().map(|state| state.own_clocks.len()).max().unwrap_or(0);
        let mut compiled = machine.clips.iter().filter_map(|clip| clip.bedrock.as_ref());
        if clocks == 0 && !compiled.any(CompiledClip::has_scripts) {
            return None;
        }
        let bank = Bank { has_entered: false, clocks: vec![OwnClock::default(); clocks].into() };
        let room = BANKS * clocks.min(MIXED_CLIPS) * PASSES_PER_CLOCK;
        Some(Self {
            banks: std::array::from_fn(|_| bank.clone()),
            passes: vec![ClipPass::default(); room].into(),
            pass_count: 0,
        })
    }

    /// Starts a state's clips. Their scripts at time 0 run now, since the first pose may read what
    /// those set.
    pub fn enter(
        &mut self,
        machine: &Definition,
        (state, bank): (usize, usize),
        mix: Mix,
        context: &mut UpdateContext<'_>,
    ) {
        let (state, bank) = (&machine.states[state], &mut self.banks[bank]);
        bank.has_entered = true;
        for (own, &clip) in bank.clocks.iter_mut().zip(&state.own_clocks) {
            let mut entry = None;
            let on_pass = |pass| entry = Some(pass);
            own.playhead = ReversiblePlayhead::default();
            own.advance(machine, (state, clip), mix, Seconds::ZERO, context, on_pass);
            own.entry = entry;
        }
        for clip in scripted(machine, state, mix) {
            context.run_scripts(clip, Pass::forward(None, 0.0));
        }
    }

    /// Runs the scripts that the playing states have passed, and moves their own clocks.
    pub fn advance(
        &mut self,
        machine: &Definition,
        steps: &[Option<StateStep>],
        seconds: Seconds,
        context: &mut UpdateContext<'_>,
    ) {
        self.pass_count = 0;
        for &StateStep { state, bank, clips: mix, crossing } in steps.iter().flatten() {
            if !self.banks[bank].has_entered {
                self.enter(machine, (state, bank), mix, context);
            }
            let state = &machine.states[state];
            for clip in scripted(machine, state, mix) {
                if crossing.exceeds_lap_limit() {
                    context.library().report(UpdateLimit::Laps);
                }
                crossing.passes(state.duration).for_each(|pass| context.run_scripts(clip, pass));
            }
            let seconds = seconds.scaled(state.speed);
            for (own, &clip) in self.banks[bank].clocks.iter_mut().zip(&state.own_clocks) {
                let mut record = |pass| {
                    if let Some(place) = self.passes.get_mut(self.pass_count) {
                        *place = ClipPass { bank, clip, pass };
                        self.pass_count += 1;
                    }
                };
                if let Some(entry) = own.entry.take().filter(|_| has_weight(mix, clip)) {
                    record(entry);
                }
                own.advance(machine, (state, clip), mix, seconds, context, record);
            }
        }
    }

    /// The time of one of a state's Bedrock clips; `None` during a delay.
    pub fn time(&self, state: &LinkedState, clock: Clock, clip: usize) -> Option<f32> {
        match state.own_clocks.binary_search(&clip) {
            Ok(position) => self.banks[clock.bank].clocks[position].playhead.time(),
            Err(_) => Some(clock.local_time()),
        }
    }

    /// What a clip's own clock crossed in the last step.
    pub fn passes(&self, bank: usize, clip: usize) -> impl Iterator<Item = Pass> {
        let all = self.passes[..self.pass_count].iter();
        all.filter(move |own| own.bank == bank && own.clip == clip).map(|own| own.pass)
    }

    /// Makes each state start its clips in its next step.
    pub fn restart(&mut self) {
        self.banks.iter_mut().for_each(|bank| bank.has_entered = false);
    }

    pub fn save(&self, machine: &Definition, clock: Clock) -> Option<SavedBank> {
        let bank = &self.banks[clock.bank];
        let clocks = bank.clocks.iter().zip(&machine.states[clock.state].own_clocks);
        let saved = clocks.map(|(own, &clip)| SavedOwnClock {
            clip: machine.clips[clip].definition.name().into(),
            playhead: own.playhead.save(),
            entry: own.entry,
        });
        bank.has_entered.then(|| SavedBank(saved.collect()))
    }

    /// Clips of one name count in order, and one that was not saved starts afresh.
    pub fn restore(&mut self, machine: &Definition, clock: Clock, saved: &SavedBank) {
        let (bank, mut unmatched) = (&mut self.banks[clock.bank], Vec::from_iter(&saved.0));
        bank.has_entered = true;
        for (own, &clip) in bank.clocks.iter_mut().zip(&machine.states[clock.state].own_clocks) {
            let name = machine.clips[clip].definition.name();
            *own = OwnClock::default();
            if let Some(position) = unmatched.iter().position(|saved| *saved.clip == *name) {
                let saved = unmatched.remove(position);
                own.playhead = ReversiblePlayhead::restored(&saved.playhead);
                own.entry = saved.entry;
            }
        }
    }
}

impl OwnClock {
    /// A clip that has no weight keeps time, but runs and fires nothing.
    fn advance(
        &mut self,
        machine: &Definition,
        (state, clip): (&LinkedState, usize),
        mix: Mix,
        seconds: Seconds,
        context: &mut UpdateContext<'_>,
        mut on_pass: impl FnMut(Pass),
    ) {
        let Some(compiled) = &machine.clips[clip].bedrock else { return };
        let mode = match compiled.definition().loop_mode() {
            mode @ (LoopMode::PingPong | LoopMode::FreezeOnFrame) => mode,
            _ => LoopMode::Loop,
        };
        let laps = state.plays.is_finite().then_some(state.plays as u32);
        let settings = ClockSettings { laps, ..ClockSettings::new(mode) };
        self.playhead.advance_with(compiled, seconds, &settings, context, &mut |pass, context| {
            if has_weight(mix, clip) {
                context.run_scripts(compiled, pass);
                on_pass(pass);
            }
        });
    }
}

fn has_weight(mix: Mix, clip: usize) -> bool {
    mix.into_iter().flatten().any(|(own, _)| own == clip)
}

/// The clips of a mix that have scripts, and are at their state's time.
fn scripted<'m>(
    machine: &'m Definition,
    state: &'m LinkedState,
    mix: Mix,
) -> impl Iterator<Item = &'m CompiledClip> {
    let clips = mix.into_iter().flatten().map(|(clip, _)| clip);
    let shared = clips.filter(|clip| state.own_clocks.binary_search(clip).is_err());
    shared.filter_map(|clip| machine.clips[clip].bedrock.as_ref()).filter(|clip| clip.has_scripts())
}
