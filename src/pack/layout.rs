//! What a file holds, going by where it lies.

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
}

const FOLDERS: [(&str, Content); 7] = [
    ("entity", Content::Entities),
    ("attachables", Content::Entities),
    ("models", Content::Geometry),
    ("geo", Content::Geometry),
    ("animations", Content::Clips),
    ("animation_controllers", Content::Controllers),
    ("render_controllers", Content::RenderControllers),
];

impl<'a> Role<'a> {
    /// `None` for a file that is not ours to read.
    pub fn of(path: &'a str) -> Option<Self> {
        let (folders, file) = path.rsplit_once('/')?;
        file.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("json"))?;
        let content = |folder: &str| {
            FOLDERS
                .iter()
                .find(|(name, _)| name.eq_ignore_ascii_case(folder))
                .map(|&(_, content)| content)
        };
        match folders.split('/').collect::<Vec<_>>()[..] {
            // A mod's `models` folders are Java Edition's, which are another format.
            [assets, namespace, module, folder, ..]
                if assets.eq_ignore_ascii_case("assets")
                    && !["models", "textures"].contains(&module)
                    && folder != "models" =>
            {
                Some(Self { content: content(folder)?, namespace: Some(namespace) })
            }
            [folder, ..] => Some(Self { content: content(folder)?, namespace: None }),
            [] => None,
        }
    }
}

/// Mojang's `models/mobs.json` holds a stale copy of the player, so all else must come after it.
pub(crate) fn is_read_first(path: &str) -> bool {
    path.eq_ignore_ascii_case("models/mobs.json")
}

/// Where the image of a texture may lie. `texture` is as a draw gives it.
pub(crate) fn texture_files(texture: &str) -> [String; 3] {
    let path = texture.split_once(':').map_or_else(
        || texture.to_owned(),
        |(namespace, path)| format!("assets/{namespace}/{path}"),
    );
    // The game prefers a TGA where there are both.
    [".tga", ".png", ""].map(|extension| [&path, extension].concat())
}
