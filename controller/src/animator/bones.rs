//! Bedrock clips as sources, and a skeleton's pose as a target.

use bedrock_anim::geometry::{BoneId, Geometry};
use bedrock_anim::glam::{Affine3, Vec3};
use bedrock_anim::{
    Channel, ClipId, Library, Linker, Pose, Sample, Sampling, Scratch, Skeleton, SkeletonId, Stage,
};
use bedrock_json::{Diagnostic, Diagnostics};
use molang::{Compiler, Slot};

use super::{Target, TargetId, Value};

/// A skeleton's pose as a [`Target`]. Its paths are `<bone>.rotation`, `<bone>.position` and
/// `<bone>.scale`: three numbers each, over the rest pose and in the units of the files.
#[derive(Clone, Debug)]
pub struct Bones {
    id: TargetId,
    skeleton: Skeleton,
    properties: Box<[(BoneId, Channel)]>,
    pose: Pose,
    matrices: Vec<Affine3>,
    scratch: Scratch,
}

impl Bones {
    /// A geometry at rest.
    pub fn new(geometry: &Geometry) -> Self {
        let skeleton = Skeleton::new(geometry);
        let properties = geometry.bone_ids().flat_map(|bone| Channel::ALL.map(|of| (bone, of)));
        let mut bones = Self {
            id: TargetId::default(),
            properties: properties.collect(),
            pose: Pose::new(&skeleton),
            matrices: vec![Affine3::IDENTITY; skeleton.bones()],
            scratch: Scratch::default(),
            skeleton,
        };
        // This makes the scratch space grow now, and not in the first frame.
        bones.sample();
        bones
    }

    /// The same, told apart from other targets.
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
        let found = self.properties.get(property);
        found.map_or(Vec3::ZERO, |&(bone, channel)| self.pose.get(bone, channel)).into()
    }

    #[inline]
    fn set(&mut self, property: usize, value: Value) {
        if let (Some(&(bone, channel)), Value::Vector3(value)) =
            (self.properties.get(property), value)
        {
            self.pose.set(bone, channel, value);
        }
    }

    fn id(&self) -> TargetId {
        self.id
    }
}

/// The channels that a clip sets on a geometry, each with its path as the geometry spells it.
pub(super) fn animated<'a>(
    clip: &'a bedrock_anim::Clip,
    geometry: &'a Geometry,
) -> impl Iterator<Item = (String, BoneId, Channel)> {
    let known = clip.bones().iter().filter_map(|own| Some((own, geometry.bone_id(own.name())?)));
    known.flat_map(|(own, bone)| {
        let name = geometry.bones()[bone.index()].name();
        let channels = Channel::ALL.into_iter().filter(|&channel| own.animates(channel));
        channels.map(move |channel| (format!("{name}.{}", channel.name()), bone, channel))
    })
}

/// The compiled Bedrock clips of a machine.
#[derive(Debug)]
pub(super) struct BoneLibrary {
    library: Library,
    life_time: Slot,
}

/// What one animator needs to sample those.
#[derive(Clone, Debug)]
pub(super) struct BoneSampler {
    pub molang: molang::State,
    scratch: Scratch,
    pose: Pose,
    life_time: f64,
    dt: f32,
}

impl BoneLibrary {
    pub fn link<'a>(
        clips: impl Iterator<Item = &'a bedrock_anim::Clip>,
        geometry: &Geometry,
        compiler: Compiler,
    ) -> Result<(Self, Vec<ClipId>, Diagnostics), Diagnostic> {
        let mut linker = Linker::new(compiler, std::slice::from_ref(geometry))?;
        let ids = clips.map(|clip| linker.clip(clip)).collect::<Result<_, _>>()?;
        let life_time = linker.slot("query.life_time")?;
        let (library, warnings) = linker.finish();
        Ok((Self { library, life_time }, ids, warnings))
    }

    pub fn sampler(&self) -> BoneSampler {
        let mut scratch = Scratch::default();
        scratch.reserve(&self.library, 0);
        let (molang, pose) =
            (self.library.state().clone(), self.library.rest_pose(SkeletonId::FIRST));
        BoneSampler { molang, scratch, pose, life_time: 0.0, dt: 0.0 }
    }
}

impl BoneSampler {
    pub fn advance(&mut self, step: f64) {
        (self.life_time, self.dt) = (self.life_time + step, step as f32);
    }

    pub fn sample(&mut self, compiled: &BoneLibrary, clip: ClipId, time: f32) -> &Pose {
        let (BoneLibrary { library, life_time }, mut no_effects) = (compiled, Vec::new());
        self.molang.write_column(*life_time, &[(self.life_time as f32).min(f32::MAX)]);
        self.pose.reset(library.skeleton(SkeletonId::FIRST));
        Stage::new(library, &mut self.molang, &mut self.scratch, &mut no_effects)
            .with_dt([self.dt])
            .stack(Sampling::new(clip, SkeletonId::FIRST, time), &mut self.pose);
        &self.pose
    }
}
