//! What Molang means: a tree walker, written to be obvious.

use std::collections::{BTreeMap, BTreeSet};

use molang::syntax::{BinaryOperator as Op, Kind, Name, Namespace, NodeId, UnaryOperator};
use molang::{EngineVersion, Expression, Rules, Value};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::generate::Setup;
use crate::world::{self, Val, exact};

/// Why a node has no value.
pub enum Exit {
    Return(Val),
    Break,
    Continue,
    Unset,
    BudgetSpent,
}

type Walk<T = Val> = Result<T, Exit>;

pub struct Walker {
    /// By names such as `v.a` and `q.text('red')`.
    pub stored: BTreeMap<String, Val>,
    pub budget: u32,
    pub calls: Vec<String>,
    pub logs: Vec<String>,
    pub warnings: BTreeSet<String>,
    pub game_rules: Rules,
    random: Pcg32,
    /// The names whose rules are being worked out.
    rules: Vec<String>,
}

/// One evaluation of one text.
struct Evaluation<'a> {
    walker: &'a mut Walker,
    tree: &'a Expression,
    this: Val,
    temps: BTreeMap<String, Val>,
    is_catching: bool,
}

impl Walker {
    pub fn new(setup: &Setup, game_rules: Rules) -> Self {
        let defaults = [
            ("v.preset", 4.into()),
            ("q.number", 2.5.into()),
            ("q.text", "Red".into()),
            ("q.echo", (-1).into()),
        ];
        let stored = defaults.into_iter().chain(setup.stored.clone());
        let stored = stored.map(|(name, value)| (name.to_owned(), value)).collect();
        let random = Pcg32::seed_from_u64(setup.seed);
        Self {
            stored,
            budget: 0,
            calls: Vec::new(),
            logs: Vec::new(),
            warnings: Default::default(),
            game_rules,
            random,
            rules: Default::default(),
        }
    }

    /// `None` if the budget runs out.
    pub fn evaluate(&mut self, tree: &Expression, this: Val) -> Option<Val> {
        let mut evaluation =
            Evaluation { walker: self, tree, this, temps: BTreeMap::new(), is_catching: false };
        match evaluation.last_statement(tree.root()) {
            Ok(value) | Err(Exit::Return(value)) => Some(value),
            Err(Exit::Break | Exit::Continue | Exit::Unset) => Some(0.into()),
            Err(Exit::BudgetSpent) => None,
        }
    }

    /// What a name such as `v.a.x` holds, with the defaults of its members.
    pub fn get(&self, name: &str) -> Option<Val> {
        let (root, path) = split(name);
        at_path(self.stored.get(root).cloned(), root == "v.d", path.into_iter())
    }

    pub fn set(&mut self, name: &str, value: Val) {
        let (root, path) = split(name);
        set_member(self.stored.entry(root.into()).or_default(), &path, value);
    }

    pub fn unset(&mut self, name: &str) {
        let (root, path) = split(name);
        let Some((last, owner)) = path.split_last() else {
            self.stored.remove(root);
            return;
        };
        let whole = self.stored.get(root).cloned();
        if let Some(Value::Struct(mut all)) =
            whole.and_then(|all| member(all, owner.iter().copied()))
        {
            all.retain(|(name, _)| name != last);
            set_member(self.stored.get_mut(root).unwrap(), owner, Value::Struct(all));
        }
    }

    pub fn draw(&mut self) -> f32 {
        (self.random.next_u32() >> 8) as f32 / 16_777_216.0
    }

    pub fn spend(&mut self, units: u32) -> Walk<()> {
        self.budget = self.budget.checked_sub(units).ok_or(Exit::BudgetSpent)?;
        Ok(())
    }

    fn copy(&mut self, value: Val) -> Walk {
        self.spend(count_members(&value)).map(|()| value)
    }

    fn by_rule(&mut self, name: &str, rule: &str, this: Val) -> Walk {
        if self.rules.iter().any(|open| open == name) {
            return Ok(0.into());
        }
        self.rules.push(name.into());
        let value = self.evaluate(&molang::parse(rule).unwrap(), this);
        self.rules.pop();
        value.ok_or(Exit::BudgetSpent)
    }

    fn ask(&mut self, arguments: &[Val]) -> Option<Val> {
        self.calls.push(exact(&Value::Array(arguments.into())));
        world::echo(arguments).map(|value| match value {
            Value::Number(number) if !number.is_finite() => 0.into(),
            other => other,
        })
    }

