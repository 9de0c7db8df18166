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
use super::appearance::WHITE;
use super::entries::{Entries, SavedEntries};
use super::file_cache::Origin;
use super::mounted::MountedAttachment;
use super::pose_angles::{PoseAngles, SavedAngles};

/// A source of motion that the host supplies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Motion {
    /// The shape of this bearer's own attachment. It comes first.
    Morphs,
    /// A held stance, which the clips move about. It adds to the definition's own `poses`.
    Poses,
    /// Swing and sway. It comes last, after the clips.
    Physics,
}

/// What one bearer's attachment is doing. Every call must be given the attachment that it was made for.
#[derive(Clone, Debug)]
pub struct AttachmentState {
    pub(super) entries: Entries,
    angles: PoseAngles,
    /// Whether the last update found it under armour, or its `when` false.
    pub(super) is_hidden: bool,
    /// The colour that the last update found, and the host's in place of that.
    tint: [u8; 3],
    tint_override: Option<[u8; 3]>,
    /// Which skeleton shows: 0 for the base geometry's, or else a life stage's.
    life_stage: usize,
    /// The part of the pose that its files give, which all mounts share.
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
    /// Whether the bearer lacks its bone.
    pub is_skipped: bool,
    /// Room for those of the largest skeleton, or none if the caller keeps them.
    pub matrices: Box<[Affine3]>,
    /// The skeleton that the last update wrote those for.
    pub placed: Option<usize>,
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
    angles: SavedAngles,
    tint: Option<[u8; 3]>,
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
        let mount = || MountState {
            poses: poses.clone().collect(),
            origin: Affine3::IDENTITY,
            is_skipped: false,
            matrices: Box::default(),
            placed: None,
        };
        let largest = skeletons.iter().max_by_key(|skeleton| skeleton.bone_count());
        let has_effects = mounted.entries().any(|(_, clip)| clip.has_events());
        Self {
            entries: Entries::new(mounted),
            angles: PoseAngles::new(&mounted.definition().poses),
            is_hidden: false,
            tint: WHITE,
            tint_override: None,
            life_stage: 0,
            clips: largest.map(|skeleton| library.rest_pose(skeleton)).unwrap_or_default(),
            mounts: mounted.mounts().iter().map(|_| mount()).collect(),
            effects: EffectQueue::new(has_effects.into(), &mounted.library),
        }
    }

    /// The same, keeping the matrices that [`place`](Self::place) writes.
    #[must_use]
    pub fn with_matrices(mut self, mounted: &MountedAttachment) -> Self {
        let bones = mounted.skeletons().iter().map(|own| own.bone_count()).max().unwrap_or(0);
        for mount in &mut self.mounts {
            mount.matrices = vec![Affine3::IDENTITY; bones].into();
        }
        self
    }

    /// Says whether the bearer lacks a mount's bone. Nothing shows or fires at such a mount.
    pub fn set_skipped(&mut self, mount: usize, is_skipped: bool) {
        self.mounts[mount].is_skipped = is_skipped;
    }

    /// Whether it is hidden at all its mounts, and so needs no place.
    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    pub(super) fn tint(&self) -> [u8; 3] {
        self.tint_override.unwrap_or(self.tint)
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
        let (definition, earlier) = (mounted.definition(), context.fired().len());
        let is_first = !self.entries.has_started();
        if self.entries.advance(mounted, bearer, context) {
            self.angles.retarget(&definition.poses, bearer, self.entries.rng());
        }
        if is_first {
            self.angles.snap();
        } else {
            self.angles.ease(context.dt()[0]);
        }
        self.is_hidden = definition.hiding.hides(bearer, self.entries.rng());
        self.tint = definition.appearance.tint.color(bearer);
        self.mounts.iter_mut().for_each(|mount| mount.placed = None);
        self.effects.clear();
        context.move_fired(earlier, &mut self.effects);
    }

    /// Samples the clips once, and composes each mount's pose from them, the posed angles and the
    /// host's deltas.
    pub fn pose(&mut self, mounted: &MountedAttachment, context: &mut UpdateContext<'_>) {
        let skeleton = &mounted.skeletons()[self.life_stage];
        self.clips.reset(skeleton);
        self.entries.pose(mounted, skeleton, context, &mut self.clips);
        self.angles.add_to(&mounted.posed_bones[self.life_stage], &mut self.clips);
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

    /// Writes the matrices of a mount's pose, in the bearer's space, given that of its anchor. They go
    /// to `elsewhere`, or else to [its own](Self::with_matrices).
    pub fn place(
        &mut self,
        mounted: &MountedAttachment,
        mount: usize,
        anchor: Affine3,
        scratch: &mut Scratch,
        elsewhere: Option<&mut [Affine3]>,
    ) {
        let Some(model) = mounted.definition().model(self.life_stage) else { return };
        let mut origin =
            model.placement.origin(anchor, &mounted.mounts()[mount], self.angles.whole());
        // Townstead converts a project without the mirroring that Blockbench's export has.
        if model.origin == Origin::Project {
            origin.matrix3.x_axis = -origin.matrix3.x_axis;
        }
        let (skeleton, mount) = (&mounted.skeletons()[self.life_stage], &mut self.mounts[mount]);
        mount.placed = elsewhere.is_none().then_some(self.life_stage);
        mount.origin = made_finite(origin);
        let matrices = elsewhere.unwrap_or_else(|| &mut mount.matrices[..skeleton.bone_count()]);
        skeleton.write_model_matrices(&mount.poses[self.life_stage].whole, scratch, matrices);
        matrices.iter_mut().for_each(|matrix| *matrix = made_finite(origin * *matrix));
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
            angles: self.angles.save(&mounted.definition().poses),
            tint: self.tint_override,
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
        let earlier = std::mem::replace(self, Self::new(mounted));
        for (mount, earlier) in self.mounts.iter_mut().zip(earlier.mounts) {
            (mount.is_skipped, mount.matrices) = (earlier.is_skipped, earlier.matrices);
        }
        let mut losses = Losses::default();
        self.tint_override = saved.tint;
        self.angles.restore(&mounted.definition().poses, &saved.angles, &mut losses);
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
    /// Swaps in the geometry, offset and scale of a life stage, or with `None` the base ones.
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

    /// Sets the red, green and blue that its texture is multiplied by, in place of its `tint`, as for
    /// a gene of its own. `None` goes back to that.
    pub fn set_tint(&mut self, color: Option<[u8; 3]>) {
        self.state.tint_override = color;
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
