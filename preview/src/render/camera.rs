//! The camera, and placing it so that the whole motion is in view.

use blockrig::glam::{Mat3, Vec2, Vec3, Vec3Swizzles, vec3};

use super::bounds::Bounds;
use super::{Style, View};

/// In degrees, as in Blockbench.
const FIELD_OF_VIEW: f32 = 45.0;
const FIRST_PERSON_FIELD_OF_VIEW: f32 = 70.25;
/// In degrees, for a lit picture with an automatic camera. A narrower view distorts less.
const PORTRAIT_FIELD_OF_VIEW: f32 = 24.0;
/// From in front, above and to the model's left.
const DEFAULT_DIRECTION: Vec3 = vec3(1.0, -0.42, 0.95);
/// How much of the picture the motion spans.
const FILL: f32 = 0.9;

#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    pub eye: Vec3,
    /// From the scene's axes to right, up and ahead.
    pub axes: Mat3,
    /// The tangent of half the field of view.
    spread: f32,
}

impl Camera {
    /// Places the camera so that all `points` are in view, unless `view` gives its position.
    pub fn new(view: &View, points: impl Iterator<Item = Vec3>) -> Self {
        let is_portrait = view.eye.is_none() && view.style == Style::Lit;
        let degrees = match (view.is_first_person, is_portrait) {
            (true, _) => FIRST_PERSON_FIELD_OF_VIEW,
            (_, true) => PORTRAIT_FIELD_OF_VIEW,
            _ => FIELD_OF_VIEW,
        };
        let spread = (degrees / 2.0).to_radians().tan();
        let Some(eye) = view.eye else {
            let axes = axes(DEFAULT_DIRECTION);
            let points = points.map(|point| axes * point);
            let middle = view.look_at.map(|point| (axes * point).xy());
            return Self {
                eye: axes.transpose() * fit(points, middle, FILL * spread),
                axes,
                spread,
            };
        };
        let target = view.look_at.unwrap_or_else(|| Bounds::of(points).centre());
        Self { eye, axes: axes(target - eye), spread }
    }

    /// Takes an offset from the eye to homogeneous coordinates in a picture `side` samples wide.
    pub fn projection(&self, side: f32) -> Mat3 {
        let (half, focal) = (side / 2.0, side / 2.0 / self.spread);
        Mat3::from_cols(Vec3::X * focal, Vec3::NEG_Y * focal, vec3(half, half, 1.0)) * self.axes
    }
}

fn axes(direction: Vec3) -> Mat3 {
    let ahead = direction.normalize_or(Vec3::Z);
    let right = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
    Mat3::from_cols(right, right.cross(ahead), ahead).transpose()
}

/// The nearest eye that sees all the points, in the camera's axes: each side of the view frustum
/// is moved in until it touches a point.
fn fit(points: impl Iterator<Item = Vec3>, middle: Option<Vec2>, spread: f32) -> Vec3 {
    let (low, high) = points.fold((Vec2::INFINITY, Vec2::NEG_INFINITY), |(low, high), point| {
        (low.min(point.xy() + spread * point.z), high.max(point.xy() - spread * point.z))
    });
    let middle = middle.unwrap_or((low + high) / 2.0);
    let eye = middle.extend(-(high - middle).max(middle - low).max_element() / spread);
    if eye.is_finite() { eye } else { Vec3::ZERO }
}
