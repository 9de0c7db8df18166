//! The decoded textures of one pack, for a renderer.

use bedrock_anim::Mesh;
use bedrock_anim::mesh::Silhouette;
use bedrock_json::{Diagnostic, Diagnostics, NameMap};
use bedrock_material::{Material, Recipe, Texture};

use super::Pack;
use super::textures::is_glint;
use crate::codes::UNUSABLE_TEXTURE;
use crate::{Drawable, Tint};

/// The most texels that are held, which take 1 GiB.
const MAX_TEXELS: usize = 1 << 28;

/// Gives the meshes and the texture [`Recipe`]s of what a pack's entities show. It decodes each
/// texture once, when it is first asked for.
///
/// ```
/// use blockrig::{Diagnostics, TextureCache, demo};
///
/// let pack = demo::pack();
/// let mut dino = pack.rig(demo::ENTITY)?.spawn();
/// let (mut cache, mut warnings) = (TextureCache::new(&pack), Diagnostics::new());
/// for drawable in dino.update(0.0)?.drawables() {
///     let face = cache.mesh(&drawable, &mut warnings).quads()[0];
///     let material = drawable.material_in(face.texture, face.bone);
///     let recipe = cache.recipe(&drawable, face.texture, material, &mut warnings);
///     assert!(recipe.bake().is_some_and(|baked| baked.color().width() > 1));
/// }
/// # Ok::<(), blockrig::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct TextureCache {
    pack: Pack,
    textures: NameMap<Option<Texture>>,
    silhouettes: NameMap<Option<Silhouette>>,
    texels: usize,
}

impl TextureCache {
    /// With nothing decoded yet.
    pub fn new(pack: &Pack) -> Self {
        let (textures, silhouettes) = Default::default();
        Self { pack: pack.clone(), textures, silhouettes, texels: 0 }
    }

    /// A texture, as [`Pack::texture`] gives it. One that cannot be used gives a warning the first
    /// time.
    pub fn texture(&mut self, path: &str, warnings: &mut Diagnostics) -> Option<Texture> {
        let decode = || {
            if self.texels > MAX_TEXELS {
                let message = "there are too many textures to hold";
                warnings.push(Diagnostic::new(UNUSABLE_TEXTURE, message));
                return None;
            }
            let texture = self.pack.texture(path, warnings)?;
            self.texels += texture.pixels().len();
            Some(texture)
        };
        self.textures.get_or_insert_with(path, decode).clone()
    }

    /// What to bake for the faces that choose a slot and have this material, with the dyes and the
    /// flipbook frames of this moment.
    pub fn recipe(
        &mut self,
        drawable: &Drawable<'_>,
        slot: usize,
        material: Material,
        warnings: &mut Diagnostics,
    ) -> Recipe {
        self.recipe_with(drawable, slot, material, |_| None, warnings)
    }

    /// The same, with the host's texture for each path that `replace` gives one for, as a player's
    /// skin needs. The cache keeps none of those.
    pub fn recipe_with(
        &mut self,
        drawable: &Drawable<'_>,
        slot: usize,
        material: Material,
        mut replace: impl FnMut(&str) -> Option<Texture>,
        warnings: &mut Diagnostics,
    ) -> Recipe {
        let paths = drawable.textures_in(slot).filter(|path| !is_glint(path));
        let layers = paths.map(|path| replace(path).or_else(|| self.texture(path, warnings)));
        let recipe = Recipe::new(material, layers);
        let overlay = drawable.draw().and_then(|draw| draw.tint(Tint::Overlay));
        recipe
            .with_dyes(drawable.dyes(material))
            .with_overlay_alpha(overlay.map_or(u8::MAX, |color| (color.w * 255.0).round() as u8))
            .at(drawable.flipbook_time())
    }

    /// The faces of a drawable, with those of its texture meshes. It is built anew in each call.
    pub fn mesh(&mut self, drawable: &Drawable<'_>, warnings: &mut Diagnostics) -> Mesh {
        let mut of_mesh = Diagnostics::new();
        let silhouette = |name: &str| self.silhouette(drawable.texture_named(name)?, warnings);
        let mesh = Mesh::with_silhouettes(drawable.geometry(), silhouette, &mut of_mesh);
        warnings.extend(of_mesh);
        mesh
    }

    fn silhouette(&mut self, path: &str, warnings: &mut Diagnostics) -> Option<Silhouette> {
        let texture = self.texture(path, warnings);
        self.silhouettes.get_or_insert_with(path, || texture.as_ref().map(silhouette)).clone()
    }
}

/// The outline of a texture, or of the first frame of a flipbook, for
/// [`Mesh::with_silhouettes`].
pub fn silhouette(texture: &Texture) -> Silhouette {
    let still = texture.at(0.0);
    Silhouette::new(still.width(), still.height(), still.pixels().iter().map(|texel| texel[3]))
}
