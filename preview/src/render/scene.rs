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
use super::cover::{Cover, covers};
use super::surface::{Depth, Surface, Texels};
use crate::recording::{RecordedDraw, RecordedFrame, Recording};

/// Towards the light, in the camera's axes.
const LIGHT: Vec3 = vec3(-0.36, 0.72, -0.59);
const AMBIENT: f32 = 0.76;
const DIFFUSE: f32 = 0.32;
/// The far wall of a translucent shell is fainter, so that what is inside shows.
const FAR_WALL_OPACITY: f32 = 0.4;

/// How far the shadow reaches from the middle, as a share of the model's width.
const SHADOW_REACH: f32 = 0.62;

/// The index of a model, and those of its textures.
type Skin<'a> = (usize, &'a [Option<usize>]);

#[derive(Debug)]
pub(super) struct Scene<'a> {
    recording: &'a Recording,
    style: Style,
    covers: HashMap<Skin<'a>, Vec<Cover>>,
    shadow: Vec<[u8; 4]>,
    /// Of the first frame. The shadow stays there, which keeps a GIF small.
    stance: Bounds,
}

/// A quad that shows, with its corners in the scene.
struct Posed<'a> {
    draw: &'a RecordedDraw,
    quad: &'a Quad,
    corners: [Vec3; 4],
    is_mirrored: bool,
    cover: Cover,
}

impl<'a> Scene<'a> {
    pub fn new(recording: &'a Recording, style: Style) -> Self {
        let mut by_skin = HashMap::new();
        for draw in recording.frames().iter().flat_map(|frame| &frame.draws) {
            by_skin.entry((draw.model, &*draw.textures)).or_insert_with(|| {
                let quads = recording.models()[draw.model].mesh.quads();
                covers(quads, |quad| texels(recording, draw, quad))
            });
        }
        let mut scene =
            Self { recording, style, covers: by_skin, shadow: shadow(), stance: Bounds::EMPTY };
        let first = recording.frames().iter().take(1).flat_map(|frame| scene.points(frame));
        scene.stance = Bounds::of(first);
        scene
    }

    /// The corners of all that shows, in every frame.
    pub fn visible_points(&self) -> impl Iterator<Item = Vec3> {
        self.recording.frames().iter().flat_map(|frame| self.points(frame))
    }

    /// In the order of the draws.
    pub fn surfaces(&self, frame: &'a RecordedFrame, camera: &Camera) -> Vec<Surface<'_>> {
        let posed: Vec<_> = self.posed(frame).collect();
        let is_outside = !Bounds::of(posed.iter().flat_map(|it| it.corners)).contains(camera.eye);
        let surfaces = posed.iter().map(|posed| (posed.cover, self.surface(posed, camera)));
        let is_hidden = |cover, surface: &Surface<'_>| {
            (cover, surface.transparency, surface.depth)
                == (Cover::Front, Transparency::Cutout, Depth::Back)
        };
        let shown = surfaces.filter(|(cover, surface)| !(is_outside && is_hidden(*cover, surface)));
        shown.map(|(_, surface)| surface).collect()
    }

    fn points(&self, frame: &'a RecordedFrame) -> impl Iterator<Item = Vec3> {
        self.posed(frame).flat_map(|posed| posed.corners)
    }

    fn posed(&self, frame: &'a RecordedFrame) -> impl Iterator<Item = Posed<'a>> {
        let scale = Affine3::from_scale(frame.scale);
        frame.draws.iter().flat_map(move |draw| {
            let quads = self.recording.models()[draw.model].mesh.quads();
            let uvs_move = (draw.uv_offset, draw.uv_scale) != (Vec2::ZERO, Vec2::ONE);
            let covers = &self.covers[&(draw.model, &*draw.textures)];
            quads.iter().zip(covers).filter_map(move |(quad, &cover)| {
                let cover = if uvs_move { Cover::BothSides } else { cover };
                let bone = quad.bone.index();
                if draw.hidden[bone] || cover == Cover::Nothing {
                    return None;
                }
                let matrix = scale * draw.matrices[bone];
                let corners = quad.positions.map(|corner| matrix.transform_point3(corner));
                let is_mirrored = matrix.matrix3.determinant() < 0.0;
                // A bone that is scaled to nothing is hidden.
                normal(corners).map(|_| Posed { draw, quad, corners, is_mirrored, cover })
            })
        })
    }

    fn surface(&self, posed: &Posed<'a>, camera: &Camera) -> Surface<'a> {
        let Posed { draw, quad, corners, is_mirrored, .. } = *posed;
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
            lift: light * overlay.xyz() * overlay.w,
            opacity: colour.w * if is_front { 1.0 } else { FAR_WALL_OPACITY },
            depth: if is_front { Depth::Front } else { Depth::Back },
        }
    }

    pub fn shadow(&self) -> Option<Surface<'_>> {
        let bounds = &self.stance;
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
            lift: Vec3::ZERO,
            opacity: 1.0,
            depth: Depth::Front,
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
