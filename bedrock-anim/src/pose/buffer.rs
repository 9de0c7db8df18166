//! Matrices for every frame, with no allocation.

use bedrock_json::{Diagnostic, quoted};
use glam::Affine3;

use super::matrices::local;
use super::planes::Pose;
use super::scratch::Scratch;
use super::skeleton::Skeleton;
use crate::codes;

/// Computes the matrices of poses into memory that it keeps. It serves any skeleton, and allocates
/// only for one with more bones than any before.
///
/// ```
/// use bedrock_anim::glam::vec3;
/// use bedrock_anim::{Channel, Geometry, MatrixBuffer, Pose, Skeleton};
///
/// let geometry = Geometry::from_bone_names(["lid"])?;
/// let (skeleton, lid) = (Skeleton::new(&geometry), geometry.bone_id("lid").unwrap());
/// let mut pose = Pose::new(&skeleton);
/// let mut buffer = MatrixBuffer::new();
/// for height in [1.0, 2.0] {
///     pose.set(lid, Channel::Position, vec3(0.0, height, 0.0))?;
///     let matrices = buffer.model_matrices(&skeleton, &pose)?;
///     assert_eq!(matrices[lid.index()].translation.y, height);
/// }
/// # Ok::<(), bedrock_anim::Diagnostic>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MatrixBuffer {
    matrices: Vec<Affine3>,
    scratch: Scratch,
}

impl MatrixBuffer {
    /// An empty buffer.
    pub fn new() -> Self {
        Self::default()
    }

    /// Each bone's matrix in the model's space.
    ///
    /// # Errors
    /// If the pose does not [fit](Pose::fits) the skeleton.
    pub fn model_matrices(
        &mut self,
        skeleton: &Skeleton,
        pose: &Pose,
    ) -> Result<&[Affine3], Diagnostic> {
        self.prepare(skeleton, pose)?;
        skeleton.write_model_matrices(pose, &mut self.scratch, &mut self.matrices);
        Ok(&self.matrices)
    }

    /// Each bone's matrix in its parent's space, for an engine that has a hierarchy of its own.
    ///
    /// # Errors
    /// If the pose does not [fit](Pose::fits) the skeleton.
    pub fn local_matrices(
        &mut self,
        skeleton: &Skeleton,
        pose: &Pose,
    ) -> Result<&[Affine3], Diagnostic> {
        self.prepare(skeleton, pose)?;
        local(skeleton, pose, &mut self.scratch, &mut self.matrices);
        Ok(&self.matrices)
    }

    fn prepare(&mut self, skeleton: &Skeleton, pose: &Pose) -> Result<(), Diagnostic> {
        if !pose.fits(skeleton) {
            let geometry = quoted(skeleton.geometry().identifier());
            let message = format!("the pose is of other bones than those of geometry {geometry}");
            return Err(Diagnostic::new(codes::WRONG_GEOMETRY, message));
        }
        self.matrices.resize(skeleton.bone_count(), Affine3::IDENTITY);
        Ok(())
    }
}
