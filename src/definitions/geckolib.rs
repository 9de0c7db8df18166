//! Pairs GeckoLib's models with their clips and textures, which the mod's code does in the game.

use bedrock_json::{NameMap, Place};

use super::{ClientEntity, Reference};
use crate::files::Files;
use crate::files::layout::{Content, Role, within, without_ending};

/// The first folders of a model's path, which its identifier leaves out.
const KINDS: [&str; 3] = ["entity", "block", "item"];

/// A file that is known by its path within GeckoLib's folders.
struct ModelFile {
    /// `namespace:`, or empty if that is not known.
    prefix: String,
    /// Such as `entity/bat`.
    path: String,
    /// What the pack keeps it under.
    id: String,
}

/// The files of one pack that lie in GeckoLib's folders.
#[derive(Default)]
pub(super) struct GeckoLibFiles {
    models: Vec<(ModelFile, Place)>,
    clips: Vec<ModelFile>,
}

impl GeckoLibFiles {
    /// Notes a file, if it is one of those.
    pub fn add(&mut self, role: Role<'_>, place: Place) {
        let Some(path) = role.model_path() else { return };
        let file = ModelFile { prefix: prefix(role.namespace), path: path.into(), id: role.id() };
        match role.content {
            Content::Geometry => self.models.push((file, place)),
            _ => self.clips.push(file),
        }
    }

    /// An entity for each model.
    pub fn entities(&self, files: &Files) -> Vec<ClientEntity> {
        if self.models.is_empty() {
            return Vec::new();
        }
        let models = || self.models.iter().map(|(model, _)| model);
        let paths: NameMap<()> = models().map(|model| (model.keys().0, ())).collect();
        let clips = Partners::new(&self.clips, &paths);
        let textures = Vec::from_iter(files.paths().filter_map(texture));
        let textures = Partners::new(&textures, &paths);
        let mut namesakes = NameMap::new();
        models().for_each(|model| *namesakes.get_or_insert_with(&model.short_name(), || 0) += 1);

        let entity = |(model, place): &(ModelFile, Place)| {
            let at = |name: &str| Reference { name: name.into(), place: place.clone() };
            let is_alone = namesakes.get(&model.short_name()) == Some(&1);
            let name = if is_alone { model.short_name() } else { model.keys().0 };
            let clips = clips.of(model).map(Box::from);
            let texture = textures.of(model).map(|path| ("default", at(path)));
            ClientEntity::of_model(at(&name), at(&model.id), clips, texture)
        };
        self.models.iter().map(entity).collect()
    }
}

impl ModelFile {
    fn short_name(&self) -> String {
        let rest = KINDS.iter().find_map(|kind| within(&self.path, kind));
        [&self.prefix, rest.unwrap_or(&self.path)].concat()
    }

    /// What a partner has in common with it: its whole path; or else its first folder and its name, or
    /// only its name. With no folder it is taken for an entity's.
    fn keys(&self) -> (String, [String; 2]) {
        let Self { prefix, path, .. } = self;
        let name = path.rsplit('/').next().unwrap_or_default();
        let first = path.split_once('/').map_or(KINDS[0], |(first, _)| first);
        (
            format!("{prefix}{path}"),
            [format!("{prefix}{first}/*/{name}"), format!("{prefix}*/{name}")],
        )
    }
}

/// The ids of some files by their [keys](ModelFile::keys). A key that several share has `None`.
struct Partners<'a>(NameMap<Option<&'a str>>);

impl<'a> Partners<'a> {
    /// A file at the path of one of the `models` is that model's alone.
    fn new(files: &'a [ModelFile], models: &NameMap<()>) -> Self {
        let mut by_key = NameMap::new();
        for file in files {
            let (path, looser) = file.keys();
            for key in looser.into_iter().filter(|_| !models.contains(&path)) {
                let only = (!by_key.contains(&key)).then_some(&*file.id);
                by_key.insert(key, only);
            }
            by_key.insert(path, Some(&*file.id));
        }
        Self(by_key)
    }

    fn of(&self, model: &ModelFile) -> Option<&'a str> {
        let (path, looser) = model.keys();
        [path].iter().chain(&looser).find_map(|key| *self.0.get(key)?)
    }
}

/// A picture in the `textures` of a namespace, from any of the folders that a pack may start at.
fn texture(file: &str) -> Option<ModelFile> {
    let stem = without_ending(file, ".png")?;
    let (namespace, rest) = match within(stem, "textures") {
        Some(_) => (None, stem),
        None => within(stem, "assets")
            .unwrap_or(stem)
            .split_once('/')
            .map(|(own, rest)| (Some(own), rest))?,
    };
    let prefix = prefix(namespace);
    Some(ModelFile { path: within(rest, "textures")?.into(), id: [&prefix, rest].concat(), prefix })
}

fn prefix(namespace: Option<&str>) -> String {
    namespace.map(|namespace| format!("{namespace}:")).unwrap_or_default()
}
