//! Geometry as textured quads, for a renderer.
//!
//! A vertex is in scene space and relative to its bone's pivot, so the bone's model matrix alone
//! takes it to its place.
//!
//! ```
//! use bedrock_anim::{Geometry, Mesh, Source};
//!
//! let file = r#"{ "geometry.crate": { "bones": [
//!     { "name": "box", "cubes": [{ "origin": [0, 0, 0], "size": [4, 4, 4], "uv": [0, 0] }] }
//! ] } }"#;
//! let mesh = Mesh::new(&Geometry::parse(&Source::new("crate.geo.json", file))?);
//! assert_eq!((mesh.vertices().count(), mesh.triangles().count()), (24, 12));
//! # Ok::<(), bedrock_anim::Diagnostic>(())
//! ```

use glam::{Affine3, BVec3, Mat3, Vec2, Vec3, vec2};

use crate::geometry::{Bone, BoneId, Cube, Face, FaceUv, Geometry};
use crate::space::{MIRROR, rotation_matrix};

/// How far Blockbench keeps inside a box UV's rectangle, so that its neighbours do not bleed in.
const BOX_UV_INSET: f32 = 1.0 / 64.0;

/// A flat cube is often inflated slightly, so that its two faces do not z-fight. A side face thinner
/// than this would show only as stray pixels, so it is left out.
const THINNEST_RIM: f32 = 1.0 / 128.0;

/// The faces of a geometry's cubes, bone by bone. Draw both sides of each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    quads: Vec<Quad>,
}

/// One face of a cube.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Quad {
    /// The corners, from the bone's pivot, anticlockwise as seen from the side of the normal.
    pub positions: [Vec3; 4],
    /// What each corner shows, in fractions of the texture, from its top left.
    pub uvs: [Vec2; 4],
    /// Of length 1. It points outwards, unless a negative size turns the cube inside out.
    pub normal: Vec3,
    /// The bone that it moves with.
    pub bone: BoneId,
    /// Which of a [`Project`](crate::Project)'s textures it shows; else 0.
    pub texture: usize,
}

/// A corner of a [`Quad`], with all that a vertex buffer needs.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Vertex {
    /// From the bone's pivot.
    pub position: Vec3,
    /// Of length 1.
    pub normal: Vec3,
    /// In fractions of the texture, from its top left.
    pub uv: Vec2,
    /// The bone that it moves with.
    pub bone: BoneId,
}

impl Mesh {
    /// The mesh of a geometry. Faces with no area, and bones with `neverRender`, are left out.
    pub fn new(geometry: &Geometry) -> Self {
        let mut quads = Vec::new();
        let bones = geometry.bone_ids().zip(geometry.bones());
        for (id, bone) in bones.filter(|(_, bone)| bone.is_rendered()) {
            for cube in bone.cubes() {
                let placed = PlacedCube::new(cube, bone);
                let quad = |face| placed.quad(face, id, geometry.texture_size());
                quads.extend(Face::ALL.into_iter().filter_map(quad));
            }
        }
        Self { quads }
    }

    /// The faces, in the order of their bones.
    pub fn quads(&self) -> &[Quad] {
        &self.quads
    }

    /// Four vertices for each quad.
    pub fn vertices(&self) -> impl Iterator<Item = Vertex> + Clone {
        self.quads.iter().flat_map(Quad::vertices)
    }

    /// Two triangles for each quad, as indices into [`vertices`](Self::vertices).
    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + Clone + use<> {
        (0..self.quads.len() as u32)
            .flat_map(|quad| Quad::TRIANGLES.map(|corners| corners.map(|corner| 4 * quad + corner)))
    }
}

