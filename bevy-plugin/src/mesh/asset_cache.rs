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
use blockrig::{Diagnostics, Draw, Pack, Texture, Transparency};
use wgpu_types::{Extent3d, TextureDimension, TextureFormat};

use super::shapes::{self, MAX_JOINTS, Shape};
use crate::{Playback, report};

#[derive(SystemParam)]
pub(super) struct Wardrobe<'w, 's> {
    shelves: Local<'s, Vec<Shelf>>,
    identity: Local<'s, Option<Handle<SkinnedMeshInverseBindposes>>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    bind_poses: ResMut<'w, Assets<SkinnedMeshInverseBindposes>>,
}

/// What has been made from one version of a pack.
#[derive(Default)]
pub(super) struct Shelf {
    pack: Weak<Pack>,
    shapes: HashMap<ShapesKey, Arc<[Shape]>>,
    /// By the paths of the layers.
    images: HashMap<(Vec<String>, Transparency), Option<Handle<Image>>>,
}

/// The entity, the position of its geometry, and each bone's transparency.
type ShapesKey = (String, usize, Vec<Transparency>);

impl Wardrobe<'_, '_> {
    pub fn forget_unused_packs(&mut self) {
        self.shelves.retain(|shelf| shelf.pack.strong_count() > 0);
    }

    pub fn shapes(&mut self, playback: &Playback, draw: Draw<'_>) -> Arc<[Shape]> {
        let transparencies = draw.geometry().bone_ids().map(|bone| draw.transparency(bone));
        let key =
            (playback.rig().identifier().into(), draw.geometry_index(), transparencies.collect());
        let build = |(.., transparencies): &ShapesKey| {
            shapes::build(draw.geometry(), transparencies, &mut self.meshes).into()
        };
        shelf(&mut self.shelves, playback).shapes.entry(key).or_insert_with_key(build).clone()
    }

    pub fn image(
        &mut self,
        playback: &Playback,
        draw: Draw<'_>,
        shape: &Shape,
    ) -> Option<Handle<Image>> {
        let layers = || draw.textures_in(shape.texture_slot);
        let key = (layers().map(Into::into).collect(), shape.transparency);
        let decode = || {
            let mut warnings = Diagnostics::new();
            let texture = playback.pack().decode_texture(layers(), &mut warnings);
            warnings.iter().for_each(report::log);
            Some(self.images.add(image(&texture?, shape.transparency)))
        };
        shelf(&mut self.shelves, playback).images.entry(key).or_insert_with(decode).clone()
    }

    /// Vertices are relative to their joints already, so all meshes share one list of identities.
    pub fn bind_poses(&mut self) -> Handle<SkinnedMeshInverseBindposes> {
        let add = || self.bind_poses.add(vec![Mat4::IDENTITY; MAX_JOINTS]);
        self.identity.get_or_insert_with(add).clone()
    }
}

fn shelf<'a>(shelves: &'a mut Vec<Shelf>, playback: &Playback) -> &'a mut Shelf {
    let pack = Arc::downgrade(&playback.pack().0);
    match shelves.iter().position(|shelf| shelf.pack.ptr_eq(&pack)) {
        Some(position) => &mut shelves[position],
        None => shelves.push_mut(Shelf { pack, ..Shelf::default() }),
    }
}

/// With sharp pixels, and repeating, since `uv_anim` scrolls without end.
fn image(texture: &Texture, transparency: Transparency) -> Image {
    let pixel = |&[red, green, blue, alpha]: &[u8; 4]| match transparency {
        Transparency::Cutout => [red, green, blue, transparency.opacity([red, green, blue, alpha])],
        _ => [red, green, blue, alpha],
    };
    let mut image = Image::new(
        Extent3d { width: texture.width(), height: texture.height(), depth_or_array_layers: 1 },
        TextureDimension::D2,
        texture.pixels().iter().flat_map(pixel).collect(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    );
    image.sampler = ImageSampler::Descriptor(ImageSamplerDescriptor {
        address_mode_u: ImageAddressMode::Repeat,
        address_mode_v: ImageAddressMode::Repeat,
        ..ImageSamplerDescriptor::nearest()
    });
    image
}
