//! Compiled code.

use std::fmt;
use std::sync::Arc;

use super::call::Host;
use super::code::Code;
use super::instruction::Op;
use super::layout::{Layout, RESULT, ZERO};
use super::machine::Progress;
use super::routine::Routine;
use super::scope::Scope;
use super::slot::Slot;
use super::start;
use super::state::State;
use crate::Value;
use crate::lanes::Lanes;
use crate::owner::OwnerId;

/// Bytecode for one or several expressions. It never changes, and any number of threads may run it
/// at once, each on a [`State`] of the same compiler. Its `Debug` form is a listing of the
/// folded code, for people to read.
///
/// Running never fails, never panics, and allocates only for structs and the host's own strings.
/// On a state of another compiler it gives 0 and a warning.
#[derive(Clone)]
pub struct Program {
    pub(crate) code: Code,
    pub(crate) outputs: u32,
    /// The fewest columns that the machine can write its outputs straight into. That is
    /// [`Self::HAS_RESULT`] for the program of one text, so that a run makes only one test.
    pub(crate) direct_columns: u32,
    /// Whether it has a result, and that is always a number.
    pub(crate) gives_number: bool,
    pub(crate) is_pure: bool,
    pub(crate) scope: Arc<Scope>,
    /// A copy of the layout's, which saves a load on every run.
    pub(crate) owner: OwnerId,
    pub(crate) edition: u32,
}

impl Program {
    pub(crate) const HAS_RESULT: u32 = u32::MAX;

