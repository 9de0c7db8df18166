//! The space that a posed entity takes up.

use bedrock_anim::geometry::Bone;
use bedrock_anim::glam::{Affine3, Vec3};

use super::Frame;
use crate::UNITS_PER_BLOCK;

/// One cube of a posed entity, or the box round one mesh, in blocks from where the entity stands.
#[derive(Clone, Copy, Debug)]
pub struct HitBox<'a> {
    bone: &'a Bone,
    transform: Affine3,
    half_size: Vec3,
}

impl<'a> Frame<'a> {
    /// A box for each cube and mesh of each bone that shows, in every draw. There are none while it is
    /// unseen.
    pub fn hit_boxes(&self) -> impl Iterator<Item = HitBox<'a>> + use<'a> {
        let frame = *self;
        let bones = self.draws().flat_map(|draw| {
            let geometry = draw.geometry();
            let posed = geometry.bone_ids().zip(geometry.bones().iter().zip(draw.matrices()));
            posed.filter(move |(id, (bone, _))| bone.is_rendered() && draw.is_visible(*id))
        });
        bones.flat_map(move |(_, (bone, &matrix))| {
            bone.cuboids().map(move |cuboid| HitBox {
                bone,
                transform: frame.in_blocks(matrix * cuboid.transform),
                half_size: cuboid.half_size / UNITS_PER_BLOCK,
            })
        })
    }
}

impl<'a> HitBox<'a> {
    /// The bone that it belongs to.
    pub fn bone(&self) -> &'a Bone {
        self.bone
    }

    /// Where its centre is, and how it is turned and scaled.
    pub fn transform(&self) -> Affine3 {
        self.transform
    }

    /// How far it reaches from its centre along each axis, before that transform.
    pub fn half_size(&self) -> Vec3 {
        self.half_size
    }

    /// Whether a point is in it.
    pub fn contains(&self, point: Vec3) -> bool {
        self.raycast(point, Vec3::ZERO).is_some()
    }

    /// The least `t`, from 0 on, for which `origin + t * direction` is in it. A box that is scaled to
    /// nothing is never hit.
    pub fn raycast(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        let inverse = self.transform.matrix3.try_inverse()?;
        let (from, step) = (inverse * (origin - self.transform.translation), inverse * direction);
        if !(from.is_finite() && step.is_finite()) {
            return None;
        }
        let (mut enters, mut leaves) = (0.0_f32, f32::INFINITY);
        for axis in 0..3 {
            let (from, step, reach) = (from[axis], step[axis], self.half_size[axis]);
            if step != 0.0 {
                let [a, b] = [-reach, reach].map(|side| (side - from) / step);
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            } else if from.abs() > reach {
                return None;
            }
        }
        (enters <= leaves).then_some(enters)
    }
}
