//! Reading one lane without knowing the state's width.

use super::heap::Heap;
use super::layout::{Layout, Slot};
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
    pub fn raw(self, slot: Slot) -> Raw {
        let cell = |cell| self.cells.get(usize::from(cell) * self.width + self.lane).copied();
        let tag = if slot.holds_only_numbers() { None } else { cell(slot.tag) };
        Raw { number: cell(slot.number).unwrap_or(0.0), tag: tag.map_or(Tag::NUMBER, Tag) }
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
