//! What the host lays over an entity's own animation: layers, and attachments.
//!
//! These differ from one entity to the next, so they play one at a time, in a crowd too.

use bedrock_anim::Pose;
use bedrock_controller::attachments::Bearer;
use bedrock_controller::internal::AttachmentState;
use bedrock_controller::layers::LayerStack;

use crate::rig::Compiled;

#[derive(Clone, Debug)]
pub(crate) struct Overlay {
    pub layers: Option<LayerStack>,
    pub bearer: Bearer,
    /// One for each of the rig's attachments.
    pub attachments: Vec<AttachmentState>,
    /// In a crowd, the pose of width 1 that the entity's lane is copied into.
    pub lane_copy: Option<Pose>,
}

impl Overlay {
    pub fn new(rig: &Compiled) -> Self {
        let attachments = rig.worn.iter().map(|worn| AttachmentState::new(&worn.mounted)).collect();
        let mut overlay =
            Self { layers: None, bearer: Bearer::default(), attachments, lane_copy: None };
        overlay.seed(0);
        overlay
    }

    /// Each attachment gets a seed of its own, so that two of one entity do not idle in step.
    pub fn seed(&mut self, seed: u64) {
        for (attachment, index) in self.attachments.iter_mut().zip(0_u64..) {
            attachment.set_seed(seed ^ index << 48);
        }
    }
}
