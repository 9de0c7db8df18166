//! The second half of an update: poses and matrices. It moves no clock and fires nothing.

use bedrock_anim::internal::UpdateContext;
use molang::Lanes;
use molang::internal::vectorised;

use super::{LanePose, Update, row};
use crate::play::batch::EntityBatch;
use crate::play::batch::attachment::EntityAttachment;
use crate::play::target::PoseTarget;
use crate::rig::SkeletonId;

impl<T: PoseTarget<N>, const N: usize> Update<'_, T, N> {
    /// The lanes that are seen, and those whose keyframes assign variables or draw random numbers,
    /// since those must run even where nobody looks.
    #[inline]
    pub(super) fn lanes_to_pose(&self) -> Lanes {
        let (batch, lanes) = (&*self.batch, self.inputs.lanes);
        if !self.inputs.rig.is_posing_pure {
            return lanes;
        }
        let is_impure = |&lane: &usize| {
            batch.overlays[lane].as_ref().is_some_and(|own| !own.players.is_posing_pure())
        };
        let impure = (lanes & batch.unseen & batch.overlaid).iter().filter(is_impure);
        (lanes - batch.unseen) | impure.collect()
    }

    /// Stacks the clips that the entity's entries play on the rest pose.
    #[inline]
    pub(super) fn pose_entries(&mut self, id: SkeletonId, lanes: Lanes) {
        let (rig, host) = (self.inputs.rig, self.inputs.host(0, id));
        let EntityBatch { state, player, output, .. } = &mut *self.batch;
        let context =
            &mut UpdateContext::new(&rig.library, state, self.scratch, &mut output.effects)
                .with_host(&host);
        let (pose, _) = self.target.buffers(id);
        let level = context.state().simd_level();
        vectorised::<N, _>(
            level,
            #[inline(always)]
            || pose.reset(rig.skeleton(id)),
        );
        player.pose(&rig.playlist, rig.skeleton(id), lanes, context, pose);
    }

    /// Lays runtime animations, layers and pose edits on that pose.
    #[inline]
    pub(super) fn pose_overlays(&mut self, id: SkeletonId, lanes: Lanes) {
        let lanes = lanes & self.batch.overlaid;
        let posed = if const { N > 1 } && lanes.any() {
            self.pose_layers_together(id, lanes)
        } else {
            Lanes::NONE
        };
        for lane in lanes.iter() {
            if !posed.contains(lane) {
                self.pose_players(lane, LanePose::Shared(id));
            }
            if let Some(overlay) = &self.batch.overlays[lane] {
                overlay.edits.apply_in_lane(lane, self.target.buffers(id).0);
            }
        }
    }

    /// Stacks one lane's runtime animations on a pose, and blends its layers into that.
    #[inline]
    pub(super) fn pose_players(&mut self, lane: usize, pose: LanePose) {
        if !self.batch.overlays[lane].as_ref().is_some_and(|own| own.players.moves_bones()) {
            return;
        }
        let rig = self.inputs.rig;
        let position = match pose {
            LanePose::None => return,
            LanePose::Shared(id) => id.index(),
            LanePose::Skin(position) => rig.own_skeletons().len() + position,
        };
        self.with_players(lane, pose, |players, context, posed| {
            let Some((skeleton, pose)) = posed else { return };
            if players.runtime.is_active() {
                players.runtime.pose(&rig.playlist, skeleton, context, pose);
            }
            if let Some(layers) = &mut players.layers {
                layers.pose(position, context, pose);
            }
        });
    }

    /// Turns the pose into model matrices, in the lanes that chose the skeleton and are seen.
    #[inline]
    pub(super) fn write_matrices(&mut self, id: SkeletonId) {
        let EntityBatch { state, output, unseen, .. } = &mut *self.batch;
        let seen = &mut output.posed[id.index()];
        *seen -= *unseen;
        if seen.any() {
            let (pose, matrices) = self.target.buffers(id);
            let skeleton = self.inputs.rig.skeleton(id);
            skeleton.write_lane_matrices(state.simd_level(), pose, *seen, self.scratch, matrices);
        }
    }

    /// Poses each attachment, and places it on the matrices of the entity that wears it.
    #[inline]
    pub(super) fn pose_attachments(&mut self, lanes: Lanes) {
        for lane in (lanes & self.batch.overlaid).iter() {
            if self.batch.overlays[lane]
                .as_ref()
                .is_none_or(|own| own.players.attachments.is_empty())
            {
                continue;
            }
            self.with_players(lane, LanePose::None, |players, context, _| {
                for worn in &mut players.attachments {
                    worn.state.pose(&worn.linked.mounted, context);
                }
            });
            self.place_attachments(lane);
        }
    }

    fn place_attachments(&mut self, lane: usize) {
        let rig = self.inputs.rig;
        let EntityBatch { overlays, output, .. } = &mut *self.batch;
        let Some(overlay) = &mut overlays[lane] else { return };
        let shown = overlay.players.attachments.iter_mut().filter(|worn| !worn.state.is_hidden());
        for EntityAttachment { linked, state } in shown {
            for (index, mount) in linked.mounted.mounts().iter().enumerate() {
                let on_skin = overlay.skins.iter().filter(|skin| skin.is_posed).find_map(|skin| {
                    let skeleton = &skin.linked.skeleton;
                    Some(
                        mount
                            .find_anchor(skeleton.geometry())?
                            .matrix(skeleton, &skin.posed.matrices),
                    )
                });
                let anchor = on_skin.or_else(|| {
                    let is_drawn =
                        |id: SkeletonId| (output.posed[id.index()] - output.undrawn).contains(lane);
                    let (id, anchor) = linked.anchors(index).find(|&(id, _)| is_drawn(id))?;
                    Some(anchor.matrix(rig.skeleton(id), row(self.target, rig, id, lane)))
                });
                let Some(anchor) = anchor else { continue };
                let own = linked.skeleton_id(index, state.life_stage());
                let matrices = own.map(|id| row(self.target, rig, id, lane));
                T::with_single_scratch(self.scratch, |scratch| {
                    state.place(&linked.mounted, index, anchor, scratch, matrices);
                });
                if let Some(own) = own {
                    output.posed[own.index()].set(lane, true);
                }
            }
        }
    }
}
