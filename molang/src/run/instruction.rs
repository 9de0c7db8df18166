//! The instruction set. Each pure operation is defined once here, for folding and for any width.

use super::layout::{Cell, ONE, ZERO};
use super::tag::Tag;
use crate::math;

/// Reads cells `a`, `b` and `c`, and writes `out`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub op: Op,
    pub out: Cell,
    pub a: Cell,
    pub b: Cell,
    pub c: Cell,
    pub k: Immediates,
    /// The output that it reads or writes. A pure operation may write its result there too.
    pub output: u32,
    /// What runs it for one entity.
    pub handler: Handler,
}

impl Instruction {
    pub const NO_OUTPUT: u32 = u32::MAX;

    /// Whether it always stores a number in a slot.
    pub fn assigns_number(&self) -> bool {
        (self.op, self.b, self.c) == (Op::StoreTagged, ZERO, ONE)
    }
}

/// Runs some instructions from the first on, given the cells, the outputs and the last result.
pub(crate) type Handler = fn(&[Instruction], &mut [f32], &mut [f32], f32) -> Handled;

/// How many instructions the handlers have left to the machine, and their last result.
pub(crate) type Handled = (usize, f32);

/// A pure operation as a type, so that a handler holds the code of no other.
pub(super) trait Pure {
    fn apply(a: f32, b: f32, c: f32, k: [f32; 2]) -> f32;
}

/// A warning to raise if a tag says unset as a run starts. It stands for a `Warn` that every run
/// reaches, on a cell that the program never writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Watch {
    pub tag: Cell,
    pub warning: u32,
}

/// Two numbers, or two counts, within an instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Immediates(pub [u32; 2]);

impl Immediates {
    #[inline(always)]
    pub const fn of(numbers: [f32; 2]) -> Self {
        Self([numbers[0].to_bits(), numbers[1].to_bits()])
    }

    #[inline(always)]
    pub fn numbers(self) -> [f32; 2] {
        [f32::from_bits(self.0[0]), f32::from_bits(self.0[1])]
    }
}

#[inline(always)]
fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

#[inline(always)]
fn pick(condition: f32, then: f32, otherwise: f32) -> f32 {
    f32::from_bits(std::hint::select_unpredictable(
        condition != 0.0,
        then.to_bits(),
        otherwise.to_bits(),
    ))
}

