//! What a file holds, going by where it lies.

use std::borrow::Cow;

pub(crate) use bedrock_query_api::Side;
use unicode_normalization::UnicodeNormalization;

/// The sorts of file that a pack is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    Entities,
    Geometry,
    Clips,
    Controllers,
    RenderControllers,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Role<'a> {
    pub content: Content,
    /// In the mod layout, the folder under `assets/`.
    pub namespace: Option<&'a str>,
    /// Whether it lies in the folders of GeckoLib or AzureLib.
    pub is_geckolib: bool,
    /// Whether its geometry answers to the file's id, and not to `geometry.unknown`.
    pub is_by_file: bool,
    /// Its path from the namespace's folder, or else from the pack's.
    path: &'a str,
}

/// Which folder a pack's paths start from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Root {
    /// A resource pack, or the folder that holds a mod's `assets`.
    Pack,
    /// A mod's `assets`.
    Assets,
    /// One folder of a mod's `assets`, whose name is not known.
    Namespace,
}

/// GeckoLib 4's folders, each with GeckoLib 5's.
const GECKOLIB_FOLDERS: [(&str, &str, Content); 2] = [
    ("animations", "geckolib/animations", Content::Clips),
    ("geo", "geckolib/models", Content::Geometry),
];

pub(super) const ARCHIVES: &[&str] = &["mcpack", "mcaddon", "mcworld", "mctemplate", "zip", "jar"];

/// The extensions of the files that hold JSON.
pub(super) const JSON: &[&str] = &["json", "bbmodel", "material", "mcmeta"];

/// In the order in which the game looks for them.
pub(crate) const IMAGES: [&str; 4] = ["tga", "png", "jpg", "jpeg"];

pub(super) const FOLDERS: [(&str, Content); 7] = [
    ("entity", Content::Entities),
    ("attachables", Content::Entities),
    ("models", Content::Geometry),
    ("geo", Content::Geometry),
    ("animations", Content::Clips),
    ("animation_controllers", Content::Controllers),
    ("render_controllers", Content::RenderControllers),
];

impl Root {
    pub fn of<'a>(paths: impl Iterator<Item = &'a str> + Clone) -> Self {
        let has = |folders: &[&str]| {
            paths.clone().any(|path| folders.iter().any(|folder| within(path, folder).is_some()))
        };
        let is_manifest = |path: &str| {
            path.rsplit('/').next().is_some_and(|file| file.eq_ignore_ascii_case("manifest.json"))
        };
        let of_packs =
            ["assets", "entity", "attachables", "animation_controllers", "render_controllers"];
        if has(&of_packs) || paths.clone().any(is_manifest) {
            Self::Pack
        } else if has(&["geckolib/geo", "geckolib/geckolib"]) {
            // GeckoLib's own examples have the namespace `geckolib`.
            Self::Assets
        } else if has(&["geo", "geckolib/animations", "geckolib/models"]) {
            Self::Namespace
        } else if has(&["animations", "models"]) {
            Self::Pack
        } else {
            Self::Assets
        }
    }
}

impl<'a> Role<'a> {
    /// `None` if the path of a JSON file says nothing.
    pub fn of(path: &'a str, root: Root) -> Option<Self> {
        let in_assets = if root == Root::Assets { Some(path) } else { within(path, "assets") };
        let (namespace, path) = match in_assets {
            Some(path) => path.split_once('/').map(|(namespace, path)| (Some(namespace), path))?,
            None => (None, path),
        };
        let of_geckolib = geckolib_folder(path).map(|(_, content, _)| content);
        let (content, is_geckolib) = match (of_geckolib, namespace, root) {
            (Some(content), Some(_), _) | (Some(content), _, Root::Namespace) => (content, true),
            (_, None, _) => (content(path)?, false),
            (None, Some(_), _) => {
                // A mod's `models` folders are Java Edition's, which are another format.
                let (module, path) = path.split_once('/')?;
                let is_java =
                    ["models", "textures"].contains(&module) || path.starts_with("models/");
                (content(path).filter(|_| !is_java)?, false)
            }
        };
        Some(Self { content, namespace, is_geckolib, is_by_file: is_geckolib, path })
    }

