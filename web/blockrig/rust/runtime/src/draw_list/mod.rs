//! All that a renderer needs for one frame, as plain data that can cross to another thread.

mod images;
mod meshes;
mod sent;

use blockrig::material::{Cull, DepthFunc};
use blockrig::{Diagnostics, Drawable, Frame, TextureCache, Transparency};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use self::images::{BakedImage, Images};
use self::meshes::{FaceGroup, MeshData, Meshes};
use crate::diagnostic::{self, Diagnostic, Result};
use crate::instance::Instance;
use crate::pack::Pack;
use crate::plain::{self, Float32Array};

/// What an entity shows. A mesh or an image comes with the first list that uses it, and may be freed
/// once a list does not.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct DrawList {
    /// What its scripts scale it by.
    scale: [f32; 3],
    /// Where its motion has put it, in blocks.
    position: [f64; 3],
    /// The yaw of its body, in degrees. At 0 it faces +Z, and at 90 it faces -X.
    yaw: f32,
    /// Its draws, then what it wears. A later one lies on an earlier one.
    models: Vec<Model>,
    new_meshes: Vec<MeshData>,
    new_images: Vec<BakedImage>,
}

/// A posed mesh.
#[derive(Serialize, Tsify)]
pub struct Model {
    /// The `id` of its mesh.
    mesh: u32,
    /// 16 numbers for each bone, in scene space.
    matrices: Float32Array,
    /// The positions of the bones whose faces do not show.
    hidden: Vec<usize>,
    /// One for each of the mesh's `groups`.
    surfaces: Vec<Surface>,
}

/// How some faces look. Colours are sRGB and alpha, from 0 to 1.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Surface {
    /// The `id` of its image. Without one its faces are plain.
    image: Option<u32>,
    #[tsify(type = r#""opaque" | "cutout" | "translucent" | "additive""#)]
    transparency: &'static str,
    /// The side that is not drawn.
    #[tsify(type = r#""none" | "front" | "back""#)]
    cull: &'static str,
    /// What its texels are multiplied by.
    color: [f32; 4],
    /// What is then mixed over them, by its alpha. It has the flash of an entity that is hurt or burns.
    overlay: [f32; 4],
    /// It takes the mesh's texture coordinates to those shown: two columns, then the offset.
    uv_transform: [f32; 6],
    ignores_lighting: bool,
    ignores_depth: bool,
    writes_depth: bool,
}

/// Makes the draw lists of one renderer, and remembers which meshes and images that has.
#[wasm_bindgen]
pub struct DrawListBuilder {
    textures: TextureCache,
    meshes: Meshes,
    images: Images,
    warnings: Diagnostics,
}

#[wasm_bindgen]
impl DrawListBuilder {
    /// For the entities of a pack, whose textures it decodes as they are needed.
    #[wasm_bindgen(constructor)]
    pub fn new(pack: &Pack) -> Self {
        Self {
            textures: TextureCache::new(&pack.inner),
            meshes: Meshes::default(),
            images: Images::default(),
            warnings: Diagnostics::new(),
        }
    }

    /// The list for an instance's last update. The renderer must be shown every list, in order.
    pub fn build(&mut self, instance: &Instance) -> Result<Ts<DrawList>> {
        let instance = instance.inner();
        let frame = instance.frame();
        let mut warnings = Diagnostics::new();
        let models =
            frame.drawables().map(|each| self.model(frame, &each, &mut warnings)).collect();
        for warning in warnings {
            if self.warnings.iter().all(|known| known.message() != warning.message()) {
                self.warnings.push(warning);
            }
        }
        let list = DrawList {
            scale: frame.scale().to_array(),
            position: frame.motion().map_or([0.0; 3], |motion| motion.position()),
            yaw: frame.body_yaw().unwrap_or(0.0),
            models,
            new_meshes: self.meshes.finish_list(),
            new_images: self.images.finish_list(),
        };
        Ok(list.into_ts()?)
    }

    /// The warnings so far about textures and meshes that cannot be used.
    pub fn warnings(&self) -> Result<Vec<Ts<Diagnostic>>> {
        diagnostic::list(&self.warnings)
    }
}

impl DrawListBuilder {
    fn model(
        &mut self,
        frame: Frame<'_>,
        drawable: &Drawable<'_>,
        warnings: &mut Diagnostics,
    ) -> Model {
        let (mesh, groups) = self.meshes.get(drawable, &mut self.textures, warnings);
        let surfaces = groups.iter().map(|group| self.surface(frame, drawable, group, warnings));
        let hidden = drawable.geometry().bone_ids().filter(|&bone| !drawable.is_visible(bone));
        Model {
            mesh,
            matrices: plain::matrices(drawable.matrices()),
            hidden: hidden.map(|bone| bone.index()).collect(),
            surfaces: surfaces.collect(),
        }
    }

    fn surface(
        &mut self,
        frame: Frame<'_>,
        drawable: &Drawable<'_>,
        &FaceGroup { slot, material, cull }: &FaceGroup,
        warnings: &mut Diagnostics,
    ) -> Surface {
        let recipe = self.textures.recipe(drawable, slot, material, warnings);
        let image = self.images.get(recipe, warnings);
        Surface {
            image: image.map(|image| image.id),
            transparency: match image.map_or(material.transparency(), |own| own.transparency) {
                Transparency::Opaque => "opaque",
                Transparency::Translucent => "translucent",
                Transparency::Additive => "additive",
                _ => "cutout",
            },
            cull: match cull {
                Cull::None => "none",
                Cull::Front => "front",
                Cull::Back => "back",
            },
            color: drawable.color(material).to_array(),
            overlay: drawable.overlay_with_damage(material, frame).to_array(),
            uv_transform: drawable.uv_transform(material).to_cols_array(),
            ignores_lighting: drawable.ignores_lighting(),
            ignores_depth: material.depth_func() == Some(DepthFunc::Always),
            writes_depth: material.writes_depth(),
        }
    }
}
