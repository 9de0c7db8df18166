//! The second half of an update: poses and matrices. It moves no clock and fires nothing.

use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::UpdateContext;
use molang::Lanes;
use molang::internal::vectorised;

use super::Update;
use crate::play::batch::EntityBatch;
use crate::play::target::PoseTarget;
use crate::rig::{Compiled, SkeletonId};

impl<T: PoseTarget<N>, const N: usize> Update<'_, T, N> {
    /// The lanes that are seen, and those whose keyframes assign variables or draw random numbers,
    /// since those must run even where nobody looks.
    #[inline]
    pub(super) fn lanes_to_pose(&self) -> Lanes {
        let (batch, lanes) = (&*self.batch, self.inputs.lanes);
        if !self.inputs.rig.is_posing_pure {
            return lanes;
        }
        let has_impure_layers = |&lane: &usize| {
            let layers = batch.overlays[lane].as_ref().and_then(|overlay| overlay.layers.as_ref());
            layers.is_some_and(|layers| !layers.is_posing_pure())
        };
        let impure = (lanes & batch.unseen & batch.layered).iter().filter(has_impure_layers);
        (lanes - batch.unseen) | impure.collect()
    }

    /// Stacks the clips that the entity's entries play on the rest pose.
    #[inline]
    pub(super) fn pose_entries(&mut self, id: SkeletonId, lanes: Lanes) {
        let (rig, host) = (self.inputs.rig, self.inputs.host(0, id));
        let EntityBatch { state, player, output, .. } = &mut *self.batch;
        let context = &mut UpdateContext::new(&rig.library, state, self.scratch, &mut output.fired)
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

    /// Blends the layers into that pose, one entity at a time.
    #[inline]
    pub(super) fn pose_layers(&mut self, id: SkeletonId, lanes: Lanes) {
        for lane in (lanes & self.batch.layered).iter() {
            self.with_overlay(lane, Some(id), |overlay, context, pose| {
                if let (Some(layers), Some(pose)) = (&mut overlay.layers, pose) {
                    layers.pose(id.index(), context, pose);
                }
            });
        }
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
        let rig = self.inputs.rig;
        if rig.worn.is_empty() {
            return;
        }
        for lane in (lanes & self.batch.overlaid).iter() {
            self.with_overlay(lane, None, |overlay, context, _| {
                for (state, worn) in overlay.attachments.iter_mut().zip(&rig.worn) {
                    state.pose(&worn.mounted, context);
                }
            });
            self.place_attachments(lane);
        }
    }

    fn place_attachments(&mut self, lane: usize) {
        let rig = self.inputs.rig;
        let EntityBatch { overlays, output, .. } = &mut *self.batch;
        let Some(overlay) = &mut overlays[lane] else { return };
        for (state, worn) in overlay.attachments.iter_mut().zip(&rig.worn) {
            for (index, mount) in worn.mounted.mounts().iter().enumerate() {
                let mut anchors = worn.anchors(index);
                let Some((bearer, anchor)) =
                    anchors.find(|(id, _)| output.posed[id.index()].contains(lane))
                else {
                    continue;
                };
                let origin =
                    mount.origin(anchor, rig.skeleton(bearer), row(self.target, rig, bearer, lane));
                let own = worn.skeleton_id(index, state.life_stage());
                let matrices = row(self.target, rig, own, lane);
                T::with_single_scratch(self.scratch, |scratch| {
                    state.write_matrices(&worn.mounted, index, origin, scratch, matrices);
                });
                output.posed[own.index()].set(lane, true);
            }
        }
    }
}

/// One lane's matrices of a skeleton.
fn row<'t, const N: usize>(
    target: &'t mut impl PoseTarget<N>,
    rig: &Compiled,
    skeleton: SkeletonId,
    lane: usize,
) -> &'t mut [Affine3] {
    let bones = rig.skeleton(skeleton).bone_count();
    &mut target.buffers(skeleton).1[lane * bones..][..bones]
}
