//! The scanline rasteriser, with its colour and depth buffer.

use std::fmt;
use std::ops::Range;

use blockrig::Transparency;
use blockrig::glam::Vec3;

use super::backdrop::BACKGROUND;
use super::camera::Camera;
use super::surface::{Facing, Projected, Span, Surface};
use super::{Picture, Style};

/// Surfaces whose distances are in this ratio lie in one plane.
const COPLANAR: f32 = 1.0 + 5e-6;
/// Lets a front face win the depth test against a back face in the same plane.
const FRONT_BIAS: f32 = 1.0 + 2e-5;
/// Lets a surface win the depth test against all that is not right at the eye.
const OVERRIDING_BIAS: f32 = 1e6;
/// How many layers of translucent surfaces in one plane are kept in order.
const ORDERED_LAYERS: u32 = 32;
/// Keeps a sample on an edge from showing the texel beyond it.
const EDGE: f32 = 1e-4;
/// The list of surfaces to draw is rebuilt for each band of this many rows of pixels.
const BAND: usize = 8;
/// When a row has more translucent fragments than this, they are blended early to bound the memory.
const MAX_FRAGMENTS: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Sample {
    /// With premultiplied alpha.
    colour: [u8; 4],
    /// One over the distance of the nearest solid surface.
    inverse_depth: f32,
    /// That surface's position in the frame's drawing order, which breaks depth ties.
    order: u32,
}

impl Sample {
    fn blank(colour: [u8; 4]) -> Self {
        Self { colour, inverse_depth: 0.0, order: 0 }
    }
}

/// A translucent fragment. Fragments are sorted within their row, since no order of whole surfaces
/// is right for one translucent box inside another.
struct Fragment {
    column: u32,
    inverse_depth: f32,
    colour: [u8; 4],
    opacity: u8,
    is_additive: bool,
    layer: u32,
}

/// Pictures are painted a row of pixels at a time, so that the samples stay in the cache.
pub(super) struct Canvas {
    side: usize,
    /// The samples along each side of a pixel.
    samples_per_pixel: usize,
    is_opaque: bool,
    /// The pixels that every picture starts from.
    backdrop: Vec<[u8; 4]>,
    /// The samples of one row of pixels.
    samples: Vec<Sample>,
}

impl Canvas {
    pub fn new(side: u32, style: Style) -> Self {
        let (samples_per_pixel, background) = match style {
            Style::Flat => (1_usize, [0; 4]),
            Style::Lit => (2, BACKGROUND),
        };
        let side = side as usize;
        let samples = vec![Sample::blank(background); side * samples_per_pixel.pow(2)];
        let is_opaque = background[3] == u8::MAX;
        let backdrop = vec![background; side * side];
        Self { side, samples_per_pixel, is_opaque, backdrop, samples }
    }

    pub fn side(&self) -> u32 {
        self.side as u32
    }

