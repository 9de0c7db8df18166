//! The state of an animator or a stack, by name.

mod lifecycle;
mod run;

use bedrock_json::{Diagnostic, Diagnostics};

use self::lifecycle::SavedLifecycle;
use self::run::{SavedRun, lost};
use super::{Animator, Claims, Playback, Stack, Target, codes};

/// All that an [`Animator`] is doing: its playback state, speed, parameters, clocks, fade, baselines
/// and Molang state. It refers to states, parameters and properties by name.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedAnimator {
    lifecycle: SavedLifecycle,
    run: SavedRun,
}

/// All that a [`Stack`] is doing: its playback state and baselines, and each layer's weight and
/// animator.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedStack {
    lifecycle: SavedLifecycle,
    layers: Vec<SavedLayer>,
}

#[derive(Clone, Debug, PartialEq)]
struct SavedLayer {
    /// The name of its animator.
    name: Box<str>,
    weight: f32,
    playback: Playback,
    run: SavedRun,
}

impl Animator {
    /// All that it is doing, to [`restore`](Self::restore) here or in another animator. The events
    /// of the last step are left out.
    pub fn save(&self) -> SavedAnimator {
        SavedAnimator {
            lifecycle: self.lifecycle.save(self.machine.channels()),
            run: self.save_run(),
        }
    }

    /// Goes on from a saved state, with the same bits if the machine is built the same.
    ///
    /// It takes the saved playback state, and claims or releases its properties to suit, so it need
    /// not be played first. If it is then running or paused, it writes the saved pose.
    ///
    /// It returns a warning for each saved state, parameter, channel or Molang value that its machine
    /// lacks. What was not saved starts afresh.
    ///
    /// # Errors
    /// As [`play`](Self::play) if it must claim, and as [`update`](Self::update) if it has claimed.
    /// An animator in a stack is restored with that stack.
    pub fn restore(
        &mut self,
        saved: &SavedAnimator,
        target: &mut (impl Target + ?Sized),
        claims: &mut Claims,
    ) -> Result<Diagnostics, Diagnostic> {
        if self.is_adopted {
            let message = "an animator in a stack cannot be restored by itself";
            return Err(Diagnostic::new(codes::BAD_STACK, message).with_hint("restore the stack"));
        }
        self.lifecycle.restore(&saved.lifecycle, &self.machine.0.channels, target, claims)?;
        self.apply_baselines();
        let losses = self.restore_run(&saved.run);
        if self.playback().is_active() {
            self.write(target, claims);
        }
        Ok(losses)
    }
}

impl Stack {
    /// All that it is doing, to [`restore`](Self::restore) here or in another stack.
    pub fn save(&self) -> SavedStack {
        let layers = self.layers.iter().map(|layer| SavedLayer {
            name: layer.animator.lifecycle.name.as_ref().into(),
            weight: layer.weight,
            playback: layer.animator.playback(),
            run: layer.animator.save_run(),
        });
        SavedStack {
            lifecycle: self.lifecycle.save(&self.mixer.channels.list),
            layers: layers.collect(),
        }
    }

    /// As [`Animator::restore`], for every layer. Layers are matched by the
    /// [names](Animator::with_name) of their animators, and those of one name in order. A layer that
    /// was not saved starts afresh, and a saved one that the stack lacks is a warning.
    ///
    /// # Errors
    /// As [`play`](Self::play) if it must claim, and as [`update`](Self::update) if it has claimed.
    pub fn restore(
        &mut self,
        saved: &SavedStack,
        target: &mut (impl Target + ?Sized),
        claims: &mut Claims,
    ) -> Result<Diagnostics, Diagnostic> {
        let mixer = self.link()?;
        self.lifecycle.restore(&saved.lifecycle, &mixer.channels, target, claims)?;
        self.adopt(mixer);
        let mut losses = Diagnostics::new();
        let mut unmatched = Vec::from_iter(&saved.layers);
        for layer in &mut self.layers {
            let animator = &mut layer.animator;
            let name = animator.lifecycle.name.clone();
            if let Some(position) = unmatched.iter().position(|saved| *saved.name == *name) {
                let saved = unmatched.remove(position);
                layer.weight = saved.weight;
                animator.lifecycle.playback = saved.playback;
                let own = animator.restore_run(&saved.run);
                losses.extend(own.into_iter().map(|loss| loss.with_definition(&name)));
            } else {
                animator.lifecycle.playback = self.lifecycle.playback;
                animator.restart();
            }
        }
        losses.extend(unmatched.iter().map(|saved| lost("layer", &saved.name)));
        if self.playback().is_active() {
            self.write(target, claims);
        }
        Ok(losses)
    }
}
