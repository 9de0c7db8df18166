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
    /// Keeping the last version returns `Ok`, so that Bevy goes on watching all the files.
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
                let new = new_diagnostics(&pack, last.as_deref());
                new.iter().copied().for_each(report::log);
                if let Some(last) = last.filter(|last| is_worse(&new, last)) {
                    return keep(last);
                }
                let asset = PackAsset::from(pack);
                versions().insert(path.clone(), Arc::downgrade(&asset.0));
                Ok(asset)
            }
        }
    }
}

fn new_diagnostics<'a>(pack: &'a Pack, last: Option<&Pack>) -> Vec<&'a Diagnostic> {
    let known: HashSet<_> = last.into_iter().flat_map(Pack::diagnostics).map(identity).collect();
    pack.diagnostics().iter().filter(|diagnostic| !known.contains(&identity(diagnostic))).collect()
}

/// Whether there is a new error. Those in a file that `last` could not parse do not count, since
/// they may have been there already.
fn is_worse(new: &[&Diagnostic], last: &Pack) -> bool {
    let of_files = last.diagnostics().errors().filter(|error| error.definition().is_none());
    let unread: HashSet<_> = of_files.map(Diagnostic::file).collect();
    new.iter().any(|diagnostic| diagnostic.is_error() && !unread.contains(&diagnostic.file()))
}

/// What stays the same when an edit elsewhere moves a diagnostic to another line.
fn identity(diagnostic: &Diagnostic) -> (Option<&str>, Option<&str>, &str) {
    (diagnostic.file(), diagnostic.definition(), diagnostic.message())
}
