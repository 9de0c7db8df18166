//! From the draws of a frame to lit surfaces.

use std::collections::HashMap;

use blockrig::Transparency;
use blockrig::anim::mesh::Quad;
use blockrig::glam::{Affine2, Affine3, Vec2, Vec3, Vec4Swizzles, vec3};
use blockrig::material::{Baked, Cull, DepthFunc};

use super::Style;
use super::backdrop::{SHADOW_SIDE, shadow};
use super::bounds::Bounds;
use super::camera::Camera;
use super::culling::{Sides, visible_sides};
use super::surface::{Facing, Surface, Texels};
use crate::recording::{Look, Recording};

/// Towards the light, in the camera's axes.
const LIGHT: Vec3 = vec3(-0.36, 0.72, -0.59);
const AMBIENT: f32 = 0.76;
const DIFFUSE: f32 = 0.32;

/// How far the shadow reaches from the middle, as a share of the model's width.
const SHADOW_REACH: f32 = 0.62;

/// The most pairs of a model and its images whose hidden faces are searched for.
const MAX_SEARCHES: usize = 64;

#[derive(Debug)]
pub(super) struct Scene<'a> {
    recording: &'a Recording,
    style: Style,
    /// For each solid image that glows, its texels with an alpha that says how far they are lit.
    glowing: Vec<Option<Vec<[u8; 4]>>>,
    /// The sides of each face of a model, as far as its images show.
    visible_sides: Vec<Vec<Sides>>,
    /// For each draw of each frame, an index in `visible_sides` if it has one.
    sides_of_draws: Vec<Vec<Option<usize>>>,
    shadow: Vec<[u8; 4]>,
    /// The bounds of the first frame. The shadow stays there, which keeps a GIF small.
    first_bounds: Bounds,
}

/// A visible face, with its corners in the scene.
struct PosedQuad<'a> {
    look: &'a Look,
    quad: &'a Quad,
    corners: [Vec3; 4],
    normal: Vec3,
    layer: u32,
    is_mirrored: bool,
    sides: Sides,
}

impl<'a> Scene<'a> {
    pub fn new(recording: &'a Recording, style: Style) -> Self {
        let mut scene = Self {
            recording,
            style,
            glowing: recording.images().iter().map(glowing_texels).collect(),
            visible_sides: Vec::new(),
            sides_of_draws: Vec::new(),
            shadow: shadow(),
            first_bounds: Bounds::EMPTY,
        };
        scene.find_visible_sides();
        scene.first_bounds = Bounds::of(scene.points(0));
        scene
    }

    fn find_visible_sides(&mut self) {
        let is_still = |look: &Look| !look.is_animated && look.uv_transform == Affine2::IDENTITY;
        let (mut known, mut all) = (HashMap::new(), Vec::new());
        for frame in self.recording.frames() {
            let of_draws = frame.draws.iter().map(|draw| {
                let images = draw.looks.iter().map(|look| is_still(look).then_some(look.image));
                let key = (draw.model, Vec::from_iter(images), &draw.group_looks);
                if all.len() < MAX_SEARCHES && !known.contains_key(&key) {
                    let model = &self.recording.models()[draw.model];
                    let look = |face: usize| draw.look(model.group_of_face[face] as usize);
                    let texels = |face| is_still(look(face)).then(|| self.texels(look(face)));
                    let mut sides = visible_sides(model.mesh.quads(), texels);
                    if draw.looks.iter().any(|look| look.transparency.blends()) {
                        // The back of any face may show through one that blends.
                        let fronts = sides.iter_mut().filter(|sides| **sides == Sides::Front);
                        fronts.for_each(|sides| *sides = Sides::Both);
                    }
                    known.insert(key.clone(), all.len());
                    all.push(sides);
                }
                known.get(&key).copied()
            });
            let of_draws = of_draws.collect();
            self.sides_of_draws.push(of_draws);
        }
        self.visible_sides = all;
    }

    /// The corners of every visible quad, in every frame.
    pub fn visible_points(&self) -> impl Iterator<Item = Vec3> {
        (0..self.recording.frame_count()).flat_map(|frame| self.points(frame))
    }

