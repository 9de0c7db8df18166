//! Starting a run. A lone entity's goes to the handlers, and any other to the machine.

use super::call::Host;
use super::code::Code;
use super::handlers;
use super::layout::Layout;
use super::machine::{Progress, run_from};
use super::members::WholeStructs;
use super::state::State;
use super::tag::Tag;
use crate::lanes::Lanes;
use crate::owner::OwnerId;

/// The owner of some code, and the edition of its layout that the code was made for.
type Needs = (OwnerId, u32);

#[inline]
pub(super) fn run<const N: usize>(
    code: &Code,
    needs: Needs,
    state: &mut State<N>,
    lanes: Lanes,
    host: &dyn Host,
    outputs: &mut [[f32; N]],
) {
    if N == 1 && lanes.contains(0) {
        let (progress, _) = start_alone(code, needs, state, outputs);
        if progress != Progress::DONE {
            finish_alone(code, needs, progress, state, host, outputs);
        }
    } else if state.is_ready_for(needs) {
        run_from(code, Progress::UNSTARTED, state, lanes, host, outputs);
    } else {
        prepare_and_run(code, needs, state, lanes, host, outputs);
    }
}

/// Goes as far as the handlers can, and gives their last result too. It calls nothing else, so its
/// caller saves few registers.
#[inline(always)]
pub(super) fn start_alone<const N: usize>(
    code: &Code,
    needs: Needs,
    state: &mut State<N>,
    outputs: &mut [[f32; N]],
) -> (Progress, f32) {
    if !state.is_ready_for(needs) {
        return (Progress::UNSTARTED, 0.0);
    }
    let cells = state.cells.as_flattened_mut();
    for watch in &code.watches {
        if cells.get(usize::from(watch.tag)).is_some_and(|&tag| Tag(tag).is_unset()) {
            std::hint::cold_path();
            if !state.raised.contains(watch.warning, &state.layout) {
                return (Progress::UNSTARTED, 0.0);
            }
        }
    }
    let (left, last) = handlers::run(&code.instructions, cells, outputs.as_flattened_mut(), 0.0);
    (Progress(left), last)
}

#[inline(never)]
pub(super) fn finish_alone<const N: usize>(
    code: &Code,
    needs: Needs,
    progress: Progress,
    state: &mut State<N>,
    host: &dyn Host,
    outputs: &mut [[f32; N]],
) {
    match progress {
        Progress::DONE => {}
        Progress::UNSTARTED => prepare_and_run(code, needs, state, Lanes::first(1), host, outputs),
        _ => run_from(code, progress, state, Lanes::first(1), host, outputs),
    }
}

impl<const N: usize> State<N> {
    #[inline(always)]
    fn is_ready_for(&self, (owner, edition): Needs) -> bool {
        owner == self.owner && edition <= self.ready_edition
    }
}

/// Catches up with the state's compiler, and gathers the structs that the code uses whole.
#[cold]
#[inline(never)]
fn prepare_and_run<const N: usize>(
    code: &Code,
    (owner, edition): Needs,
    state: &mut State<N>,
    lanes: Lanes,
    host: &dyn Host,
    outputs: &mut [[f32; N]],
) {
    if owner != state.owner {
        state.layout.warnings[Layout::FOREIGN_PROGRAM].raise();
        state.clear_result();
        return outputs.fill([0.0; N]);
    }
    if edition > state.layout.edition {
        state.catch_up();
    }
    if code.names & state.layout.gathered_names == 0 {
        return run_from(code, Progress::UNSTARTED, state, lanes, host, outputs);
    }
    let (structs, lanes) = (WholeStructs::of(code, &state.layout), lanes & Lanes::first(N));
    structs.for_each(state, lanes, |entity, input| entity.gather(input));
    run_from(code, Progress::UNSTARTED, state, lanes, host, outputs);
    structs.for_each(state, lanes, |entity, input| entity.scatter(input));
}
