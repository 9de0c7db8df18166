//! One attachment on one bearer: its entries, its life stage and its pose at each mount.

use bedrock_anim::codes::UNKNOWN_NAME;
use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::{EffectQueue, Losses, SavedPose, Scratch, UpdateContext, made_finite};
use bedrock_anim::{Easing, Easings, Pose};
use bedrock_json::codes::BAD_ARGUMENT;
use bedrock_json::{Diagnostic, Diagnostics, quoted};
use molang::internal::stored::List;
#[cfg(feature = "serde")]
use serde::{Deserialize, Serialize};

use super::Bearer;
use super::entries::{Entries, SavedEntries};
use super::mounted::MountedAttachment;

/// A source of motion that the host supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motion {
    /// The shape of this bearer's own attachment. It comes first.
    Morphs,
    /// A held stance, which the clips move about.
    Poses,
    /// Swing and sway. It comes last, after the clips.
    Physics,
}

/// What one bearer's attachment is doing. Every call must be given the attachment that it was made for.
#[derive(Clone, Debug)]
pub struct AttachmentState {
    pub(super) entries: Entries,
    /// Which skeleton shows: 0 for the base geometry's, or else a life stage's.
    life_stage: usize,
    /// The clips' part of the pose, which all mounts share.
    clips: Pose,
    pub(super) mounts: Vec<MountState>,
    /// The effects of the last update, which each mount fires.
    pub(super) effects: EffectQueue,
}

#[derive(Clone, Debug)]
pub(super) struct MountState {
    /// One for each skeleton.
    pub poses: Vec<MountPose>,
    /// Where the last update put the attachment's origin.
    pub origin: Affine3,
}

#[derive(Clone, Debug)]
pub(super) struct MountPose {
    /// The host's deltas, by [`Motion`].
    deltas: [Pose; 3],
    pub before_physics: Pose,
    pub whole: Pose,
}

/// An [`AttachmentState`], by the names of its entries, life stages and bones. It is a part of the
/// snapshot's stored format.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
pub struct SavedAttachmentState {
    entries: SavedEntries,
    life_stage: Option<Box<str>>,
    /// The host's deltas at each mount, for each life stage that has any.
    deltas: Vec<List<SavedDeltas, 512>>,
}

#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(Serialize, Deserialize), serde(deny_unknown_fields))]
struct SavedDeltas {
    life_stage: Option<Box<str>>,
    morphs: SavedPose,
    poses: SavedPose,
    physics: SavedPose,
}

impl AttachmentState {
    /// With every entry quiet, the base geometry showing, and seed 0.
    pub fn new(mounted: &MountedAttachment) -> Self {
        let (library, skeletons) = (&mounted.library, mounted.skeletons());
        let poses = skeletons.iter().map(|skeleton| MountPose {
            deltas: std::array::from_fn(|_| Pose::new(skeleton)),
            before_physics: library.rest_pose(skeleton),
            whole: library.rest_pose(skeleton),
        });
        let mount = || MountState { poses: poses.clone().collect(), origin: Affine3::IDENTITY };
        let largest = skeletons.iter().max_by_key(|skeleton| skeleton.bone_count());
        let has_effects = mounted.entries().any(|(_, clip)| clip.has_events());
        Self {
            entries: Entries::new(mounted),
            life_stage: 0,
            clips: largest.map(|skeleton| library.rest_pose(skeleton)).unwrap_or_default(),
            mounts: mounted.mounts().iter().map(|_| mount()).collect(),
            effects: EffectQueue::new(has_effects.into(), &mounted.library),
        }
    }

    /// Restarts the random numbers of the idle pool and of `pheno:chance`.
    pub fn set_seed(&mut self, seed: u64) {
        self.entries.set_seed(seed);
    }

    /// The position among the attachment's skeletons of the one that shows.
    pub fn life_stage(&self) -> usize {
        self.life_stage
    }

    /// Whether the last update fired any effect.
    pub fn has_fired(&self) -> bool {
        !self.effects.fired().is_empty()
    }

    /// Lets the context's `dt` pass. Its effects are taken out of the context's queue.
    pub fn advance(
        &mut self,
        mounted: &MountedAttachment,
        bearer: &Bearer,
        context: &mut UpdateContext<'_>,
    ) {
        let earlier = context.fired().len();
        self.entries.advance(mounted, bearer, context);
        self.effects.clear();
        context.move_fired(earlier, &mut self.effects);
    }

    /// Samples the clips once, and composes each mount's pose from them and the host's deltas.
    pub fn pose(&mut self, mounted: &MountedAttachment, context: &mut UpdateContext<'_>) {
        let skeleton = &mounted.skeletons()[self.life_stage];
        self.clips.reset(skeleton);
        self.entries.pose(mounted, skeleton, context, &mut self.clips);
        for mount in &mut self.mounts {
            let MountPose { deltas, before_physics, whole } = &mut mount.poses[self.life_stage];
            // Sums and products commute, so the clips may go in before the morphs and poses.
            before_physics.copy_from(&self.clips);
            before_physics.stack(&deltas[Motion::Morphs as usize]);
            before_physics.stack(&deltas[Motion::Poses as usize]);
            whole.copy_from(before_physics);
            whole.stack(&deltas[Motion::Physics as usize]);
        }
    }

