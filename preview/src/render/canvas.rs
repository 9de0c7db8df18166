//! The samples that surfaces are painted on.

use std::fmt;
use std::ops::Range;

use blockrig::Transparency;
use blockrig::glam::Vec3;

use super::backdrop::PAPER;
use super::camera::Camera;
use super::surface::{Depth, Footprint, Span, Surface};
use super::{Picture, Style};

/// Surfaces whose distances are in this ratio lie in one plane.
const COPLANAR: f32 = 1.0 + 5e-6;
const FRONT_BIAS: f32 = 1.0 + 2e-5;
/// Keeps a sample on an edge from showing the texel beyond it.
const EDGE: f32 = 1e-4;
/// The surfaces are sifted once for this many rows of pixels.
const BAND: usize = 8;
/// Past this many in a row, veils are blended early to bound the memory.
const MAX_VEILS: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Sample {
    /// With its alpha multiplied in.
    colour: [u8; 4],
    /// One over the distance of the nearest solid surface.
    nearness: f32,
    /// That surface's place among those of the frame.
    order: u32,
}

impl Sample {
    fn blank(colour: [u8; 4]) -> Self {
        Self { colour, nearness: 0.0, order: 0 }
    }
}

/// A translucent sample. It waits until the others of its row are known, since no order of whole
/// surfaces is right for one shell within another.
struct Veil {
    column: usize,
    nearness: f32,
    colour: [u8; 4],
    opacity: u32,
}

/// Pictures are painted a row of pixels at a time, so that the samples stay in the cache.
pub(super) struct Canvas {
    side: usize,
    /// Each way, in a pixel.
    samples_per_pixel: usize,
    is_opaque: bool,
    /// The pixels that every picture starts from.
    backdrop: Vec<[u8; 4]>,
    /// Those of one row of pixels.
    samples: Vec<Sample>,
}

impl Canvas {
    pub fn new(side: u32, style: Style) -> Self {
        let (samples_per_pixel, background) = match style {
            Style::Flat => (1_usize, [0; 4]),
            Style::Lit => (2, PAPER),
        };
        let (side, blank) = (side as usize, Sample::blank(background));
        let samples = vec![blank; side * samples_per_pixel.pow(2)];
        let (is_opaque, backdrop) = (background[3] == u8::MAX, vec![background; side * side]);
        Self { side, samples_per_pixel, is_opaque, backdrop, samples }
    }

    pub fn side(&self) -> u32 {
        self.side as u32
    }

