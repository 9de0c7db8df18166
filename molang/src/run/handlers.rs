//! The quick way to run the common instructions for one entity.
//!
//! A handler does the work of its instruction and then calls the next one's, which the optimiser
//! makes a jump. A handler that meets anything rare returns, and leaves that instruction to
//! [the machine](super::machine). With `HANDED`, operand `a` is the result of the instruction before,
//! which comes in a register.

use super::instruction::{Handled, Instruction, Pure, ops};
use super::slot::Cell;
use super::tag::Tag;
use crate::math::finite;

/// In WebAssembly those calls stay calls, so the machine alone is as quick, and the module is smaller.
pub(super) const ARE_USED: bool = !cfg!(target_family = "wasm");

/// Runs `code` up to an instruction that needs the machine.
#[inline(always)]
pub(super) fn run(
    code: &[Instruction],
    cells: &mut [f32],
    outputs: &mut [f32],
    last: f32,
) -> Handled {
    if !ARE_USED {
        return stop(code, cells, outputs, last);
    }
    code.first().map_or((0, last), |own| (own.handler)(code, cells, outputs, last))
}

/// The handler of an instruction that only the machine runs.
pub(crate) fn stop(code: &[Instruction], _: &mut [f32], _: &mut [f32], last: f32) -> Handled {
    (code.len(), last)
}

/// Defines functions with the signature of a handler.
macro_rules! handlers {
    (
        |$own:ident, $rest:ident, $cells:ident, $outputs:ident, $last:ident|
        $($(#[$doc:meta])* fn $name:ident [$($generics:tt)*] $body:block)*
    ) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(super) fn $name<$($generics)*>(
            code: &[Instruction],
            $cells: &mut [f32],
            $outputs: &mut [f32],
            $last: f32,
        ) -> Handled {
            let [$own, $rest @ ..] = code else { return (0, $last) };
            $body
        }
    )*};
}

/// What a pure operation does with its result. Choosing a handler is the dearest part of a run, so
/// the last four hand it to an instruction that often follows, and do that one's work too.
pub(super) mod ending {
    pub const HAND_ON: u8 = 0;
    pub const STORE: u8 = 1;
    pub const OUTPUT: u8 = 2;
    pub const STORE_AND_OUTPUT: u8 = 3;
    pub const THEN_OUTPUT: u8 = 4;
    pub const THEN_ASSIGN: u8 = 5;
    pub const THEN_SCALE: u8 = 6;
    pub const THEN_SCALE_AND_ASSIGN: u8 = 7;
}

handlers! {
    |own, rest, cells, outputs, last|

    fn pure[P: Pure, const HANDED: bool, const ENDING: u8] {
        let a = first::<HANDED>(own, cells, last);
        let value = P::apply(a, read(cells, own.b), read(cells, own.c), own.k.numbers());
        if matches!(ENDING, ending::STORE | ending::STORE_AND_OUTPUT) {
            write(cells, own.out, value);
        }
        if matches!(ENDING, ending::OUTPUT | ending::STORE_AND_OUTPUT)
            && let Some(output) = outputs.get_mut(own.output as usize)
        {
            *output = finite(value);
        }
        if const { ENDING == ending::THEN_OUTPUT } {
            output::<true>(rest, cells, outputs, value)
        } else if const { ENDING == ending::THEN_ASSIGN } {
            assign_number::<true>(rest, cells, outputs, value)
        } else if const { ENDING == ending::THEN_SCALE } {
            pure::<ops::Affine, true, { ending::STORE }>(rest, cells, outputs, value)
        } else if const { ENDING == ending::THEN_SCALE_AND_ASSIGN } {
            pure::<ops::Affine, true, { ending::THEN_ASSIGN }>(rest, cells, outputs, value)
        } else {
            run(rest, cells, outputs, value)
        }
    }

    fn copy[] {
        write(cells, own.out, read(cells, own.a));
        run(rest, cells, outputs, last)
    }

    fn this[] {
        write(cells, own.out, outputs.get(own.output as usize).copied().unwrap_or(0.0));
        run(rest, cells, outputs, last)
    }

    fn output[const HANDED: bool] {
        write_output::<HANDED>(own, cells, outputs, last);
        run(rest, cells, outputs, last)
    }

    fn two_outputs[const HANDED: bool] {
        write_output::<HANDED>(own, cells, outputs, last);
        output::<false>(rest, cells, outputs, last)
    }

    fn output_less_this[const HANDED: bool] {
        if let Some(output) = outputs.get_mut(own.output as usize) {
            *output = finite(scaled::<HANDED>(own, cells, last) - *output);
        }
        run(rest, cells, outputs, last)
    }

    fn store[const HANDED: bool] {
        if read(cells, own.c) != 0.0 {
            write(cells, own.out, first::<HANDED>(own, cells, last));
        }
        run(rest, cells, outputs, last)
    }

    fn assign[const HANDED: bool] {
        if read(cells, own.c) != 0.0 {
            let tag = Tag(read(cells, own.b)).assigned();
            write_tagged(cells, own.out, first::<HANDED>(own, cells, last), tag);
        }
        run(rest, cells, outputs, last)
    }

    /// A `StoreTagged` that always stores a number. It hands that on.
    fn assign_number[const HANDED: bool] {
        let number = first::<HANDED>(own, cells, last);
        write_tagged(cells, own.out, number, Tag::NUMBER);
        run(rest, cells, outputs, number)
    }

    fn skip[const WHEN: bool] {
        let count = if (read(cells, own.a) != 0.0) == WHEN { own.k.0[1] } else { 0 };
        run(rest.get(count as usize..).unwrap_or_default(), cells, outputs, last)
    }

    fn skip_call[] {
        if read(cells, own.c) != 0.0 {
            return (rest.len() + 1, last);
        }
        run(rest.get(1 + own.k.0[1] as usize..).unwrap_or_default(), cells, outputs, last)
    }

    fn skip_warning[] {
        if Tag(read(cells, own.a)).is_unset() && read(cells, own.c) != 0.0 {
            return (rest.len() + 1, last);
        }
        run(rest, cells, outputs, last)
    }
}

#[inline(always)]
fn first<const HANDED: bool>(own: &Instruction, cells: &[f32], last: f32) -> f32 {
    if HANDED { last } else { read(cells, own.a) }
}

#[inline(always)]
fn scaled<const HANDED: bool>(own: &Instruction, cells: &[f32], last: f32) -> f32 {
    ops::Affine::apply(first::<HANDED>(own, cells, last), 0.0, 0.0, own.k.numbers())
}

#[inline(always)]
fn write_output<const HANDED: bool>(own: &Instruction, cells: &[f32], to: &mut [f32], last: f32) {
    if let Some(output) = to.get_mut(own.output as usize) {
        *output = finite(scaled::<HANDED>(own, cells, last));
    }
}

/// Every cell exists. This cannot panic all the same, so an operand that is ignored is not loaded.
#[inline(always)]
fn read(cells: &[f32], cell: Cell) -> f32 {
    cells.get(usize::from(cell)).copied().unwrap_or_else(|| {
        std::hint::cold_path();
        0.0
    })
}

#[inline(always)]
fn write(cells: &mut [f32], cell: Cell, number: f32) {
    if let Some(own) = cells.get_mut(usize::from(cell)) {
        *own = number;
    }
}

#[inline(always)]
fn write_tagged(cells: &mut [f32], cell: Cell, number: f32, tag: Tag) {
    if let Some(own) = cells.get_mut(usize::from(cell)..usize::from(cell) + 2) {
        own.copy_from_slice(&[number, tag.0]);
    }
}