    /// Writes the matrices of a mount's pose, in the bearer's space.
    pub fn write_matrices(
        &mut self,
        mounted: &MountedAttachment,
        mount: usize,
        origin: Affine3,
        scratch: &mut Scratch,
        matrices: &mut [Affine3],
    ) {
        let (skeleton, mount) = (&mounted.skeletons()[self.life_stage], &mut self.mounts[mount]);
        let pose = &mount.poses[self.life_stage].whole;
        skeleton.write_model_matrices(pose, scratch, matrices);
        matrices.iter_mut().for_each(|matrix| *matrix = made_finite(origin * *matrix));
        mount.origin = made_finite(origin);
    }

    /// Its controls.
    pub fn controls<'a>(&'a mut self, mounted: &'a MountedAttachment) -> AttachmentMut<'a> {
        AttachmentMut { mounted, state: self }
    }

    /// All that it is doing.
    pub fn save(&self, mounted: &MountedAttachment) -> SavedAttachmentState {
        let deltas = |mount: &MountState| {
            let stages = life_stages(mounted).zip(mounted.skeletons()).zip(&mount.poses);
            let saved = stages.filter_map(|((name, skeleton), pose)| {
                let save = |motion: Motion| pose.deltas[motion as usize].save(skeleton);
                let all = [Motion::Morphs, Motion::Poses, Motion::Physics].map(save);
                let is_used = all.iter().any(|own| *own != SavedPose::default());
                let ([morphs, poses, physics], life_stage) = (all, name.map(Into::into));
                is_used.then_some(SavedDeltas { life_stage, morphs, poses, physics })
            });
            saved.collect()
        };
        SavedAttachmentState {
            entries: self.entries.save(mounted),
            life_stage: life_stages(mounted).nth(self.life_stage).flatten().map(Into::into),
            deltas: self.mounts.iter().map(deltas).collect(),
        }
    }

    /// Goes on from a saved state, and reports what the attachment no longer has.
    pub fn restore(
        &mut self,
        mounted: &MountedAttachment,
        saved: &SavedAttachmentState,
        easings: &Easings,
    ) -> Diagnostics {
        *self = Self::new(mounted);
        let mut losses = Losses::default();
        self.entries.restore(mounted, &saved.entries, easings, &mut losses);
        let find = |name: &Option<Box<str>>, losses: &mut Losses| {
            let position = find_life_stage(mounted, name.as_deref());
            if position.is_none() {
                let name = name.as_deref().unwrap_or_default();
                losses.lose(|| format!("the life stage {} no longer exists", quoted(name)));
            }
            position
        };
        self.life_stage = find(&saved.life_stage, &mut losses).unwrap_or(0);
        if saved.deltas.len() > self.mounts.len() {
            losses.lose(|| format!("mount {} no longer exists", self.mounts.len()));
        }
        for (mount, saved) in self.mounts.iter_mut().zip(&saved.deltas) {
            for SavedDeltas { life_stage, morphs, poses, physics } in saved.iter() {
                let Some(position) = find(life_stage, &mut losses) else { continue };
                for (motion, saved) in
                    [(Motion::Morphs, morphs), (Motion::Poses, poses), (Motion::Physics, physics)]
                {
                    let delta = &mut mount.poses[position].deltas[motion as usize];
                    for bone in delta.restore(&mounted.skeletons()[position], saved) {
                        losses.lose(|| format!("there is no bone {} to move", quoted(bone)));
                    }
                }
            }
        }
        let id = mounted.attachment().id();
        losses.finish().into_iter().map(|loss| loss.with_definition(id)).collect()
    }
}

/// The name of each skeleton's life stage. The base geometry has none.
fn life_stages(mounted: &MountedAttachment) -> impl Iterator<Item = Option<&str>> + Clone {
    [None].into_iter().chain(mounted.attachment().stages().map(|(name, _)| Some(name)))
}

fn find_life_stage(mounted: &MountedAttachment, name: Option<&str>) -> Option<usize> {
    let Some(name) = name else { return Some(0) };
    life_stages(mounted)
        .position(|known| known.is_some_and(|known| known.eq_ignore_ascii_case(name)))
}

/// An attachment of one entity, to control.
#[derive(Debug)]
pub struct AttachmentMut<'a> {
    mounted: &'a MountedAttachment,
    state: &'a mut AttachmentState,
}

impl AttachmentMut<'_> {
    /// Swaps in the geometry of a life stage, or with `None` the base one.
    ///
    /// # Errors
    /// For a stage that the attachment lacks.
    pub fn set_stage(&mut self, stage: Option<&str>) -> Result<(), Diagnostic> {
        self.state.life_stage = find_life_stage(self.mounted, stage).ok_or_else(|| {
            let known = life_stages(self.mounted).flatten();
            Diagnostic::not_found(UNKNOWN_NAME, "stage", stage.unwrap_or_default(), known)
        })?;
        Ok(())
    }

    /// Sets the easing that joins its keys, which is linear by default. `None` plays them as written.
    pub fn set_easing(&mut self, easing: Option<Easing>) {
        self.state.entries.easing = easing;
    }

    /// The host's own motion at a mount, for the life stage that shows. It holds until it is changed.
    /// Mounts count from 0, as they were given. If you assign a pose of another geometry, its bones
    /// are matched by name, which is slower.
    ///
    /// # Errors
    /// For a mount past the last.
    pub fn delta_mut(&mut self, mount: usize, motion: Motion) -> Result<&mut Pose, Diagnostic> {
        let Some(state) = self.state.mounts.get_mut(mount) else {
            return Err(Diagnostic::new(BAD_ARGUMENT, format!("there is no mount {mount}")));
        };
        Ok(&mut state.poses[self.state.life_stage].deltas[motion as usize])
    }
}
