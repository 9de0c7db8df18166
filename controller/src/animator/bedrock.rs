//! Bedrock clips as sources of channels.

use bedrock_anim::geometry::{BoneId, Geometry};
use bedrock_anim::internal::{CompiledClip, Sampling, SingleEntity};
use bedrock_anim::{Channel, Pose};
use bedrock_json::{Diagnostic, Diagnostics};
use molang::Compiler;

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
pub(super) struct BoneLibrary(SingleEntity);

/// What one animator needs to sample those.
#[derive(Clone, Debug)]
pub(super) struct BoneSampler {
    pub entity: SingleEntity,
    life_time: f64,
    dt: f32,
}

impl BoneLibrary {
    pub fn link<'a>(
        clips: impl Iterator<Item = &'a bedrock_anim::Clip>,
        geometry: &Geometry,
        compiler: Compiler,
    ) -> Result<(Self, Vec<CompiledClip>, Diagnostics), Diagnostic> {
        let (entity, clips) = SingleEntity::new(compiler, geometry, |linker| {
            clips.map(|clip| linker.clip(clip)).collect()
        })?;
        let warnings = entity.diagnostics().clone();
        Ok((Self(entity), clips, warnings))
    }

    pub fn sampler(&self) -> BoneSampler {
        let mut entity = self.0.clone();
        entity.reserve(0);
        BoneSampler { entity, life_time: 0.0, dt: 0.0 }
    }
}

impl BoneSampler {
    pub fn advance(&mut self, step: f64) {
        (self.life_time, self.dt) = (self.life_time + step, step as f32);
    }

    pub fn sample(&mut self, clip: &CompiledClip, time: f32) -> &Pose {
        let life_time = (self.life_time as f32).min(f32::MAX);
        let dt = molang::time::Seconds::from(self.dt).or_zero();
        self.entity.pose_only(life_time, dt, &(), |context, skeleton, pose| {
            context.stack(Sampling::new(clip, skeleton, time), pose);
        })
    }
}
