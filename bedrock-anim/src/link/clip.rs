//! A clip whose Molang is compiled. It knows no skeleton.

use std::sync::Arc;

use molang::time::Seconds;
use molang::{Program, Slot};

use super::keys::{CompiledKeys, Step};
use super::values::{CompiledScript, CompiledValue};
use crate::clip::Clip;

/// A clip of one [`Library`](super::Library), ready to play on any skeleton. It is cheap to clone.
#[derive(Clone, Debug)]
pub struct CompiledClip(pub(crate) Arc<ClipData>);

#[derive(Debug)]
pub(crate) struct ClipData {
    pub definition: Clip,
    /// Its position in the library, under which a skeleton keeps its binding.
    pub(super) index: usize,
    pub length: f32,
    /// The length as a clock counts it, so that laps add up exactly.
    pub period: Seconds,
    pub start_delay: Option<CompiledValue>,
    pub loop_delay: Option<CompiledValue>,
    pub time_update: Option<CompiledValue>,
    pub blend_weight: Option<CompiledValue>,
    pub events: Vec<(f32, CompiledScript)>,
    pub(super) keys: CompiledKeys,
}

impl CompiledClip {
    /// The clip that it was compiled from.
    #[inline]
    pub fn definition(&self) -> &Clip {
        &self.0.definition
    }

    /// Whether it has any script or effect on its timeline.
    pub fn has_events(&self) -> bool {
        !self.0.events.is_empty()
    }

    /// Whether nothing that it does can depend on its time, which Molang reads from `anim_time`.
    pub(super) fn is_timeless(&self, anim_time: Slot) -> bool {
        let clip = &*self.0;
        let timing = [&clip.start_delay, &clip.loop_delay, &clip.time_update];
        let has_keys = !clip.keys.plain.is_empty()
            || clip.keys.steps.iter().any(|step| matches!(step, Step::Keyed(_)));
        clip.length == 0.0
            && timing.iter().all(|value| value.is_none())
            && !has_keys
            && !self.has_events()
            && !self.reads(anim_time)
    }

    /// Whether any of its Molang can depend on `slot`.
    pub fn reads(&self, slot: Slot) -> bool {
        let clip = &*self.0;
        let clock = [&clip.start_delay, &clip.loop_delay, &clip.time_update].into_iter().flatten();
        let scripts = clip.events.iter().filter_map(|(_, script)| script.program());
        let mut programs =
            clock.filter_map(CompiledValue::program).chain(scripts).chain(self.posing_programs());
        programs.any(|program| program.reads(slot))
    }

    /// Whether posing it assigns no variable and draws no random number, so that skipping the pose
    /// changes nothing later.
    pub fn is_posing_pure(&self) -> bool {
        self.posing_programs().all(Program::is_pure)
    }

    pub(super) fn posing_programs(&self) -> impl Iterator<Item = &Program> {
        let weight = self.0.blend_weight.iter().filter_map(CompiledValue::program);
        weight.chain(self.0.keys.programs())
    }
}

impl PartialEq for CompiledClip {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
