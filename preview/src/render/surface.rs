//! A textured parallelogram or triangle, and the samples of a picture that it covers.

use std::ops::Range;

use blockrig::Transparency;
use blockrig::glam::{DMat3, DVec3, Mat3, Vec2, Vec3, Vec3Swizzles, dvec3, vec2};

/// How far, in samples, a surface reaches past its edges, so that rounding opens no cracks.
const OVERLAP: f64 = 1e-3;

/// All that is needed to paint one face.
#[derive(Clone, Debug)]
pub(super) struct Surface<'a> {
    /// A triangle repeats its last corner.
    pub corners: [Vec3; 4],
    pub is_triangle: bool,
    pub uvs: [Vec2; 4],
    pub texels: Texels<'a>,
    pub transparency: Transparency,
    /// A texel's colour becomes `(colour * gain + offset) * light`.
    pub gain: Vec3,
    pub offset: Vec3,
    pub light: f32,
    /// Whether a texel takes the light only as far as its alpha says, and is otherwise unlit.
    pub glows: bool,
    /// Whether it shows through all that is in front of it.
    pub ignores_depth: bool,
    /// The position of its draw and look in the frame. Translucent surfaces that lie in one plane
    /// blend in this order, and only once for each.
    pub layer: u32,
    /// It applies only to a material that blends.
    pub opacity: f32,
    pub facing: Facing,
}

/// Which side of a surface the eye sees. Of two surfaces in one plane, as on a flat cube, a front
/// is drawn over a back. Otherwise the later one is drawn over the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Facing {
    Front,
    Back,
}

/// The pixels of a texture, whose alpha is 0 in a hole.
#[derive(Clone, Copy, Debug)]
pub(super) struct Texels<'a> {
    pixels: &'a [[u8; 4]],
    width: i32,
    height: i32,
    /// If not, it repeats.
    pub is_clamped: bool,
}

impl<'a> Texels<'a> {
    /// For a model with no texture.
    pub const PLAIN: Self =
        Self { pixels: &[[190, 194, 202, 255]], width: 1, height: 1, is_clamped: false };

    pub fn new(pixels: &'a [[u8; 4]], width: usize) -> Self {
        Self {
            pixels,
            width: width as i32,
            height: (pixels.len() / width) as i32,
            is_clamped: false,
        }
    }

    pub fn size(&self) -> Vec2 {
        vec2(self.width as f32, self.height as f32)
    }

    /// The texel at coordinates that are measured in texels.
    #[inline(always)]
    pub fn at(&self, u: f32, v: f32) -> [u8; 4] {
        let (x, y) = (floor(u), floor(v));
        if (x < self.width as u32) & (y < self.height as u32) {
            self.pixels[(y * self.width as u32 + x) as usize]
        } else {
            self.wrapped_at(u, v)
        }
    }

    #[cold]
    fn wrapped_at(self, u: f32, v: f32) -> [u8; 4] {
        let wrap = |at: f32, side: i32| match at.floor() as i32 {
            at if self.is_clamped => at.clamp(0, side - 1),
            at => at.rem_euclid(side),
        };
        self.pixels[(wrap(v, self.height) * self.width + wrap(u, self.width)) as usize]
    }

    /// Whether a UV rectangle may have a visible texel. It is true of one too large to search.
    pub fn may_be_visible(&self, uvs: [Vec2; 4]) -> bool {
        self.alphas(uvs).is_none_or(|mut alphas| alphas.any(|alpha| alpha > 0))
    }

    /// Whether a UV rectangle is known to have no transparent texel.
    pub fn is_solid(&self, uvs: [Vec2; 4]) -> bool {
        self.alphas(uvs).is_some_and(|mut alphas| alphas.all(|alpha| alpha > 0))
    }

    /// The alphas in a UV rectangle, unless it is too large to search.
    fn alphas(&self, uvs: [Vec2; 4]) -> Option<impl Iterator<Item = u8>> {
        const MOST_SEARCHED: f32 = 128.0;
        let [a, b] = [uvs[0], uvs[2]].map(|uv| uv * self.size());
        let start = a.min(b).floor();
        let size = (a.max(b).ceil() - start).max(Vec2::ONE);
        let alpha = move |x, y| self.at(start.x + x as f32, start.y + y as f32)[3];
        let row = move |y| (0..size.x as u32).map(move |x| alpha(x, y));
        size.cmple(Vec2::splat(MOST_SEARCHED)).all().then(|| (0..size.y as u32).flat_map(row))
    }
}

