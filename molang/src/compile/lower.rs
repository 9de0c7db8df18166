//! Walks a tree and adds its instructions to the graph.

use super::graph::{Graph, Operand, Pair, UNUSED};
use super::lowerer::{Lowerer, Temps, This};
use super::part::Part;
use super::predicate::Guard;
use crate::dialect::Dialect;
use crate::run::instruction::{Immediates, Op};
use crate::run::symbols::TextKind;
use crate::run::tag::Raw;
use crate::syntax::{BinaryOperator, Expression, Kind, List, NodeId, UnaryOperator};

impl Lowerer<'_> {
    pub fn part(&mut self, part: Part<'_>) {
        let no_this = This::Value(Pair::ZERO);
        self.locals.forget_all();
        let (value, this) = match part {
            Part::Effect(tree) => {
                self.evaluate(tree, no_this);
                return;
            }
            Part::Sequence(trees) => return self.sequence(trees),
            Part::Number(tree) => {
                let this =
                    Operand::Node(self.graph.ordered(Op::This, [UNUSED; 3], Immediates::default()));
                (self.evaluate(tree, This::Value(Pair::number(this))).number, Some(this))
            }
            Part::Resource(tree) => (self.evaluate(tree, no_this).tag, None),
            Part::Condition(tree) => (self.first_true(&[tree]), None),
            Part::FirstTrue(trees) => (self.first_true(trees), None),
        };
        self.graph.output(value, this);
    }

    fn sequence(&mut self, trees: &[Expression]) {
        let mut temps = Temps::default();
        for tree in trees {
            // What an expression knew of a name does not hold in the lanes that left it early.
            self.locals.forget_all();
            self.evaluate_with(tree, This::Value(Pair::ZERO), &mut temps);
        }
    }

    fn first_true(&mut self, trees: &[&Expression]) -> Operand {
        let mut settled = Operand::FALSE;
        let mut conditions = Vec::with_capacity(trees.len());
        for tree in trees {
            self.locals.forget_all();
            let value = self.branch(Guard::unless(settled), |lowerer| {
                let value = lowerer.evaluate(tree, This::Value(Pair::ZERO));
                Pair::number(lowerer.graph.final_truth(value))
            });
            settled = self.graph.or(settled, value.number);
            conditions.push(value.number);
        }
        if let [only] = conditions[..] {
            return self.graph.flag(only);
        }
        conditions.iter().enumerate().rfold(Operand::ZERO, |later, (index, &holds)| {
            self.graph.select(holds, Operand::of(index as f32 + 1.0), later)
        })
    }

    /// Lowers a whole expression, which has its own temps and which `return` ends.
    pub fn evaluate(&mut self, tree: &Expression, this: This) -> Pair {
        self.evaluate_with(tree, this, &mut Temps::default())
    }

    /// As [`evaluate`](Self::evaluate), going on from some temps and adding to them.
    fn evaluate_with(&mut self, tree: &Expression, this: This, temps: &mut Temps) -> Pair {
        let outer = std::mem::take(&mut self.evaluation);
        self.evaluation.temps = std::mem::take(temps);
        let outer_guards = self.guards.len();
        if outer.flow.alive != Operand::TRUE {
            self.push_guard(Guard::when(outer.flow.alive));
        }
        self.evaluation.this = this;
        self.begin_flow(tree);
        self.declare_temps(tree);
        let value = self.last_statement(tree, tree.root());
        let value = self.end_flow(value);
        self.guards.truncate(outer_guards);
        *temps = std::mem::replace(&mut self.evaluation, outer).temps;
        value
    }

    /// The depth of this recursion is that of the tree, which parsing bounds. Each arm is a call,
    /// to keep the frame small.
    pub fn value(&mut self, tree: &Expression, id: NodeId) -> Pair {
        match tree[id].kind() {
            Kind::Number(number) => Pair::number(Operand::of(number)),
            Kind::String(span) => self.text(TextKind::String, &tree.text()[span.range()]),
            Kind::This => self.this(),
            Kind::Name(name) => self.name(tree, name),
            Kind::Call(name, arguments) => self.call(tree, name, arguments),
            Kind::Member(call, path) => self.member_of_call(tree, call, tree.lower_case(path)),
            Kind::Element(name, index) => self.element(tree, name, index),
            Kind::Arrow(entity, read) => self.arrow(tree, entity, read),
            Kind::Unary(operator, operand) => self.unary(tree, operator, operand),
            Kind::Binary(BinaryOperator::Divide, a, b) if tree.dialect() != Dialect::GeckoLib => {
                self.quotient(tree, a, b)
            }
            Kind::Binary(operator @ (BinaryOperator::And | BinaryOperator::Or), a, b) => {
                self.short_circuit(tree, operator, a, b)
            }
            Kind::Binary(operator, a, b) => self.binary(tree, operator, a, b),
            Kind::Conditional(condition, then, otherwise) => {
                self.conditional(tree, condition, then, otherwise)
            }
            Kind::Coalesce(value, fallback) => self.coalesce(tree, value, fallback),
            Kind::Assign(target, value) => self.assignment(tree, target, value),
            Kind::Return(value) => self.return_value(tree, value),
            Kind::Loop(count, body) => self.counted_loop(tree, count, body),
            Kind::ForEach(variable, array, body) => self.for_each(tree, variable, array, body),
            Kind::Break => self.break_loop(),
            Kind::Continue => self.continue_loop(),
            Kind::Block(statements, last) => self.block(tree, statements, last),
        }
    }

    pub fn text(&mut self, kind: TextKind, text: &str) -> Pair {
        Pair::of(Raw::tagged(self.context.text(self.layout, kind, text)))
    }

    fn block(&mut self, tree: &Expression, statements: List, last: Option<NodeId>) -> Pair {
        for statement in tree.items(statements) {
            if self.evaluation.flow.alive == Operand::FALSE {
                return Pair::ZERO;
            }
            self.value(tree, statement);
        }
        last.map_or(Pair::ZERO, |last| self.last_statement(tree, last))
    }

    /// A list that ends in an assignment is worth 0.
    fn last_statement(&mut self, tree: &Expression, id: NodeId) -> Pair {
        let value = self.value(tree, id);
        if let Kind::Assign(..) = tree[id].kind() { Pair::ZERO } else { value }
    }

    fn unary(&mut self, tree: &Expression, operator: UnaryOperator, operand: NodeId) -> Pair {
        let value = self.value(tree, operand);
        Pair::number(match operator {
            UnaryOperator::Plus => value.number,
            UnaryOperator::Negate => self.graph.negate(value.number),
            UnaryOperator::Not => {
                let truth = self.graph.truth(value);
                self.graph.not(truth)
            }
        })
    }

    fn binary(
        &mut self,
        tree: &Expression,
        operator: BinaryOperator,
        a: NodeId,
        b: NodeId,
    ) -> Pair {
        let (a, b) = (self.value(tree, a), self.value(tree, b));
        Pair::number(self.graph.binary(operator, a, b))
    }

    fn short_circuit(
        &mut self,
        tree: &Expression,
        operator: BinaryOperator,
        a: NodeId,
        b: NodeId,
    ) -> Pair {
        let a = self.value(tree, a);
        let a = self.graph.truth(a);
        let guard = if operator == BinaryOperator::And { Guard::when(a) } else { Guard::unless(a) };
        let b = self.branch(guard.for_node(tree, b), |lowerer| {
            let b = lowerer.value(tree, b);
            Pair::number(lowerer.graph.truth(b))
        });
        Pair::number(self.graph.binary(operator, Pair::number(a), b))
    }

    /// The divisor runs first, and the dividend not at all if that is too small.
    fn quotient(&mut self, tree: &Expression, dividend: NodeId, divisor_node: NodeId) -> Pair {
        let mut divisor = self.value(tree, divisor_node).number;
        if !tree.engine_version().keeps_divisor_sign() && !tree.is_constant(divisor_node) {
            divisor = self.graph.plain(Op::Abs, [divisor]);
        }
        let least = f32::EPSILON.next_down();
        let is_null = self.graph.within(divisor, [-least, least]);
        let dividend = self
            .branch(Guard::unless(is_null).unskipped(), |lowerer| lowerer.value(tree, dividend));
        Pair::number(self.graph.divide(dividend.number, divisor))
    }

    fn conditional(
        &mut self,
        tree: &Expression,
        condition: NodeId,
        then: NodeId,
        otherwise: Option<NodeId>,
    ) -> Pair {
        let condition = self.value(tree, condition);
        let condition = self.graph.truth(condition);
        let then = self.branch(Guard::when(condition).for_node(tree, then), |lowerer| {
            lowerer.value(tree, then)
        });
        let otherwise = otherwise.map_or(Pair::ZERO, |id| {
            self.branch(Guard::unless(condition).for_node(tree, id), |lowerer| {
                lowerer.value(tree, id)
            })
        });
        self.graph.select_pair(condition, then, otherwise)
    }
}

