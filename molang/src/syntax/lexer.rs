//! Text to tokens.

use logos::Logos;

use super::{BinaryOperator as Op, List, NodeId, Span};

/// The lexer is given lower-case text.
#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r\n]+")]
// A word-sized tag makes a copy load the same pieces that were stored, which avoids a CPU stall.
#[repr(u32)]
pub(super) enum Lexeme {
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?f?", |lexer| number(lexer.slice()))]
    #[token("true", |_| 1.0)]
    #[token("false", |_| 0.0)]
    Number(f32),
    #[regex("'[^']*'")]
    String,
    #[regex(r"[a-z_][a-z0-9_]*(\.[a-z_][a-z0-9_]*)*")]
    Name,
    #[regex(r"(\.[a-z_][a-z0-9_]*)+")]
    Members,

    #[token("this")]
    This,
    #[token("return")]
    Return,
    #[token("loop")]
    Loop,
    #[token("for_each")]
    ForEach,
    #[token("break")]
    Break,
    #[token("continue")]
    Continue,

    #[token("^", |_| Op::Power)]
    #[token("%", |_| Op::Remainder)]
    #[token("/", |_| Op::Divide)]
    #[token("*", |_| Op::Multiply)]
    #[token("+", |_| Op::Add)]
    #[token("-", |_| Op::Subtract)]
    #[token("<", |_| Op::Less)]
    #[token("<=", |_| Op::LessOrEqual)]
    #[token(">", |_| Op::Greater)]
    #[token(">=", |_| Op::GreaterOrEqual)]
    #[token("==", |_| Op::Equal)]
    #[token("!=", |_| Op::NotEqual)]
    #[token("&&", |_| Op::And)]
    #[token("||", |_| Op::Or)]
    Operator(Op),
    #[token("?", |_| LooseOperator::Then)]
    #[token(":", |_| LooseOperator::Else)]
    #[token("??", |_| LooseOperator::Coalesce)]
    #[token("=", |_| LooseOperator::Assign)]
    LooseOperator(LooseOperator),
    #[token("!")]
    Not,
    #[token("->")]
    Arrow,
    #[token(",")]
    Comma,
    #[token(";")]
    Semicolon,

    #[token("(", |_| Bracket::Round)]
    #[token("[", |_| Bracket::Square)]
    #[token("{", |_| Bracket::Curly)]
    Open(Bracket),
    #[token(")", |_| Bracket::Round)]
    #[token("]", |_| Bracket::Square)]
    #[token("}", |_| Bracket::Curly)]
    Close(Bracket),

    // The parser puts these in the place of brackets whose inside it has read.
    Parenthesised(List),
    Index(NodeId),
    Braced(NodeId),
}

/// The loosest operators, which join the clauses of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LooseOperator {
    Then,
    Else,
    Coalesce,
    Assign,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bracket {
    Round,
    Square,
    Curly,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Token {
    pub lexeme: Lexeme,
    pub span: Span,
}

fn number(text: &str) -> Option<f32> {
    text.strip_suffix('f').unwrap_or(text).parse().ok()
}

impl Lexeme {
    pub fn ends_value(self) -> bool {
        use Lexeme::*;
        matches!(self, Number(_) | String | Name | Members | This | Break | Continue)
            || matches!(self, Parenthesised(_) | Index(_) | Braced(_))
    }

    pub fn starts_value(self) -> bool {
        use Lexeme::*;
        matches!(self, Number(_) | String | Name | This | Break | Continue | Return | Not)
            || matches!(self, Loop | ForEach | Parenthesised(_) | Braced(_))
    }
}

/// Advice for a character that other languages have and Molang does not.
pub(super) fn advice(character: char) -> Option<&'static str> {
    Some(match character {
        '%' => "write `math.mod(a, b)`",
        '^' => "write `math.pow(a, b)`",
        '&' => "write `&&`",
        '|' => "write `||`",
        '"' | '`' | '‘' | '’' | '“' | '”' => "strings take plain single quotes: 'text'",
        '\'' => "this string is never closed",
        '.' => "a name goes on after its dot, with a letter or `_`",
        '−' | '–' | '—' => "write a plain `-`",
        '\u{a0}' => "this is a no-break space; write a plain one",
        _ => return None,
    })
}
