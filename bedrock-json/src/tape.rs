//! A parsed file as one flat array.

use std::ops::Range;

/// Every value and key of a file, in file order. An array is followed by its items, and an object
/// by its keys, each followed by its value.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tape {
    pub slots: Vec<Slot>,
    /// The decoded text of all strings that have escapes, tabs or line breaks, end to end.
    pub unescaped: String,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub start: u32,
    pub end: u32,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Null,
    Bool(bool),
    Number(f64),
    /// A string whose text is what stands between its quotes.
    Verbatim,
    /// A string whose text is this range of [`Tape::unescaped`].
    Escaped {
        start: u32,
        end: u32,
    },
    /// A key that a later one of the same name overrides.
    Overridden,
    Array(Children),
    Object(Children),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Children {
    /// The number of items, or of members that are not overridden.
    pub len: u32,
    /// The index just past the last descendant.
    pub end: u32,
}

impl Slot {
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl Tape {
    #[inline]
    pub fn slot(&self, index: u32) -> &Slot {
        &self.slots[index as usize]
    }

    /// The index just past a value and its descendants.
    #[inline]
    pub fn after(&self, index: u32) -> u32 {
        match self.slot(index).kind {
            Kind::Array(children) | Kind::Object(children) => children.end,
            _ => index + 1,
        }
    }

    /// The text of a string or key, given the text of the file. Overridden keys are not decoded.
    #[inline]
    pub fn string<'a>(&'a self, index: u32, text: &'a str) -> &'a str {
        let slot = self.slot(index);
        match slot.kind {
            Kind::Escaped { start, end } => &self.unescaped[start as usize..end as usize],
            _ => &text[slot.start as usize + 1..slot.end as usize - 1],
        }
    }

    /// The last slot that starts at or before an offset.
    pub fn last_starting_by(&self, offset: usize) -> Option<u32> {
        let count = self.slots.partition_point(|slot| slot.start as usize <= offset);
        (count as u32).checked_sub(1)
    }

    /// Whether an offset lies in a string or key.
    pub fn is_in_string(&self, offset: usize) -> bool {
        self.last_starting_by(offset).map(|index| self.slot(index)).is_some_and(|slot| {
            matches!(slot.kind, Kind::Verbatim | Kind::Escaped { .. } | Kind::Overridden)
                && slot.span().contains(&offset)
        })
    }
}