    fn query(&mut self, name: &str, arguments: &[Val]) -> Walk {
        let answer = if name == "q.echo" { self.ask(arguments) } else { None };
        let key = arguments
            .first()
            .map(|key| if key.is_true() { exact(key).to_lowercase() } else { "0".into() });
        let keyed = key.and_then(|key| self.stored.get(&format!("{name}({key})")));
        Ok(match (name, answer.or(keyed.or(self.stored.get(name)).cloned())) {
            ("q.fixed", _) => 3.into(),
            ("q.number", Some(value)) => value.to_number().into(),
            (_, Some(value)) => value,
            ("q.ruled", None) => self.by_rule(
                name,
                world::QUERY_RULE,
                arguments.first().cloned().unwrap_or_default(),
            )?,
            // Its defaults are filled in with those of its members.
            ("q.shape", None) => Value::Struct(Vec::new()),
            (_, None)
                if world::has_catch_all(self.game_rules)
                    && let Some(answer) = self.ask(arguments) =>
            {
                answer
            }
            (_, None) => {
                self.warnings.insert(name.replace("q.", "query."));
                0.into()
            }
        })
    }
}

impl Evaluation<'_> {
    fn value(&mut self, id: NodeId) -> Walk {
        let tree = self.tree;
        Ok(match tree[id].kind() {
            Kind::Number(number) => number.into(),
            Kind::String(span) => tree.text()[span.range()].to_owned().into(),
            Kind::This => self.this.clone(),
            Kind::Name(name) => self.name(name, &[])?,
            Kind::Call(name, list) => {
                let reaches_host = match tree.path(name) {
                    "unknown" | "mod.bone" => world::has_catch_all(self.walker.game_rules),
                    path => matches!(path, "echo" | "log"),
                };
                let mut arguments = Vec::new();
                for argument in tree.items(list) {
                    let value = self.value(argument)?;
                    arguments.push(if reaches_host { self.walker.copy(value)? } else { value });
                }
                self.name(name, &arguments)?
            }
            Kind::Member(call, path) => {
                member(self.value(call)?, tree.lower_case(path).split('.')).unwrap_or_default()
            }
            Kind::Element(name, index) => {
                let (index, items) = (self.number(index)?, elements(self.name(name, &[])?));
                let index = if index.is_finite() { index.trunc().max(0.0) } else { 0.0 };
                items.get((index % items.len() as f32) as usize).cloned().unwrap_or_default()
            }
            Kind::Arrow(..) => 0.into(),
            Kind::Unary(UnaryOperator::Not, operand) => (!self.holds(operand)?).into(),
            Kind::Unary(UnaryOperator::Negate, operand) => (-self.number(operand)?).into(),
            Kind::Unary(_, operand) => self.number(operand)?.into(),
            Kind::Binary(operator, a, b) => self.binary(operator, a, b)?,
            Kind::Conditional(condition, then, otherwise) => {
                let chosen = if self.holds(condition)? { Some(then) } else { otherwise };
                chosen.map_or(Ok(0.into()), |branch| self.value(branch))?
            }
            Kind::Coalesce(value, fallback) => {
                let was_catching = std::mem::replace(&mut self.is_catching, true);
                let attempt = self.value(value);
                self.is_catching = was_catching;
                if let Err(Exit::Unset) = attempt { self.value(fallback)? } else { attempt? }
            }
            Kind::Assign(target, value) => {
                let value = self.value(value)?;
                self.assign(target, value)?
            }
            Kind::Return(value) => return Err(Exit::Return(self.value(value)?)),
            Kind::Loop(count, body) => {
                let passes = self.number(count)?.ceil() as usize;
                self.repeat(None, std::iter::repeat_n(0.into(), passes), body)?
            }
            Kind::ForEach(variable, array, body) => {
                let items = elements(self.value(array)?);
                self.repeat(Some(variable), items.into_iter(), body)?
            }
            Kind::Break => return Err(Exit::Break),
            Kind::Continue => return Err(Exit::Continue),
            Kind::Block(statements, last) => {
                tree.items(statements).try_for_each(|statement| self.value(statement).map(drop))?;
                last.map_or(Ok(0.into()), |last| self.last_statement(last))?
            }
            other => unreachable!("the walker does not know {other:?}"),
        })
    }

    fn number(&mut self, id: NodeId) -> Walk<f32> {
        Ok(self.value(id)?.to_number())
    }

    fn holds(&mut self, id: NodeId) -> Walk<bool> {
        Ok(self.value(id)?.is_true())
    }

    fn last_statement(&mut self, id: NodeId) -> Walk {
        let value = self.value(id)?;
        Ok(if let Kind::Assign(..) = self.tree[id].kind() { 0.into() } else { value })
    }

    fn binary(&mut self, operator: Op, a: NodeId, b: NodeId) -> Walk {
        Ok(match operator {
            Op::Divide => {
                let is_old = self.tree.engine_version() < EngineVersion::new(1, 19, 60);
                let divisor = self.number(b)?;
                let divisor = if is_old && !self.is_constant(b) { divisor.abs() } else { divisor };
                if divisor.abs() < f32::EPSILON { 0.0 } else { self.number(a)? / divisor }.into()
            }
            Op::Multiply => (self.number(a)? * self.number(b)?).into(),
            Op::Add => (self.number(a)? + self.number(b)?).into(),
            Op::Subtract => (self.number(a)? - self.number(b)?).into(),
            Op::Less => (self.number(a)? < self.number(b)?).into(),
            Op::LessOrEqual => (self.number(a)? <= self.number(b)?).into(),
            Op::Greater => (self.number(a)? > self.number(b)?).into(),
            Op::GreaterOrEqual => (self.number(a)? >= self.number(b)?).into(),
            Op::Equal => equal(&self.value(a)?, &self.value(b)?, self.walker.game_rules).into(),
            Op::NotEqual => {
                (!equal(&self.value(a)?, &self.value(b)?, self.walker.game_rules)).into()
            }
            Op::And => (self.holds(a)? && self.holds(b)?).into(),
            Op::Or => (self.holds(a)? || self.holds(b)?).into(),
            other => unreachable!("the walker does not know {other:?}"),
        })
    }

    fn is_constant(&self, id: NodeId) -> bool {
        let constant = |id| self.is_constant(id);
        let is_foldable = |name: Name| {
            let is_random =
                ["random", "die_roll"].iter().any(|word| self.tree.path(name).starts_with(word));
            name.namespace() == Namespace::Math && !is_random
        };
        match self.tree[id].kind() {
            Kind::Number(_) | Kind::String(_) => true,
            Kind::Name(name) => is_foldable(name),
            Kind::Call(name, list) => is_foldable(name) && self.tree.items(list).all(constant),
            Kind::Unary(_, a) => constant(a),
            Kind::Binary(_, a, b) => constant(a) && constant(b),
            Kind::Conditional(a, b, c) => constant(a) && constant(b) && c.is_none_or(constant),
            _ => false,
        }
    }

    fn repeat(
        &mut self,
        variable: Option<NodeId>,
        items: impl Iterator<Item = Val>,
        body: NodeId,
    ) -> Walk {
        for item in items {
            self.walker.spend(1)?;
            if let Some(variable) = variable {
                self.assign(variable, item)?;
            }
            match self.value(body) {
                Ok(_) | Err(Exit::Continue) => {}
                Err(Exit::Break) => break,
                Err(exit) => return Err(exit),
            }
        }
        Ok(0.into())
    }

    fn name(&mut self, name: Name, arguments: &[Val]) -> Walk {
        let path = self.tree.path(name);
        let mut segments = path.split('.');
        let root = segments.next().unwrap();
        let stored = |prefix| self.walker.stored.get(&format!("{prefix}.{root}")).cloned();
        let (namespace, value) = match name.namespace() {
            Namespace::Math => {
                let numbers: Vec<_> = arguments.iter().map(Value::to_number).collect();
                return crate::functions::math(self.walker, path, &numbers).map(Value::Number);
            }
            Namespace::Resource => return Ok(Value::resource(path)),
            Namespace::Array => {
                let array = world::arrays().into_iter().find(|(name, _)| *name == path);
                return Ok(array.map_or(0.into(), |(_, items)| Value::Array(items)));
            }
            Namespace::Query if path == "log" => {
                self.walker.logs.extend(arguments.first().map(exact));
                return Ok(arguments.first().cloned().unwrap_or_default());
            }
            Namespace::Query | Namespace::Host => {
                let value = match (
                    name.namespace(),
                    crate::functions::query(path, arguments, self.walker.game_rules),
                ) {
                    (Namespace::Host, _) => self
                        .walker
                        .query(&format!("{root}.{}", segments.next().unwrap()), arguments)?,
                    (_, Some(number)) => number.into(),
                    (_, None) => self.walker.query(&format!("q.{root}"), arguments)?,
                };
                return Ok(at_path(Some(value), root == "shape", segments).unwrap_or_default());
            }
            Namespace::Temp => ("temp", self.temps.get(root).cloned()),
            Namespace::Context => ("context", stored("c")),
            _ if root == "ruled" && stored("v").is_none() => {
                ("variable", Some(self.walker.by_rule("v.ruled", world::VARIABLE_RULE, 0.into())?))
            }
            _ => ("variable", stored("v")),
        };
        match at_path(value, (namespace, root) == ("variable", "d"), segments) {
            Some(value) => Ok(value),
            None if self.is_catching => Err(Exit::Unset),
            None => {
                self.walker.warnings.insert(format!("{namespace}.{path}"));
                if self.walker.game_rules == Rules::Game { Err(Exit::Unset) } else { Ok(0.into()) }
            }
        }
    }

    fn assign(&mut self, target: NodeId, value: Val) -> Walk {
        let value = self.walker.copy(value)?;
        let Kind::Name(name) = self.tree[target].kind() else { unreachable!("targets are names") };
        let mut segments = self.tree.path(name).split('.');
        let root = segments.next().unwrap();
        let place = match name.namespace() {
            Namespace::Temp => self.temps.entry(root.into()),
            _ if self.walker.rules.is_empty() => self.walker.stored.entry(format!("v.{root}")),
            _ => return Ok(value),
        };
        set_member(place.or_default(), &segments.collect::<Vec<_>>(), value.clone());
        Ok(value)
    }
}

