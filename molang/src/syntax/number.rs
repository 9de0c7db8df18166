//! The expression that is just a number.

use std::borrow::Cow;

use super::language::Language;
use super::{Expression, Kind, Node, NodeId, Span, parse};

impl From<f32> for Expression {
    /// The expression that is just this number, for where a file may hold either.
    fn from(number: f32) -> Self {
        let text = match number {
            f32::INFINITY => "1e39".into(),
            f32::NEG_INFINITY => "-1e39".into(),
            _ if number.is_nan() => "math.sqrt(-1)".into(),
            _ => number.to_string(),
        };
        let kind = Kind::Number(number);
        let span = Span::new(0..text.len());
        let root = NodeId(0);
        Self {
            texts: text.repeat(2).into(),
            nodes: vec![Node { kind, span, next: root, depth: 1, parentheses: 0 }],
            root,
            lints: Box::default(),
            language: Language::default(),
            origin: None,
            is_from_number: true,
            has_statements: false,
            has_members: false,
        }
    }
}

impl Expression {
    /// The tree that its text parses to. That differs only for one made from a number that no
    /// literal spells, such as -1.
    pub(super) fn as_parsed(&self) -> Cow<'_, Self> {
        match self[self.root].kind {
            Kind::Number(number) if number.is_sign_negative() || number.is_nan() => {
                parse(&self.language, self.text()).map_or(Cow::Borrowed(self), Cow::Owned)
            }
            _ => Cow::Borrowed(self),
        }
    }
}
