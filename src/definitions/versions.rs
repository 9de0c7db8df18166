//! Which of a pack's files for one entity plays. That depends on the pack at the top of the stack.

use std::cmp::Reverse;
use std::sync::Arc;

use bedrock_json::NameMap;
use molang::EngineVersion;

use super::{ClientEntity, EntityKind};

/// The `min_engine_version` of the top pack, if it states one.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct VersionCap(pub Option<EngineVersion>);

/// Of two definitions of one name in one pack, the higher wins, or else the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rank {
    AboveCap(Reverse<EngineVersion>),
    WithinCap(Option<EngineVersion>),
    /// The version cannot be read, so it may have won.
    Unknown,
}

impl VersionCap {
    pub fn rank(self, version: Option<EngineVersion>) -> Rank {
        match (version, self.0) {
            (Some(version), Some(cap)) if version > cap => Rank::AboveCap(Reverse(version)),
            _ => Rank::WithinCap(version),
        }
    }
}

/// For each kind and identifier, all the files of the highest pack that has any.
#[derive(Clone, Debug, Default)]
pub(crate) struct Versions([NameMap<Vec<Arc<ClientEntity>>>; 2]);

impl Versions {
    pub fn add(&mut self, entity: Arc<ClientEntity>) {
        let all = &mut self.0[entity.kind().table()];
        all.get_or_insert_with(entity.identifier(), || Vec::with_capacity(1)).push(entity);
    }

    pub fn has(&self, kind: EntityKind, identifier: &str) -> bool {
        self.0[kind.table()].contains(identifier)
    }

    pub fn cover_with(&mut self, upper: &Self) {
        for (own, upper) in self.0.iter_mut().zip(&upper.0) {
            own.extend(upper.iter().map(|(name, files)| (name, files.clone())));
        }
    }

    /// The file that wins, for each entity that has several.
    pub fn winners(&self, cap: VersionCap) -> impl Iterator<Item = &Arc<ClientEntity>> {
        let several = self.0.iter().flat_map(NameMap::values).filter(|files| files.len() > 1);
        several.filter_map(move |files| {
            files.iter().max_by_key(|file| cap.rank(file.min_engine_version))
        })
    }
}
