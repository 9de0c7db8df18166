//! The triggers, clocks and fades of one attachment's entries, for one bearer.

use bedrock_anim::internal::{
    BoundSkeleton, CompiledClip, Losses, Playhead, Sampling, SavedEasing, SavedPlayhead, Step,
    UpdateContext,
};
use bedrock_anim::{Easing, Easings, LoopMode, Pose};
use bedrock_json::quoted;
use molang::Lanes;
use molang::internal::stored::{Finite, List, Random, Time};
use molang::time::{Seconds, Ticks};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::SeedableRng;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Bearer;
use super::condition::uniform;
use super::definition::{Entry, Trigger};
use super::mounted::MountedAttachment;
use crate::numbers::{clamp_weight, fade_share};

/// The fade below which an entry that has stopped is quiet.
const QUIET: f32 = 0.01;
/// The least and the most ticks from one roll of the idle pool to the next.
const ROLL_TICKS: [f64; 2] = [40.0, 120.0];

#[derive(Clone, Debug)]
pub(super) struct Entries {
    /// One for each entry.
    states: Vec<EntryState>,
    timers: Timers,
    /// The easing that joins all keys. With `None`, each key is joined as it is written.
    pub easing: Option<Easing>,
}

/// What decides when triggers are tested and the idle pool is rolled.
#[derive(Clone, Debug)]
struct Timers {
    rng: Pcg32,
    /// The time since the last whole tick; `None` before the first update.
    since_tick: Option<Seconds>,
    /// The idle pool may be rolled once `waited` reaches `wait`.
    waited: Seconds,
    wait: Seconds,
}

/// What one entry is doing.
#[derive(Clone, Copy, Debug, Default)]
struct EntryState {
    playhead: Playhead,
    played: Seconds,
    fade: f32,
    is_playing: bool,
    was_triggered: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(super) struct SavedEntries {
    entries: List<SavedEntry, 1024>,
    random: Random,
    since_tick: Option<Time>,
    waited: Time,
    wait: Time,
    easing: Option<SavedEasing>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedEntry {
    label: Box<str>,
    clip: Box<str>,
    playhead: SavedPlayhead,
    played: Time,
    fade: Finite,
    is_playing: bool,
    was_triggered: bool,
}

/// What an entry is doing, for tools and tests.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EntryStatus<'a> {
    /// The name of its state, or its place in a list, such as `when[0]` or `random_idle[1]`.
    pub label: &'a str,
    /// The full name of its clip.
    pub clip: &'a str,
    /// Whether it is fading in or at full strength.
    pub is_playing: bool,
    /// Its weight, from 0 to 1.
    pub fade: f32,
    /// The time in its clip, in seconds.
    pub time: f32,
}

impl Entries {
    /// With every entry quiet, and seed 0.
    pub fn new(mounted: &MountedAttachment) -> Self {
        Self {
            states: vec![EntryState::default(); mounted.entries().len()],
            timers: Timers::new(0),
            easing: Some(Easing::LINEAR),
        }
    }

    /// Once it has started, the wait for the next roll stays as it is.
    pub fn set_seed(&mut self, seed: u64) {
        let seeded = Timers::new(seed);
        match self.timers.since_tick {
            None => self.timers = seeded,
            Some(_) => self.timers.rng = seeded.rng,
        }
    }

    /// Lets the context's `dt` pass. Triggers are tested in the first update, and then in each that
    /// reaches a new tick. It says whether they were.
    pub fn advance(
        &mut self,
        mounted: &MountedAttachment,
        bearer: &Bearer,
        context: &mut UpdateContext<'_>,
    ) -> bool {
        let [seconds] = *context.dt();
        for (state, (entry, clip)) in self.states.iter_mut().zip(mounted.entries()) {
            if !state.is_quiet() {
                state.played += seconds;
                state.run(entry, clip, seconds, context);
            }
        }
        let is_test_due = self.timers.advance(seconds);
        if is_test_due {
            self.test_triggers(mounted, bearer, context);
            if self.timers.is_roll_due() && self.states.iter().all(EntryState::is_quiet) {
                self.roll(mounted, context);
            }
        }
        for (state, (entry, _)) in self.states.iter_mut().zip(mounted.entries()) {
            state.move_fade(entry.transition, seconds);
        }
        is_test_due
    }

