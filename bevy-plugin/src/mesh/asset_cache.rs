//! The meshes and images that creatures share, each made when it is first drawn.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use bevy_asset::{Assets, Handle, RenderAssetUsages};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_image::{Image, ImageAddressMode, ImageSampler, ImageSamplerDescriptor};
use bevy_mesh::Mesh;
use bevy_mesh::skinning::SkinnedMeshInverseBindposes;
use blockrig::glam::Mat4;
use blockrig::material::Recipe;
use blockrig::{
    Diagnostics, Drawable, Geometry, Material, Pack, Texture, TextureCache, Transparency,
};
use wgpu_types::{Extent3d, TextureDimension, TextureFormat};

use super::submeshes::{self, MAX_JOINTS, Submesh};
use crate::{Playback, report};

/// Past this many, the meshes that no creature shows are let go.
const MAX_KEPT_MESHES: usize = 1024;
/// Past this many baked texels, the images that no creature shows are let go.
const MAX_KEPT_TEXELS: usize = 1 << 25;

#[derive(SystemParam)]
pub(super) struct AssetCache<'w> {
    shared: ResMut<'w, SharedAssets>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    bind_poses: ResMut<'w, Assets<SkinnedMeshInverseBindposes>>,
}

#[derive(Resource, Default)]
pub(super) struct SharedAssets {
    packs: Vec<PackAssets>,
    identity: Option<Handle<SkinnedMeshInverseBindposes>>,
}

/// The meshes and images made from one version of a pack.
struct PackAssets {
    pack: Weak<Pack>,
    textures: TextureCache,
    submeshes: HashMap<SubmeshesKey, Arc<Submeshes>>,
    images: HashMap<Recipe, Images>,
    texels: usize,
    /// What is made for skins is kept only while it shows, since each player may bring another.
    skin_submeshes: HashMap<SubmeshesKey, Arc<Submeshes>>,
    skin_images: HashMap<Recipe, Images>,
}

#[derive(PartialEq, Eq, Hash)]
struct SubmeshesKey {
    /// The address of its bones, which the clones of a geometry share.
    geometry: usize,
    /// The paths of the pictures that shape its texture meshes.
    shapes: Vec<String>,
    /// That of each bone, in the first slot. Only a project has more, and its materials are fixed.
    materials: Vec<Material>,
}

pub(super) struct Submeshes {
    /// While this is held, no other geometry can have its address.
    pub geometry: Geometry,
    pub all: Vec<Submesh>,
}

/// What a recipe gives.
#[derive(Clone, Default)]
pub(super) struct Images {
    pub color: Option<Handle<Image>>,
    pub glow: Option<Handle<Image>>,
    /// `None` if there is no texture.
    pub transparency: Option<Transparency>,
}

impl Images {
    fn bake(recipe: &Recipe, images: &mut Assets<Image>) -> Self {
        let Some(baked) = recipe.bake() else { return Self::default() };
        let mut add = |texture| images.add(image(texture, recipe.material()));
        let transparency = Some(baked.transparency());
        match (baked.transparency(), baked.glow()) {
            // Bevy multiplies what it adds by its alpha, which in the glow is whole.
            (Transparency::Additive, Some(light)) => {
                Self { color: Some(add(light)), glow: None, transparency }
            }
            (_, glow) => {
                Self { color: Some(add(baked.color())), glow: glow.map(add), transparency }
            }
        }
    }

    /// Whether anything but the cache holds them.
    fn is_shown(&self) -> bool {
        matches!(&self.color, Some(Handle::Strong(handle)) if Arc::strong_count(handle) > 1)
    }
}

