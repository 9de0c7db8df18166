//! An expression for people to read: as it was given, and as a tree.

use std::fmt;

use super::tree::{Expression, Kind};
use crate::error::quoted;

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.text())
    }
}

impl fmt::Debug for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !f.alternate() {
            return f.debug_tuple("Expression").field(&self.text()).finish();
        }
        let mut unseen = vec![(self.root(), 0)];
        while let Some((id, indent)) = unseen.pop() {
            let line_break = if id == self.root() { "" } else { "\n" };
            let text = quoted(&self.text()[self[id].span().range()]);
            write!(f, "{line_break}{:indent$}{} {text}", "", label(self[id].kind()))?;
            let first = unseen.len();
            unseen.extend(self.children(id).map(|child| (child, indent + 2)));
            unseen[first..].reverse();
        }
        Ok(())
    }
}

fn label(kind: Kind) -> String {
    match kind {
        Kind::Unary(operator, _) => format!("{operator:?}"),
        Kind::Binary(operator, ..) => format!("{operator:?}"),
        _ => format!("{kind:?}").chars().take_while(char::is_ascii_alphabetic).collect(),
    }
}
