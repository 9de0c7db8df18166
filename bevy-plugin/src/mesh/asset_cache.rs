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

use super::submeshes::{self, MAX_JOINTS, Submesh};
use crate::{Playback, report};

#[derive(SystemParam)]
pub(super) struct AssetCache<'w, 's> {
    packs: Local<'s, Vec<PackAssets>>,
    identity: Local<'s, Option<Handle<SkinnedMeshInverseBindposes>>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    bind_poses: ResMut<'w, Assets<SkinnedMeshInverseBindposes>>,
}

/// The meshes and images made from one version of a pack.
#[derive(Default)]
pub(super) struct PackAssets {
    pack: Weak<Pack>,
    submeshes: HashMap<SubmeshesKey, Arc<[Submesh]>>,
    /// The images, by the paths of their layers.
    images: HashMap<(Vec<String>, Transparency), Option<Handle<Image>>>,
}

/// The entity, the position of its geometry, and each bone's transparency.
type SubmeshesKey = (String, usize, Vec<Transparency>);

impl AssetCache<'_, '_> {
    pub fn forget_unused_packs(&mut self) {
        self.packs.retain(|assets| assets.pack.strong_count() > 0);
    }

    pub fn submeshes(&mut self, playback: &Playback, draw: Draw<'_>) -> Arc<[Submesh]> {
        let transparencies = draw.geometry().bone_ids().map(|bone| draw.transparency(bone));
        let key =
            (playback.rig().identifier().into(), draw.geometry_index(), transparencies.collect());
        let build = |(.., transparencies): &SubmeshesKey| {
            submeshes::build(draw.geometry(), transparencies, &mut self.meshes).into()
        };
        assets_of(&mut self.packs, playback).submeshes.entry(key).or_insert_with_key(build).clone()
    }

    pub fn image(
        &mut self,
        playback: &Playback,
        draw: Draw<'_>,
        submesh: &Submesh,
    ) -> Option<Handle<Image>> {
        let layers = || draw.textures_in(submesh.texture_slot);
        let key = (layers().map(Into::into).collect(), submesh.transparency);
        let decode = || {
            let mut warnings = Diagnostics::new();
            let texture = playback.pack().decode_texture(layers(), &mut warnings);
            warnings.iter().for_each(report::log);
            Some(self.images.add(image(&texture?, submesh.transparency)))
        };
        assets_of(&mut self.packs, playback).images.entry(key).or_insert_with(decode).clone()
    }

    /// Vertices are relative to their joints already, so all meshes share one list of identities.
    pub fn bind_poses(&mut self) -> Handle<SkinnedMeshInverseBindposes> {
        let add = || self.bind_poses.add(vec![Mat4::IDENTITY; MAX_JOINTS]);
        self.identity.get_or_insert_with(add).clone()
    }
}

fn assets_of<'a>(packs: &'a mut Vec<PackAssets>, playback: &Playback) -> &'a mut PackAssets {
    let pack = Arc::downgrade(&playback.pack().0);
    match packs.iter().position(|assets| assets.pack.ptr_eq(&pack)) {
        Some(position) => &mut packs[position],
        None => packs.push_mut(PackAssets { pack, ..PackAssets::default() }),
    }
}

/// Makes an image with nearest filtering. It repeats, since `uv_anim` scrolls without end.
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
