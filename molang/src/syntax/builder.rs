//! Makes the nodes that the grammar asks for.

use std::cell::{OnceCell, RefCell};

use super::chain::Chain;
use super::language::Language;
use super::lexer::{LooseOperator, Token};
use super::{
    BinaryOperator, Expression, Kind, Lint, LintKind, List, MAX_DEPTH, Name, Namespace, Node,
    NodeId, Span,
};
use crate::dialect::Dialect;
use crate::error::{Error, ErrorKind, nearest, quoted};

/// The grammar's closures share it, so its fields are cells. The first error is kept, and parsing runs on
/// to the end of the bracket.
pub(super) struct Builder<'a> {
    pub language: &'a Language,
    pub text: &'a str,
    pub lower_case: &'a str,
    /// The pending operators of the arithmetic being read. The grammar does not recurse, so only
    /// one such run is open at a time.
    chain: RefCell<Chain>,
    /// All but the first clause of the statement being read.
    pub clauses: RefCell<Vec<Joined>>,
    nodes: RefCell<Vec<Node>>,
    lints: RefCell<Vec<Lint>>,
    error: OnceCell<Error>,
}

/// The part of a statement between two loose operators.
#[derive(Clone, Copy)]
pub(super) struct Clause {
    pub returned: Option<Span>,
    pub value: NodeId,
}

/// A clause, with the loose operator before it.
pub(super) type Joined = ((LooseOperator, Span), Clause);

/// A list that is still growing.
#[derive(Clone, Copy, Default)]
pub(super) struct OpenList {
    pub list: List,
    last: NodeId,
}

/// The statements read so far, the last of which has met no `;` yet.
#[derive(Clone, Copy, Default)]
pub(super) struct Statements {
    closed: OpenList,
    last: Option<NodeId>,
    semicolon: Option<Span>,
}

impl Statements {
    pub fn new(first: Option<NodeId>) -> Self {
        Self { last: first, ..Self::default() }
    }

    pub fn is_blank(self) -> bool {
        self.last.is_none() && self.semicolon.is_none()
    }
}

impl<'a> Builder<'a> {
    pub fn new(language: &'a Language, text: &'a str, lower_case: &'a str) -> Self {
        let nodes = RefCell::new(Vec::with_capacity(text.len() / 6 + 2));
        Self {
            language,
            text,
            lower_case,
            chain: RefCell::new(Chain::new(language.version, language.dialect)),
            clauses: RefCell::default(),
            nodes,
            lints: RefCell::default(),
            error: OnceCell::new(),
        }
    }

    pub fn finish(self, root: NodeId) -> impl FnOnce(String) -> Expression + use<> {
        let mut nodes = self.nodes.into_inner();
        let lints = self.lints.into_inner();
        if nodes.capacity() > 2 * nodes.len() + 8 {
            nodes.shrink_to_fit();
        }
        let language = self.language.clone();
        move |texts| Expression {
            texts: texts.into(),
            nodes,
            root,
            lints: lints.into(),
            language,
            origin: None,
            is_from_number: false,
            has_statements: false,
            has_members: false,
        }
    }

    pub fn error(&self, kind: ErrorKind, message: impl Into<String>, span: Span) -> Error {
        Error::new(kind, message, self.text, span)
    }

    #[cold]
    pub fn fail(&self, error: impl FnOnce() -> Error) {
        self.error.get_or_init(error);
    }

    #[inline]
    pub fn check(&self) -> Result<(), Error> {
        self.error.get().cloned().map_or(Ok(()), Err)
    }

    pub fn lint(&self, kind: LintKind, span: Span) {
        self.lints.borrow_mut().push(Lint::new(kind, span));
    }

    #[inline]
    pub fn get(&self, id: NodeId) -> Node {
        self.nodes.borrow()[id.index()]
    }