    /// Paints what never moves and lies beneath all else, once for all pictures.
    pub fn prime(&mut self, surfaces: &[Surface<'_>], camera: &Camera) {
        self.backdrop = self.paint(surfaces, camera).pixels().to_vec();
    }

    pub fn paint(&mut self, surfaces: &[Surface<'_>], camera: &Camera) -> Picture {
        let (grid, width) = (self.samples_per_pixel, self.side * self.samples_per_pixel);
        let projection = camera.projection(width as f32);
        let seen = (0..).zip(surfaces).filter_map(|(order, surface)| {
            let from_eye = surface.corners.map(|corner| corner - camera.eye);
            Some((Footprint::new(from_eye, projection, width)?, Brush::new(surface, order)))
        });
        let mut seen: Vec<_> = seen.collect();
        seen.sort_by_cached_key(|(_, brush)| brush.turn(camera.eye));
        let mut in_band = Vec::new();
        let mut pixels = self.backdrop.clone();
        let (mut veils, mut columns) = (Vec::new(), 0..0);
        for (y, pixels) in pixels.chunks_exact_mut(self.side).enumerate() {
            if y % BAND == 0 {
                let rows = y * grid..(y + BAND) * grid;
                in_band.clear();
                in_band.extend(
                    seen.iter()
                        .filter(|(it, _)| it.rows.start < rows.end && rows.start < it.rows.end),
                );
                let left = in_band.iter().map(|(it, _)| it.columns.start / grid).min();
                let right = in_band.iter().map(|(it, _)| it.columns.end.div_ceil(grid)).max();
                columns = left.unwrap_or(0)..right.unwrap_or(0);
            }
            self.wipe(columns.clone(), pixels);
            for (row, samples) in (y * grid..).zip(self.samples.chunks_exact_mut(width)) {
                for (footprint, brush) in in_band.iter().filter(|(it, _)| it.rows.contains(&row)) {
                    let Some(span) = footprint.span(row) else { continue };
                    brush.paint(&span, samples, &mut veils);
                    if veils.len() > MAX_VEILS {
                        blend(&mut veils, samples);
                    }
                }
                blend(&mut veils, samples);
            }
            self.resolve(columns.clone(), pixels);
        }
        Picture::new(self.side as u32, pixels, self.is_opaque)
    }

    /// Gives the samples of some pixels those pixels' colours.
    fn wipe(&mut self, columns: Range<usize>, pixels: &[[u8; 4]]) {
        let grid = self.samples_per_pixel;
        for row in self.samples.chunks_exact_mut(self.side * grid) {
            for x in columns.clone() {
                // On a grid of one, these are the same sample.
                row[x * grid] = Sample::blank(pixels[x]);
                row[x * grid + grid - 1] = Sample::blank(pixels[x]);
            }
        }
    }

    /// Averages the samples of some pixels.
    fn resolve(&self, columns: Range<usize>, pixels: &mut [[u8; 4]]) {
        let grid = self.samples_per_pixel;
        let width = self.side * grid;
        let take = |at: usize| self.samples[at].colour;
        for x in columns {
            pixels[x] = match grid {
                1 => unmultiply(take(x)),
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

/// From back to front.
fn blend(veils: &mut Vec<Veil>, samples: &mut [Sample]) {
    veils.sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
    for Veil { column, colour, opacity, .. } in veils.drain(..) {
        samples[column].colour = over(colour, opacity, samples[column].colour);
    }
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

fn unmultiply(colour: [u8; 4]) -> [u8; 4] {
    let alpha = colour[3];
    if alpha == 0 || alpha == u8::MAX {
        return colour;
    }
    let [red, green, blue, _] = colour.map(|part| (u16::from(part) * 255 / u16::from(alpha)) as u8);
    [red, green, blue, alpha]
}

/// A surface, with what its samples need worked out.
struct Brush<'a> {
    surface: &'a Surface<'a>,
    /// Each takes (s, t, 1) to a coordinate in texels.
    u: Vec3,
    v: Vec3,
    /// In 256ths.
    gain: [u32; 3],
    lift: [u32; 3],
    opacity: u32,
    bias: f32,
    order: u32,
}

impl<'a> Brush<'a> {
    fn new(surface: &'a Surface<'a>, order: u32) -> Self {
        let [origin, down, _, across] = surface.uvs.map(|uv| uv * surface.texels.size());
        let (across, down) = (across - origin, down - origin);
        let origin = origin + EDGE * (across + down);
        let [across, down] = [across, down].map(|edge| edge * (1.0 - 2.0 * EDGE));
        Self {
            surface,
            order,
            u: Vec3::new(across.x, down.x, origin.x),
            v: Vec3::new(across.y, down.y, origin.y),
            gain: (surface.gain * 256.0).as_uvec3().to_array(),
            lift: (surface.lift * 255.0 * 256.0).as_uvec3().to_array(),
            opacity: (surface.opacity * 256.0) as u32,
            bias: match surface.depth {
                Depth::Front => FRONT_BIAS,
                Depth::Back => 1.0,
            },
        }
    }

    /// Solid fronts go first, the nearest ahead, so that most hidden samples are never shaded.
    fn turn(&self, eye: Vec3) -> (bool, Depth, u32) {
        let Surface { corners, transparency, depth, .. } = *self.surface;
        let distance = corners[0].midpoint(corners[2]).distance_squared(eye);
        (transparency != Transparency::Cutout, depth, distance.to_bits())
    }

    // Inlined into the canvas's loops, it runs out of registers.
    #[inline(never)]
    fn paint(&self, span: &Span, row: &mut [Sample], veils: &mut Vec<Veil>) {
        let line = |of: Vec3| (of.dot(span.start), of.dot(span.step));
        let (u, v, near) = (line(self.u), line(self.v), line(Vec3::Z));
        let Surface { texels, transparency, .. } = *self.surface;
        let (samples, order) = (&mut row[span.columns.clone()], self.order);
        let nearest = near.0.max(near.0 + near.1 * samples.len() as f32);
        let limit = nearest * self.bias * COPLANAR;
        // With no branch in it, this loop is far quicker than the next.
        if samples.iter().fold(true, |is_hidden, sample| is_hidden & (sample.nearness > limit)) {
            return;
        }
        // A texel spans many samples, so it is shaded once for its run.
        let (mut steps, mut last_texel, mut colour) = (-1.0, [0; 4], [0; 4]);
        for (x, sample) in samples.iter_mut().enumerate() {
            steps += 1.0;
            let along = |(start, step): (f32, f32)| start + step * steps;
            let nearness = along(near) * self.bias;
            let is_clearly_nearer = nearness >= sample.nearness * COPLANAR;
            let wins_tie = || nearness * COPLANAR >= sample.nearness && order >= sample.order;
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
            if transparency == Transparency::Cutout {
                *sample = Sample { colour, nearness, order };
                continue;
            }
            let opacity = u32::from(transparency.opacity(texel)) * self.opacity / 256;
            veils.push(Veil { column: span.columns.start + x, nearness, colour, opacity });
        }
    }

    #[inline]
    fn shade(&self, texel: [u8; 4]) -> [u8; 4] {
        let part =
            |i: usize| ((u32::from(texel[i]) * self.gain[i] + self.lift[i]) >> 8).min(255) as u8;
        [part(0), part(1), part(2), u8::MAX]
    }
}

#[inline]
fn over(top: [u8; 4], opacity: u32, bottom: [u8; 4]) -> [u8; 4] {
    let opacity = u64::from(opacity);
    let sum = widen(top) * opacity + widen(bottom) * (255 - opacity);
    // Each lane over 255, rounded down.
    narrow((sum + EACH_LANE + ((sum >> 8) & (0xff * EACH_LANE))) >> 8)
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas").field("side", &self.side).finish_non_exhaustive()
    }
}
