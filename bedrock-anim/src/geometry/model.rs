//! A geometry that is ready to be posed.

use std::sync::{Arc, OnceLock};

use bedrock_json::{NameMap, Place};
use glam::{Vec2, Vec3};
use molang::EngineVersion;

use super::bone::{Bone, BoneId, Locator};

/// The texture width and height of a file that gives none.
const DEFAULT_TEXTURE_SIZE: f32 = 64.0;

/// The `format_version` of the files that lost their `bind_pose_rotation` in conversion.
const LOSSY_VERSION: EngineVersion = EngineVersion::new(1, 21, 0);

/// A model with its inheritance applied and its bones in order. It never changes, and clones
/// share it. Names of bones and locators ignore ASCII case.
#[derive(Clone, Debug)]
pub struct Geometry(pub(super) Arc<Model>);

#[derive(Clone, Debug)]
pub(super) struct Model {
    pub header: Header,
    pub bones: Vec<Bone>,
    /// The id of each bone, in order. Poses share this list, to know which ids are theirs.
    pub bone_ids: Arc<[BoneId]>,
    pub bones_by_name: NameMap<BoneId>,
    pub locators: Vec<Locator>,
    pub locator_indices: NameMap<usize>,
    /// Found when something first asks for its hit boxes.
    pub radii: OnceLock<Radii>,
}

/// A geometry's description: everything but its bones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Header {
    pub identifier: String,
    pub place: Option<Place>,
    pub format_version: Option<EngineVersion>,
    pub texture_width: Option<f32>,
    pub texture_height: Option<f32>,
    pub bounds_width: Option<f32>,
    pub bounds_height: Option<f32>,
    pub bounds_offset: Option<Vec3>,
}

impl Header {
    pub fn texture_size(&self) -> Vec2 {
        [self.texture_width, self.texture_height]
            .map(|side| side.unwrap_or(DEFAULT_TEXTURE_SIZE))
            .into()
    }
}

/// How far a geometry's boxes reach, in model units.
#[derive(Clone, Debug)]
pub(crate) struct Radii {
    /// For each bone that shows boxes: its position, and how far they reach from its pivot.
    pub bones: Box<[(usize, f64)]>,
    /// How far from the origin any box can get while the bones only turn.
    pub turning: f64,
}

impl Geometry {
    /// The identifier, such as `geometry.crab`, without that of its base.
    pub fn identifier(&self) -> &str {
        &self.0.header.identifier
    }

    /// Whether `other` is this geometry or a clone of it.
    #[doc(hidden)]
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// What tells this geometry, and its clones, from all others that exist now.
    pub(crate) fn address(&self) -> usize {
        Arc::as_ptr(&self.0) as usize
    }

    /// Where its identifier is written, if it comes from a file.
    pub fn place(&self) -> Option<&Place> {
        self.0.header.place.as_ref()
    }

    /// The width and height in which UVs count, whatever the size of the image.
    pub fn texture_size(&self) -> Vec2 {
        self.0.header.texture_size()
    }

    /// The box outside which the model need not be drawn, if the file gives its width and height.
    pub fn visible_bounds(&self) -> Option<VisibleBounds> {
        let Header { bounds_width, bounds_height, bounds_offset, .. } = self.0.header;
        let size = Vec3::new(bounds_width?, bounds_height?, bounds_width?);
        Some(VisibleBounds { center: bounds_offset.unwrap_or_default(), size })
    }

    /// The bones. Parents come before their children; otherwise the order is the file's.
    pub fn bones(&self) -> &[Bone] {
        &self.0.bones
    }

    /// The id of each bone, in order.
    pub fn bone_ids(&self) -> impl ExactSizeIterator<Item = BoneId> + Clone + use<> {
        let ids = Arc::clone(&self.0.bone_ids);
        (0..ids.len()).map(move |index| ids[index])
    }

    /// The id of the bone at a position.
    #[inline]
    pub fn bone_id_at(&self, index: usize) -> Option<BoneId> {
        self.0.bone_ids.get(index).copied()
    }

    #[inline]
    pub(crate) fn radii(&self) -> &OnceLock<Radii> {
        &self.0.radii
    }

    pub(crate) fn shared_bone_ids(&self) -> &Arc<[BoneId]> {
        &self.0.bone_ids
    }

    /// Whether an id is that of one of its bones. Only then is [`BoneId::index`] a position in its
    /// bones and matrices.
    #[inline]
    pub fn has_bone(&self, bone: BoneId) -> bool {
        bone.is_among(&self.0.bone_ids)
    }

    /// The id of the bone with a name.
    pub fn bone_id(&self, name: &str) -> Option<BoneId> {
        self.0.bones_by_name.get(name).copied()
    }

    /// The bone with a name.
    pub fn bone(&self, name: &str) -> Option<&Bone> {
        self.bones().get(self.bone_id(name)?.index())
    }

    /// The locators of all bones.
    pub fn locators(&self) -> &[Locator] {
        &self.0.locators
    }

    /// The position in [`locators`](Self::locators) of the one with a name.
    #[doc(hidden)]
    pub fn locator_index(&self, name: &str) -> Option<usize> {
        self.0.locator_indices.get(name).copied()
    }

    /// The locator with a name.
    pub fn locator(&self, name: &str) -> Option<&Locator> {
        self.locators().get(self.locator_index(name)?)
    }

    /// Gives the named bones back the `bind_pose_rotation` that Mojang dropped when converting
    /// some models to `format_version` 1.21.0.
    ///
    /// A geometry of another version stays as it is. So does a bone that is rotated already, or
    /// has a rotated cube, since its author has corrected it.
    #[must_use]
    #[doc(hidden)]
    pub fn with_lost_bind_poses(&self, poses: &[(&str, Vec3)]) -> Geometry {
        let mut restored = self.clone();
        if self.0.header.format_version != Some(LOSSY_VERSION) {
            return restored;
        }
        for &(name, rotation) in poses {
            if let Some(id) = self.bone_id(name)
                && !self.bones()[id.index()].is_rotated()
            {
                Arc::make_mut(&mut restored.0).bones[id.index()].bind_pose_rotation = rotation;
            }
        }
        restored
    }
}

/// A box round an entity, in blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct VisibleBounds {
    /// Its centre, from the entity's position.
    pub center: Vec3,
    /// Its extent.
    pub size: Vec3,
}
