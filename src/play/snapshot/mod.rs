//! All that one entity is doing, gathered from each crate's own saved state.
//!
//! The `Saved` types here and in the lower crates are a stored format. Binary formats go by position,
//! so any change to one needs a new version, with a migration from the old. None of them contains
//! itself, so reading never recurses.

mod attachments;
mod encoding;
mod equipment;
mod overlay;

use bedrock_anim::codes::NOT_RESTORED;
use bedrock_anim::diagnose;
use bedrock_controller::internal::SavedPlayer;
use bedrock_json::{Diagnostic, Diagnostics};
use bedrock_material::Dyes;
use bedrock_query_api::{SavedClocks, SavedMotion};
use molang::SavedState;
use molang::internal::stored::Finite;
use serde::{Deserialize, Serialize};

use self::overlay::SavedOverlay;
use super::batch::EntityBatch;
use crate::diagnostics::abridged;
use crate::rig::Compiled;

/// All that an entity is doing: its clocks, motion, controller states and fades, variables, supplied
/// queries, random numbers, equipment, skins, runtime animations, layers, attachments and
/// pose edits.
///
/// It refers to things by name, and keeps no rig alive. Restored on a rig of the same files, alone
/// or in a crowd, in this process or another, it gives the same bits from the next update on. On a
/// changed pack, what still exists carries on and the rest starts afresh.
///
/// It is a stored format with a version, which every later release opens. Store it with
/// [`to_bytes`](Self::to_bytes), or with `serde` in a format such as JSON. A skin's geometry, a clip
/// that the host has added and an easing of the host's are stored by name alone.
///
/// ```
/// use blockrig::{Crowd, Snapshot, demo, query};
///
/// let mut dino = demo::pack().rig(demo::ENTITY)?.spawn();
/// dino.set(query::IS_MOVING, true)?;
/// for _ in 0..10 {
///     dino.update(0.05)?;
/// }
/// let bytes = dino.save().to_bytes()?;
///
/// let mut crowd = Crowd::new();
/// let twin = crowd.spawn(&demo::pack().rig(demo::ENTITY)?);
/// assert!(crowd.member_mut(twin)?.restore(&Snapshot::from_bytes(&bytes)?).is_empty());
/// crowd.update(0.05)?;
/// assert_eq!(crowd.frame(twin)?.matrices(), dino.update(0.05)?.matrices());
/// # Ok::<(), blockrig::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot(SavedEntity);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedEntity {
    playback: SavedPlayback,
    is_seen: bool,
    motion: Option<SavedMotion>,
    overlay: Option<Box<SavedOverlay>>,
}

/// What an attachable has too.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SavedPlayback {
    has_started: bool,
    clocks: SavedClocks,
    molang: SavedState,
    entries: SavedPlayer,
    driven_time: Finite,
    dyes: SavedDyes,
    emitter_count: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct SavedDyes([u8; 4], [u8; 4]);

impl<const N: usize> EntityBatch<N> {
    pub fn save(&self, rig: &Compiled, lane: usize) -> Snapshot {
        Snapshot(SavedEntity {
            playback: SavedPlayback::new(self, rig, lane),
            is_seen: !self.unseen.contains(lane),
            motion: self.motion.save(lane),
            overlay: self.overlays[lane].as_ref().map(|own| SavedOverlay::new(own, rig).into()),
        })
    }

    pub fn restore(&mut self, rig: &Compiled, lane: usize, snapshot: &Snapshot) -> Diagnostics {
        let Snapshot(saved) = snapshot;
        let earlier = self.overlays[lane].take();
        self.copy_lane(lane, &EntityBatch::initial(rig), 0);

        let mut losses = Diagnostics::new();
        self.unseen.set(lane, !saved.is_seen);
        if let Some(motion) = &saved.motion {
            let bindings = super::motion::bindings(rig);
            let restored = bindings.and_then(|own| self.motion.restore(lane, motion, own));
            losses.extend(restored.err().map(|error| diagnose::error(NOT_RESTORED, &error)));
        }
        if let Some(overlay) = &saved.overlay {
            losses.extend(overlay.restore((self, lane), rig, earlier));
        }
        // This comes last, since what the rest has linked gives more of the names their slots.
        losses.extend(saved.playback.restore(self, rig, lane));
        abridged(losses.into_iter().map(|loss| loss.with_definition(rig.entity.identifier())))
    }
}

impl SavedPlayback {
    fn new<const N: usize>(batch: &EntityBatch<N>, rig: &Compiled, lane: usize) -> Self {
        Self {
            has_started: batch.started.contains(lane),
            clocks: batch.clocks.save(lane),
            molang: batch.state.entity(lane).save(),
            entries: batch.player.save(&rig.playlist, lane),
            driven_time: Finite(batch.driven_time[lane]),
            dyes: batch.dyes[lane].into(),
            emitter_count: batch.output.effects.emitter_count(lane),
        }
    }

    fn restore<const N: usize>(
        &self,
        batch: &mut EntityBatch<N>,
        rig: &Compiled,
        lane: usize,
    ) -> Diagnostics {
        batch.started.set(lane, self.has_started);
        batch.driven_time[lane] = self.driven_time.0;
        batch.dyes[lane] = self.dyes.into();
        batch.output.effects.set_emitter_count(lane, self.emitter_count);
        let mut errors = batch.state.entity_mut(lane).restore(&self.molang);
        errors.extend(rig.properties.fit_restored(&mut batch.state, lane));
        errors.extend(batch.clocks.restore(lane, &self.clocks).err());
        let losses = errors.iter().map(|error| diagnose::error(NOT_RESTORED, error));
        abridged(losses.chain(batch.player.restore(&rig.playlist, lane, &self.entries)))
    }
}

impl From<Dyes> for SavedDyes {
    fn from(Dyes { first, second }: Dyes) -> Self {
        Self(first, second)
    }
}

impl From<SavedDyes> for Dyes {
    fn from(SavedDyes(first, second): SavedDyes) -> Self {
        Self { first, second }
    }
}

fn lost(message: String) -> Diagnostic {
    Diagnostic::new(NOT_RESTORED, message)
}
