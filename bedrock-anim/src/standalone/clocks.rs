//! The clocks by which a [`Sampler`](super::Sampler) may turn elapsed time into each clip's time.

use molang::Host;
use molang::time::Seconds;

use super::single_entity::{LANE, SingleEntity};
use crate::clip::{Clip, LoopMode};
use crate::link::CompiledClip;
use crate::play::{Playhead, Step, UpdateContext};

/// The longest step that a clock takes, which is one tick of the game, unless there would be more than
/// [`MAX_STEPS`] of them.
const LONGEST_STEP: f64 = 0.05;
const MAX_STEPS: usize = 1 << 13;
/// The step with which a clip is tried out.
const TRIAL_STEP: f32 = 1.0 / 60.0;
/// A driven clock that is still at 0 after so many steps waits for a query that nobody sets.
const STALLED_STEPS: usize = 120;

/// How often a [`Sampler`](crate::Sampler) plays a clip that loops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Laps {
    /// Again and again.
    Endless,
    /// Once, after which it keeps its final pose, as any other clip does.
    One,
}

#[derive(Clone, Debug)]
pub(super) struct Clocks {
    /// One for each clip.
    clocks: Vec<Clock>,
    /// The elapsed time that the playheads have reached. `None` before they start.
    reached: Option<f32>,
}

#[derive(Clone, Debug)]
struct Clock {
    mode: LoopMode,
    /// `None` if the clip's time follows from the elapsed time alone.
    playhead: Option<Playhead>,
    duration: f32,
}

impl Clocks {
    pub fn new(clips: &[CompiledClip], laps: Laps, entity: &SingleEntity) -> Self {
        let clock = |clip: &CompiledClip| {
            let own = clip.definition();
            let mode = match own.loop_mode() {
                LoopMode::Loop | LoopMode::PingPong if laps == Laps::One => LoopMode::Hold,
                LoopMode::Once => LoopMode::Hold,
                mode => mode,
            };
            let more_laps = match mode {
                LoopMode::PingPong => 1,
                LoopMode::RepeatXTimes => own.repeat_times() - 1,
                _ => 0,
            };
            let trial_mode = if mode == LoopMode::Loop { mode } else { LoopMode::Hold };
            let tried = own.is_retimed().then(|| try_out(clip, trial_mode, entity.clone()));
            let has_playhead = tried
                .map_or(clip.has_events() || !mode.is_bedrocks(), |duration| duration.is_some());
            let first_lap = tried.flatten().unwrap_or(own.length());
            let duration = (first_lap + own.length() * more_laps as f32).min(f32::MAX);
            Clock { mode, playhead: has_playhead.then(Playhead::default), duration }
        };
        Self { clocks: clips.iter().map(clock).collect(), reached: None }
    }

    pub fn durations(&self) -> impl Iterator<Item = f32> {
        self.clocks.iter().map(|clock| clock.duration)
    }

