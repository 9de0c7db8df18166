//! The layers of one entity.

use bedrock_anim::Pose;
use bedrock_anim::internal::{EffectId, Library, SkeletonId, UpdateContext};
use bedrock_json::{Diagnostic, Diagnostics, quoted};
use smallvec::SmallVec;

use super::clips::LayerClips;
use super::codes::{self, REQUIRE};
use super::output::LayerOutput;
use super::reset::ResetBlend;
use super::{Keyframe, Layer, LayerConfig};
use crate::numbers::TICKS_PER_SECOND;

/// The layers of one entity, base first. Each is laid on what those before it left.
#[derive(Clone, Debug)]
pub struct LayerStack {
    pub(super) repertoire: LayerClips,
    layers: Vec<Layer>,
    /// One for each skeleton.
    resets: SmallVec<[ResetBlend; 1]>,
    /// What the last update passed, with the position of the layer.
    keyframes: Vec<(usize, EffectId)>,
    updates: u64,
    reset_ticks: f32,
    fails_on_missing_bone: bool,
    is_paused: bool,
    plays_while_paused: bool,
}

impl LayerStack {
    /// A stack with no layers yet, for these clips.
    #[doc(hidden)]
    pub fn new(repertoire: &LayerClips) -> Self {
        Self {
            repertoire: repertoire.clone(),
            layers: Vec::new(),
            resets: repertoire.0.skeletons.iter().map(ResetBlend::new).collect(),
            keyframes: Vec::with_capacity(8),
            updates: 0,
            reset_ticks: 1.0,
            fails_on_missing_bone: false,
            is_paused: false,
            plays_while_paused: false,
        }
    }

    /// Moves to other clips, as after a reload. Each layer keeps its settings, and starts its
    /// present clip again. It gives a finding for each clip that is gone, and so is skipped.
    #[doc(hidden)]
    pub fn relink(&mut self, repertoire: &LayerClips) -> Diagnostics {
        let mut missing = Diagnostics::new();
        let layers = self.layers.iter().map(|layer| layer.relinked(repertoire, &mut missing));
        *self = Self {
            layers: layers.collect(),
            reset_ticks: self.reset_ticks,
            fails_on_missing_bone: self.fails_on_missing_bone,
            is_paused: self.is_paused,
            plays_while_paused: self.plays_while_paused,
            ..Self::new(repertoire)
        };
        missing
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
            self.layers.push(Layer::new(config, &self.repertoire, self.fails_on_missing_bone));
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
        self.repertoire.names()
    }

    /// Sets the ticks in which a channel that no layer writes any more goes back to the pose beneath.
    /// The default is 1, and 0 snaps.
    ///
    /// # Errors
    /// If they are negative or not finite.
    pub fn set_bone_reset_time(&mut self, ticks: f32) -> Result<(), Diagnostic> {
        REQUIRE.not_negative("the bone reset time", ticks).map(|ticks| self.reset_ticks = ticks)
    }

    /// Makes it an error to play a clip that names a bone which the geometry lacks. By default that
    /// bone is ignored, with one warning.
    pub fn set_fail_on_missing_bone(&mut self, fails: bool) {
        self.fails_on_missing_bone = fails;
        self.layers.iter_mut().for_each(|layer| layer.fails_on_missing_bone = fails);
    }

    /// Says whether the game is paused, which halts clips, transitions and fades.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Keeps it playing while the game is paused. By default it does not.
    pub fn set_play_while_paused(&mut self, plays: bool) {
        self.plays_while_paused = plays;
    }

    /// The keyframes that the last update passed, in order, for [`Handlers::dispatch`](super::Handlers::dispatch).
    #[doc(hidden)]
    pub fn keyframes<'a>(
        &'a self,
        library: &'a Library,
    ) -> impl Iterator<Item = Keyframe<'a>> + Clone {
        self.keyframes.iter().map(move |&(layer, effect)| Keyframe {
            layer: self.layers[layer].name(),
            time: library.effect_time(effect),
            effect: &library.effects()[effect.index()],
        })
    }

    /// Lets the stage's `dt` pass. The stage must have the library that the repertoire was linked in.
    #[doc(hidden)]
    #[inline]
    pub fn advance(&mut self, context: &mut UpdateContext<'_>) {
        let seconds =
            if self.is_paused && !self.plays_while_paused { 0.0 } else { context.dt()[0] };
        self.updates += 1;
        self.keyframes.clear();
        for (position, layer) in self.layers.iter_mut().enumerate() {
            let earlier = context.fired().len();
            layer.advance(seconds, context);
            self.keyframes
                .extend(context.fired()[earlier..].iter().map(|fired| (position, fired.effect)));
        }
        self.resets.iter_mut().for_each(|reset| reset.advance(seconds * TICKS_PER_SECOND));
    }

    /// Lays the layers on `pose`, once after each [`advance`](Self::advance). If an update skips
    /// this, the next has no last pose to move from, and starts from the one that it is given.
    #[doc(hidden)]
    #[inline]
    pub fn pose(&mut self, skeleton: SkeletonId, context: &mut UpdateContext<'_>, pose: &mut Pose) {
        let (index, clips) = (skeleton.index(), &self.repertoire.0.clips);
        let Some(reset) = self.resets.get_mut(index) else { return };
        if reset.posed_in.replace(self.updates).is_none_or(|last| last + 1 < self.updates) {
            reset.forget(pose);
            self.layers.iter_mut().for_each(|layer| _ = layer.outputs[index].clear_written());
        }
        let mut have_writers_changed = false;
        for layer in &mut self.layers {
            let output = &mut layer.outputs[index];
            have_writers_changed |= match layer.sequence.current() {
                Some(current) => output.write(
                    &layer.config,
                    (&clips[current.clip], current),
                    (skeleton, &reset.last),
                    context,
                    pose,
                ),
                None => output.clear_written(),
            };
        }
        if have_writers_changed {
            reset.change_writers(
                self.layers
                    .iter()
                    .map(|layer| &layer.outputs[index])
                    .filter_map(LayerOutput::written),
            );
        }
        reset.finish(self.reset_ticks, pose);
    }
}