pub fn equal(a: &Val, b: &Val, rules: Rules) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a == b,
        (Value::String(a), Value::String(b)) if rules.is_bedrock() => a == b,
        (Value::String(a), Value::String(b)) => a.eq_ignore_ascii_case(b),
        (Value::Resource(a), Value::Resource(b)) => a == b,
        _ => !a.is_true() && !b.is_true(),
    }
}

fn elements(value: Val) -> Vec<Val> {
    if let Value::Array(items) = value { items } else { Vec::new() }
}

fn count_members(value: &Val) -> u32 {
    let Value::Struct(members) = value else { return 0 };
    members.iter().map(|(_, member)| 1 + count_members(member)).sum()
}

fn member<'a>(value: Val, mut path: impl Iterator<Item = &'a str>) -> Option<Val> {
    path.try_fold(value, |value, wanted| {
        let Value::Struct(members) = value else { return None };
        members.into_iter().find(|(name, _)| name == wanted).map(|(_, member)| member)
    })
}

fn split(name: &str) -> (&str, Vec<&str>) {
    let end = name[2..].find('.').map_or(name.len(), |dot| dot + 2);
    (&name[..end], name[end..].split('.').skip(1).collect())
}

fn at_path<'a>(
    whole: Option<Val>,
    has_defaults: bool,
    path: impl Iterator<Item = &'a str> + Clone,
) -> Option<Val> {
    let stored = whole.and_then(|whole| member(whole, path.clone()));
    match member(world::member_defaults(), path).filter(|_| has_defaults) {
        Some(default) => Some(fill(stored, default)),
        None => stored,
    }
}

/// `value`, with `other` wherever it or one of its members is unset.
pub fn fill(value: Option<Val>, other: Val) -> Val {
    match (value, other) {
        (Some(Value::Struct(own)), Value::Struct(others)) => {
            let mut all = BTreeMap::from_iter(own);
            for (name, other) in others {
                let filled = fill(all.remove(&name), other);
                all.insert(name, filled);
            }
            Value::Struct(all.into_iter().collect())
        }
        (value, other) => value.unwrap_or(other),
    }
}

fn set_member(place: &mut Val, path: &[&str], value: Val) {
    let [first, rest @ ..] = path else { return *place = value };
    let mut members: BTreeMap<_, _> = match std::mem::take(place) {
        Value::Struct(members) => members.into_iter().collect(),
        _ => BTreeMap::new(),
    };
    set_member(members.entry(first.to_string().into()).or_default(), rest, value);
    *place = Value::Struct(members.into_iter().collect());
}
