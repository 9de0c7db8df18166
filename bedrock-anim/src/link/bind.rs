//! Binds a compiled clip to one skeleton: its bones become the columns of a pose.

use std::sync::OnceLock;

use super::address::{ClipAxis, ClipChannel};
use super::clip::ClipData;
use super::keyed::KeyedTrack;
use super::keys::Step;
use super::merged::MergedTracks;
use crate::clip::LoopMode;
use crate::geometry::BoneId;
use crate::pose::{ChannelMask, Skeleton, column_of};

/// Where a clip's values go in the pose of one skeleton. It holds no Molang.
#[derive(Debug)]
pub(crate) struct BoundClip {
    /// The bones that an override puts back to rest.
    pub(super) overridden: Vec<BoneId>,
    pub(super) entity_space: Vec<BoneId>,
    pub(super) constants: Vec<(u32, f32)>,
    pub(super) merged: Option<MergedTracks>,
    /// The plain tracks one by one, for when they are not merged or their easing is replaced.
    pub(super) plain: Vec<(KeyedTrack, [Target; 3])>,
    /// The clip's steps that move a bone of this skeleton, by position, with a target for each output.
    pub(super) steps: Vec<(usize, Box<[Target]>)>,
    /// The first of the scale's columns.
    pub(super) scales: u32,
    /// The channels that the clip sets. Only layers ask for them.
    pub(super) channels: OnceLock<ChannelMask>,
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
    /// The plain tracks are merged only if their timeline fits in `bytes_left`, which it lowers.
    pub fn new(clip: &ClipData, skeleton: &Skeleton, bytes_left: &mut usize) -> Self {
        let (definition, geometry) = (&clip.definition, skeleton.geometry());
        let bones = definition.bones().iter().map(|bone| geometry.bone_id(bone.name())).collect();
        let binder = Binder { skeleton, bones };
        let present = || {
            let pairs = definition.bones().iter().zip(&binder.bones);
            pairs.filter_map(|(bone, &id)| Some((bone, id?)))
        };

        let scales = 6 * skeleton.bone_count() as u32;
        let plain: Vec<_> =
            clip.keys.plain.iter().filter_map(|&of| Some((of, binder.targets(of)?))).collect();
        let tracks = plain.iter().filter_map(|&(of, targets)| {
            let track = definition.bones()[of.bone as usize].track(of.channel)?;
            Some((track, targets.map(|target| target.column)))
        });
        let loops = definition.loop_mode() == LoopMode::Loop;
        let merged = MergedTracks::new(&tracks.collect::<Vec<_>>(), loops, scales, bytes_left);

        let constants =
            clip.keys.constants.iter().map(|&(axis, value)| (binder.target(axis), value));
        let steps = clip.keys.steps.iter().map(|step| binder.step_targets(step)).enumerate();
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
            plain: plain
                .into_iter()
                .map(|(of, targets)| (KeyedTrack::plain(of), targets))
                .collect(),
            steps: steps.filter(|(_, targets)| targets.iter().any(Target::exists)).collect(),
            scales,
            channels: OnceLock::new(),
        }
    }
}

impl Binder<'_> {
    fn target(&self, ClipAxis { of, axis }: ClipAxis) -> Target {
        let Some(bone) = self.bones[of.bone as usize] else { return Target::MISSING };
        Target {
            column: column_of(self.skeleton.bone_count(), bone, of.channel, axis.into()) as u32,
            rest: self.skeleton.this_at_rest(bone, of.channel, axis.into()),
        }
    }

    fn targets(&self, of: ClipChannel) -> Option<[Target; 3]> {
        Some(of.axes().map(|axis| self.target(axis))).filter(|[x, ..]| x.exists())
    }

    fn step_targets(&self, step: &Step) -> Box<[Target]> {
        let axes: &[ClipAxis] = match step {
            Step::Expressions { axes, .. } => axes,
            Step::Keyed(track) => &track.of.axes(),
            Step::Turns { of, .. } => &of.axes(),
        };
        axes.iter().map(|&axis| self.target(axis)).collect()
    }
}
