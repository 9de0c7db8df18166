//! One bearer's clocks and fades for one attachment.

use bedrock_anim::internal::{ClipId, Playhead, Sampling, SkeletonId, Step, UpdateContext};
use bedrock_anim::{Easing, LoopMode, Pose};
use molang::Lanes;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::SeedableRng;

use super::Bearer;
use super::definition::{Entry, Trigger};
use super::link::LinkedAttachment;
use super::rng::uniform;
use crate::numbers::TICKS_PER_SECOND;

/// In ticks. Steps such as 0.01 s are a little short in binary, and must still add up to a tick.
const SLACK: f64 = 1e-4;
/// The fade below which an entry that has stopped is quiet.
const QUIET: f32 = 0.01;
/// The least and the most ticks from one roll of the idle pool to the next.
const ROLL_TICKS: [f64; 2] = [40.0, 120.0];

/// Plays one attachment for one bearer. Plain and mirrored points share it.
#[derive(Clone, Debug)]
pub struct AttachmentPlayer {
    /// One for each entry.
    states: Vec<EntryState>,
    rng: Pcg32,
    easing: Option<Easing>,
    /// How far it is into the present tick; `None` before the first update.
    phase: Option<f64>,
    ticks_to_roll: f64,
}

/// What one entry is doing.
#[derive(Clone, Copy, Debug, Default)]
struct EntryState {
    playhead: Playhead,
    ticks_played: f64,
    fade: f32,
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

impl AttachmentPlayer {
    /// With every entry quiet. `seed` decides the idle pool's rolls and `pheno:chance`.
    pub fn new(linked: &LinkedAttachment, seed: u64) -> Self {
        let mut rng = Pcg32::seed_from_u64(seed);
        Self {
            states: vec![EntryState::default(); linked.entries().len()],
            ticks_to_roll: ticks_to_roll(&mut rng),
            rng,
            easing: Some(Easing::LINEAR),
            phase: None,
        }
    }

    /// Seeds it anew. Before the first update, that is as if it had been made with this seed.
    pub fn seed(&mut self, seed: u64) {
        self.rng = Pcg32::seed_from_u64(seed);
        let first_roll = ticks_to_roll(&mut self.rng);
        if self.phase.is_none() {
            self.ticks_to_roll = first_roll;
        }
    }

    /// Sets the easing that joins all keys, which is linear at first. With `None`, each key is
    /// joined as it is written.
    pub fn set_easing(&mut self, easing: Option<Easing>) {
        self.easing = easing;
    }

    /// Lets the stage's `dt` pass. Triggers are tested in the first update, and then in each that
    /// reaches a new tick.
    pub fn advance(
        &mut self,
        linked: &LinkedAttachment,
        bearer: &Bearer,
        context: &mut UpdateContext<'_>,
    ) {
        let [seconds] = *context.dt();
        let ticks = f64::from(seconds) * f64::from(TICKS_PER_SECOND);
        for (state, (entry, clip)) in self.states.iter_mut().zip(linked.entries()) {
            if !state.is_quiet() {
                state.ticks_played += ticks;
                state.run(entry, clip, seconds, context);
            }
        }
        self.ticks_to_roll -= ticks;
        if self.reaches_tick(ticks) {
            self.test_triggers(linked, bearer, context);
            if self.ticks_to_roll <= SLACK && self.states.iter().all(EntryState::is_quiet) {
                self.roll(linked, context);
            }
        }
        for (state, (entry, _)) in self.states.iter_mut().zip(linked.entries()) {
            state.move_fade(entry.transition, ticks);
        }
    }

    /// Stacks the entries on a pose of `skeleton`, each weighted by its fade.
    pub fn pose(
        &self,
        linked: &LinkedAttachment,
        skeleton: SkeletonId,
        context: &mut UpdateContext<'_>,
        pose: &mut Pose,
    ) {
        for (state, (_, clip)) in self.states.iter().zip(linked.entries()) {
            if state.fade > 0.0 && state.playhead.posing().any() {
                let sampling = Sampling::new(clip, skeleton, state.playhead.time()[0]);
                context.stack(sampling.weighted(state.fade).eased(self.easing.as_ref()), pose);
            }
        }
    }

