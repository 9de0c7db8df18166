//! Equality of trees.

use std::hash::{Hash, Hasher};
use std::mem::{Discriminant, discriminant};

use super::{BinaryOperator, Expression, Kind, Namespace, UnaryOperator};

/// What a node holds beside its children, apart from how it was spelt.
#[derive(PartialEq, Eq, Hash)]
enum Detail<'a> {
    None,
    Bits(u32),
    Text(&'a str),
    Name(Namespace, &'a str),
    Unary(UnaryOperator),
    Binary(BinaryOperator),
    ClosedStatements(usize),
}

impl Expression {
    /// Each node before its children, with their count, which is enough to rebuild the tree.
    fn outline(&self) -> impl Iterator<Item = (Discriminant<Kind>, Detail<'_>, usize)> {
        let mut unseen = vec![self.root];
        std::iter::from_fn(move || {
            let kind = self[unseen.pop()?].kind;
            let before = unseen.len();
            kind.for_each_child(&self.nodes, |child| unseen.push(child));
            let detail = match kind {
                Kind::Number(number) => Detail::Bits(number.to_bits()),
                Kind::String(span) => Detail::Text(&self.text()[span.range()]),
                Kind::Member(_, path) => Detail::Text(self.lower_case(path)),
                Kind::Name(name) | Kind::Call(name, _) | Kind::Element(name, _) => {
                    Detail::Name(name.namespace, self.path(name))
                }
                Kind::Unary(operator, _) => Detail::Unary(operator),
                Kind::Binary(operator, ..) => Detail::Binary(operator),
                Kind::Block(closed, _) => Detail::ClosedStatements(closed.len()),
                _ => Detail::None,
            };
            Some((discriminant(&kind), detail, unseen.len() - before))
        })
    }
}

/// Two expressions are equal when their trees are. Spacing, parentheses and the spelling of names
/// and numbers do not count, and nor do the version and dialect. The case of a string does.
impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        let (own, other) = (self.as_parsed(), other.as_parsed());
        own.outline().eq(other.outline())
    }
}

impl Eq for Expression {}

impl Hash for Expression {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_parsed().outline().for_each(|node| node.hash(hasher));
    }
}
