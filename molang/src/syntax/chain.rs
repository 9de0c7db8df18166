//! Groups a run of operands and binary operators by how tightly each operator binds.

use super::builder::Builder;
use super::{BinaryOperator as Op, Kind, NodeId};
use crate::EngineVersion;

const LEVELS: usize = 11;

/// The operators that await their right sides, each tighter than the one before.
pub(super) struct Chain {
    links: [(NodeId, Op); LEVELS],
    len: usize,
}

impl Default for Chain {
    fn default() -> Self {
        Self { links: [(NodeId::default(), Op::Add); LEVELS], len: 0 }
    }
}

impl Chain {
    #[inline]
    pub fn push(&mut self, tree: &Builder<'_>, operand: NodeId, operator: Op) {
        let level = tightness(operator, tree.environment.engine_version());
        let left = self.reduce(tree, operand, level);
        self.links[self.len] = (left, operator);
        self.len += 1;
    }

    /// Gives the whole run, and is then ready for the next.
    #[inline]
    pub fn finish(&mut self, tree: &Builder<'_>, last: NodeId) -> NodeId {
        self.reduce(tree, last, 0)
    }

    /// Makes nodes of the waiting operators that are at least as tight as `level`.
    #[inline]
    fn reduce(&mut self, tree: &Builder<'_>, mut right: NodeId, level: u8) -> NodeId {
        while let Some(&(left, operator)) = self.links[..self.len].last()
            && tightness(operator, tree.environment.engine_version()) >= level
        {
            self.len -= 1;
            right = tree.spanning(Kind::Binary(operator, left, right), left, right);
        }
        right
    }
}

/// From 1 to [`LEVELS`].
#[inline]
fn tightness(operator: Op, version: EngineVersion) -> u8 {
    let (now, formerly) = match operator {
        Op::Divide => (11, 11),
        Op::Multiply => (10, 10),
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
