//! A geometry that one entity shows in place of one of its rig's.

use std::sync::Arc;

use bedrock_anim::geometry::Geometry;

use super::poses::Posed;
use crate::rig::{LinkedSkin, SkeletonId};

#[derive(Clone, Debug)]
pub(crate) struct Skin {
    pub linked: Arc<LinkedSkin>,
    pub posed: Posed,
    /// Whether the last update chose it, and whether that wrote its matrices.
    pub is_chosen: bool,
    pub is_posed: bool,
}

/// The skin of the geometry with a resource id, with its position.
#[inline]
pub(crate) fn skin_for(skins: &[Skin], resource: f32) -> Option<(usize, &Skin)> {
    skins.iter().enumerate().find(|(_, skin)| skin.linked.resource == resource)
}

/// The skin that stands in for the default geometry, with its position.
pub(crate) fn default_skin(skins: &[Skin]) -> Option<(usize, &Skin)> {
    skins.iter().enumerate().find(|(_, skin)| skin.linked.replaces == SkeletonId::FIRST)
}

/// Its geometry, which queries read while no other is being posed.
pub(crate) fn default_geometry(skins: &[Skin]) -> Option<&Geometry> {
    default_skin(skins).map(|(_, skin)| skin.linked.skeleton.geometry())
}
