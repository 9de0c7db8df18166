//! What decides the lanes in which code has an effect: the guards of branches, and early exits.

use super::graph::{Mutable, Operand, Pair};
use crate::syntax::{Expression, Kind, NodeId};

/// The condition under which a branch runs.
#[derive(Clone, Copy)]
pub(super) struct Guard {
    pub condition: Operand,
    /// Whether the branch runs where the condition is true, or where it is false.
    pub sense: bool,
    /// What a skipped branch computes cannot be shared with later code, so small ones never skip.
    pub may_skip: bool,
}

impl Guard {
    pub fn when(condition: Operand) -> Self {
        Self { condition, sense: true, may_skip: true }
    }

    pub fn unless(condition: Operand) -> Self {
        Self { sense: false, ..Self::when(condition) }
    }

    pub fn unskipped(self) -> Self {
        Self { may_skip: false, ..self }
    }

    pub fn for_node(self, tree: &Expression, branch: NodeId) -> Self {
        Self {
            may_skip: tree[branch].depth() > 2 || matches!(tree[branch].kind(), Kind::Element(..)),
            ..self
        }
    }
}

pub(super) struct Flow {
    /// True in the lanes that pass the guards and have not taken an early exit.
    pub alive: Operand,
    /// How many guards lie outside the expression.
    pub outer_guards: usize,
    /// The number and tag that some lanes have returned.
    pub result: Option<[Mutable; 2]>,
    /// The value that all lanes have returned.
    pub returned: Option<Pair>,
    pub loops: Vec<Loop>,
    pub catch: Option<Catch>,
}

impl Default for Flow {
    fn default() -> Self {
        Self {
            alive: Operand::TRUE,
            outer_guards: 0,
            result: None,
            returned: None,
            loops: Vec::new(),
            catch: None,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Loop {
    pub remaining: Mutable,
    /// For a lane that has jumped past the end of this loop, how many loops it leaves.
    pub escaped: Mutable,
    /// The most that `escaped` can be.
    pub farthest: usize,
}

/// The left side of a `??`.
#[derive(Clone, Copy)]
pub(super) struct Catch {
    pub missed: Mutable,
    pub outer_loops: usize,
}
