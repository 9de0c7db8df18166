//! What the Molang of each definition reads and sets, with the places, for the checks that need to
//! know the file or the entity that it serves.

use std::ops::Range;

use bedrock_anim::internal::Defined;
use bedrock_json::{NameMap, Place};
use bedrock_query_api::Query;
use molang::syntax::{BinaryOperator, Kind, Namespace, NodeId, UnaryOperator};
use molang::{EngineVersion, Expression, Value};
use rustc_hash::FxHashSet;

use crate::definitions::{ClientEntity, Definitions};

#[derive(Debug)]
pub(super) struct Mention {
    pub what: Mentioned,
    pub place: Place,
}

#[derive(Debug)]
pub(super) enum Mentioned {
    /// A variable, by its first segment, that is read with no `??` to fall back on.
    Read(Box<str>),
    /// A temp that is read and that its own text does not set.
    UnsetTemp(Box<str>),
    Context(Box<str>),
    Assigned(Box<str>),
    AssignedTemp(Box<str>),
    /// A property that is read, unless its text asks whether there is one.
    Property(Box<str>),
    OptionalProperty(Box<str>),
    Comparison {
        property: Box<str>,
        with: Value<'static>,
    },
    /// A query that the game restricts, or that is given a number of arguments that it does not take.
    Query {
        query: Query,
        arguments: usize,
        version: EngineVersion,
    },
}

/// The mentions in each definition, by its file and its name.
#[derive(Default)]
pub(super) struct Mentions(NameMap<Vec<Mention>>);

impl Mentions {
    /// Files the mentions of one file under the definitions that they lie in.
    pub fn add<T>(&mut self, all: Vec<Mention>, defined: &[Defined<'_, T>]) {
        let bodies = Vec::from_iter(defined.iter().map(|own| own.body.place().span()));
        let keys = Vec::from_iter(defined.iter().map(|own| key(&own.key.place(), &own.name)));
        for mention in all {
            let start = mention.place.span().start;
            if let Some(key) = keys.get(bodies.partition_point(|body| body.end <= start)) {
                self.0.get_or_insert_with(key, Vec::new).push(mention);
            }
        }
    }

    /// Those of an entity and of all that it names, each definition's with its name.
    pub fn of<'a>(
        &'a self,
        entity: &'a ClientEntity,
        all: &'a Definitions,
    ) -> Vec<(&'a str, &'a [Mention])> {
        let used = [(entity.identifier(), entity.place())].into_iter().chain(all.used_by(entity));
        let mut seen = FxHashSet::default();
        let found =
            used.filter_map(|(name, place)| Some((name, self.0.index_of(&key(place, name))?)));
        found
            .filter(|&(_, index)| seen.insert(index))
            .filter_map(|(name, index)| Some((name, &**self.0.get_index(index)?.1)))
            .collect()
    }
}

fn key(place: &Place, name: &str) -> String {
    format!("{}\n{name}", place.source().name())
}

/// The mentions of variables and properties in one text. A variable is mentioned once as read.
pub(super) fn in_text(tree: &Expression, place: &dyn Fn(Range<usize>) -> Place) -> Vec<Mention> {
    let root = |name| tree.path(name).split('.').next().unwrap_or_default();
    let mut all = Vec::new();
    let mut add =
        |what, id: NodeId| all.push(Mention { what, place: place(tree[id].span().range()) });
    // These are the names that are assigned, the reads that are mentioned, and the properties asked about.
    let (mut assigned, mut read, mut optional) =
        <(FxHashSet<_>, FxHashSet<_>, FxHashSet<_>)>::default();
    for node in tree.nodes() {
        match node.kind() {
            Kind::Assign(target, _) | Kind::ForEach(target, ..) => {
                if let Kind::Name(name) = tree[target].kind()
                    && assigned.insert((name.namespace(), root(name)))
                {
                    match name.namespace() {
                        Namespace::Variable => add(Mentioned::Assigned(root(name).into()), target),
                        _ => add(Mentioned::AssignedTemp(root(name).into()), target),
                    }
                }
            }
            call => optional.extend(argument_of(tree, call, "has_property")),
        }
    }
    let mut unseen = vec![tree.root()];
    while let Some(id) = unseen.pop() {
        let kind = tree[id].kind();
        match kind {
            Kind::Name(name) => {
                let key = (name.namespace(), root(name));
                match key.0 {
                    _ if assigned.contains(&key) || !read.insert(key) => {}
                    Namespace::Variable => add(Mentioned::Read(key.1.into()), id),
                    Namespace::Context => add(Mentioned::Context(key.1.into()), id),
                    Namespace::Temp => add(Mentioned::UnsetTemp(key.1.into()), id),
                    _ => {}
                }
            }
            // What follows `->` is another entity's, and what stands before `??` may be unset.
            Kind::Arrow(only, _) | Kind::Coalesce(_, only) => unseen.push(only),
            _ => {
                let children = Vec::from_iter(tree.children(id));
                let property = |id: NodeId| argument_of(tree, tree[id].kind(), "property");
                if let Some(name) = property(id).filter(|name| !optional.contains(name)) {
                    add(Mentioned::Property(name.into()), id);
                }
                if let Some(name) = argument_of(tree, kind, "has_property") {
                    add(Mentioned::OptionalProperty(name.into()), id);
                }
                for (subject, other) in comparisons(tree, kind, &children) {
                    if let (Some(name), Some(with)) = (property(subject), literal(tree, other)) {
                        add(
                            Mentioned::Comparison {
                                property: name.into(),
                                with: with.into_owned(),
                            },
                            other,
                        );
                    }
                }
                unseen.extend(children.into_iter().rev());
            }
        }
    }
    all
}

/// The pairs of a node's children that it tests for equality.
fn comparisons(tree: &Expression, kind: Kind, children: &[NodeId]) -> Vec<(NodeId, NodeId)> {
    match (kind, children) {
        (Kind::Binary(BinaryOperator::Equal | BinaryOperator::NotEqual, a, b), _) => {
            vec![(a, b), (b, a)]
        }
        (Kind::Call(name, _), [first, others @ ..]) if matches!(tree.path(name), "any" | "all") => {
            others.iter().map(|&other| (*first, other)).collect()
        }
        _ => Vec::new(),
    }
}

/// The string that a call of `query` begins its arguments with.
fn argument_of<'t>(tree: &'t Expression, call: Kind, query: &str) -> Option<&'t str> {
    let Kind::Call(name, arguments) = call else { return None };
    let is_wanted = name.namespace() == Namespace::Query && tree.path(name) == query;
    string(tree, tree.items(arguments).next().filter(|_| is_wanted)?)
}

fn string(tree: &Expression, id: NodeId) -> Option<&str> {
    match tree[id].kind() {
        Kind::String(span) => tree.text().get(span.range()),
        _ => None,
    }
}

fn literal(tree: &Expression, id: NodeId) -> Option<Value<'_>> {
    match tree[id].kind() {
        Kind::Number(number) => Some(number.into()),
        Kind::Unary(UnaryOperator::Negate, operand) => match tree[operand].kind() {
            Kind::Number(number) => Some((-number).into()),
            _ => None,
        },
        _ => string(tree, id).map(Value::from),
    }
}
