//! A skeleton's pose as a target.

use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::{Affine3, Vec3};
use bedrock_anim::internal::Scratch;
use bedrock_anim::{Channel, Pose, Sample, Skeleton};

use super::{Target, TargetId, Value};

/// A skeleton's pose as a [`Target`]. Its paths are `<bone>.rotation`, `<bone>.position` and
/// `<bone>.scale`: three numbers each, over the rest pose and in the units of the files.
#[derive(Clone, Debug)]
pub struct Bones {
    id: TargetId,
    skeleton: Skeleton,
    /// The bone's index and the channel of each property.
    properties: Box<[(u16, Channel)]>,
    pose: Pose,
    matrices: Vec<Affine3>,
    scratch: Scratch,
}

impl Bones {
    /// A geometry at rest.
    pub fn new(geometry: &Geometry) -> Self {
        let skeleton = Skeleton::new(geometry);
        let properties =
            geometry.bone_ids().flat_map(|bone| Channel::ALL.map(|of| (bone.index() as u16, of)));
        let mut bones = Self {
            id: TargetId::default(),
            properties: properties.collect(),
            pose: Pose::new(&skeleton),
            matrices: vec![Affine3::IDENTITY; skeleton.bone_count()],
            scratch: Scratch::default(),
            skeleton,
        };
        // This makes the scratch space grow now, and not in the first frame.
        bones.sample();
        bones.pose.reserve_entity_space();
        bones
    }

    /// The same, with an id that tells it from other targets.
    #[must_use]
    pub fn with_id(self, id: TargetId) -> Self {
        Self { id, ..self }
    }

    /// The pose as it was last written.
    pub fn pose(&self) -> &Pose {
        &self.pose
    }

    /// Works out the matrices of that pose.
    pub fn sample(&mut self) -> Sample<'_> {
        self.skeleton.write_model_matrices(&self.pose, &mut self.scratch, &mut self.matrices);
        Sample::new(&self.skeleton, &self.pose, &self.matrices)
    }
}

impl Target for Bones {
    fn resolve(&self, path: &str) -> Option<usize> {
        let (bone, channel) = path.rsplit_once('.')?;
        let bone = self.skeleton.geometry().bone_id(bone)?;
        Some(bone.index() * Channel::ALL.len() + Channel::named(channel)? as usize)
    }

    fn get(&self, property: usize) -> Value {
        self.properties
            .get(property)
            .map_or(Vec3::ZERO, |&(bone, channel)| self.pose.get_at(bone.into(), channel))
            .into()
    }

    #[inline]
    fn set(&mut self, property: usize, value: Value) {
        if let (Some(&(bone, channel)), Value::Vector3(value)) =
            (self.properties.get(property), value)
        {
            self.pose.set_at(bone.into(), channel, value);
            if channel == Channel::Rotation {
                self.pose.set_in_entity_space(bone.into(), false);
            }
        }
    }

    fn take_in_entity_space(&mut self, property: usize) {
        if let Some(&(bone, Channel::Rotation)) = self.properties.get(property) {
            self.pose.set_in_entity_space(bone.into(), true);
        }
    }

    fn id(&self) -> TargetId {
        self.id
    }
}
