//! One layer, and its controls.

mod saved;

use bedrock_anim::internal::UpdateContext;
use bedrock_anim::{BlendMode, Clip, Easing};
use bedrock_json::{Diagnostic, quoted};
use molang::time::{Seconds, Ticks};
use smallvec::SmallVec;

pub(super) use self::saved::SavedLayer;
use super::builder::{LayerBuilder, LayerConfig};
use super::clips::LayerClips;
use super::codes::{self, REQUIRE};
use super::output::LayerOutput;
use super::sequence::{Segment, Sequence};
use super::{BoneMask, PlayMode, StageMode};
use crate::numbers::clamp_weight;

/// A clip player in a [`LayerStack`](super::LayerStack). A call that fails changes nothing.
#[derive(Clone, Debug)]
pub struct Layer {
    pub(super) config: LayerConfig,
    pub(super) sequence: Sequence,
    /// One for each skeleton.
    pub(super) outputs: SmallVec<[LayerOutput; 1]>,
    pub(super) fails_on_missing_bone: bool,
    fade: Option<Fade>,
    pub(super) clips: LayerClips,
}

#[derive(Clone, Copy, Debug)]
struct Fade {
    from: f32,
    to: f32,
    length: Seconds,
    /// `None` until the first update after the request.
    passed: Option<Seconds>,
}

impl Layer {
    /// Starts the settings of a layer.
    ///
    /// ```
    /// use bedrock_controller::layers::{BoneMask, Layer};
    ///
    /// let aim = Layer::builder("aim").weight(0.0).transition_length(4.0).mask(BoneMask::only(["arm"])).build()?;
    /// # Ok::<(), bedrock_controller::Diagnostic>(())
    /// ```
    pub fn builder(name: &str) -> LayerBuilder {
        LayerBuilder::new(name)
    }

