//! Blockbench projects: `.bbmodel` files.

mod clip;
#[cfg(feature = "convert")]
pub(crate) mod convert;
mod element;
mod fields;
mod free_names;
mod image;
mod mesh;
mod outliner;
mod scope;
mod texture;
mod tree;
mod version;

use bedrock_json::{Diagnostic, Diagnostics, NameMap, Node, Source};

use self::clip::Context;
use self::element::Purpose;
use self::fields::list;
pub use self::image::{FrameOrder, ProjectTexture, RenderMode};
pub use self::scope::ProjectScope;
pub(crate) use self::scope::is_project;
use self::texture::Textures;
use self::version::Version;
use crate::clip::Clip;
use crate::geometry::Geometry;
use crate::read::{Defined, Reader, parse_file};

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

    /// Its bones, cubes, meshes and locators.
    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    /// Its clips, under the names that the project gives them. One whose name is taken has a number
    /// in place of its last digits: `wave`, `wave2`, `wave3`.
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
        self.project_for(Purpose::Playing, root, &ProjectScope::new(root))
    }

    fn project_for<'d>(
        &mut self,
        purpose: Purpose,
        root: Node<'d>,
        scope: &ProjectScope<'d>,
    ) -> Result<(Project, Vec<Defined<'d, Clip>>), Diagnostic> {
        let (version, format) = (Version::read(root.require("meta")?)?, scope.format);
        let textures = Textures::read(root, format, version, self)?;
        let (geometry, bone_names) = outliner::read(root, version, purpose, &textures, self)?;
        for key in ["animations", "animation_controllers"] {
            for entry in self.ok(list(root, key)).into_iter().flatten() {
                self.ok(entry.require("name").and_then(Node::str));
            }
        }
        let context = Context { version, bone_names, has_quaternions: format == "free" };
        let mut reader = scope.reader(self);
        let defined =
            scope.clips().iter().map(|(node, name)| context.clip(*node, name.clone(), &mut reader));
        let defined: Vec<_> = defined.collect();
        let clips = Defined::loaded(defined.clone());
        Ok((Project { geometry, clips, textures: textures.usable }, defined))
    }
}
