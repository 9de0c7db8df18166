//! An attachment that one entity wears.

use std::sync::Arc;

use bedrock_controller::internal::AttachmentState;

use super::skin::Skin;
use crate::rig::WornAttachment;

#[derive(Clone, Debug)]
pub(crate) struct EntityAttachment {
    pub linked: Arc<WornAttachment>,
    pub state: AttachmentState,
}

impl EntityAttachment {
    /// One that was put on keeps its own matrices, as a skin does.
    pub fn new(linked: Arc<WornAttachment>, skins: &[Skin]) -> Self {
        let mut state = AttachmentState::new(&linked.mounted);
        if linked.is_put_on() {
            state = state.with_matrices(&linked.mounted);
        }
        let mut attachment = Self { linked, state };
        attachment.find_skipped_mounts(skins);
        attachment
    }

    /// A mount is skipped if no geometry of the rig has its bone, and no skin has.
    pub fn find_skipped_mounts(&mut self, skins: &[Skin]) {
        for (index, mount) in self.linked.mounted.mounts().iter().enumerate() {
            let lacks = |skin: &Skin| mount.find_anchor(skin.linked.skeleton.geometry()).is_none();
            let is_skipped = self.linked.anchors(index).next().is_none() && skins.iter().all(lacks);
            self.state.set_skipped(index, is_skipped);
        }
    }

    pub fn has_id(&self, id: &str) -> bool {
        self.linked.id().eq_ignore_ascii_case(id)
    }

    /// Each of an entity's attachments gets a seed of its own, so that two do not idle in step.
    pub fn seed(&mut self, position: usize, bearer_seed: u64) {
        self.state.set_seed(bearer_seed ^ (position as u64) << 48);
    }
}