    /// Whether it has had its first update.
    pub fn has_started(&self) -> bool {
        self.timers.since_tick.is_some()
    }

    /// The generator of all the attachment's conditions.
    pub fn rng(&mut self) -> &mut Pcg32 {
        &mut self.timers.rng
    }

    /// Stacks the entries on a pose of `skeleton`, each weighted by its fade.
    pub fn pose(
        &self,
        mounted: &MountedAttachment,
        skeleton: &BoundSkeleton,
        context: &mut UpdateContext<'_>,
        pose: &mut Pose,
    ) {
        for (state, (_, clip)) in self.states.iter().zip(mounted.entries()) {
            if state.fade > 0.0 && state.playhead.posing().any() {
                let sampling = Sampling::new(clip, skeleton, state.playhead.time()[0])
                    .weighted(state.fade)
                    .eased(self.easing.as_ref())
                    .without_override();
                context.stack(sampling, pose);
            }
        }
    }

    pub fn statuses<'a>(
        &'a self,
        mounted: &'a MountedAttachment,
    ) -> impl Iterator<Item = EntryStatus<'a>> + use<'a> {
        self.states.iter().zip(mounted.entries()).map(|(state, (entry, _))| EntryStatus {
            label: &entry.label,
            clip: &entry.clip_name,
            is_playing: state.is_playing,
            fade: state.fade,
            time: state.playhead.time()[0],
        })
    }

    pub fn save(&self, mounted: &MountedAttachment) -> SavedEntries {
        let all = self.states.iter().zip(mounted.entries());
        let used = all.filter(|(state, _)| state.playhead != Playhead::default());
        let entries = used.map(|(state, (entry, _))| SavedEntry {
            label: entry.label.as_str().into(),
            clip: entry.clip_name.as_str().into(),
            playhead: state.playhead.save(0),
            played: Time(state.played),
            fade: Finite(state.fade),
            is_playing: state.is_playing,
            was_triggered: state.was_triggered,
        });
        let Timers { ref rng, since_tick, waited, wait } = self.timers;
        SavedEntries {
            entries: entries.collect(),
            random: Random::new(rng),
            since_tick: since_tick.map(Time),
            waited: Time(waited),
            wait: Time(wait),
            easing: self.easing.as_ref().map(SavedEasing::new),
        }
    }

    /// Goes on from saved entries, and reports those that were playing and are gone.
    pub fn restore(
        &mut self,
        mounted: &MountedAttachment,
        saved: &SavedEntries,
        easings: &Easings,
        losses: &mut Losses,
    ) {
        self.timers = Timers {
            rng: saved.random.generator(),
            since_tick: saved.since_tick.map(|time| time.0),
            waited: saved.waited.0,
            wait: saved.wait.0,
        };
        self.easing = saved.easing.as_ref().map(|easing| easing.restore(easings, losses));
        for own in saved.entries.iter() {
            let mut state = EntryState {
                playhead: Playhead::default(),
                played: own.played.0,
                fade: clamp_weight(own.fade.0),
                is_playing: own.is_playing,
                was_triggered: own.was_triggered,
            };
            state.playhead.restore(0, &own.playhead);
            let is_same = |(entry, _): (&Entry, _)| {
                entry.label.eq_ignore_ascii_case(&own.label)
                    && entry.clip_name.eq_ignore_ascii_case(&own.clip)
            };
            if let Some(position) = mounted.entries().position(is_same) {
                self.states[position] = state;
            } else if !state.is_quiet() {
                losses.lose(|| {
                    format!("{} no longer plays {}", quoted(&own.label), quoted(&own.clip))
                });
            }
        }
    }

    fn test_triggers(
        &mut self,
        mounted: &MountedAttachment,
        bearer: &Bearer,
        context: &mut UpdateContext<'_>,
    ) {
        for (state, (entry, clip)) in self.states.iter_mut().zip(mounted.entries()) {
            let has_ended = state.is_playing && state.has_played_through();
            match &entry.trigger {
                Trigger::While(condition) => {
                    let is_triggered = condition.holds(bearer, &mut self.timers.rng);
                    if is_triggered && !state.was_triggered {
                        state.start(entry, clip, context);
                    } else if !is_triggered || (has_ended && entry.clip.loop_mode().ends()) {
                        state.is_playing = false;
                    }
                    state.was_triggered = is_triggered;
                }
                Trigger::Idle { cooldown, .. } if has_ended => {
                    state.is_playing = false;
                    self.timers.wait_at_least(Ticks::from(*cooldown).seconds());
                }
                Trigger::Idle { .. } => {}
            }
        }
    }

