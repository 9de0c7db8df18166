//! Where an attachment sits on its bearer.

use bedrock_anim::Skeleton;
use bedrock_anim::codes::UNKNOWN_NAME;
use bedrock_anim::geometry::Geometry;
use bedrock_anim::glam::{Affine3, Vec3};
use bedrock_json::{Diagnostic, Diagnostics, quoted};

use super::codes;

/// Where an attachment is worn. The `offset`, `rotation` and `scale` of its definition apply on top.
/// [`Attachment::mounts`](super::Attachment::mounts) gives those that the definition asks for.
#[derive(Clone, Debug)]
#[must_use]
pub struct Mount {
    anchor: Box<str>,
    transform: Affine3,
    is_mirrored: bool,
    /// Whether a bearer that lacks the anchor skips the mount. Otherwise that is an error.
    is_optional: bool,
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
        let transform = Affine3::IDENTITY;
        Self { anchor: bone.into(), transform, is_mirrored: false, is_optional: false }
    }

    /// One that a file asks for, which knows nothing of the bearer's bones.
    pub(super) fn optional(bone: &str) -> Self {
        Self { is_optional: true, ..Self::on(bone) }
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

    /// Whether the model is mirrored here. A project is mirrored everywhere else instead, so take
    /// the winding of faces from the determinants of the matrices.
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

    /// Its anchor in each of the bearer's geometries. If none of them has it, the mount of a file
    /// is skipped with a warning, and one of the host's fails.
    pub(super) fn find_anchors<'g>(
        &self,
        geometries: impl Iterator<Item = &'g Geometry> + Clone,
        warnings: &mut Diagnostics,
    ) -> Result<Vec<Option<Anchor>>, Diagnostic> {
        let anchors: Vec<_> = geometries.clone().map(|own| self.find_anchor(own)).collect();
        if anchors.iter().all(Option::is_none) {
            let bones = geometries.flat_map(Geometry::bones).map(|bone| bone.name());
            if !self.is_optional {
                return Err(Diagnostic::not_found(UNKNOWN_NAME, "bone", &self.anchor, bones));
            }
            let message = format!("the bearer has no bone {} to mount on", quoted(&self.anchor));
            let skipped = Diagnostic::new(codes::SKIPPED_MOUNT, message);
            warnings.push(skipped.with_suggestions(&self.anchor, bones));
        }
        Ok(anchors)
    }

    pub(super) fn transform(&self) -> Affine3 {
        self.transform
    }
}

impl Anchor {
    /// Where it is, given the bearer's model matrices.
    pub fn matrix(self, bearer: &Skeleton, matrices: &[Affine3]) -> Affine3 {
        match self {
            Self::Bone(index) => matrices[index],
            Self::Locator(index) => {
                bearer.locator_matrix(&bearer.geometry().locators()[index], matrices)
            }
        }
    }
}
