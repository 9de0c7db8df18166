//! Where an attachment sits on its bearer.

use bedrock_anim::Skeleton;
use bedrock_anim::codes::UNKNOWN_NAME;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::{Affine3, Vec3};
use bedrock_json::Diagnostic;

/// Where an attachment is worn.
#[derive(Clone, Debug)]
#[must_use]
pub struct Mount {
    anchor: Box<str>,
    transform: Affine3,
    is_mirrored: bool,
}

/// A mount's bone or locator in one geometry, by position.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    /// Among the geometry's bones.
    Bone(usize),
    /// Among its locators.
    Locator(usize),
}

impl Mount {
    /// With the attachment's origin at a bone's pivot, or else at the locator of that name.
    pub fn on(bone: &str) -> Self {
        Self { anchor: bone.into(), transform: Affine3::IDENTITY, is_mirrored: false }
    }

    /// The same, moved within the bone's frame, in scene space and model units.
    pub fn with_offset(self, offset: Vec3) -> Self {
        self.with_transform(Affine3::from_translation(offset))
    }

    /// The same, then moved, turned or scaled.
    pub fn with_transform(self, transform: Affine3) -> Self {
        Self { transform: self.transform * transform, ..self }
    }

    /// The same, with the model mirrored across its own X, as for a right ear made from the left.
    /// That covers its rest pose, cubes, locators and motion, but not the mount's own transform.
    pub fn mirrored(self) -> Self {
        Self { is_mirrored: true, ..self }
    }

    /// The name of its bone or locator.
    pub fn anchor(&self) -> &str {
        &self.anchor
    }

    /// Whether the model is mirrored here. Its matrices then reverse the winding of its faces.
    pub fn is_mirrored(&self) -> bool {
        self.is_mirrored
    }

    pub(super) fn is_finite(&self) -> bool {
        self.transform.is_finite()
    }

    /// Its anchor in one geometry.
    #[doc(hidden)]
    pub fn find_anchor(&self, geometry: &Geometry) -> Option<Anchor> {
        match geometry.bone_id(&self.anchor) {
            Some(bone) => Some(Anchor::Bone(bone.index())),
            None => geometry.locator_index(&self.anchor).map(Anchor::Locator),
        }
    }

    /// Its anchor in each of the bearer's geometries. It fails if none of them has it.
    #[doc(hidden)]
    pub fn find_anchors<'g>(
        &self,
        geometries: impl Iterator<Item = &'g Geometry> + Clone,
    ) -> Result<Vec<Option<Anchor>>, Diagnostic> {
        let anchors: Vec<_> = geometries.clone().map(|own| self.find_anchor(own)).collect();
        if anchors.iter().all(Option::is_none) {
            let bones = geometries.flat_map(Geometry::bones).map(|bone| bone.name());
            return Err(Diagnostic::not_found(UNKNOWN_NAME, "bone", &self.anchor, bones));
        }
        Ok(anchors)
    }

    /// Where the attachment's origin is, given the bearer's model matrices.
    #[doc(hidden)]
    pub fn origin(&self, anchor: Anchor, bearer: &Skeleton, matrices: &[Affine3]) -> Affine3 {
        let anchor = match anchor {
            Anchor::Bone(index) => matrices[index],
            Anchor::Locator(index) => {
                bearer.locator_matrix(&bearer.geometry().locators()[index], matrices)
            }
        };
        let mut origin = anchor * self.transform;
        if self.is_mirrored {
            origin.matrix3.x_axis = -origin.matrix3.x_axis;
        }
        origin
    }
}
