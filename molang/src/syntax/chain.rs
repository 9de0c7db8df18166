//! Groups a run of operands and binary operators by how tightly each operator binds.

use super::{BinaryOperator as Op, NodeId};
use crate::{Dialect, EngineVersion};

const LEVELS: usize = 12;

/// The operators that await their right sides, each tighter than the one before.
pub(super) struct Chain {
    links: [(NodeId, Op); LEVELS],
    len: usize,
    version: EngineVersion,
    dialect: Dialect,
}

impl Chain {
    pub fn new(version: EngineVersion, dialect: Dialect) -> Self {
        Self { links: [(NodeId::default(), Op::Add); LEVELS], len: 0, version, dialect }
    }

    /// `join` makes the node for an operator and its two sides.
    #[inline]
    pub fn push(
        &mut self,
        operand: NodeId,
        operator: Op,
        join: impl Fn(Op, NodeId, NodeId) -> NodeId,
    ) {
        let level = tightness(operator, self.version, self.dialect);
        let left = self.reduce(operand, level, join);
        self.links[self.len] = (left, operator);
        self.len += 1;
    }

    /// Gives the whole run, and is then ready for the next.
    #[inline]
    pub fn finish(&mut self, last: NodeId, join: impl Fn(Op, NodeId, NodeId) -> NodeId) -> NodeId {
        self.reduce(last, 0, join)
    }

    /// Makes nodes of the waiting operators that are at least as tight as `level`.
    #[inline]
    fn reduce(
        &mut self,
        mut right: NodeId,
        level: u8,
        join: impl Fn(Op, NodeId, NodeId) -> NodeId,
    ) -> NodeId {
        while let Some(&(left, operator)) = self.links[..self.len].last()
            && tightness(operator, self.version, self.dialect) >= level
        {
            self.len -= 1;
            right = join(operator, left, right);
        }
        right
    }
}

/// From 1 to [`LEVELS`].
#[inline]
pub(super) fn tightness(operator: Op, version: EngineVersion, dialect: Dialect) -> u8 {
    let (now, formerly) = match operator {
        Op::Power => (12, 12),
        // With `%` in the language, the order of these shows in more than rounding.
        Op::Divide if dialect != Dialect::GeckoLib => (11, 11),
        Op::Divide | Op::Multiply | Op::Remainder => (10, 10),
        Op::Add | Op::Subtract => (9, 9),
        Op::Less => (8, 8),
        Op::GreaterOrEqual => (8, 6),
        Op::Greater => (8, 5),
        Op::LessOrEqual => (8, 4),
        Op::Equal => (7, 7),
        Op::NotEqual => (7, 3),
        Op::And => (2, 1),
        Op::Or => (1, 2),
    };
    if version.has_c_precedence() { now } else { formerly }
}
