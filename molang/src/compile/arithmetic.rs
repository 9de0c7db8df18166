//! Picks the instruction for an operation on numbers, fusing neighbours where no bit can change.

use super::graph::{Graph, Node, Operand, UNUSED};
use crate::math;
use crate::run::instruction::{Immediates, Op};

/// Adding this changes nothing, not even the sign of a zero.
const NOTHING: f32 = -0.0;

/// `x * scale + offset`.
#[derive(Clone, Copy)]
struct Affine {
    x: Operand,
    scale: f32,
    offset: f32,
}

impl Affine {
    fn k(self) -> [f32; 2] {
        [self.scale, self.offset]
    }

    fn is_product(self) -> bool {
        self.offset.to_bits() == NOTHING.to_bits()
    }
}

impl Graph {
    #[inline]
    fn as_affine(&self, operand: Operand) -> Option<Affine> {
        let Node { operands: [x, ..], k, .. } =
            self.definition(operand).filter(|node| node.op == Op::Affine)?;
        let [scale, offset] = k.numbers();
        Some(Affine { x, scale, offset })
    }

    fn to_affine(&self, x: Operand) -> Affine {
        self.as_affine(x).unwrap_or(Affine { x, scale: 1.0, offset: NOTHING })
    }

    pub fn negate(&mut self, x: Operand) -> Operand {
        self.scale(x, -1.0)
    }

    fn scale(&mut self, x: Operand, by: f32) -> Operand {
        // Only a change of sign may be merged with another product.
        let merges = |[scale, offset]: [f32; 2]| {
            offset.to_bits() == NOTHING.to_bits() && (scale.abs() == 1.0 || by.abs() == 1.0)
        };
        match self.definition(x) {
            _ if by == 1.0 => x,
            Some(Node { op: Op::Multiply, operands, .. }) => {
                self.op(Op::AffineProduct, operands, [by, NOTHING])
            }
            Some(Node { op: op @ (Op::Affine | Op::AffineProduct), operands, k })
                if merges(k.numbers()) =>
            {
                self.op(op, operands, [k.numbers()[0] * by, NOTHING])
            }
            _ => self.op(Op::Affine, [x], [by, NOTHING]),
        }
    }

    fn offset(&mut self, x: Operand, by: f32) -> Operand {
        match self.definition(x) {
            Some(Node { op: Op::Multiply, operands, .. }) => {
                self.op(Op::AffineProduct, operands, [1.0, by])
            }
            Some(Node { op: op @ (Op::Affine | Op::AffineProduct), operands, k })
                if k.0[1] == NOTHING.to_bits() =>
            {
                self.op(op, operands, [k.numbers()[0], by])
            }
            _ => self.op(Op::Affine, [x], [1.0, by]),
        }
    }

    pub fn multiply(&mut self, a: Operand, b: Operand) -> Operand {
        match (a.constant(), b.constant()) {
            (_, Some(by)) => self.scale(a, by),
            (Some(by), _) => self.scale(b, by),
            _ => self
                .commuting(Op::AffineTimes, a, b)
                .unwrap_or_else(|| self.plain(Op::Multiply, [a, b])),
        }
    }

    pub fn add(&mut self, a: Operand, b: Operand) -> Operand {
        let product =
            |x| self.definition(x).filter(|node| node.op == Op::Multiply).map(|node| node.operands);
        match (a.constant(), b.constant(), product(a).zip(Some(b)).or(product(b).zip(Some(a)))) {
            (_, Some(by), _) => self.offset(a, by),
            (Some(by), ..) => self.offset(b, by),
            (.., Some(([x, y, _], other))) => self.plain(Op::MultiplyAdd, [x, y, other]),
            _ => {
                self.commuting(Op::AffinePlus, a, b).unwrap_or_else(|| self.plain(Op::Add, [a, b]))
            }
        }
    }

