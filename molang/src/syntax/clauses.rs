//! Groups the loosest operators: `?`, `:`, `??`, `=` and `return`.
//!
//! They fit no plain precedence table, since a branch may be a bare assignment or `return`. An
//! explicit stack also keeps a long `a ? b : c ? ...` chain off the call stack.

use super::builder::{Builder, Clause, Joined};
use super::lexer::LooseOperator;
use super::{Kind, NodeId, Span};
use crate::ErrorKind;

/// An operator that awaits its last operand.
#[derive(Clone, Copy)]
enum Pending {
    Then { condition: NodeId, has_else: bool },
    Else { condition: NodeId, then: NodeId },
    Coalesce(NodeId),
    Assign(NodeId),
    Return(Span),
}

struct Joiner<'a> {
    tree: &'a Builder<'a>,
    pending: Vec<Pending>,
    value: NodeId,
}

#[inline]
pub(super) fn join(tree: &Builder<'_>, first: Clause, rest: &[Joined]) -> NodeId {
    if rest.is_empty() && first.returned.is_none() { first.value } else { group(tree, first, rest) }
}

fn group(tree: &Builder<'_>, first: Clause, rest: &[Joined]) -> NodeId {
    let mut joiner = Joiner { tree, pending: Vec::new(), value: first.value };
    joiner.clause(first);
    for (&((operator, at), clause), has_else) in rest.iter().zip(else_partners(rest)) {
        joiner.operator(operator, at, has_else);
        joiner.clause(clause);
    }
    joiner.reduce_while(|_| true);
    joiner.value
}

/// For each `?`, whether a `:` pairs with it.
fn else_partners(operators: &[Joined]) -> Vec<bool> {
    let mut unpaired = 0_usize;
    let mut partners = vec![false; operators.len()];
    for (((operator, _), _), has_else) in operators.iter().zip(&mut partners).rev() {
        match operator {
            LooseOperator::Else => unpaired += 1,
            LooseOperator::Then if unpaired > 0 => (unpaired, *has_else) = (unpaired - 1, true),
            _ => {}
        }
    }
    partners
}

impl Joiner<'_> {
    fn clause(&mut self, Clause { returned, value }: Clause) {
        if let Some(at) = returned {
            if let Some(Pending::Assign(_) | Pending::Coalesce(_)) = self.pending.last() {
                self.fail("`return` can only start a statement or a branch", at);
            }
            self.pending.push(Pending::Return(at));
        }
        self.value = value;
    }

    fn operator(&mut self, operator: LooseOperator, at: Span, has_else: bool) {
        let pending = match operator {
            LooseOperator::Then => {
                if !self.tree.language.version.nests_conditionals_rightwards() {
                    self.reduce_while(|pending| matches!(pending, Pending::Else { .. }));
                }
                Pending::Then { condition: self.value, has_else }
            }
            LooseOperator::Else => {
                self.reduce_while(|pending| !matches!(pending, Pending::Then { .. }));
                let Some(Pending::Then { condition, .. }) = self.pending.pop() else {
                    return self.fail("this `:` has no `?` before it", at);
                };
                Pending::Else { condition, then: self.value }
            }
            LooseOperator::Coalesce => {
                self.reduce_while(|pending| match pending {
                    Pending::Then { has_else, .. } => !has_else,
                    Pending::Else { .. } | Pending::Coalesce(_) => true,
                    Pending::Assign(_) | Pending::Return(_) => false,
                });
                Pending::Coalesce(self.value)
            }
            LooseOperator::Assign => {
                self.reduce_while(|pending| matches!(pending, Pending::Coalesce(_)));
                if let Some(Pending::Assign(_)) = self.pending.last() {
                    self.fail("assignments do not chain: write `a = (b = 1)`", at);
                }
                Pending::Assign(self.value)
            }
        };
        self.pending.push(pending);
    }

    fn reduce_while(&mut self, complete: impl Fn(Pending) -> bool) {
        while let Some(pending) = self.pending.pop_if(|pending| complete(*pending)) {
            let last = self.value;
            let span = |node| self.tree.get(node).span;
            let (kind, start) = match pending {
                Pending::Then { condition, .. } => {
                    (Kind::Conditional(condition, last, None), span(condition))
                }
                Pending::Else { condition, then } => {
                    (Kind::Conditional(condition, then, Some(last)), span(condition))
                }
                Pending::Coalesce(value) => (Kind::Coalesce(value, last), span(value)),
                Pending::Assign(target) => (Kind::Assign(target, last), span(target)),
                Pending::Return(at) => (Kind::Return(last), at),
            };
            self.value = self.tree.node(kind, start.to(span(last)));
        }
    }

    fn fail(&self, message: &str, at: Span) {
        self.tree.fail(|| self.tree.error(ErrorKind::Syntax, message, at));
    }
}
