//! Text to tree. Brackets are read from the inside out, each as it closes.

use std::str::FromStr;

use chumsky::Parser as _;
use chumsky::error::{Cheap, EmptyErr};
use logos::Logos;

use super::builder::{Builder, Statements};
use super::language::Language;
use super::lexer::{Bracket, Lexeme, Token, advice};
use super::{
    BinaryOperator, Expression, List, MAX_DEPTH, MAX_LENGTH, NodeId, Span, check, grammar,
};
use crate::dialect::Dialect;
use crate::error::{Error, ErrorKind, quoted};

impl FromStr for Expression {
    type Err = Error;

    /// Reads the plain language, at the newest version.
    fn from_str(text: &str) -> Result<Self, Error> {
        parse(&Language::default(), text)
    }
}

pub(crate) fn parse(language: &Language, text: &str) -> Result<Expression, Error> {
    if text.len() > MAX_LENGTH {
        let message = format!("the text is longer than {} KB", MAX_LENGTH / 1024);
        let start = &text[..text.floor_char_boundary(64)];
        return Err(Error::new(ErrorKind::Limit, message, start, Span::new(0..start.len())));
    }
    let mut texts = String::with_capacity(2 * text.len()) + text + text;
    texts[text.len()..].make_ascii_lowercase();
    let tree = Builder::new(language, text, &texts[text.len()..]);
    let root = read(&tree)?;
    let mut expression = tree.finish(root)(texts);
    check::check(&mut expression, language)?;
    Ok(expression)
}

fn read(tree: &Builder<'_>) -> Result<NodeId, Error> {
    let mut tokens = Vec::with_capacity(tree.text.len().min(48));
    let mut depth = 0;
    for (lexeme, range) in Lexeme::lexer(tree.lower_case).spanned() {
        let span = Span::new(range);
        let token = match lexeme.map_err(|()| stray_character(tree, span))? {
            Lexeme::Close(bracket) => {
                let group = close(tree, &mut tokens, bracket, span)?;
                depth -= 1;
                group
            }
            Lexeme::Open(_) if depth == MAX_DEPTH => {
                let message = format!("brackets are nested more than {MAX_DEPTH} deep");
                return Err(tree.error(ErrorKind::Limit, message, span));
            }
            Lexeme::Operator(BinaryOperator::Power | BinaryOperator::Remainder)
                if tree.language.dialect != Dialect::GeckoLib =>
            {
                return Err(stray_character(tree, span));
            }
            lexeme => {
                depth += usize::from(matches!(lexeme, Lexeme::Open(_)));
                Token { lexeme, span }
            }
        };
        tokens.push(token);
    }
    if depth > 0
        && let Some(open) = last_open(&tokens)
    {
        return Err(about(tree, tokens[open].span, "is never closed"));
    }
    let mut all = statements(tree, &tokens, Span::new(tree.text.len()..tree.text.len()))?;
    if tree.language.dialect.yields_last_statement() {
        all = tree.reopen(all);
    }
    let root = tree.bare_block(all);
    tree.check().map(|()| root)
}

fn last_open(tokens: &[Token]) -> Option<usize> {
    tokens.iter().rposition(|token| matches!(token.lexeme, Lexeme::Open(_)))
}

/// Takes the innermost open bracket and all after it off `tokens`, and gives them as one.
fn close(
    tree: &Builder<'_>,
    tokens: &mut Vec<Token>,
    bracket: Bracket,
    end: Span,
) -> Result<Token, Error> {
    let open = last_open(tokens).filter(|&open| tokens[open].lexeme == Lexeme::Open(bracket));
    let open = open.ok_or_else(|| about(tree, end, "has no opening bracket to match"))?;
    let inside = &tokens[open + 1..];
    let span = tokens[open].span.to(end);
    let lexeme = match bracket {
        Bracket::Round if inside.is_empty() => Lexeme::Parenthesised(List::default()),
        Bracket::Round => Lexeme::Parenthesised(arguments(tree, inside, end)?),
        Bracket::Square if inside.is_empty() => return Err(about(tree, span, "holds no index")),
        Bracket::Square => Lexeme::Index(tree.bare_block(statements(tree, inside, end)?)),
        Bracket::Curly => Lexeme::Braced(tree.block(statements(tree, inside, end)?, span)),
    };
    tree.check()?;
    tokens.truncate(open);
    Ok(Token { lexeme, span })
}