    /// The entries that loaded: named states as written, then `when`, then `random_idle`.
    pub fn entries<'a>(
        &'a self,
        linked: &'a LinkedAttachment,
    ) -> impl ExactSizeIterator<Item = EntryStatus<'a>> + Clone + use<'a> {
        self.states.iter().zip(linked.entries()).map(|(state, (entry, _))| EntryStatus {
            label: &entry.label,
            clip: &entry.clip_name,
            is_playing: state.is_playing,
            fade: state.fade,
            time: state.playhead.time()[0],
        })
    }

    fn reaches_tick(&mut self, ticks: f64) -> bool {
        let phase = self.phase.unwrap_or(0.0) + ticks;
        let whole = (phase + SLACK).floor();
        self.phase.replace(phase - whole).is_none() || whole >= 1.0
    }

    fn test_triggers(
        &mut self,
        linked: &LinkedAttachment,
        bearer: &Bearer,
        context: &mut UpdateContext<'_>,
    ) {
        for (state, (entry, clip)) in self.states.iter_mut().zip(linked.entries()) {
            let has_ended = state.is_playing && state.has_played_through();
            match &entry.trigger {
                Trigger::While(condition) => {
                    let is_triggered = condition.holds(bearer, &mut self.rng);
                    if is_triggered && !state.was_triggered {
                        state.start(entry, clip, context);
                    } else if !is_triggered
                        || (has_ended && entry.clip.loop_mode() == LoopMode::Once)
                    {
                        state.is_playing = false;
                    }
                    state.was_triggered = is_triggered;
                }
                Trigger::Idle { cooldown, .. } if has_ended => {
                    state.is_playing = false;
                    self.ticks_to_roll = self.ticks_to_roll.max(f64::from(*cooldown));
                }
                Trigger::Idle { .. } => {}
            }
        }
    }

    fn roll(&mut self, linked: &LinkedAttachment, context: &mut UpdateContext<'_>) {
        let weight = |entry: &Entry| match entry.trigger {
            Trigger::Idle { weight, .. } => f64::from(weight),
            Trigger::While(_) => 0.0,
        };
        self.ticks_to_roll = ticks_to_roll(&mut self.rng);
        let total: f64 = linked.entries().map(|(entry, _)| weight(entry)).sum();
        let (drawn, mut reached) = (uniform(&mut self.rng) * total, 0.0);
        for (state, (entry, clip)) in self.states.iter_mut().zip(linked.entries()) {
            reached += weight(entry);
            if drawn < reached {
                return state.start(entry, clip, context);
            }
        }
    }
}

fn ticks_to_roll(rng: &mut Pcg32) -> f64 {
    let [least, most] = ROLL_TICKS;
    least + (most - least) * uniform(rng)
}

impl EntryState {
    fn is_quiet(&self) -> bool {
        !self.is_playing && self.fade == 0.0
    }

    /// No clip is shorter than a tick.
    fn has_played_through(&self) -> bool {
        self.playhead.finished().any() && self.ticks_played + SLACK >= 1.0
    }

    fn start(&mut self, entry: &Entry, clip: ClipId, context: &mut UpdateContext<'_>) {
        *self = Self { fade: self.fade, is_playing: true, ..Self::default() };
        self.run(entry, clip, 0.0, context);
    }

    fn run(&mut self, entry: &Entry, clip: ClipId, seconds: f32, context: &mut UpdateContext<'_>) {
        // What does not cycle holds, so that it fades out on its final frame.
        let mode = match (&entry.trigger, entry.clip.loop_mode()) {
            (Trigger::While(_), LoopMode::Loop) => LoopMode::Loop,
            _ => LoopMode::Hold,
        };
        self.playhead.advance(
            clip,
            Step::new([seconds], Lanes::first(1)).with_loop_mode(mode),
            context,
        );
    }

    fn move_fade(&mut self, transition: f32, ticks: f64) {
        if self.is_quiet() {
            return;
        }
        let target = f32::from(self.is_playing);
        if transition > 0.0 {
            let share = 1.0 - libm::exp(-3.0 * ticks / f64::from(transition));
            self.fade += (target - self.fade) * share as f32;
        } else {
            self.fade = target;
        }
        if !self.is_playing && self.fade < QUIET {
            self.fade = 0.0;
        }
    }
}
