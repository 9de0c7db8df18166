//! Rewrites compiled code for a compiler that keeps the same names in other places.

use std::collections::BTreeMap;

use crate::run::Slot;
use crate::run::code::Code;
use crate::run::instruction::Op;
use crate::run::layout::Cell;
use crate::run::routine::Routine;

/// The cells, inputs and warnings whose numbers differ between two compilers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Relocation {
    cells: Moves<Cell>,
    inputs: Moves<usize>,
    warnings: Moves<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Moves<T>(BTreeMap<T, T>);

impl<T: Copy + Ord> Moves<T> {
    fn add(&mut self, from: T, to: T) {
        if from != to {
            self.0.insert(from, to);
        }
    }

    fn get(&self, from: T) -> T {
        self.0.get(&from).copied().unwrap_or(from)
    }
}

impl Relocation {
    pub fn add_cell(&mut self, from: Cell, to: Cell) {
        self.cells.add(from, to);
    }

    pub fn add_slot(&mut self, from: Slot, to: Slot) {
        self.add_cell(from.cells().number, to.cells().number);
        self.add_cell(from.cells().tag, to.cells().tag);
    }

    pub fn add_input(&mut self, from: usize, to: usize) {
        self.inputs.add(from, to);
    }

    pub fn add_warning(&mut self, from: u32, to: u32) {
        self.warnings.add(from, to);
    }

    pub fn input(&self, from: usize) -> usize {
        self.inputs.get(from)
    }

    pub fn warning(&self, from: u32) -> u32 {
        self.warnings.get(from)
    }

    pub fn apply(&self, code: &Code) -> Code {
        let mut code = code.clone();
        for instruction in &mut code.instructions {
            let (out, a, b, c) =
                (&mut instruction.out, &mut instruction.a, &mut instruction.b, &mut instruction.c);
            for cell in [out, a, b, c] {
                *cell = self.cells.get(*cell);
            }
            if instruction.op == Op::Warn {
                instruction.k.0[0] = self.warning(instruction.k.0[0]);
            }
        }
        for watch in &mut code.watches {
            (watch.tag, watch.warning) = (self.cells.get(watch.tag), self.warning(watch.warning));
        }
        for routine in &mut code.routines {
            if let Routine::Query(_, input) | Routine::Default(_, input) | Routine::Keyed(input) =
                routine
            {
                *input = self.input(*input);
            }
        }
        code
    }
}
