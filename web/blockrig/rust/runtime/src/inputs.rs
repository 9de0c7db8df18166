//! Finds what a rig wants from its host, and what its Molang does with each.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use blockrig::molang::Expression;
use blockrig::molang::syntax::{
    BinaryOperator, Kind as Syntax, Name, Namespace, NodeId, UnaryOperator,
};
use blockrig::queries::{Info, Kind, Origin};
use blockrig::{PropertyType, Rig};
use serde::Serialize;
use tsify::Tsify;

/// A name that the host can supply.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct InputInfo {
    /// As Molang reads it, with any constant first argument: `query.position(1)`.
    name: String,
    /// The property that it reads, if that is declared and so is for `setProperty`.
    property: Option<String>,
    /// As it is declared, or else as it is used.
    r#type: InputType,
    /// An enum's values, or else the strings that it is compared with.
    strings: Vec<String>,
    /// The numbers that it is compared with, rising.
    numbers: Vec<f32>,
    /// The least and the most that a property can be.
    range: Option<[f32; 2]>,
    /// A sentence or two about a known query, in Markdown.
    description: Option<&'static str>,
}

#[derive(Clone, Copy, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum InputType {
    Flag,
    Integer,
    Number,
    String,
}

/// What the Molang does with one name.
#[derive(Default)]
struct Usage {
    info: Option<Info>,
    reads: usize,
    /// How many of those only ask whether it is true.
    tests: usize,
    /// Whether it is an index, or must equal some number.
    is_discrete: bool,
    strings: BTreeSet<String>,
    numbers: Vec<f32>,
}

struct Survey<'a> {
    rig: &'a Rig,
    host_variables: HashSet<&'a str>,
    usages: BTreeMap<String, Usage>,
}

pub fn of(rig: &Rig) -> Vec<InputInfo> {
    let host_variables = rig.host_variables().map(|(name, _)| name).collect();
    let mut survey = Survey { rig, host_variables, usages: BTreeMap::new() };
    rig.expressions().for_each(|expression| survey.add(expression));
    let mut trial = rig.spawn();
    let usages = survey.usages.into_iter().filter(|(name, _)| trial.set_named(name, 0).is_ok());
    usages.map(|(name, usage)| usage.describe(name).with_declaration(rig)).collect()
}

impl Survey<'_> {
    fn add(&mut self, tree: &Expression) {
        let mut unseen = vec![(tree.root(), None)];
        while let Some((id, parent)) = unseen.pop() {
            if let Some(usage) = self.usage_of(tree, id) {
                usage.add(tree, id, parent);
            }
            match tree[id].kind() {
                // What follows an arrow is another entity's.
                Syntax::Arrow(entity, _) => unseen.push((entity, Some(id))),
                _ => unseen.extend(tree.children(id).map(|child| (child, Some(id)))),
            }
        }
    }

    fn usage_of(&mut self, tree: &Expression, id: NodeId) -> Option<&mut Usage> {
        let (name, key) = match tree[id].kind() {
            Syntax::Name(name) => (name, None),
            Syntax::Call(name, arguments) => (name, tree.items(arguments).next()),
            _ => return None,
        };
        let (mut full, catalog) = (tree.full_name(name), self.rig.queries());
        let info = catalog.find(&full).map(|query| catalog.info(query));
        if !self.is_the_hosts(name, &full, info.as_ref()) {
            return None;
        }
        if let Some(text) = key.and_then(|key| string(tree, key)) {
            full += &format!("('{text}')");
        } else if let Some(number) = key.and_then(|key| number(tree, key)) {
            full += &format!("({number})");
        }
        Some(self.usages.entry(full).or_insert_with(|| Usage { info, ..Usage::default() }))
    }

    fn is_the_hosts(&self, name: Name, full: &str, info: Option<&Info>) -> bool {
        match name.namespace() {
            Namespace::Query | Namespace::Host => {
                !info.is_some_and(|info| matches!(info.origin, Origin::Runtime | Origin::Language))
            }
            Namespace::Variable | Namespace::Context => {
                let root_end = full.match_indices('.').nth(1).map_or(full.len(), |(at, _)| at);
                [full, &full[..root_end]].iter().any(|name| self.host_variables.contains(name))
            }
            _ => false,
        }
    }
}

