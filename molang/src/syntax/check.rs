//! Checks that each construct of a parsed tree is allowed where it stands, and collects the lints.

use super::language::Language;
use super::{BinaryOperator as Op, UnaryOperator};
use super::{Expression, Kind, Lint, LintKind, List, Name, Namespace, Node, NodeId, Span};
use super::{MAX_ARGUMENTS, MAX_SEGMENTS};
use crate::error::{Error, ErrorKind, nearest, quoted};
use crate::math::Function;

pub(super) fn check(expression: &mut Expression, language: &Language) -> Result<(), Error> {
    let lints = std::mem::take(&mut expression.lints).into_vec();
    let mut checker = Checker {
        tree: expression,
        language,
        lints,
        has_jumps: false,
        has_statements: false,
        has_members: false,
    };
    checker.tree.nodes().try_for_each(|node| checker.node(node))?;
    checker.root();
    let Checker { mut lints, has_statements, has_members, .. } = checker;
    lints.sort_by_key(|lint| lint.span().start);
    expression.lints = lints.into();
    expression.has_statements = has_statements;
    expression.has_members = has_members;
    Ok(())
}

struct Checker<'a> {
    tree: &'a Expression,
    language: &'a Language,
    lints: Vec<Lint>,
    has_jumps: bool,
    has_statements: bool,
    has_members: bool,
}

