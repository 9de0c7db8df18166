//! How a layout gives slots to the members of structs.

use std::sync::Arc;

use super::layout::{Cell, Input, Layout, Member};
use super::slot::Slot;
use super::symbols::TextKind;
use crate::Value;
use crate::name::{Family, segments, split_path};

impl Layout {
    /// Programs stop taking slots for members at this count, since gathering them spends no budget.
    pub const MAX_COMPILED_MEMBER_SLOTS: usize = 256;

    /// The input of the member at a dotted path, which is added if need be. The layout must then be
    /// [checked for room](Self::check_room).
    pub fn member(&mut self, root: usize, path: &str) -> usize {
        let (input, rest) = self.deepest_member(root, path);
        segments(rest).fold(input, |parent, name| self.add_member(parent, name))
    }

    fn add_member(&mut self, parent: usize, name: &str) -> usize {
        let Input { family, root, declaration, .. } = &self.inputs[self.root_of(parent)];
        let (family, root, declaration) = (*family, root.clone(), declaration.clone());
        let path = match self.inputs[parent].path() {
            "" => name.to_owned(),
            outer => format!("{outer}.{name}"),
        };
        let key = self.symbols.intern(TextKind::String, name).class();
        let default = declaration.as_deref().and_then(|own| own.member_defaults()?.member(&path));
        let default = default.filter(|default| !matches!(default, Value::Struct(_)));
        let default = default.map(|default| self.symbols.constant(default));
        // As for a variable, its tags are not tracked, since gathering changes them.
        let slot = self.add_slot(Family::Variable, default.unwrap_or_default().number, false);
        let member = Some(Arc::new(Member { parent, key, path: path.as_str().into() }));

        let index = self.inputs.len();
        self.inputs.push(Input { member, default, ..Input::new(family, root, &path, slot) });
        self.inputs[parent].members.push(index);
        self.members.push(index);
        if let Err(position) = self.parents.binary_search(&parent) {
            self.parents.insert(position, parent);
            self.parent_cells.insert(self.inputs[parent].slot);
        }
        if self.inputs[parent].is_used_whole {
            self.note_whole_use(parent);
        }
        index
    }

    /// Notes that a program uses the slot of an input, and not just those of its members.
    #[inline]
    pub fn note_whole_use(&mut self, input: usize) {
        let input = &mut self.inputs[input];
        input.is_used_whole = true;
        if !input.members.is_empty() {
            self.gathered_names |= input.name_bit;
        }
    }

    /// Follows a dotted path for as long as its members have slots, and gives the rest of it.
    #[inline]
    pub fn deepest_member<'a>(&self, mut input: usize, mut path: &'a str) -> (usize, &'a str) {
        while !path.is_empty() {
            let (name, rest) = split_path(path, 1);
            let mut members = self.inputs[input].members.iter();
            let Some(&member) = members.find(|&&own| self.inputs[own].last_segment() == name)
            else {
                break;
            };
            (input, path) = (member, rest);
        }
        (input, path)
    }

    /// How many slots a member would add.
    pub fn missing_members(&self, family: Family, root: &str, path: &str) -> usize {
        segments(self.find(family, root).map_or(path, |root| self.deepest_member(root, path).1))
            .count()
    }

    /// An input, then its parent, and so on.
    pub fn ancestors(&self, input: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(input), |&input| self.inputs[input].parent())
    }

    /// The input that is no member, and that is or holds this one.
    pub fn root_of(&self, input: usize) -> usize {
        self.ancestors(input).last().unwrap_or(input)
    }

    /// Where the input that has this cell is among the [`parents`](Self::parents).
    #[inline]
    pub fn parent_position(&self, cell: Cell) -> Option<usize> {
        if !self.parent_cells.may_contain(cell) {
            return None;
        }
        let cells = |input: usize| self.inputs[input].slot.cells();
        let position = self.parents.partition_point(|&input| cells(input).tag < cell);
        (cells(*self.parents.get(position)?).number <= cell).then_some(position)
    }

    /// The input in a slot, if some of its members have slots.
    #[inline(never)]
    pub fn parent_in(&self, slot: Slot) -> Option<usize> {
        self.parent_position(slot.number).map(|position| self.parents[position])
    }

    /// The edition up to which programs run with no preparing. That is none of them if any program
    /// uses the whole of a struct whose members have slots.
    pub fn ready_edition(&self) -> u32 {
        if self.gathered_names == 0 { self.edition } else { 0 }
    }
}
