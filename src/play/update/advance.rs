//! The first half of an update: clocks, scripts, choices and transitions. It moves no bone.

use bedrock_anim::internal::UpdateContext;
use molang::Lanes;

use super::draws::choose_draws;
use super::equipment::run_parent_setups;
use super::{LanePose, Update, UpdateInputs};
use crate::play::batch::skin::default_geometry;
use crate::play::batch::{EntityBatch, Overlay, UpdateOutput};
use crate::play::host::RigHost;
use crate::play::motion;
use crate::play::target::PoseTarget;
use crate::rig::SkeletonId;

/// What all the Molang of one entity may spend in one update: four whole budgets.
pub(super) const ALLOWANCE: u32 = 4 * molang::DEFAULT_BUDGET;

impl<T: PoseTarget<N>, const N: usize> Update<'_, T, N> {
    /// Moves the life time and any timed action on.
    #[inline(always)]
    pub(super) fn advance_clocks(&mut self) {
        let batch = &mut *self.batch;
        // It fails only for a state of another compiler than the bindings', which this never is.
        _ = batch.clocks.advance(&mut batch.state, &self.inputs.rig.bindings, &self.dt);
        batch.state.set_allowance(ALLOWANCE);
    }

    /// Runs the ticks that are due, and derives queries and variables from them.
    #[inline(always)]
    pub(super) fn advance_motion(&mut self) {
        let (UpdateInputs { rig, lanes, dt, .. }, batch) = (self.inputs, &mut *self.batch);
        let host = self.inputs.host(0, SkeletonId::FIRST);
        motion::advance(rig, &mut batch.motion, &mut batch.state, lanes, dt, &host);
    }

    /// Gives its default to each property that has no value, as none has before the first update.
    #[inline(never)]
    pub(super) fn apply_property_defaults(&mut self) {
        let (UpdateInputs { rig, lanes, .. }, batch) = (self.inputs, &mut *self.batch);
        let overlays = &batch.overlays;
        let skin_of = &|lane: usize| default_geometry(&overlays[lane].as_ref()?.skins);
        let host = RigHost { skin_of, ..self.inputs.host(0, SkeletonId::FIRST) };
        // It fails only for a state of another compiler than the properties', which this never is.
        _ = rig.properties.apply_defaults(&mut batch.state, lanes, &host);
    }

    /// Runs the entity's scripts, then its render controllers, then its entries. They share one
    /// context, which counts their scripts and effects against the limits.
    #[inline(always)]
    pub(super) fn advance_entity(&mut self) {
        let (rig, lanes, batch) = (self.inputs.rig, self.inputs.lanes, &mut *self.batch);
        let UpdateOutput { values, drawn, posed, undrawn, effects } = &mut batch.output;
        effects.clear();
        *undrawn = Lanes::NONE;
        let overlays = &batch.overlays;
        let skin_of = &|lane: usize| default_geometry(&overlays[lane].as_ref()?.skins);
        let host = RigHost { skin_of, ..self.inputs.host(0, SkeletonId::FIRST) };
        let context =
            &mut UpdateContext::new(&rig.library, &mut batch.state, self.scratch, effects)
                .with_host(&host)
                .with_dt(self.dt);

        if self.starting.any() {
            motion::initialize(rig, &mut batch.motion, self.starting, &host, context);
        }
        context.set_anim_time(&batch.driven_time);
        context.run_script(&rig.pre_animation, lanes);
        if batch.equipped.any() {
            run_parent_setups(overlays, lanes & batch.equipped, context.state(), host);
        }
        choose_draws(rig, lanes, context, values, drawn, posed);
        for lane in (lanes & batch.overlaid).iter() {
            overlays[lane].iter().for_each(|own| {
                own.players.runtime.announce(&rig.playlist, &mut batch.player, lane)
            });
        }
        *context.driven_time() = batch.driven_time;
        batch.player.advance(&rig.playlist, lanes, context);
        batch.driven_time = *context.driven_time();
    }

    /// Advances runtime animations, layers and attachments, one entity at a time.
    #[inline]
    pub(super) fn advance_overlays(&mut self) {
        let (rig, lanes) = (self.inputs.rig, self.inputs.lanes & self.batch.overlaid);
        let advanced = if const { N > 1 } && lanes.any() {
            self.advance_plain_layers(lanes)
        } else {
            Lanes::NONE
        };
        for lane in lanes.iter() {
            let EntityBatch { overlays, player, .. } = &mut *self.batch;
            let Some(Overlay { players, .. }) = overlays[lane].as_deref_mut() else { continue };
            players.runtime.release(player, lane);
            if advanced.contains(lane) || (!players.moves_bones() && players.attachments.is_empty())
            {
                continue;
            }
            let limit = player.transition_limit(lane);
            self.with_players(lane, LanePose::None, |players, context, _| {
                if players.runtime.is_active() {
                    context.scratch().reserve(&rig.library, 1);
                    players.runtime.advance(&rig.playlist, limit, context);
                }
                if let Some(layers) = &mut players.layers {
                    layers.advance(context);
                }
                for worn in &mut players.attachments {
                    worn.state.advance(&worn.linked.mounted, &players.bearer, context);
                }
            });
        }
    }
}
