//! A playing state's clock.
//!
//! A Bedrock `Playhead` runs scripts as it goes, and so bounds the laps of a step. This one only
//! says what it crossed, in the same few bytes however long the step.

use super::Event;
use super::motion::Motion;

#[derive(Clone, Copy, Debug)]
pub(super) struct Clock {
    pub state: usize,
    /// Kept apart from the time within the lap, so that old age costs no precision.
    laps: f64,
    local: f64,
    has_stepped: bool,
}

/// The stretch of a state that one step passed over.
#[derive(Clone, Copy, Debug)]
pub(super) struct Crossing {
    /// Where it began, which is not passed again. `None` is before time 0.
    after: Option<f32>,
    wraps: u64,
    until: f32,
}

impl Clock {
    pub fn entering(state: usize) -> Self {
        Self { state, laps: 0.0, local: 0.0, has_stepped: false }
    }

    pub fn local_time(&self) -> f32 {
        self.local as f32
    }

    pub fn time(&self, motion: &Motion) -> f32 {
        ((self.laps * f64::from(motion.duration) + self.local) as f32).min(f32::MAX)
    }

    pub fn advance(&mut self, motion: &Motion, step: f64) -> Crossing {
        let after = std::mem::replace(&mut self.has_stepped, true).then(|| self.local_time());
        let (duration, mut wraps) = (f64::from(motion.duration), 0.0);
        self.local += step * f64::from(motion.speed);
        if duration == 0.0 {
            self.local = 0.0;
        } else if self.local_time() >= motion.duration {
            // Times are compared as the host sees them, so three steps of 0.1 reach 0.3.
            let reached = self.local.max(duration);
            self.local = libm::fmod(reached, duration);
            wraps = libm::round((reached - self.local) / duration);
            let wraps_left = motion.plays - 1.0 - self.laps;
            if wraps > wraps_left {
                (wraps, self.local) = (wraps_left, duration);
            }
            self.laps += wraps;
        }
        Crossing { after, wraps: wraps as u64, until: self.local_time() }
    }
}

impl Crossing {
    /// The positions of the events passed, lap by lap, in a state of this duration.
    pub fn passed(self, events: &[Event], duration: f32) -> impl Iterator<Item = usize> + use<> {
        let up_to = |time| events.partition_point(|event| event.time() <= time);
        let (first, last, in_lap) =
            (self.after.map_or(0, up_to), up_to(self.until), up_to(duration));
        // Empty laps would take time and yield nothing.
        let wraps = if in_lap == 0 { 0 } else { self.wraps };
        (0..=wraps).flat_map(move |lap| {
            (if lap == 0 { first } else { 0 })..(if lap == wraps { last } else { in_lap })
        })
    }
}
