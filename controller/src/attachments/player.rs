//! One bearer's clocks and fades for one attachment.

use bedrock_anim::internal::{ClipId, Playhead, Sampling, SkeletonId, Stage, Step};
use bedrock_anim::{Easing, LoopMode, Pose};
use molang::Lanes;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::SeedableRng;

use super::Bearer;
use super::definition::{Entry, Trigger};
use super::dice::uniform;
use super::link::LinkedAttachment;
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
    voices: Vec<Voice>,
    dice: Pcg32,
    easing: Option<Easing>,
    /// How far it is into the present tick; `None` before the first update.
    phase: Option<f64>,
    ticks_to_roll: f64,
}

/// What one entry is doing.
#[derive(Clone, Copy, Debug, Default)]
struct Voice {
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
        let mut dice = Pcg32::seed_from_u64(seed);
        Self {
            voices: vec![Voice::default(); linked.entries().len()],
            ticks_to_roll: ticks_to_roll(&mut dice),
            dice,
            easing: Some(Easing::LINEAR),
            phase: None,
        }
    }

    /// Seeds it anew. Before the first update, that is as if it had been made with this seed.
    pub fn seed(&mut self, seed: u64) {
        self.dice = Pcg32::seed_from_u64(seed);
        let first_roll = ticks_to_roll(&mut self.dice);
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
    pub fn advance(&mut self, linked: &LinkedAttachment, bearer: &Bearer, stage: &mut Stage<'_>) {
        let [seconds] = *stage.dt();
        let ticks = f64::from(seconds) * f64::from(TICKS_PER_SECOND);
        for (voice, (entry, clip)) in self.voices.iter_mut().zip(linked.entries()) {
            if !voice.is_quiet() {
                voice.ticks_played += ticks;
                voice.run(entry, clip, seconds, stage);
            }
        }
        self.ticks_to_roll -= ticks;
        if self.reaches_tick(ticks) {
            self.test_triggers(linked, bearer, stage);
            if self.ticks_to_roll <= SLACK && self.voices.iter().all(Voice::is_quiet) {
                self.roll(linked, stage);
            }
        }
        for (voice, (entry, _)) in self.voices.iter_mut().zip(linked.entries()) {
            voice.move_fade(entry.transition, ticks);
        }
    }

    /// Stacks the entries on a pose of `skeleton`, each weighted by its fade.
    pub fn pose(
        &self,
        linked: &LinkedAttachment,
        skeleton: SkeletonId,
        stage: &mut Stage<'_>,
        pose: &mut Pose,
    ) {
        for (voice, (_, clip)) in self.voices.iter().zip(linked.entries()) {
            if voice.fade > 0.0 && voice.playhead.posing().any() {
                let sampling = Sampling::new(clip, skeleton, voice.playhead.time()[0]);
                stage.stack(sampling.weighted(voice.fade).eased(self.easing.as_ref()), pose);
            }
        }
    }

    /// The entries that loaded: named states as written, then `when`, then `random_idle`.
    pub fn entries<'a>(
        &'a self,
        linked: &'a LinkedAttachment,
    ) -> impl ExactSizeIterator<Item = EntryStatus<'a>> + Clone + use<'a> {
        self.voices.iter().zip(linked.entries()).map(|(voice, (entry, _))| EntryStatus {
            label: &entry.label,
            clip: &entry.clip_name,
            is_playing: voice.is_playing,
            fade: voice.fade,
            time: voice.playhead.time()[0],
        })
    }

    fn reaches_tick(&mut self, ticks: f64) -> bool {
        let phase = self.phase.unwrap_or(0.0) + ticks;
        let whole = (phase + SLACK).floor();
        self.phase.replace(phase - whole).is_none() || whole >= 1.0
    }

    fn test_triggers(&mut self, linked: &LinkedAttachment, bearer: &Bearer, stage: &mut Stage<'_>) {
        for (voice, (entry, clip)) in self.voices.iter_mut().zip(linked.entries()) {
            let has_ended = voice.is_playing && voice.has_played_through();
            match &entry.trigger {
                Trigger::While(condition) => {
                    let is_triggered = condition.holds(bearer, &mut self.dice);
                    if is_triggered && !voice.was_triggered {
                        voice.start(entry, clip, stage);
                    } else if !is_triggered
                        || (has_ended && entry.clip.loop_mode() == LoopMode::Once)
                    {
                        voice.is_playing = false;
                    }
                    voice.was_triggered = is_triggered;
                }
                Trigger::Idle { cooldown, .. } if has_ended => {
                    voice.is_playing = false;
                    self.ticks_to_roll = self.ticks_to_roll.max(f64::from(*cooldown));
                }
                Trigger::Idle { .. } => {}
            }
        }
    }

    fn roll(&mut self, linked: &LinkedAttachment, stage: &mut Stage<'_>) {
        let weight = |entry: &Entry| match entry.trigger {
            Trigger::Idle { weight, .. } => f64::from(weight),
            Trigger::While(_) => 0.0,
        };
        self.ticks_to_roll = ticks_to_roll(&mut self.dice);
        let total: f64 = linked.entries().map(|(entry, _)| weight(entry)).sum();
        let (drawn, mut reached) = (uniform(&mut self.dice) * total, 0.0);
        for (voice, (entry, clip)) in self.voices.iter_mut().zip(linked.entries()) {
            reached += weight(entry);
            if drawn < reached {
                return voice.start(entry, clip, stage);
            }
        }
    }
}

fn ticks_to_roll(dice: &mut Pcg32) -> f64 {
    let [least, most] = ROLL_TICKS;
    least + (most - least) * uniform(dice)
}

impl Voice {
    fn is_quiet(&self) -> bool {
        !self.is_playing && self.fade == 0.0
    }

    /// No clip is shorter than a tick.
    fn has_played_through(&self) -> bool {
        self.playhead.finished().any() && self.ticks_played + SLACK >= 1.0
    }

    fn start(&mut self, entry: &Entry, clip: ClipId, stage: &mut Stage<'_>) {
        *self = Self { fade: self.fade, is_playing: true, ..Self::default() };
        self.run(entry, clip, 0.0, stage);
    }

    fn run(&mut self, entry: &Entry, clip: ClipId, seconds: f32, stage: &mut Stage<'_>) {
        // What does not cycle holds, so that it fades out on its final frame.
        let mode = match (&entry.trigger, entry.clip.loop_mode()) {
            (Trigger::While(_), LoopMode::Loop) => LoopMode::Loop,
            _ => LoopMode::Hold,
        };
        self.playhead.advance(
            clip,
            Step::new([seconds], Lanes::first(1)).with_loop_mode(mode),
            stage,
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
