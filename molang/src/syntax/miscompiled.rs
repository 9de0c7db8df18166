//! Finds the texts that the game's optimiser turns into something else.
//!
//! The game keeps each value as `term * scale + offset`, and rewrites sums and chains of `&&` or `||`
//! in that form. This follows the same steps, and reports those that change the result.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::{discriminant, take};

use super::{BinaryOperator as Op, UnaryOperator};
use super::{Expression, Kind, Lint, LintKind, Name, Namespace, Node, NodeId};
use crate::math::Function;

/// A longer sum is not followed, which keeps the work linear in the text.
const MAX_TERMS: usize = 64;

/// A node as the optimiser leaves it.
#[derive(Clone)]
enum Form {
    Constant(f32),
    Term(Term),
    /// Two or more terms, and a constant.
    Sum(Vec<Term>, f32),
}

#[derive(Clone, Copy)]
struct Term {
    /// `None` if it is like no other term, as one that holds a query or a random number is.
    identity: Option<Identity>,
    role: Role,
    scale: f32,
    offset: f32,
}

/// Two hashes of a term's tree.
#[derive(Clone, Copy, PartialEq)]
struct Identity {
    /// Without the constant operands that the game overlooks when it compares terms.
    apparent: u64,
    actual: u64,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Variable,
    String,
    Logic(Op),
    Other,
}

impl Expression {
    /// The places that the game compiles to a wrong result, in order. This crate gives the right
    /// one, so they matter only to a text that is meant for the game, and are not among
    /// [`lints`](Self::lints).
    ///
    /// ```
    /// use molang::syntax::LintKind;
    ///
    /// let lints = molang::parse("(v.x == 1) + (v.x == 2)")?.miscompilations();
    /// assert_eq!(lints[0].kind(), LintKind::MergedTerms);
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn miscompilations(&self) -> Vec<Lint> {
        let mut optimiser = Optimiser { tree: self, forms: Vec::new(), lints: Vec::new() };
        for node in self.nodes() {
            let form = optimiser.node(node);
            optimiser.forms.push(form);
        }
        optimiser.lints.sort_by_key(|lint| lint.span().start);
        optimiser.lints
    }
}

struct Optimiser<'a> {
    tree: &'a Expression,
    /// By node. A parent takes those of its children.
    forms: Vec<Form>,
    lints: Vec<Lint>,
}

