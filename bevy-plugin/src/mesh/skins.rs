//! Finds the textures that each creature's [`Skin`] names.

use std::collections::HashMap;

use bevy_asset::{AssetEvent, AssetId};
use bevy_ecs::prelude::*;
use bevy_image::Image;
use blockrig::anim::codes::UNKNOWN_NAME;
use blockrig::codes::UNUSABLE_TEXTURE;
use blockrig::{Diagnostic, Rig, Texture};
use wgpu_types::TextureFormat;

use super::asset_cache::AssetCache;
use crate::actor::TextureSource;
use crate::report::LogOnce;
use crate::{Playback, Skin};

/// The textures made from images, kept while those last so that creatures share what is baked.
type Converted = HashMap<AssetId<Image>, Result<Texture, Diagnostic>>;

pub(super) fn resolve(
    errors: Local<LogOnce>,
    mut converted: Local<Converted>,
    mut events: MessageReader<AssetEvent<Image>>,
    mut cache: AssetCache,
    mut creatures: Query<(Ref<Skin>, &mut Playback)>,
) {
    let have_images_changed = !events.is_empty();
    for event in events.read() {
        if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = event {
            converted.remove(id);
        }
    }
    for (skin, mut playback) in &mut creatures {
        if !(have_images_changed || skin.is_changed() || playback.is_new()) {
            continue;
        }
        let rig = playback.rig().clone();
        for (name, source) in &skin.textures {
            let texture = match source {
                TextureSource::Pack(path) => cache.texture(&playback, path).map(Ok),
                TextureSource::Own(handle) => cache.image(handle).map(|image| {
                    converted.entry(handle.id()).or_insert_with(|| texture_of(image)).clone()
                }),
            };
            errors.check(path_of(&rig, name).and_then(|path| {
                if let Some(texture) = texture {
                    playback.skin_textures.set(name, path, texture?);
                }
                Ok(())
            }));
        }
    }
}

/// The path of the texture that an entity gives a short name.
fn path_of<'a>(rig: &'a Rig, name: &str) -> Result<&'a str, Diagnostic> {
    let textures = rig.entity().textures();
    let found = textures.clone().find(|(own, _)| own.eq_ignore_ascii_case(name));
    found.map(|(_, path)| path).ok_or_else(|| {
        Diagnostic::not_found(UNKNOWN_NAME, "texture", name, textures.map(|(own, _)| own))
            .with_definition(rig.identifier())
    })
}

fn texture_of(image: &Image) -> Result<Texture, Diagnostic> {
    let refuse = |cause| Diagnostic::new(UNUSABLE_TEXTURE, format!("the image of a skin {cause}"));
    let format = image.texture_descriptor.format;
    if format.remove_srgb_suffix() != TextureFormat::Rgba8Unorm {
        return Err(refuse(format!("must be 8-bit RGBA, but is {format:?}")));
    }
    let (texels, _) = image.data.as_deref().unwrap_or_default().as_chunks();
    // Mipmaps and further layers follow the first picture.
    let count = (image.width() as usize).saturating_mul(image.height() as usize);
    let texels =
        texels.get(..count).ok_or_else(|| refuse("has no data in the main world".into()))?;
    Texture::new("skin", image.width(), texels.to_vec())
}
