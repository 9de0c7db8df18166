//! What a compiler remembers from one program to the next.

use rustc_hash::FxHashMap;

use super::graph::Operand;
use super::unset::UnsetRule;
use crate::environment::Environment;
use crate::error::Error;
use crate::name::Family;
use crate::run::layout::{Extent, Layout};
use crate::run::symbols::TextKind;
use crate::run::tag::{Raw, Tag};
use crate::run::{Slot, Warning, WarningKind};
use crate::syntax::Namespace;

/// What lowering needs to know beside the layout. Lowering changes either only through these
/// methods, so that a module can record all that it depends on.
#[derive(Default)]
pub(super) struct Context {
    pub environment: Environment,
    pub arrays: FxHashMap<Box<str>, Tag>,
    /// The warnings for temps and struct members, by full name.
    pub warnings: FxHashMap<String, u32>,
    /// `None` where an unset name only reads 0.
    pub unset_rule: Option<UnsetRule>,
    /// What has been asked for since a module was begun.
    pub imports: Option<Vec<Import>>,
    /// Whether the entity whose queries are the asker's is the asker itself. No module is compiled so.
    pub asks_itself: bool,
    /// Those of the program that is being compiled, as its code will have them.
    pub names: u64,
    pub work: usize,
}

/// One call of a [`Context`], with its answer. Numbers and tags are given as their bits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Import {
    Input(usize),
    Key { input: usize, number: u32, tag: u32, slot: Slot },
    Text(TextKind, Box<str>, u32),
    Warning(u32),
    Assignment(u32),
    AssignedInput(usize),
    ForeignVariable(Box<str>),
    AssignedRoot(Namespace, Box<str>),
    EndsIfUnset(Namespace, Box<str>, Operand),
}

impl Context {
    /// Fails, and puts the layout back as it was `before`, if it has overflowed.
    pub fn check_room(&mut self, layout: &mut Layout, before: Extent) -> Result<(), Error> {
        let room = layout.check_room(before);
        if room.is_err() {
            self.warnings.retain(|_, &mut warning| (warning as usize) < layout.warnings.len());
            if let Some(rule) = &mut self.unset_rule {
                rule.retain_cells_of(layout);
            }
        }
        room
    }

    /// The index of an input, which is added on first use and counts as read from now on.
    #[inline]
    pub fn input(&mut self, layout: &mut Layout, family: Family, root: &str) -> usize {
        let input = layout.input(family, root, &self.environment);
        layout.inputs[input].is_read = true;
        self.use_whole(layout, input)
    }

    /// As [`input`](Self::input), for the member at a dotted path. It is the root that counts as read.
    pub fn member(&mut self, layout: &mut Layout, family: Family, root: &str, path: &str) -> usize {
        let root = layout.input(family, root, &self.environment);
        layout.inputs[root].is_read = true;
        let member = layout.member(root, path);
        self.use_whole(layout, member)
    }

    #[inline]
    fn use_whole(&mut self, layout: &mut Layout, input: usize) -> usize {
        layout.note_whole_use(input);
        self.names |= layout.inputs[input].name_bit;
        self.record(|| Import::Input(input));
        input
    }

    /// The slot of an input under a constant key.
    pub fn keyed_slot(&mut self, layout: &mut Layout, input: usize, key: Raw) -> Slot {
        let slot = layout.keyed_slot(input, key);
        let (number, tag) = (key.number.to_bits(), key.tag.0.to_bits());
        self.record(|| Import::Key { input, number, tag, slot });
        slot
    }

    pub fn text(&mut self, layout: &mut Layout, kind: TextKind, text: &str) -> Tag {
        let tag = layout.symbols.intern(kind, text);
        self.record(|| Import::Text(kind, text.into(), tag.0.to_bits()));
        tag
    }

    /// The warning for reading a temp or a struct member, by its full name, before it is set.
    pub fn unset_warning(&mut self, layout: &mut Layout, name: String) -> u32 {
        let add =
            |name: &String| layout.add_warning(Warning::new(WarningKind::Unset, name.clone()));
        let warning = *self.warnings.entry(name).or_insert_with_key(add);
        self.record(|| Import::Warning(warning));
        warning
    }

    /// Notes that a script assigns the name of a warning.
    pub fn note_assignment(&mut self, layout: &Layout, warning: u32) {
        layout.warnings[warning as usize].note_assignment();
        self.record(|| Import::Assignment(warning));
    }

    pub fn note_assigned_input(&mut self, layout: &mut Layout, input: usize) {
        let root = layout.root_of(input);
        layout.inputs[root].is_assigned = true;
        self.record(|| Import::AssignedInput(input));
    }

    /// Notes that a program reads this variable of another entity.
    pub fn note_foreign_variable(&mut self, layout: &mut Layout, root: &str) {
        layout.foreign_variables.insert(root.into());
        self.record(|| Import::ForeignVariable(root.into()));
    }

    /// Tells the rule for unset names that a script assigns a name with this first segment.
    pub fn note_assigned_root(&mut self, namespace: Namespace, root: &str) {
        if let Some(rule) = &mut self.unset_rule {
            rule.note_assignment(namespace, root);
            self.record(|| Import::AssignedRoot(namespace, root.into()));
        }
    }

    /// Where a name with this first segment ends its expression when it is unset. `None` if no name does.
    pub fn ends_if_unset(
        &mut self,
        layout: &mut Layout,
        namespace: Namespace,
        root: &str,
    ) -> Option<Operand> {
        let applies = self.unset_rule.as_mut()?.applies_to(namespace, root, layout);
        self.record(|| Import::EndsIfUnset(namespace, root.into(), applies));
        Some(applies)
    }

    #[inline]
    fn record(&mut self, import: impl FnOnce() -> Import) {
        if let Some(imports) = &mut self.imports {
            imports.push(import());
        }
    }
}
