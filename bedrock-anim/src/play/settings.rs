//! How a clip's clock runs: its mode, direction, start and freeze point.

use molang::time::Seconds;

use crate::clip::{Clip, LoopMode};

/// How a clip's clock runs. Its times are *progress*, which goes from 0 to the clip's length in
/// either direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ClockSettings {
    /// What it does at the end of a lap.
    pub mode: LoopMode,
    /// The laps after which a repeating clip ends, in place of its `repeat_times`. A loop or a
    /// ping-pong holds after so many.
    pub laps: Option<u32>,
    /// Where each lap begins.
    pub offset: Seconds,
    /// Where progress stops.
    pub freeze: Option<Seconds>,
    /// Whether the clip time is the length less the progress.
    pub is_reversed: bool,
}

impl ClockSettings {
    /// Forwards from the start, and otherwise as the clip's file says.
    pub fn new(mode: LoopMode) -> Self {
        Self { mode, laps: None, offset: Seconds::ZERO, freeze: None, is_reversed: false }
    }

    /// The clip time at which a clip starts.
    pub fn first_time(&self, clip: &Clip) -> f32 {
        clip_time(clip, self.start(clip), self.is_reversed)
    }

    /// Whether Bedrock's own clock can follow them.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        self.mode.is_bedrocks() && *self == Self::new(self.mode)
    }

    /// The progress at which a lap begins.
    pub(super) fn start(&self, clip: &Clip) -> Seconds {
        within(clip, self.stop(clip).map_or(self.offset, |stop| earlier(stop, self.offset)))
    }

    /// The progress at which the clip freezes, if it ever does.
    pub(super) fn stop(&self, clip: &Clip) -> Option<Seconds> {
        if self.mode == LoopMode::FreezeOnFrame {
            let point = self.freeze.or(clip.freeze_at().map(Seconds::from));
            return Some(within(clip, point.unwrap_or(self.offset)));
        }
        self.freeze.filter(|freeze| clip.length() == 0.0 || freeze.as_f32() <= clip.length())
    }

    /// How many laps it plays, unless it goes on for ever.
    pub(super) fn lap_count(&self, clip: &Clip) -> Option<u32> {
        match self.mode {
            LoopMode::Once | LoopMode::Hold | LoopMode::FreezeOnFrame => Some(1),
            LoopMode::RepeatXTimes => Some(self.laps.unwrap_or(clip.repeat_times())),
            LoopMode::Loop | LoopMode::PingPong => self.laps,
        }
    }
}

/// The time that the keys read at some progress. A clip with no length has no end to start from, so
/// it always runs forwards.
pub(super) fn clip_time(clip: &Clip, progress: Seconds, is_backward: bool) -> f32 {
    if is_backward && clip.length() > 0.0 {
        return Seconds::from(clip.length()).saturating_sub(progress).as_f32();
    }
    progress.as_f32()
}

fn within(clip: &Clip, progress: Seconds) -> Seconds {
    if clip.length() > 0.0 { earlier(progress, clip.length().into()) } else { progress }
}

fn earlier(a: Seconds, b: Seconds) -> Seconds {
    if a < b { a } else { b }
}