    /// A frame's surfaces, in the order of its draws.
    pub fn surfaces(&self, frame: usize, camera: &Camera) -> Vec<Surface<'_>> {
        let posed: Vec<_> = self.posed(frame).collect();
        let is_outside = !Bounds::of(posed.iter().flat_map(|it| it.corners)).contains(camera.eye);
        let shown = posed.iter().filter_map(|posed| {
            let is_towards = posed.normal.dot(camera.eye - posed.corners[0]) > 0.0;
            let facing = if is_towards != posed.is_mirrored { Facing::Front } else { Facing::Back };
            let cull =
                if posed.quad.is_two_sided() { Cull::None } else { posed.look.material.cull() };
            let is_culled = match (cull, facing) {
                (Cull::Front, Facing::Front) | (Cull::Back, Facing::Back) => true,
                (Cull::None, Facing::Back) => is_outside && posed.sides == Sides::Front,
                _ => false,
            };
            let seen_normal = if is_towards { posed.normal } else { -posed.normal };
            (!is_culled).then(|| self.surface(posed, facing, camera.axes * seen_normal))
        });
        shown.collect()
    }

    fn points(&self, frame: usize) -> impl Iterator<Item = Vec3> {
        self.posed(frame).flat_map(|posed| posed.corners)
    }

    fn posed(&self, frame: usize) -> impl Iterator<Item = PosedQuad<'a>> {
        let (sides, frame) = (&self.sides_of_draws[frame], &self.recording.frames()[frame]);
        let scale = Affine3::from_scale(frame.scale);
        let mut layers = 0;
        frame.draws.iter().zip(sides).flat_map(move |(draw, sides)| {
            let first_layer = layers;
            layers += draw.looks.len() as u32;
            let sides = sides.map(|index| &self.visible_sides[index]);
            let faces = self.recording.models()[draw.model].faces().enumerate();
            faces.filter_map(move |(index, (quad, group))| {
                let (look, sides) = (draw.look(group), sides.map_or(Sides::Both, |all| all[index]));
                if !draw.shows(quad.bone, look) || sides == Sides::Neither {
                    return None;
                }
                let matrix = scale * draw.matrices[quad.bone.index()];
                let corners @ [a, b, _, d] = quad.positions.map(|at| matrix.transform_point3(at));
                // A bone that is scaled to nothing is hidden.
                let normal = (b - a).cross(d - a).try_normalize()?;
                let is_mirrored = matrix.matrix3.determinant() < 0.0;
                let layer = first_layer + draw.group_looks[group];
                Some(PosedQuad { look, quad, corners, normal, layer, is_mirrored, sides })
            })
        })
    }

    /// `normal` is that of the side that is seen, in the camera's axes.
    fn surface(&self, posed: &PosedQuad<'a>, facing: Facing, normal: Vec3) -> Surface<'_> {
        let PosedQuad { look, quad, corners, layer, .. } = *posed;
        let Look { material, transparency, color, overlay, .. } = *look;
        let is_lit = self.style == Style::Lit
            && !look.ignores_lighting
            && transparency != Transparency::Additive;
        Surface {
            corners,
            is_triangle: quad.is_triangle(),
            uvs: quad.uvs.map(|uv| look.uv_transform.transform_point2(uv)),
            texels: self.texels(look),
            transparency,
            gain: color.xyz() * (1.0 - overlay.w),
            offset: overlay.xyz() * overlay.w,
            light: if is_lit { AMBIENT + DIFFUSE * normal.dot(LIGHT) } else { 1.0 },
            glows: is_lit && material.is_emissive(),
            ignores_depth: material.depth_func() == Some(DepthFunc::Always),
            layer,
            opacity: color.w,
            facing,
        }
    }

    fn texels(&self, look: &Look) -> Texels<'_> {
        let Some(image) = look.image else { return Texels::PLAIN };
        let color = self.recording.images()[image].color();
        let pixels = self.glowing[image].as_deref().unwrap_or(color.pixels());
        let mut texels = Texels::new(pixels, color.width() as usize);
        texels.is_clamped = !look.material.repeats();
        texels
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
            is_triangle: false,
            uvs,
            texels: Texels::new(&self.shadow, SHADOW_SIDE),
            transparency: Transparency::Translucent,
            gain: Vec3::ONE,
            offset: Vec3::ZERO,
            light: 1.0,
            glows: false,
            ignores_depth: false,
            layer: 0,
            opacity: 1.0,
            facing: Facing::Front,
        })
    }
}

/// In an image that blends, alpha says how far a texel is lit already, as well as how opaque it is.
fn glowing_texels(image: &Baked) -> Option<Vec<[u8; 4]>> {
    let glow = image.glow().filter(|_| !image.transparency().blends())?;
    let texel = |(&[red, green, blue, alpha], glow): (&[u8; 4], &[u8; 4])| {
        // Alpha 0 is left to the holes.
        [red, green, blue, (u8::MAX - glow[3]).max(1).min(alpha)]
    };
    Some(image.color().pixels().iter().zip(glow.pixels()).map(texel).collect())
}
