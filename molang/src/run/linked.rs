//! The programs of a module, as the states of one compiler run them.

use std::sync::Arc;

use super::call::Host;
use super::code::Code;
use super::layout::Layout;
use super::machine;
use super::program::Program;

use super::slot::Slot;
use super::state::State;
use crate::lanes::Lanes;
use crate::owner::OwnerId;

/// One program of a [`Module`](crate::internal::Module).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProgramId(pub(crate) u32);

/// A [`Module`](crate::internal::Module) that one compiler has linked.
#[derive(Debug)]
pub struct LinkedModule {
    programs: Arc<[Code]>,
    owner: OwnerId,
    edition: u32,
    summary: Summary,
    /// Those of the names that the programs mention.
    slots: Box<[Slot]>,
}

/// What holds of some programs in any compiler.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    most_outputs: u32,

    lends_its_state: bool,
}

impl Summary {
    pub fn of(programs: &[Program]) -> Self {
        Self {
            most_outputs: programs.iter().map(|program| program.outputs).max().unwrap_or(0),

            lends_its_state: programs.iter().any(|program| program.code.lends_its_state()),
        }
    }
}

impl LinkedModule {
    pub(crate) fn new(
        programs: Arc<[Code]>,
        summary: Summary,
        slots: Box<[Slot]>,
        layout: &Layout,
    ) -> Self {
        Self { programs, owner: layout.owner, edition: layout.edition, summary, slots }
    }

    /// Runs one of its programs, as [`Program::run_with`] does.
    #[inline]
    pub fn run<const N: usize>(
        &self,
        program: ProgramId,
        state: &mut State<N>,
        lanes: Lanes,
        host: &dyn Host,
        outputs: &mut [[f32; N]],
    ) {
        let code = &self.programs[program.0 as usize];
        machine::run(code, (self.owner, self.edition), state, lanes, host, outputs);
    }

    /// The most outputs that one of its programs writes.
    pub fn most_outputs(&self) -> usize {
        self.summary.most_outputs as usize
    }

    /// Whether a result may depend on the slot of a name with no key.
    pub fn reads(&self, slot: Slot) -> bool {
        self.summary.lends_its_state || self.slots.contains(&slot)
    }
}
