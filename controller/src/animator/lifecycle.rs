//! From idle to stopped, as an animator and a stack both go.

use std::sync::Arc;

use bedrock_json::Diagnostic;

use super::binding::Binding;
use super::codes::REQUIRE;
use super::{Channel, Claims, Target, TargetId, Value};

/// Whether something is playing. A call that does not fit the state does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Playback {
    /// It has not been played.
    Idle,
    /// It advances.
    Running,
    /// It keeps its claims, and waits.
    Paused,
    /// It has ended for good.
    Stopped,
}

/// Whether something plays, and what it has claimed.
#[derive(Clone, Debug)]
pub(super) struct Lifecycle {
    /// For warnings about claims.
    pub name: Arc<str>,
    pub playback: Playback,
    /// `None` before it is played, and for an animator in a stack.
    pub binding: Option<Binding>,
}

impl Lifecycle {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), playback: Playback::Idle, binding: None }
    }

    /// Claims all the channels and runs, or else changes nothing. It gives their baselines.
    pub fn play(
        &mut self,
        channels: &[Channel],
        target: &(impl Target + ?Sized),
        claims: &mut Claims,
    ) -> Result<Vec<Value>, Diagnostic> {
        let (binding, baselines) = Binding::new(&self.name, channels, target, claims)?;
        (self.binding, self.playback) = (Some(binding), Playback::Running);
        Ok(baselines)
    }

    #[inline]
    pub fn check_step(
        &self,
        dt: f32,
        target: &(impl Target + ?Sized),
        claims: &Claims,
    ) -> Result<(), Diagnostic> {
        REQUIRE.not_negative("dt", dt)?;
        let Some(binding) = &self.binding else { return Ok(()) };
        binding.check_target(target)?;
        // A stopped writer has no claims any more.
        if self.playback == Playback::Stopped { Ok(()) } else { binding.check_claims(claims) }
    }

    /// Says whether the call fitted the state, as do `resume` and `stop`.
    pub fn pause(&mut self) -> bool {
        self.shift(&[Playback::Running], Playback::Paused)
    }

    pub fn resume(&mut self) -> bool {
        self.shift(&[Playback::Paused], Playback::Running)
    }

    pub fn stop(&mut self, claims: &mut Claims) -> bool {
        let fits = self.shift(&[Playback::Running, Playback::Paused], Playback::Stopped);
        self.binding.iter().filter(|_| fits).for_each(|binding| binding.release(claims));
        fits
    }

    pub fn target(&self) -> Option<TargetId> {
        self.binding.as_ref().map(|binding| binding.target)
    }

    fn shift(&mut self, from: &[Playback], to: Playback) -> bool {
        let fits = from.contains(&self.playback);
        if fits {
            self.playback = to;
        }
        fits
    }
}
