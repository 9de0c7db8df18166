//! From the draws of a frame to lit surfaces.

use std::collections::HashMap;

use blockrig::Tint;
use blockrig::Transparency;
use blockrig::anim::mesh::Quad;
use blockrig::glam::{Affine3, Vec2, Vec3, Vec4, Vec4Swizzles, vec3};

use super::Style;
use super::backdrop::{SHADOW_SIDE, shadow};
use super::bounds::Bounds;
use super::camera::Camera;
use super::culling::{Sides, visible_sides};
use super::surface::{Facing, Surface, Texels};
use crate::recording::{RecordedDraw, RecordedFrame, Recording};

/// Towards the light, in the camera's axes.
const LIGHT: Vec3 = vec3(-0.36, 0.72, -0.59);
const AMBIENT: f32 = 0.76;
const DIFFUSE: f32 = 0.32;
/// The back faces of a translucent box are fainter, so that what is inside shows.
const BACK_FACE_OPACITY: f32 = 0.4;

/// How far the shadow reaches from the middle, as a share of the model's width.
const SHADOW_REACH: f32 = 0.62;

/// The index of a model, and those of its textures.
type TexturedModel<'a> = (usize, &'a [Option<usize>]);

#[derive(Debug)]
pub(super) struct Scene<'a> {
    recording: &'a Recording,
    style: Style,
    visible_sides: HashMap<TexturedModel<'a>, Vec<Sides>>,
    shadow: Vec<[u8; 4]>,
    /// The bounds of the first frame. The shadow stays there, which keeps a GIF small.
    first_bounds: Bounds,
}

/// A visible quad, with its corners in the scene.
struct PosedQuad<'a> {
    draw: &'a RecordedDraw,
    quad: &'a Quad,
    corners: [Vec3; 4],
    is_mirrored: bool,
    sides: Sides,
}

impl<'a> Scene<'a> {
    pub fn new(recording: &'a Recording, style: Style) -> Self {
        let mut by_model = HashMap::new();
        for draw in recording.frames().iter().flat_map(|frame| &frame.draws) {
            by_model.entry((draw.model, &*draw.textures)).or_insert_with(|| {
                let quads = recording.models()[draw.model].mesh.quads();
                visible_sides(quads, |quad| texels(recording, draw, quad))
            });
        }
        let mut scene = Self {
            recording,
            style,
            visible_sides: by_model,
            shadow: shadow(),
            first_bounds: Bounds::EMPTY,
        };
        let first = recording.frames().iter().take(1).flat_map(|frame| scene.points(frame));
        scene.first_bounds = Bounds::of(first);
        scene
    }

    /// The corners of every visible quad, in every frame.
    pub fn visible_points(&self) -> impl Iterator<Item = Vec3> {
        self.recording.frames().iter().flat_map(|frame| self.points(frame))
    }

    /// A frame's surfaces, in the order of its draws.
    pub fn surfaces(&self, frame: &'a RecordedFrame, camera: &Camera) -> Vec<Surface<'_>> {
        let posed: Vec<_> = self.posed(frame).collect();
        let is_outside = !Bounds::of(posed.iter().flat_map(|it| it.corners)).contains(camera.eye);
        let surfaces = posed.iter().map(|posed| (posed.sides, self.surface(posed, camera)));
        let is_hidden = |sides, surface: &Surface<'_>| {
            (sides, surface.transparency, surface.facing)
                == (Sides::Front, Transparency::Cutout, Facing::Back)
        };
        let shown = surfaces.filter(|(sides, surface)| !(is_outside && is_hidden(*sides, surface)));
        shown.map(|(_, surface)| surface).collect()
    }

    fn points(&self, frame: &'a RecordedFrame) -> impl Iterator<Item = Vec3> {
        self.posed(frame).flat_map(|posed| posed.corners)
    }

    fn posed(&self, frame: &'a RecordedFrame) -> impl Iterator<Item = PosedQuad<'a>> {
        let scale = Affine3::from_scale(frame.scale);
        frame.draws.iter().flat_map(move |draw| {
            let quads = self.recording.models()[draw.model].mesh.quads();
            let uvs_move = (draw.uv_offset, draw.uv_scale) != (Vec2::ZERO, Vec2::ONE);
            let visible_sides = &self.visible_sides[&(draw.model, &*draw.textures)];
            quads.iter().zip(visible_sides).filter_map(move |(quad, &sides)| {
                let sides = if uvs_move { Sides::Both } else { sides };
                let bone = quad.bone.index();
                if draw.hidden[bone] || sides == Sides::Neither {
                    return None;
                }
                let matrix = scale * draw.matrices[bone];
                let corners = quad.positions.map(|corner| matrix.transform_point3(corner));
                let is_mirrored = matrix.matrix3.determinant() < 0.0;
                // A bone that is scaled to nothing is hidden.
                normal(corners).map(|_| PosedQuad { draw, quad, corners, is_mirrored, sides })
            })
        })
    }

    fn surface(&self, posed: &PosedQuad<'a>, camera: &Camera) -> Surface<'a> {
        let PosedQuad { draw, quad, corners, is_mirrored, .. } = *posed;
        let normal = normal(corners).unwrap_or_default();
        let side = normal.dot(camera.eye - corners[0]).signum();
        let is_front = (side > 0.0) != is_mirrored;
        let transparency = draw.transparencies[quad.bone.index()];
        let is_lit = self.style == Style::Lit && !draw.ignores_lighting;
        let light = AMBIENT + DIFFUSE * (camera.axes * normal * side).dot(LIGHT);
        let light = if is_lit && transparency != Transparency::Additive { light } else { 1.0 };
        let colour = draw.tint(Tint::Color).unwrap_or(Vec4::ONE);
        let overlay = draw.tint(Tint::Overlay).unwrap_or(Vec4::ZERO);
        Surface {
            corners,
            uvs: quad.uvs.map(|uv| uv * draw.uv_scale + draw.uv_offset),
            texels: texels(self.recording, draw, quad),
            transparency,
            gain: light * colour.xyz() * (1.0 - overlay.w),
            offset: light * overlay.xyz() * overlay.w,
            opacity: colour.w * if is_front { 1.0 } else { BACK_FACE_OPACITY },
            facing: if is_front { Facing::Front } else { Facing::Back },
        }
    }

    pub fn shadow(&self) -> Option<Surface<'_>> {
        let bounds = &self.first_bounds;
        let reach = SHADOW_REACH * (bounds.high - bounds.low);
        let uvs = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X];
        let corner = |uv: Vec2| {
            let towards = 2.0 * uv - 1.0;
            (bounds.centre() + reach * vec3(towards.x, 0.0, towards.y))
                .with_y(bounds.low.y.min(0.0))
        };
        (self.style == Style::Lit && reach.is_finite()).then(|| Surface {
            corners: uvs.map(corner),
            uvs,
            texels: Texels::new(&self.shadow, SHADOW_SIDE),
            transparency: Transparency::Translucent,
            gain: Vec3::ONE,
            offset: Vec3::ZERO,
            opacity: 1.0,
            facing: Facing::Front,
        })
    }
}

fn normal([a, b, _, d]: [Vec3; 4]) -> Option<Vec3> {
    (b - a).cross(d - a).try_normalize()
}

fn texels<'a>(recording: &'a Recording, draw: &RecordedDraw, quad: &Quad) -> Texels<'a> {
    let texture = draw.texture_of(quad).map(|index| &recording.textures()[index]);
    texture.map_or(Texels::PLAIN, |it| Texels::new(it.pixels(), it.width() as usize))
}
