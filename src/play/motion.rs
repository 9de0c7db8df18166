//! An entity's motion: the host's calls, and its part in an update.

use bedrock_anim::internal::UpdateContext;
use bedrock_json::Diagnostic;
use bedrock_query_api::{MotionBindings, MotionState};
use molang::time::Seconds;
use molang::{Host, Lanes, State};

use crate::rig::Compiled;

/// The calls, for a type whose `parts` gives its rig, batch and lane.
macro_rules! motion_inputs {
    () => {
        /// Says where it is and how it faces, which holds until it is changed. From then on its walk
        /// cycle, body yaw, speeds and engine variables are derived, wherever nothing else sets them.
        ///
        /// It fails, changing nothing, if a number is not finite.
        #[inline]
        pub fn set_motion(&mut self, motion: $crate::Motion) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            $crate::play::motion::change(rig, &mut batch.motion, |own| own.set(lane, motion))
        }

        /// Makes it swing, be hurt, die or teleport. If it has no motion yet, it gets the default.
        ///
        /// It fails only if the rig has no room left for Molang names.
        pub fn trigger(&mut self, event: $crate::MotionEvent) -> Result<(), $crate::Diagnostic> {
            let (rig, batch, lane) = self.parts();
            $crate::play::motion::change(rig, &mut batch.motion, |own| own.trigger(lane, event))
        }
    };
}
pub(crate) use motion_inputs;

/// Changes a batch's motion, once the rig has what an update will need for it.
#[inline]
pub(crate) fn change<const N: usize>(
    rig: &Compiled,
    motion: &mut MotionState<N>,
    change: impl FnOnce(&mut MotionState<N>) -> Result<(), molang::Error>,
) -> Result<(), Diagnostic> {
    bindings(rig).and_then(|_| change(motion)).map_err(super::inputs::refused)
}

#[inline]
pub(crate) fn bindings(rig: &Compiled) -> Result<&MotionBindings, molang::Error> {
    rig.motion.bind(&rig.library)
}

/// Runs the ticks that are due, and writes what they derive. With a `dt` of zero it only writes.
#[inline(always)]
pub(crate) fn advance<const N: usize>(
    rig: &Compiled,
    motion: &mut MotionState<N>,
    state: &mut State<N>,
    lanes: Lanes,
    dt: Seconds,
    host: &dyn Host,
) {
    if !motion.is_unused()
        && let Ok(bindings) = bindings(rig)
    {
        // It fails only for a state of another compiler than the bindings', which this never is.
        _ = motion.advance(state, bindings, lanes, dt, host);
    }
}

/// Runs `initialize`. What it assigns to the engine's variables holds only until they are derived.
#[cold]
pub(crate) fn initialize<const N: usize>(
    rig: &Compiled,
    motion: &mut MotionState<N>,
    lanes: Lanes,
    host: &dyn Host,
    context: &mut UpdateContext<'_, N>,
) {
    let slots = &rig.motion.initialized;
    slots.iter().for_each(|&slot| context.state().flip_derived(slot, lanes));
    context.set_anim_time(&[0.0; N]);
    context.run_script(&rig.initialize, lanes);
    slots.iter().for_each(|&slot| context.state().flip_derived(slot, lanes));
    rig.motion.of_hands.iter().for_each(|&slot| context.state().clear_derived(slot, lanes));
    if !slots.is_empty() {
        advance(rig, motion, context.state(), lanes, Seconds::ZERO, host);
    }
}
