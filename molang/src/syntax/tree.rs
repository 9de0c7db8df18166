//! The tree is one flat list, so neither dropping nor scanning it recurses.

use std::ops::Index;

use super::language::Language;
use super::lint::Lint;
use crate::math::Function;
use crate::span::Span;
use crate::{Dialect, EngineVersion};

/// A parsed and checked text, ready for a [`Compiler`](crate::Compiler). Index it by [`NodeId`].
///
/// `{}` gives the text as it came, and [`print`](Self::print) tidies or minifies it. `{:#?}` prints
/// the tree, for people to read.
///
/// # Panics
/// As a slice does with an index out of range, it may panic when given a [`NodeId`] or a [`List`] of
/// another expression.
#[derive(Clone)]
pub struct Expression {
    /// The text, then the same in lower case: names are read from the second half.
    pub(super) texts: Box<str>,
    pub(super) nodes: Vec<Node>,
    pub(super) root: NodeId,
    pub(super) lints: Box<[Lint]>,
    pub(super) language: Language,
    /// `None` unless it was read from a file's number, Boolean or list.
    pub(super) origin: Option<Box<Origin>>,
    #[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only `serde` reads it"))]
    pub(super) is_from_number: bool,
    /// Whether it assigns, returns or jumps anywhere.
    pub(super) has_statements: bool,
    /// Whether some name may go on to a struct member.
    pub(super) has_members: bool,
}

/// The forms other than a string in which a file holds an expression.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "serde"), expect(dead_code, reason = "only `serde` reads these forms"))]
pub(super) enum Origin {
    Boolean(bool),
    Integer(i64),
    Float(f64),
    /// Where each item of the list lies in the text.
    List(Box<[Span]>),
}

/// A node of one [`Expression`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct NodeId(pub(super) u32);

/// Arguments or statements. [`Expression::items`] walks them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct List {
    pub(super) first: NodeId,
    pub(super) len: u32,
}

/// One construct and its place.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub(super) kind: Kind,
    pub(super) span: Span,
    /// The following item, in a list.
    pub(super) next: NodeId,
    pub(super) depth: u16,
    /// How many pairs stand around it.
    pub(super) parentheses: u16,
}

/// What a [`Node`] is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// A number, `true` or `false`.
    Number(f32),
    /// A string: the span of what lies between its quotes.
    String(Span),
    /// `this`.
    This,
    /// A name with no argument list.
    Name(Name),
    /// A query or `math.` function, and its arguments.
    Call(Name, List),
    /// `call().a.b`: the call, and the span of `a.b`.
    Member(NodeId, Span),
    /// `array.name[index]`.
    Element(Name, NodeId),
    /// `entity->name`.
    Arrow(NodeId, NodeId),
    /// A prefix operator and its operand.
    Unary(UnaryOperator, NodeId),
    /// An operator and its left and right operands.
    Binary(BinaryOperator, NodeId, NodeId),
    /// `condition ? then : otherwise`, whose last part is optional.
    Conditional(NodeId, NodeId, Option<NodeId>),
    /// `value ?? fallback`.
    Coalesce(NodeId, NodeId),
    /// `target = value`.
    Assign(NodeId, NodeId),
    /// `return value`.
    Return(NodeId),
    /// `loop(count, body)`.
    Loop(NodeId, NodeId),
    /// `for_each(variable, array, body)`.
    ForEach(NodeId, NodeId, NodeId),
    /// `break`.
    Break,
    /// `continue`.
    Continue,
    /// The statements that end in `;`, and a last one that does not.
    Block(List, Option<NodeId>),
}

/// A dotted name. [`Expression::path`] gives its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Name {
    pub(super) namespace: Namespace,
    /// The bytes of the namespace that stand before the path.
    pub(super) prefix_len: u8,
    pub(super) path: Span,
}

/// The first segment of a [`Name`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Namespace {
    /// `query.` or `q.`
    Query,
    /// `variable.` or `v.`
    Variable,
    /// `temp.` or `t.`
    Temp,
    /// `context.` or `c.`
    Context,
    /// `math.`
    Math,
    /// `array.`
    Array,
    /// `geometry.`, `texture.` or `material.`
    Resource,
    /// One that the host declared. Its names act as queries.
    Host,
}