    /// The role of a file that is known by what it holds.
    pub fn loose(path: &'a str, content: Content) -> Self {
        let in_mod = within(path, "assets").and_then(|path| path.split_once('/'));
        let (namespace, path) = in_mod.map_or((None, path), |(own, path)| (Some(own), path));
        Self { content, namespace, is_geckolib: false, is_by_file: in_mod.is_some(), path }
    }

    /// For a file in GeckoLib's folders, its path within them, less its endings: `entity/bat`.
    pub fn model_path(&self) -> Option<&'a str> {
        let (.., path) = geckolib_folder(self.path).filter(|_| self.is_geckolib)?;
        let endings = [".json", ".geo", ".animation", ".animations"];
        Some(endings.iter().fold(path, |path, ending| without_ending(path, ending).unwrap_or(path)))
    }

    /// What the file is kept under: `namespace:path`, in GeckoLib 4's folders.
    pub fn id(&self) -> String {
        file_id(self.namespace, self.path)
    }
}

/// What a file that is asked for may be kept under. One of no known namespace answers to any.
pub(crate) fn file_ids(file: &str) -> [String; 2] {
    let file = &*composed(file);
    let (namespace, path) =
        file.split_once(':').map_or((None, file), |(own, path)| (Some(own), path));
    [file_id(namespace, path), file_id(None, path)]
}

fn file_id(namespace: Option<&str>, path: &str) -> String {
    let prefix = namespace.map(|namespace| format!("{namespace}:")).unwrap_or_default();
    match geckolib_folder(path) {
        Some((folder, _, rest)) => format!("{prefix}{folder}/{rest}"),
        None => prefix + path,
    }
}

/// GeckoLib 4's name for the folder that a path is in, what that holds, and the rest of the path.
fn geckolib_folder(path: &str) -> Option<(&'static str, Content, &str)> {
    GECKOLIB_FOLDERS.iter().find_map(|&(old, new, content)| {
        Some((old, content, within(path, old).or_else(|| within(path, new))?))
    })
}

fn content(path: &str) -> Option<Content> {
    FOLDERS.iter().find_map(|&(folder, content)| within(path, folder).map(|_| content))
}

/// The rest of a path that starts in `folder`.
pub(crate) fn within<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let (start, rest) = path.split_at_checked(folder.len())?;
    rest.strip_prefix('/').filter(|_| start.eq_ignore_ascii_case(folder))
}

/// The rest of a path that has this ending, in any letter case.
pub(crate) fn without_ending<'a>(path: &'a str, ending: &str) -> Option<&'a str> {
    let (rest, end) = path.split_at_checked(path.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(rest)
}

pub(crate) fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let own = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension))
}

/// Whether a file of a Bedrock pack is in a folder that has nothing to play. A subpack is played
/// only if the player chooses it.
pub(super) fn is_for_the_game(path: &str) -> bool {
    ["subpacks", "entities", "blocks", "items", "particles", "sounds", "textures", "ui"]
        .iter()
        .any(|folder| within(path, folder).is_some())
}

/// Mojang's `models/mobs.json` holds a stale copy of the player, so all else must come after it.
pub(crate) fn is_read_first(path: &str) -> bool {
    path.eq_ignore_ascii_case("models/mobs.json")
}

/// A path with each accent joined to its letter. macOS may store them apart, and editors do not.
pub(super) fn composed(path: &str) -> Cow<'_, str> {
    if path.is_ascii() { path.into() } else { path.nfc().collect::<String>().into() }
}

/// The identifier of the entity that a Blockbench project is: its file's name, less the extension.
pub(crate) fn project_name(path: &str) -> &str {
    let file = path.rsplit(['/', '\\']).next().unwrap_or(path);
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}
