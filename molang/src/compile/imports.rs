//! What a module's programs took from their compiler, so that another compiler can supply the same.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::context::{Context, Import};
use super::graph::Operand;
use super::relocation::Relocation;
use crate::declaration::{Declaration, Fallback};
use crate::run::layout::{Input, Layout};
use crate::run::tag::{Raw, Tag};
use crate::run::{Scope, Slot};

#[derive(Debug)]
pub(super) struct Imports {
    /// That of the compiler which answered.
    pub scope: Arc<Scope>,
    /// Each once, in order of first use. That order numbers the strings.
    pub list: Box<[Import]>,
    pub registers: usize,
}

impl Imports {
    pub fn new(scope: Arc<Scope>, all: Vec<Import>, registers: usize) -> Self {
        let mut seen = FxHashSet::default();
        let list = all.iter().filter(|&import| seen.insert(import)).cloned().collect();
        Self { scope, list, registers }
    }

    /// The work of supplying them. Each compiler keeps its own copy of every name and string.
    pub fn weight(&self, source: &Layout) -> usize {
        let bytes = |import: &Import| match import {
            &Import::Input(index) => {
                source.inputs[index].root.len() + source.inputs[index].path().len()
            }
            &Import::Warning(index) => source.warnings[index as usize].name().len(),
            Import::Text(_, text, _)
            | Import::ForeignVariable(text)
            | Import::AssignedRoot(_, text)
            | Import::EndsIfUnset(_, text, _) => text.len(),
            Import::Key { .. } | Import::Assignment(_) | Import::AssignedInput(_) => 0,
        };
        self.list.iter().map(|import| 4 + bytes(import) / 8).sum()
    }

    /// Asks another compiler for the same things, and gives where it keeps them. `source` is the
    /// layout of [`scope`](Self::scope).
    ///
    /// It gives `None` if an answer that was folded into the code differs: a name's declaration, or
    /// the number of a string.
    pub fn resolve(
        &self,
        source: &Layout,
        context: &mut Context,
        layout: &mut Layout,
    ) -> Option<Relocation> {
        let mut relocation = Relocation::default();
        for import in &self.list {
            match import {
                &Import::Input(index) => {
                    let theirs = &source.inputs[index];
                    let own_index = counterpart(theirs, context, layout)?;
                    let own = &layout.inputs[own_index];
                    let roots = [source.root_of(index), layout.root_of(own_index)];
                    compiles_alike(&source.inputs[roots[0]], &layout.inputs[roots[1]])
                        .then_some(())?;
                    relocation.add_input(index, own_index);
                    relocation.add_slot(theirs.slot, own.slot);
                    if let Some((theirs, own)) = theirs.warning.zip(own.warning) {
                        relocation.add_warning(theirs, own);
                    }
                }
                &Import::Key { input, number, tag, slot } => {
                    let key = Raw { number: f32::from_bits(number), tag: Tag(f32::from_bits(tag)) };
                    relocation.add_slot(slot, layout.keyed_slot(relocation.input(input), key));
                }
                Import::Text(kind, text, tag) => {
                    (layout.symbols.intern(*kind, text).0.to_bits() == *tag).then_some(())?;
                }
                &Import::Warning(index) => {
                    let name = source.warnings[index as usize].name().to_owned();
                    relocation.add_warning(index, context.unset_warning(layout, name));
                }
                &Import::Assignment(warning) => {
                    context.note_assignment(layout, relocation.warning(warning));
                }
                &Import::AssignedInput(input) => {
                    context.note_assigned_input(layout, relocation.input(input))
                }
                Import::ForeignVariable(root) => context.note_foreign_variable(layout, root),
                Import::AssignedRoot(namespace, root) => {
                    context.note_assigned_root(*namespace, root);
                }
                Import::EndsIfUnset(namespace, root, theirs) => {
                    match (*theirs, context.ends_if_unset(layout, *namespace, root)?) {
                        (Operand::Cell(theirs), Operand::Cell(own)) => {
                            relocation.add_cell(theirs as _, own as _);
                        }
                        (theirs, own) => (theirs == own).then_some(())?,
                    }
                }
            }
        }
        for index in 0..self.registers {
            relocation.add_cell(source.registers[index], layout.register(index));
        }
        Some(relocation)
    }

    /// The slots that the programs mention, in a compiler that `relocation` leads to.
    pub fn slots(&self, layout: &Layout, relocation: &Relocation) -> Box<[Slot]> {
        let inputs = self.list.iter().filter_map(|import| match *import {
            Import::Input(index) => Some(layout.ancestors(relocation.input(index))),
            _ => None,
        });
        inputs.flatten().map(|input| layout.inputs[input].slot).collect()
    }
}

/// The same name in another compiler, unless it is a member for which that has no slot left.
fn counterpart(theirs: &Input, context: &mut Context, layout: &mut Layout) -> Option<usize> {
    let (family, root, path) = (theirs.family, &*theirs.root, theirs.path());
    if path.is_empty() {
        return Some(context.input(layout, family, root));
    }
    let room = Layout::MAX_COMPILED_MEMBER_SLOTS.saturating_sub(layout.members.len());
    let fits = layout.missing_members(family, root, path) <= room;
    fits.then(|| context.member(layout, family, root, path))
}

/// Whether reading either input lowers to the same code.
fn compiles_alike(a: &Input, b: &Input) -> bool {
    fn key(declaration: &Declaration) -> impl PartialEq {
        let rule = match &declaration.fallback {
            Fallback::Rule(rule) => Some((rule.text(), rule.engine_version())),
            Fallback::Value(_) => None,
        };
        let functions = (declaration.function, declaration.default_function);
        let derived_rule = declaration.derived_rule.as_deref().map(|rule| rule.text());
        (
            declaration.numeric,
            declaration.fixed,
            functions,
            rule,
            declaration.rule_use,
            derived_rule,
            declaration.member_defaults(),
            (declaration.store, declaration.tested_query),
        )
    }
    (a.default, a.catch_all) == (b.default, b.catch_all)
        && a.declaration.as_deref().map(key) == b.declaration.as_deref().map(key)
}
