//! All that one entity is doing, gathered from each crate's own saved state.

mod overlay;

use bedrock_anim::codes::NOT_RESTORED;
use bedrock_anim::diagnose;
use bedrock_controller::internal::SavedPlayer;
use bedrock_json::Diagnostics;
use bedrock_material::Dyes;
use bedrock_query_api::{SavedClocks, SavedMotion};
use molang::SavedState;

use self::overlay::SavedOverlay;
use super::batch::EntityBatch;
use crate::rig::Compiled;

/// All that an entity is doing: its clocks, motion, controller states and fades, variables, supplied
/// queries, random numbers, equipment, skins, runtime animations, layers, attachments and
/// pose edits.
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
    emitter_count: u32,
    overlay: Option<Box<SavedOverlay>>,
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
            emitter_count: self.output.effects.emitter_count(lane),
            overlay: self.overlays[lane].as_ref().map(|own| SavedOverlay::new(own, rig).into()),
        }
    }

    pub fn restore(&mut self, rig: &Compiled, lane: usize, snapshot: &Snapshot) -> Diagnostics {
        // The stack is kept for the clips that the host has added to it.
        let layers = self.overlays[lane].take().and_then(|overlay| overlay.players.layers);
        self.copy_lane(lane, &EntityBatch::initial(rig), 0);

        let mut errors = self.state.entity_mut(lane).restore(&snapshot.molang);
        errors.extend(rig.properties.fit_restored(&mut self.state, lane));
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
        self.output.effects.set_emitter_count(lane, snapshot.emitter_count);
        if let Some(saved) = &snapshot.overlay {
            losses.extend(saved.restore((self, lane), rig, layers));
        }
        losses.into_iter().map(|loss| loss.with_definition(rig.entity.identifier())).collect()
    }
}
