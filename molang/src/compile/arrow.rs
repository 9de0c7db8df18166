//! `a->b`: reading a variable or a query of another entity.

use super::graph::{Operand, Pair};
use super::lowerer::Lowerer;
use super::members::Path;
use super::predicate::Guard;
use crate::name::{Family, split_path};
use crate::run::routine::{Reach, Routine};
use crate::syntax::{Expression, Kind, Name, Namespace, NodeId};

impl Lowerer<'_> {
    pub fn arrow(&mut self, tree: &Expression, entity: NodeId, read: NodeId) -> Pair {
        if let Kind::Arrow(..) = tree[entity].kind() {
            return Pair::ZERO;
        }
        // A name that holds no entity is the usual case, and no mistake.
        let entity = self.peek(tree, entity).unwrap_or_else(|| self.value(tree, entity));
        let reach = self.call_routine(Routine::Reach, &[entity]).number;
        let is_entity = self.graph.less(Operand::ZERO, reach);
        let value = self.branch(Guard::when(is_entity), |lowerer| {
            let value = lowerer.read_of(tree, read, (entity, reach));
            lowerer.graph.or_else(value, Pair::ZERO)
        });
        self.graph.select_pair(is_entity, value, Pair::ZERO)
    }

    fn read_of(&mut self, tree: &Expression, read: NodeId, of: (Pair, Operand)) -> Pair {
        match tree[read].kind() {
            Kind::Name(name) if name.namespace() == Namespace::Variable => {
                self.variable_of(tree, read, name, of)
            }
            Kind::Name(name) => self.query_of(tree, name, Vec::new(), of),
            Kind::Call(name, arguments) => {
                let mut values = Vec::new();
                for argument in tree.items(arguments) {
                    let value = self.value(tree, argument);
                    values.push(self.copied(value));
                }
                self.query_of(tree, name, values, of)
            }
            Kind::Member(call, path) => {
                let value = self.read_of(tree, call, of);
                self.members(value, tree.lower_case(path))
            }
            _ => Pair::ZERO,
        }
    }

    fn variable_of(
        &mut self,
        tree: &Expression,
        read: NodeId,
        name: Name,
        of: (Pair, Operand),
    ) -> Pair {
        let (path, (entity, reach)) = (tree.path(name), of);
        self.context.note_foreign_variable(self.layout, split_path(path, 1).0);
        let answer =
            self.call_routine(Routine::Ask(Family::Variable.spell(path).into()), &[entity]);
        let Some(own) = self.context.asks_itself.then(|| self.peek(tree, read)).flatten() else {
            return answer;
        };
        let is_itself = self.graph.equal(reach, Operand::of(Reach::SameQueries.number()));
        self.graph.select_pair(is_itself, own, answer)
    }

    fn query_of(
        &mut self,
        tree: &Expression,
        name: Name,
        mut arguments: Vec<Pair>,
        (entity, reach): (Pair, Operand),
    ) -> Pair {
        let (namespace, path) = (name.namespace(), tree.path(name));
        let is_shared = self.graph.equal(reach, Operand::of(Reach::SameQueries.number()));
        let own =
            self.branch(Guard::when(is_shared), |lowerer| lowerer.apply(tree, name, &arguments));
        arguments.insert(0, entity);
        let Path { root, members, .. } = Path::new(namespace, path);
        let answer = self.branch(Guard::unless(is_shared), |lowerer| {
            let ask = Routine::Ask(Family::Query.spell(root).into());
            let answer = lowerer.call_routine(ask, &arguments);
            lowerer.members(answer, members)
        });
        self.graph.select_pair(is_shared, own, answer)
    }
}