impl Optimiser<'_> {
    fn take(&mut self, id: NodeId) -> Form {
        take(&mut self.forms[id.index()])
    }

    fn node(&mut self, node: &Node) -> Form {
        let tree = self.tree;
        match node.kind {
            Kind::Number(number) => Form::Constant(number),
            Kind::String(span) => leaf(&tree.text()[span.range()], Role::String),
            Kind::This => leaf((), Role::Other),
            Kind::Name(name) => self.name(name),
            Kind::Call(name, arguments) if name.namespace == Namespace::Math => {
                let operands = tree.items(arguments).map(|id| self.take(id)).collect();
                call(tree.path(name), operands)
            }
            Kind::Unary(operator, operand) => match (operator, self.take(operand)) {
                (UnaryOperator::Plus, form) => form,
                (UnaryOperator::Negate, form) => form.scaled(-1.0),
                (UnaryOperator::Not, form) => operation("!", vec![form], None, Role::Other),
            },
            Kind::Binary(operator, a, b) => {
                let (a, b) = (self.take(a), self.take(b));
                self.binary(operator, a, b, node)
            }
            Kind::Conditional(..) | Kind::Coalesce(..) => {
                let mut operands = Vec::new();
                node.kind.for_each_child(&tree.nodes, |child| operands.push(self.take(child)));
                match (node.kind, &operands[1..]) {
                    // The condition decides nothing, so merging it with another does no harm.
                    (Kind::Conditional(..), [Form::Constant(0.0)]) => return Form::default(),
                    (_, [Form::Constant(a), Form::Constant(b)]) if a == b => {
                        return Form::default();
                    }
                    _ => {}
                }
                operation(("branch", discriminant(&node.kind)), operands, None, Role::Other)
            }
            _ => Form::default(),
        }
    }

    fn name(&self, name: Name) -> Form {
        let path = self.tree.path(name);
        match name.namespace {
            Namespace::Math if path == "pi" => Form::Constant(std::f32::consts::PI),
            Namespace::Variable if !path.contains('.') => {
                leaf((name.namespace, path), Role::Variable)
            }
            Namespace::Variable | Namespace::Temp | Namespace::Context | Namespace::Resource => {
                leaf((name.namespace, path), Role::Other)
            }
            _ => Form::default(),
        }
    }

    fn binary(&mut self, operator: Op, a: Form, b: Form, node: &Node) -> Form {
        match (operator, a, b) {
            (Op::Add, a, b) => self.sum(a, b, node),
            (Op::Subtract, a, b) => self.sum(a, b.scaled(-1.0), node),
            (Op::Multiply, Form::Constant(factor), other)
            | (Op::Multiply, other, Form::Constant(factor)) => other.scaled(factor),
            (Op::Divide, Form::Constant(a), Form::Constant(b)) if b != 0.0 => Form::Constant(a / b),
            (Op::And | Op::Or, a, b) => {
                if [&a, &b].into_iter().any(|operand| operand.loses_arithmetic_under(operator)) {
                    self.lints.push(Lint::new(LintKind::LostArithmetic, node.span));
                }
                operation(operator, vec![a, b], None, Role::Logic(operator))
            }
            (Op::Multiply | Op::Divide, a, b) => operation(operator, vec![a, b], None, Role::Other),
            (Op::Equal | Op::NotEqual, a, b) => {
                let operands = vec![a, b];
                let overlooked = operands.iter().position(Form::is_literal);
                operation(operator, operands, overlooked, Role::Other)
            }
            (_, a, b) => {
                let overlooked = b.is_constant().then_some(1);
                operation(operator, vec![a, b], overlooked, Role::Other)
            }
        }
    }

    fn sum(&mut self, a: Form, b: Form, node: &Node) -> Form {
        let (a, b) = match (a, b) {
            (Form::Constant(constant), other) | (other, Form::Constant(constant)) => {
                return other.shifted(constant);
            }
            both => both,
        };
        let ((mut terms, first_offset), (more, second_offset)) = (a.into_terms(), b.into_terms());
        terms.extend(more);
        if terms.len() > MAX_TERMS {
            return Form::default();
        }
        let (first, count) = (terms[0], terms.len() as f32);
        let merged = if terms.iter().all(|term| term.looks_like(first)) {
            if terms.iter().any(|term| term.identity != first.identity) {
                self.lints.push(Lint::new(LintKind::MergedTerms, node.span));
            }
            Form::Term(first).scaled(count)
        } else {
            self.merge_variables(terms, node)
        };
        merged.shifted(first_offset + second_offset)
    }

    /// Adds up the terms of each variable. One whose scale comes to 0 is dropped with its offset.
    fn merge_variables(&mut self, terms: Vec<Term>, node: &Node) -> Form {
        let mut kept: Vec<Term> = Vec::new();
        for term in terms {
            let is_same = |own: &Term| own.role == Role::Variable && own.identity == term.identity;
            let Some(position) = kept.iter().position(is_same) else {
                kept.push(term);
                continue;
            };
            kept[position].scale += term.scale;
            kept[position].offset += term.offset;
            if kept[position].scale == 0.0 && kept.remove(position).offset != 0.0 {
                self.lints.push(Lint::new(LintKind::CancelledTerms, node.span));
            }
        }
        match kept[..] {
            [] => Form::Constant(0.0),
            [only] => Form::Term(only),
            _ => Form::Sum(kept, 0.0),
        }
    }
}

fn call(name: &str, operands: Vec<Form>) -> Form {
    let overlooked = match Function::named(name) {
        None => return Form::default(),
        Some(function) if function.is_random() => return Form::default(),
        Some(Function::Min | Function::Max) => operands.iter().position(Form::is_constant),
        Some(Function::Mod | Function::Pow) => {
            operands.get(1).is_some_and(Form::is_constant).then_some(1)
        }
        Some(_) => None,
    };
    operation(name, operands, overlooked, Role::Other)
}