impl Graph {
    fn binary(&mut self, operator: BinaryOperator, left: Pair, right: Pair) -> Operand {
        let (a, b) = (left.number, right.number);
        match operator {
            BinaryOperator::Add => self.add(a, b),
            BinaryOperator::Subtract => self.subtract(a, b),
            BinaryOperator::Multiply => self.multiply(a, b),
            BinaryOperator::Divide => self.unless_zero(Op::Ratio, a, b),
            BinaryOperator::Remainder => self.unless_zero(Op::Modulo, a, b),
            BinaryOperator::Power => self.power(a, b),
            BinaryOperator::Less => self.less(a, b),
            BinaryOperator::LessOrEqual => self.less_or_equal(a, b),
            BinaryOperator::Greater => self.less(b, a),
            BinaryOperator::GreaterOrEqual => self.less_or_equal(b, a),
            BinaryOperator::And => self.and(a, b),
            BinaryOperator::Or => self.or(a, b),
            BinaryOperator::Equal => self.same(left, right),
            BinaryOperator::NotEqual => {
                let same = self.same(left, right);
                self.not(same)
            }
        }
    }

    /// GeckoLib's `/` and `%`, which give the dividend for a divisor of 0.
    fn unless_zero(&mut self, op: Op, dividend: Operand, divisor: Operand) -> Operand {
        let result = self.plain(op, [dividend, divisor]);
        self.select(divisor, result, dividend)
    }
}