    /// Moves the clocks to an elapsed time, and poses the entity.
    pub fn pose(
        &mut self,
        clips: &[CompiledClip],
        elapsed: f32,
        host: &dyn Host,
        entity: &mut SingleEntity,
    ) {
        let has_playheads = self.clocks.iter().any(|clock| clock.playhead.is_some());
        let start = self.reached.replace(elapsed.max(0.0)).filter(|&start| start <= elapsed);
        if start.is_none() {
            self.clocks
                .iter_mut()
                .flat_map(|clock| &mut clock.playhead)
                .for_each(|own| own.reset(LANE));
        }
        let from = start.unwrap_or(0.0);
        let span = (f64::from(elapsed) - f64::from(from)).max(0.0);
        // The margin keeps a step of one tick from becoming two by its rounding.
        let steps = if has_playheads { (span / LONGEST_STEP - 0.01).ceil() as usize } else { 1 };
        let steps = steps.clamp(1, MAX_STEPS);
        let dt = Seconds::from((span / steps as f64) as f32);
        // No time passes in the step that starts a playhead, so that is one more.
        for step in usize::from(start.is_some() || span == 0.0)..steps {
            let (time, dt) =
                (from + step as f32 * dt.as_f32(), if step == 0 { Seconds::ZERO } else { dt });
            entity.pose_only(time, dt, host, |context, _, _| self.advance(clips, time, context));
        }
        entity.update(elapsed, dt, host, |context, skeleton, pose| {
            self.advance(clips, elapsed, context);
            for (clock, clip) in self.clocks.iter().zip(clips) {
                let (time, lanes) = match &clock.playhead {
                    // A repeating clip that has ended keeps its final pose too.
                    Some(playhead) if clock.mode.ends() && playhead.finished().any() => {
                        (*playhead.time(), LANE)
                    }
                    Some(playhead) => (*playhead.time(), playhead.posing()),
                    None => ([clock.plain_time(clip.definition(), elapsed)], LANE),
                };
                context.apply(clip, skeleton, &time, &[1.0], lanes, pose);
            }
        });
    }

    fn advance(&mut self, clips: &[CompiledClip], elapsed: f32, context: &mut UpdateContext<'_>) {
        for (clock, clip) in self.clocks.iter_mut().zip(clips) {
            let mode = clock.mode_at(clip.definition(), elapsed);
            if let Some(playhead) = &mut clock.playhead {
                playhead.advance(
                    clip,
                    Step::new(*context.dt(), LANE).with_loop_mode(mode),
                    context,
                );
            }
        }
    }
}

impl Clock {
    /// At exactly its length a loop shows its end, so that every key can be seen.
    fn mode_at(&self, clip: &Clip, elapsed: f32) -> LoopMode {
        let is_plain = self.mode.is_bedrocks() && !clip.is_retimed();
        if is_plain && elapsed <= clip.length() { LoopMode::Hold } else { self.mode }
    }

    fn plain_time(&self, clip: &Clip, elapsed: f32) -> f32 {
        match self.mode {
            _ if clip.length() == 0.0 || elapsed <= clip.length() => elapsed,
            LoopMode::Loop => libm::fmodf(elapsed, clip.length()),
            _ => clip.length(),
        }
    }
}

/// How long a clip takes to reach its end, and for a loop to begin again. `None` if its clock stands
/// still at 0.
fn try_out(clip: &CompiledClip, mode: LoopMode, mut entity: SingleEntity) -> Option<f32> {
    let length = clip.definition().length();
    let mut playhead = Playhead::<1>::default();
    let (mut idle_steps, mut has_moved) = (0, false);
    // The clip time before the latest step, and how far the step before that took it.
    let (mut before, mut stride) = (0.0, 0.0);
    for step in 0..MAX_STEPS {
        let elapsed = step as f32 * TRIAL_STEP;
        let was_finished = playhead.finished().any();
        entity.pose_only(elapsed, TRIAL_STEP.into(), &(), |context, _, _| {
            playhead.advance(clip, Step::new(*context.dt(), LANE).with_loop_mode(mode), context);
        });
        let ([time], is_posing) = (*playhead.time(), playhead.posing().any());
        has_moved |= time > 0.0;
        idle_steps += usize::from(is_posing && !has_moved);
        if idle_steps > STALLED_STEPS {
            return None;
        }
        if length == 0.0 && has_moved {
            break;
        }
        if length > 0.0 && playhead.finished().any() && is_posing {
            // The part of the latest step that lies past the end, if the clock kept its pace.
            let past_end =
                if was_finished { time / stride } else { 1.0 - (length - before) / stride };
            let past_end = molang::internal::finite(past_end).clamp(0.0, 1.0);
            return Some((elapsed - past_end * TRIAL_STEP).max(0.0));
        }
        if is_posing {
            (before, stride) = (time, time - before);
        }
    }
    Some(length)
}
