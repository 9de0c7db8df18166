//! Axis-aligned bounding boxes.

use blockrig::glam::Vec3;

#[derive(Debug)]
pub(super) struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: Vec3::INFINITY, high: Vec3::NEG_INFINITY };

    pub fn of(points: impl Iterator<Item = Vec3>) -> Self {
        points.fold(Self::EMPTY, |all, at| Self { low: all.low.min(at), high: all.high.max(at) })
    }

    pub fn contains(&self, point: Vec3) -> bool {
        point.cmpge(self.low).all() && point.cmple(self.high).all()
    }

    pub fn centre(&self) -> Vec3 {
        (self.low + self.high) / 2.0
    }
}
