//! Puts the bones of something held or worn on those of its holder.

use bedrock_json::{Diagnostic, quoted};
use glam::{Affine3, Mat3, Vec3};
use molang::internal::finite;

use super::layout::column_at;
use super::planes::Pose;
use super::skeleton::Skeleton;
use crate::channel::Channel;
use crate::codes;
use crate::geometry::{Bone, BoneId, Geometry};
use crate::space::{MIRROR, made_finite, rotation_matrix};

/// Where a bound bone's pivot counts from: the origin of the game's models.
const MODEL_ORIGIN: Vec3 = Vec3::new(0.0, 24.0, 0.0);

/// Which bone of a holder each bone of an attachable follows. The first row that applies counts.
///
/// | The bone | Follows |
/// |---|---|
/// | Is [bound](Self::bind) | That bone. Its pivot counts from (0, 24, 0), or from its parent's pivot. |
/// | Has the name of one of the holder's | That bone, with its pivot at that bone's |
/// | Has a parent | Its parent |
/// | None of these | The holder's origin |
///
/// A bound bone with no pivot and no texture mesh, and with the name of one of the holder's, has its
/// pivot at that of the bone that it is bound to.
///
/// ```
/// use bedrock_anim::glam::{Affine3, vec3};
/// use bedrock_anim::{BoneBindings, Geometry, Pose, Skeleton};
///
/// let holder = Geometry::from_bone_names(["body", "head"])?;
/// let helmet = Skeleton::new(&Geometry::from_bone_names(["Head"])?);
/// let posed = [Affine3::IDENTITY, Affine3::from_translation(vec3(0.0, 24.0, 0.0))];
///
/// let mut matrices = [Affine3::IDENTITY];
/// BoneBindings::new(&helmet, &holder).write_matrices(&Pose::new(&helmet), &posed, &mut matrices)?;
/// assert_eq!(matrices[0], posed[1]);
/// # Ok::<(), bedrock_anim::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct BoneBindings {
    skeleton: Skeleton,
    holder: Geometry,
    scale: Vec3,
    /// For each bone of the attachable.
    links: Box<[Link]>,
}

/// Positions among the holder's bones.
#[derive(Clone, Copy, Debug, Default)]
struct Link {
    named: Option<u16>,
    bound: Option<u16>,
    /// Whether the pose that was last [kept](BoneBindings::keep) leaves it as what it follows is.
    is_unmoved: bool,
}

impl BoneBindings {
    /// The bindings of an attachable's skeleton, with no bone bound yet.
    pub fn new(attachable: &Skeleton, holder: &Geometry) -> Self {
        let links = vec![Link::default(); attachable.bone_count()].into();
        let mut bindings =
            Self { skeleton: attachable.clone(), holder: holder.clone(), scale: Vec3::ONE, links };
        bindings.match_names();
        bindings
    }

    /// Follows another geometry from now on, unless it is the present one. Then no bone is bound.
    #[inline]
    pub fn set_holder(&mut self, holder: &Geometry) {
        if !self.holder.is_same(holder) {
            self.holder = holder.clone();
            self.match_names();
        }
    }

    /// Scales the attachable about each bone of the holder that it follows, so that it stays there.
    pub fn set_scale(&mut self, scale: Vec3) {
        self.scale = scale.map(finite);
    }

    /// Binds a bone to the holder's bone of a name, as its [`binding`](crate::geometry::Bone::binding)
    /// gives it, and says whether both exist. If the holder has none, the bone is no longer bound.
    pub fn bind(&mut self, bone: BoneId, holder_bone: &str) -> bool {
        if !self.skeleton.geometry().has_bone(bone) {
            return false;
        }
        let bound = position_of(&self.holder, holder_bone);
        self.links[bone.index()].bound = bound;
        bound.is_some()
    }

    /// Writes the matrix of each bone of the attachable, in the space of the holder's `matrices`.
    ///
    /// # Errors
    /// If the pose is not the attachable's, or either slice has not one matrix for each bone.
    pub fn write_matrices(
        &self,
        pose: &Pose,
        matrices: &[Affine3],
        out: &mut [Affine3],
    ) -> Result<(), Diagnostic> {
        self.write(pose, matrices, out, |_| false)
    }

    /// Prepares for [`write_kept_matrices`](Self::write_kept_matrices), until a binding changes.
    #[doc(hidden)]
    pub fn keep(&mut self, pose: &Pose) {
        for bone in 0..self.links.len() {
            self.links[bone].is_unmoved = pose.fits(&self.skeleton)
                && self.offset(bone) + pose.get_at(bone, Channel::Position) == Vec3::ZERO
                && pose.get_at(bone, Channel::Scale) == Vec3::ONE
                && !self.is_turned(bone, pose);
        }
    }

    /// As [`write_matrices`](Self::write_matrices) for the pose that was kept, which it reads only for
    /// the bones that are moved.
    #[doc(hidden)]
    pub fn write_kept_matrices(
        &self,
        pose: &Pose,
        matrices: &[Affine3],
        out: &mut [Affine3],
    ) -> Result<(), Diagnostic> {
        self.write(pose, matrices, out, |link| link.is_unmoved)
    }