/// A prefix operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum UnaryOperator {
    /// `!`
    Not,
    /// `-`
    Negate,
    /// `+`
    Plus,
}

/// An infix operator on values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BinaryOperator {
    /// `/`
    Divide,
    /// `*`
    Multiply,
    /// `+`
    Add,
    /// `-`
    Subtract,
    /// `<`
    Less,
    /// `<=`
    LessOrEqual,
    /// `>`
    Greater,
    /// `>=`
    GreaterOrEqual,
    /// `==`
    Equal,
    /// `!=`
    NotEqual,
    /// `&&`
    And,
    /// `||`
    Or,
    /// `^`, in [`Dialect::GeckoLib`].
    Power,
    /// `%`, in [`Dialect::GeckoLib`].
    Remainder,
}

impl Expression {
    /// The text as it was given.
    pub fn text(&self) -> &str {
        &self.texts[..self.texts.len() / 2]
    }

    /// A piece of the text in lower case, as names are compared.
    pub fn lower_case(&self, span: Span) -> &str {
        self.texts[self.texts.len() / 2..].get(span.range()).unwrap_or_default()
    }

    /// A name in lower case and without its namespace: `pos.x` for `V.Pos.x`. Resources and the
    /// host's namespaces keep theirs: `texture.red`, `ysm.head_yaw`.
    pub fn path(&self, name: Name) -> &str {
        self.lower_case(name.path)
    }

    /// The node that holds all others.
    pub fn root(&self) -> NodeId {
        self.root
    }

    /// Every node, children before their parents.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = &Node> + Clone {
        self.nodes.iter()
    }

    /// The id of every node, in the order of [`nodes`](Self::nodes).
    pub fn ids(&self) -> impl ExactSizeIterator<Item = NodeId> + Clone + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// A node's place in the text, without the parentheses around it.
    pub fn inner_span(&self, id: NodeId) -> Span {
        let Node { span, parentheses, .. } = self[id];
        (0..parentheses).fold(span, |span, _| {
            let inside = &self.text()[span.range().start + 1..span.range().end - 1];
            let start = span.range().end - 1 - inside.trim_start().len();
            Span::new(start..start + inside.trim().len())
        })
    }

    /// The nodes of a list, in order.
    pub fn items(&self, list: List) -> impl ExactSizeIterator<Item = NodeId> + Clone {
        list.walk(&self.nodes)
    }

    /// The nodes directly below one, in the order of the text, whatever its [`Kind`].
    pub fn children(&self, id: NodeId) -> impl Iterator<Item = NodeId> + use<> {
        let mut children = Vec::new();
        self[id].kind.for_each_child(&self.nodes, |child| children.push(child));
        children.into_iter()
    }

    /// What is doubtful in the text, in order of place. A lint never stops compiling.
    pub fn lints(&self) -> &[Lint] {
        &self.lints
    }

    /// The version that the text was read under.
    pub fn engine_version(&self) -> EngineVersion {
        self.language.version
    }

    /// The dialect that the text was read in.
    pub fn dialect(&self) -> Dialect {
        self.language.dialect
    }

    /// The value, if the text is no more than a finite number with an optional sign.
    pub fn as_number(&self) -> Option<f32> {
        let (sign, node) = match self[self.root].kind {
            Kind::Unary(UnaryOperator::Negate, operand) => (-1.0, operand),
            _ => (1.0, self.root),
        };
        match self[node].kind {
            Kind::Number(number) if number.is_finite() => Some(sign * number),
            _ => None,
        }
    }

    pub(crate) fn has_statements(&self) -> bool {
        self.has_statements
    }

    pub(crate) fn has_members(&self) -> bool {
        self.has_members
    }

    /// Whether a node is made of numbers, operators and foldable `math.` calls alone.
    pub(crate) fn is_constant(&self, id: NodeId) -> bool {
        let mut unseen = vec![id];
        while let Some(node) = unseen.pop() {
            match self[node].kind {
                Kind::Number(_)
                | Kind::String(_)
                | Kind::Unary(..)
                | Kind::Binary(..)
                | Kind::Conditional(..) => {}
                Kind::Name(name) | Kind::Call(name, _)
                    if name.namespace == Namespace::Math
                        && !Function::in_dialect(self.path(name), self.dialect())
                            .is_some_and(Function::is_random) => {}
                _ => return false,
            }
            self[node].kind.for_each_child(&self.nodes, |child| unseen.push(child));
        }
        true
    }
}

