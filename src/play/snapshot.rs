//! All that one entity is doing, gathered from each crate's own saved state.

use bedrock_anim::codes::NOT_RESTORED;
use bedrock_anim::diagnose;
use bedrock_controller::attachments::Bearer;
use bedrock_controller::internal::{SavedAttachmentState, SavedPlayer};
use bedrock_controller::layers::{LayerStack, SavedLayers};
use bedrock_json::{Diagnostic, Diagnostics, quoted};
use bedrock_material::Dyes;
use bedrock_query_api::{SavedClocks, SavedMotion};
use molang::SavedState;

use super::batch::EntityBatch;
use super::overlay::Overlay;
use crate::rig::Compiled;

/// All that an entity is doing: its clocks, motion, controller states and fades, variables, supplied
/// queries, random numbers, layers and attachments.
///
/// It refers to things by name, and keeps no rig alive. Restored on a rig of the same files, alone
/// or in a crowd, it gives the same bits from the next update on. On a changed pack, what still
/// exists carries on and the rest starts afresh.
///
/// ```
/// use blockrig::{Crowd, demo, query};
///
/// let mut dino = demo::pack().rig(demo::ENTITY)?.spawn();
/// dino.set(query::IS_MOVING, true)?;
/// for _ in 0..10 {
///     dino.update(0.05)?;
/// }
///
/// let mut crowd = Crowd::new();
/// let twin = crowd.spawn(&demo::pack().rig(demo::ENTITY)?);
/// assert!(crowd.member_mut(twin)?.restore(&dino.save()).is_empty());
/// crowd.update(0.05)?;
/// assert_eq!(crowd.frame(twin)?.matrices(), dino.update(0.05)?.matrices());
/// # Ok::<(), blockrig::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot {
    molang: SavedState,
    clocks: SavedClocks,
    motion: Option<SavedMotion>,
    player: SavedPlayer,
    has_started: bool,
    is_seen: bool,
    driven_time: f32,
    dyes: Dyes,
    overlay: Option<SavedOverlay>,
}

#[derive(Clone, Debug)]
struct SavedOverlay {
    layers: Option<SavedLayers>,
    bearer: Bearer,
    /// Each with its id. One that is worn twice counts in order.
    attachments: Vec<(Box<str>, SavedAttachmentState)>,
}

impl<const N: usize> EntityBatch<N> {
    pub fn save(&self, rig: &Compiled, lane: usize) -> Snapshot {
        Snapshot {
            molang: self.state.entity(lane).save(),
            clocks: self.clocks.save(lane),
            motion: self.motion.save(lane),
            player: self.player.save(&rig.playlist, lane),
            has_started: self.started.contains(lane),
            is_seen: !self.unseen.contains(lane),
            driven_time: self.driven_time[lane],
            dyes: self.dyes[lane],
            overlay: self.overlays[lane].as_ref().map(|overlay| overlay.save(rig)),
        }
    }

    pub fn restore(&mut self, rig: &Compiled, lane: usize, snapshot: &Snapshot) -> Diagnostics {
        // The stack is kept for the clips that the host has added to it.
        let layers = self.overlays[lane].take().and_then(|overlay| overlay.layers);
        self.copy_lane(lane, &EntityBatch::initial(rig), 0);

        let mut errors = self.state.entity_mut(lane).restore(&snapshot.molang);
        errors.extend(self.clocks.restore(lane, &snapshot.clocks).err());
        if let Some(saved) = &snapshot.motion {
            let bindings = super::motion::bindings(rig);
            errors.extend(bindings.and_then(|own| self.motion.restore(lane, saved, own)).err());
        }
        let mut losses: Diagnostics =
            errors.iter().map(|error| diagnose::error(NOT_RESTORED, error)).collect();
        losses.extend(self.player.restore(&rig.playlist, lane, &snapshot.player));
        self.started.set(lane, snapshot.has_started);
        self.unseen.set(lane, !snapshot.is_seen);
        self.driven_time[lane] = snapshot.driven_time;
        self.dyes[lane] = snapshot.dyes;
        if let Some(saved) = &snapshot.overlay {
            self.layered.set(lane, saved.layers.is_some());
            losses.extend(self.overlay(rig, lane).restore(rig, layers, saved));
        }
        losses.into_iter().map(|loss| loss.with_definition(rig.entity.identifier())).collect()
    }
}

impl Overlay {
    fn save(&self, rig: &Compiled) -> SavedOverlay {
        let attachments = self.attachments.iter().zip(&rig.worn).map(|(state, worn)| {
            (worn.mounted.attachment().id().into(), state.save(&worn.mounted))
        });
        SavedOverlay {
            layers: self.layers.as_ref().map(LayerStack::save),
            bearer: self.bearer.clone(),
            attachments: attachments.collect(),
        }
    }

    fn restore(
        &mut self,
        rig: &Compiled,
        layers: Option<LayerStack>,
        saved: &SavedOverlay,
    ) -> Diagnostics {
        let mut losses = Diagnostics::new();
        self.bearer = saved.bearer.clone();
        if let Some(saved) = &saved.layers {
            let layers = layers.unwrap_or_else(|| LayerStack::new(&rig.layer_clips));
            losses.extend(self.layers.insert(layers).restore(saved));
        }
        let mut unclaimed: Vec<_> = self.attachments.iter_mut().zip(&rig.worn).collect();
        for (id, saved) in &saved.attachments {
            let mut ids = unclaimed.iter().map(|(_, worn)| worn.mounted.attachment().id());
            if let Some(position) = ids.position(|own| own.eq_ignore_ascii_case(id)) {
                let (state, worn) = unclaimed.remove(position);
                losses.extend(state.restore(&worn.mounted, saved));
            } else {
                losses.push(Diagnostic::new(
                    NOT_RESTORED,
                    format!("{} is no longer worn", quoted(id)),
                ));
            }
        }
        losses
    }
}
