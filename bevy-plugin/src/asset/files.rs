//! Gathers a pack's files from an asset source.

use std::path::{Path, PathBuf};

use bevy_asset::io::ErasedAssetReader;
use bevy_asset::{AssetPath, AssetServer, AssetServerMode, LoadContext};
use bevy_ecs::error::BevyError;
use blockrig::anim::{Loader, ProjectTexture};
use blockrig::{Files, Source};
use futures_lite::StreamExt;

/// The most files and folders. It ends the walk through links that go round in a circle.
const MAX_ENTRIES: usize = 1 << 17;

/// The most linked textures of a project that are read.
const MAX_LINKS: usize = 256;

/// Every pack with subfolders has one of these, so they show whether a reader hides subfolders.
const USUAL_FOLDERS: [&str; 9] = [
    "entity",
    "attachables",
    "models",
    "animations",
    "animation_controllers",
    "render_controllers",
    "textures",
    "assets",
    "geo",
];

/// The files of the pack that `path` stands for. `bytes` are those of that file itself.
pub(super) async fn gather(
    path: AssetPath<'static>,
    bytes: Vec<u8>,
    server: &AssetServer,
    context: &mut LoadContext<'_>,
) -> Result<Files, BevyError> {
    let (file, folder) = (path.path(), path.path().parent().unwrap_or(Path::new("")));
    let has_extension =
        |wanted| file.extension().is_some_and(|own| own.eq_ignore_ascii_case(wanted));
    if !has_extension("json") && !has_extension("bbmodel") {
        return Ok(Files::from_archive(&path.to_string(), bytes)?);
    }
    let mut files = Files::new().with_origin(&folder.to_string_lossy());
    let within = |file: &Path| file.strip_prefix(folder).unwrap_or(file).display().to_string();
    files.insert(&within(file), &bytes);
    if !has_extension("json") {
        add_linked_textures(&path, bytes, &mut files, context).await;
    } else {
        let source = server.get_source(path.source())?;
        let reader = match server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => source.processed_reader()?,
        };
        let listed = list(folder, reader).await?;
        if is_incomplete(&listed, folder, reader).await {
            let cause = "this asset source does not list folders whole, as on Android and the web";
            let cure = "use an archive, such as a .mcpack";
            return Err(format!("cannot load the folder of `{path}`: {cause}; {cure}").into());
        }
        for other in listed {
            let name = within(&other);
            if other != file && Files::is_useful(&name) {
                let other = AssetPath::from(other).with_source(path.source().clone_owned());
                files.insert(&name, read_dependency(&other, context).await?);
            }
        }
    }
    Ok(files)
}

/// Adds the pictures that a project links to. Loading it reports those that are not there.
async fn add_linked_textures(
    project: &AssetPath<'static>,
    bytes: Vec<u8>,
    files: &mut Files,
    context: &mut LoadContext<'_>,
) {
    let source = Source::from_bytes("", bytes);
    // Most projects embed their textures, and need not be parsed twice.
    let has_links = source.text().contains("\"relative_path\"");
    let Some(parsed) = has_links.then(|| Loader::new().project(&source)).flatten() else { return };
    let links = parsed.texture_details().iter().filter_map(ProjectTexture::link);
    for link in
        links.filter(|link| Files::is_useful(link) && !link.contains([':', '#'])).take(MAX_LINKS)
    {
        let path = project.resolve_embed_str(link).ok().filter(|path| !path.is_unapproved());
        if let Some(path) = path.filter(|_| !files.contains(link))
            && let Ok(picture) = read_dependency(&path, context).await
        {
            files.insert(link, picture);
        }
    }
}

/// Reads a file so that a change to it reloads the pack.
pub(super) async fn read_dependency(
    path: &AssetPath<'static>,
    context: &mut LoadContext<'_>,
) -> Result<Vec<u8>, BevyError> {
    // Bevy recurses without end when it reloads an asset that depends on itself.
    if path == context.path() {
        return Err(format!("a base of `{path}` is that pack, or lies in a folder above it").into());
    }
    Ok(context.read_asset_bytes(path).await?)
}

/// Whether a reader left files out: the web's lists none, and Android's none in subfolders.
async fn is_incomplete(listed: &[PathBuf], root: &Path, reader: &dyn ErasedAssetReader) -> bool {
    if listed.iter().any(|file| file.parent() != Some(root)) {
        return false;
    }
    for folder in USUAL_FOLDERS {
        if reader.is_directory(&root.join(folder)).await.unwrap_or(false) {
            return !lists(root, folder, reader).await;
        }
    }
    listed.is_empty()
}

/// Whether the listing of `root` has an entry of this name, in any letter case.
async fn lists(root: &Path, name: &str, reader: &dyn ErasedAssetReader) -> bool {
    let Ok(mut entries) = reader.read_directory(root).await else { return false };
    entries.any(|entry| entry.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))).await
}

/// The files in and below a folder, but for hidden ones.
async fn list(root: &Path, reader: &dyn ErasedAssetReader) -> Result<Vec<PathBuf>, BevyError> {
    let (mut folders, mut files, mut seen) = (vec![root.to_owned()], Vec::new(), 0);
    while let Some(folder) = folders.pop() {
        let mut entries = reader.read_directory(&folder).await?;
        while let Some(entry) = entries.next().await {
            seen += 1;
            if seen > MAX_ENTRIES {
                let root = root.display();
                return Err(
                    format!("`{root}` has more than {MAX_ENTRIES} files and folders").into()
                );
            }
            if entry.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")) {
                continue;
            }
            match reader.is_directory(&entry).await {
                Ok(true) => folders.push(entry),
                Ok(false) => files.push(entry),
                // A dangling link, or an editor's file that has gone again.
                Err(_) => {}
            }
        }
    }
    Ok(files)
}
