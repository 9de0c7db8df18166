//! Posing the entities that show skins of their own.

use bedrock_anim::internal::UpdateContext;
use molang::Lanes;

use super::{LanePose, Update};
use crate::play::batch::skin::{Skin, default_skin, skin_for};
use crate::play::batch::{EntityBatch, Overlays};
use crate::play::host::RigHost;
use crate::play::target::PoseTarget;
use crate::rig::SkeletonId;

impl<T: PoseTarget<N>, const N: usize> Update<'_, T, N> {
    /// Puts skins in place of the geometries that the draws chose. A holder that draws nothing gets its
    /// default geometry posed, since what it holds still shows.
    #[inline(never)]
    pub(super) fn choose_geometries(&mut self) {
        let (rig, batch) = (self.inputs.rig, &mut *self.batch);
        for lane in (self.inputs.lanes & (batch.skinned | batch.equipped)).iter() {
            let Some(overlay) = &mut batch.overlays[lane] else { continue };
            let output = &mut batch.output;
            let is_undrawn = output.draws(rig, lane).next().is_none()
                && overlay.equipment.attachables().next().is_some();
            let stand_in = default_skin(&overlay.skins).map(|(position, _)| position);
            for position in 0..overlay.skins.len() {
                let (skins, own) = (&overlay.skins, &overlay.skins[position].linked);
                let of_skeleton = || output.draws(rig, lane).filter(|&(.., id)| id == own.replaces);
                let is_chosen = of_skeleton().any(|(_, resource, _)| resource == own.resource);
                // Another short name may mean the same geometry, and have no skin.
                let is_shared = of_skeleton().any(|(_, id, _)| skin_for(skins, id).is_none());
                output.posed[own.replaces.index()].set(lane, is_shared);
                let skin = &mut overlay.skins[position];
                skin.is_chosen = is_chosen || (is_undrawn && stand_in == Some(position));
                skin.is_posed = false;
            }
            if is_undrawn && stand_in.is_none() && rig.own_skeleton_ids().next().is_some() {
                output.posed[SkeletonId::FIRST.index()].set(lane, true);
                output.undrawn.set(lane, true);
            }
        }
    }

    /// Poses the chosen skins: the first of each lane together, then the second, and so on.
    #[inline(never)]
    pub(super) fn pose_skins(&mut self, mut lanes: Lanes) {
        for round in 0.. {
            lanes = lanes
                .iter()
                .filter(|&lane| chosen(&self.batch.overlays, lane, round).is_some())
                .collect();
            if lanes.is_empty() {
                return;
            }
            self.pose_entries_of_skins(lanes, round);
            lanes.iter().for_each(|lane| self.finish_skin(lane, round));
        }
    }

    /// Stacks the entity's entries on the rig's common skeleton, in all the lanes at once.
    fn pose_entries_of_skins(&mut self, lanes: Lanes, round: usize) {
        let (rig, EntityBatch { state, player, overlays, output, .. }) =
            (self.inputs.rig, &mut *self.batch);
        let Ok(common) = rig.common_skeleton() else { return };
        let skin = |lane| chosen(overlays, lane, round).map(|(_, skin)| &skin.linked);
        let mut rests = std::mem::take(&mut self.scratch.rests);
        let columns = rests.scratch(6 * common.bone_count());
        for (lane, skin) in lanes.iter().filter_map(|lane| Some((lane, skin(lane)?))) {
            skin.map.write_rests(lane, columns);
        }
        let skin_of = &|lane| skin(lane).map(|skin| skin.skeleton.geometry());
        let host = RigHost { skin_of, ..self.inputs.host(0, SkeletonId::FIRST) };
        let context =
            &mut UpdateContext::new(&rig.library, state, self.scratch, &mut output.effects)
                .with_host(&host)
                .with_rests(columns);
        let (pose, _) = self.target.buffers(SkeletonId::FIRST);
        pose.reset(common);
        player.pose(&rig.playlist, common, lanes, context, pose);
        self.scratch.rests = rests;
    }

    /// Takes one lane of that pose to its skin, lays the overlay on it, and writes the matrices.
    fn finish_skin(&mut self, lane: usize, round: usize) {
        let Some((position, _)) = chosen(&self.batch.overlays, lane, round) else { return };
        let Some(overlay) = &mut self.batch.overlays[lane] else { return };
        let Skin { linked, posed, .. } = &mut overlay.skins[position];
        let (common, _) = self.target.buffers(SkeletonId::FIRST);
        linked.map.extract(common, lane, &linked.skeleton, &mut posed.pose);
        self.pose_players(lane, LanePose::Skin(position));

        let Some(overlay) = &mut self.batch.overlays[lane] else { return };
        let Skin { linked, posed, is_posed, .. } = &mut overlay.skins[position];
        overlay.edits.apply(&mut posed.pose);
        *is_posed = !self.batch.unseen.contains(lane);
        if *is_posed {
            let (level, lanes) = (self.batch.state.simd_level(), Lanes::first(1));
            T::with_single_scratch(self.scratch, |scratch| {
                linked.skeleton.write_lane_matrices(
                    level,
                    &posed.pose,
                    lanes,
                    scratch,
                    &mut posed.matrices,
                );
            });
        }
    }
}

/// One of the skins that a lane has chosen, with its position among all that it has.
fn chosen<const N: usize>(
    overlays: &Overlays<N>,
    lane: usize,
    round: usize,
) -> Option<(usize, &Skin)> {
    overlays[lane].as_ref()?.skins.iter().enumerate().filter(|(_, skin)| skin.is_chosen).nth(round)
}