    pub(super) fn new(
        config: LayerConfig,
        clips: &LayerClips,
        fails_on_missing_bone: bool,
    ) -> Self {
        let skeletons = clips.0.skeletons.iter();
        Self {
            outputs: skeletons.map(|skeleton| LayerOutput::new(skeleton, &config.mask)).collect(),
            config,
            sequence: Sequence::default(),
            fails_on_missing_bone,
            fade: None,
            clips: clips.clone(),
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.config.name
    }

    /// Plays a clip as it is authored.
    ///
    /// # Errors
    /// As [`play_sequence`](Self::play_sequence).
    pub fn play(&mut self, clip: &str) -> Result<(), Diagnostic> {
        self.play_sequence(&[(clip, PlayMode::AsAuthored)])
    }

    /// Plays clips one after another, each after a transition. Asking for what is playing changes
    /// nothing, so this may be called in every frame; asking after it has ended starts it again.
    ///
    /// Each has a [`PlayMode`], or a [`StageMode`] to give it a direction of its own.
    ///
    /// # Errors
    /// For an unknown clip, and for one that follows a clip which never ends. For a missing bone, if
    /// the stack is [set](super::LayerStack::set_fail_on_missing_bone) to fail.
    pub fn play_sequence(
        &mut self,
        clips: &[(impl AsRef<str>, impl Into<StageMode> + Copy)],
    ) -> Result<(), Diagnostic> {
        let known = &self.clips;
        let segments = clips.iter().map(|(name, mode)| match known.find(name.as_ref()) {
            Ok(clip) => Ok(Segment::new(clip, (*mode).into(), known)),
            Err(unknown) => Err(unknown.with_definition(&self.config.name)),
        });
        for (position, segment) in segments.clone().enumerate() {
            let Segment { clip, mode, .. } = segment?;
            if self.fails_on_missing_bone {
                known.0.clips[clip].require_bones()?;
            }
            known.0.clips[clip].warn_of_missing_bones();
            if !mode.ends() && position + 1 < clips.len() {
                let [endless, next] =
                    [position, position + 1].map(|position| quoted(clips[position].0.as_ref()));
                let error = Diagnostic::new(
                    codes::ENDLESS_STAGE,
                    format!("{endless} never ends, so {next} cannot follow it"),
                );
                return Err(error.with_hint("play it once").with_definition(&self.config.name));
            }
        }
        if !self.sequence.is_playing(segments.clone().flatten()) {
            segments.clone().flatten().for_each(|segment| known.prepare(segment.clip));
            self.sequence.restart(segments.flatten());
        }
        Ok(())
    }

    /// Clears what it plays. Its weight stays.
    pub fn stop(&mut self) {
        self.sequence.restart(std::iter::empty());
    }

    /// The clip that it plays or is moving into; `None` once it has stopped.
    pub fn clip(&self) -> Option<&Clip> {
        self.sequence.clip().map(|clip| self.clips.0.clips[clip].definition())
    }

    /// The time in that clip, in seconds. During its transition, the time at which it will start.
    pub fn time(&self) -> f32 {
        self.sequence.current().map_or(0.0, |current| current.time)
    }

    /// Whether it is moving into a clip.
    pub fn is_transitioning(&self) -> bool {
        self.sequence.current().is_some_and(|current| current.transition.is_some())
    }

    /// Its weight, from 0 to 1.
    pub fn weight(&self) -> f32 {
        self.config.weight
    }

    /// Sets its weight at once, cancelling any fade. It is clamped, and NaN is 0.
    pub fn set_weight(&mut self, weight: f32) {
        self.config.weight = clamp_weight(weight);
        self.fade = None;
    }

    /// Moves its weight linearly to a clamped target, in place of any running fade. The fade ignores
    /// the layer's speed. With 0 ticks or fewer the weight is set at once.
    ///
    /// # Errors
    /// If `ticks` is NaN or positive infinity.
    pub fn fade_weight(&mut self, target: f32, ticks: impl Into<Ticks>) -> Result<(), Diagnostic> {
        let ticks = ticks.into();
        if ticks.as_f32() <= 0.0 {
            self.set_weight(target);
        } else {
            self.check("the length of a fade", ticks.as_f32())?;
            let length = ticks.seconds();
            self.fade =
                Some(Fade { from: self.weight(), to: clamp_weight(target), length, passed: None });
        }
        Ok(())
    }

    /// Whether its weight is being faded.
    pub fn is_fading(&self) -> bool {
        self.fade.is_some()
    }

    /// What its clock is multiplied by.
    pub fn speed(&self) -> f32 {
        self.config.speed
    }

    /// Sets its speed from now on, with no jump.
    ///
    /// # Errors
    /// If it is negative or not finite.
    pub fn set_speed(&mut self, speed: f32) -> Result<(), Diagnostic> {
        self.check("a speed", speed)?;
        self.config.speed = speed;
        Ok(())
    }

    /// The ticks that it takes to move into a clip.
    pub fn transition_length(&self) -> f32 {
        self.config.transition.as_f32()
    }

    /// Sets the ticks that it takes to move into a clip.
    ///
    /// # Errors
    /// If they are negative or not finite.
    pub fn set_transition_length(&mut self, ticks: impl Into<Ticks>) -> Result<(), Diagnostic> {
        let ticks = ticks.into();
        self.check("a transition length", ticks.as_f32())?;
        self.config.transition = ticks;
        Ok(())
    }

    /// The easing that replaces those of the keyframes.
    pub fn easing(&self) -> Option<&Easing> {
        self.config.easing.as_ref()
    }

    /// Sets or clears the easing that replaces those of the keyframes.
    pub fn set_easing(&mut self, easing: Option<Easing>) {
        self.config.easing = easing;
    }

    /// How it is blended into the pose beneath.
    pub fn blend_mode(&self) -> BlendMode {
        self.config.mode
    }

    /// Sets how it is blended into the pose beneath.
    pub fn set_blend_mode(&mut self, mode: BlendMode) {
        self.config.mode = mode;
    }

    /// The bones that it may move.
    pub fn mask(&self) -> &BoneMask {
        &self.config.mask
    }

    /// Sets the bones that it may move.
    pub fn set_mask(&mut self, mask: BoneMask) {
        let skeletons = &self.clips.0.skeletons;
        self.outputs
            .iter_mut()
            .zip(skeletons)
            .for_each(|(output, skeleton)| output.set_mask(skeleton, &mask));
        self.config.mask = mask;
    }

    /// The ticks, before its speed, at which each stage and lap begins.
    pub fn start_offset(&self) -> f32 {
        self.config.start_offset.as_f32()
    }

    /// Begins each stage and lap from now on so many ticks, times the speed, into its clip. The keys
    /// that this skips do not fire.
    ///
    /// # Errors
    /// If they are negative or not finite.
    pub fn set_start_offset(&mut self, ticks: impl Into<Ticks>) -> Result<(), Diagnostic> {
        let ticks = ticks.into();
        self.check("a start offset", ticks.as_f32())?;
        self.config.start_offset = ticks;
        Ok(())
    }

    /// The ticks into a clip at which it stops; 0 for none.
    pub fn freeze_tick(&self) -> f32 {
        self.config.freeze_tick.as_f32()
    }

    /// Stops each clip so many ticks into it, and keeps that pose. A clip that is further on goes back
    /// there. With 0 it plays on from where it stopped.
    ///
    /// # Errors
    /// If they are negative or not finite.
    pub fn set_freeze_tick(&mut self, ticks: impl Into<Ticks>) -> Result<(), Diagnostic> {
        let ticks = ticks.into();
        self.check("a freeze tick", ticks.as_f32())?;
        self.config.freeze_tick = ticks;
        Ok(())
    }

    /// Above 1, the total plays of a [repeating](PlayMode::RepeatXTimes) stage.
    pub fn repeat_count(&self) -> u32 {
        self.config.repeat_count
    }

    /// Sets the total plays of a [repeating](PlayMode::RepeatXTimes) stage, those that are over
    /// included. At 0 or 1, the clip's `repeat_times` counts.
    pub fn set_repeat_count(&mut self, plays: u32) {
        self.config.repeat_count = plays;
    }

    /// Whether it plays clips from their end to their start.
    pub fn is_reversed(&self) -> bool {
        self.config.is_reversed
    }

    /// Sets the direction of the stages that have none of their own. A clip that is playing turns
    /// about where it is.
    pub fn set_reverse(&mut self, is_reversed: bool) {
        self.config.is_reversed = is_reversed;
    }

    fn check(&self, what: &str, number: f32) -> Result<f32, Diagnostic> {
        REQUIRE.not_negative(what, number).map_err(|error| error.with_definition(self.name()))
    }

    #[inline]
    pub(super) fn advance(&mut self, seconds: Seconds, context: &mut UpdateContext<'_>) {
        if let Some(fade) = &mut self.fade {
            let passed = fade.passed.map_or(Seconds::ZERO, |passed| passed + seconds);
            fade.passed = Some(passed);
            let Fade { from, to, length, .. } = *fade;
            if passed.has_reached(length.as_f32()) {
                self.set_weight(to);
            } else {
                self.config.weight = from + (to - from) * passed.fraction_of(length);
            }
        }
        let (config, clips) = (&self.config, &self.clips.0);
        let has_begun = context.with_number(clips.speed_slot, config.speed, |context| {
            self.sequence.advance(seconds.scaled(config.speed), config, &clips.clips, context)
        });
        if has_begun {
            self.outputs.iter_mut().for_each(LayerOutput::begin_clip);
        }
    }
}
