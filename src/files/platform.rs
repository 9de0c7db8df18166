//! What files were made for, going by the files around them.

#[cfg(feature = "fs")]
use std::path::Path;

use bedrock_anim::Platform;

use super::Files;

impl Files {
    /// What a pack was made for. A file in GeckoLib's folders, or with its keys, may say more.
    pub(crate) fn platform(&self) -> Platform {
        if self.contains("manifest.json") {
            Platform::Bedrock
        } else if self.contains("ysm.json") {
            Platform::YesSteveModel
        } else {
            self.surroundings
        }
    }

    /// What a file or folder on disk was made for, if it lies in a pack's or a mod's folder of clips.
    /// Give it to a [`Loader`](crate::anim::Loader) that reads that file by itself.
    #[cfg(feature = "fs")]
    pub fn platform_at(path: impl AsRef<Path>) -> Platform {
        let is_named = |folder: &Path, name: &str| {
            folder.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        let path = path.as_ref().canonicalize().unwrap_or_default();
        let clips = path.ancestors().find(|folder| is_named(folder, "animations"));
        let Some(root) = clips.and_then(Path::parent) else { return Platform::Mod };
        let is_namespace = root.parent().is_some_and(|above| is_named(above, "assets"));
        if root.join("manifest.json").is_file() {
            Platform::Bedrock
        } else if root.join("ysm.json").is_file() {
            Platform::YesSteveModel
        } else if is_namespace || is_named(root, "geckolib") || root.join("geo").is_dir() {
            Platform::GeckoLib
        } else {
            Platform::Mod
        }
    }
}
