//! Which file of a pack gives a texture: an image of its name, or a texture set.

use std::sync::OnceLock;

use bedrock_json::{Diagnostic, Document, NameMap, Node, quoted};

use super::Files;
use super::layout::{IMAGES, composed};
use crate::codes::UNUSABLE_TEXTURE;

const SET_ENDING: &str = ".texture_set.json";

/// What gives a texture its colours.
#[derive(Clone, Debug)]
pub(crate) enum ColorSource {
    /// The path of an image in the same pack.
    Image(String),
    /// Red, green, blue and alpha, for the whole texture.
    Uniform([u8; 4]),
}

/// Finds the textures of one pack. Each texture set is read once, when it is first asked for.
#[derive(Default)]
pub(crate) struct TextureIndex {
    sets: OnceLock<NameMap<OnceLock<Result<ColorSource, Diagnostic>>>>,
}

impl TextureIndex {
    /// `texture` is as a draw gives it. As in the game, a set comes before an image, and one that is
    /// unusable is passed over. `warn` is told why.
    pub fn find(
        &self,
        files: &Files,
        texture: &str,
        warn: &mut dyn FnMut(&Diagnostic),
    ) -> Option<ColorSource> {
        let Some((namespace, path)) = texture.split_once(':') else {
            return self.find_at(files, texture, warn);
        };
        // A pack may start at a mod's `assets`, or above it.
        self.find_at(files, &format!("assets/{namespace}/{path}"), warn)
            .or_else(|| self.find_at(files, &format!("{namespace}/{path}"), warn))
    }

    fn find_at(
        &self,
        files: &Files,
        stem: &str,
        warn: &mut dyn FnMut(&Diagnostic),
    ) -> Option<ColorSource> {
        let sets = self.sets.get_or_init(|| {
            let paths = files.keys().filter(|path| path.ends_with(SET_ENDING));
            paths.map(|path| (path, OnceLock::new())).collect()
        });
        let path = [&composed(stem), SET_ENDING].concat();
        let read = || read_set(files, &path).map_err(|cause| passed_over(&cause));
        match sets.get(&path).map(|set| set.get_or_init(read)) {
            Some(Ok(color)) => return Some(color.clone()),
            Some(Err(warning)) => warn(warning),
            None => {}
        }
        image(files, stem)
    }
}

/// The paths of all the files that could give or animate the same texture as the image at `path`.
pub(super) fn rivals(path: &str) -> impl Iterator<Item = String> {
    let image = path.rsplit_once('.').filter(|(_, extension)| IMAGES.contains(extension));
    image.into_iter().flat_map(|(stem, _)| {
        let images = IMAGES.iter().map(move |extension| format!("{stem}.{extension}"));
        let images = images.flat_map(|image| [mcmeta_of(&image), image]);
        images.chain([[stem, SET_ENDING].concat()])
    })
}

/// The path of the file that animates an image.
pub(crate) fn mcmeta_of(image: &str) -> String {
    [image, ".mcmeta"].concat()
}

/// The image at a path, which may lack its extension.
fn image(files: &Files, stem: &str) -> Option<ColorSource> {
    let paths = IMAGES.iter().map(|extension| format!("{stem}.{extension}"));
    paths.chain([stem.to_owned()]).find(|path| files.contains(path)).map(ColorSource::Image)
}

/// The `color` layer of a set. The other layers serve only the game's physically based lighting.
fn read_set(files: &Files, path: &str) -> Result<ColorSource, Diagnostic> {
    let path = files.get(path).map_or(path, |file| &file.path);
    let document = Document::parse(&files.source(path)?)?;
    let color = document.root().require("minecraft:texture_set")?.require("color")?;
    let Some(name) = color.as_str().filter(|name| !name.starts_with('#')) else {
        let expected = "an image's name, `#AARRGGBB` or four numbers from 0 to 255";
        return uniform(color).map(ColorSource::Uniform).ok_or_else(|| color.expected(expected));
    };
    let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
    image(files, &[folder, name].concat()).ok_or_else(|| {
        color.diagnostic(UNUSABLE_TEXTURE, format!("there is no image {} beside it", quoted(name)))
    })
}

fn uniform(color: Node<'_>) -> Option<[u8; 4]> {
    if let Some(digits) = color.as_str().and_then(|text| text.strip_prefix('#')) {
        let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        return match digits.len() {
            6 => Some([red, green, blue, u8::MAX]),
            8 => Some([red, green, blue, alpha]),
            _ => None,
        };
    }
    let opaque = || color.f32s().map(|[red, green, blue]| [red, green, blue, 255.0]);
    let parts = color.f32s().or_else(|_| opaque()).ok()?;
    parts.iter().all(|part| (0.0..=255.0).contains(part)).then(|| parts.map(|part| part as u8))
}

fn passed_over(cause: &Diagnostic) -> Diagnostic {
    let message = format!("the texture set is not used: {}", cause.message());
    match cause.place() {
        Some(place) => place.diagnostic(UNUSABLE_TEXTURE, message),
        None => Diagnostic::new(UNUSABLE_TEXTURE, message),
    }
}
