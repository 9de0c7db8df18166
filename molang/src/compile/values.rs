//! Operations on values that may be strings, resources or structs, as operations on numbers.

use super::graph::{Graph, Node, Operand, Pair};
use crate::run::instruction::Op;
use crate::run::layout::{ONE, ZERO};
use crate::run::tag::Tag;

impl Graph {
    /// Not 0 where the value is true.
    pub fn truth(&mut self, value: Pair) -> Operand {
        match value.known_tag().map(Tag::class) {
            Some(0) => value.number,
            Some(_) => Operand::TRUE,
            None => {
                let tag = self.tag_for_test(value.tag, |tag| tag.class() > 0);
                self.plain(Op::IsTrue, [value.number, tag])
            }
        }
    }

    /// As [`truth`](Self::truth), for a final result, which is 0 if it is a struct or is not finite.
    pub fn final_truth(&mut self, value: Pair) -> Operand {
        if value.known_tag() == Some(Tag::NUMBER) && self.is_flag(value.number) {
            return value.number;
        }
        let tag = self.tag_for_test(value.tag, |tag| tag.class() > 0);
        self.plain(Op::IsTrueResult, [value.number, tag])
    }

    /// Molang's `==`.
    pub fn same(&mut self, a: Pair, b: Pair) -> Operand {
        let (a, b) =
            if a.known_tag().is_some() && b.constant().is_none() { (b, a) } else { (a, b) };
        let same_class = match b.known_tag() {
            Some(tag) if tag.class() >= Tag::FIRST_TABLE => return Operand::FALSE,
            Some(tag) if tag.class() > 0 && self.is_case_sensitive => {
                let own = self.tag_for_test(a.tag, |own| own == tag);
                return self.equal(own, b.tag);
            }
            Some(tag) if tag.class() > 0 => return self.is_of_class(a.tag, tag),
            // Only a number can have a number other than 0.
            Some(_) if b.number.constant().is_some_and(|number| number != 0.0) => Operand::TRUE,
            Some(tag) => self.is_of_class(a.tag, tag),
            None if self.is_case_sensitive => self.plain(Op::SameSpelling, [a.tag, b.tag]),
            None => self.plain(Op::SameClass, [a.tag, b.tag]),
        };
        let same_number = self.equal(a.number, b.number);
        self.and(same_class, same_number)
    }

    /// Whether one of `others` that is not a number is the same as `value`.
    pub fn is_among_texts(&mut self, value: Pair, others: &[Pair]) -> Operand {
        others.iter().fold(Operand::FALSE, |any, &other| {
            let (same, is_number) = (self.same(value, other), self.is_number(other));
            let matches = self.and_not(same, is_number);
            self.or(any, matches)
        })
    }

    fn is_of_class(&mut self, tag: Operand, wanted: Tag) -> Operand {
        let tag = self.tag_for_test(tag, |tag| tag.class() == wanted.class());
        self.within(tag, wanted.class_bounds())
    }

    /// If `tag` is another tag with a constant in place of "unset", gives those two.
    fn as_defaulted(&self, tag: Operand) -> Option<(Operand, Tag)> {
        let Node { operands: [tested, own, default], .. } =
            self.definition(tag).filter(|node| node.op == Op::IfSet)?;
        let default = match self.definition(default) {
            Some(Node { op: Op::Constant, k, .. }) => Tag(k.numbers()[0]),
            None if default == Operand::cell(ZERO) => Tag::NUMBER,
            None if default == Operand::cell(ONE) => Tag(1.0),
            _ => return None,
        };
        (tested == own && default != Tag::UNSET).then_some((own, default))
    }

    /// The cheapest operand on which `test` gives what it would on `tag`. A default need not be
    /// filled in where the test cannot tell it from "unset".
    fn tag_for_test(&self, tag: Operand, test: impl Fn(Tag) -> bool) -> Operand {
        match self.as_defaulted(tag) {
            Some((stored, default)) if test(default) == test(Tag::UNSET) => stored,
            _ => tag,
        }
    }

    pub fn is_unset(&mut self, value: Pair) -> Operand {
        if self.as_defaulted(value.tag).is_some() {
            return Operand::FALSE;
        }
        self.equal(value.tag, Operand::of(Tag::UNSET.0))
    }

    pub fn is_number(&mut self, value: Pair) -> Operand {
        let tag = self.or_else(value, Pair::ZERO).tag;
        self.not(tag)
    }

    /// `value`, or `fallback` where that is unset.
    pub fn or_else(&mut self, value: Pair, fallback: Pair) -> Pair {
        match value.known_tag() {
            Some(Tag::UNSET) => fallback,
            Some(_) => value,
            None if self.as_defaulted(value.tag).is_some() => value,
            None => {
                let mut pick = |own, other| self.plain(Op::IfSet, [value.tag, own, other]);
                // An unset value's number is 0 already.
                let is_zero = fallback.number == Operand::ZERO;
                let number =
                    if is_zero { value.number } else { pick(value.number, fallback.number) };
                Pair { number, tag: pick(value.tag, fallback.tag) }
            }
        }
    }

    pub fn select_pair(&mut self, condition: Operand, then: Pair, otherwise: Pair) -> Pair {
        let number = self.select(condition, then.number, otherwise.number);
        Pair { number, tag: self.select(condition, then.tag, otherwise.tag) }
    }
}