    /// Paints surfaces into the backdrop, which every later picture starts from.
    pub fn paint_backdrop(&mut self, surfaces: &[Surface<'_>], camera: &Camera) {
        self.backdrop = self.paint(surfaces, camera).pixels().to_vec();
    }

    pub fn paint(&mut self, surfaces: &[Surface<'_>], camera: &Camera) -> Picture {
        let grid = self.samples_per_pixel;
        let width = self.side * grid;
        let projection = camera.projection(width as f32);
        let visible = (0..).zip(surfaces).filter_map(|(order, surface)| {
            Some((
                Projected::new(surface, camera.eye, projection, width)?,
                Shader::new(surface, order),
            ))
        });
        let mut visible: Vec<_> = visible.collect();
        visible.sort_by_cached_key(|(_, shader)| shader.sort_key(camera.eye));
        let mut in_band = Vec::new();
        let mut pixels = self.backdrop.clone();
        let mut fragments = Vec::new();
        let mut columns = 0..0;
        for (y, pixels) in pixels.chunks_exact_mut(self.side).enumerate() {
            if y % BAND == 0 {
                let rows = y * grid..(y + BAND) * grid;
                in_band.clear();
                in_band.extend(
                    visible
                        .iter()
                        .filter(|(it, _)| it.rows.start < rows.end && rows.start < it.rows.end),
                );
                let left = in_band.iter().map(|(it, _)| it.columns.start / grid).min();
                let right = in_band.iter().map(|(it, _)| it.columns.end.div_ceil(grid)).max();
                columns = left.unwrap_or(0)..right.unwrap_or(0);
            }
            self.clear(columns.clone(), pixels);
            for (row, samples) in (y * grid..).zip(self.samples.chunks_exact_mut(width)) {
                for (projected, shader) in in_band.iter().filter(|(it, _)| it.rows.contains(&row)) {
                    let Some(span) = projected.span(row) else { continue };
                    shader.paint(&span, samples, &mut fragments);
                    if fragments.len() > MAX_FRAGMENTS {
                        blend(&mut fragments, samples);
                    }
                }
                blend(&mut fragments, samples);
            }
            self.resolve(columns.clone(), pixels);
        }
        Picture::new(self.side as u32, pixels, self.is_opaque)
    }

    /// Resets the samples of the pixels in `columns` to those pixels' colours.
    fn clear(&mut self, columns: Range<usize>, pixels: &[[u8; 4]]) {
        let grid = self.samples_per_pixel;
        for row in self.samples.chunks_exact_mut(self.side * grid) {
            for x in columns.clone() {
                // On a grid of one, these are the same sample.
                row[x * grid] = Sample::blank(pixels[x]);
                row[x * grid + grid - 1] = Sample::blank(pixels[x]);
            }
        }
    }

    /// Averages the samples of the pixels in `columns`.
    fn resolve(&self, columns: Range<usize>, pixels: &mut [[u8; 4]]) {
        let grid = self.samples_per_pixel;
        let width = self.side * grid;
        let take = |at: usize| self.samples[at].colour;
        for x in columns {
            pixels[x] = match grid {
                1 => unpremultiply(take(x)),
                _ => mean([
                    take(2 * x),
                    take(2 * x + 1),
                    take(width + 2 * x),
                    take(width + 2 * x + 1),
                ]),
            };
        }
    }
}

/// Blends the fragments into the samples from back to front, the additive ones last, and empties
/// the list.
fn blend(fragments: &mut Vec<Fragment>, samples: &mut [Sample]) {
    // Depths are positive, so their bits are in their order.
    fragments.sort_by_key(|it| (it.column, it.is_additive, it.inverse_depth.to_bits()));
    for (index, fragment) in fragments.iter().enumerate() {
        // The faces of a flat cube, or two triangles at their shared edge, cover a sample once.
        let is_repeated = fragments.get(index + 1).is_some_and(|next| {
            (next.column, next.layer) == (fragment.column, fragment.layer)
                && next.inverse_depth <= fragment.inverse_depth * FRONT_BIAS * COPLANAR
        });
        let Fragment { column, colour, opacity, is_additive, .. } = *fragment;
        let below = &mut samples[column as usize].colour;
        match (is_repeated, is_additive) {
            (true, _) => {}
            (false, true) => *below = add(colour, opacity, *below),
            (false, false) => *below = over(colour, opacity, *below),
        }
    }
    fragments.clear();
}

#[inline]
fn mean([a, b, c, d]: [[u8; 4]; 4]) -> [u8; 4] {
    narrow((widen(a) + widen(b) + widen(c) + widen(d) + 2 * EACH_LANE) >> 2)
}

/// A 1 in each lane of a widened colour.
const EACH_LANE: u64 = 0x0001_0001_0001_0001;

/// A colour with 16 bits to a channel, so that one operation works on all four.
#[inline]
fn widen(colour: [u8; 4]) -> u64 {
    let packed = u64::from(u32::from_le_bytes(colour));
    (packed | packed << 24) & (0xff * EACH_LANE)
}

#[inline]
fn narrow(lanes: u64) -> [u8; 4] {
    let lanes = lanes & (0xff * EACH_LANE);
    ((lanes | lanes >> 24) as u32).to_le_bytes()
}

fn unpremultiply(colour: [u8; 4]) -> [u8; 4] {
    let alpha = colour[3];
    if alpha == 0 || alpha == u8::MAX {
        return colour;
    }
    let [red, green, blue, _] = colour.map(|part| (u16::from(part) * 255 / u16::from(alpha)) as u8);
    [red, green, blue, alpha]
}

/// The values for shading one surface, computed once for all its samples.
struct Shader<'a> {
    surface: &'a Surface<'a>,
    /// Each takes (s, t, 1) to a coordinate in texels.
    u: Vec3,
    v: Vec3,
    lit: Shade,
    /// For a surface that glows.
    unlit: Option<Shade>,
    /// In 256ths.
    opacity: u32,
    bias: f32,
    order: u32,
}

/// A texel's colour becomes `colour * gain + offset`. Both are in 256ths.
struct Shade {
    gain: [u32; 3],
    offset: [u32; 3],
}

impl Shade {
    fn new(surface: &Surface<'_>, light: f32) -> Self {
        Self {
            gain: (surface.gain * light * 256.0).as_uvec3().to_array(),
            offset: (surface.offset * light * 255.0 * 256.0).as_uvec3().to_array(),
        }
    }

    #[inline]
    fn of(&self, texel: [u8; 4]) -> [u8; 4] {
        let part =
            |i: usize| ((u32::from(texel[i]) * self.gain[i] + self.offset[i]) >> 8).min(255) as u8;
        [part(0), part(1), part(2), u8::MAX]
    }
}

impl<'a> Shader<'a> {
    fn new(surface: &'a Surface<'a>, order: u32) -> Self {
        let [origin, down, _, across] = surface.uvs.map(|uv| uv * surface.texels.size());
        let (across, down) = (across - origin, down - origin);
        let origin = origin + EDGE * (across + down);
        let [across, down] = [across, down].map(|edge| edge * (1.0 - 2.0 * EDGE));
        Self {
            surface,
            // What blends is drawn after all that is solid.
            order: if surface.transparency.blends() { u32::MAX } else { order },
            u: Vec3::new(across.x, down.x, origin.x),
            v: Vec3::new(across.y, down.y, origin.y),
            lit: Shade::new(surface, surface.light),
            unlit: surface.glows.then(|| Shade::new(surface, 1.0)),
            opacity: (surface.opacity * 256.0) as u32,
            bias: depth_bias(surface),
        }
    }