    fn commuting(&mut self, op: Op, a: Operand, b: Operand) -> Option<Operand> {
        let (affine, other) = self.as_affine(a).zip(Some(b)).or(self.as_affine(b).zip(Some(a)))?;
        Some(self.op(op, [affine.x, other], affine.k()))
    }

    pub fn subtract(&mut self, a: Operand, b: Operand) -> Operand {
        if a.constant().is_some()
            || b.constant().is_some()
            || self.as_affine(b).is_some_and(Affine::is_product)
        {
            let negated = self.negate(b);
            return self.add(a, negated);
        }
        match self.as_affine(a) {
            Some(affine) => self.op(Op::AffineMinus, [affine.x, b], affine.k()),
            None => self.plain(Op::Subtract, [a, b]),
        }
    }

    pub fn divide(&mut self, a: Operand, b: Operand) -> Operand {
        match b.constant() {
            Some(divisor) if math::is_null_divisor(divisor) => Operand::ZERO,
            // The reciprocal of a power of two is exact.
            Some(divisor) if divisor.to_bits() << 9 == 0 && (1.0 / divisor).is_normal() => {
                self.scale(a, 1.0 / divisor)
            }
            Some(divisor) => self.op(Op::DivideBy, [a], [divisor, 0.0]),
            None => self.plain(Op::Divide, [a, b]),
        }
    }

    pub fn power(&mut self, base: Operand, exponent: Operand) -> Operand {
        let Some(small @ (2.0 | 3.0 | 4.0)) = exponent.constant() else {
            return self.plain(Op::Power, [base, exponent]);
        };
        let square = self.multiply(base, base);
        match small {
            2.0 => square,
            3.0 => self.multiply(square, base),
            _ => self.multiply(square, square),
        }
    }

    /// `Sin`, `Cos` or `Wrap`.
    pub fn of_angle(&mut self, op: Op, angle: Operand) -> Operand {
        let affine = self.to_affine(angle);
        self.op(op, [affine.x], affine.k())
    }

    pub fn clamp(&mut self, x: Operand, low: Operand, high: Operand) -> Operand {
        match (low.constant(), high.constant()) {
            (Some(low), Some(high)) => self.op(Op::ClampTo, [x], [low, high]),
            _ => self.plain(Op::Clamp, [x, low, high]),
        }
    }

    pub fn within(&mut self, x: Operand, bounds: [f32; 2]) -> Operand {
        self.op(Op::Within, [x], bounds)
    }

    pub fn less(&mut self, a: Operand, b: Operand) -> Operand {
        match (a.constant(), b.constant()) {
            (_, Some(b)) if b > f32::NEG_INFINITY => {
                self.within(a, [f32::NEG_INFINITY, b.next_down()])
            }
            (Some(a), _) if a < f32::INFINITY => self.within(b, [a.next_up(), f32::INFINITY]),
            _ => self.plain(Op::Less, [a, b]),
        }
    }

    pub fn less_or_equal(&mut self, a: Operand, b: Operand) -> Operand {
        match (a.constant(), b.constant()) {
            (_, Some(b)) => self.within(a, [f32::NEG_INFINITY, b]),
            (Some(a), _) => self.within(b, [a, f32::INFINITY]),
            _ => self.plain(Op::LessOrEqual, [a, b]),
        }
    }

    pub fn equal(&mut self, a: Operand, b: Operand) -> Operand {
        match (a.constant(), b.constant()) {
            (_, Some(b)) => self.within(a, [b, b]),
            (Some(a), _) => self.within(b, [a, a]),
            _ => self.plain(Op::Equal, [a, b]),
        }
    }

    pub fn not(&mut self, x: Operand) -> Operand {
        match self.definition(x) {
            Some(Node { op: Op::Within, operands, k }) => self.shared(Op::Outside, operands, k),
            Some(Node { op: Op::Outside, operands, k }) => self.shared(Op::Within, operands, k),
            _ => self.within(x, [0.0, 0.0]),
        }
    }

