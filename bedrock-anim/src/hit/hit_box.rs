//! One turned box of a posed geometry.

use glam::{Affine3, DMat3, DVec3, Vec3};

use super::Bounds;
use crate::geometry::Bone;

/// A box has no volume if its axes span less than this share of what they would at right angles.
const FLAT: f64 = 1e-10;

/// One cube of a posed entity, or the box round one mesh, in blocks from where the entity stands.
#[derive(Clone, Copy, Debug)]
pub struct HitBox<'a> {
    pub(super) bone: &'a Bone,
    pub(super) transform: Affine3,
    pub(super) half_size: Vec3,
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

    /// The box round its corners, or `None` if it is scaled to nothing or is not finite.
    pub fn bounds(&self) -> Option<Bounds> {
        let Affine3 { matrix3, translation } = self.transform;
        let reach = matrix3.abs() * self.half_size;
        let (min, max) = (translation - reach, translation + reach);
        self.inverse().and((min.is_finite() && max.is_finite()).then_some(Bounds { min, max }))
    }

    /// Whether a point is in it.
    pub fn contains(&self, point: Vec3) -> bool {
        self.raycast(point, Vec3::ZERO).is_some()
    }

    /// The least `t`, from 0 on, for which `origin + t * direction` is in it. A box that is scaled to
    /// nothing is never hit.
    pub fn raycast(&self, origin: Vec3, direction: Vec3) -> Option<f32> {
        self.entry(origin.into(), direction.into()).map(|t| t as f32)
    }

    /// The same in `f64`, where no product of the box's numbers can overflow.
    pub(super) fn entry(&self, origin: DVec3, direction: DVec3) -> Option<f64> {
        let inverse = self.inverse()?;
        let from = inverse * (origin - self.transform.translation.as_dvec3());
        let step = inverse * direction;
        if !(from.is_finite() && step.is_finite()) {
            return None;
        }
        let (mut enters, mut leaves) = (0.0, f64::MAX);
        for axis in 0..3 {
            let (from, step, reach) = (from[axis], step[axis], f64::from(self.half_size[axis]));
            if step != 0.0 {
                let [a, b] = [-reach, reach].map(|side| (side - from) / step);
                (enters, leaves) = (a.min(b).max(enters), a.max(b).min(leaves));
            } else if from.abs() > reach {
                return None;
            }
        }
        // The sum turns -0 into 0.
        (enters <= leaves).then_some(enters + 0.0)
    }

    fn inverse(&self) -> Option<DMat3> {
        let matrix = self.transform.matrix3.as_dmat3();
        let DMat3 { x_axis, y_axis, z_axis } = matrix;
        let most = x_axis.length_squared() * y_axis.length_squared() * z_axis.length_squared();
        let volume = matrix.determinant();
        (volume * volume > FLAT * FLAT * most).then(|| matrix.inverse())
    }
}
