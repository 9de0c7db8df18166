//! The columns that were supplied to a herd for queries that its rig does not read.
//!
//! Writing one into every batch would touch memory that no update needs. So each waits here in one
//! piece, until a member is changed in a way that could make it read the query.

use bedrock_query_api::Query;
use molang::{Slot, finite_or_zero};

#[derive(Clone, Debug, Default)]
pub(super) struct UnreadColumns {
    columns: Vec<Column>,
    may_have_values: bool,
}

#[derive(Clone, Debug)]
struct Column {
    query: Query,
    slot: Slot,
    /// One for each row; or none, if the column is only kept for its allocation.
    values: Vec<f32>,
}

impl UnreadColumns {
    /// The emptied column of a query, to be filled with a value for each row.
    #[inline]
    pub fn replace(&mut self, query: Query, slot: Slot) -> &mut Vec<f32> {
        self.may_have_values = true;
        let position = self.position(query).unwrap_or_else(|| {
            self.columns.push(Column { query, slot, values: Vec::new() });
            self.columns.len() - 1
        });
        let values = &mut self.columns[position].values;
        values.clear();
        values
    }

    /// Forgets the column of a query, whose newer values go into the batches.
    #[inline]
    pub fn remove(&mut self, query: Query) {
        if let Some(position) = self.position(query) {
            self.columns[position].values.clear();
        }
    }

    pub fn get(&self, query: Query, row: usize) -> Option<f32> {
        self.columns[self.position(query)?].values.get(row).copied().map(finite_or_zero)
    }

    /// The values of one row, with their slots.
    pub fn row(&self, row: usize) -> impl Iterator<Item = (Slot, f32)> {
        self.columns.iter().filter_map(move |own| Some((own.slot, *own.values.get(row)?)))
    }

    /// Gives each column to `write`, and forgets it.
    #[inline]
    pub fn drain(&mut self, mut write: impl FnMut(Slot, &[f32])) {
        if std::mem::take(&mut self.may_have_values) {
            for column in &mut self.columns {
                write(column.slot, &column.values);
                column.values.clear();
            }
        }
    }

    #[inline]
    fn position(&self, query: Query) -> Option<usize> {
        self.columns.iter().position(|column| column.query == query)
    }
}
