//! The layers of one entity.

use bedrock_anim::internal::{EffectId, UpdateContext};
use bedrock_anim::{Clip, Pose};

use bedrock_json::{Diagnostic, Diagnostics, quoted};
use molang::internal::prefetch;
use molang::time::{Seconds, Ticks};
use smallvec::SmallVec;

use super::clips::LayerClips;
use super::codes::{self, REQUIRE};
use super::output::{LayerFrame, LayerOutput};
use super::reset::ResetBlend;
use super::{Keyframe, Layer, LayerConfig};

/// The layers of one entity, base first. Each is blended into what those before it left.
///
/// A [`LayerPlayer`](super::LayerPlayer) has one, and so has each entity of the `blockrig` crate.
#[derive(Clone, Debug)]
pub struct LayerStack {
    pub(super) clips: LayerClips,
    pub(super) layers: Vec<Layer>,
    /// One for each skeleton.
    pub(super) resets: SmallVec<[ResetBlend; 1]>,
    /// The keyframes that the last update passed, each with the position of its layer.
    keyframes: Vec<(usize, EffectId)>,
    /// How many updates it has had.
    pub(super) updates: u64,
    pub(super) settings: Settings,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub reset_time: Seconds,
    pub fails_on_missing_bone: bool,
    pub is_paused: bool,
    pub plays_while_paused: bool,
}

impl LayerStack {
    /// A stack with no layers yet, for these clips.
    #[doc(hidden)]
    pub fn new(clips: &LayerClips) -> Self {
        Self {
            clips: clips.clone(),
            layers: Vec::new(),
            resets: clips.0.skeletons.iter().map(|skeleton| ResetBlend::new(skeleton)).collect(),
            keyframes: Vec::with_capacity(8),
            updates: 0,
            settings: Settings {
                reset_time: Ticks::from(1.0).seconds(),
                fails_on_missing_bone: false,
                is_paused: false,
                plays_while_paused: false,
            },
        }
    }