    /// Sorts opaque front faces first, nearest first, so that most hidden samples are never shaded.
    fn sort_key(&self, eye: Vec3) -> (bool, Facing, u32) {
        let Surface { corners, transparency, facing, .. } = *self.surface;
        let distance = corners[0].midpoint(corners[2]).distance_squared(eye);
        (transparency.blends(), facing, distance.to_bits())
    }

    // If this is inlined into the canvas's loops, they run out of registers.
    #[inline(never)]
    fn paint(&self, span: &Span, row: &mut [Sample], fragments: &mut Vec<Fragment>) {
        let line = |of: Vec3| (of.dot(span.start), of.dot(span.step));
        let (u, v, near) = (line(self.u), line(self.v), line(Vec3::Z));
        let Surface { texels, transparency, .. } = *self.surface;
        let samples = &mut row[span.columns.clone()];
        let (order, blends) = (self.order, transparency.blends());
        let nearest = near.0.max(near.0 + near.1 * samples.len() as f32);
        let limit = nearest * self.bias * COPLANAR;
        // Skip a span that is wholly hidden. This loop has no branch, so it is far quicker than the next.
        if samples.iter().fold(true, |is_hidden, sample| is_hidden & (sample.inverse_depth > limit))
        {
            return;
        }
        // A texel spans many samples, so it is shaded once for its run.
        let (mut last_texel, mut colour) = ([0; 4], [0; 4]);
        let mut steps = -1.0;
        for (x, sample) in samples.iter_mut().enumerate() {
            steps += 1.0;
            let along = |(start, step): (f32, f32)| start + step * steps;
            let inverse_depth = along(near) * self.bias;
            let is_clearly_nearer = inverse_depth >= sample.inverse_depth * COPLANAR;
            let wins_tie =
                || inverse_depth * COPLANAR >= sample.inverse_depth && order >= sample.order;
            if !is_clearly_nearer && !wins_tie() {
                continue;
            }
            let distance = along(near).recip();
            let texel = texels.at(along(u) * distance, along(v) * distance);
            if texel[3] == 0 {
                continue;
            }
            if texel != last_texel {
                (last_texel, colour) = (texel, self.shade(texel));
            }
            if blends {
                fragments.push(self.fragment(
                    span.columns.start + x,
                    inverse_depth,
                    colour,
                    texel[3],
                ));
            } else {
                *sample = Sample { colour, inverse_depth, order };
            }
        }
    }

    #[inline]
    fn shade(&self, texel: [u8; 4]) -> [u8; 4] {
        match &self.unlit {
            None => self.lit.of(texel),
            Some(unlit) => over(self.lit.of(texel), texel[3], unlit.of(texel)),
        }
    }

    #[inline]
    fn fragment(&self, column: usize, inverse_depth: f32, colour: [u8; 4], alpha: u8) -> Fragment {
        let is_additive = self.surface.transparency == Transparency::Additive;
        let alpha = if is_additive { u8::MAX } else { alpha };
        let opacity = (u32::from(alpha) * self.opacity / 256) as u8;
        let layer = self.surface.layer;
        Fragment { column: column as u32, inverse_depth, colour, opacity, is_additive, layer }
    }
}

/// What a surface's inverse depth is multiplied by, to settle which of two in one plane is on top.
fn depth_bias(surface: &Surface<'_>) -> f32 {
    let side = if surface.facing == Facing::Front { FRONT_BIAS } else { 1.0 };
    // Fragments are sorted by their depth alone.
    let layers = if surface.transparency.blends() { surface.layer.min(ORDERED_LAYERS) } else { 0 };
    let overriding = if surface.ignores_depth { OVERRIDING_BIAS } else { 1.0 };
    side * overriding * (1.0 + (COPLANAR - 1.0) * layers as f32)
}

#[inline]
fn over(top: [u8; 4], opacity: u8, bottom: [u8; 4]) -> [u8; 4] {
    let opacity = u64::from(opacity);
    let sum = widen(top) * opacity + widen(bottom) * (255 - opacity);
    // This divides each lane by 255, rounding down.
    narrow((sum + EACH_LANE + ((sum >> 8) & (0xff * EACH_LANE))) >> 8)
}

/// Adds light. On a clear background it gains the least alpha that can carry its colour.
fn add(light: [u8; 4], strength: u8, bottom: [u8; 4]) -> [u8; 4] {
    let [red, green, blue, _] = over(light, strength, [0; 4]);
    let added = [red, green, blue, red.max(green).max(blue)];
    std::array::from_fn(|part| bottom[part].saturating_add(added[part]))
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas").field("side", &self.side).finish_non_exhaustive()
    }
}
