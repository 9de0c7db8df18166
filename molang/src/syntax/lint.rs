//! Text that compiles, but is doubtful.

use std::fmt;
use std::ops::Range;

use crate::span::Span;

/// A warning about a text. It never stops compiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lint {
    kind: LintKind,
    span: Span,
}

/// What a [`Lint`] is about. Its `Display` form is the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum LintKind {
    /// The text is blank.
    Empty,
    /// `+5`
    UnaryPlus,
    /// `--5`
    DoubleNegation,
    /// `t.a = 2; t.a * 3`
    MissingSemicolon,
    /// `; return 2;`
    LeadingSemicolon,
    /// `6 * 7;`
    DiscardedValue,
    /// `return 1; v.a = 2;`
    Unreachable,
    /// `c ? v.a = 1 : v.a = 2;`
    BareBranch,
    /// `loop(4, t.n = t.n + 1);`
    BareLoopBody,
    /// `loop(3000, {..});`
    LongLoop,
    /// `break` or `continue` outside a loop.
    StrayJump,
    /// `4 ?? 5`
    CoalesceOfValue,
    /// `q.bone('ear').x`
    MemberOfCall,
    /// `q.in_range(1, 2)`
    QueryArguments,
    /// `(v.x == 1) + (v.x == 2)`, which the game takes for twice the first term.
    MergedTerms,
    /// `(v.x + 1) - v.x`, which the game takes for 0.
    CancelledTerms,
    /// `v.a && (1 - (v.b && v.c))`, in which the game drops the `1 -`.
    LostArithmetic,
    /// `v.a->v.b->v.c`, which is 0.
    ChainedArrow,
    /// `speed`, which GeckoLib takes for a variable.
    BareWord,
}

impl Lint {
    pub(super) fn new(kind: LintKind, span: Span) -> Self {
        Self { kind, span }
    }

    /// What it is about.
    pub fn kind(&self) -> LintKind {
        self.kind
    }

    /// The bytes of the text that it is about.
    pub fn span(&self) -> Range<usize> {
        self.span.range()
    }
}

impl LintKind {
    /// Whether the game refuses or misreads such text, which Blockbench and this crate accept.
    pub fn breaks_in_game(self) -> bool {
        !matches!(self, Self::DiscardedValue | Self::LongLoop | Self::StrayJump)
    }

    /// Whether the game accepts such text but gives a wrong result. These come from
    /// [`Expression::miscompilations`](super::Expression::miscompilations).
    pub fn is_miscompilation(self) -> bool {
        matches!(self, Self::MergedTerms | Self::CancelledTerms | Self::LostArithmetic)
    }
}

impl fmt::Display for LintKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "the expression is empty",
            Self::UnaryPlus => "a `+` stands before a value",
            Self::DoubleNegation => "two `-` signs stand before a value",
            Self::MissingSemicolon => "the last statement has no `;`",
            Self::LeadingSemicolon => "a `;` stands before the first statement",
            Self::DiscardedValue => "this value is discarded: without `return`, statements give 0",
            Self::Unreachable => "this statement follows a `return`, `break` or `continue`",
            Self::BareBranch => "a statement in a branch needs braces",
            Self::BareLoopBody => "the body of a loop needs braces",
            Self::LongLoop => "the loop passes Mojang's documented cap of 1024",
            Self::StrayJump => "outside a loop, this ends the expression with 0",
            Self::CoalesceOfValue => "the left side of `??` is not a plain name",
            Self::MemberOfCall => {
                "a member is read from a call; store the call in a variable first"
            }
            Self::ChainedArrow => "a second `->` gives 0; store the entity in a variable first",
            Self::BareWord => "a word with no namespace is a variable, which is 0 until it is set",
            Self::QueryArguments => "this query is given the wrong number of arguments",
            Self::MergedTerms => {
                "the game takes these terms for equal, though their constants differ"
            }
            Self::CancelledTerms => {
                "the game cancels a variable here, and loses the constant added to it"
            }
            Self::LostArithmetic => "the game drops the arithmetic around the inner `&&` or `||`",
        })
    }
}

impl fmt::Display for Lint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)
    }
}
