//! What the machine executes.

use std::fmt;

use super::instruction::{Instruction, Op, Watch};
use super::routine::Routine;

#[derive(Clone)]
pub(crate) struct Code {
    pub instructions: Box<[Instruction]>,
    pub watches: Box<[Watch]>,
    pub routines: Box<[Routine]>,
    /// The [bits](super::layout::Input::name_bit) of the names whose own slots it uses.
    pub names: u64,
}

impl Code {
    /// The work of keeping it, in units of some 20 bytes.
    pub fn weight(&self) -> usize {
        const EMPTY: usize = 4;
        EMPTY + 3 * self.instructions.len() / 2 + self.watches.len() + 2 * self.routines.len()
    }

    pub fn calls_host(&self) -> bool {
        self.routines
            .iter()
            .any(|routine| matches!(routine, Routine::Query(..) | Routine::Default(..)))
    }

    /// Whether it calls a function that is free to read any slot.
    pub fn lends_its_state(&self) -> bool {
        self.routines.iter().any(|routine| matches!(routine, Routine::Query(..)))
    }
}

impl fmt::Debug for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, &Instruction { op, out, a, b, c, k, output, .. }) in
            self.instructions.iter().enumerate()
        {
            let is_output = op.is_pure() && output != Instruction::NO_OUTPUT;
            let output = if is_output { "output " } else { "" };
            write!(f, "{index:3}  {output}${out} = {op:?}(${a}, ${b}, ${c}) ")?;
            match op {
                _ if op.is_pure() => writeln!(f, "{:?}", k.numbers()),
                Op::Output | Op::OutputLessThis => writeln!(f, "{:?}", k.numbers()),
                Op::Call | Op::Formula | Op::Lookup => {
                    writeln!(f, "{:?}", self.routines[k.0[0] as usize])
                }
                _ => writeln!(f, "{:?}", k.0),
            }?;
        }
        self.watches.iter().try_for_each(|watch| writeln!(f, "     {watch:?}"))
    }
}
