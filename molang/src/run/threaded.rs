//! Gives each instruction the [handler](super::handlers) that suits it and its neighbours.

use super::handlers::{self, ending};
use super::instruction::{Handler, Instruction, Op, Pure, match_op, ops};

/// Without optimisation each handler takes a stack frame, so the machine runs every instruction at
/// this interval, and no handler jumps over one of those.
const LONGEST_RUN: usize = 64;

/// `is_short_lived` says which results no instruction reads after the next.
pub(crate) fn thread(code: &mut [Instruction], is_short_lived: &[bool]) {
    if !handlers::ARE_USED {
        return;
    }
    let runs = code.chunks_mut(LONGEST_RUN).zip(is_short_lived.chunks(LONGEST_RUN));
    for (code, is_short_lived) in runs {
        let length = code.len().min(LONGEST_RUN - 1);
        let code = &mut code[..length];
        for index in 0..code.len() {
            let is_handed = index > 0 && is_handed(&code[index - 1], &code[index]);
            code[index].handler = handler(&code[index..], &is_short_lived[index..], is_handed);
        }
    }
}

/// Whether `next` can take its `a` from `own` in a register.
fn is_handed(own: &Instruction, next: &Instruction) -> bool {
    use Op::{Output, OutputLessThis, Store, StoreTagged};
    own.op.is_pure()
        && own.out == next.a
        && (next.op.is_pure() || matches!(next.op, Output | OutputLessThis | Store | StoreTagged))
}

/// The handler of the first instruction of `code`, which ends where its run does.
fn handler(code: &[Instruction], is_short_lived: &[bool], is_handed: bool) -> Handler {
    let own = &code[0];
    let can_skip = |count: u32| (count as usize) < code.len();
    macro_rules! either {
        ($handler:ident) => {
            if is_handed { handlers::$handler::<true> } else { handlers::$handler::<false> }
        };
    }
    macro_rules! pure {
        ($op:ident) => {
            pure_handler::<ops::$op>(is_handed, ending_of(code, is_short_lived))
        };
    }
    match_op!(own.op, pure, {
        Op::Copy => handlers::copy,
        Op::This => handlers::this,
        Op::Output if code.get(1).is_some_and(|next| next.op == Op::Output) => either!(two_outputs),
        Op::Output => either!(output),
        Op::OutputLessThis => either!(output_less_this),
        Op::Store => either!(store),
        Op::StoreTagged if own.assigns_number() => either!(assign_number),
        Op::StoreTagged => either!(assign),
        Op::SkipUnless if can_skip(own.k.0[1]) => handlers::skip::<false>,
        Op::SkipIf if can_skip(own.k.0[1]) => handlers::skip::<true>,
        Op::Call if can_skip(1 + own.k.0[1]) => handlers::skip_call,
        Op::Warn => handlers::skip_warning,
        _ => handlers::stop,
    })
}

/// What the first instruction of `code`, which is pure, is to do with its result.
fn ending_of(code: &[Instruction], is_short_lived: &[bool]) -> u8 {
    let (own, next) = (&code[0], code.get(1));
    let is_read_from_cell = next.is_none_or(|next| {
        [next.b, next.c].contains(&own.out) || (next.a == own.out && !is_handed(own, next))
    });
    let stores = !is_short_lived[0] || is_read_from_cell;
    if own.output != Instruction::NO_OUTPUT {
        return if stores { ending::STORE_AND_OUTPUT } else { ending::OUTPUT };
    }
    match next.filter(|next| !stores && is_handed(own, next)) {
        None => ending::STORE,
        Some(next) if next.op == Op::Output => ending::THEN_OUTPUT,
        Some(next) if next.assigns_number() => ending::THEN_ASSIGN,
        Some(next) if next.op == Op::Affine && next.output == Instruction::NO_OUTPUT => {
            let assigns = code.get(2).is_some_and(Instruction::assigns_number)
                && ending_of(&code[1..], &is_short_lived[1..]) == ending::THEN_ASSIGN;
            if assigns { ending::THEN_SCALE_AND_ASSIGN } else { ending::THEN_SCALE }
        }
        Some(_) => ending::HAND_ON,
    }
}

fn pure_handler<P: Pure>(is_handed: bool, ending: u8) -> Handler {
    macro_rules! choose {
        ($($ending:ident)*) => {
            match (ending, is_handed) {
                $((ending::$ending, false) => handlers::pure::<P, false, { ending::$ending }>,
                  (ending::$ending, true) => handlers::pure::<P, true, { ending::$ending }>,)*
                _ => unreachable!("every ending is listed"),
            }
        };
    }
    choose!(HAND_ON STORE OUTPUT STORE_AND_OUTPUT THEN_OUTPUT THEN_ASSIGN THEN_SCALE THEN_SCALE_AND_ASSIGN)
}