impl Quad {
    /// The corners of its two triangles.
    pub const TRIANGLES: [[u32; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

    /// Its corners.
    pub fn vertices(&self) -> [Vertex; 4] {
        let Self { positions, uvs, normal, bone, .. } = *self;
        std::array::from_fn(|at| Vertex { position: positions[at], normal, uv: uvs[at], bone })
    }
}

/// The space that a cube takes up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cuboid {
    /// Its centre and how it is turned, from the bone's pivot.
    pub transform: Affine3,
    /// How far it reaches from its centre along each of its axes. None is negative.
    pub half_size: Vec3,
}

impl Bone {
    /// The space of each of its cubes, with their inflation, whether or not they have faces.
    pub fn cuboids(&self) -> impl ExactSizeIterator<Item = Cuboid> + Clone {
        self.cubes().iter().map(|cube| {
            let PlacedCube { low, high, turn, pivot, .. } = PlacedCube::new(cube, self);
            let transform = Affine3::from_mat3_translation(turn, pivot + turn * low.midpoint(high));
            Cuboid { transform, half_size: (high - low).abs() / 2.0 }
        })
    }
}

/// A cube in its bone's space.
struct PlacedCube<'a> {
    cube: &'a Cube,
    /// Two opposite corners, from the cube's pivot, before it is turned.
    low: Vec3,
    high: Vec3,
    turn: Mat3,
    pivot: Vec3,
}

impl<'a> PlacedCube<'a> {
    fn new(cube: &'a Cube, bone: &Bone) -> Self {
        let near = (cube.origin() - cube.pivot() - cube.inflate()) * MIRROR;
        let far = (cube.origin() - cube.pivot() + cube.size() + cube.inflate()) * MIRROR;
        let bind_pose = rotation_matrix(bone.bind_pose_rotation());
        Self {
            cube,
            low: near.with_x(far.x),
            high: far.with_x(near.x),
            turn: bind_pose * rotation_matrix(cube.rotation()),
            pivot: bind_pose * ((cube.pivot() - bone.pivot()) * MIRROR),
        }
    }

    fn quad(&self, face: Face, bone: BoneId, texture_size: Vec2) -> Option<Quad> {
        let shown = self.cube.face(face)?;
        let corners = corners(face).map(|is_high| Vec3::select(is_high, self.high, self.low));
        let (down, across) = (corners[1] - corners[0], corners[3] - corners[0]);
        let is_flat = self.cube.size().cmpeq(Vec3::ZERO).any();
        if is_flat && down.length().min(across.length()) < THINNEST_RIM {
            return None;
        }
        let normal = down.cross(across).try_normalize()?;
        let positions = corners.map(|corner| self.pivot + self.turn * corner);
        let inset = if self.cube.box_uv().is_some() { BOX_UV_INSET } else { 0.0 };
        let uvs = uvs(&shown, inset).map(|uv| uv / texture_size);
        let is_finite =
            positions.iter().all(|at| at.is_finite()) && uvs.iter().all(|uv| uv.is_finite());
        let (normal, texture) = (self.turn * normal, shown.texture());
        is_finite.then_some(Quad { positions, uvs, normal, bone, texture })
    }
}

/// Which corners of a cube show a picture's top left, bottom left, bottom right and top right.
fn corners(face: Face) -> [BVec3; 4] {
    let xyz = match face {
        Face::North => [0b110, 0b100, 0b000, 0b010],
        Face::East => [0b111, 0b101, 0b100, 0b110],
        Face::South => [0b011, 0b001, 0b101, 0b111],
        Face::West => [0b010, 0b000, 0b001, 0b011],
        Face::Up => [0b111, 0b110, 0b010, 0b011],
        Face::Down => [0b100, 0b101, 0b001, 0b000],
    };
    xyz.map(|bits| BVec3::new(bits & 0b100 != 0, bits & 0b010 != 0, bits & 0b001 != 0))
}

/// The UVs of a face's corners in texels, in the order of [`corners`].
fn uvs(shown: &FaceUv, inset: f32) -> [Vec2; 4] {
    let inset = shown.size().signum() * inset;
    let (start, end) = (shown.corner() + inset, shown.corner() + shown.size() - inset);
    let mut uvs = [start, vec2(start.x, end.y), end, vec2(end.x, start.y)];
    uvs.rotate_left(shown.quarter_turns().into());
    uvs
}
