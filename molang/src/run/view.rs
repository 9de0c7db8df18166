//! Reading one lane without knowing the state's width.

use super::heap::Heap;
use super::layout::{Cells, Layout};
use super::slot::Slot;
use super::tag::{Raw, Tag};
use crate::Value;

/// An entity of a state of any width.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub cells: &'a [f32],
    pub width: usize,
    pub lane: usize,
    pub layout: &'a Layout,
    pub heap: Option<&'a Heap>,
}

impl<'a> View<'a> {
    /// Cells that are newer than the state are unset.
    #[inline]
    pub fn raw(self, cells: Cells) -> Raw {
        let cell = |cell| self.cells.get(usize::from(cell) * self.width + self.lane).copied();
        Raw {
            number: cell(cells.number).unwrap_or(0.0),
            tag: cell(cells.tag).map_or(Tag::UNSET, Tag),
        }
    }

    /// What a slot holds, or else its name's default. Another compiler's slot is unset.
    #[inline]
    pub fn read(self, slot: Slot) -> Raw {
        if slot.owner != self.layout.owner {
            return Raw::UNSET;
        }
        let raw = self.raw(slot.cells());
        if raw.tag != Tag::UNSET {
            return raw;
        }
        self.layout
            .input_at(slot)
            .and_then(|input| self.layout.inputs[input].default)
            .unwrap_or(raw)
    }

    #[inline]
    pub fn export(self, raw: Raw) -> Value<'a> {
        if raw.tag == Tag::NUMBER {
            return Value::Number(raw.number);
        }
        Heap::export(self.heap, &self.layout.symbols, raw)
    }

    pub fn export_if_set(self, raw: Raw) -> Option<Value<'a>> {
        (raw.tag != Tag::UNSET).then(|| self.export(raw))
    }
}
