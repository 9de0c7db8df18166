//! Blockbench projects: `.bbmodel` files.

mod clip;
mod element;
mod fields;
mod image;
mod outliner;
mod texture;
mod version;

use bedrock_json::{Diagnostic, Diagnostics, NameMap, Node, Source};

use self::clip::Context;
use self::fields::list;
pub use self::image::{FrameOrder, ProjectTexture, RenderMode};
use self::texture::Textures;
use self::version::Version;
use crate::clip::Clip;
use crate::geometry::Geometry;
use crate::read::{Defined, Placeholders, Reader, Timelines, parse_file};

/// A Blockbench project. Its geometry and clips have the coordinates and signs of Bedrock's files,
/// whichever version saved it.
#[derive(Clone, Debug)]
pub struct Project {
    geometry: Geometry,
    clips: NameMap<Clip>,
    textures: Vec<ProjectTexture>,
}

impl Project {
    /// Reads a `.bbmodel` file.
    ///
    /// # Errors
    /// With the first error in the file. A [`Loader`](crate::Loader) gives them all, and keeps what
    /// is sound.
    pub fn parse(source: &Source) -> Result<Self, Diagnostic> {
        parse_file(source, |reader, root| Ok(reader.project(root)?.0))
    }

    /// Whether a file looks like a project, and not like an animation or geometry file.
    pub(crate) fn is_project(root: Node<'_>) -> bool {
        root.get("meta").and_then(Version::field).is_some()
            && !root.get("animations").is_some_and(Node::is_object)
    }

    /// Its bones, cubes and locators.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// Its clips, under the names that the project gives them.
    pub fn clips(&self) -> &NameMap<Clip> {
        &self.clips
    }

    /// The name and the image file of each texture, in the order that
    /// [`FaceUv::texture`](crate::geometry::FaceUv::texture) counts in. The file of a linked texture
    /// is empty until it is [loaded](Self::load_linked_textures).
    pub fn textures(&self) -> impl ExactSizeIterator<Item = (&str, &[u8])> + Clone {
        self.textures.iter().map(|texture| (texture.name(), texture.file()))
    }

    /// The same textures, each with its link, its render mode and its animation.
    pub fn texture_details(&self) -> &[ProjectTexture] {
        &self.textures
    }

    /// Asks `read` for the file of each texture that has a [link](ProjectTexture::link). An error
    /// says why there is none, and becomes a warning.
    pub fn load_linked_textures(
        &mut self,
        mut read: impl FnMut(&ProjectTexture) -> Result<Vec<u8>, String>,
    ) -> Diagnostics {
        let mut warnings = Diagnostics::new();
        for texture in self.textures.iter_mut().filter(|texture| texture.link().is_some()) {
            match read(texture) {
                Ok(file) => texture.file = file,
                Err(cause) => warnings.push(texture.link_warning(&cause)),
            }
        }
        warnings
    }
}

impl Reader<'_> {
    /// A Blockbench project, and each clip that it defines. An error in a clip, an element or a
    /// texture drops only that, and any other is returned.
    pub fn project<'d>(
        &mut self,
        root: Node<'d>,
    ) -> Result<(Project, Vec<Defined<'d, Clip>>), Diagnostic> {
        let meta = root.require("meta")?;
        let version = Version::read(meta)?;
        let format = meta.get("model_format").and_then(Node::as_str).unwrap_or("bedrock");
        let textures = Textures::read(root, format, version, self)?;
        let (geometry, bone_names) = outliner::read(root, version, &textures, self)?;
        // Other formats are played by mods and plugins, each with its own language for timelines.
        let timelines =
            if format.starts_with("bedrock") { self.timelines } else { Timelines::Text };
        let context = Context { version, bone_names };
        let lines = root.get("animation_variable_placeholders").and_then(Node::as_str);
        let placeholders = Placeholders::new(lines.unwrap_or_default());
        let mut reader = self.reborrow().with_timelines(timelines);
        reader.placeholders = Some(&placeholders);
        let animations = reader.ok(list(root, "animations")).into_iter().flatten();
        let defined: Vec<_> =
            animations.filter_map(|node| context.clip(node, &mut reader)).collect();
        let mut clips = NameMap::new();
        for clip in &defined {
            if let Some(earlier) = clip.value.clone().and_then(|new| clips.insert(&*clip.name, new))
            {
                reader.report_replaced(clip.key, earlier.name());
            }
        }
        Ok((Project { geometry, clips, textures: textures.usable }, defined))
    }
}