    #[inline]
    fn write(
        &self,
        pose: &Pose,
        matrices: &[Affine3],
        out: &mut [Affine3],
        is_unmoved: impl Fn(&Link) -> bool,
    ) -> Result<(), Diagnostic> {
        if !pose.fits(&self.skeleton)
            || out.len() != self.links.len()
            || matrices.len() != self.holder.bones().len()
        {
            return Err(self.misfit());
        }
        for (bone, link) in self.links.iter().enumerate() {
            let outer = match (link.bound.or(link.named), self.skeleton.parents[bone]) {
                (Some(held), _) => self.scaled(matrices[usize::from(held)]),
                (None, Some(parent)) => out[usize::from(parent)],
                (None, None) => self.scaled(Affine3::IDENTITY),
            };
            out[bone] =
                if is_unmoved(link) { outer } else { self.place(bone, outer, pose, matrices) };
        }
        Ok(())
    }

    #[inline]
    fn scaled(&self, matrix: Affine3) -> Affine3 {
        if self.scale == Vec3::ONE {
            return matrix;
        }
        made_finite(Affine3 { matrix3: matrix.matrix3.mul_diagonal_scale(self.scale), ..matrix })
    }

    /// A bone's matrix, given that of what it follows. Most of an armour's bones are at rest, and skip
    /// the arithmetic.
    #[inline]
    fn place(&self, bone: usize, outer: Affine3, pose: &Pose, holder: &[Affine3]) -> Affine3 {
        let offset = (self.offset(bone) + pose.get_at(bone, Channel::Position)) * MIRROR;
        let scale = pose.get_at(bone, Channel::Scale);
        let is_turned = self.is_turned(bone, pose);
        let mut matrix = outer;
        if offset != Vec3::ZERO {
            matrix.translation = outer.transform_point3(offset);
        } else if !is_turned && scale == Vec3::ONE {
            return matrix;
        }
        if is_turned {
            matrix.matrix3 *= self.rotation(bone, pose, holder);
        }
        if scale != Vec3::ONE {
            matrix.matrix3 = matrix.matrix3.mul_diagonal_scale(scale);
        }
        made_finite(matrix)
    }

    /// From the origin of what a bone follows to its pivot.
    #[inline]
    fn offset(&self, bone: usize) -> Vec3 {
        match self.links[bone] {
            Link { named: Some(_), bound: None, .. } => Vec3::ZERO,
            Link { named: Some(_), .. }
                if takes_holders_pivot(&self.skeleton.geometry().bones()[bone]) =>
            {
                Vec3::ZERO
            }
            Link { bound: Some(_), .. } if self.skeleton.parents[bone].is_none() => {
                self.rest(bone, Channel::Position) - MODEL_ORIGIN
            }
            Link { .. } => self.rest(bone, Channel::Position),
        }
    }

    /// A bone's own rotation. In entity space, that cancels all the rotations above it.
    fn rotation(&self, bone: usize, pose: &Pose, holder: &[Affine3]) -> Mat3 {
        let own = rotation_matrix(self.angles(bone, pose));
        if !pose.is_in_entity_space(bone) {
            return own;
        }
        let (mut inherited, mut inner) = (Mat3::IDENTITY, bone);
        loop {
            let link = self.links[inner];
            match (link.bound.or(link.named), self.skeleton.parents[inner]) {
                (Some(held), _) => {
                    break (rotation_of(holder[usize::from(held)]) * inherited).transpose() * own;
                }
                (None, None) => break inherited.transpose() * own,
                (None, Some(parent)) => inner = parent.into(),
            }
            inherited = rotation_matrix(self.angles(inner, pose)) * inherited;
            if pose.is_in_entity_space(inner) {
                break inherited.transpose() * own;
            }
        }
    }

    #[inline]
    fn is_turned(&self, bone: usize, pose: &Pose) -> bool {
        self.angles(bone, pose) != Vec3::ZERO || pose.is_in_entity_space(bone)
    }

    #[inline]
    fn angles(&self, bone: usize, pose: &Pose) -> Vec3 {
        self.rest(bone, Channel::Rotation) + pose.get_at(bone, Channel::Rotation)
    }

    #[inline]
    fn rest(&self, bone: usize, channel: Channel) -> Vec3 {
        let axis = |axis| self.skeleton.rest[column_at(self.links.len(), bone, channel, axis)];
        Vec3::new(axis(0), axis(1), axis(2))
    }

    fn match_names(&mut self) {
        for (link, bone) in self.links.iter_mut().zip(self.skeleton.geometry().bones()) {
            *link = Link { named: position_of(&self.holder, bone.name()), ..Link::default() };
        }
    }

    #[cold]
    fn misfit(&self) -> Diagnostic {
        let [own, holder] =
            [self.skeleton.geometry(), &self.holder].map(|it| quoted(it.identifier()));
        let message = format!("the pose or the matrices are not those of {own} on {holder}");
        Diagnostic::new(codes::WRONG_GEOMETRY, message)
    }
}

/// Whether a bound bone that has the name of one of the holder's lies at the pivot that it is bound to.
/// Texture meshes, as Mojang's crossbow has, are placed for the usual origin.
fn takes_holders_pivot(bone: &Bone) -> bool {
    !bone.has_pivot() && bone.texture_meshes().is_empty()
}

fn position_of(geometry: &Geometry, bone: &str) -> Option<u16> {
    geometry.bone_id(bone).map(|id| id.index() as u16)
}

/// A matrix without its scale and shear.
fn rotation_of(Affine3 { matrix3: Mat3 { x_axis, y_axis, .. }, .. }: Affine3) -> Mat3 {
    let x = x_axis.normalize_or(Vec3::X);
    let y = y_axis.reject_from_normalized(x).normalize_or(x.any_orthonormal_vector());
    Mat3::from_cols(x, y, x.cross(y))
}
