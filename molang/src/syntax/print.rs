//! An expression as tidy or minified text.

use super::brackets::{Before, Place};
use super::{BinaryOperator as Op, UnaryOperator};
use super::{Expression, Kind, List, MAX_LENGTH, Name, Namespace, NodeId};
use crate::{Dialect, EngineVersion};

/// How [`Expression::print`] lays a text out. Either style gives one line, with names in lower case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// With full namespaces, and spaces around operators: `variable.a = query.b * 2;`
    #[default]
    Tidy,
    /// With short namespaces, and no space that can be left out: `v.a=q.b*2;`
    Minified,
}

impl Expression {
    /// A text that parses to an equal tree, in the same version and dialect.
    ///
    /// It has only the brackets that the meaning needs, and those of the original that the game
    /// needs. A tidy text that would be too long to parse is minified.
    ///
    /// ```
    /// use molang::syntax::Style;
    ///
    /// let expression = molang::parse("V.Size=((Q.Age)*2.50)+(1);")?;
    /// assert_eq!(expression.print(Style::Tidy), "variable.size = query.age * 2.5 + 1;");
    /// assert_eq!(expression.print(Style::Minified), "v.size=q.age*2.5+1;");
    /// assert_eq!(molang::parse(&expression.print(Style::Minified))?, expression);
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn print(&self, style: Style) -> String {
        self.print_for(style, self.engine_version())
    }

    /// As [`print`](Self::print), with the brackets that give the same tree under `version`. The
    /// version's rules for operands and for the sign of a divisor still apply to that tree.
    ///
    /// ```
    /// use molang::{EngineVersion, syntax::Style};
    ///
    /// let expression = molang::parse("q.a || q.b && q.c")?;
    /// let old = expression.print_for(Style::Minified, EngineVersion::new(1, 18, 0));
    /// assert_eq!(old, "q.a||(q.b&&q.c)");
    /// # Ok::<(), molang::Error>(())
    /// ```
    pub fn print_for(&self, style: Style, version: EngineVersion) -> String {
        let tree = self.as_parsed();
        let mut printer = Printer::new(&tree, style, version, self.dialect());
        printer.root();
        if style == Style::Tidy && printer.text.len() > MAX_LENGTH {
            return self.print_for(Style::Minified, version);
        }
        printer.text
    }

    /// A tidy text that can stand for any node of `outer`.
    pub(super) fn print_within(&self, outer: &Self) -> String {
        let tree = self.as_parsed();
        let mut printer = Printer::new(&tree, Style::Tidy, outer.engine_version(), outer.dialect());
        printer.node(tree.root(), Place::Atom);
        printer.text
    }
}

struct Printer<'a> {
    tree: &'a Expression,
    style: Style,
    version: EngineVersion,
    dialect: Dialect,
    text: String,
}

impl<'a> Printer<'a> {
    fn new(tree: &'a Expression, style: Style, version: EngineVersion, dialect: Dialect) -> Self {
        Self { tree, style, version, dialect, text: String::with_capacity(tree.text().len()) }
    }

    /// The outermost block needs no braces, where its `;` make it a block anyway.
    fn root(&mut self) {
        let (root, source) = (self.tree.root(), self.tree.text().trim());
        let yields_last = self.dialect.yields_last_statement();
        match self.tree[root].kind() {
            Kind::Block(..) if source.is_empty() => {}
            Kind::Block(closed, last @ Some(_)) if yields_last && source.ends_with(';') => {
                self.statements(closed, last);
                self.text.push(';');
            }
            Kind::Block(closed, last) if !closed.is_empty() && (last.is_some() || !yields_last) => {
                self.statements(closed, last);
            }
            _ => self.node(root, Place::START),
        }
    }

    /// The depth of this recursion is that of the tree, which parsing bounds.
    fn node(&mut self, id: NodeId, place: Place) {
        if place.needs_brackets(&self.tree[id], self.version, self.dialect) {
            self.text.push('(');
            self.bare(id, Place::START);
            self.text.push(')');
        } else {
            self.bare(id, place);
        }
    }

    fn bare(&mut self, id: NodeId, place: Place) {
        match self.tree[id].kind() {
            Kind::Number(number) => self.number(number, id),
            Kind::String(span) => self.text.extend(["'", &self.tree.text()[span.range()], "'"]),
            Kind::This => self.text.push_str("this"),
            Kind::Break => self.text.push_str("break"),
            Kind::Continue => self.text.push_str("continue"),
            Kind::Name(name) => self.name(name),
            Kind::Call(name, arguments) => {
                self.name(name);
                self.arguments("", &mut self.tree.items(arguments));
            }
            Kind::Loop(count, body) => self.arguments("loop", &mut [count, body].into_iter()),
            Kind::ForEach(variable, array, body) => {
                self.arguments("for_each", &mut [variable, array, body].into_iter());
            }
            Kind::Member(call, path) => {
                self.node(call, Place::Atom);
                self.text.extend([".", self.tree.lower_case(path)]);
            }
            Kind::Element(name, index) => {
                self.name(name);
                self.text.push('[');
                self.node(index, Place::START);
                self.text.push(']');
            }
            Kind::Arrow(entity, read) => {
                self.node(entity, Place::BeforeArrow);
                self.text.push_str("->");
                self.node(read, Place::Atom);
            }
            Kind::Unary(operator, operand) => {
                self.text.push(prefix(operator));
                self.node(operand, Place::AfterPrefix(operator));
            }
            Kind::Binary(operator, left, right) => {
                self.node(left, Place::LeftOf(operator));
                self.infix(symbol(operator));
                self.node(right, Place::RightOf(operator));
            }
            Kind::Conditional(condition, then, otherwise) => {
                self.conditional(condition, then, otherwise, place);
            }
            Kind::Coalesce(value, fallback) => {
                self.node(value, place.before_coalesce());
                self.infix("??");
                self.node(fallback, place.after(Before::Coalesce));
            }
            Kind::Assign(target, value) => {
                self.node(target, Place::Atom);
                self.infix("=");
                self.node(value, place.after(Before::Assign));
            }
            Kind::Return(value) => self.return_value(value, place),
            Kind::Block(closed, last) => self.block(closed, last),
        }
    }

