//! The faces of a cube.

use glam::{Affine3, BVec3, Mat3, Vec2, Vec3, vec2};

use super::face::{Cuboid, Quad};
use crate::geometry::{Bone, BoneId, Cube, Face, FaceUv};
use crate::space::{MIRROR, rotation_matrix};

/// How far Blockbench keeps inside a box UV's rectangle, so that its neighbours do not bleed in.
const BOX_UV_INSET: f32 = 1.0 / 64.0;

/// A flat cube is often inflated slightly, so that its two faces do not z-fight. A side face thinner
/// than this would show only as stray pixels, so it is left out.
const THINNEST_RIM: f32 = 1.0 / 128.0;

/// A cube in its bone's space.
pub(super) struct PlacedCube<'a> {
    cube: &'a Cube,
    /// Two opposite corners, from the cube's pivot, before it is turned.
    low: Vec3,
    high: Vec3,
    turn: Mat3,
    pivot: Vec3,
}

impl<'a> PlacedCube<'a> {
    pub fn new(cube: &'a Cube, bone: &Bone) -> Self {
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

    pub fn cuboid(&self) -> Cuboid {
        let Self { low, high, turn, pivot, .. } = *self;
        let transform = Affine3::from_mat3_translation(turn, pivot + turn * low.midpoint(high));
        Cuboid { transform, half_size: (high - low).abs() / 2.0 }
    }

    pub fn quad(&self, face: Face, bone: BoneId, texture_size: Vec2) -> Option<Quad> {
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
        Quad::parallelogram(positions, uvs, self.turn * normal, bone, shown.texture())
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
    xyz.map(box_corner)
}

/// Whether a corner is at the high end of X, Y and Z, from three bits in that order.
pub(super) fn box_corner(bits: u8) -> BVec3 {
    BVec3::new(bits & 0b100 != 0, bits & 0b010 != 0, bits & 0b001 != 0)
}

/// The UVs of a face's corners in texels, in the order of [`corners`].
fn uvs(shown: &FaceUv, inset: f32) -> [Vec2; 4] {
    let inset = shown.size().signum() * inset;
    let (start, end) = (shown.corner() + inset, shown.corner() + shown.size() - inset);
    let mut uvs = [start, vec2(start.x, end.y), end, vec2(end.x, start.y)];
    uvs.rotate_left(shown.quarter_turns().into());
    uvs
}
