//! Joints that reverse the winding of faces.

use blockrig::glam::Affine3A;

/// Which of a mesh's joints mirror it, as a mirrored mount or a negative scale does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mirroring {
    /// None does.
    None,
    /// All do, so cull the other winding.
    All,
    /// Only some do, so cull nothing.
    Mixed,
}

impl Mirroring {
    pub(super) fn of(matrices: &[Affine3A]) -> Self {
        let volumes = || matrices.iter().map(|matrix| matrix.matrix3.determinant());
        if !volumes().any(|volume| volume < 0.0) {
            Self::None
        } else if volumes().any(|volume| volume > 0.0) {
            Self::Mixed
        } else {
            Self::All
        }
    }
}
