//! A layer's clock: through each clip's transition, then the clip, then on to the next.

use bedrock_anim::LoopMode;
use bedrock_anim::internal::{Playhead, SavedPlayhead, Step, UpdateContext};
use molang::Lanes;
use molang::internal::stored::Time;
use molang::time::Seconds;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::clips::{LayerClip, LayerClips};

/// What a clip does at its end, when a layer plays it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum PlayMode {
    /// What its file says.
    #[default]
    AsAuthored,
    /// It hands over to the next clip, or else the layer stops.
    PlayOnce,
    /// It starts over, for ever.
    Loop,
    /// It keeps its final pose.
    HoldOnLastFrame,
}

/// One clip of a sequence.
#[derive(Clone, Copy, Debug)]
pub(super) struct Segment {
    /// Its position among the layer's clips.
    pub clip: usize,
    /// The mode that was asked for, and the one that it comes to for this clip.
    asked: PlayMode,
    pub mode: LoopMode,
}

/// The clips that a layer was asked for, and how far it has come.
#[derive(Clone, Debug, Default)]
pub(super) struct Sequence {
    segments: SmallVec<[Segment; 1]>,
    position: usize,
    phase: Phase,
    playhead: Playhead,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(super) struct SavedSequence {
    clips: Vec<(Box<str>, PlayMode)>,
    /// How many of them are over.
    position: u32,
    phase: SavedPhase,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(rename_all = "snake_case"))]
enum SavedPhase {
    Due,
    Transition(Time),
    Running(SavedPlayhead),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    /// The next update begins the present clip's transition.
    #[default]
    Due,
    /// The time that the transition has run.
    Transition(Seconds),
    Running,
}

/// The clip that a layer shows.
#[derive(Clone, Copy)]
pub(super) struct CurrentClip {
    pub clip: usize,
    pub time: f32,
    /// The time that its transition has run, while that lasts.
    pub transition: Option<Seconds>,
}

impl Segment {
    pub fn new(clip: usize, asked: PlayMode, clips: &LayerClips) -> Self {
        let mode = match asked {
            PlayMode::AsAuthored => clips.0.clips[clip].definition().loop_mode(),
            PlayMode::PlayOnce => LoopMode::Once,
            PlayMode::Loop => LoopMode::Loop,
            PlayMode::HoldOnLastFrame => LoopMode::Hold,
        };
        Self { clip, asked, mode }
    }
}

impl Sequence {
    pub fn restart(&mut self, segments: impl Iterator<Item = Segment>) {
        self.segments.clear();
        self.segments.extend(segments);
        self.position = 0;
        self.phase = Phase::Due;
    }

    /// Whether it is still playing these clips in these modes.
    pub fn is_playing(&self, segments: impl Iterator<Item = Segment>) -> bool {
        let key = |segment: Segment| (segment.clip, segment.mode);
        self.clip().is_some() && segments.map(key).eq(self.segments.iter().copied().map(key))
    }

    /// The present clip; `None` after the last.
    pub fn clip(&self) -> Option<usize> {
        self.segments.get(self.position).map(|segment| segment.clip)
    }

    pub fn current(&self) -> Option<CurrentClip> {
        let clip = self.clip()?;
        match self.phase {
            Phase::Due => None,
            Phase::Transition(time) => {
                Some(CurrentClip { clip, time: 0.0, transition: Some(time) })
            }
            Phase::Running if self.playhead.posing().is_empty() => None,
            Phase::Running => {
                Some(CurrentClip { clip, time: self.playhead.time()[0], transition: None })
            }
        }
    }

    /// Lets time pass on the layer's own clock, and says whether a clip has begun.
    pub fn advance(
        &mut self,
        mut seconds: Seconds,
        transition: Seconds,
        clips: &[LayerClip],
        context: &mut UpdateContext<'_>,
    ) -> bool {
        let mut has_begun = self.phase == Phase::Due && self.clip().is_some();
        if has_begun {
            self.phase = Phase::Transition(Seconds::ZERO);
            seconds = Seconds::ZERO;
        }
        while let Some(&Segment { clip, mode, .. }) = self.segments.get(self.position) {
            let clip = &clips[clip].compiled;
            let step = |seconds| Step::new([seconds], Lanes::first(1)).with_loop_mode(mode);
            if let Phase::Transition(passed) = self.phase {
                let passed = passed + seconds;
                if !passed.has_reached(transition.as_f32()) {
                    self.phase = Phase::Transition(passed);
                    break;
                }
                self.phase = Phase::Running;
                self.playhead = Playhead::default();
                seconds = shorter(seconds, passed.saturating_sub(transition));
                // No time passes in the step that starts a playhead, so the rest takes a second step.
                self.playhead.advance(clip, step(Seconds::ZERO), context);
                if seconds > Seconds::ZERO {
                    self.playhead.advance(clip, step(seconds), context);
                }
            } else {
                self.playhead.advance(clip, step(seconds), context);
            }
            if mode != LoopMode::Once || self.playhead.finished().is_empty() {
                break;
            }
            // A last clip with no length is a still pose, which stays as it does anywhere else.
            if clip.definition().length() == 0.0 && self.position + 1 == self.segments.len() {
                break;
            }
            // The next clip gets the rest of the step, so that a sequence keeps time at any frame rate.
            seconds = shorter(seconds, self.playhead.overshoot(clip));
            self.position += 1;
            self.phase = Phase::Transition(Seconds::ZERO);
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
                Phase::Transition(passed) => SavedPhase::Transition(Time(passed)),
                Phase::Running => SavedPhase::Running(self.playhead.save(0)),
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
            SavedPhase::Transition(passed) => sequence.phase = Phase::Transition(passed.0),
            SavedPhase::Running(playhead) => {
                sequence.phase = Phase::Running;
                sequence.playhead.restore(0, &playhead);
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
