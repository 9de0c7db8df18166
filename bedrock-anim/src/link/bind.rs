//! Binds a compiled clip to one skeleton: its bones become the columns of a pose.

use std::sync::{Arc, OnceLock};

use molang::internal::ProgramId;

use super::address::{ClipAxis, ClipChannel};
use super::cache::SharedClip;

use super::keys::{CompiledKeys, Step};
use super::merged::{MergedTracks, PlainTracks};
use crate::channel::Channel;
use crate::clip::LoopMode;
use crate::geometry::BoneId;
use crate::pose::{ChannelMask, Skeleton, column_of};

/// Where a clip's values go in the pose of one skeleton. It holds no Molang.
#[derive(Debug)]
pub(crate) struct BoundClip {
    /// The bones that an override puts back to rest.
    pub(super) overridden: Box<[BoneId]>,
    pub(super) entity_space: Box<[BoneId]>,
    pub(super) constants: Box<[(u32, f32)]>,
    pub(super) merged: Option<Arc<MergedTracks>>,
    /// For each bone of the clip, if it has plain tracks. They are sampled one by one when they are
    /// not merged, or their easing is replaced.
    pub(super) bones: Box<[Option<BoneId>]>,
    /// The clip's steps that move a bone of this skeleton.
    pub(super) steps: Box<[BoundStep]>,
    /// The first of the scale's columns.
    pub(super) scales: u32,
    /// The channels that the clip sets. Only layers ask for them.
    pub(super) channels: OnceLock<Box<ChannelMask>>,
}

/// A step of a clip, with a target for each of its outputs.
#[derive(Debug)]
pub(super) struct BoundStep {
    pub position: u32,
    /// Its program, if the outputs need no more work. Sampling then need not look the step up.
    pub program: Option<ProgramId>,
    pub targets: Box<[Target]>,
}

/// Where one axis goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    /// It lies past the pose's last column if the skeleton lacks the bone.
    pub column: u32,
    /// What `this` adds to the pose so far.
    pub rest: f32,
}

impl Target {
    const MISSING: Self = Self { column: u32::MAX, rest: 0.0 };

    #[inline(always)]
    pub fn exists(&self) -> bool {
        self.column != Self::MISSING.column
    }
}

/// Finds a clip's bones in a skeleton.
struct Binder<'a> {
    skeleton: &'a Skeleton,
    /// For each bone of the clip.
    bones: Vec<Option<BoneId>>,
}

impl BoundClip {
    /// The plain tracks are merged only if their timeline fits in `bytes_left`.
    pub(super) fn new(
        shared: &SharedClip,
        keys: &CompiledKeys,
        skeleton: &Skeleton,
        bytes_left: usize,
        work: &mut usize,
    ) -> Self {
        let (definition, geometry) = (&shared.clip, skeleton.geometry());
        let bones = definition.bones().iter().map(|bone| geometry.bone_id(bone.name())).collect();
        let binder = Binder { skeleton, bones };
        let present = || {
            let pairs = definition.bones().iter().zip(&binder.bones);
            pairs.filter_map(|(bone, &id)| Some((bone, id?)))
        };

        let scales = 6 * skeleton.bone_count() as u32;
        let loops = definition.loop_mode() == LoopMode::Loop;
        let mut tracks = PlainTracks { tracks: Vec::new(), positions: Vec::new(), loops, scales };

        for (position, &of) in (0..).zip(&keys.plain) {
            let track = definition.bones()[of.bone as usize].track(of.channel);
            if let Some((track, bone)) = track.zip(binder.bones[of.bone as usize]) {
                tracks.tracks.push((track, columns_of(scales, bone, of.channel)));
                tracks.positions.push(position);
            }
        }
        let merged =
            if tracks.tracks.is_empty() { None } else { shared.merged(&tracks, bytes_left, work) };
        let constants = keys.constants.iter().map(|&(axis, value)| (binder.target(axis), value));
        let steps = (0..).zip(&keys.steps).map(|(position, step)| binder.step(position, step));
        let steps: Box<[_]> =
            steps.filter(|step| step.targets.iter().any(Target::exists)).collect();
        let targets: usize = steps.iter().map(|step| 6 + step.targets.len()).sum();
        let entries = binder.bones.len() + keys.constants.len() + targets;
        *work += 12 + entries / 2 + keys.plain.len() / 4;
        Self {
            overridden: present()
                .filter(|_| definition.overrides_previous())
                .map(|(_, id)| id)
                .collect(),
            entity_space: present()
                .filter(|(bone, _)| bone.in_entity_space)
                .map(|(_, id)| id)
                .collect(),
            constants: constants
                .filter(|(target, _)| target.exists())
                .map(|(target, value)| (target.column, value))
                .collect(),
            merged,
            bones: if keys.plain.is_empty() {
                Box::default()
            } else {
                binder.bones.as_slice().into()
            },
            steps,
            scales,
            channels: OnceLock::new(),
        }
    }

    /// The targets of a plain track, unless the skeleton lacks its bone. It has no `this` to read.
    #[inline]
    pub(super) fn plain_targets(&self, of: ClipChannel) -> Option<[Target; 3]> {
        let columns = columns_of(self.scales, self.bones[of.bone as usize]?, of.channel);
        Some(columns.map(|column| Target { column, rest: 0.0 }))
    }
}

/// The columns of a bone's channel, in a pose whose scales begin at column `scales`.
#[inline]
fn columns_of(scales: u32, bone: BoneId, channel: Channel) -> [u32; 3] {
    [0, 1, 2].map(|axis| column_of(scales as usize / 6, bone, channel, axis) as u32)
}

impl Binder<'_> {
    fn target(&self, ClipAxis { of, axis }: ClipAxis) -> Target {
        let Some(bone) = self.bones[of.bone as usize] else { return Target::MISSING };
        Target {
            column: column_of(self.skeleton.bone_count(), bone, of.channel, axis.into()) as u32,
            rest: self.skeleton.this_at_rest(bone, of.channel, axis.into()),
        }
    }

    fn step(&self, position: u32, step: &Step) -> BoundStep {
        let axes: &[ClipAxis] = match step {
            Step::Expressions { axes, .. } => axes,
            Step::Keyed(track) => &track.of.axes(),
            Step::Turns { of, .. } => &of.axes(),
        };
        let program = match step {
            Step::Expressions { program, negated, .. } if negated.is_empty() => Some(*program),
            _ => None,
        };
        BoundStep {
            position,
            program,
            targets: axes.iter().map(|&axis| self.target(axis)).collect(),
        }
    }
}
