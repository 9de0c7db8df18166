//! Bedrock clips as sources of channels.

use bedrock_anim::geometry::{BoneId, Geometry};
use bedrock_anim::internal::{CompiledClip, Sampling, SavedEntity, SingleEntity};
use bedrock_anim::{Channel, Pose};
use bedrock_json::{Diagnostic, Diagnostics};
use molang::time::Seconds;
use molang::{Compiler, Host};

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

/// Samples a machine's Bedrock clips. The machine keeps an unused one, which each animator clones.
#[derive(Clone, Debug)]
pub(super) struct BoneSampler {
    pub entity: SingleEntity,
    /// It is kept here, and not by the entity, because one step may sample several clips.
    life_time: Seconds,
    dt: Seconds,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct SavedBoneSampler {
    entity: SavedEntity,
    life_time: Seconds,
    dt: Seconds,
}

impl BoneSampler {
    /// A sampler, and the compiled form of each clip.
    pub fn link<'a>(
        clips: impl Iterator<Item = &'a bedrock_anim::Clip>,
        geometry: &Geometry,
        compiler: Compiler,
    ) -> Result<(Self, Vec<CompiledClip>), Diagnostic> {
        let (mut entity, clips) = SingleEntity::new(compiler, geometry, |linker| {
            clips.map(|clip| linker.clip(clip)).collect()
        })?;
        entity.reserve(0);
        Ok((Self { entity, life_time: Seconds::ZERO, dt: Seconds::ZERO }, clips))
    }

    pub fn advance(&mut self, step: Seconds) {
        self.life_time += step;
        self.dt = step;
    }

    pub fn sample(&mut self, clip: &CompiledClip, time: f32, host: &dyn Host) -> &Pose {
        self.entity.pose_only(self.life_time.as_f32(), self.dt, host, |context, skeleton, pose| {
            context.stack(Sampling::new(clip, skeleton, time), pose);
        })
    }

    pub fn save(&self) -> SavedBoneSampler {
        SavedBoneSampler { entity: self.entity.save(), life_time: self.life_time, dt: self.dt }
    }

    /// Returns a warning for each Molang value that it cannot hold.
    pub fn restore(&mut self, saved: &SavedBoneSampler) -> Diagnostics {
        self.life_time = saved.life_time;
        self.dt = saved.dt;
        self.entity.restore(&saved.entity)
    }
}
