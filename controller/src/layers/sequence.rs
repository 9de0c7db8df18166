//! A layer's clock: through each clip's transition, then the clip, then on to the next.

use bedrock_anim::LoopMode;
use bedrock_anim::internal::{ReversiblePlayhead, SavedReversiblePlayhead, UpdateContext};
use molang::internal::stored::{Finite, Time};
use molang::time::Seconds;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::builder::LayerConfig;
use super::clips::{LayerClip, LayerClips};
use super::mode::StageMode;

/// One clip of a sequence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    /// Its position among the layer's clips.
    pub clip: usize,
    /// The mode that was asked for, and the one that it comes to for this clip.
    asked: StageMode,
    pub mode: LoopMode,
}

/// The clips that a layer was asked for, and how far it has come.
#[derive(Clone, Debug, Default)]
pub(super) struct Sequence {
    segments: SmallVec<[Segment; 1]>,
    position: usize,
    phase: Phase,
    playhead: ReversiblePlayhead,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(super) struct SavedSequence {
    clips: Vec<(Box<str>, StageMode)>,
    /// How many of them are over.
    position: u32,
    phase: SavedPhase,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
enum SavedPhase {
    Due,
    Transition { passed: Time, set_out: Time, goal: Finite },
    Running(SavedReversiblePlayhead),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    /// The next update begins the present clip's transition.
    #[default]
    Due,
    Transition(Transition),
    Running,
}

/// The move into a clip.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Transition {
    /// The time that it has run.
    passed: Seconds,
    /// What had passed when its goal last changed.
    set_out: Seconds,
    /// The clip time that it heads for.
    goal: f32,
}

/// The clip that a layer shows.
#[derive(Clone, Copy)]
pub(super) struct CurrentClip {
    pub clip: usize,
    pub time: f32,
    /// Its transition, while that lasts.
    pub transition: Option<Transition>,
}

impl Segment {
    pub fn new(clip: usize, asked: StageMode, clips: &LayerClips) -> Self {
        Self { clip, asked, mode: asked.mode.for_clip(clips.0.clips[clip].definition()) }
    }
}

impl Transition {
    /// How far the pose has come from where it last set out, from 0 to 1.
    pub fn progress(self, length: Seconds) -> f32 {
        let whole = length.saturating_sub(self.set_out);
        self.passed.saturating_sub(self.set_out).fraction_of(whole).min(1.0)
    }
}

impl Sequence {
    pub fn restart(&mut self, segments: impl Iterator<Item = Segment>) {
        self.segments.clear();
        self.segments.extend(segments);
        self.position = 0;
        self.phase = Phase::Due;
    }

    /// Whether it is still playing these clips in these modes and directions.
    pub fn is_playing(&self, segments: impl Iterator<Item = Segment>) -> bool {
        let key = |segment: Segment| (segment.clip, segment.mode, segment.asked.reverse);
        self.clip().is_some() && segments.map(key).eq(self.segments.iter().copied().map(key))
    }

    /// The present clip; `None` after the last.
    pub fn clip(&self) -> Option<usize> {
        self.segments.get(self.position).map(|segment| segment.clip)
    }

    /// The present clip and those after it.
    pub fn clips_to_play(&self) -> impl Iterator<Item = usize> {
        self.segments.iter().skip(self.position).map(|segment| segment.clip)
    }

    #[inline]
    pub fn current(&self) -> Option<CurrentClip> {
        let clip = self.clip()?;
        match self.phase {
            Phase::Due => None,
            Phase::Transition(transition) => {
                Some(CurrentClip { clip, time: transition.goal, transition: Some(transition) })
            }
            Phase::Running => {
                Some(CurrentClip { clip, time: self.playhead.time()?, transition: None })
            }
        }
    }

