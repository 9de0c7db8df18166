//! The interpreter, written once for any number of lanes.

use super::call::Host;
use super::code::Code;
use super::handlers;
use super::instruction::{Instruction, Op, match_op};
use super::layout::{Cells, Layout, RESULT, SINK};
use super::quota::Stop;
use super::routine::{Routine, element};
use super::state::State;
use super::symbols::Symbol;
use super::tag::{Raw, Tag};
use crate::lanes::{Lanes, any_lane, column, vectorised};
use crate::math;

/// The data of one run, apart from the state. The common instructions do not touch it.
struct Run<'a, const N: usize> {
    code: &'a Code,
    host: &'a dyn Host,
    /// The lanes that have neither been left out nor stopped at a limit.
    active: Lanes,
    /// What each lane may still spend, once one has spent anything.
    fuel: Option<[u32; N]>,
}

/// How many instructions of a lone entity's run the handlers have left to the machine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Progress(pub usize);

impl Progress {
    pub const DONE: Self = Self(0);
    pub const UNSTARTED: Self = Self(usize::MAX);
}

/// Runs what is left of some code, on a state that is ready for it.
#[inline(never)]
pub(super) fn run_from<const N: usize>(
    code: &Code,
    progress: Progress,
    state: &mut State<N>,
    lanes: Lanes,
    host: &dyn Host,
    outputs: &mut [[f32; N]],
) {
    let lanes = lanes & Lanes::first(N);
    if lanes.is_empty() {
        return;
    }
    let mut run = Run { code, host, active: lanes, fuel: None };
    vectorised::<N, _>(
        state.level,
        #[inline(always)]
        || execute(&mut run, progress, state, outputs),
    );
    if let Some(fuel) = run.fuel {
        charge_fuel(state, &fuel, lanes - run.active, outputs);
    }
}

/// Warns of the names that are unset as a run starts.
#[inline(always)]
fn watch<const N: usize>(code: &Code, state: &mut State<N>, lanes: Lanes) {
    let cells = &*state.cells;
    for watch in &code.watches {
        if let Some(tags) = cells.get(usize::from(watch.tag))
            && (unset_lanes(tags) & lanes).any()
        {
            state.raised.raise(watch.warning, &state.layout);
        }
    }
}

#[inline(always)]
fn execute<const N: usize>(
    run: &mut Run<'_, N>,
    progress: Progress,
    state: &mut State<N>,
    outputs: &mut [[f32; N]],
) {
    let code = &*run.code.instructions;
    let jump = |instruction: &Instruction| code[instruction.k.0[0] as usize..].iter();
    if progress == Progress::UNSTARTED {
        watch(run.code, state, run.active);
    }
    let mut rest = code[code.len().saturating_sub(progress.0)..].iter();
    let mut cells = &mut *state.cells;
    while let Some(instruction) = rest.next() {
        let output = outputs.get_mut(instruction.output as usize);
        macro_rules! cell {
            ($operand:ident) => {
                cells[usize::from(instruction.$operand)]
            };
        }
        macro_rules! holds {
            ($operand:ident) => {{
                let condition = &cell!($operand);
                Lanes::matching::<N>(|lane| condition[lane] != 0.0)
            }};
        }
        macro_rules! pure {
            ($op:ident) => {{
                let value = compute(Op::$op, instruction, cells);
                if instruction.out != SINK {
                    cell!(out) = value;
                }
                if let Some(output) = output {
                    *output = column(|lane| math::finite(value[lane]));
                }
            }};
        }
        match_op!(instruction.op, pure, {
            Op::Copy => cell!(out) = cell!(a),
            Op::This => cell!(out) = output.map_or([0.0; N], |output| *output),
            Op::Output => {
                let value = compute(Op::Affine, instruction, cells);
                if let Some(output) = output {
                    *output = column(|lane| math::finite(value[lane]));
                }
            }
            Op::OutputLessThis => {
                let value = compute(Op::Affine, instruction, cells);
                if let Some(output) = output {
                    *output = column(|lane| math::finite(value[lane] - output[lane]));
                }
            }
            Op::Store => {
                let lanes = holds!(c) & run.active;
                let value = cell!(a);
                lanes.assign(&mut cell!(out), |lane| value[lane]);
            }
            Op::StoreTagged => {
                let lanes = holds!(c) & run.active;
                let (number, tag) = (cell!(a), cell!(b));
                lanes.assign(&mut cell!(out), |lane| number[lane]);
                lanes.assign(&mut cells[usize::from(instruction.out) + 1], |lane| Tag(tag[lane]).assigned().0);
            }
            Op::SkipUnless => {
                if (holds!(a) & run.active).is_empty() {
                    rest = jump(instruction);
                }
            }
            Op::SkipIf => {
                if (run.active - holds!(a)).is_empty() {
                    rest = jump(instruction);
                }
            }
            Op::Jump => rest = jump(instruction),
            Op::Warn => {
                let unset = unset_lanes(&cell!(a));
                if unset.any() && (unset & holds!(c) & run.active).any() {
                    state.raised.raise(instruction.k.0[0], &state.layout);
                }
            }
            Op::Formula | Op::Lookup => cell!(out) = run.lane_by_lane(instruction, cells, &state.layout),
            Op::Pass => {
                if run.pass(instruction, state).is_empty() {
                    rest = jump(instruction);
                }
                cells = &mut *state.cells;
            }
            Op::Call => {
                let (own, after) = rest.as_slice().split_at(1 + instruction.k.0[1] as usize);
                let lanes = holds!(c) & run.active;
                if lanes.any() {
                    run.call(instruction, own, lanes, state);
                    cells = &mut *state.cells;
                }
                rest = after.iter();
            }
            Op::CallTag | Op::Argument => {}
        });
        if N == 1 && handlers::ARE_USED && run.active.any() {
            let last = cell!(out)[0];
            let (cells, outputs) = (cells.as_flattened_mut(), outputs.as_flattened_mut());
            let (left, _) = handlers::run(rest.as_slice(), cells, outputs, last);
            rest = code[code.len() - left..].iter();
        }
    }
}

