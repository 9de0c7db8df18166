//! Where an entity is in the world.

use glam::{DAffine3, DMat3, DVec3};

use super::Ray;

/// Where an entity stands, how its body is turned, and its own size. The world is the game's:
/// right-handed, +Y up, in blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Placement {
    position: DVec3,
    yaw: f32,
    size: f32,
}

impl Default for Placement {
    fn default() -> Self {
        Self::at(DVec3::ZERO)
    }
}

impl Placement {
    /// The one that makes the world the model's own space: at the origin, facing -Z, at size 1.
    pub const IDENTITY: Self = Self { position: DVec3::ZERO, yaw: 180.0, size: 1.0 };

    /// At this position, facing +Z, at size 1.
    #[inline]
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), yaw: 0.0, size: 1.0 }
    }

    /// The same with a yaw in degrees, as the game counts it: 0 faces +Z, and 90 faces -X.
    #[inline]
    pub fn with_yaw(self, yaw: f32) -> Self {
        Self { yaw, ..self }
    }

    /// The same with the entity's own size, which multiplies the scale of its scripts. At 0 it is
    /// never hit.
    #[inline]
    pub fn with_size(self, size: f32) -> Self {
        Self { size, ..self }
    }

    /// The position.
    #[inline]
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The yaw in degrees.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// The entity's own size.
    #[inline]
    pub fn size(&self) -> f32 {
        self.size
    }

    /// Whether its numbers are finite, and its size is not negative.
    #[inline]
    pub fn is_valid(&self) -> bool {
        self.position.is_finite() && self.yaw.is_finite() && (0.0..=f32::MAX).contains(&self.size)
    }

    /// From the model's own space, in blocks, to the world.
    pub fn transform(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.rotation() * f64::from(self.size), self.position)
    }

    /// A ray of the world in the model's own space, where distances are divided by the size.
    pub(super) fn localize(&self, ray: Ray) -> Option<Ray> {
        let (back, size) = (self.rotation().transpose(), f64::from(self.size));
        (self.is_valid() && size > 0.0).then(|| Ray {
            origin: back * (ray.origin - self.position) / size,
            direction: back * ray.direction,
            length: ray.length / size,
        })
    }

    fn rotation(&self) -> DMat3 {
        // A model faces -Z, which is a yaw of 180.
        let (sin, cos) = libm::sincos((180.0 - f64::from(self.yaw % 360.0)).to_radians());
        DMat3::from_cols(DVec3::new(cos, 0.0, -sin), DVec3::Y, DVec3::new(sin, 0.0, cos))
    }
}
