//! Reading and writing names: variables, temps, context values, queries and struct members.

use super::graph::{Operand, Pair};
use super::locals::{Home, Local};
use super::lowerer::{Lowerer, This};
use super::members::Path;
use super::predicate::Guard;
use crate::declaration::{Fallback, RuleUse};
use crate::name::{Family, segments, split_path};
use crate::run::instruction::Op;
use crate::run::routine::Routine;
use crate::run::symbols::TextKind;
use crate::run::tag::{Raw, Tag};

use crate::syntax::{Expression, Kind, Name, Namespace, NodeId};

/// The queries that the language answers itself.
const BUILT_IN_QUERIES: [&str; 6] = ["all", "any", "approx_eq", "count", "in_range", "log"];

impl Lowerer<'_> {
    /// Notes the variables that `tree` assigns. Every expression of the program comes here first.
    pub fn prepare(&mut self, tree: &Expression) {
        if self.context.unset_rule.is_some() {
            for namespace in [Namespace::Variable, Namespace::Temp] {
                assigned(tree, namespace)
                    .for_each(|path| self.context.note_assigned_root(namespace, path.root));
            }
        }
        for path in assigned(tree, Namespace::Variable) {
            let input = self.input_of(path).0;
            self.context.note_assigned_input(self.layout, input);
            if !self.locals.by_input.contains_key(&input) {
                let local = self.locals.add(Home::Variable(self.layout.inputs[input].slot));
                self.locals.by_input.insert(input, local);
            }
        }
    }

    pub fn declare_temps(&mut self, tree: &Expression) {
        for Path { root, .. } in assigned(tree, Namespace::Temp) {
            if !self.evaluation.temps.contains_key(root) {
                let cells = [Pair::UNSET.number, Pair::UNSET.tag]
                    .map(|initial| self.graph.mutable(initial));
                let local = self.locals.add(Home::Temp(cells));
                self.locals.learn(local, Pair::UNSET);
                self.evaluation.temps.insert(root.into(), local);
            }
        }
    }

    pub fn this(&mut self) -> Pair {
        match self.evaluation.this {
            This::Value(value) => value,
            This::Stored => {
                let input = self.context.input(self.layout, Family::This, "");
                self.with_default_tag(input, Pair::in_slot(self.layout.inputs[input].slot))
            }
        }
    }

    pub fn name(&mut self, tree: &Expression, name: Name) -> Pair {
        let path = tree.path(name);
        match name.namespace() {
            Namespace::Query | Namespace::Host | Namespace::Math => self.apply(tree, name, &[]),
            Namespace::Resource => self.text(TextKind::Resource, path),
            Namespace::Array => self.array(path),
            Namespace::Context if !self.rules.is_empty() && path == "second_argument" => {
                self.second_argument.unwrap_or(Pair::ZERO)
            }
            namespace @ (Namespace::Variable | Namespace::Temp | Namespace::Context) => {
                let value = self.stored(namespace, path);
                let may_be_unset = value.known_tag().is_none_or(|tag| tag == Tag::UNSET);
                if may_be_unset
                    && let Some(warning) = self.unset_warning(namespace, path)
                    && !self.catch_unset(value)
                {
                    self.warn_if_unset(value, warning);
                    let root = split_path(path, 1).0;
                    if let Some(applies) = self.context.ends_if_unset(self.layout, namespace, root)
                    {
                        self.end_if_unset(value, applies);
                    }
                }
                value
            }
        }
    }

    /// The value of a plain name, unset or not, with no warning. `None` for any other node.
    pub fn peek(&mut self, tree: &Expression, id: NodeId) -> Option<Pair> {
        let Kind::Name(name) = tree[id].kind() else { return None };
        matches!(name.namespace(), Namespace::Variable | Namespace::Temp | Namespace::Context)
            .then(|| self.stored(name.namespace(), tree.path(name)))
    }

    fn stored(&mut self, namespace: Namespace, path: &str) -> Pair {
        let path = Path::new(namespace, path);
        if namespace != Namespace::Temp {
            return self.in_state(path);
        }
        let local = self.evaluation.temps.get(path.root).copied();
        let value = local.map_or(Pair::UNSET, |local| self.local(local));
        self.members(value, path.members)
    }

    /// What the state holds at a path, or else its default.
    fn in_state(&mut self, path: Path<'_>) -> Pair {
        let (input, rest) = self.input_of(path);
        let value = match self.locals.by_input.get(&input) {
            Some(&local) => self.local(local),
            None => Pair::in_slot(self.layout.inputs[input].slot),
        };
        let value = self.with_default_tag(input, value);
        let value = self.or_rule(input, value, &[]);
        let value = self.members(value, rest);
        self.with_member_defaults(input, path.members, value)
    }

    fn local(&mut self, local: usize) -> Pair {
        let Local { home, known } = self.locals.all[local];
        known.unwrap_or_else(|| {
            let [number, tag] = match home {
                Home::Variable(slot) => {
                    let stored = Pair::in_slot(slot);
                    [stored.number, stored.tag].map(|cell| self.graph.snapshot(cell))
                }
                Home::Temp(cells) => cells.map(|cell| self.graph.load(cell)),
            };
            self.locals.learn(local, Pair { number, tag });
            Pair { number, tag }
        })
    }

    /// A query that is not the language's own.
    pub fn query(&mut self, path: &str, namespace: Namespace, arguments: &[Pair]) -> Pair {
        let path @ Path { root, members, .. } = Path::new(namespace, path);
        if self.member_in_slot(path).is_some() {
            return self.in_state(path);
        }
        let input = self.context.input(self.layout, Family::Query, root);
        let known = &self.layout.inputs[input];
        let declaration = known.declaration.as_deref();
        if let Some(constant) = known.default.filter(|_| declaration.is_some_and(|d| d.fixed)) {
            return self.members(Pair::of(constant), members);
        }
        let function = declaration.and_then(|declaration| declaration.function);
        let default_function = declaration.and_then(|declaration| declaration.default_function);
        let store = declaration.and_then(|declaration| declaration.store);
        let tested_query = declaration.and_then(|declaration| declaration.tested_query);
        let (is_numeric, catch_all) = (known.is_numeric(), known.catch_all);
        let unknown_warning = known.warning.filter(|_| declaration.is_none());
        let first = arguments.first().copied();
        let mut value = Pair::in_slot(known.slot);
        if let Some(key) = first {
            value = self.with_derived_rule(input, value, key);
            let keyed = self.keyed(input, key);
            value = self.graph.or_else(keyed, value);
        }
        if let Some(function) = function {
            let answer = self.call_routine(Routine::Query(function, input), arguments);
            value = self.graph.or_else(answer, value);
        }
        let ask_default = default_function.map(|function| Routine::Default(function, input));
        if let Some(ask) = ask_default.or(catch_all.map(|function| Routine::Query(function, input)))
        {
            let guard = Guard::when(self.graph.is_unset(value));
            let answer = self.branch(guard, |lowerer| lowerer.call_routine(ask, arguments));
            value = self.graph.or_else(value, answer);
        }
        if let Some((store, key)) = store.zip(first) {
            // An unset value has its default's number, which must outlast an unset store.
            let stored = self.keyed_by_name(store, key);
            let stored = self.graph.or_else(stored, value);
            value = self.graph.or_else(value, stored);
        }
        if let Some((tested, key)) = tested_query.zip(first) {
            let has_key = self.has_key(tested, key);
            value = self.graph.or_else(value, Pair::number(has_key));
        }
        value = self.or_rule(input, value, arguments);
        if let Some(warning) = unknown_warning {
            self.warn_if_unset(value, warning);
        }
        value = if is_numeric {
            Pair::number(value.number)
        } else {
            self.with_default_tag(input, value)
        };
        let value = self.members(value, members);
        self.with_member_defaults(input, members, value)
    }

    /// What is stored for an input under a first argument. It may be unset.
    fn keyed(&mut self, input: usize, key: Pair) -> Pair {
        match key.constant() {
            Some(key) => Pair::in_slot(self.context.keyed_slot(self.layout, input, key)),
            None => self.call_routine(Routine::Keyed(input), &[key]),
        }
    }

    fn keyed_by_name(&mut self, query: &str, key: Pair) -> Pair {
        let input = self.context.input(self.layout, Family::Query, query);
        self.keyed(input, key)
    }

    /// 1 if a query or its store holds a value under `key`, else 0.
    fn has_key(&mut self, query: &str, key: Pair) -> Operand {
        let mut value = self.keyed_by_name(query, key);
        if let Some(store) = self.context.environment.store_of(query) {
            let stored = self.keyed_by_name(store, key);
            value = self.graph.or_else(value, stored);
        }
        let is_unset = self.graph.is_unset(value);
        self.graph.not(is_unset)
    }

    /// An unset slot already holds its default's number, so only the tag has to be filled in.
    #[inline]
    fn with_default_tag(&mut self, input: usize, value: Pair) -> Pair {
        let Some(default) = self.layout.inputs[input].default else { return value };
        let tag_only = Pair::of(Raw::tagged(default.tag));
        self.graph.or_else(value, tag_only)
    }

    fn with_derived_rule(&mut self, input: usize, value: Pair, this: Pair) -> Pair {
        let declaration = self.layout.inputs[input].declaration.as_deref();
        let Some(rule) = declaration.and_then(|own| own.derived_rule.clone()) else { return value };
        let replaced = self.evaluate(&rule, This::Value(this)).number;
        // The tag of a derived number is the only negative one.
        let sign = self.graph.plain(Op::CopySign, [Operand::of(1.0), value.tag]);
        let is_derived = self.graph.less(sign, Operand::ZERO);
        Pair { number: self.graph.select(is_derived, replaced, value.number), ..value }
    }

    #[inline]
    fn or_rule(&mut self, input: usize, value: Pair, arguments: &[Pair]) -> Pair {
        let declaration = self.layout.inputs[input].declaration.as_ref();
        let has_rule = declaration
            .filter(|d| matches!(d.fallback, Fallback::Rule(_)) && !self.rules.contains(&input));
        let Some(declaration) = has_rule.cloned() else { return value };
        let Fallback::Rule(rule) = &declaration.fallback else { return value };
        let guard = Guard::when(self.graph.is_unset(value)).for_node(rule, rule.root());
        self.rules.push(input);
        let outer = std::mem::replace(&mut self.second_argument, arguments.get(1).copied());
        let default = self.branch(guard, |lowerer| {
            if declaration.rule_use == RuleUse::Sum {
                return Pair::number(arguments.iter().fold(Operand::ZERO, |sum, &this| {
                    let term = lowerer.evaluate(rule, This::Value(this));
                    lowerer.graph.add(sum, term.number)
                }));
            }
            let this = arguments.first().copied().unwrap_or(Pair::ZERO);
            let default = lowerer.evaluate(rule, This::Value(this));
            let default = lowerer.graph.or_else(default, Pair::ZERO);
            match declaration.rule_use {
                RuleUse::Match => Pair::number(lowerer.graph.is_among_texts(default, arguments)),
                _ => default,
            }
        });
        self.second_argument = outer;
        self.rules.pop();
        self.graph.or_else(value, default)
    }

    /// `None` for a declared name, which is never unset.
    fn unset_warning(&mut self, namespace: Namespace, path: &str) -> Option<u32> {
        let Path { family, root, members, .. } = Path::new(namespace, path);
        let name = if namespace == Namespace::Temp {
            format!("temp.{path}")
        } else if members.is_empty() {
            let input = self.context.input(self.layout, family, root);
            return self.layout.inputs[input].warning;
        } else {
            let declaration = self.context.environment.declaration(family, root);
            if declaration.and_then(|own| own.member_defaults()?.member(members)).is_some() {
                return None;
            }
            family.spell(path)
        };
        let warning = self.context.unset_warning(self.layout, name);
        if namespace == Namespace::Temp {
            self.context.note_assignment(self.layout, warning);
        }
        Some(warning)
    }

    fn warn_if_unset(&mut self, value: Pair, warning: u32) {
        let when = self.predicate();
        self.graph.warn(value.tag, warning, when);
    }

    pub fn assignment(&mut self, tree: &Expression, target: NodeId, value: NodeId) -> Pair {
        let value = self.value(tree, value);
        self.assign(tree, target, value)
    }

    pub fn assign(&mut self, tree: &Expression, target: NodeId, value: Pair) -> Pair {
        let Kind::Name(name) = tree[target].kind() else { return self.owned(value, 0) };
        let path = Path::new(name.namespace(), tree.path(name));
        let is_temp = name.namespace() == Namespace::Temp;
        let in_slot = self.member_in_slot(path).filter(|_| !is_temp);
        // Writing a member in the heap checks its depth, and storing one in a slot does not.
        let value = self.owned(value, in_slot.map_or(0, |_| segments(path.members).count()));
        let members = in_slot.map_or(path.members, |(_, rest)| rest);
        let local = if is_temp {
            self.evaluation.temps.get(path.root).copied()
        } else {
            if let Some(warning) = self.unset_warning(Namespace::Variable, tree.path(name)) {
                self.context.note_assignment(self.layout, warning);
            }
            let input = self.rules.is_empty().then(|| self.input_of(path).0);
            input.and_then(|input| self.locals.by_input.get(&input).copied())
        };
        let Some(local) = local else { return value };
        let mut whole = value;
        if !members.is_empty() {
            let old = self.local(local);
            let keys = self.keys(members);
            whole = self.call_routine(Routine::SetMember(keys), &[old, value]);
        }
        let when = self.predicate();
        match self.locals.all[local].home {
            Home::Variable(slot) => self.graph.store_tagged(slot.cells(), whole, when),
            Home::Temp([number, tag]) => {
                self.graph.store(number, whole.number, when);
                self.graph.store(tag, whole.tag, when);
            }
        }
        self.locals.learn(local, whole);
        value
    }

    /// Prepares a value to be stored within `depth` structs: unset becomes 0, and a struct is copied.
    fn owned(&mut self, value: Pair, depth: usize) -> Pair {
        let value = self.graph.or_else(value, Pair::ZERO);
        self.copied_within(value, depth)
    }

    /// Whether the host is shown the arguments of this call.
    pub fn reaches_host(&self, tree: &Expression, name: Name) -> bool {
        let (namespace, path) = (name.namespace(), tree.path(name));
        let environment = &self.context.environment;
        let function =
            || match environment.declaration(Family::Query, Path::new(namespace, path).root) {
                Some(query) => query.function.or(query.default_function),
                None => environment.catch_all().filter(|_| !BUILT_IN_QUERIES.contains(&path)),
            };
        namespace.is_query() && (path == "log" || function().is_some())
    }

    /// The same value, safe from later writes to the members of its source.
    pub fn copied(&mut self, value: Pair) -> Pair {
        self.copied_within(value, 0)
    }

    fn copied_within(&mut self, value: Pair, depth: usize) -> Pair {
        // A constant array is never copied, but may be too deep for its place.
        let first = if depth == 0 { Tag::FIRST_OBJECT } else { Tag::FIRST_TABLE };
        let is_nested = self.graph.within(value.tag, [first as f32, f32::INFINITY]);
        let (guard, duplicate) = (Guard::when(is_nested).unskipped(), Routine::Duplicate(depth));
        let copy = self.branch(guard, |lowerer| lowerer.call_routine(duplicate, &[value]));
        Pair { tag: self.graph.select(is_nested, copy.tag, value.tag), ..value }
    }
}

/// The names in `namespace` that `tree` writes.
fn assigned(tree: &Expression, namespace: Namespace) -> impl Iterator<Item = Path<'_>> {
    let nodes = tree.nodes().take(if tree.has_statements() { usize::MAX } else { 0 });
    nodes.filter_map(move |node| {
        let (Kind::Assign(target, _) | Kind::ForEach(target, ..)) = node.kind() else {
            return None;
        };
        match tree[target].kind() {
            Kind::Name(name) if name.namespace() == namespace => {
                Some(Path::new(namespace, tree.path(name)))
            }
            _ => None,
        }
    })
}