fn leaf(label: impl Hash, role: Role) -> Form {
    let hash = hash_of(label);
    Form::term(Some(Identity { apparent: hash, actual: hash }), role)
}

/// The game leaves the operand at `overlooked` out when it compares terms.
fn operation(label: impl Hash, operands: Vec<Form>, overlooked: Option<usize>, role: Role) -> Form {
    // The game folds this to a number that is not worked out here, so nothing is said about it.
    if operands.iter().all(Form::is_constant) {
        return Form::default();
    }
    Form::term(combine(label, operands.iter().map(Form::identity), overlooked), role)
}

fn combine(
    label: impl Hash,
    operands: impl Iterator<Item = Option<Identity>>,
    overlooked: Option<usize>,
) -> Option<Identity> {
    let label = hash_of(label);
    let mut whole = Identity { apparent: label, actual: label };
    for (position, operand) in operands.enumerate() {
        let operand = operand?;
        if overlooked == Some(position) {
            // Only an operator that commutes overlooks its first operand, so the side is left out.
            whole.actual = whole.actual.wrapping_add(operand.actual);
        } else {
            whole.apparent = hash_of((whole.apparent, operand.apparent));
            whole.actual = whole.actual.wrapping_add(hash_of((whole.apparent, operand.actual)));
        }
    }
    Some(whole)
}

fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The same for 0 and -0.
fn bits(number: f32) -> u32 {
    (number + 0.0).to_bits()
}

impl Term {
    fn looks_like(self, other: Self) -> bool {
        let look = |term: Self| Some((term.identity?.apparent, term.scale, term.offset));
        look(self).is_some() && look(self) == look(other)
    }

    fn scaled(self, factor: f32) -> Self {
        Self { scale: self.scale * factor, offset: self.offset * factor, ..self }
    }

    fn whole_identity(&self) -> Option<Identity> {
        combine((bits(self.scale), bits(self.offset)), [self.identity].into_iter(), None)
    }
}

impl Default for Form {
    /// A term of which nothing is known.
    fn default() -> Self {
        Self::term(None, Role::Other)
    }
}

impl Form {
    fn term(identity: Option<Identity>, role: Role) -> Self {
        Self::Term(Term { identity, role, scale: 1.0, offset: 0.0 })
    }

    fn is_constant(&self) -> bool {
        matches!(self, Self::Constant(_))
    }

    fn is_literal(&self) -> bool {
        matches!(self, Self::Constant(_) | Self::Term(Term { role: Role::String, .. }))
    }

    /// The game joins a chain of the same operator to the one around it, without its scale and
    /// offset. That matters unless they leave false as false and true as true.
    fn loses_arithmetic_under(&self, operator: Op) -> bool {
        matches!(self, Self::Term(term) if term.role == Role::Logic(operator)
            && (term.offset != 0.0 || term.scale == 0.0))
    }

    fn scaled(self, factor: f32) -> Self {
        match self {
            Self::Constant(number) => Self::Constant(number * factor),
            Self::Term(term) => Self::Term(term.scaled(factor)),
            Self::Sum(terms, offset) => {
                Self::Sum(terms.iter().map(|term| term.scaled(factor)).collect(), offset * factor)
            }
        }
    }

    fn shifted(self, constant: f32) -> Self {
        match self {
            Self::Constant(number) => Self::Constant(number + constant),
            Self::Term(term) => Self::Term(Term { offset: term.offset + constant, ..term }),
            Self::Sum(terms, offset) => Self::Sum(terms, offset + constant),
        }
    }

    fn into_terms(self) -> (Vec<Term>, f32) {
        match self {
            Self::Constant(number) => (Vec::new(), number),
            Self::Term(term) => (vec![term], 0.0),
            Self::Sum(terms, offset) => (terms, offset),
        }
    }

    fn identity(&self) -> Option<Identity> {
        match self {
            Self::Constant(number) => combine(bits(*number), std::iter::empty(), None),
            Self::Term(term) => term.whole_identity(),
            Self::Sum(terms, offset) => {
                combine(("sum", bits(*offset)), terms.iter().map(Term::whole_identity), None)
            }
        }
    }
}
