//! A layer's settings, clock and fade, by the names of its clips.

use bedrock_anim::BlendMode;
use bedrock_anim::internal::{Losses, SavedEasing};
use bedrock_json::quoted;
use molang::internal::stored::{Finite, Time};
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::{Fade, Layer};
use crate::layers::BoneMask;
use crate::layers::builder::LayerConfig;
use crate::layers::clips::LayerClips;
use crate::layers::sequence::{SavedSequence, Sequence};
use crate::numbers::clamp_weight;

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub(in crate::layers) struct SavedLayer {
    name: Box<str>,
    weight: Finite,
    speed: Finite,
    transition_length: Time,
    easing: Option<SavedEasing>,
    blend_mode: BlendMode,
    mask: BoneMask,
    start_offset: Time,
    freeze_tick: Time,
    repeat_count: u32,
    is_reversed: bool,
    sequence: SavedSequence,
    fade: Option<SavedFade>,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedFade {
    from: Finite,
    to: Finite,
    length: Time,
    passed: Option<Time>,
}

impl SavedLayer {
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl Layer {
    pub(in crate::layers) fn save(&self) -> SavedLayer {
        let LayerConfig { name, speed, easing, transition, weight, mode, mask, .. } = &self.config;
        SavedLayer {
            name: name.clone(),
            weight: Finite(*weight),
            speed: Finite(*speed),
            transition_length: Time(transition.seconds()),
            easing: easing.as_ref().map(SavedEasing::new),
            blend_mode: *mode,
            mask: mask.clone(),
            start_offset: Time(self.config.start_offset.seconds()),
            freeze_tick: Time(self.config.freeze_tick.seconds()),
            repeat_count: self.config.repeat_count,
            is_reversed: self.config.is_reversed,
            sequence: self.sequence.save(&self.clips),
            fade: self.fade.map(|Fade { from, to, length, passed }| SavedFade {
                from: Finite(from),
                to: Finite(to),
                length: Time(length),
                passed: passed.map(Time),
            }),
        }
    }

    pub(in crate::layers) fn restored(
        saved: &SavedLayer,
        clips: &LayerClips,
        fails_on_missing_bone: bool,
        losses: &mut Losses,
    ) -> Self {
        let config = LayerConfig {
            name: saved.name.clone(),
            speed: 1.0,
            easing: saved.easing.as_ref().map(|own| own.restore(&clips.0.easings, losses)),
            transition: saved.transition_length.0.into(),
            weight: clamp_weight(saved.weight.0),
            mode: saved.blend_mode,
            mask: saved.mask.clone(),
            start_offset: saved.start_offset.0.into(),
            freeze_tick: saved.freeze_tick.0.into(),
            repeat_count: saved.repeat_count,
            is_reversed: saved.is_reversed,
        };
        let mut layer = Self::new(config, clips, fails_on_missing_bone);
        if let Err(error) = layer.set_speed(saved.speed.0) {
            losses.lose(|| format!("in the layer {}, {}", quoted(&saved.name), error.message()));
        }
        layer.sequence = Sequence::restored(&saved.sequence, clips, |missing| {
            losses.push(|| clips.unknown(missing).with_definition(&saved.name));
        });
        layer.fade = saved.fade.map(|SavedFade { from, to, length, passed }| Fade {
            from: clamp_weight(from.0),
            to: clamp_weight(to.0),
            length: length.0,
            passed: passed.map(|passed| passed.0),
        });
        layer
    }
}
