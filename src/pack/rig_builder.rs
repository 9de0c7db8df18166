//! Rigs with more than their files give: clips for layers, and attachments.

use std::sync::Arc;

use bedrock_anim::Clip;
use bedrock_anim::geometry::Geometry;
use bedrock_controller::Entry;
use bedrock_controller::attachments::{Attachment, Mount};
use bedrock_json::Diagnostic;

use super::Pack;
use crate::definitions::ClientEntity;
use crate::files::Files;
use crate::rig::{Extras, Rig};

/// Makes a [`Rig`] with clips for its layers to play, and attachments for it to wear. Their Molang
/// is compiled with the entity's own, so it sees the same queries and variables.
#[derive(Clone, Debug)]
#[must_use]
pub struct RigBuilder {
    pack: Pack,
    entity: Arc<ClientEntity>,
    extras: Extras,
}

impl Rig {
    /// Starts a rig that is a bare geometry, for layers to move: that of a GeckoLib mod or of a
    /// Blockbench project. [`Pack::rig_builder_on`] gives it a pack's queries and easings.
    pub fn builder(geometry: &Geometry) -> RigBuilder {
        Pack::from_files(Files::new()).rig_builder_on(geometry)
    }
}

impl Pack {
    /// Starts a rig from a client entity. It fails as [`rig`](Self::rig) does.
    pub fn rig_builder(&self, identifier: &str) -> Result<RigBuilder, Diagnostic> {
        Ok(self.rig_builder_of(self.entity(identifier)?))
    }

    pub(crate) fn rig_builder_of(&self, entity: &Arc<ClientEntity>) -> RigBuilder {
        RigBuilder { pack: self.clone(), entity: entity.clone(), extras: Extras::default() }
    }

    /// Starts a rig that is a bare geometry, with this pack's queries and easings.
    pub fn rig_builder_on(&self, geometry: &Geometry) -> RigBuilder {
        let extras = Extras { geometry: Some(geometry.clone()), ..Extras::default() };
        RigBuilder { pack: self.clone(), entity: Arc::new(ClientEntity::bare(geometry)), extras }
    }
}

impl RigBuilder {
    /// Plays these clips or controllers of the pack, by their short or full names, in place of the
    /// entity's `scripts.animate`. Building fails if one does not exist.
    pub fn animate<'a>(mut self, names: impl IntoIterator<Item = &'a str>) -> Self {
        let entry = |name| Entry::new(name, self.entity.place().clone());
        self.extras.animate = Some(names.into_iter().map(entry).collect());
        self
    }

    /// Lets layers play these clips, by their full names. The entity's own `animations` can always
    /// be played, by either name.
    pub fn clips<'a>(mut self, clips: impl IntoIterator<Item = &'a Clip>) -> Self {
        self.extras.clips.extend(clips.into_iter().cloned());
        self
    }

    /// Wears an attachment at one or several points, which share one set of triggers and clocks.
    /// [`Attachment::mounts`] gives those that it asks for.
    pub fn wear(
        mut self,
        attachment: &Attachment,
        mounts: impl IntoIterator<Item = Mount>,
    ) -> Self {
        self.extras.worn.push((attachment.clone(), mounts.into_iter().collect()));
        self
    }

    /// Compiles it. It fails for a [`Mount::on`] a bone that no geometry of the entity has, and for
    /// an attachment that has no geometry or no mount.
    pub fn build(&self) -> Result<Rig, Diagnostic> {
        self.pack.0.rigs[self.entity.kind().table()].link(&self.entity, &self.extras)
    }
}