impl Checker<'_> {
    fn node(&mut self, node: &Node) -> Result<(), Error> {
        let tree = self.tree;
        let span = node.span;
        self.has_statements |= is_statement(node.kind)
            || matches!(node.kind, Kind::ForEach(..) | Kind::Break | Kind::Continue);
        match node.kind {
            Kind::Number(_) | Kind::String(_) | Kind::This | Kind::Return(_) => {}
            Kind::Name(name) if name.namespace == Namespace::Math => self.math(name, None, span)?,
            Kind::Name(name) => {
                self.has_members |= name.prefix_len > 0 && tree.path(name).contains('.');
                self.has_members |= name.namespace == Namespace::Host;
                self.path(name.path)?;
            }
            Kind::Call(name, arguments) => self.call(name, arguments, span)?,
            Kind::Member(base, path) => {
                let is_query =
                    matches!(tree[base].kind, Kind::Call(n, _) if n.namespace.is_query());
                self.require(is_query, span, "only a query's result has members")?;
                self.path(path)?;
                self.lint(LintKind::MemberOfCall, span);
            }
            Kind::Element(name, _) => {
                self.require(
                    name.namespace == Namespace::Array,
                    span,
                    "only `array.` names have elements",
                )?;
            }
            Kind::Arrow(left, right) => {
                if let Kind::Arrow(..) = tree[left].kind {
                    self.lint(LintKind::ChainedArrow, span);
                }
                let is_readable = match tree[right].kind {
                    Kind::Name(name) => {
                        name.namespace.is_query() || name.namespace == Namespace::Variable
                    }
                    Kind::Call(name, _) => name.namespace.is_query(),
                    kind => matches!(kind, Kind::Member(..)),
                };
                self.require(is_readable, tree[right].span, "`->` reads a variable or a query")?;
            }
            Kind::Unary(operator, operand) => self.unary(operator, operand, span)?,
            Kind::Binary(Op::Equal | Op::NotEqual | Op::And | Op::Or, ..) => {}
            Kind::Binary(_, left, right) => self.numeric(left).and(self.numeric(right))?,
            Kind::Conditional(_, then, otherwise) => {
                for branch in [then].into_iter().chain(otherwise).map(|branch| tree[branch]) {
                    if is_statement(branch.kind) && !branch.is_parenthesised() {
                        self.lint(LintKind::BareBranch, branch.span);
                    }
                }
            }
            Kind::Coalesce(value, _) => {
                if !matches!(tree[value].kind, Kind::Name(_) | Kind::Arrow(..)) {
                    self.lint(LintKind::CoalesceOfValue, tree[value].span);
                }
            }
            Kind::Assign(target, _) => self.writable(target)?,
            Kind::Loop(count, body) => {
                if matches!(tree[count].kind, Kind::Number(passes) if passes > 1024.0) {
                    self.lint(LintKind::LongLoop, tree[count].span);
                }
                self.loop_body(body);
            }
            Kind::ForEach(variable, _, body) => {
                self.writable(variable)?;
                self.loop_body(body);
            }
            Kind::Break | Kind::Continue => self.has_jumps = true,
            Kind::Block(statements, last) => self.block(statements, last),
        }
        Ok(())
    }

    fn root(&mut self) {
        let root = self.tree[self.tree.root];
        if self.tree.text().trim().is_empty() {
            self.lint(LintKind::Empty, root.span);
        } else if is_statement(root.kind) {
            self.lint(LintKind::MissingSemicolon, root.span);
        }
        if self.has_jumps {
            self.stray_jumps();
        }
    }

    fn stray_jumps(&mut self) {
        let nodes = &self.tree.nodes;
        let mut in_loop = vec![false; nodes.len()];
        for (index, node) in nodes.iter().enumerate().rev() {
            let inherited = in_loop[index];
            node.kind.for_each_child(nodes, |child| in_loop[child.index()] = inherited);
            match node.kind {
                Kind::Loop(_, body) | Kind::ForEach(_, _, body) => in_loop[body.index()] = true,
                Kind::Break | Kind::Continue if !inherited => {
                    self.lint(LintKind::StrayJump, node.span)
                }
                _ => {}
            }
        }
    }

    fn block(&mut self, statements: List, last: Option<NodeId>) {
        let tree = self.tree;
        let all = tree.items(statements).chain(last).map(|id| tree[id]);
        let jumps =
            |node: &Node| matches!(node.kind, Kind::Return(_) | Kind::Break | Kind::Continue);
        if let Some(unreachable) = all.skip_while(|node| !jumps(node)).nth(1) {
            self.lint(LintKind::Unreachable, unreachable.span);
        }
        match (tree.items(statements).last(), last) {
            (Some(last), None) if self.is_plain_value(last) => {
                self.lint(LintKind::DiscardedValue, tree[last].span);
            }
            (_, Some(_)) if self.language.dialect.yields_last_statement() => {}
            (closed, Some(last)) if closed.is_some() || is_statement(tree[last].kind) => {
                self.lint(LintKind::MissingSemicolon, tree[last].span);
            }
            _ => {}
        }
    }

    /// Whether a statement is plainly written for its value, and not for what it does.
    fn is_plain_value(&self, mut id: NodeId) -> bool {
        while let Kind::Conditional(_, branch, _) | Kind::Coalesce(_, branch) = self.tree[id].kind {
            id = branch;
        }
        match self.tree[id].kind {
            Kind::Call(name, _) => name.namespace == Namespace::Math,
            Kind::Binary(operator, ..) => !matches!(operator, Op::And | Op::Or),
            Kind::Name(name) => name.namespace != Namespace::Host,
            kind => {
                matches!(kind, Kind::Number(_) | Kind::This | Kind::Unary(..) | Kind::Element(..))
            }
        }
    }

    fn unary(&mut self, operator: UnaryOperator, operand: NodeId, span: Span) -> Result<(), Error> {
        let inner = self.tree[operand];
        match (operator, inner.kind) {
            (UnaryOperator::Plus, _) => self.lint(LintKind::UnaryPlus, span),
            (UnaryOperator::Negate, Kind::Unary(UnaryOperator::Negate, _))
                if !inner.is_parenthesised() =>
            {
                self.lint(LintKind::DoubleNegation, span);
            }
            _ => {}
        }
        self.numeric(operand)
    }

    fn loop_body(&mut self, body: NodeId) {
        if !matches!(self.tree[body].kind, Kind::Block(..)) {
            self.lint(LintKind::BareLoopBody, self.tree[body].span);
        }
    }

    fn call(&mut self, name: Name, arguments: List, span: Span) -> Result<(), Error> {
        if arguments.len() > MAX_ARGUMENTS {
            let message = format!("a call takes at most {MAX_ARGUMENTS} arguments");
            return Err(self.error(ErrorKind::Limit, message, span));
        }
        if name.namespace == Namespace::Math {
            self.math(name, Some(arguments.len()), span)?;
            return self.tree.items(arguments).try_for_each(|argument| self.numeric(argument));
        }
        self.require(
            name.namespace.is_query(),
            span,
            "only queries and `math.` functions take arguments",
        )?;
        let is_miscounted = match self.tree.path(name) {
            "in_range" => arguments.len() != 3,
            "all" | "any" => arguments.len() < 3,
            _ => false,
        };
        if is_miscounted {
            self.lint(LintKind::QueryArguments, span);
        }
        self.path(name.path)
    }

    /// `given` is `None` where there is no argument list.
    fn math(&self, name: Name, given: Option<usize>, span: Span) -> Result<(), Error> {
        let path = self.tree.path(name);
        let own = Function::in_dialect(path, self.language.dialect);
        let wanted = match (self.language.function(path), own) {
            (Some(of_host), _) => of_host.arity,
            (None, Some(Function::Pi | Function::E)) if given.is_some() => {
                let message = format!("`math.{path}` takes no parentheses");
                return Err(self.error(ErrorKind::Misuse, message, span));
            }
            (None, Some(function)) => function.arity(),
            (None, None) => return Err(self.unknown_function(name)),
        };
        let given = given.unwrap_or(0);
        if given == wanted {
            return Ok(());
        }
        let plural = if wanted == 1 { "" } else { "s" };
        let message = format!("`math.{path}` takes {wanted} argument{plural}, not {given}");
        Err(self.error(ErrorKind::Arguments, message, span))
    }

    #[cold]
    fn unknown_function(&self, name: Name) -> Error {
        let span = Span { start: name.path.start - "math.".len() as u32, ..name.path };
        let of_dialect = Function::added_by(self.language.dialect).map(|(name, _)| name.into());
        let built_in: Vec<String> = Function::names().chain(of_dialect).collect();
        let known = built_in.iter().map(String::as_str).chain(self.language.function_names());
        let hint =
            nearest(self.tree.path(name), known).map(|name| format!("did you mean `math.{name}`?"));
        let message = format!("unknown function {}", quoted(&self.tree.text()[span.range()]));
        self.error(ErrorKind::UnknownName, message, span).with_hint(hint)
    }

    fn numeric(&self, operand: NodeId) -> Result<(), Error> {
        let node = &self.tree[operand];
        let what = match node.kind {
            Kind::Element(..) => "an array element",
            _ if !self.language.version.checks_operands() => return Ok(()),
            Kind::String(_) => "a string",
            Kind::Name(name) if name.namespace == Namespace::Resource => "a resource",
            Kind::Assign(..) => "an assignment",
            Kind::Loop(..) | Kind::ForEach(..) => "a loop",
            Kind::Break | Kind::Continue => "`break` or `continue`",
            _ => return Ok(()),
        };
        Err(self.error(ErrorKind::Misuse, format!("{what} cannot be used as a number"), node.span))
    }

    fn writable(&self, target: NodeId) -> Result<(), Error> {
        let node = &self.tree[target];
        let is_writable = matches!(node.kind, Kind::Name(name) if name.namespace.is_writable());
        self.require(
            is_writable,
            node.span,
            "only a `variable.` or `temp.` name can be assigned to",
        )
    }

    fn path(&self, path: Span) -> Result<(), Error> {
        let text = self.tree.lower_case(path);
        if text.len() > 2 * MAX_SEGMENTS && text.split('.').count() > MAX_SEGMENTS {
            let message = format!("a name has at most {MAX_SEGMENTS} segments");
            return Err(self.error(ErrorKind::Limit, message, path));
        }
        Ok(())
    }

    fn require(&self, holds: bool, span: Span, rule: &str) -> Result<(), Error> {
        if holds { Ok(()) } else { Err(self.error(ErrorKind::Misuse, rule, span)) }
    }

    fn error(&self, kind: ErrorKind, message: impl Into<String>, span: Span) -> Error {
        Error::new(kind, message, self.tree.text(), span)
    }

    fn lint(&mut self, kind: LintKind, span: Span) {
        self.lints.push(Lint::new(kind, span));
    }
}

fn is_statement(kind: Kind) -> bool {
    matches!(kind, Kind::Assign(..) | Kind::Return(_))
}
