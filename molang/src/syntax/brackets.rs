//! Where a printed node needs parentheses. These rules invert those of `chain` and `clauses`.

use super::chain::tightness;
use super::{BinaryOperator, Kind, Node, UnaryOperator};
use crate::{Dialect, EngineVersion};

/// What stands around a node.
#[derive(Clone, Copy)]
pub(super) enum Place {
    /// Only a node with no operator of its own fits.
    Atom,
    BeforeArrow,
    AfterPrefix(UnaryOperator),
    LeftOf(BinaryOperator),
    RightOf(BinaryOperator),
    /// Between two of the loosest operators.
    Clause(Clause),
}

#[derive(Clone, Copy)]
pub(super) struct Clause {
    before: Before,
    after: After,
    /// Whether a `:` is still to come, which a `?` that has none would take for its own.
    awaits_else: bool,
}

/// The innermost operator that is waiting for the node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Before {
    Nothing,
    /// A `?` with no `:`.
    Then,
    ThenWithElse,
    Else,
    Coalesce,
    Assign,
    Return,
}

/// The operator after the node.
#[derive(Clone, Copy, PartialEq, Eq)]
enum After {
    /// The end of the statement, or a `:`. Either completes any node.
    End,
    Question,
    Coalesce,
}

impl Clause {
    const ALONE: Self = Self { before: Before::Nothing, after: After::End, awaits_else: false };
}

impl Place {
    pub const START: Self = Self::Clause(Clause::ALONE);
    pub const BETWEEN_THEN_AND_ELSE: Self =
        Self::Clause(Clause { before: Before::ThenWithElse, after: After::End, awaits_else: true });

    /// That of the condition of a conditional that stands here.
    pub fn before_question(self) -> Self {
        Self::Clause(Clause { after: After::Question, ..self.clause() })
    }

    /// That of the left side of a `??` that stands here.
    pub fn before_coalesce(self) -> Self {
        Self::Clause(Clause { after: After::Coalesce, ..self.clause() })
    }

    /// That of the last operand of a node that stands here.
    pub fn after(self, before: Before) -> Self {
        Self::Clause(Clause { before, ..self.clause() })
    }

    fn clause(self) -> Clause {
        if let Self::Clause(clause) = self { clause } else { Clause::ALONE }
    }

    pub fn needs_brackets(self, node: &Node, version: EngineVersion, dialect: Dialect) -> bool {
        let level = |operator| tightness(operator, version, dialect);
        match (node.kind, self) {
            _ if node.is_parenthesised() && self.game_needs_brackets(node.kind) => true,
            (kind, Self::Clause(clause)) => clause.needs_brackets(kind, version),
            (
                Kind::Conditional(..) | Kind::Coalesce(..) | Kind::Assign(..) | Kind::Return(_),
                _,
            ) => true,
            (Kind::Binary(own, ..), Self::LeftOf(outer)) => level(own) < level(outer),
            (Kind::Binary(own, ..), Self::RightOf(outer)) => level(own) <= level(outer),
            (Kind::Binary(..), _) => true,
            (Kind::Unary(..), Self::Atom | Self::BeforeArrow) | (Kind::Arrow(..), Self::Atom) => {
                true
            }
            _ => false,
        }
    }

    /// The game is stricter than our parser about `--a`, and about what a branch may hold.
    fn game_needs_brackets(self, kind: Kind) -> bool {
        match (self, kind) {
            (Self::AfterPrefix(UnaryOperator::Negate), Kind::Unary(UnaryOperator::Negate, _)) => {
                true
            }
            (Self::Clause(clause), Kind::Assign(..) | Kind::Return(_) | Kind::Coalesce(..)) => {
                matches!(clause.before, Before::Then | Before::ThenWithElse | Before::Else)
            }
            _ => false,
        }
    }
}

impl Clause {
    fn needs_brackets(self, kind: Kind, version: EngineVersion) -> bool {
        let Self { before, after, awaits_else } = self;
        match kind {
            Kind::Conditional(_, _, None) if awaits_else || after == After::Question => true,
            Kind::Conditional(..) if version.nests_conditionals_rightwards() => {
                after == After::Question
            }
            Kind::Conditional(..) => before == Before::Else,
            Kind::Coalesce(..) => {
                after == After::Question
                    || matches!(before, Before::Then | Before::Else | Before::Coalesce)
            }
            Kind::Assign(..) => {
                after != After::End || matches!(before, Before::Coalesce | Before::Assign)
            }
            Kind::Return(_) => {
                after != After::End
                    || matches!(before, Before::Coalesce | Before::Assign | Before::Return)
            }
            _ => false,
        }
    }
}