    /// Runs a program from [`Compiler::compile`](crate::Compiler::compile), and gives its value.
    /// One that was compiled from parts runs too, and is worth 0.
    #[inline(always)]
    pub fn eval<'s>(&self, state: &'s mut State) -> Value<'s> {
        self.eval_with(state, &())
    }

    /// As [`eval`](Self::eval), with a host to answer calls.
    #[inline(always)]
    pub fn eval_with<'s>(&self, state: &'s mut State, host: &dyn Host) -> Value<'s> {
        let (progress, last) =
            start::start_alone(&self.code, (self.owner, self.edition), state, &mut []);
        if progress == Progress::DONE && self.gives_number && last.is_finite() {
            return Value::Number(last);
        }
        self.finish_eval(progress, state, host)
    }

    /// The rest of an evaluation that needs the machine, or gives more than a number. In WebAssembly
    /// every one does.
    #[cfg_attr(not(target_family = "wasm"), cold, inline(never))]
    #[cfg_attr(target_family = "wasm", inline(always))]
    fn finish_eval<'s>(
        &self,
        progress: Progress,
        state: &'s mut State,
        host: &dyn Host,
    ) -> Value<'s> {
        if self.direct_columns != Self::HAS_RESULT {
            state.clear_result();
        }
        let needs = (self.owner, self.edition);
        start::finish_alone(&self.code, needs, progress, state, host, &mut []);
        state.entity(0).result()
    }

    /// As [`eval`](Self::eval), for every entity of a batch.
    ///
    /// ```
    /// let mut compiler = molang::Compiler::new();
    /// let call = compiler.compile("q.is_baby ? 'peep' : 'roar'")?;
    /// let mut herd = compiler.batch::<2>();
    /// herd.entity_mut(1).set("q.is_baby", true)?;
    /// assert_eq!(call.eval_batch(&mut herd), ["roar".into(), "peep".into()]);
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn eval_batch<'s, const N: usize>(&self, state: &'s mut State<N>) -> [Value<'s>; N] {
        self.eval_batch_with(state, &())
    }

    /// As [`eval_batch`](Self::eval_batch), with a host to answer calls.
    #[inline]
    pub fn eval_batch_with<'s, const N: usize>(
        &self,
        state: &'s mut State<N>,
        host: &dyn Host,
    ) -> [Value<'s>; N] {
        state.clear_result();
        self.run_with(state, Lanes::first(N), host, &mut []);
        let state = &*state;
        std::array::from_fn(|lane| state.entity(lane).result())
    }

    /// Runs a program for every entity of `state`.
    ///
    /// `outputs` takes `N` numbers for each of the program's outputs in turn, all finite. Its
    /// contents beforehand are what `this` reads. A program from
    /// [`Compiler::compile`](crate::Compiler::compile) writes its value as one output.
    ///
    /// A shorter slice takes the numbers that fit. If it is not empty, and the output of a lane that
    /// ran does not fit, that raises [`WarningKind::OutputsDropped`](crate::WarningKind::OutputsDropped).
    #[inline]
    pub fn run<const N: usize>(&self, state: &mut State<N>, outputs: &mut [f32]) {
        self.run_with(state, Lanes::first(N), &(), outputs);
    }

    /// As [`run`](Self::run), for some lanes only and with a host to answer calls. The other
    /// entities are untouched, but their outputs are overwritten with unspecified finite numbers.
    #[inline]
    pub fn run_with<const N: usize>(
        &self,
        state: &mut State<N>,
        lanes: Lanes,
        host: &dyn Host,
        outputs: &mut [f32],
    ) {
        if outputs.len() / N < self.direct_columns as usize && !outputs.is_empty() {
            return self.run_and_copy(state, lanes, host, outputs);
        }
        let needs = (self.owner, self.edition);
        let (columns, _) = outputs.as_chunks_mut();
        start::run(&self.code, needs, state, lanes, host, columns);
    }

    /// The machine writes neither a result nor a part of a column to its outputs.
    #[inline(never)]
    fn run_and_copy<const N: usize>(
        &self,
        state: &mut State<N>,
        lanes: Lanes,
        host: &dyn Host,
        outputs: &mut [f32],
    ) {
        let needs = (self.owner, self.edition);
        if self.direct_columns == Self::HAS_RESULT {
            start::run(&self.code, needs, state, lanes, host, &mut []);
            let results = &state.cells[usize::from(RESULT.number)];
            outputs.iter_mut().zip(results).for_each(|(to, &own)| *to = crate::math::finite(own));
        } else {
            let mut room =
                std::mem::take(&mut state.lanes[0].overflow.get_or_insert_default().outputs);
            room.clear();
            room.extend_from_slice(outputs);
            room.resize(self.output_count() * N, 0.0);
            start::run(&self.code, needs, state, lanes, host, room.as_chunks_mut().0);
            outputs.copy_from_slice(&room[..outputs.len()]);
            state.lanes[0].overflow.get_or_insert_default().outputs = room;
        }
        let fitting = outputs.len().saturating_sub((self.column_count() - 1) * N);
        if ((lanes & Lanes::first(N)) - Lanes::first(fitting)).any() {
            state.layout.warnings[Layout::OUTPUTS_DROPPED].raise();
        }
    }

    /// How many numbers [`run`](Self::run) can write for each entity.
    pub(super) fn column_count(&self) -> usize {
        self.output_count() + usize::from(self.direct_columns == Self::HAS_RESULT)
    }

    /// How many of its [parts](crate::Compiler::compile_parts) have an output.
    pub fn output_count(&self) -> usize {
        self.outputs as usize
    }

    /// Whether it assigns no variable, draws no random number and logs nothing, so that it may be
    /// skipped or repeated freely.
    pub fn is_pure(&self) -> bool {
        self.is_pure
    }

    /// Whether it runs wholly in SIMD lanes. Otherwise some instructions, such as those for random
    /// numbers, structs, host calls and the rarer `math.` functions, visit the lanes one by one.
    /// Results are the same either way, and a later release may vectorise more.
    pub fn is_vectorised(&self) -> bool {
        !self.code.instructions.iter().any(|i| matches!(i.op, Op::Call | Op::Formula | Op::Lookup))
    }

    /// Whether its result can depend on `slot`. A host's function is taken to read any slot of
    /// its compiler.
    pub fn reads(&self, slot: Slot) -> bool {
        let layout = self.scope.snapshot();
        if slot.owner != layout.owner {
            return false;
        }
        let may_read = |routine: &Routine| match *routine {
            Routine::Keyed(input) => {
                layout.inputs[input].keyed.iter().any(|&(_, keyed)| keyed == slot)
            }
            _ => matches!(routine, Routine::Query(..)),
        };
        // A struct and its members are read through one another.
        let input = layout.input_at(slot);
        let within = layout.members.iter().copied();
        let within =
            within.filter(|&member| layout.ancestors(member).any(|own| Some(own) == input));
        let around = input.into_iter().flat_map(|input| layout.ancestors(input));
        let relatives = within.chain(around).map(|input| layout.inputs[input].slot);
        let slots: Vec<_> = relatives.filter(|&own| own != slot).collect();
        let is_own = |cell| {
            slots
                .iter()
                .chain([&slot])
                .any(|own| cell == own.cells().number || cell == own.cells().tag)
        };
        self.code.routines.iter().any(may_read)
            || self.code.watches.iter().any(|watch| is_own(watch.tag))
            || self.code.instructions.iter().flat_map(|i| [i.a, i.b, i.c]).any(is_own)
    }

    /// The value of its only output, if folding found that to be the same for every state.
    #[doc(hidden)]
    pub fn constant_output(&self) -> Option<f32> {
        let last = self
            .code
            .instructions
            .last()
            .filter(|last| self.outputs == 1 && last.op == Op::Output && last.a == ZERO)?;
        Some(crate::math::finite(Op::Affine.apply(0.0, 0.0, 0.0, last.k.numbers())))
    }

    /// Whether it reads `this` for any of its outputs.
    #[doc(hidden)]
    pub fn reads_this(&self) -> bool {
        self.code.instructions.iter().any(|i| matches!(i.op, Op::This | Op::OutputLessThis))
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.code.fmt(f)
    }
}
