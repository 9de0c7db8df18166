//! The grammar of one level of brackets. Those within it have already become single tokens, so
//! nothing here recurses, however deep the text.

use chumsky::error::Error as ParseError;
use chumsky::prelude::*;
use chumsky::primitive::select;

use super::builder::{Builder, Clause, OpenList, Statements};
use super::clauses;
use super::lexer::{Lexeme, Token};
use super::{BinaryOperator as Op, Kind, List, NodeId, Span, UnaryOperator};

pub(super) type Tokens<'a> = &'a [Token];

/// A parser over tokens, for either error type: the empty one is faster, the other has a place.
pub(super) trait Rule<'a, O, E: ParseError<'a, Tokens<'a>> + 'a>:
    Parser<'a, Tokens<'a>, O, extra::Err<E>> + Copy
{
}

impl<'a, O, E: ParseError<'a, Tokens<'a>> + 'a, P> Rule<'a, O, E> for P where
    P: Parser<'a, Tokens<'a>, O, extra::Err<E>> + Copy
{
}

/// Matches one token. The arms see its lexeme, and its span under the name given.
macro_rules! token {
    (|$span:pat_param| $($lexeme:pat $(if $guard:expr)? => $output:expr),+ $(,)?) => {
        select(move |Token { lexeme, span: $span }, _| match lexeme {
            $($lexeme $(if $guard)? => Some($output),)+
            _ => None,
        })
    };
}

/// What stands between round brackets: statement lists, separated by commas.
pub(super) fn arguments<'a, E>(tree: &'a Builder<'a>) -> impl Rule<'a, List, E>
where
    E: ParseError<'a, Tokens<'a>> + 'a,
{
    let argument =
        statements(tree).filter(|list| !list.is_blank()).map(|list| tree.bare_block(list));
    let comma = token!(|_| Lexeme::Comma => ());
    argument
        .map(|first| tree.append(OpenList::default(), first))
        .foldl(comma.ignore_then(argument).repeated(), |open, next| tree.append(open, next))
        .map(|open| open.list)
}

pub(super) fn statements<'a, E>(tree: &'a Builder<'a>) -> impl Rule<'a, Statements, E>
where
    E: ParseError<'a, Tokens<'a>> + 'a,
{
    let statement = statement(tree).or_not();
    let semicolon = token!(|at| Lexeme::Semicolon => at);
    statement
        .map(Statements::new)
        .foldl(semicolon.then(statement).repeated(), |so_far, (at, next)| {
            tree.after_semicolon(so_far, at, next)
        })
}

/// Clauses joined by `?`, `:`, `??` and `=`. How those group is left to [`clauses::join`].
fn statement<'a, E>(tree: &'a Builder<'a>) -> impl Rule<'a, NodeId, E>
where
    E: ParseError<'a, Tokens<'a>> + 'a,
{
    let clause = token!(|at| Lexeme::Return => at)
        .or_not()
        .then(arithmetic(tree))
        .map(|(returned, value)| Clause { returned, value });
    let loose_operator = token!(|at| Lexeme::LooseOperator(loose_operator) => (loose_operator, at));
    let keep = |first, next| {
        tree.clauses.borrow_mut().push(next);
        first
    };
    clause.foldl(loose_operator.then(clause).repeated(), keep).map(|first| {
        let mut rest = tree.clauses.borrow_mut();
        let statement = clauses::join(tree, first, &rest);
        rest.clear();
        statement
    })
}

fn arithmetic<'a, E>(tree: &'a Builder<'a>) -> impl Rule<'a, NodeId, E>
where
    E: ParseError<'a, Tokens<'a>> + 'a,
{
    let operator = token!(|_| Lexeme::Operator(operator) => operator);
    operand(tree)
        .foldl(operator.then(operand(tree)).repeated(), |left, (operator, right)| {
            tree.extend_chain(left, operator);
            right
        })
        .map(|last| tree.finish_chain(last))
}

fn operand<'a, E>(tree: &'a Builder<'a>) -> impl Rule<'a, NodeId, E>
where
    E: ParseError<'a, Tokens<'a>> + 'a,
{
    let prefix = token!(|at|
        Lexeme::Not => (UnaryOperator::Not, at),
        Lexeme::Operator(Op::Subtract) => (UnaryOperator::Negate, at),
        Lexeme::Operator(Op::Add) => (UnaryOperator::Plus, at),
    );
    let arrow = token!(|_| Lexeme::Arrow => ()).ignore_then(atom(tree));
    let target = atom(tree).foldl(arrow.repeated(), |a, b| tree.spanning(Kind::Arrow(a, b), a, b));
    prefix.repeated().foldr(target, |(operator, at): (_, Span), operand| {
        tree.node(Kind::Unary(operator, operand), at.to(tree.get(operand).span))
    })
}

fn atom<'a, E>(tree: &'a Builder<'a>) -> impl Rule<'a, NodeId, E>
where
    E: ParseError<'a, Tokens<'a>> + 'a,
{
    let single = token!(|at|
        Lexeme::Number(number) => tree.node(Kind::Number(number), at),
        Lexeme::String => tree.node(Kind::String(Span { start: at.start + 1, end: at.end - 1 }), at),
        Lexeme::This => tree.node(Kind::This, at),
        Lexeme::Break => tree.node(Kind::Break, at),
        Lexeme::Continue => tree.node(Kind::Continue, at),
        Lexeme::Parenthesised(inside) => tree.parentheses(inside, at),
        Lexeme::Braced(block) => block,
    );

    let suffix =
        any().filter(|t: &Token| matches!(t.lexeme, Lexeme::Parenthesised(_) | Lexeme::Index(_)));
    let members = token!(|at| Lexeme::Members => Span { start: at.start + 1, ..at });
    let named = any()
        .filter(|token: &Token| token.lexeme == Lexeme::Name)
        .then(suffix.then(members.or_not()).or_not())
        .map(|(token, suffix)| {
            let name = tree.name(token);
            let Some((brackets, members)) = suffix else {
                return tree.node(Kind::Name(name), token.span);
            };
            let kind = match brackets.lexeme {
                Lexeme::Parenthesised(arguments) => Kind::Call(name, arguments),
                Lexeme::Index(index) => Kind::Element(name, index),
                _ => Kind::Name(name),
            };
            let node = tree.node(kind, token.span.to(brackets.span));
            members.map_or(node, |path| tree.node(Kind::Member(node, path), token.span.to(path)))
        });

    let keyword = any().filter(|t: &Token| matches!(t.lexeme, Lexeme::Loop | Lexeme::ForEach));
    let repetition = keyword.then(token!(|at| Lexeme::Parenthesised(list) => (list, at))).map(
        |(keyword, (list, at))| {
            let call = (list, keyword.span.to(at));
            if keyword.lexeme == Lexeme::Loop {
                tree.keyword_call("loop(count, body)", call, |[n, body]| Kind::Loop(n, body))
            } else {
                let make = |[name, array, body]: [_; 3]| Kind::ForEach(name, array, body);
                tree.keyword_call("for_each(variable, array, body)", call, make)
            }
        },
    );

    choice((single, named, repetition))
}
