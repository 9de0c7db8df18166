//! What the host lays over an entity's own animation: layers, and attachments.
//!
//! These differ from one entity to the next, so they play one at a time, in a crowd too.

use bedrock_anim::Pose;
use bedrock_controller::attachments::Bearer;
use bedrock_controller::layers::LayerStack;

use super::wearing::Wearing;
use crate::rig::Compiled;

#[derive(Clone, Debug)]
pub(crate) struct Overlay {
    pub layers: Option<LayerStack>,
    pub bearer: Bearer,
    /// For each of the rig's attachments.
    pub worn: Vec<Wearing>,
    /// In a crowd, where the entity's lane is copied out to.
    pub lane_copy: Option<Pose>,
}

impl Overlay {
    pub fn new(rig: &Compiled) -> Self {
        let worn =
            rig.worn.iter().map(|attachment| Wearing::new(attachment, &rig.library)).collect();
        let mut overlay = Self { layers: None, bearer: Bearer::default(), worn, lane_copy: None };
        overlay.seed(0);
        overlay
    }

    /// Two attachments of one entity do not idle in step.
    pub fn seed(&mut self, seed: u64) {
        self.worn
            .iter_mut()
            .zip(0_u64..)
            .for_each(|(wearing, index)| wearing.player.seed(seed ^ index << 48));
    }
}
