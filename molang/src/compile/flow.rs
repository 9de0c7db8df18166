//! Branches, loops and early exits, as predicates.
//!
//! Code runs for every lane, and its effects apply only where the
//! [`predicate`](Lowerer::predicate) is true: inside all the enclosing guards, and in lanes that
//! have not left through `return`, `break`, `continue` or an unset name before `??`. A jump only
//! skips work that no lane needs.

use super::graph::{Mutable, Operand, Pair, Region};
use super::lowerer::Lowerer;
use super::predicate::{Catch, Flow, Guard, Loop};
use crate::run::instruction::Op;
use crate::run::routine::Routine;
use crate::syntax::{Expression, NodeId};

impl Lowerer<'_> {
    pub fn begin_flow(&mut self, tree: &Expression) {
        let may_return = tree.has_statements() || self.context.unset_rule.is_some();
        self.evaluation.flow.outer_guards = self.guards.len();
        self.evaluation.flow.result =
            may_return.then(|| [(); 2].map(|()| self.graph.mutable(Operand::ZERO)));
    }

    /// The expression's value, given that of its last statement.
    pub fn end_flow(&mut self, value: Pair) -> Pair {
        let Flow { alive, result, returned, .. } = self.evaluation.flow;
        match (returned, result) {
            (Some(returned), _) => returned,
            (None, Some([number, tag])) if alive != Operand::TRUE => {
                let returned = Pair { number: self.graph.load(number), tag: self.graph.load(tag) };
                self.graph.select_pair(alive, value, returned)
            }
            _ => value,
        }
    }

    /// Where the code being lowered takes effect.
    pub fn predicate(&mut self) -> Operand {
        let guarded = self.guarded();
        match self.evaluation.flow.alive {
            Operand::TRUE => guarded,
            alive => self.graph.and(guarded, alive),
        }
    }

    fn guarded(&self) -> Operand {
        self.guards.last().copied().unwrap_or(Operand::TRUE)
    }

    pub fn push_guard(&mut self, guard: Guard) {
        let outer = self.guarded();
        self.guards.push(match guard.sense {
            true if outer == Operand::TRUE => guard.condition,
            true => self.graph.and(outer, guard.condition),
            false => self.graph.and_not(outer, guard.condition),
        });
    }

    /// Lowers `body` under a guard. In the lanes that fail it, the value is unspecified.
    pub fn branch(&mut self, guard: Guard, body: impl FnOnce(&mut Self) -> Pair) -> Pair {
        if let Some(constant) = guard.condition.constant() {
            return if (constant != 0.0) == guard.sense { body(self) } else { Pair::ZERO };
        }
        let skip = if guard.sense { Op::SkipUnless } else { Op::SkipIf };
        let region = guard.may_skip.then(|| self.graph.open(skip, guard.condition));
        let before = self.evaluation.flow.alive;
        let known = self.locals.mark();
        self.push_guard(guard);
        let value = body(self);
        self.guards.pop();
        self.locals.forget_since(known);
        if let Some(region) = region {
            self.graph.close(region);
        }
        self.rejoin(guard, before);
        value
    }

    fn rejoin(&mut self, guard: Guard, before: Operand) {
        let after = self.evaluation.flow.alive;
        if after != before {
            let (then, otherwise) = if guard.sense { (after, before) } else { (before, after) };
            self.evaluation.flow.alive = self.graph.select(guard.condition, then, otherwise);
        }
    }

    pub fn return_value(&mut self, tree: &Expression, value: NodeId) -> Pair {
        let value = self.value(tree, value);
        self.end_with(value)
    }

    fn end_with(&mut self, value: Pair) -> Pair {
        let flow = &mut self.evaluation.flow;
        if flow.alive == Operand::TRUE && self.guards.len() == flow.outer_guards {
            flow.returned.get_or_insert(value);
        } else if let Some([number, tag]) = flow.result {
            let when = self.predicate();
            self.graph.store(number, value.number, when);
            self.graph.store(tag, value.tag, when);
            self.escape(0, when);
        }
        self.evaluation.flow.alive = Operand::FALSE;
        Pair::ZERO
    }

    /// Takes some lanes out of all but the first `outer_loops` loops.
    fn escape(&mut self, outer_loops: usize, when: Operand) {
        let loops = self.evaluation.flow.loops.len() - outer_loops;
        self.leave_loops(Operand::of(loops as f32), loops, when);
    }

    /// Ends the innermost loop. When that closes, it passes the remaining count of `loops` outwards.
    fn leave_loops(&mut self, loops: Operand, at_most: usize, when: Operand) {
        if let Some(innermost) = self.evaluation.flow.loops.last_mut().filter(|_| at_most > 0) {
            innermost.farthest = innermost.farthest.max(at_most);
            self.graph.store(innermost.remaining, Operand::ZERO, when);
            self.graph.store(innermost.escaped, loops, when);
        }
    }

    pub fn break_loop(&mut self) -> Pair {
        if let Some(&Loop { remaining, .. }) = self.evaluation.flow.loops.last() {
            let when = self.predicate();
            self.graph.store(remaining, Operand::ZERO, when);
        }
        self.continue_loop()
    }

    pub fn continue_loop(&mut self) -> Pair {
        if self.evaluation.flow.loops.is_empty() {
            return self.end_with(Pair::ZERO);
        }
        self.evaluation.flow.alive = Operand::FALSE;
        Pair::ZERO
    }

    pub fn counted_loop(&mut self, tree: &Expression, count: NodeId, body: NodeId) -> Pair {
        let count = self.value(tree, count).number;
        let passes = self.graph.plain(Op::Ceil, [count]);
        self.repeat(passes, |lowerer, _| _ = lowerer.value(tree, body));
        Pair::ZERO
    }

    pub fn for_each(
        &mut self,
        tree: &Expression,
        variable: NodeId,
        array: NodeId,
        body: NodeId,
    ) -> Pair {
        let array = self.value(tree, array);
        let length = self.length(array).number;
        let last = self.graph.subtract(length, Operand::of(1.0));
        self.repeat(length, |lowerer, remaining| {
            lowerer.take_element(tree, variable, (array, last), remaining);
            lowerer.value(tree, body);
        });
        Pair::ZERO
    }

    fn take_element(
        &mut self,
        tree: &Expression,
        variable: NodeId,
        (array, last): (Pair, Operand),
        remaining: Mutable,
    ) {
        let remaining = self.graph.load(remaining);
        let index = Pair::number(self.graph.subtract(last, remaining));
        let element = self.call_routine(Routine::Element, &[array, index]);
        self.assign(tree, variable, element);
    }

    /// `body` is given the count of the passes still to come.
    pub fn repeat(&mut self, passes: Operand, body: impl FnOnce(&mut Self, Mutable)) {
        let before = self.evaluation.flow.alive;
        let (region, remaining) = self.open_loop(passes);
        body(self, remaining);
        self.close_loop(region, before);
    }

    fn open_loop(&mut self, passes: Operand) -> (Region, Mutable) {
        let when = self.predicate();
        let passes = self.graph.select(when, passes, Operand::ZERO);
        let (remaining, escaped) = (self.graph.mutable(passes), self.graph.mutable(Operand::FALSE));
        let (region, going) = self.graph.open_loop(remaining);
        self.evaluation.flow.loops.push(Loop { remaining, escaped, farthest: 0 });
        self.evaluation.flow.alive = Operand::TRUE;
        self.push_guard(Guard::when(going));
        self.locals.forget_all();
        (region, remaining)
    }

    fn close_loop(&mut self, region: Region, before: Operand) {
        self.locals.forget_all();
        self.guards.pop();
        self.graph.close_loop(region);
        self.evaluation.flow.alive = before;
        if let Some(Loop { escaped, farthest: farthest @ 1.., .. }) =
            self.evaluation.flow.loops.pop()
        {
            let escaped = self.graph.load(escaped);
            let further = self.graph.subtract(escaped, Operand::of(1.0));
            let when = self.graph.less(Operand::ZERO, further);
            self.leave_loops(further, farthest - 1, when);
            self.evaluation.flow.alive = self.graph.and_not(before, escaped);
        }
    }

    pub fn coalesce(&mut self, tree: &Expression, value: NodeId, fallback: NodeId) -> Pair {
        let (value, missed) = match self.peek(tree, value) {
            Some(value) => (value, self.graph.is_unset(value)),
            None => self.attempt(tree, value),
        };
        let guard = Guard::when(missed).for_node(tree, fallback);
        let fallback = self.branch(guard, |lowerer| lowerer.value(tree, fallback));
        self.graph.select_pair(missed, fallback, value)
    }

    /// Lowers a value that is dropped at the first unset name, and says where that happened.
    fn attempt(&mut self, tree: &Expression, id: NodeId) -> (Pair, Operand) {
        let missed = self.graph.mutable(Operand::FALSE);
        let known = self.locals.mark();
        let flow = &mut self.evaluation.flow;
        let before = flow.alive;
        let outer = flow.catch.replace(Catch { missed, outer_loops: flow.loops.len() });
        let value = self.value(tree, id);
        self.evaluation.flow.catch = outer;
        if self.evaluation.flow.alive == before {
            return (value, Operand::FALSE);
        }
        self.locals.forget_since(known);
        let missed = self.graph.load(missed);
        let leaves = tree.has_statements();
        self.evaluation.flow.alive =
            if leaves { self.graph.or(self.evaluation.flow.alive, missed) } else { before };
        (value, missed)
    }

    /// Hands the lanes in which `value` is unset to the enclosing `??`. False if there is none.
    pub fn catch_unset(&mut self, value: Pair) -> bool {
        let Some(Catch { missed, outer_loops }) = self.evaluation.flow.catch else { return false };
        let unset = self.graph.is_unset(value);
        let when = self.predicate();
        let when = self.graph.and(when, unset);
        self.graph.store(missed, Operand::TRUE, when);
        self.escape(outer_loops, when);
        self.evaluation.flow.alive = self.graph.and_not(self.evaluation.flow.alive, unset);
        true
    }

    /// Ends the expression in the lanes where `value` is unset and `applies` holds. Their result is
    /// 0 already, since they have not returned.
    pub fn end_if_unset(&mut self, value: Pair, applies: Operand) {
        let unset = self.graph.is_unset(value);
        let ending = self.graph.and(unset, applies);
        let when = self.predicate();
        let when = self.graph.and(when, ending);
        self.escape(0, when);
        self.evaluation.flow.alive = self.graph.and_not(self.evaluation.flow.alive, ending);
    }

    pub fn call_routine(&mut self, routine: Routine, arguments: &[Pair]) -> Pair {
        let when = self.predicate();
        self.graph.call(routine, arguments, when)
    }
}