    /// Lets its layers play more clips, by their full names, while all else plays on. Their Molang
    /// shares the entity's queries and variables. A clip is compiled once, however many entities
    /// of one rig or player add it.
    ///
    /// It gives a warning for each bone that the geometry lacks.
    ///
    /// # Errors
    /// If their Molang has more names than a compiler can hold. Then none is added.
    pub fn add_clips<'a>(
        &mut self,
        clips: impl IntoIterator<Item = &'a Clip>,
    ) -> Result<Diagnostics, Diagnostic> {
        // The host's iterator must not run while the library is locked.
        let clips = Vec::from_iter(clips);
        let mut linker = self.clips.0.library.linker(&self.clips.0.skeletons);
        let compiled: Vec<_> =
            clips.into_iter().map(|clip| linker.clip(clip)).collect::<Result<_, _>>()?;
        let extended = self.clips.with_clips(compiled, &mut linker);
        let warnings = linker.finish();
        self.clips = extended;
        self.layers.iter_mut().for_each(|layer| layer.clips = self.clips.clone());
        Ok(warnings)
    }

    /// Adds layers on top, in order.
    ///
    /// # Errors
    /// If a name is taken. Then none is added.
    pub fn add(&mut self, layers: impl IntoIterator<Item = LayerConfig>) -> Result<(), Diagnostic> {
        let before = self.layers.len();
        for config in layers {
            if self.layer(&config.name).is_some() {
                self.layers.truncate(before);
                return Err(Diagnostic::new(
                    codes::DUPLICATE_LAYER,
                    format!("there is already a layer {}", quoted(&config.name)),
                ));
            }
            self.layers.push(Layer::new(config, &self.clips, self.settings.fails_on_missing_bone));
        }
        Ok(())
    }

    /// The layers, base first.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The layer of a name, in any case.
    pub fn layer(&self, name: &str) -> Option<&Layer> {
        self.position(name).map(|position| &self.layers[position])
    }

    /// The layer of a name, to control.
    ///
    /// # Errors
    /// If there is none: a warning that suggests the nearest names.
    pub fn layer_mut(&mut self, name: &str) -> Result<&mut Layer, Diagnostic> {
        match self.position(name) {
            Some(position) => Ok(&mut self.layers[position]),
            None => Err(Diagnostic::not_found(
                codes::UNKNOWN_LAYER,
                "layer",
                name,
                self.layers.iter().map(Layer::name),
            )),
        }
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.layers.iter().position(|layer| layer.name().eq_ignore_ascii_case(name))
    }

    /// The names of the clips that its layers can play.
    pub fn clip_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.clips.names()
    }

    /// Sets the ticks in which a channel that no layer writes any more goes back to the pose beneath.
    /// The default is 1, and 0 snaps.
    ///
    /// # Errors
    /// If they are negative or not finite.
    pub fn set_bone_reset_time(&mut self, ticks: impl Into<Ticks>) -> Result<(), Diagnostic> {
        let ticks = ticks.into();
        REQUIRE.not_negative("the bone reset time", ticks.as_f32())?;
        self.settings.reset_time = ticks.seconds();
        Ok(())
    }

    /// Makes it an error to play a clip that names a bone which the geometry lacks. By default that
    /// bone is ignored, with one warning.
    pub fn set_fail_on_missing_bone(&mut self, fails: bool) {
        self.settings.fails_on_missing_bone = fails;
        self.layers.iter_mut().for_each(|layer| layer.fails_on_missing_bone = fails);
    }

    /// Says whether the game is paused, which halts clips, transitions and fades.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.settings.is_paused = is_paused;
    }

    /// Keeps it playing while the game is paused. By default it does not.
    pub fn set_play_while_paused(&mut self, plays: bool) {
        self.settings.plays_while_paused = plays;
    }

    /// The keyframes that the last update passed, in order, for [`Handlers::dispatch`](super::Handlers::dispatch).
    pub fn keyframes(&self) -> impl Iterator<Item = Keyframe<'_>> + Clone {
        let library = &self.clips.0.library;
        self.keyframes.iter().map(move |&(layer, effect)| Keyframe {
            layer: self.layers[layer].name(),
            time: library.effect_time(effect),
            effect: library.effect(effect),
        })
    }

    /// Whether posing any of its clips assigns no variable and draws no random number.
    #[doc(hidden)]
    pub fn is_posing_pure(&self) -> bool {
        self.clips.0.is_posing_pure
    }

    /// Lets the context's `dt` pass. The context must have the library that its clips are in.
    #[doc(hidden)]
    #[inline]
    pub fn advance(&mut self, context: &mut UpdateContext<'_>) {
        let is_halted = self.settings.is_paused && !self.settings.plays_while_paused;
        let seconds = if is_halted { Seconds::ZERO } else { context.dt()[0] };
        // Asking for all the layers at once saves waiting for each in turn.
        prefetch(&*self.layers);
        self.updates += 1;
        self.keyframes.clear();
        for (position, layer) in self.layers.iter_mut().enumerate() {
            let earlier = context.fired().len();
            layer.advance(seconds, context);
            for fired in &context.fired()[earlier..] {
                self.keyframes.push((position, fired.effect));
            }
        }
        self.resets.iter_mut().for_each(|reset| reset.advance(seconds));
    }

    /// Blends the layers into a pose of the skeleton at `index`, once after each
    /// [`advance`](Self::advance). If an update skips this, the next has no last pose to move from,
    /// and starts from the one that it is given.
    #[doc(hidden)]
    #[inline]
    pub fn pose(&mut self, index: usize, context: &mut UpdateContext<'_>, pose: &mut Pose) {
        let Some(reset) = self.resets.get_mut(index) else { return };
        let (skeleton, clips) = (&self.clips.0.skeletons[index], &self.clips.0.clips);
        if reset.posed_in.replace(self.updates).is_none_or(|last| last + 1 < self.updates) {
            reset.restart(pose);
            for layer in &mut self.layers {
                layer.outputs[index].clear_written();
                layer.outputs[index].begin_clip();
            }
        }
        let speed_slot = self.clips.0.speed_slot;
        let mut have_writers_changed = false;
        let mut rest = self.layers.as_mut_slice();
        while let Some((Layer { config, sequence, outputs, .. }, above)) = rest.split_first_mut() {
            let was_covered = &|bone, channel| {
                let mut written = above.iter().filter_map(|layer| layer.outputs[index].written());
                written.any(|channels| channels.contains(bone, channel))
            };
            have_writers_changed |= match sequence.current() {
                Some(current) => {
                    let frame = LayerFrame {
                        config,
                        clips,
                        current,
                        skeleton,
                        last_pose: &reset.last_pose,
                        was_covered,
                    };
                    context.with_number(speed_slot, config.speed, |context| {
                        outputs[index].write(frame, context, pose)
                    })
                }
                None => outputs[index].clear_written(),
            };
            if let Some(at_place) = outputs[index].place_to_note(config, above.is_empty()) {
                at_place.copy_from(pose);
            }
            rest = above;
        }
        if have_writers_changed {
            let outputs = self.layers.iter().map(|layer| &layer.outputs[index]);
            reset.change_writers(outputs.filter_map(LayerOutput::written));
        }
        reset.finish(self.settings.reset_time, pose);
    }
}