impl Usage {
    fn add(&mut self, tree: &Expression, id: NodeId, parent: Option<NodeId>) {
        use BinaryOperator::{
            And, Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual, Or,
        };
        self.reads += 1;
        match parent.map(|parent| tree[parent].kind()) {
            Some(Syntax::Unary(UnaryOperator::Not, _) | Syntax::Binary(And | Or, ..)) => {
                self.tests += 1
            }
            Some(Syntax::Conditional(condition, ..)) if condition == id => self.tests += 1,
            Some(Syntax::Element(..)) => self.is_discrete = true,
            Some(Syntax::Binary(Equal | NotEqual, a, b)) => {
                self.is_discrete |= [a, b].iter().any(|&side| number(tree, side).is_some());
                self.compare(tree, [a, b]);
            }
            Some(Syntax::Binary(Less | LessOrEqual | Greater | GreaterOrEqual, a, b)) => {
                self.compare(tree, [a, b])
            }
            Some(Syntax::Call(name, arguments))
                if matches!(
                    &*tree.full_name(name),
                    "query.any" | "query.all" | "query.in_range"
                ) =>
            {
                self.compare(tree, tree.items(arguments))
            }
            _ => {}
        }
    }

    fn compare(&mut self, tree: &Expression, operands: impl IntoIterator<Item = NodeId>) {
        for operand in operands {
            self.strings.extend(string(tree, operand).map(str::to_owned));
            self.numbers.extend(number(tree, operand));
        }
    }

    fn describe(mut self, name: String) -> InputInfo {
        self.numbers.sort_by(f32::total_cmp);
        self.numbers.dedup();
        InputInfo {
            r#type: self.input_type(&name),
            name,
            property: None,
            strings: self.strings.into_iter().collect(),
            numbers: self.numbers,
            range: None,
            description: self.info.map(|info| info.description).filter(|text| !text.is_empty()),
        }
    }

    fn input_type(&self, name: &str) -> InputType {
        let is_named_as_flag =
            [".is_", ".has_", ".can_", ":is_", ":has_"].iter().any(|prefix| name.contains(prefix));
        match self.info.as_ref().map(|info| info.kind) {
            Some(Kind::Flag) => InputType::Flag,
            Some(Kind::String) => InputType::String,
            Some(Kind::Any) | None if !self.strings.is_empty() => InputType::String,
            Some(Kind::Any) | None if is_named_as_flag || self.tests == self.reads => {
                InputType::Flag
            }
            // Any amount may be tested against 0.
            _ if self.is_discrete
                && self.numbers != [0.0]
                && self.numbers.iter().all(|number| number.fract() == 0.0) =>
            {
                InputType::Integer
            }
            _ => InputType::Number,
        }
    }
}

impl InputInfo {
    fn with_declaration(mut self, rig: &Rig) -> Self {
        let name = self.name.strip_prefix("query.property('").and_then(|it| it.strip_suffix("')"));
        let mut declared = rig.properties().map(|(_, property)| property);
        let Some(property) =
            declared.find(|own| name.is_some_and(|name| own.name().eq_ignore_ascii_case(name)))
        else {
            return self;
        };
        self.property = Some(property.name().into());
        (self.r#type, self.range) = match property.value_type() {
            PropertyType::Int(range) => {
                (InputType::Integer, Some([*range.start() as f32, *range.end() as f32]))
            }
            PropertyType::Float(range) => (InputType::Number, Some([*range.start(), *range.end()])),
            PropertyType::Enum(values) => {
                self.strings = values.iter().map(ToString::to_string).collect();
                (InputType::String, None)
            }
            _ => (InputType::Flag, None),
        };
        self
    }
}

fn string(tree: &Expression, id: NodeId) -> Option<&str> {
    let Syntax::String(span) = tree[id].kind() else { return None };
    Some(&tree.text()[span.range()])
}

fn number(tree: &Expression, id: NodeId) -> Option<f32> {
    let (sign, id) = match tree[id].kind() {
        Syntax::Unary(UnaryOperator::Negate, operand) => (-1.0, operand),
        _ => (1.0, id),
    };
    let Syntax::Number(number) = tree[id].kind() else { return None };
    number.is_finite().then_some(sign * number)
}
