//! Attachments, mounted on a rig.

use bedrock_anim::Skeleton;
use bedrock_anim::geometry::{BoneId, Geometry};
use bedrock_anim::glam::{Affine3, Vec3};
use bedrock_anim::internal::{Linker, SkeletonId};
use bedrock_controller::attachments::Attachment;
use bedrock_controller::internal::{LinkedAttachment, Side};
use bedrock_json::{Diagnostic, quoted};

use crate::{codes, not_found};

/// Where an attachment is worn.
#[derive(Clone, Debug)]
#[must_use]
pub struct Mount {
    anchor: Box<str>,
    transform: Affine3,
    pub(crate) side: Side,
}

impl Mount {
    /// With the attachment's origin at a bone's pivot, or else at the locator of that name.
    pub fn on(bone: &str) -> Self {
        Self { anchor: bone.into(), transform: Affine3::IDENTITY, side: Side::Plain }
    }

    /// The same, moved within the bone's frame, in scene space and model units.
    pub fn with_offset(self, offset: Vec3) -> Self {
        self.with_transform(Affine3::from_translation(offset))
    }

    /// The same, then moved, turned or scaled.
    pub fn with_transform(self, transform: Affine3) -> Self {
        Self { transform: self.transform * transform, ..self }
    }

    /// The same, with the clips mirrored across X, as for a right ear made from the left.
    pub fn mirrored(self) -> Self {
        Self { side: Side::Mirrored, ..self }
    }

    /// The name of its bone or locator.
    pub fn anchor(&self) -> &str {
        &self.anchor
    }

    /// Whether the clips are mirrored here.
    pub fn is_mirrored(&self) -> bool {
        self.side == Side::Mirrored
    }
}

#[derive(Debug)]
pub(crate) struct WornAttachment {
    pub definition: Attachment,
    pub linked: LinkedAttachment,
    /// There is at least one. The clips are linked to the skeletons of the first.
    pub points: Vec<Point>,
}

#[derive(Debug)]
pub(crate) struct Point {
    pub mount: Mount,
    /// Its own skeleton for the base geometry, then for each life stage.
    pub skeletons: Vec<SkeletonId>,
    /// On those of the bearer's skeletons that have it.
    pub anchors: Vec<(SkeletonId, Anchor)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    Bone(BoneId),
    Locator(usize),
}

impl WornAttachment {
    pub fn link(
        attachment: &Attachment,
        mounts: &[Mount],
        linker: &mut Linker,
    ) -> Result<Self, Diagnostic> {
        let refusal = |why| {
            Diagnostic::new(codes::BAD_ARGUMENT, format!("{} {why}", quoted(attachment.id())))
        };
        let base = attachment.geometry().ok_or_else(|| refusal("has no geometry to wear"))?;
        let geometries: Vec<&Geometry> =
            [base].into_iter().chain(attachment.stages().map(|(_, geometry)| geometry)).collect();
        let point = |mount: &Mount| {
            mount
                .transform
                .is_finite()
                .then_some(())
                .ok_or_else(|| refusal("has a mount that is not finite"))?;
            let anchors = anchors(mount.anchor(), linker)?;
            Ok(Point {
                mount: mount.clone(),
                skeletons: geometries
                    .iter()
                    .map(|geometry| linker.add_skeleton(geometry))
                    .collect(),
                anchors,
            })
        };
        let points = mounts.iter().map(point).collect::<Result<Vec<_>, Diagnostic>>()?;
        let first = points.first().ok_or_else(|| refusal("has no mount"))?;
        Ok(Self {
            definition: attachment.clone(),
            linked: LinkedAttachment::link(attachment, linker, &first.skeletons)?,
            points,
        })
    }
}

fn anchors(name: &str, linker: &Linker) -> Result<Vec<(SkeletonId, Anchor)>, Diagnostic> {
    let geometries = linker.skeleton_ids().map(|id| (id, linker.skeleton(id).geometry()));
    let find = |geometry: &Geometry| {
        geometry
            .bone_id(name)
            .map(Anchor::Bone)
            .or_else(|| geometry.locator_index(name).map(Anchor::Locator))
    };
    let anchors: Vec<_> =
        geometries.clone().filter_map(|(id, geometry)| Some((id, find(geometry)?))).collect();
    if anchors.is_empty() {
        return Err(not_found(
            "bone",
            name,
            geometries.flat_map(|(_, geometry)| geometry.bones()).map(|bone| bone.name()),
        ));
    }
    Ok(anchors)
}

impl Point {
    /// Where the attachment's origin is, given the bearer's matrices.
    pub fn origin(&self, anchor: Anchor, bearer: &Skeleton, matrices: &[Affine3]) -> Affine3 {
        let anchor = match anchor {
            Anchor::Bone(bone) => matrices[bone.index()],
            Anchor::Locator(index) => {
                bearer.locator_matrix(&bearer.geometry().locators()[index], matrices)
            }
        };
        anchor * self.mount.transform
    }
}