    fn roll(&mut self, mounted: &MountedAttachment, context: &mut UpdateContext<'_>) {
        let weight = |entry: &Entry| match entry.trigger {
            Trigger::Idle { weight, .. } => f64::from(weight),
            Trigger::While(_) => 0.0,
        };
        self.timers.start_wait();
        let total: f64 = mounted.entries().map(|(entry, _)| weight(entry)).sum();
        let (drawn, mut reached) = (uniform(&mut self.timers.rng) * total, 0.0);
        for (state, (entry, clip)) in self.states.iter_mut().zip(mounted.entries()) {
            reached += weight(entry);
            if drawn < reached {
                return state.start(entry, clip, context);
            }
        }
    }
}

impl Timers {
    fn new(seed: u64) -> Self {
        let rng = Pcg32::seed_from_u64(seed);
        let mut timers = Self { rng, since_tick: None, waited: Seconds::ZERO, wait: Seconds::ZERO };
        timers.start_wait();
        timers
    }

    /// Lets time pass, and says whether triggers are due to be tested.
    fn advance(&mut self, seconds: Seconds) -> bool {
        self.waited += seconds;
        let is_first = self.since_tick.is_none();
        let since_tick = self.since_tick.get_or_insert_default();
        *since_tick += seconds;
        let reaches_tick = since_tick.has_reached(Seconds::TICK.as_f32());
        if reaches_tick {
            (*since_tick, _) = since_tick.saturating_sub(Seconds::TICK).wrapped(Seconds::TICK);
        }
        is_first || reaches_tick
    }

    fn is_roll_due(&self) -> bool {
        self.waited.has_reached(self.wait.as_f32())
    }

    fn start_wait(&mut self) {
        let [least, most] = ROLL_TICKS;
        let ticks = least + (most - least) * uniform(&mut self.rng);
        self.waited = Seconds::ZERO;
        self.wait = Ticks::from(ticks as f32).seconds();
    }

    fn wait_at_least(&mut self, wait: Seconds) {
        if wait > self.wait.saturating_sub(self.waited) {
            self.waited = Seconds::ZERO;
            self.wait = wait;
        }
    }
}

impl EntryState {
    fn is_quiet(&self) -> bool {
        !self.is_playing && self.fade == 0.0
    }

    /// A clip that is shorter than a tick still lasts one.
    fn has_played_through(&self) -> bool {
        self.playhead.finished().any() && self.played.has_reached(Seconds::TICK.as_f32())
    }

    fn start(&mut self, entry: &Entry, clip: &CompiledClip, context: &mut UpdateContext<'_>) {
        *self = Self { fade: self.fade, is_playing: true, ..Self::default() };
        self.run(entry, clip, Seconds::ZERO, context);
    }

    fn run(
        &mut self,
        entry: &Entry,
        clip: &CompiledClip,
        seconds: Seconds,
        context: &mut UpdateContext<'_>,
    ) {
        // A clip that does not loop holds, so that it fades out on its final frame.
        let mode = match (&entry.trigger, entry.clip.loop_mode()) {
            (Trigger::While(_), mode) if !mode.ends() => mode,
            _ => LoopMode::Hold,
        };
        let step = Step::new([seconds], Lanes::first(1)).with_loop_mode(mode);
        self.playhead.advance(clip, step, context);
    }

    /// `transition` is in ticks.
    fn move_fade(&mut self, transition: f32, seconds: Seconds) {
        if self.is_quiet() {
            return;
        }
        let target = f32::from(self.is_playing);
        if transition > 0.0 {
            self.fade += (target - self.fade) * fade_share(transition, seconds) as f32;
        } else {
            self.fade = target;
        }
        if !self.is_playing && self.fade < QUIET {
            self.fade = 0.0;
        }
    }
}
