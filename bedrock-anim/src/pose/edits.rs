//! Changes that the host makes to whatever the animations have posed.

use bedrock_json::Diagnostic;
use glam::Vec3;
use molang::Lanes;

use super::layout::column_at;
use super::mask::BlendMode;
use super::planes::Pose;
use crate::channel::Channel;
use crate::codes;
use crate::geometry::BoneId;

/// What the host sets, or adds to, on some bones of a pose. An edit holds until it is changed or
/// cleared, and serves any geometry that has a bone of that name.
///
/// Values are over the rest pose and in the signs of the files, as those of a [`Pose`] are.
///
/// ```
/// use bedrock_anim::glam::vec3;
/// use bedrock_anim::{Channel, Geometry, Pose, PoseEdits, Skeleton};
///
/// let geometry = Geometry::from_bone_names(["body", "head"])?;
/// let head = geometry.bone_id("head").unwrap();
/// let mut pose = Pose::new(&Skeleton::new(&geometry));
/// pose.set(head, Channel::Rotation, vec3(10.0, 0.0, 0.0))?;
///
/// let mut edits = PoseEdits::new();
/// edits.add(head, Channel::Rotation, vec3(0.0, 45.0, 0.0))?;
/// edits.apply(&mut pose);
/// assert_eq!(pose.get(head, Channel::Rotation), vec3(10.0, 45.0, 0.0));
/// # Ok::<(), bedrock_anim::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PoseEdits(pub(super) Vec<Edit>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Edit {
    pub bone: BoneId,
    pub channel: Channel,
    pub mode: BlendMode,
    pub value: Vec3,
    /// Whether it also takes the bone's rotation in entity space.
    pub is_in_entity_space: bool,
}

impl PoseEdits {
    /// No edits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes a channel `value`, whatever the animations do to it. This replaces its earlier edit.
    ///
    /// # Errors
    /// If a number is not finite. Then nothing changes.
    pub fn set(&mut self, bone: BoneId, channel: Channel, value: Vec3) -> Result<(), Diagnostic> {
        self.insert(Edit {
            bone,
            channel,
            mode: BlendMode::Override,
            value,
            is_in_entity_space: false,
        })
    }

    /// Adds `value` to what the animations do to a channel, or multiplies a scale by it. This
    /// replaces the channel's earlier edit.
    ///
    /// # Errors
    /// If a number is not finite. Then nothing changes.
    pub fn add(&mut self, bone: BoneId, channel: Channel, value: Vec3) -> Result<(), Diagnostic> {
        self.insert(Edit {
            bone,
            channel,
            mode: BlendMode::Additive,
            value,
            is_in_entity_space: false,
        })
    }

    /// Takes a bone's rotation in the entity's space, as a clip's `relative_to` does, until the edit
    /// of that rotation is replaced or cleared. It does nothing if there is no such edit.
    pub fn take_in_entity_space(&mut self, bone: BoneId) {
        if let Ok(position) = self.search(bone, Channel::Rotation) {
            self.0[position].is_in_entity_space = true;
        }
    }

    /// The edit of a channel: [`Override`](BlendMode::Override) if it was set, and its value.
    pub fn get(&self, bone: BoneId, channel: Channel) -> Option<(BlendMode, Vec3)> {
        let Edit { mode, value, .. } = self.0[self.search(bone, channel).ok()?];
        Some((mode, value))
    }

    /// Gives a channel back to the animations.
    pub fn clear(&mut self, bone: BoneId, channel: Channel) {
        if let Ok(position) = self.search(bone, channel) {
            self.0.remove(position);
        }
    }

    /// Gives every channel back.
    pub fn clear_all(&mut self) {
        self.0.clear();
    }

    /// Edits a pose. Bones that it lacks are skipped.
    pub fn apply(&self, pose: &mut Pose) {
        self.apply_in_lane(0, pose);
    }

    /// The same, for one lane of a pose of any width.
    #[doc(hidden)]
    pub fn apply_in_lane<const N: usize>(&self, lane: usize, pose: &mut Pose<N>) {
        for &Edit { bone, channel, mode, value, is_in_entity_space } in &self.0 {
            let Some(bone) = pose.index_by_name(bone) else { continue };
            let edited = match (mode, channel) {
                (BlendMode::Override, _) => value,
                (_, Channel::Scale) => pose.channel_at(lane, bone, channel) * value,
                _ => pose.channel_at(lane, bone, channel) + value,
            };
            let bones = pose.bone_count();
            for axis in 0..3 {
                pose.columns[column_at(bones, bone, channel, axis)][lane] = edited[axis];
            }
            if is_in_entity_space {
                pose.take_in_entity_space(pose.bones[bone], Lanes::only(lane));
            }
        }
    }

    pub(super) fn insert(&mut self, edit: Edit) -> Result<(), Diagnostic> {
        if !edit.value.is_finite() {
            let message = format!("a pose edit must be finite, but is {}", edit.value);
            return Err(Diagnostic::new(codes::BAD_EDIT, message));
        }
        match self.search(edit.bone, edit.channel) {
            Ok(position) => self.0[position] = edit,
            Err(position) => self.0.insert(position, edit),
        }
        Ok(())
    }

    fn search(&self, bone: BoneId, channel: Channel) -> Result<usize, usize> {
        let key = |bone: BoneId, channel| (bone.name_hash(), channel as u8);
        self.0.binary_search_by_key(&key(bone, channel), |edit| key(edit.bone, edit.channel))
    }
}