#[inline(always)]
fn unset_lanes<const N: usize>(tags: &[f32; N]) -> Lanes {
    let is_unset = |lane: usize| Tag(tags[lane]).is_unset();
    // Most tags are those of numbers, which have no bit set, and that is the quickest test of all.
    let has_others = tags.iter().fold(0, |bits, tag| bits | tag.to_bits()) != 0;
    if has_others && any_lane::<N>(is_unset) { Lanes::matching::<N>(is_unset) } else { Lanes::NONE }
}

/// A pure operation down a whole column. `op` is a constant wherever this is inlined.
#[inline(always)]
fn compute<const N: usize>(op: Op, instruction: &Instruction, cells: &[[f32; N]]) -> [f32; N] {
    // `get` cannot panic, so the optimiser can drop the load of an operand that `op` ignores.
    let operand = |cell| cells.get(usize::from(cell)).unwrap_or(&[0.0; N]);
    let (a, b, c) = (operand(instruction.a), operand(instruction.b), operand(instruction.c));
    let k = instruction.k.numbers();
    if N > 1 && matches!(op, Op::Sin | Op::Cos | Op::Wrap) {
        let angle: [f32; N] = column(|lane| Op::Affine.apply(a[lane], 0.0, 0.0, k));
        if !any_lane::<N>(|lane| !math::is_near(angle[lane]) & !angle[lane].is_nan()) {
            return match op {
                Op::Sin => column(|lane| math::near_sin(angle[lane])),
                Op::Cos => column(|lane| math::near_cos(angle[lane])),
                _ => column(|lane| math::near_wrap(angle[lane])),
            };
        }
        return compute_slowly(op, a, b, k);
    }
    if N > 1 && op == Op::Modulo {
        if any_lane::<N>(|lane| math::is_far_multiple(a[lane], b[lane])) {
            return compute_slowly(op, a, b, k);
        }
        return column(|lane| math::near_modulo(a[lane], b[lane]));
    }
    column(
        #[inline(always)]
        |lane| op.apply(a[lane], b[lane], c[lane], k),
    )
}

#[cold]
#[inline(never)]
fn compute_slowly<const N: usize>(op: Op, a: &[f32; N], b: &[f32; N], k: [f32; 2]) -> [f32; N] {
    column(|lane| op.apply(a[lane], b[lane], 0.0, k))
}

