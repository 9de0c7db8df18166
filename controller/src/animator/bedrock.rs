//! Bedrock clips as sources of channels.

use bedrock_anim::geometry::{BoneId, Geometry};
use bedrock_anim::internal::{
    ClipId, Library, Linker, Sampling, Scratch, SkeletonId, UpdateContext,
};
use bedrock_anim::{Channel, Pose};
use bedrock_json::{Diagnostic, Diagnostics};
use molang::{Compiler, Slot};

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
        self.molang.write_own_column(*life_time, &[(self.life_time as f32).min(f32::MAX)]);
        self.pose.reset(library.skeleton(SkeletonId::FIRST));
        UpdateContext::new(library, &mut self.molang, &mut self.scratch, &mut no_effects)
            .with_dt([self.dt])
            .stack(Sampling::new(clip, SkeletonId::FIRST, time), &mut self.pose);
        &self.pose
    }
}
