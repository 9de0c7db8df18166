//! The game's rule that an unset name ends its expression.

use rustc_hash::{FxHashMap, FxHashSet};

use super::graph::Operand;
use crate::run::layout::{Cell, Layout, RESULT};
use crate::syntax::Namespace;

type Root = (Namespace, Box<str>);

/// Which names end an expression when they are unset. In an entity, only those that one of its
/// scripts assigns do. That is not known until the last script is compiled, so the programs before
/// then read the answer from a cell.
#[derive(Default)]
pub(super) struct UnsetRule {
    cells: FxHashMap<Root, Cell>,
    assigned: FxHashSet<Root>,
    is_entity_finished: bool,
}

impl UnsetRule {
    /// Not 0 if the name with this first segment ends an expression when it is unset.
    pub fn applies_to(&mut self, namespace: Namespace, root: &str, layout: &mut Layout) -> Operand {
        let root = (namespace, root.into());
        if self.is_entity_finished {
            return Operand::of(self.assigned.contains(&root).into());
        }
        Operand::cell(*self.cells.entry(root).or_insert_with(|| layout.add_cell(1.0)))
    }

    pub fn note_assignment(&mut self, namespace: Namespace, root: &str) {
        if !self.is_entity_finished {
            self.assigned.insert((namespace, root.into()));
        }
    }

    /// Exempts the names that nothing has assigned, and the `supplied` variables.
    pub fn finish_entity(&mut self, supplied: &[&str], layout: &mut Layout) {
        self.is_entity_finished = true;
        for root in supplied {
            self.assigned.remove(&(Namespace::Variable, root.to_ascii_lowercase().into()));
        }
        for (root, cell) in self.cells.drain() {
            layout.initial[usize::from(cell)] = self.assigned.contains(&root).into();
        }
    }

    /// Forgets the cells that an overflowing layout has taken back.
    pub fn retain_cells_of(&mut self, layout: &Layout) {
        let held = usize::from(RESULT.tag) + 1..layout.initial.len();
        self.cells.retain(|_, &mut cell| held.contains(&usize::from(cell)));
    }
}