macro_rules! instruction_set {
    (
        |$a:ident, $b:ident, $c:ident, $j:ident, $k:ident|
        pure { $($(#[$pure_doc:meta])* $pure:ident => $value:expr,)* }
        other { $($(#[$doc:meta])* $other:ident,)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Op {
            $($(#[$pure_doc])* $pure,)*
            $($(#[$doc])* $other,)*
        }

        impl Op {
            /// Whether its result depends on its operands alone, as [`apply`](Self::apply) gives it.
            pub fn is_pure(self) -> bool {
                matches!(self, $(Self::$pure)|*)
            }

            #[inline(always)]
            pub fn apply(self, a: f32, b: f32, c: f32, k: [f32; 2]) -> f32 {
                match self {
                    $(Self::$pure => ops::$pure::apply(a, b, c, k),)*
                    $(Self::$other)|* => 0.0,
                }
            }
        }

        pub(super) mod ops {
            $(pub(in crate::run) struct $pure;)*
        }

        $(impl Pure for ops::$pure {
            #[inline(always)]
            #[allow(unused_variables, reason = "the operations share one signature")]
            fn apply($a: f32, $b: f32, $c: f32, [$j, $k]: [f32; 2]) -> f32 {
                $value
            }
        })*

        /// A `match` on an operation, with `$each!(X)` as the arm of every pure one.
        macro_rules! match_op {
            ($op:expr, $each:ident, $arms:tt) => {
                $crate::run::instruction::join_arms!($op, $each, [$($pure)*], $arms)
            };
        }
        pub(super) use match_op;
    };
}

macro_rules! join_arms {
    ($op:expr, $each:ident, [$($pure:ident)*], { $($arms:tt)* }) => {
        match $op { $(Op::$pure => $each!($pure),)* $($arms)* }
    };
}
pub(super) use join_arms;

instruction_set! {
    |a, b, c, j, k|
    pure {
        Constant => j,
        /// With `k` at -0 this is an exact product, and with `j` at 1 an exact sum.
        Affine => a * j + k,
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        AffineProduct => a * b * j + k,
        AffineTimes => (a * j + k) * b,
        AffinePlus => (a * j + k) + b,
        AffineMinus => (a * j + k) - b,
        MultiplyAdd => a * b + c,
        Divide => if math::is_null_divisor(b) { 0.0 } else { a / b },
        DivideBy => a / j,
        /// Plain IEEE division.
        Ratio => a / b,

        Less => flag(a < b),
        LessOrEqual => flag(a <= b),
        Equal => flag(a == b),
        /// Any comparison with a constant is a range.
        Within => flag((j <= a) & (a <= k)),
        Outside => flag(!((j <= a) & (a <= k))),
        And => flag((a != 0.0) & (b != 0.0)),
        AndNot => flag((a != 0.0) & (b == 0.0)),
        Or => flag((a != 0.0) | (b != 0.0)),
        /// Whether the value with number `a` and tag `b` is true.
        IsTrue => flag((a != 0.0) | (b >= 1.0)),
        IsTrueResult => flag((math::finite(a) != 0.0) | ((b >= 1.0) & !Tag(b).is_struct())),
        /// A struct or an array equals nothing.
        SameClass => flag((a.floor() == b.floor()) & (a < Tag::FIRST_TABLE as f32)),
        /// As `SameClass`, but the spellings of a text differ.
        SameSpelling => flag(((a == b) & (a < Tag::FIRST_TABLE as f32)) | ((a < 1.0) & (b < 1.0))),
        /// `b`, or `c` if tag `a` says unset.
        IfSet => if a == Tag::UNSET.0 { c } else { b },
        Select => pick(a, b, c),
        SelectThen => pick(a, b, k),
        SelectElse => pick(a, j, c),
        SelectConstants => pick(a, j, k),

        Abs => a.abs(),
        Floor => a.floor(),
        Ceil => a.ceil(),
        Trunc => a.trunc(),
        Round => a.round(),
        Sign => if a < 0.0 { -1.0 } else { 1.0 },
        Sqrt => a.sqrt(),
        CopySign => math::copy_sign(a, b),
        Min => math::min(a, b),
        Max => math::max(a, b),
        Clamp => math::clamp(a, b, c),
        ClampTo => math::clamp(a, j, k),
        HermiteBlend => 3.0 * (a * a) - 2.0 * (a * a * a),
        Modulo => math::modulo(a, b),
        Power => math::power(a, b),
        Sin => math::sin(a * j + k),
        Cos => math::cos(a * j + k),
        Wrap => math::wrap(a * j + k),
    }
    other {
        /// `a`, as it is now.
        Copy,
        /// The present value of its output.
        This,
        /// Its output becomes `a * j + k`.
        Output,
        /// Its output becomes `a * j + k`, less what it held.
        OutputLessThis,
        /// `out` becomes `a` where `c` holds.
        Store,
        /// The same, and the tag in the cell after `out` becomes `b`.
        StoreTagged,
        /// Jumps to instruction `j`, over `k` others, unless `a` holds in some lane.
        SkipUnless,
        /// The same, if `a` holds in every lane.
        SkipIf,
        /// Jumps to instruction `j`.
        Jump,
        /// Where counter `a` is above 0, lowers it, spends `k` and gives 1. If that is nowhere, jumps
        /// to instruction `j`.
        Pass,
        /// Raises warning `j` if tag `a` says unset where `c` holds.
        Warn,
        /// Routine `j`, a formula, of `a`, `b` and `c`.
        Formula,
        /// Routine `j`, a table, at index `a`: its number if `k` is 0, else its tag.
        Lookup,
        /// Routine `j` where `c` holds. A `CallTag` and `k` of `Argument` follow it.
        Call,
        /// Takes the tag of a call's result.
        CallTag,
        /// Number `a` with tag `b`.
        Argument,
    }
}