    /// Lets time pass on the layer's own clock, and says whether the pose sets out for a new goal.
    #[inline]
    pub fn advance(
        &mut self,
        mut seconds: Seconds,
        config: &LayerConfig,
        clips: &[LayerClip],
        context: &mut UpdateContext<'_>,
    ) -> bool {
        let mut has_begun = self.phase == Phase::Due && self.clip().is_some();
        if has_begun {
            self.phase = Phase::Transition(Transition::default());
            seconds = Seconds::ZERO;
        }
        while let Some(&Segment { clip, asked, mode }) = self.segments.get(self.position) {
            let (clip, clock) = (&clips[clip].compiled, &config.clock(mode, asked.reverse));
            let mut is_started = true;
            if let Phase::Transition(transition) = &mut self.phase {
                // If a setting has moved the goal, the pose sets out afresh, so that it does not jump.
                let goal = clock.first_time(clip.definition());
                if goal != transition.goal {
                    *transition = Transition { goal, set_out: transition.passed, ..*transition };
                    has_begun = true;
                }
                transition.passed += seconds;
                let length = config.transition.seconds();
                if !transition.passed.has_reached(length.as_f32()) {
                    break;
                }
                seconds = shorter(seconds, transition.passed.saturating_sub(length));
                self.phase = Phase::Running;
                self.playhead = ReversiblePlayhead::default();
                is_started = false;
            }
            // No time passes in the step that starts a playhead, so the rest takes a second step.
            let first = if is_started { seconds } else { Seconds::ZERO };
            let mut spare = self.playhead.advance(clip, first, clock, context);
            if first < seconds {
                let second = self.playhead.advance(clip, seconds, clock, context);
                spare = second.or(spare.and(Some(seconds)));
            }
            let Some(spare) = spare else { break };
            // A last clip with no length is a still pose, which stays as it does anywhere else.
            if clip.definition().length() == 0.0 && self.position + 1 == self.segments.len() {
                break;
            }
            // The next clip gets the rest of the step, so that a sequence keeps time at any frame rate.
            seconds = shorter(seconds, spare);
            self.position += 1;
            self.phase = Phase::Transition(Transition::default());
            has_begun = true;
        }
        has_begun
    }

    pub fn save(&self, clips: &LayerClips) -> SavedSequence {
        let named = |segment: &Segment| {
            (clips.0.clips[segment.clip].definition().name().into(), segment.asked)
        };
        SavedSequence {
            clips: self.segments.iter().map(named).collect(),
            position: self.position as u32,
            phase: match self.phase {
                Phase::Due => SavedPhase::Due,
                Phase::Transition(Transition { passed, set_out, goal }) => SavedPhase::Transition {
                    passed: Time(passed),
                    set_out: Time(set_out),
                    goal: Finite(goal),
                },
                Phase::Running => SavedPhase::Running(self.playhead.save()),
            },
        }
    }

    /// Clips that are gone are left out, and those among them that were still to play are reported.
    pub fn restored(
        saved: &SavedSequence,
        clips: &LayerClips,
        mut report: impl FnMut(&str),
    ) -> Self {
        let mut sequence = Self::default();
        match saved.phase {
            SavedPhase::Due => {}
            SavedPhase::Transition { passed: Time(passed), set_out: Time(set_out), goal } => {
                sequence.phase = Phase::Transition(Transition { passed, set_out, goal: goal.0 });
            }
            SavedPhase::Running(playhead) => {
                sequence.phase = Phase::Running;
                sequence.playhead = ReversiblePlayhead::restored(&playhead);
            }
        }
        for ((name, mode), index) in saved.clips.iter().zip(0..) {
            match clips.position(name) {
                Some(clip) => {
                    clips.prepare(clip);
                    sequence.segments.push(Segment::new(clip, *mode, clips));
                    sequence.position += usize::from(index < saved.position);
                }
                None if index < saved.position => {}
                None => {
                    report(name);
                    if index == saved.position {
                        sequence.phase = Phase::Due;
                    }
                }
            }
        }
        sequence
    }
}

fn shorter(a: Seconds, b: Seconds) -> Seconds {
    if a < b { a } else { b }
}
