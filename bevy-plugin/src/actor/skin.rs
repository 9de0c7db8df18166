//! The geometries and textures that one creature has in place of its entity's.

use std::collections::BTreeMap;

#[cfg(feature = "mesh")]
use bevy_asset::Handle;
use bevy_ecs::prelude::*;
#[cfg(feature = "mesh")]
use bevy_image::Image;
use blockrig::{Diagnostic, Geometry};

use super::applied::Appearance;
use crate::Playback;
use crate::report::LogOnce;

/// Geometries and textures for one creature, each in place of the one that its entity's file gives a
/// short name such as `default`.
///
/// Clips find a geometry's bones by name, and all plays on when it changes. A name that the entity
/// or the pack lacks is logged once, and what showed before stays.
///
/// ```
/// use bevy_blockrig::prelude::*;
///
/// let slim = Skin::default().with_pack_geometry("default", "geometry.humanoid.customSlim");
/// ```
#[derive(Component, Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Skin {
    /// By short name, in lower case, as the textures are.
    geometries: BTreeMap<String, GeometrySource>,
    #[cfg(feature = "mesh")]
    pub(crate) textures: BTreeMap<String, TextureSource>,
}

#[derive(Clone, Debug)]
enum GeometrySource {
    Own(Geometry),
    Pack(Box<str>),
}

#[cfg(feature = "mesh")]
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TextureSource {
    Own(Handle<Image>),
    Pack(Box<str>),
}

impl Skin {
    /// The same, with a geometry of your own. Creatures that have clones of one share its meshes.
    pub fn with_geometry(mut self, name: &str, geometry: Geometry) -> Self {
        self.geometries.insert(name.to_ascii_lowercase(), GeometrySource::Own(geometry));
        self
    }

    /// The same, with a geometry of the creature's pack, by its identifier.
    pub fn with_pack_geometry(mut self, name: &str, identifier: &str) -> Self {
        self.geometries.insert(name.to_ascii_lowercase(), GeometrySource::Pack(identifier.into()));
        self
    }

    /// The same, with an image of your own, from when that has loaded. It must be 8-bit RGBA, and stay
    /// in the main world. It is baked by each bone's material, as a pack's texture is.
    #[cfg(feature = "mesh")]
    pub fn with_texture(mut self, name: &str, image: Handle<Image>) -> Self {
        self.textures.insert(name.to_ascii_lowercase(), TextureSource::Own(image));
        self
    }

    /// The same, with a texture of the creature's pack, by a path such as `textures/entity/alex`.
    #[cfg(feature = "mesh")]
    pub fn with_pack_texture(mut self, name: &str, path: &str) -> Self {
        self.textures.insert(name.to_ascii_lowercase(), TextureSource::Pack(path.into()));
        self
    }
}

impl GeometrySource {
    fn show_as(&self, name: &str, playback: &mut Playback) -> Result<(), Diagnostic> {
        let geometry = match self {
            Self::Own(geometry) => geometry.clone(),
            Self::Pack(identifier) => playback.pack().geometry(identifier)?,
        };
        playback.set_skin(name, &geometry)
    }
}

impl PartialEq for GeometrySource {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            // The clones of a geometry share their bones.
            (Self::Own(own), Self::Own(other)) => std::ptr::eq(own.bones(), other.bones()),
            (Self::Pack(own), Self::Pack(other)) => own == other,
            _ => false,
        }
    }
}

impl Appearance for Skin {
    fn apply(&self, before: &Self, playback: &mut Playback, errors: &LogOnce) {
        for name in before.geometries.keys().filter(|name| !self.geometries.contains_key(*name)) {
            // A name that cannot be cleared was never set, so there is nothing to report.
            _ = playback.clear_skin(name);
        }
        for (name, geometry) in &self.geometries {
            errors.check(geometry.show_as(name, playback));
        }
        #[cfg(feature = "mesh")]
        playback.skin_textures.retain(|name| self.textures.contains_key(name));
    }
}
