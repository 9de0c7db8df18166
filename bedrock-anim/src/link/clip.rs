//! A clip whose Molang is compiled. It knows no skeleton.

use std::any::Any;
use std::sync::{Arc, OnceLock, Weak};

use molang::Slot;
use molang::internal::LinkedModule;
use molang::time::Seconds;

use super::bind::BoundClip;
use super::cache::SharedClip;
use super::code::{ClipCode, ClipValues};
use super::keys::Step;
use super::values::EffectId;
use crate::clip::{Clip, LoopMode};

/// A clip of one [`Library`](super::Library), ready to play on any skeleton. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct CompiledClip(pub(crate) Arc<ClipData>);

#[derive(Debug)]
pub(crate) struct ClipData {
    pub definition: Clip,
    /// Its position in the library, under which a skeleton keeps its binding.
    pub(super) index: usize,
    pub length: f32,
    pub loop_mode: LoopMode,
    /// The length as a clock counts it, so that laps add up exactly.
    pub period: Seconds,
    /// Copies from its code, which save a load in every update.
    pub values: ClipValues,
    pub has_events: bool,
    pub has_scripts: bool,
    /// Whether its Molang can read `query.anim_time`.
    pub reads_time: bool,
    pub code: Arc<ClipCode>,
    pub module: LinkedModule,
    /// The library has the code's effects in order, from this one on.
    pub first_effect: EffectId,
    pub(super) shared: Arc<SharedClip>,
    /// Its binding to the first skeleton that asked for one. Most clips meet no other, and here an
    /// update finds it with no further load. The weak reference keeps that address from being reused.
    pub(super) first_binding: OnceLock<(Weak<dyn Any + Send + Sync>, BoundClip)>,
}

impl CompiledClip {
    /// The clip that it was compiled from.
    #[inline]
    pub fn definition(&self) -> &Clip {
        &self.0.definition
    }

    /// Whether it has any script or effect on its timeline.
    pub fn has_events(&self) -> bool {
        self.0.has_events
    }

    /// Whether its timeline or its effects run any Molang.
    #[inline]
    pub fn has_scripts(&self) -> bool {
        self.0.has_scripts
    }

    /// Whether its clock runs no Molang and fires nothing.
    #[inline]
    pub fn has_plain_clock(&self) -> bool {
        let ClipValues { start_delay, loop_delay, time_update, .. } = self.0.values;
        start_delay.or(loop_delay).or(time_update).is_none() && !self.0.has_events
    }

    /// Whether it has a `blend_weight` of its own.
    #[inline]
    pub fn has_weight(&self) -> bool {
        self.0.values.blend_weight.is_some()
    }

    /// Whether nothing that it does can depend on its time.
    pub fn is_timeless(&self) -> bool {
        let clip = &*self.0;
        let has_keys = !clip.code.keys.plain.is_empty()
            || clip.code.keys.steps.iter().any(|step| matches!(step, Step::Keyed(_)));
        clip.length == 0.0 && self.has_plain_clock() && !has_keys && !clip.reads_time
    }

    /// Whether any of its Molang can depend on `slot`.
    pub fn reads(&self, slot: Slot) -> bool {
        self.0.module.reads(slot)
    }

    /// Whether posing it assigns no variable and draws no random number, so that skipping the pose
    /// changes nothing later.
    pub fn is_posing_pure(&self) -> bool {
        self.0.code.is_posing_pure
    }
}

impl PartialEq for CompiledClip {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