fn statements(tree: &Builder<'_>, tokens: &[Token], end: Span) -> Result<Statements, Error> {
    grammar::statements::<EmptyErr>(tree).parse(tokens).into_output().ok_or_else(|| {
        let errors = grammar::statements::<Cheap>(tree).check(tokens).into_errors();
        unexpected(tree, tokens, &errors, end)
    })
}

fn arguments(tree: &Builder<'_>, tokens: &[Token], end: Span) -> Result<List, Error> {
    grammar::arguments::<EmptyErr>(tree).parse(tokens).into_output().ok_or_else(|| {
        let errors = grammar::arguments::<Cheap>(tree).check(tokens).into_errors();
        unexpected(tree, tokens, &errors, end)
    })
}

/// Says what is missing, going by the tokens on either side of the place where parsing stopped.
#[cold]
fn unexpected(tree: &Builder<'_>, tokens: &[Token], errors: &[Cheap], end: Span) -> Error {
    use Lexeme::{ForEach, Loop, LooseOperator, Operator};
    if let Err(earlier) = tree.check() {
        return earlier;
    }
    let stop = errors.first().map_or(0, |error| error.span().start).min(tokens.len());
    let (before, found) = (tokens[..stop].last(), tokens.get(stop));
    let place = found.map_or(end, |token| token.span);
    let quote = |token: &Token| quoted(&tree.text[token.span.range()]);
    let message = match (before, found) {
        (Some(before), _) if matches!(before.lexeme, Loop | ForEach) => {
            format!("expected `(` after {}", quote(before))
        }
        (Some(before), _) if !before.lexeme.ends_value() && before.lexeme != Lexeme::Semicolon => {
            format!("expected a value after {}", quote(before))
        }
        (Some(before), Some(found))
            if before.lexeme.ends_value() && found.lexeme.starts_value() =>
        {
            format!("expected an operator or `;` before {}", quote(found))
        }
        (_, Some(found)) => format!("unexpected {}", quote(found)),
        (_, None) => "the expression ends too soon".into(),
    };
    let hint = match (before.map(|t| t.lexeme), found.map(|t| t.lexeme)) {
        (Some(Operator(BinaryOperator::Divide)), Some(Operator(_))) => {
            Some("Molang has no comments")
        }
        (Some(Operator(_)), Some(LooseOperator(super::lexer::LooseOperator::Assign))) => {
            Some("there is no compound assignment: write `v.a = v.a + 1`")
        }
        (Some(Lexeme::Number(_)), Some(Lexeme::Comma)) => {
            Some("a decimal number takes a point: 1.5")
        }
        _ => None,
    };
    tree.error(ErrorKind::Syntax, message, place).with_hint(hint)
}

#[cold]
fn stray_character(tree: &Builder<'_>, span: Span) -> Error {
    let start = tree.text.floor_char_boundary(span.range().start);
    let character = tree.text[start..].chars().next().unwrap_or_default();
    let span = Span::new(start..(start + character.len_utf8()).min(tree.text.len()));
    let message = format!("unexpected character {}", quoted(&tree.text[span.range()]));
    tree.error(ErrorKind::Syntax, message, span).with_hint(advice(character))
}

#[cold]
fn about(tree: &Builder<'_>, span: Span, complaint: &str) -> Error {
    let message = format!("{} {complaint}", quoted(&tree.text[span.range()]));
    tree.error(ErrorKind::Syntax, message, span)
}