    fn conditional(
        &mut self,
        condition: NodeId,
        then: NodeId,
        otherwise: Option<NodeId>,
        place: Place,
    ) {
        self.node(condition, place.before_question());
        self.infix("?");
        let Some(otherwise) = otherwise else { return self.node(then, place.after(Before::Then)) };
        self.node(then, Place::BETWEEN_THEN_AND_ELSE);
        self.infix(":");
        self.node(otherwise, place.after(Before::Else));
    }

    fn return_value(&mut self, value: NodeId, place: Place) {
        self.text.push_str("return ");
        let start = self.text.len();
        self.node(value, place.after(Before::Return));
        if self.style == Style::Minified
            && self.text[start..].starts_with(['(', '{', '\'', '-', '!'])
        {
            self.text.remove(start - 1);
        }
    }

    fn block(&mut self, closed: List, last: Option<NodeId>) {
        self.text.push('{');
        if !closed.is_empty() || last.is_some() {
            self.space();
            self.statements(closed, last);
            self.space();
        }
        self.text.push('}');
    }

    fn statements(&mut self, closed: List, last: Option<NodeId>) {
        for (index, statement) in self.tree.items(closed).chain(last).enumerate() {
            if index > 0 {
                self.space();
            }
            self.node(statement, Place::START);
            if index < closed.len() {
                self.text.push(';');
            }
        }
    }

    fn arguments(&mut self, keyword: &str, arguments: &mut dyn Iterator<Item = NodeId>) {
        self.text.extend([keyword, "("]);
        for (index, argument) in arguments.enumerate() {
            if index > 0 {
                self.text.push(',');
                self.space();
            }
            self.node(argument, Place::START);
        }
        self.text.push(')');
    }

    fn name(&mut self, name: Name) {
        let namespace = match (self.style, name.namespace) {
            // A bare word stays one, as its own mod may not take it for a `variable.` name.
            _ if name.prefix_len == 0 && self.dialect == Dialect::GeckoLib => "",
            (Style::Tidy, namespace) => namespace.prefix(),
            (Style::Minified, Namespace::Query) => "q.",
            (Style::Minified, Namespace::Variable) => "v.",
            (Style::Minified, Namespace::Temp) => "t.",
            (Style::Minified, Namespace::Context) => "c.",
            (Style::Minified, namespace) => namespace.prefix(),
        };
        self.text.extend([namespace, self.tree.path(name)]);
    }

    /// Blockbench misreads `.5` and `4e2`, so those forms appear only where the original has them.
    /// The game keeps eight decimals and wraps past 2^31, so an exponent that avoids that stays.
    fn number(&mut self, number: f32, id: NodeId) {
        let written = self.tree.lower_case(self.tree.inner_span(id));
        let is_word = matches!(written, "true" | "false");
        let (written, plain) = (written.strip_suffix('f').unwrap_or(written), number.to_string());
        let decimals = plain.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let needs_exponent = written.contains('e') && (decimals > 8 || number >= 2_147_483_648.0);
        let keeps_written = match self.style {
            _ if number.is_infinite() || needs_exponent => true,
            Style::Tidy => is_word,
            Style::Minified => written.len() < plain.len(),
        };
        self.text.push_str(if keeps_written { written } else { &plain });
    }

    fn infix(&mut self, symbol: &str) {
        self.space();
        self.text.push_str(symbol);
        self.space();
    }

    fn space(&mut self) {
        if self.style == Style::Tidy {
            self.text.push(' ');
        }
    }
}

fn prefix(operator: UnaryOperator) -> char {
    match operator {
        UnaryOperator::Not => '!',
        UnaryOperator::Negate => '-',
        UnaryOperator::Plus => '+',
    }
}

fn symbol(operator: Op) -> &'static str {
    match operator {
        Op::Power => "^",
        Op::Remainder => "%",
        Op::Divide => "/",
        Op::Multiply => "*",
        Op::Add => "+",
        Op::Subtract => "-",
        Op::Less => "<",
        Op::LessOrEqual => "<=",
        Op::Greater => ">",
        Op::GreaterOrEqual => ">=",
        Op::Equal => "==",
        Op::NotEqual => "!=",
        Op::And => "&&",
        Op::Or => "||",
    }
}
