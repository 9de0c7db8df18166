//! Struct members: which of them a program keeps in slots, and their defaults.

use rustc_hash::FxHashSet;

use super::graph::Pair;
use super::lowerer::Lowerer;
use crate::Value;
use crate::name::{Family, split_path};
use crate::run::layout::Layout;
use crate::run::routine::Routine;
use crate::run::symbols::TextKind;
use crate::run::tag::Raw;
use crate::syntax::{Expression, Kind, Namespace};

/// A stored name, as a text spells it.
#[derive(Clone, Copy)]
pub(super) struct Path<'a> {
    pub family: Family,
    pub root: &'a str,
    /// Dotted, or empty.
    pub members: &'a str,
    whole: &'a str,
}

impl<'a> Path<'a> {
    /// Any namespace but those of queries and context values is taken for that of variables.
    #[inline]
    pub fn new(namespace: Namespace, whole: &'a str) -> Self {
        let (root, members) = split_path(whole, if namespace == Namespace::Host { 2 } else { 1 });
        let family = match namespace {
            Namespace::Query | Namespace::Host => Family::Query,
            Namespace::Context => Family::Context,
            _ => Family::Variable,
        };
        Self { family, root, members, whole }
    }
}

impl Lowerer<'_> {
    /// Notes every path that the program uses, in its own texts and in the rules that they reach.
    /// Each is then read and written in the slot of the shortest one that it starts with, so no
    /// program uses the slots of both a struct and one of its members.
    pub fn plan_members<'t>(&mut self, trees: impl Iterator<Item = &'t Expression> + Clone) {
        use Namespace::{Context, Host, Query, Variable};
        if !trees.clone().any(Expression::has_members) {
            return;
        }
        let environment = self.context.environment.clone();
        let mut unseen: Vec<&Expression> = Vec::new();
        trees.for_each(|tree| unseen.push(tree));
        let (mut seen, mut taken) = (FxHashSet::default(), self.layout.members.len());
        while let Some(tree) = unseen.pop() {
            for kind in tree.nodes().map(|node| node.kind()) {
                let name = kind.name();
                let name =
                    name.filter(|n| matches!(n.namespace(), Variable | Context | Query | Host));
                let Some(name) = name else { continue };
                let Path { family, root, members, whole } =
                    Path::new(name.namespace(), tree.path(name));
                let declaration = environment.declaration(family, root);
                if let Some(declaration) = declaration
                    && seen.insert((family as usize, root))
                {
                    unseen.extend(declaration.rules());
                }
                // A query that is not declared warns when the whole of it is unset.
                let is_stored =
                    declaration.map_or(family != Family::Query, |own| own.is_stored(family));
                let paths = &mut self.paths[family as usize];
                let used = if is_stored && matches!(kind, Kind::Name(_)) { whole } else { root };
                if paths.contains(root) || paths.contains(used) {
                    continue;
                }
                let added = if used == root {
                    0
                } else {
                    self.layout.missing_members(family, root, members)
                };
                if added == 0 || taken + added <= Layout::MAX_COMPILED_MEMBER_SLOTS {
                    taken += added;
                    paths.insert(used.into());
                } else {
                    paths.insert(root.into());
                }
            }
        }
    }

    /// The input in whose slot this program keeps a path, and the members that lie within its value.
    #[inline]
    pub fn input_of<'p>(&mut self, path: Path<'p>) -> (usize, &'p str) {
        match self.member_in_slot(path) {
            Some((member, rest)) => {
                (self.context.member(self.layout, path.family, path.root, member), rest)
            }
            None => (self.context.input(self.layout, path.family, path.root), path.members),
        }
    }

    /// Splits a path's members into those that name a slot and the rest, unless none does.
    #[inline]
    pub fn member_in_slot<'p>(&self, path: Path<'p>) -> Option<(&'p str, &'p str)> {
        let paths = &self.paths[path.family as usize];
        if path.members.is_empty() || paths.contains(path.root) {
            return None;
        }
        let mut splits = (1..=path.members.split('.').count()).map(|n| split_path(path.members, n));
        splits.find(|(member, _)| paths.contains(&path.whole[..path.root.len() + 1 + member.len()]))
    }

    /// `path` is dotted, or empty for the value itself.
    pub fn members(&mut self, of: Pair, path: &str) -> Pair {
        if path.is_empty() {
            of
        } else if of.known_tag().is_some() {
            Pair::UNSET
        } else {
            let keys = self.keys(path);
            self.call_routine(Routine::Member(keys), &[of])
        }
    }

    pub fn keys(&mut self, path: &str) -> Box<[u32]> {
        path.split('.').map(|member| self.key(member)).collect()
    }

    fn key(&mut self, member: &str) -> u32 {
        self.context.text(self.layout, TextKind::String, member).class()
    }

    /// Fills in the defaults that are declared at, or within, these members of an input's root.
    #[inline]
    pub fn with_member_defaults(&mut self, input: usize, members: &str, value: Pair) -> Pair {
        let declaration = self.layout.inputs[self.layout.root_of(input)].declaration.as_ref();
        let declaration = declaration.filter(|own| own.member_defaults().is_some()).cloned();
        match declaration.as_ref().and_then(|own| own.member_defaults()?.member(members)) {
            Some(default) => self.with_default(value, default),
            None => value,
        }
    }

    fn with_default(&mut self, value: Pair, default: &Value<'_>) -> Pair {
        if !matches!(default, Value::Struct(_)) {
            let default = self.constant(default);
            return self.graph.or_else(value, Pair::of(default));
        }
        let mut leaves = Vec::new();
        self.list_leaves(default, &mut Vec::new(), &mut leaves);
        self.call_routine(Routine::WithDefaults(leaves.into()), &[value])
    }

    fn list_leaves(
        &mut self,
        of: &Value<'_>,
        path: &mut Vec<u32>,
        to: &mut Vec<(Box<[u32]>, Raw)>,
    ) {
        let Value::Struct(members) = of else {
            return to.push((path.as_slice().into(), self.constant(of)));
        };
        for (name, member) in members {
            path.push(self.key(name));
            self.list_leaves(member, path, to);
            path.pop();
        }
    }

    /// The default of a member is a number, a string or a resource.
    fn constant(&mut self, default: &Value<'_>) -> Raw {
        match default {
            Value::String(text) => {
                Raw::tagged(self.context.text(self.layout, TextKind::String, text))
            }
            Value::Resource(name) => {
                Raw::tagged(self.context.text(self.layout, TextKind::Resource, name))
            }
            other => Raw::number(other.to_number()),
        }
    }
}
