//! Saving the playback state and the baselines, and claiming or releasing to restore them.

use bedrock_json::Diagnostic;

use crate::animator::channel::Channels;
use crate::animator::lifecycle::Lifecycle;
use crate::animator::{Channel, Claims, Playback, Target, Value};

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SavedLifecycle {
    playback: Playback,
    /// By path. There are none unless it is running or paused.
    baselines: Vec<(Box<str>, Value)>,
}

impl Lifecycle {
    pub(super) fn save(&self, channels: &[Channel]) -> SavedLifecycle {
        let mut baselines = Vec::new();
        if self.playback.is_active() {
            let paths = channels.iter().map(|channel| channel.path().into());
            baselines.extend(paths.zip(self.baselines.iter().cloned()));
        }
        SavedLifecycle { playback: self.playback, baselines }
    }

    /// If it fails, nothing has changed.
    pub(super) fn restore(
        &mut self,
        saved: &SavedLifecycle,
        channels: &Channels,
        target: &(impl Target + ?Sized),
        claims: &mut Claims,
    ) -> Result<(), Diagnostic> {
        if self.playback.is_active() {
            self.check_binding(target, claims)?;
        } else if saved.playback.is_active() {
            self.play(&channels.list, target, claims)?;
        }
        if !saved.playback.is_active() {
            self.stop(claims);
        }
        if saved.playback == Playback::Idle {
            self.binding = None;
            self.baselines.clear();
        }
        self.playback = saved.playback;
        for (path, baseline) in &saved.baselines {
            if let Some(channel) = channels.position(path)
                && self.baselines[channel].kind() == baseline.kind()
            {
                self.baselines[channel] = baseline.clone();
            }
        }
        Ok(())
    }
}
