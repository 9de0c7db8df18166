//! What the checker asks of a pack, beyond what hosts do.

use std::sync::Arc;

use bedrock_json::{Diagnostic, Source};

use super::Pack;
use crate::definitions::{ClientEntity, ReadOptions};
use crate::files::layout;
use crate::rig::Rig;

impl Pack {
    /// Itself, then all the packs beneath it, highest first.
    pub(crate) fn layers(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.0.options.bases.iter().rev().flat_map(Self::layers)).collect()
    }

    pub(crate) fn reading(&self) -> &ReadOptions {
        &self.0.options.reading
    }

    /// Whether a file is one of its own, and not a base's.
    pub(crate) fn holds(&self, source: &Source) -> bool {
        self.files().path_of(source).is_some()
    }

    pub(crate) fn defines_controller(&self, name: &str) -> bool {
        self.0.own.controllers.contains(name)
    }

    pub(crate) fn has_texture(&self, texture: &str) -> bool {
        let paths = layout::texture_files(texture);
        self.layers().iter().any(|layer| paths.iter().any(|path| layer.files().contains(path)))
    }

    /// The rig of an entity, if its file is the one that the pack plays.
    pub(crate) fn rig_if_chosen(
        &self,
        entity: &Arc<ClientEntity>,
    ) -> Option<Result<Rig, Diagnostic>> {
        let chosen = self.0.all.of_kind(entity.kind()).get(entity.identifier())?;
        (chosen.place().source().name() == entity.place().source().name())
            .then(|| self.rig_of(chosen))
    }
}
