//! What is known, while lowering, of the names that a program assigns.

use rustc_hash::FxHashMap;

use super::graph::{Mutable, Pair};
use crate::run::Slot;

/// The variables and temps that a program assigns. What each is known to hold is passed straight
/// from a write to the reads after it, so that most temps never reach memory.
#[derive(Default)]
pub(super) struct Locals {
    pub all: Vec<Local>,
    pub by_input: FxHashMap<usize, usize>,
    /// The locals that have become known, in order.
    learnt: Vec<usize>,
    /// How many at the start of `learnt` have already been forgotten, and need no second visit.
    forgotten: usize,
}

pub(super) struct Local {
    pub home: Home,
    pub known: Option<Pair>,
}

#[derive(Clone, Copy)]
pub(super) enum Home {
    Variable(Slot),
    Temp([Mutable; 2]),
}

impl Locals {
    pub fn mark(&self) -> usize {
        self.learnt.len()
    }

    pub fn forget_since(&mut self, mark: usize) {
        let since = &self.learnt[mark.max(self.forgotten)..];
        since.iter().for_each(|&local| self.all[local].known = None);
    }

    pub fn forget_all(&mut self) {
        self.forget_since(0);
        self.forgotten = self.learnt.len();
    }

    pub fn add(&mut self, home: Home) -> usize {
        self.all.push(Local { home, known: None });
        self.all.len() - 1
    }

    pub fn learn(&mut self, local: usize, value: Pair) {
        self.all[local].known = Some(value);
        self.learnt.push(local);
    }
}