impl Index<NodeId> for Expression {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.index()]
    }
}

impl NodeId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl List {
    /// How many nodes it has.
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether it has none.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    pub(super) fn walk(self, nodes: &[Node]) -> impl ExactSizeIterator<Item = NodeId> + Clone {
        let mut next = self.first;
        (0..self.len).map(move |_| {
            let following = nodes[next.index()].next;
            std::mem::replace(&mut next, following)
        })
    }
}

impl Node {
    /// What it is, and its children.
    #[inline]
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its place in the text, with any parentheses around it. [`Expression::inner_span`] leaves
    /// those out.
    pub fn span(&self) -> Span {
        self.span
    }

    pub(super) fn is_parenthesised(&self) -> bool {
        self.parentheses > 0
    }

    /// 1 for a node with no children.
    pub(crate) fn depth(&self) -> u16 {
        self.depth
    }
}

impl Name {
    /// Its first segment.
    pub fn namespace(self) -> Namespace {
        self.namespace
    }

    /// Its own place in the text, from its namespace to its last segment.
    pub fn span(self) -> Span {
        Span { start: self.path.start - u32::from(self.prefix_len), ..self.path }
    }
}

impl Namespace {
    pub(crate) const WORDS: [&str; 9] = [
        "query", "variable", "temp", "context", "math", "array", "geometry", "texture", "material",
    ];

    /// The language's own namespace of this lower-case spelling.
    pub(crate) fn built_in(word: &str) -> Option<Self> {
        Some(match word {
            "q" | "query" => Self::Query,
            "v" | "variable" => Self::Variable,
            "t" | "temp" => Self::Temp,
            "c" | "context" => Self::Context,
            "math" => Self::Math,
            "array" => Self::Array,
            "geometry" | "texture" | "material" => Self::Resource,
            _ => return None,
        })
    }

    /// What stands before the path in a full name.
    pub(super) fn prefix(self) -> &'static str {
        match self {
            Self::Query => "query.",
            Self::Variable => "variable.",
            Self::Temp => "temp.",
            Self::Context => "context.",
            Self::Math => "math.",
            Self::Array => "array.",
            Self::Resource | Self::Host => "",
        }
    }

    pub(crate) fn is_query(self) -> bool {
        matches!(self, Self::Query | Self::Host)
    }

    pub(crate) fn is_writable(self) -> bool {
        matches!(self, Self::Variable | Self::Temp)
    }
}

impl Kind {
    /// The name of a plain name, a call or an element.
    pub fn name(self) -> Option<Name> {
        match self {
            Self::Name(name) | Self::Call(name, _) | Self::Element(name, _) => Some(name),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn for_each_child(self, nodes: &[Node], mut visit: impl FnMut(NodeId)) {
        use Kind::*;
        match self {
            Number(_) | String(_) | This | Name(_) | Break | Continue => {}
            Call(_, list) => list.walk(nodes).for_each(visit),
            Block(list, last) => list.walk(nodes).chain(last).for_each(visit),
            Member(a, _) | Element(_, a) | Unary(_, a) | Return(a) => visit(a),
            Arrow(a, b) | Binary(_, a, b) | Coalesce(a, b) | Assign(a, b) | Loop(a, b) => {
                [a, b].into_iter().for_each(visit);
            }
            Conditional(a, b, c) => [a, b].into_iter().chain(c).for_each(visit),
            ForEach(a, b, c) => [a, b, c].into_iter().for_each(visit),
        }
    }
}
