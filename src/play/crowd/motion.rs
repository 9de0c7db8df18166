//! Motion for a whole crowd or herd at once.

use bedrock_json::Diagnostic;
use bedrock_query_api::Motion;

use super::{Crowd, Herd, HerdMut, Member, WIDTH, check_length};
use crate::play::inputs::refused;
use crate::play::motion::bindings;

impl Crowd {
    /// Gives every member its motion, from `motions[member.index()]`. [`HerdMut::set_motions`] is
    /// faster still.
    ///
    /// It fails, changing nothing, unless there are [`column_len`](Self::column_len) motions, and the
    /// numbers of every member's are finite.
    pub fn set_motions(&mut self, motions: &[Motion]) -> Result<(), Diagnostic> {
        check_length("motions", motions.len(), self.column_len())?;
        let index_of = |_, member: Member| member.index();
        self.herds.iter().try_for_each(|herd| herd.check_motions(motions, index_of))?;
        self.herds.iter_mut().try_for_each(|herd| herd.write_motions(motions, index_of))
    }
}

impl HerdMut<'_> {
    /// Gives every member its motion, from one for each row.
    ///
    /// It fails, changing nothing, if the lengths differ or a number is not finite.
    pub fn set_motions(&mut self, motions: &[Motion]) -> Result<(), Diagnostic> {
        check_length("motions", motions.len(), self.members.len())?;
        self.check_motions(motions, |row, _| row)?;
        self.0.write_motions(motions, |row, _| row)
    }
}

impl Herd {
    /// `index_of` is given a row and its member.
    fn check_motions(
        &self,
        motions: &[Motion],
        index_of: impl Fn(usize, Member) -> usize,
    ) -> Result<(), Diagnostic> {
        for (row, &member) in self.members.iter().enumerate() {
            let index = index_of(row, member);
            let blame = |error| refused(error).with_hint(format!("it is the one at index {index}"));
            motions[index].check().map_err(blame)?;
        }
        bindings(&self.rig.0).map(drop).map_err(refused)
    }

    fn write_motions(
        &mut self,
        motions: &[Motion],
        index_of: impl Fn(usize, Member) -> usize,
    ) -> Result<(), Diagnostic> {
        if self.batches.iter().any(|batch| batch.motion.is_unused()) {
            // Ticks read queries that the rig may not have read until now.
            self.store_unread_columns();
        }
        for (row, &member) in self.members.iter().enumerate() {
            let motion = motions[index_of(row, member)];
            self.batches[row / WIDTH].motion.set(row % WIDTH, motion).map_err(refused)?;
        }
        Ok(())
    }
}