    /// `x`, if `operand` is `!x`.
    fn negated(&self, operand: Operand) -> Option<Operand> {
        let node = self.definition(operand)?;
        (node.op == Op::Within && node.k == Immediates::default()).then_some(node.operands[0])
    }

    pub fn is_flag(&self, x: Operand) -> bool {
        use Op::*;
        self.definition(x).is_some_and(|node| {
            matches!(
                node.op,
                Less | LessOrEqual
                    | Equal
                    | Within
                    | Outside
                    | And
                    | AndNot
                    | Or
                    | IsTrue
                    | IsTrueResult
                    | SameClass
                    | SameSpelling
            )
        })
    }

    /// 1 where `x` is not 0.
    pub fn flag(&mut self, x: Operand) -> Operand {
        if self.is_flag(x) { x } else { self.op(Op::Outside, [x], [0.0, 0.0]) }
    }

    pub fn and(&mut self, a: Operand, b: Operand) -> Operand {
        match (a.constant(), b.constant(), self.negated(a), self.negated(b)) {
            (Some(0.0), ..) | (_, Some(0.0), ..) => Operand::FALSE,
            (Some(_), ..) => self.flag(b),
            (_, Some(_), ..) => self.flag(a),
            (.., Some(not_b)) => self.plain(Op::AndNot, [a, not_b]),
            (.., Some(not_a), _) => self.plain(Op::AndNot, [b, not_a]),
            _ => self.plain(Op::And, [a, b]),
        }
    }

    pub fn and_not(&mut self, a: Operand, b: Operand) -> Operand {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    pub fn or(&mut self, a: Operand, b: Operand) -> Operand {
        match (a.constant(), b.constant()) {
            (Some(0.0), _) => self.flag(b),
            (_, Some(0.0)) => self.flag(a),
            (Some(_), _) | (_, Some(_)) => Operand::TRUE,
            _ => self.plain(Op::Or, [a, b]),
        }
    }

    pub fn select(&mut self, condition: Operand, then: Operand, otherwise: Operand) -> Operand {
        if let Some(opposite) = self.negated(condition) {
            return self.select(opposite, otherwise, then);
        }
        match (condition.constant(), then.constant(), otherwise.constant()) {
            (Some(0.0), ..) => otherwise,
            (Some(_), ..) => then,
            _ if then == otherwise => then,
            (_, Some(j), Some(k)) => self.op(Op::SelectConstants, [condition], [j, k]),
            (_, Some(j), None) => self.op(Op::SelectElse, [condition, UNUSED, otherwise], [j, 0.0]),
            (_, None, Some(k)) => self.op(Op::SelectThen, [condition, then], [0.0, k]),
            (_, None, None) => self.plain(Op::Select, [condition, then, otherwise]),
        }
    }

    /// Writes the next output. `this` is the node that read its old value.
    pub fn output(&mut self, value: Operand, this: Option<Operand>) {
        let constant = |offset| Affine { x: UNUSED, scale: -1.0, offset };
        let (op, affine) = match (value.constant(), self.definition(value)) {
            (Some(number), _) => (Op::Output, constant(number)),
            (_, Some(Node { op: Op::Subtract, operands: [x, b, _], .. })) if Some(b) == this => {
                (Op::OutputLessThis, self.to_affine(x))
            }
            (_, Some(Node { op: Op::AffineMinus, operands: [x, b, _], k })) if Some(b) == this => {
                let [scale, offset] = k.numbers();
                (Op::OutputLessThis, Affine { x, scale, offset })
            }
            _ => match self.to_affine(value) {
                Affine { x, scale: -1.0, offset } if Some(x) == this => {
                    (Op::OutputLessThis, constant(offset))
                }
                affine => (Op::Output, affine),
            },
        };
        self.ordered(op, [affine.x, UNUSED, UNUSED], Immediates::of(affine.k()));
    }
}
