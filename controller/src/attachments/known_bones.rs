//! The bones that an attachment has in any life stage.

use bedrock_anim::Geometry;
use bedrock_anim::codes::MISSING_BONE;
use bedrock_json::{Diagnostic, Place, quoted};
use rustc_hash::FxHashSet;

use super::hint;

/// The most bones that a hint looks through.
const MAX_SUGGESTED: usize = 1024;

pub(super) struct KnownBones<'a> {
    /// Each once.
    geometries: Vec<&'a Geometry>,
    /// Each once, for hints.
    names: Vec<&'a str>,
}

impl<'a> KnownBones<'a> {
    pub fn new(all: impl Iterator<Item = &'a Geometry>) -> Self {
        let mut geometries = Vec::<&Geometry>::new();
        for geometry in all {
            if !geometries.iter().any(|known| known.is_same(geometry)) {
                geometries.push(geometry);
            }
        }
        let mut seen = FxHashSet::default();
        let names = geometries.iter().flat_map(|own| own.bones()).map(|bone| bone.name());
        let names = names.filter(|&name| seen.insert(name)).take(MAX_SUGGESTED).collect();
        Self { geometries, names }
    }

    /// With no geometry it is false, since the cause of that is reported already.
    pub fn lack(&self, bone: &str) -> bool {
        !self.geometries.is_empty() && self.geometries.iter().all(|own| own.bone_id(bone).is_none())
    }

    /// The warning that `mover` moves a bone which they lack.
    pub fn warning(&self, mover: &str, bone: &str, place: &Place) -> Diagnostic {
        let message = format!("{mover} animates bone {}, which no geometry has", quoted(bone));
        let known = self.names.iter().copied();
        hint::listing(place.diagnostic(MISSING_BONE, message), bone, "bones", known)
    }
}
