//! Members that leave a crowd or change their rig, and the memory that they leave behind.

use bedrock_json::{Diagnostic, Diagnostics};

use super::{Crowd, Member};
use crate::{Instance, Rig};

impl Crowd {
    /// Removes a member, and gives it as an instance that plays on with the same bits.
    ///
    /// Its frame is the member's last, with the matrices and effects. Like that one, it has no
    /// [`pose`](crate::Frame::pose) until the next update.
    pub fn take(&mut self, member: Member) -> Result<Instance, Diagnostic> {
        let slot = self.slot(member)?;
        let instance = self.herds[slot.herd as usize].instance(slot.row as usize);
        self.remove(member)?;
        Ok(instance)
    }

    /// Moves a member to another rig under the same handle, as when its pack has been reloaded. What
    /// that rig has under the same names carries on, and there is a warning for each loss, as with a
    /// [`Snapshot`](crate::Snapshot). Until its next update it has no draws.
    ///
    /// Moving it to the rig that it has changes nothing.
    pub fn move_to_rig(&mut self, member: Member, rig: &Rig) -> Result<Diagnostics, Diagnostic> {
        let slot = self.slot(member)?;
        if self.herds[slot.herd as usize].rig.address() == rig.address() {
            return Ok(Diagnostics::new());
        }
        let snapshot = self.save(member)?;
        self.leave_herd(slot);
        self.join_herd(member, rig, None);
        Ok(self.member_mut(member)?.restore(&snapshot))
    }

    /// Gives back the memory that departed members held, and lets go of the rigs that have no members.
    /// Handles, indices and frames stay as they are, and the next update or cast may allocate.
    ///
    /// Empty herds go, and [`column_len`](Self::column_len) falls to one more than the highest index in
    /// use. Each free index below that keeps 20 bytes, and the lowest are given out first.
    pub fn shrink_to_fit(&mut self) {
        self.herds.retain(|herd| !herd.members.is_empty());
        self.herds.shrink_to_fit();
        self.herd_of = Default::default();
        for (position, herd) in self.herds.iter_mut().enumerate() {
            herd.shrink_to_fit();
            self.herd_of.insert(herd.rig.address(), position);
            herd.members
                .iter()
                .for_each(|member| self.slots[member.index()].herd = position as u32);
        }

        let count = self.members().map(|member| member.index() + 1).max().unwrap_or(0);
        self.slots.truncate(count);
        self.slots.shrink_to_fit();
        self.free_slots.retain(|&index| (index as usize) < count);
        self.free_slots.sort_unstable_by(|a, b| b.cmp(a));
        self.free_slots.shrink_to_fit();
        self.candidates = Vec::new();
    }
}
