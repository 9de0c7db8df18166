//! Rays and segments.

use bedrock_json::Diagnostic;
use bedrock_json::codes::BAD_ARGUMENT;
use glam::DVec3;

/// A ray, or a segment of one. Its numbers are `f64`, so it is as exact at the edge of a world as
/// at its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ray {
    pub(super) origin: DVec3,
    /// Its length is 1.
    pub(super) direction: DVec3,
    pub(super) length: f64,
}

impl Ray {
    /// One with no end. The direction may have any length but 0.
    ///
    /// # Errors
    /// If a number is not finite, or the direction is zero.
    pub fn new(origin: impl Into<DVec3>, direction: impl Into<DVec3>) -> Result<Self, Diagnostic> {
        let (origin, given) = (origin.into(), direction.into());
        match unit(given).filter(|_| origin.is_finite()) {
            Some(direction) => Ok(Self { origin, direction, length: f64::INFINITY }),
            None => Err(refusal(format!(
                "a ray needs a finite origin and direction, and the direction must not be zero, \
                 but they are {origin} and {given}"
            ))),
        }
    }

    /// The segment between two points, with both its ends. If they are equal, it hits only what
    /// that point is in.
    ///
    /// # Errors
    /// If a number, or the distance between the points, is not finite.
    pub fn between(from: impl Into<DVec3>, to: impl Into<DVec3>) -> Result<Self, Diagnostic> {
        let (origin, end) = (from.into(), to.into());
        let length = origin.distance(end);
        if !length.is_finite() {
            let message = format!("a segment must be finite, but runs from {origin} to {end}");
            return Err(refusal(message));
        }
        Ok(Self { origin, direction: unit(end - origin).unwrap_or(DVec3::X), length })
    }

    /// Where it starts.
    pub fn origin(&self) -> DVec3 {
        self.origin
    }

    /// Its direction, with a length of 1.
    pub fn direction(&self) -> DVec3 {
        self.direction
    }

    /// How far it goes, which is infinite unless it is a segment.
    pub fn length(&self) -> f64 {
        self.length
    }

    /// The point at a distance along it.
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// A distance before which it meets nothing within `radius` of `center`, or `None` if it never
    /// does. It allows for rounding, so whatever it rejects is safe to skip.
    #[inline]
    pub fn approach(&self, center: DVec3, radius: f64) -> Option<f64> {
        let offset = center - self.origin;
        // Hit boxes are `f32`, so they may stand out by a few parts in ten million.
        let radius = radius * 1.0001 + offset.abs().element_sum() * 1e-5;
        let along = offset.dot(self.direction);
        let aside = (offset - self.direction * along).length_squared();
        let misses = aside > radius * radius || along < -radius || along - radius > self.length;
        (!misses).then(|| (along - radius).max(0.0))
    }
}

/// Dividing by the largest part first keeps the squares from overflowing or vanishing.
fn unit(vector: DVec3) -> Option<DVec3> {
    (vector / vector.abs().max_element()).try_normalize()
}

fn refusal(message: String) -> Diagnostic {
    Diagnostic::new(BAD_ARGUMENT, message)
}
