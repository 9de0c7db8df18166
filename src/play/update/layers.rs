//! The layers of a crowd's members, where those need not be played one member at a time.

use bedrock_anim::internal::UpdateContext;
use bedrock_controller::layers::LayerStack;
use molang::Lanes;

use super::Update;
use crate::play::batch::{EntityBatch, Overlays};
use crate::play::target::PoseTarget;
use crate::rig::SkeletonId;

/// A pass over a batch costs about as much as posing this many members one by one.
const FEWEST_TOGETHER: usize = 4;

impl<T: PoseTarget<N>, const N: usize> Update<'_, T, N> {
    /// Advances the layers that are all that a lane plays and whose clocks run no Molang, which spares
    /// moving its state to width 1. It gives their lanes.
    #[inline(never)]
    pub(super) fn advance_plain_layers(&mut self, lanes: Lanes) -> Lanes {
        let (rig, dt, mut advanced) = (self.inputs.rig, &self.dt, Lanes::NONE);
        let EntityBatch { state, overlays, output, .. } = &mut *self.batch;
        T::with_single_scratch(self.scratch, |scratch| {
            for lane in lanes.iter() {
                let Some(overlay) =
                    overlays[lane].as_mut().filter(|own| own.players.attachments.is_empty())
                else {
                    continue;
                };
                if !overlay.players.runtime.is_active()
                    && let Some(layers) = &mut overlay.players.layers
                    && layers.advances_without_state()
                {
                    state.with_no_lane(|state| {
                        let context =
                            UpdateContext::new(&rig.library, state, scratch, &mut output.effects);
                        layers.advance(&mut context.with_dt([dt[lane]]));
                    });
                    advanced.set(lane, true);
                }
            }
        });
        advanced
    }

    /// Blends in the layers of the lanes that can do so together, and gives those lanes.
    #[inline(never)]
    pub(super) fn pose_layers_together(&mut self, id: SkeletonId, lanes: Lanes) -> Lanes {
        let (rig, host) = (self.inputs.rig, self.inputs.host(0, id));
        let EntityBatch { state, overlays, output, .. } = &mut *self.batch;
        let mut stacks = steady_stacks(overlays, id, lanes);
        let steady: Lanes = lanes.iter().filter(|&lane| stacks[lane].is_some()).collect();
        if steady.len() < FEWEST_TOGETHER {
            return Lanes::NONE;
        }
        let context =
            &mut UpdateContext::new(&rig.library, state, self.scratch, &mut output.effects)
                .with_host(&host);
        let (pose, _) = self.target.buffers(id);
        LayerStack::pose_together(&mut stacks, (id.index(), rig.skeleton(id)), context, pose);
        steady
    }
}

/// Runtime animations lie beneath the layers and play at width 1, so a lane with any is left out.
fn steady_stacks<const N: usize>(
    overlays: &mut Overlays<N>,
    id: SkeletonId,
    lanes: Lanes,
) -> [Option<&mut LayerStack>; N] {
    let mut stacks = [const { None }; N];
    for (lane, overlay) in overlays.iter_mut().enumerate().filter(|&(lane, _)| lanes.contains(lane))
    {
        let players =
            overlay.as_mut().map(|own| &mut own.players).filter(|own| !own.runtime.is_active());
        stacks[lane] =
            players.and_then(|own| own.layers.as_mut()).filter(|own| own.is_steady(id.index()));
    }
    stacks
}