    pub fn node(&self, kind: Kind, span: Span) -> NodeId {
        let mut nodes = self.nodes.borrow_mut();
        let mut depth = 0;
        kind.for_each_child(&nodes, |child| depth = depth.max(nodes[child.index()].depth));
        if usize::from(depth) == MAX_DEPTH {
            let message = format!("the expression is more than {MAX_DEPTH} operations deep");
            let hint = Some("keep a part of it in a `temp.` name");
            self.fail(|| self.error(ErrorKind::Limit, message, span).with_hint(hint));
        }
        let depth = depth.saturating_add(1);
        let next = NodeId::default();
        nodes.push(Node { kind, span, next, depth, parentheses: 0 });
        NodeId(nodes.len() as u32 - 1)
    }

    /// A node that reaches from the start of `first` to the end of `last`.
    #[inline]
    pub fn spanning(&self, kind: Kind, first: NodeId, last: NodeId) -> NodeId {
        self.node(kind, self.get(first).span.to(self.get(last).span))
    }

    /// Adds an operand, and the operator after it, to the arithmetic being read.
    #[inline]
    pub fn extend_chain(&self, operand: NodeId, operator: BinaryOperator) {
        let join = |operator, left, right| self.binary(operator, left, right);
        self.chain.borrow_mut().push(operand, operator, join);
    }

    #[inline]
    pub fn finish_chain(&self, last: NodeId) -> NodeId {
        self.chain
            .borrow_mut()
            .finish(last, |operator, left, right| self.binary(operator, left, right))
    }

    #[inline]
    fn binary(&self, operator: BinaryOperator, left: NodeId, right: NodeId) -> NodeId {
        self.spanning(Kind::Binary(operator, left, right), left, right)
    }

    pub fn append(&self, mut open: OpenList, item: NodeId) -> OpenList {
        if open.list.is_empty() {
            open.list.first = item;
        } else {
            self.nodes.borrow_mut()[open.last.index()].next = item;
        }
        open.list.len += 1;
        open.last = item;
        open
    }

    pub fn after_semicolon(
        &self,
        so_far: Statements,
        at: Span,
        next: Option<NodeId>,
    ) -> Statements {
        if so_far.is_blank() {
            self.lint(LintKind::LeadingSemicolon, at);
        }
        let closed = so_far.last.map_or(so_far.closed, |last| self.append(so_far.closed, last));
        Statements { closed, last: next, semicolon: Some(at) }
    }

    pub fn block(&self, statements: Statements, span: Span) -> NodeId {
        self.node(Kind::Block(statements.closed.list, statements.last), span)
    }

    /// The node for statements without braces. A lone statement gets no block around it.
    #[inline]
    pub fn bare_block(&self, statements: Statements) -> NodeId {
        let Some(semicolon) = statements.semicolon else {
            return statements.last.unwrap_or_else(|| self.block(statements, Span::default()));
        };
        let list = statements.closed.list;
        let end = statements.last.map_or(semicolon, |last| self.get(last).span);
        let start = if list.is_empty() { semicolon } else { self.get(list.first).span };
        // A reopened statement lies before the `;`.
        self.block(statements, Span { start: start.start.min(end.start), ..end })
    }

    /// Reads `a; b;` as `a; b`, for the dialect in which the last statement is the value.
    pub fn reopen(&self, mut statements: Statements) -> Statements {
        if statements.last.is_none() && !statements.closed.list.is_empty() {
            statements.last = Some(statements.closed.last);
            statements.closed.list.len -= 1;
        }
        statements
    }

    pub fn parentheses(&self, inside: List, span: Span) -> NodeId {
        if inside.len() != 1 {
            let (message, hint) = match inside.len() {
                0 => ("these parentheses are empty", None),
                _ => ("a comma stands outside a call", Some("a decimal number takes a point: 1.5")),
            };
            self.fail(|| self.error(ErrorKind::Syntax, message, span).with_hint(hint));
            return self.node(Kind::Number(0.0), span);
        }
        let node = &mut self.nodes.borrow_mut()[inside.first.index()];
        (node.span, node.parentheses) = (span, node.parentheses + 1);
        inside.first
    }

