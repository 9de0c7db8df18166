//! A layer's clock: through each clip's transition, then the clip, then on to the next.

use bedrock_anim::internal::{Playhead, Step, UpdateContext};
use bedrock_anim::{Clip, LoopMode};
use molang::Lanes;
use smallvec::SmallVec;

use super::clips::LayerClip;
use crate::numbers::TICKS_PER_SECOND;

/// What a clip does at its end, when a layer plays it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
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

impl PlayMode {
    pub(super) fn of(self, clip: &LayerClip) -> LoopMode {
        match self {
            Self::AsAuthored => clip.definition.loop_mode(),
            Self::PlayOnce => LoopMode::Once,
            Self::Loop => LoopMode::Loop,
            Self::HoldOnLastFrame => LoopMode::Hold,
        }
    }
}

/// Clips, by their positions in the repertoire.
#[derive(Clone, Debug, Default)]
pub(super) struct Sequence {
    pub segments: SmallVec<[(usize, LoopMode); 1]>,
    position: usize,
    phase: Phase,
    playhead: Playhead,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    /// The next update is the first of the sequence.
    #[default]
    Due,
    /// The ticks that have passed.
    Transition(f32),
    Running,
}

/// What a layer shows.
#[derive(Clone, Copy)]
pub(super) struct CurrentClip {
    pub clip: usize,
    pub time: f32,
    /// The ticks of the transition that have passed, while it lasts.
    pub transition: Option<f32>,
}

impl Sequence {
    pub fn restart(&mut self, segments: impl Iterator<Item = (usize, LoopMode)>) {
        self.segments.clear();
        self.segments.extend(segments);
        (self.position, self.phase) = (0, Phase::Due);
    }

    /// The present stage, and those after it.
    pub fn remaining(&self) -> &[(usize, LoopMode)] {
        &self.segments[self.position..]
    }

    /// The present clip; `None` after the last.
    pub fn clip(&self) -> Option<usize> {
        self.segments.get(self.position).map(|&(clip, _)| clip)
    }

    pub fn current(&self) -> Option<CurrentClip> {
        let clip = self.clip()?;
        match self.phase {
            Phase::Due => None,
            Phase::Transition(ticks) => {
                Some(CurrentClip { clip, time: 0.0, transition: Some(ticks) })
            }
            Phase::Running => self.playhead.posing().any().then(|| CurrentClip {
                clip,
                time: self.playhead.time()[0],
                transition: None,
            }),
        }
    }

    /// Lets seconds of the layer's own clock pass, and says whether a clip has begun.
    pub fn advance(
        &mut self,
        mut seconds: f32,
        transition: f32,
        clips: &[LayerClip],
        stage: &mut UpdateContext<'_>,
    ) -> bool {
        let mut has_begun = false;
        if self.phase == Phase::Due && self.clip().is_some() {
            (self.phase, seconds, has_begun) = (Phase::Transition(0.0), 0.0, true);
        }
        while let Some(&(clip, mode)) = self.segments.get(self.position) {
            let clip = &clips[clip];
            let mut play = |playhead: &mut Playhead, seconds| {
                let step = Step::new([seconds], Lanes::first(1)).with_loop_mode(mode);
                playhead.advance(clip.id, step, stage);
            };
            let mut has_played = false;
            if let Phase::Transition(passed) = self.phase {
                let passed = passed + seconds * TICKS_PER_SECOND;
                if passed < transition {
                    self.phase = Phase::Transition(passed);
                    break;
                }
                (self.phase, self.playhead) = (Phase::Running, Playhead::default());
                seconds = seconds.min((passed - transition) / TICKS_PER_SECOND);
                // No time passes in the step that starts a playhead.
                play(&mut self.playhead, 0.0);
                has_played = seconds == 0.0;
            }
            let spare = self.spare(seconds, &clip.definition);
            if !has_played {
                play(&mut self.playhead, seconds);
            }
            // A last clip with no length is a still pose, which stays as it does anywhere else.
            let is_still =
                clip.definition.length() == 0.0 && self.position + 1 == self.segments.len();
            if mode != LoopMode::Once || self.playhead.finished().is_empty() || is_still {
                break;
            }
            (self.position, self.phase) = (self.position + 1, Phase::Transition(0.0));
            (seconds, has_begun) = (spare, true);
        }
        has_begun
    }

    /// How much of a step lies past the clip's end. The next clip gets that, so that a sequence keeps
    /// time at any frame rate. A clip that is driven or delayed takes the whole step.
    fn spare(&self, seconds: f32, clip: &Clip) -> f32 {
        if clip.is_driven() || self.playhead.posing().is_empty() {
            return 0.0;
        }
        (self.playhead.time()[0] + seconds - clip.length()).clamp(0.0, seconds)
    }
}