/// Rounds down exactly from 0 to 2^22. Any other number gives a result that lies outside every
/// texture. A cast would saturate, which costs far more.
#[inline(always)]
fn floor(number: f32) -> u32 {
    /// Adding this leaves the nearest whole number in the low bits.
    const SHIFT: f32 = 12_582_912.0;
    let shifted = number + SHIFT;
    shifted.to_bits().wrapping_sub(SHIFT.to_bits() + u32::from(shifted - SHIFT > number))
}

/// A surface projected into the picture, in homogeneous coordinates, so that what is behind the
/// eye needs no clipping.
pub(super) struct Projected {
    /// From a sample's (x, y, 1) to (s, t, 1) / distance, where s and t run from 0 to 1 along the
    /// surface's edges.
    unproject: DMat3,
    edges: [Edge; 4],
    pub columns: Range<usize>,
    pub rows: Range<usize>,
}

/// The line `x = x_per_y * y + start`, on one side of which a surface lies.
struct Edge {
    x_per_y: f64,
    start: f64,
    is_left: bool,
}

impl Edge {
    /// For the side on which `inside.dot((x, y, 1))` is positive.
    fn new(inside: DVec3) -> Self {
        // A horizontal edge is tilted slightly, so that it crosses each row far outside the picture.
        let slope = if inside.x == 0.0 { 1e-100 } else { inside.x };
        Self { x_per_y: -inside.y / slope, start: -inside.z / slope, is_left: slope > 0.0 }
    }
}

/// The samples that a surface covers in one row.
pub(super) struct Span {
    pub columns: Range<usize>,
    /// (s, t, 1) / distance at the first sample, and its change from each sample to the next.
    pub start: Vec3,
    pub step: Vec3,
}

impl Projected {
    /// `None` if it is seen edge on, or is out of sight.
    pub fn new(surface: &Surface<'_>, eye: Vec3, projection: Mat3, side: usize) -> Option<Self> {
        let projected =
            surface.corners.map(|corner| projection.as_dmat3() * (corner - eye).as_dvec3());
        let unproject = DMat3::from_cols(
            projected[3] - projected[0],
            projected[1] - projected[0],
            projected[0],
        )
        .inverse();
        let (columns, rows) = if projected.iter().all(|corner| corner.z > 0.0) {
            let [a, b, c, d] = projected.map(|corner| corner.xy() / corner.z);
            let (low, high) = (a.min(b).min(c).min(d), a.max(b).max(c).max(d));
            (samples(low.x, high.x, 0..side), samples(low.y, high.y, 0..side))
        } else {
            (0..side, 0..side)
        };
        let is_seen = unproject.is_finite() && !columns.is_empty() && !rows.is_empty();
        let [s, t, one] = [0, 1, 2].map(|row| unproject.row(row));
        let far = if surface.is_triangle { [one - s - t; 2] } else { [one - s, one - t] };
        let edges = [s, t, far[0], far[1]].map(Edge::new);
        is_seen.then_some(Self { unproject, edges, columns, rows })
    }

    #[inline]
    pub fn span(&self, row: usize) -> Option<Span> {
        let y = f64::from(row as u32) + 0.5;
        let origin = self.unproject * dvec3(0.0, y, 1.0);
        let step = self.unproject.x_axis;
        let (mut left, mut right) = (f64::NEG_INFINITY, f64::INFINITY);
        for edge in &self.edges {
            let x = edge.x_per_y * y + edge.start;
            if edge.is_left && x > left {
                left = x;
            } else if !edge.is_left && x < right {
                right = x;
            }
        }
        let columns = samples(left, right, self.columns.clone());
        let start = (origin + step * (f64::from(columns.start as u32) + 0.5)).as_vec3();
        (!columns.is_empty()).then_some(Span { columns, start, step: step.as_vec3() })
    }
}

/// The samples in `all` whose centres lie from `low` to `high`.
#[inline]
fn samples(low: f64, high: f64, all: Range<usize>) -> Range<usize> {
    let (first, end) =
        ((low + 0.5 - OVERLAP) as u32 as usize, (high + 0.5 + OVERLAP) as u32 as usize);
    first.max(all.start)..end.min(all.end)
}

#[cfg(test)]
mod tests {
    use super::floor;

    #[test]
    fn floor_is_exact_within_a_texture_and_far_off_outside() {
        let inside = [0.0, 0.49, 0.5, 0.999, 1.0, 1.5, 2.5, 3.0, 4095.99];
        assert_eq!(inside.map(floor), [0, 0, 0, 0, 1, 1, 2, 3, 4095]);
        for outside in [-1e-6, -1.0, -1.3e7, -1e30, 5e6, 1e30, f32::INFINITY, f32::NAN] {
            assert!(floor(outside) >= 1 << 22, "{outside}");
        }
    }
}
