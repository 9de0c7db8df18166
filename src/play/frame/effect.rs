//! An effect that fired in an update.

use std::fmt;

use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::{EffectQueue, Fired};
use bedrock_anim::{Command, EffectKind, Emitter};
use bedrock_controller::attachments::Worn;
use bedrock_query_api::EquipmentSlot;
use molang::Value;

use super::Frame;

/// A sound, particle effect or command that fired.
#[derive(Clone, Copy)]
pub struct Effect<'a> {
    pub(super) frame: Frame<'a>,
    pub(super) definition: &'a bedrock_anim::Effect,
    pub(super) queue: &'a EffectQueue,
    pub(super) fired: Fired,
    pub(super) source: Source<'a>,
}

/// What fired an effect.
#[derive(Clone, Copy)]
pub(super) enum Source<'a> {
    Entity,
    Worn(Worn<'a>),
    Equipment(EquipmentSlot),
}

impl<'a> Effect<'a> {
    /// What it asks of the host.
    pub fn kind(&self) -> EffectKind {
        self.definition.kind()
    }

    /// The short name of a sound or particle, or the text of a command.
    pub fn name(&self) -> &'a str {
        self.definition.name()
    }

    /// The sound or particle id that the entity maps its name to.
    pub fn id(&self) -> Option<&'a str> {
        let mapped = match self.kind() {
            EffectKind::Sound => &self.frame.rig.entity.sounds,
            EffectKind::Particle => &self.frame.rig.entity.particles,
            _ => return None,
        };
        mapped.get(self.name()).map(|reference| &*reference.name)
    }

    /// The name of the locator where it happens.
    pub fn locator(&self) -> Option<&'a str> {
        self.definition.locator()
    }

    /// Where that locator is in this frame; `None` if the entity is unseen. An attachment's effect is
    /// at the attachment's own locator, or else at its origin.
    pub fn transform(&self) -> Option<Affine3> {
        match self.worn() {
            Some(worn) => worn.effect_transform(self.definition),
            None => self.frame.locator(self.locator()?),
        }
    }

    /// The attachment and mount that fired it, if one did.
    pub fn worn(&self) -> Option<Worn<'a>> {
        if let Source::Worn(worn) = self.source { Some(worn) } else { None }
    }

    /// The slot of the attachable that fired it, if one did.
    pub fn equipment_slot(&self) -> Option<EquipmentSlot> {
        if let Source::Equipment(slot) = self.source { Some(slot) } else { None }
    }

    /// The emitter that a particle effect starts. A holder and its equipment share one count.
    pub fn emitter(&self) -> Option<Emitter> {
        self.fired.emitter
    }

    /// What a particle effect's `pre_effect_script` assigned, as it stood when the script ended. Each
    /// name is in lower case and without `variable.`, and a member is named as `color.r`.
    pub fn variables(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> + use<'a> {
        self.queue.variables(self.fired, self.definition)
    }

    /// The `/command` or `@s event` that it is. It is `None` for a sound or a particle, and for
    /// a text such as `@e name`, which is neither.
    pub fn command(&self) -> Option<Command<'a>> {
        self.definition.command()
    }

    /// Whether a particle effect moves with the entity.
    pub fn binds_to_actor(&self) -> bool {
        self.definition.binds_to_actor()
    }
}

impl fmt::Debug for Effect<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Effect").field(&self.kind()).field(&self.name()).finish()
    }
}