// These are marked cold so that the main loop keeps its registers for the common instructions.
impl<const N: usize> Run<'_, N> {
    #[cold]
    #[inline(never)]
    fn lane_by_lane(
        &self,
        instruction: &Instruction,
        cells: &[[f32; N]],
        layout: &Layout,
    ) -> [f32; N] {
        let [a, b, c] =
            [instruction.a, instruction.b, instruction.c].map(|cell| &cells[usize::from(cell)]);
        let [routine, wants_tag] = instruction.k.0;
        let mut results = [0.0; N];
        match self.code.routines[routine as usize] {
            Routine::Formula(formula) => {
                self.active
                    .iter()
                    .for_each(|lane| results[lane] = formula.apply(a[lane], b[lane], c[lane]));
            }
            Routine::Table(array) => {
                let Some(Symbol::Array(items)) = layout.symbols.get(array) else { return results };
                for lane in self.active.iter() {
                    let item = element(items, a[lane]).unwrap_or_default();
                    results[lane] = if wants_tag == 0 { item.number } else { item.tag.0 };
                }
            }
            _ => {}
        }
        results
    }

    /// Begins a pass of a loop, and gives the lanes that make it.
    #[cold]
    #[inline(never)]
    fn pass(&mut self, instruction: &Instruction, state: &mut State<N>) -> Lanes {
        let cost = instruction.k.0[1];
        let fuel = self.fuel.get_or_insert_with(|| initial_fuel(state));
        let counter = &mut state.cells[usize::from(instruction.a)];
        let wanting = Lanes::matching::<N>(|lane| counter[lane] > 0.0) & self.active;
        let (old_counter, old_fuel) = (*counter, *fuel);
        let going = wanting & Lanes::matching::<N>(|lane| old_fuel[lane] >= cost);
        going.assign(counter, |lane| old_counter[lane] - 1.0);
        wanting.assign(fuel, |lane| old_fuel[lane].saturating_sub(cost));
        if going != wanting {
            self.stop(wanting - going, Stop::BudgetSpent, &state.layout);
        }
        state.cells[usize::from(instruction.out)] = column(|lane| going.contains(lane).into());
        going
    }

    /// `own` is the `CallTag` and the arguments.
    #[cold]
    #[inline(never)]
    fn call(
        &mut self,
        instruction: &Instruction,
        own: &[Instruction],
        lanes: Lanes,
        state: &mut State<N>,
    ) {
        let routine = &self.code.routines[instruction.k.0[0] as usize];
        for lane in lanes.iter() {
            let before =
                self.fuel.as_ref().map_or_else(|| state.run_budget(lane), |fuel| fuel[lane]);
            let mut left = before;
            let result = routine.call(state.entity_mut(lane), &own[1..], self.host, &mut left);
            if left != before || result.is_err() {
                self.fuel.get_or_insert_with(|| initial_fuel(state))[lane] = left;
            }
            let cells = Cells { number: instruction.out, tag: own[0].out };
            match result {
                Ok(result) => state.entity_mut(lane).put(cells, result),
                Err(stop) => self.stop(Lanes::only(lane), stop, &state.layout),
            }
        }
    }

    fn stop(&mut self, lanes: Lanes, stop: Stop, layout: &Layout) {
        self.active -= lanes;
        let warning = match stop {
            Stop::BudgetSpent => Layout::BUDGET_SPENT,
            Stop::TooLarge => Layout::TOO_LARGE,
        };
        layout.warnings[warning].raise();
    }
}

fn initial_fuel<const N: usize>(state: &State<N>) -> [u32; N] {
    std::array::from_fn(|lane| state.run_budget(lane))
}

/// Charges what a run spent to the allowance, and gives 0 to the lanes that were stopped.
#[inline(never)]
fn charge_fuel<const N: usize>(
    state: &mut State<N>,
    fuel: &[u32; N],
    exhausted: Lanes,
    outputs: &mut [[f32; N]],
) {
    let full = initial_fuel(state);
    for (lane, left) in state.allowance.iter_mut().flatten().enumerate() {
        *left -= full[lane] - fuel[lane];
    }
    for lane in exhausted.iter() {
        outputs.iter_mut().for_each(|output| output[lane] = 0.0);
        state.entity_mut(lane).put(RESULT, Raw::default());
    }
}
