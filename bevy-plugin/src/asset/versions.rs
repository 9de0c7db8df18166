//! Chooses between a pack that was just read and the one that is playing.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use bevy_asset::AssetPath;
use bevy_ecs::error::BevyError;
use blockrig::{Diagnostic, Pack};

use crate::{PackAsset, report};

/// The version of each path that was last accepted, while anything still uses it.
#[derive(Default)]
pub(super) struct Versions(Mutex<HashMap<AssetPath<'static>, Weak<Pack>>>);

impl Versions {
    /// Logs what is newly wrong in `loaded`, and takes it unless it is worse than the last version.
    ///
    /// To keep the last version is no failure, so that Bevy goes on watching all the files.
    pub fn choose(
        &self,
        path: &AssetPath<'static>,
        loaded: Result<Pack, BevyError>,
    ) -> Result<PackAsset, BevyError> {
        let versions = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let last = versions().get(path).and_then(Weak::upgrade).map(PackAsset);
        let keep = |last| {
            log::warn!(target: "bevy_blockrig", "`{path}` is broken, so its last version plays on");
            Ok(last)
        };
        match (loaded, last) {
            (Err(error), None) => Err(error),
            (Err(error), Some(last)) => {
                log::error!(target: "bevy_blockrig", "{error}");
                keep(last)
            }
            (Ok(pack), last) => {
                let known: HashSet<_> =
                    last.iter().flat_map(|last| last.diagnostics()).map(identity).collect();
                let is_new = |found: &&Diagnostic| !known.contains(&identity(found));
                pack.diagnostics().iter().filter(is_new).for_each(report::log);
                // To mend a file that could not be read may bring out the errors that it hid.
                let errors = last.iter().flat_map(|last| last.diagnostics().errors());
                let unread: HashSet<_> =
                    errors.filter(|it| it.definition().is_none()).map(Diagnostic::file).collect();
                let is_worse = pack
                    .diagnostics()
                    .errors()
                    .filter(is_new)
                    .any(|error| !unread.contains(&error.file()));
                if let Some(last) = last.filter(|_| is_worse) {
                    return keep(last);
                }
                let asset = PackAsset::from(pack);
                versions().insert(path.clone(), Arc::downgrade(&asset.0));
                Ok(asset)
            }
        }
    }
}

/// What stays the same when an edit elsewhere moves a finding to another line.
fn identity(found: &Diagnostic) -> (Option<&str>, Option<&str>, &str) {
    (found.file(), found.definition(), found.message())
}
