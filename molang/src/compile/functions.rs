//! Calls: `math.`, the queries that belong to the language, and arrays.

use super::graph::{Operand, Pair, UNUSED};
use super::lowerer::Lowerer;
use crate::math::Function;
use crate::run::instruction::{Immediates, Op};
use crate::run::routine::{Routine, element};
use crate::run::symbols::Symbol;
use crate::run::tag::Raw;
use crate::syntax::{Expression, List, Name, Namespace, NodeId};

impl Lowerer<'_> {
    pub fn call(&mut self, tree: &Expression, name: Name, arguments: List) -> Pair {
        let (mut few, mut many) = ([Pair::ZERO; 3], Vec::new());
        let values = few.get_mut(..arguments.len()).unwrap_or_else(|| {
            many.resize(arguments.len(), Pair::ZERO);
            &mut many
        });
        let reaches_host = self.reaches_host(tree, name);
        for (value, argument) in values.iter_mut().zip(tree.items(arguments)) {
            *value = self.value(tree, argument);
            if reaches_host {
                *value = self.copied(*value);
            }
        }
        self.apply(tree, name, values)
    }

    pub fn member_of_call(&mut self, tree: &Expression, call: NodeId, path: &str) -> Pair {
        let value = self.value(tree, call);
        self.members(value, path)
    }

    pub fn apply(&mut self, tree: &Expression, name: Name, arguments: &[Pair]) -> Pair {
        let (namespace, path) = (name.namespace(), tree.path(name));
        if namespace == Namespace::Math {
            let own = Function::in_dialect(path, tree.dialect());
            let result = self.host_function(path, arguments);
            // An expression that was parsed in another environment may call a function that this lacks.
            let result = result.or_else(|| Some(self.math(own?, arguments)));
            return Pair::number(result.unwrap_or(Operand::ZERO));
        }
        Pair::number(match (path, arguments) {
            ("in_range", &[x, low, high]) => self.in_range(x, low, high),
            ("all", [x, others @ ..]) if !others.is_empty() => {
                others.iter().fold(Operand::TRUE, |all, &other| {
                    let same = self.graph.same(*x, other);
                    self.graph.and(all, same)
                })
            }
            ("any", [x, others @ ..]) => others.iter().fold(Operand::FALSE, |any, &other| {
                let same = self.graph.same(*x, other);
                self.graph.or(any, same)
            }),
            ("approx_eq", [x, others @ ..]) => others.iter().fold(Operand::TRUE, |all, other| {
                let difference = self.graph.subtract(other.number, x.number);
                let close = self.graph.within(difference, [-1e-7, 1e-7]);
                self.graph.and(all, close)
            }),
            ("count", _) => arguments.iter().fold(Operand::ZERO, |count, &argument| {
                let length = self.length(argument);
                let items = self.graph.or_else(length, Pair::number(Operand::of(1.0)));
                self.graph.add(count, items.number)
            }),
            ("log", &[value, ..]) => {
                self.call_routine(Routine::Log, &[value]);
                return value;
            }
            ("in_range" | "all" | "any" | "approx_eq" | "log", _) => Operand::ZERO,
            _ => return self.query(path, namespace, arguments),
        })
    }

    fn in_range(&mut self, x: Pair, low: Pair, high: Pair) -> Operand {
        let above = self.graph.less_or_equal(low.number, x.number);
        let below = self.graph.less_or_equal(x.number, high.number);
        let are_numbers = [x, low, high].map(|value| self.graph.is_number(value));
        are_numbers.into_iter().chain([above]).fold(below, |all, holds| self.graph.and(all, holds))
    }

    fn math(&mut self, function: Function, arguments: &[Pair]) -> Operand {
        let [a, b, c] =
            [0, 1, 2].map(|index| arguments.get(index).map_or(Operand::ZERO, |value| value.number));
        let graph = &mut *self.graph;
        match function {
            Function::Pi => Operand::of(std::f32::consts::PI),
            Function::E => Operand::of(std::f32::consts::E),
            Function::ToDegrees => graph.multiply(a, Operand::of(1_f32.to_degrees())),
            Function::ToRadians => graph.multiply(a, Operand::of(1_f32.to_radians())),
            Function::Abs => graph.plain(Op::Abs, [a]),
            Function::Floor => graph.plain(Op::Floor, [a]),
            Function::Ceil => graph.plain(Op::Ceil, [a]),
            Function::Trunc => graph.plain(Op::Trunc, [a]),
            Function::Round => graph.plain(Op::Round, [a]),
            Function::Sign => graph.plain(Op::Sign, [a]),
            Function::Sqrt => graph.plain(Op::Sqrt, [a]),
            Function::HermiteBlend => graph.plain(Op::HermiteBlend, [a]),
            Function::Sin => graph.of_angle(Op::Sin, a),
            Function::Cos => graph.of_angle(Op::Cos, a),
            Function::MinAngle => graph.of_angle(Op::Wrap, a),
            Function::CopySign => graph.plain(Op::CopySign, [a, b]),
            Function::Min => graph.plain(Op::Min, [a, b]),
            Function::Max => graph.plain(Op::Max, [a, b]),
            Function::Mod => graph.plain(Op::Modulo, [a, b]),
            Function::Clamp => graph.clamp(a, b, c),
            Function::Lerp => {
                let distance = graph.subtract(b, a);
                let travelled = graph.multiply(distance, c);
                graph.add(a, travelled)
            }
            Function::InverseLerp => {
                let (travelled, distance) = (graph.subtract(c, a), graph.subtract(b, a));
                graph.plain(Op::Ratio, [travelled, distance])
            }
            Function::LerpRotate => {
                let turn = graph.subtract(b, a);
                let shortest = graph.of_angle(Op::Wrap, turn);
                let turned = graph.multiply(shortest, c);
                graph.add(a, turned)
            }
            Function::Pow => graph.power(a, b),
            Function::Formula(formula) => match [a, b, c].map(Operand::constant) {
                [Some(a), Some(b), Some(c)] => Operand::of(formula.apply(a, b, c)),
                _ => {
                    let k = Immediates([graph.routine(Routine::Formula(formula)), 0]);
                    graph.shared(Op::Formula, [a, b, c], k)
                }
            },
            Function::Random => self.call_routine(Routine::Random, arguments).number,
            Function::RandomInteger => self.call_routine(Routine::RandomInteger, arguments).number,
            Function::DieRoll => self.dice(a, Routine::Random, [b, c]),
            Function::DieRollInteger => {
                let bounds = [b, c].map(|bound| graph.plain(Op::Floor, [bound]));
                self.dice(a, Routine::RandomInteger, bounds)
            }
        }
    }

    fn dice(&mut self, count: Operand, draw: Routine, bounds: [Operand; 2]) -> Operand {
        let is_countable = self.graph.less(count, Operand::of(2_147_483_648.0));
        let whole = self.graph.plain(Op::Trunc, [count]);
        let rolls = self.graph.select(is_countable, whole, Operand::ZERO);
        let total = self.graph.mutable(Operand::ZERO);
        self.repeat(rolls, |lowerer, _| {
            let roll = lowerer.call_routine(draw, &bounds.map(Pair::number)).number;
            let so_far = lowerer.graph.load(total);
            let when = lowerer.predicate();
            let sum = lowerer.graph.add(so_far, roll);
            lowerer.graph.store(total, sum, when);
        });
        self.graph.load(total)
    }

    fn host_function(&mut self, name: &str, arguments: &[Pair]) -> Option<Operand> {
        let function =
            self.context.environment.function(name).filter(|known| known.arity == arguments.len());
        let function = function?.clone();
        let constants = arguments.iter().map(|argument| argument.number.constant());
        Some(match constants.collect::<Option<Vec<_>>>() {
            Some(constants) => Operand::of((function.body)(&constants)),
            None => self.call_routine(Routine::Function(function), arguments).number,
        })
    }

    pub fn array(&self, name: &str) -> Pair {
        self.context.arrays.get(name).map_or(Pair::ZERO, |&tag| Pair::of(Raw::tagged(tag)))
    }

    fn items(&self, array: Pair) -> Option<&[Raw]> {
        if let Symbol::Array(items) = self.layout.symbols.get(array.known_tag()?)? {
            Some(items)
        } else {
            None
        }
    }

    /// The length of an array, or unset for any other value.
    pub fn length(&mut self, array: Pair) -> Pair {
        if array.known_tag().is_none() {
            return self.call_routine(Routine::Length, &[array]);
        }
        self.items(array).map_or(Pair::UNSET, |items| Pair::number(Operand::of(items.len() as f32)))
    }

    pub fn element(&mut self, tree: &Expression, name: Name, index: NodeId) -> Pair {
        let index = self.value(tree, index).number;
        self.element_at(self.array(tree.path(name)), index)
    }

    fn element_at(&mut self, array: Pair, index: Operand) -> Pair {
        let (Some(tag), Some(items)) = (array.known_tag(), self.items(array)) else {
            return Pair::ZERO;
        };
        if let Some(index) = index.constant().or((items.len() <= 1).then_some(0.0)) {
            return Pair::of(element(items, index).unwrap_or_default());
        }
        let table = self.graph.routine(Routine::Table(tag));
        let [number, tag] = [0, 1].map(|half| {
            self.graph.shared(Op::Lookup, [index, UNUSED, UNUSED], Immediates([table, half]))
        });
        Pair { number, tag }
    }
}
