//! Running the Molang of clips.

use molang::internal::{LinkedModule, ProgramId, column};
use molang::{Host, Lanes, Program, Slot, State};

/// The queries that clips set for their own Molang.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClockSlots {
    pub anim_time: Slot,
    pub delta_time: Slot,
    pub key_frame_lerp_time: Slot,
}

/// Runs Molang. It is apart from the update context so that it can be borrowed beside the scratch space.
pub(crate) struct Evaluator<'a, const N: usize> {
    pub state: &'a mut State<N>,
    pub slots: ClockSlots,
    pub host: &'a dyn Host,
    /// By column of the pose, what `this` adds in each lane. It is empty where all lanes have one skeleton.
    pub rests: &'a [[f32; N]],
}

impl<const N: usize> Evaluator<'_, N> {
    #[inline]
    pub fn run(&mut self, program: &Program, lanes: Lanes, outputs: &mut [[f32; N]]) {
        program.run_with(self.state, lanes, self.host, outputs.as_flattened_mut());
    }

    /// Runs one of a clip's programs.
    #[inline]
    pub fn run_in(
        &mut self,
        module: &LinkedModule,
        program: ProgramId,
        lanes: Lanes,
        outputs: &mut [[f32; N]],
    ) {
        module.run(program, self.state, lanes, self.host, outputs);
    }
}

/// For a project's key whose sign is the opposite of a file's.
#[inline(always)]
pub(super) fn negate<const N: usize>(values: &mut [f32; N]) {
    *values = column(|lane| 0.0 - values[lane]);
}