impl AssetCache<'_> {
    /// Lets go of the packs that are gone, and of the skins that no creature shows.
    pub fn forget_unused(&mut self) {
        self.shared.packs.retain(|assets| assets.pack.strong_count() > 0);
        for assets in &mut self.shared.packs {
            assets.skin_submeshes.retain(|_, known| Arc::strong_count(known) > 1);
            assets.skin_images.retain(|_, known| known.is_shown());
        }
    }

    pub fn image(&self, handle: &Handle<Image>) -> Option<&Image> {
        self.images.get(handle)
    }

    pub fn texture(&mut self, playback: &Playback, path: &str) -> Option<Texture> {
        logging(|warnings| self.shared.of(playback).textures.texture(path, warnings))
    }

    pub fn submeshes(&mut self, playback: &Playback, drawable: &Drawable<'_>) -> Arc<Submeshes> {
        let geometry = drawable.geometry();
        let key = SubmeshesKey {
            geometry: geometry.bones().as_ptr() as usize,
            shapes: drawable.shapes().map(Into::into).collect(),
            materials: geometry.bone_ids().map(|bone| drawable.material_in(0, bone)).collect(),
        };
        let PackAssets { textures, submeshes, skin_submeshes, .. } = self.shared.of(playback);
        if submeshes.len() > MAX_KEPT_MESHES && !submeshes.contains_key(&key) {
            submeshes.retain(|_, known| Arc::strong_count(known) > 1);
        }
        let build = || {
            let faces = logging(|warnings| textures.mesh(drawable, warnings));
            let all = submeshes::build(&faces, drawable, &mut self.meshes);
            Arc::new(Submeshes { geometry: geometry.clone(), all })
        };
        let is_skin = drawable.draw().is_some_and(|draw| draw.is_skin());
        let known = if is_skin { skin_submeshes } else { submeshes };
        known.entry(key).or_insert_with(build).clone()
    }

    pub fn recipe(
        &mut self,
        playback: &Playback,
        drawable: &Drawable<'_>,
        slot: usize,
        material: Material,
    ) -> Recipe {
        let textures = &mut self.shared.of(playback).textures;
        let replace = |path: &str| playback.skin_textures.replacement(drawable, path);
        logging(|warnings| textures.recipe_with(drawable, slot, material, replace, warnings))
    }

    pub fn images(
        &mut self,
        playback: &Playback,
        drawable: &Drawable<'_>,
        recipe: &Recipe,
    ) -> Images {
        let assets = self.shared.of(playback);
        let mut bake = || Images::bake(recipe, &mut self.images);
        if playback.skin_textures.revision_for(drawable).is_some() {
            return assets.skin_images.entry(recipe.clone()).or_insert_with(bake).clone();
        }
        if let Some(known) = assets.images.get(recipe) {
            return known.clone();
        }
        if assets.texels > MAX_KEPT_TEXELS {
            // Surfaces hold the images that they show.
            assets.images.clear();
            assets.texels = 0;
        }
        // Even the smallest image takes a texture of its own.
        assets.texels += recipe.cost().max(MAX_KEPT_TEXELS / 4096);
        let images = bake();
        assets.images.insert(recipe.clone(), images.clone());
        images
    }

    /// Vertices are relative to their joints already, so all meshes share one list of identities.
    pub fn bind_poses(&mut self) -> Handle<SkinnedMeshInverseBindposes> {
        let add = || self.bind_poses.add(vec![Mat4::IDENTITY; MAX_JOINTS]);
        self.shared.identity.get_or_insert_with(add).clone()
    }
}

impl SharedAssets {
    fn of(&mut self, playback: &Playback) -> &mut PackAssets {
        let pack = Arc::downgrade(&playback.pack().0);
        match self.packs.iter().position(|assets| assets.pack.ptr_eq(&pack)) {
            Some(position) => &mut self.packs[position],
            None => self.packs.push_mut(PackAssets {
                pack,
                textures: TextureCache::new(playback.pack()),
                submeshes: HashMap::new(),
                images: HashMap::new(),
                texels: 0,
                skin_submeshes: HashMap::new(),
                skin_images: HashMap::new(),
            }),
        }
    }
}

fn logging<T>(work: impl FnOnce(&mut Diagnostics) -> T) -> T {
    let mut warnings = Diagnostics::new();
    let result = work(&mut warnings);
    warnings.iter().for_each(report::log);
    result
}

/// Makes an image with nearest filtering.
fn image(texture: &Texture, material: Material) -> Image {
    let address_mode =
        if material.repeats() { ImageAddressMode::Repeat } else { ImageAddressMode::ClampToEdge };
    let mut image = Image::new(
        Extent3d { width: texture.width(), height: texture.height(), depth_or_array_layers: 1 },
        TextureDimension::D2,
        texture.pixels().as_flattened().to_vec(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: address_mode,
        address_mode_v: address_mode,
        ..ImageSamplerDescriptor::nearest()
    });
    image
}
