//! Posing an unseen member on demand.

use bedrock_json::Diagnostic;
use bedrock_query_api::Registry;

use super::{Crowd, Herd, Member, WIDTH};
use crate::Frame;
use crate::play::batch::poses::OwnPoses;
use crate::play::frame::PoseSource;
use crate::play::host::{QuerySource, RegistryHost, check_registry};
use crate::play::update::Poser;

impl Crowd {
    /// Poses a member that was unseen in the last update, as [`Instance::pose`](crate::Instance::pose)
    /// does. A [cast](Self::cast) does this by itself.
    pub fn pose(&mut self, member: Member) -> Result<Frame<'_>, Diagnostic> {
        self.pose_by(member, &())
    }

    /// As [`pose`](Self::pose), with the registry's functions answering custom queries from `state`.
    ///
    /// It also fails if the member's pack was not loaded with this registry.
    pub fn pose_with<S>(
        &mut self,
        member: Member,
        registry: &Registry<S>,
        state: &S,
    ) -> Result<Frame<'_>, Diagnostic> {
        check_registry(registry, self.frame(member)?.rig)?;
        self.pose_by(member, &RegistryHost { registry, state_of: |_| Some(state) })
    }

    fn pose_by(
        &mut self,
        member: Member,
        queries: &dyn QuerySource,
    ) -> Result<Frame<'_>, Diagnostic> {
        let slot = self.slot(member)?;
        Ok(self.herds[slot.herd as usize].pose_row(slot.row as usize, queries))
    }
}

impl Herd {
    /// The frame of a row, which is posed first if need be.
    pub(super) fn pose_row(&mut self, row: usize, queries: &dyn QuerySource) -> Frame<'_> {
        if self.frame(row).is_unposed() {
            let (rig, batch, lane) = (&self.rig, &mut self.batches[row / WIDTH], row % WIDTH);
            let (poser, poses) = &mut **self
                .poser
                .get_or_insert_with(|| Box::new((Poser::new(rig), OwnPoses::new(&rig.0))));
            poser.pose((batch, lane), (queries, Some(self.members[row])), poses);
            for skeleton in rig.0.skeleton_ids().filter(|&id| batch.is_posed(id, lane)) {
                let rows = &mut self.matrices[skeleton.index()];
                rows.put_to_use(self.members.len());
                rows.row_mut(row).copy_from_slice(poses.matrices(skeleton, 0));
            }
            self.spheres.forget(row);
        }
        self.frame(row)
    }
}
