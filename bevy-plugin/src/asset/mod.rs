//! Packs as assets.

mod files;
mod versions;

use std::ops::Deref;
use std::sync::Arc;

use bevy_asset::io::Reader;
use bevy_asset::{Asset, AssetLoader, AssetPath, AssetServer, LoadContext};
use bevy_ecs::error::BevyError;
use bevy_reflect::TypePath;
use blockrig::{Pack, PackBuilder};
use serde::{Deserialize, Serialize};

use self::versions::Versions;

/// A loaded [`Pack`].
///
/// | Path | Loads |
/// |---|---|
/// | `dino.mcpack`, `.mcaddon`, `.mcworld`, `.mctemplate`, `.zip`, `.jar` | The archive |
/// | `dino/manifest.json`, or any other JSON file | The whole folder that it lies in |
/// | `dino.bbmodel` | The project, as an entity named `dino` |
///
/// For a pack that you have loaded yourself, add `PackAsset::from(pack)` to the assets.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct PackAsset(pub(crate) Arc<Pack>);

impl From<Pack> for PackAsset {
    fn from(pack: Pack) -> Self {
        Self(Arc::new(pack))
    }
}

impl Deref for PackAsset {
    type Target = Pack;

    fn deref(&self) -> &Pack {
        &self.0
    }
}

/// The options for loading a [`PackAsset`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct PackSettings {
    /// The asset paths of the packs beneath it, lowest first.
    pub bases: Vec<String>,
    /// Foreign Molang namespaces, such as `ysm`.
    pub namespaces: Vec<String>,
}

#[derive(TypePath)]
pub(crate) struct PackLoader {
    /// It lists folders, which a load context cannot do.
    server: AssetServer,
    /// The options that every pack starts from, which include the game's own queries.
    builder: PackBuilder,
    versions: Versions,
}

impl AssetLoader for PackLoader {
    type Asset = PackAsset;
    type Settings = PackSettings;
    type Error = BevyError;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &PackSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<PackAsset, BevyError> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let loaded = self.read(bytes, settings, context).await;
        self.versions.choose(context.path(), loaded)
    }

    fn extensions(&self) -> &[&str] {
        &["mcpack", "mcaddon", "mcworld", "mctemplate", "bbmodel"]
    }
}

impl PackLoader {
    pub fn new(server: AssetServer, builder: PackBuilder) -> Self {
        Self { server, builder, versions: Versions::default() }
    }

    async fn read(
        &self,
        bytes: Vec<u8>,
        settings: &PackSettings,
        context: &mut LoadContext<'_>,
    ) -> Result<Pack, BevyError> {
        let mut builder = self.builder.clone();
        for namespace in &settings.namespaces {
            builder = builder.namespace(namespace)?;
        }
        // A base's own settings are not followed, so bases cannot go round in a circle.
        for base in &settings.bases {
            let path = AssetPath::try_parse(base)?.into_owned();
            let bytes = files::read_dependency(&path, context).await?;
            let base =
                builder.clone().load(files::gather(path, bytes, &self.server, context).await?);
            builder = builder.base(&base);
        }
        let path = context.path().clone();
        Ok(builder.load(files::gather(path, bytes, &self.server, context).await?))
    }
}
