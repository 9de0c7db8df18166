//! Bedrock clips as sources of channels.

use bedrock_anim::geometry::{BoneId, Geometry};
use bedrock_anim::internal::{CompiledClip, Sampling, SavedEntity, SingleEntity, UpdateContext};
use bedrock_anim::{Channel, Pose};
use bedrock_json::{Diagnostic, Diagnostics};
use molang::time::Seconds;
use molang::{Compiler, Host};

/// A channel of a bone that a clip has a say in.
pub(super) struct Animated {
    /// As the geometry spells it.
    pub path: String,
    pub bone: BoneId,
    pub channel: Channel,
    /// Whether the clip gives it a value, which is its rest if the clip only overrides it.
    pub has_value: bool,
    pub is_in_entity_space: bool,
    pub overrides: bool,
}

/// The channels of a geometry that a clip sets, overrides or takes in entity space.
pub(super) fn animated<'a>(
    clip: &'a bedrock_anim::Clip,
    geometry: &'a Geometry,
) -> impl Iterator<Item = Animated> {
    let overrides = clip.overrides_previous();
    let known = clip.bones().iter().filter_map(|own| Some((own, geometry.bone_id(own.name())?)));
    let all = known.flat_map(move |(own, bone)| {
        Channel::ALL.map(|channel| Animated {
            path: format!("{}.{}", geometry.bones()[bone.index()].name(), channel.name()),
            bone,
            channel,
            has_value: overrides || own.animates(channel),
            is_in_entity_space: channel == Channel::Rotation && own.is_in_entity_space(),
            overrides,
        })
    });
    all.filter(|own| own.has_value || own.is_in_entity_space)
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

    /// Lends a context, in which to run scripts and move clocks.
    pub fn run(&mut self, host: &dyn Host, work: impl FnOnce(&mut UpdateContext<'_>)) {
        self.entity
            .pose_only(self.life_time.as_f32(), self.dt, host, |context, _, _| work(context));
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
