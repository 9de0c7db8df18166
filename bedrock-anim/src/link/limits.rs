//! The limits on one update, and which of them a library's entities have reached.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bedrock_json::Diagnostic;

use crate::codes::UPDATE_LIMIT;

/// Something of which one update does only so much, so that no input can hang it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UpdateLimit {
    /// The laps of one clip.
    Laps,
    /// The transitions of one entity.
    Transitions,
    /// The scripts of one entity.
    Scripts,
    /// The effects of one entity.
    Effects,
}

impl UpdateLimit {
    const ALL: [Self; 4] = [Self::Laps, Self::Transitions, Self::Scripts, Self::Effects];

    /// How many one update may have.
    #[inline]
    pub const fn count(self) -> u16 {
        match self {
            Self::Laps => 64,
            Self::Transitions | Self::Scripts | Self::Effects => 4096,
        }
    }

    fn warning(self) -> Diagnostic {
        let (what, outcome) = match self {
            Self::Laps => ("laps of one clip", "the rest of its step was dropped"),
            Self::Transitions => ("transitions", "the rest were put off"),
            Self::Scripts => ("scripts", "the rest were not run"),
            Self::Effects => ("effects", "the rest were dropped"),
        };
        let message = format!("an update had more than {} {what}, so {outcome}", self.count());
        Diagnostic::new(UPDATE_LIMIT, message)
    }
}

/// A flag for each [`UpdateLimit`].
#[derive(Debug, Default)]
pub(super) struct ReachedLimits([AtomicBool; UpdateLimit::ALL.len()]);

impl ReachedLimits {
    /// Sets a flag, and logs its warning the first time.
    pub fn insert(&self, limit: UpdateLimit) {
        let flag = &self.0[limit as usize];
        // Reading first keeps the threads of a crowd from contending for the flag.
        if !flag.load(Relaxed) && !flag.swap(true, Relaxed) {
            log::warn!("{}", limit.warning());
        }
    }

    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let is_reached = |&limit: &UpdateLimit| self.0[limit as usize].load(Relaxed);
        UpdateLimit::ALL.into_iter().filter(is_reached).map(UpdateLimit::warning)
    }
}
