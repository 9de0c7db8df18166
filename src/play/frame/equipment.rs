//! What an entity holds and wears in one frame.

use bedrock_anim::Pose;
use bedrock_anim::glam::{Affine3, Vec3};
use bedrock_query_api::{EquipmentSlot, ItemId};

use super::{Frame, PoseSource};
use crate::definitions::Setting;
use crate::play::batch::equipment::Attachable;
use crate::rig::SkeletonId;

impl PoseSource for Attachable {
    fn matrices(&self, skeleton: SkeletonId, row: usize) -> &[Affine3] {
        self.poses.matrices(skeleton, row)
    }

    fn pose(&self, skeleton: SkeletonId) -> Option<&Pose> {
        self.poses.pose(skeleton)
    }

    fn holder_scale(&self) -> Option<Vec3> {
        Some(self.holder_scale)
    }
}

impl<'a> Frame<'a> {
    /// The attachables that it holds and wears, in the order of their slots. Each has a frame of its
    /// own, whose matrices are in this one's space and whose [`scale`](Self::scale) is this one's.
    pub fn equipment(&self) -> impl Iterator<Item = (EquipmentSlot, Frame<'a>)> + Clone + use<'a> {
        let all = self.overlay().into_iter().flat_map(|overlay| overlay.equipment.attachables());
        all.map(|(slot, attachable)| (slot, frame_of(attachable)))
    }

    /// The frame of the attachable in one slot.
    pub fn attachable(&self, slot: EquipmentSlot) -> Option<Frame<'a>> {
        self.overlay()?.equipment.attachable(slot).map(frame_of)
    }

    /// The item in a slot, whether or not an attachable shows it.
    pub fn item(&self, slot: EquipmentSlot) -> Option<&'a ItemId> {
        self.overlay()?.equipment.items[slot as usize].as_ref().map(|item| &item.look.id)
    }

    /// Whether it is [seen through its own eyes](crate::Instance::set_first_person).
    pub fn is_first_person(&self) -> bool {
        self.get("variable.is_first_person").is_some_and(|value| value.is_true())
    }

    /// Its `hide_held_items`. The attachables of its hands then have no draws, and a host should not
    /// draw a plain item either.
    pub fn hides_held_items(&self) -> bool {
        self.setting(Setting::HideHeldItems) != 0.0
    }

    /// Its `held_item_scale`, for a host that draws a plain item in its hand. The default is 1.
    pub fn held_item_scale(&self) -> f32 {
        self.setting(Setting::HeldItemScale)
    }

    /// Its `held_item_ignores_lighting`.
    pub fn held_item_ignores_lighting(&self) -> bool {
        self.setting(Setting::HeldItemIgnoresLighting) != 0.0
    }
}

fn frame_of(attachable: &Attachable) -> Frame<'_> {
    Frame::new(&attachable.held.rig.0, &attachable.batch, attachable, 0)
}
