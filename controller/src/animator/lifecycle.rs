//! The playback states that an animator and a stack share, from idle to stopped.

use std::sync::Arc;

use bedrock_json::Diagnostic;
use molang::time::Seconds;

use super::binding::Binding;
use super::codes::check_dt;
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

impl Playback {
    /// Whether a writer in this state has claims.
    pub(super) fn is_active(self) -> bool {
        matches!(self, Self::Running | Self::Paused)
    }
}

/// Whether something plays, and what it has claimed.
#[derive(Clone, Debug)]
pub(super) struct Lifecycle {
    /// For warnings about claims.
    pub name: Arc<str>,
    pub playback: Playback,
    /// `None` before it is played, and for an animator in a stack.
    pub binding: Option<Binding>,
    /// What each channel's property held when it was claimed.
    pub baselines: Vec<Value>,
}

impl Lifecycle {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), playback: Playback::Idle, binding: None, baselines: Vec::new() }
    }

    /// Claims all the channels and runs, or else changes nothing.
    pub fn play(
        &mut self,
        channels: &[Channel],
        target: &(impl Target + ?Sized),
        claims: &mut Claims,
    ) -> Result<(), Diagnostic> {
        let (binding, baselines) = Binding::new(&self.name, channels, target, claims)?;
        self.binding = Some(binding);
        self.playback = Playback::Running;
        self.baselines = baselines;
        Ok(())
    }

    #[inline]
    pub fn check_step(
        &self,
        dt: Seconds,
        target: &(impl Target + ?Sized),
        claims: &Claims,
    ) -> Result<(), Diagnostic> {
        check_dt(dt)?;
        self.check_binding(target, claims)
    }

    /// Checks that these are the target and the claims that it was played with.
    #[inline]
    pub fn check_binding(
        &self,
        target: &(impl Target + ?Sized),
        claims: &Claims,
    ) -> Result<(), Diagnostic> {
        let Some(binding) = &self.binding else { return Ok(()) };
        binding.check_target(target)?;
        // A stopped writer has no claims any more.
        if self.playback == Playback::Stopped { Ok(()) } else { binding.check_claims(claims) }
    }

    /// Returns whether the playback state changed, as do `resume` and `stop`.
    pub fn pause(&mut self) -> bool {
        self.switch(&[Playback::Running], Playback::Paused)
    }

    pub fn resume(&mut self) -> bool {
        self.switch(&[Playback::Paused], Playback::Running)
    }

    pub fn stop(&mut self, claims: &mut Claims) -> bool {
        let applies = self.switch(&[Playback::Running, Playback::Paused], Playback::Stopped);
        if applies && let Some(binding) = &self.binding {
            binding.release(claims);
        }
        applies
    }

    pub fn target(&self) -> Option<TargetId> {
        self.binding.as_ref().map(|binding| binding.target)
    }

    fn switch(&mut self, from: &[Playback], to: Playback) -> bool {
        let applies = from.contains(&self.playback);
        if applies {
            self.playback = to;
        }
        applies
    }
}
