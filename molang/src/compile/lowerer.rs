//! The state of lowering. Its methods are in `lower`, `flow`, `names`, `members` and `functions`.

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::graph::{Graph, Operand, Pair};
use super::locals::Locals;
use super::predicate::Flow;
use crate::name::Family;
use crate::run::layout::Layout;

/// Lowers the expressions of one program.
pub(super) struct Lowerer<'a> {
    pub context: &'a mut Context,
    pub layout: &'a mut Layout,
    pub graph: &'a mut Graph,
    /// For each guard around the code being lowered, where it and all outside it hold.
    pub guards: Vec<Operand>,
    pub locals: Locals,
    /// The dotted paths that the program uses, by family. Empty if its texts name no member.
    pub paths: [FxHashSet<Box<str>>; Family::COUNT],
    pub evaluation: Evaluation,
    /// The inputs whose default rules are being lowered.
    pub rules: Vec<usize>,
    /// That of the call whose default rule is being lowered.
    pub second_argument: Option<Pair>,
}

/// What belongs to one expression.
#[derive(Default)]
pub(super) struct Evaluation {
    pub this: This,
    pub flow: Flow,
    pub temps: Temps,
}

/// The temps that are assigned, as indices of locals.
pub(super) type Temps = FxHashMap<Box<str>, usize>;

#[derive(Clone, Copy, Default)]
pub(super) enum This {
    /// What the host stored under that name.
    #[default]
    Stored,
    Value(Pair),
}

impl<'a> Lowerer<'a> {
    pub fn new(context: &'a mut Context, layout: &'a mut Layout, graph: &'a mut Graph) -> Self {
        Self {
            context,
            layout,
            graph,
            guards: Vec::new(),
            locals: Locals::default(),
            paths: Default::default(),
            evaluation: Evaluation::default(),
            rules: Vec::new(),
            second_argument: None,
        }
    }
}
