//! The samples that surfaces are painted on.

use std::fmt;
use std::ops::Range;

use blockrig::glam::Vec3;

use super::backdrop::PAPER;
use super::camera::Camera;
use super::surface::{Depth, Footprint, Span, Surface};
use super::{Picture, Style};
use crate::Material;

/// Surfaces whose distances are in this ratio lie in one plane.
const COPLANAR: f32 = 1.0 + 5e-6;
const FRONT_BIAS: f32 = 1.0 + 2e-5;
/// Keeps a sample on an edge from showing the texel beyond it.
const EDGE: f32 = 1e-4;
/// Past this many in a row, veils are blended early to bound the memory.
const MAX_VEILS: usize = 1 << 20;

#[derive(Clone, Copy)]
struct Sample {
    /// With its alpha multiplied in.
    colour: [u8; 4],
    /// One over the distance of the nearest solid surface.
    nearness: f32,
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
    background: [u8; 4],
    /// Those of one row of pixels.
    samples: Vec<Sample>,
}

impl Canvas {
    pub fn new(side: u32, style: Style) -> Self {
        let (samples_per_pixel, background) = match style {
            Style::Flat => (1_usize, [0; 4]),
            Style::Lit => (2, PAPER),
        };
        let (side, blank) = (side as usize, Sample { colour: background, nearness: 0.0 });
        let samples = vec![blank; side * samples_per_pixel.pow(2)];
        Self { side, samples_per_pixel, background, samples }
    }

    pub fn side(&self) -> u32 {
        self.side as u32
    }

    pub fn paint(&mut self, surfaces: &[Surface<'_>], camera: &Camera) -> Picture {
        let (grid, width) = (self.samples_per_pixel, self.side * self.samples_per_pixel);
        let projection = camera.projection(width as f32);
        let seen = surfaces.iter().filter_map(|surface| {
            let from_eye = surface.corners.map(|corner| corner - camera.eye);
            Some((Footprint::new(from_eye, projection, width)?, Brush::new(surface)))
        });
        let seen: Vec<_> = seen.collect();
        let mut pixels = vec![self.background; self.side * self.side];
        let mut veils = Vec::new();
        for (y, pixels) in pixels.chunks_exact_mut(self.side).enumerate() {
            let (mut left, mut right) = (width, 0);
            for (row, samples) in (y * grid..).zip(self.samples.chunks_exact_mut(width)) {
                for (footprint, brush) in seen.iter().filter(|(it, _)| it.rows.contains(&row)) {
                    let Some(span) = footprint.span(row) else { continue };
                    (left, right) = (left.min(span.columns.start), right.max(span.columns.end));
                    brush.paint(&span, samples, &mut veils);
                    if veils.len() > MAX_VEILS {
                        blend(&mut veils, samples);
                    }
                }
                blend(&mut veils, samples);
            }
            self.resolve(left / grid..right.div_ceil(grid), pixels);
        }
        Picture::new(self.side as u32, pixels, self.background[3] == u8::MAX)
    }

    /// Averages the samples of some pixels, and wipes them for the next row.
    fn resolve(&mut self, columns: Range<usize>, pixels: &mut [[u8; 4]]) {
        let (grid, blank) =
            (self.samples_per_pixel, Sample { colour: self.background, nearness: 0.0 });
        let width = self.side * grid;
        let mut take = |at: usize| std::mem::replace(&mut self.samples[at], blank).colour;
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

fn mean([a, b, c, d]: [[u8; 4]; 4]) -> [u8; 4] {
    let sum = |i: usize| u16::from(a[i]) + u16::from(b[i]) + u16::from(c[i]) + u16::from(d[i]);
    std::array::from_fn(|i| ((sum(i) + 2) / 4) as u8)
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
}

impl<'a> Brush<'a> {
    fn new(surface: &'a Surface<'a>) -> Self {
        let [origin, down, _, across] = surface.uvs.map(|uv| uv * surface.texels.size());
        let (across, down) = (across - origin, down - origin);
        let origin = origin + EDGE * (across + down);
        let [across, down] = [across, down].map(|edge| edge * (1.0 - 2.0 * EDGE));
        Self {
            surface,
            u: Vec3::new(across.x, down.x, origin.x),
            v: Vec3::new(across.y, down.y, origin.y),
            gain: (surface.gain * 256.0).as_uvec3().to_array(),
            lift: (surface.lift * 255.0 * 256.0).as_uvec3().to_array(),
            opacity: (surface.opacity * 256.0) as u32,
            bias: match surface.depth {
                Depth::Front => FRONT_BIAS,
                Depth::Back | Depth::Ground => 1.0,
            },
        }
    }

    fn paint(&self, span: &Span, row: &mut [Sample], veils: &mut Vec<Veil>) {
        let line = |of: Vec3| (of.dot(span.start), of.dot(span.step));
        let (u, v, near) = (line(self.u), line(self.v), line(Vec3::Z));
        let Surface { texels, material, depth, .. } = *self.surface;
        for (x, sample) in (0_u16..).zip(&mut row[span.columns.clone()]) {
            let along = |(start, step): (f32, f32)| start + step * f32::from(x);
            let nearness = along(near) * self.bias;
            if nearness * COPLANAR < sample.nearness {
                continue;
            }
            let distance = along(near).recip();
            let texel = texels.at(along(u) * distance, along(v) * distance);
            match (material, material.opacity(texel)) {
                (_, 0) => {}
                (Material::Cutout, _) => *sample = Sample { colour: self.shade(texel), nearness },
                (_, opacity) => {
                    let opacity = u32::from(opacity) * self.opacity / 256;
                    let (column, colour) = (span.columns.start + usize::from(x), self.shade(texel));
                    match depth {
                        Depth::Ground => sample.colour = over(colour, opacity, sample.colour),
                        _ => veils.push(Veil { column, nearness, colour, opacity }),
                    }
                }
            }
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
    let mix = |i: usize| u32::from(top[i]) * opacity + u32::from(bottom[i]) * (255 - opacity);
    std::array::from_fn(|i| (mix(i) / 255) as u8)
}

impl fmt::Debug for Canvas {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Canvas").field("side", &self.side).finish_non_exhaustive()
    }
}
