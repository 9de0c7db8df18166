//! The bounds by which a cast rejects most members.
//!
//! Each is a sphere about where the member stands, so it holds whatever the yaw. They are found by
//! the first cast after an update, which only has to forget them.

use bedrock_anim::hit::Body;

use crate::Frame;

/// How far a member's boxes go, in blocks at size 1.
#[derive(Clone, Copy, Debug)]
pub(super) enum Sphere {
    /// It has no boxes.
    Empty,
    Posed {
        radius: f32,
    },
    /// The radius holds while its bones only turn. The scale is the largest of its scripts'.
    Unposed {
        radius: f32,
        scale: f32,
    },
}

impl Sphere {
    pub fn of(frame: Frame<'_>) -> Self {
        let scale = frame.scale();
        let (mut largest, mut is_posed) = (None::<f64>, true);
        for draw in frame.draws() {
            let (geometry, matrices) = (draw.geometry(), draw.matrices());
            let body = Body::new(geometry, matrices).with_scale(scale);
            let has_matrices = matrices.len() == geometry.bones().len();
            let own = if has_matrices { body.radius() } else { body.turning_radius() };
            if let Some(own) = own {
                largest = Some(own.max(largest.unwrap_or(0.0)));
                is_posed &= has_matrices;
            }
        }
        match largest.map(|radius| (radius as f32).next_up()) {
            None => Self::Empty,
            Some(radius) if is_posed => Self::Posed { radius },
            Some(radius) => Self::Unposed { radius, scale: scale.abs().max_element() },
        }
    }

    /// `margin` is what an unposed member is allowed beyond its radius, before its scale.
    #[inline]
    pub fn radius(self, margin: f64) -> Option<f64> {
        match self {
            Self::Empty => None,
            Self::Posed { radius } => Some(radius.into()),
            // A member of scale 0 has no volume, and 0 times an endless margin is no number.
            Self::Unposed { scale: 0.0, .. } => None,
            Self::Unposed { radius, scale } => Some(f64::from(radius) + margin * f64::from(scale)),
        }
    }
}

/// The spheres that are known, by row.
#[derive(Clone, Debug, Default)]
pub(super) struct Spheres(Vec<Option<Sphere>>);

impl Spheres {
    #[inline]
    pub fn forget(&mut self, row: usize) {
        if let Some(sphere) = self.0.get_mut(row) {
            *sphere = None;
        }
    }

    #[inline]
    pub fn forget_all(&mut self) {
        self.0.clear();
    }

    pub fn rows_mut(&mut self, count: usize) -> &mut [Option<Sphere>] {
        self.0.resize(count, None);
        &mut self.0
    }
}