    /// `loop(..)` or `for_each(..)`, which `make` builds from exactly `COUNT` arguments.
    pub fn keyword_call<const COUNT: usize>(
        &self,
        usage: &str,
        (arguments, span): (List, Span),
        make: impl FnOnce([NodeId; COUNT]) -> Kind,
    ) -> NodeId {
        if arguments.len() != COUNT {
            let message = format!("`{usage}` takes {COUNT} arguments, not {}", arguments.len());
            self.fail(|| self.error(ErrorKind::Arguments, message, span));
            return self.node(Kind::Number(0.0), span);
        }
        let mut items = [NodeId::default(); COUNT];
        items.iter_mut().zip(arguments.walk(&self.nodes.borrow())).for_each(|(a, b)| *a = b);
        self.node(make(items), span)
    }

    pub fn name(&self, Token { span, .. }: Token) -> Name {
        let text = &self.lower_case[span.range()];
        let dot = text.bytes().position(|byte| byte == b'.');
        let word = &text[..dot.unwrap_or(text.len())];
        let namespace = Namespace::built_in(word)
            .or_else(|| self.language.namespaces().any(|n| n == word).then_some(Namespace::Host));
        match (namespace, dot) {
            (Some(namespace @ (Namespace::Resource | Namespace::Host)), Some(_)) => {
                Name { namespace, prefix_len: 0, path: span }
            }
            (Some(namespace), Some(dot)) => {
                let path = Span { start: span.start + dot as u32 + 1, ..span };
                Name { namespace, prefix_len: dot as u8 + 1, path }
            }
            // GeckoLib sets this variable itself.
            (_, None) if self.language.dialect == Dialect::GeckoLib && text == "pi" => {
                Name { namespace: Namespace::Math, prefix_len: 0, path: span }
            }
            (_, None) if self.language.dialect == Dialect::GeckoLib => {
                self.lint(LintKind::BareWord, span);
                Name { namespace: Namespace::Variable, prefix_len: 0, path: span }
            }
            _ => {
                self.fail(|| self.unknown_name(text, namespace.is_some(), span));
                Name { namespace: Namespace::Query, prefix_len: 0, path: span }
            }
        }
    }

    #[cold]
    fn unknown_name(&self, text: &str, is_namespace: bool, span: Span) -> Error {
        const KEYWORDS: [&str; 8] =
            ["true", "false", "this", "return", "loop", "for_each", "break", "continue"];
        let suggest = |name: &str| format!("did you mean {}?", quoted(name));
        let written = quoted(&self.text[span.range()]);
        let (message, hint) = match text.split_once('.') {
            None if is_namespace => (format!("{written} needs a dot and a name after it"), None),
            None => {
                let function = crate::math::Function::named(text).map(|_| format!("math.{text}"));
                let hint = match function.as_deref().or_else(|| nearest(text, KEYWORDS)) {
                    Some(name) => suggest(name),
                    None => {
                        "a name starts with its namespace, such as `query.` or `variable.`".into()
                    }
                };
                (format!("unknown word {written}"), Some(hint))
            }
            Some((word, rest)) => {
                let known = Namespace::WORDS.into_iter().chain(self.language.namespaces());
                let prefixed = known.clone().find(|name| name.starts_with(word));
                let hint = match nearest(word, known).or(prefixed) {
                    // Mojang's keyframe example still has the queries' old namespace.
                    _ if word == "global" => suggest(&format!("query.{rest}")),
                    Some(namespace) => suggest(&format!("{namespace}.{rest}")),
                    None => "if a mod adds this namespace, the host must declare it".into(),
                };
                (format!("unknown namespace {} in {written}", quoted(word)), Some(hint))
            }
        };
        self.error(ErrorKind::UnknownName, message, span).with_hint(hint)
    }
}
