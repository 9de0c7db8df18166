//! Cubes, and the parts of the texture that their faces show.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

/// A box of a [`Bone`](super::Bone), with the bone's defaults applied.
#[derive(Clone, Debug, PartialEq)]
pub struct Cube {
    pub(crate) origin: Vec3,
    pub(crate) size: Vec3,
    pub(crate) pivot: Vec3,
    pub(crate) rotation: Vec3,
    pub(crate) inflate: f32,
    pub(crate) is_mirrored: bool,
    pub(crate) uv: CubeUv,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum CubeUv {
    /// The top left corner of the unfolded box.
    Box(Vec2),
    /// In the order of [`Face::ALL`].
    PerFace(Arc<[Option<FaceUv>; 6]>),
}

impl Cube {
    /// Its lowest corner, before inflation.
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    /// Its extent, before inflation. A component may be zero or negative.
    pub fn size(&self) -> Vec3 {
        self.size
    }

    /// The point that it turns about: its centre, unless the file gives one.
    pub fn pivot(&self) -> Vec3 {
        self.pivot
    }

    /// Its rotation within its bone, in degrees.
    pub fn rotation(&self) -> Vec3 {
        self.rotation
    }

    /// How far all six faces are moved outwards.
    pub fn inflate(&self) -> f32 {
        self.inflate
    }

    /// Whether its box UV is flipped left to right. [`face`](Self::face) allows for it.
    pub fn is_mirrored(&self) -> bool {
        self.is_mirrored
    }

    /// The top left corner of its unfolded box, unless it has a rectangle for each face.
    pub fn box_uv(&self) -> Option<Vec2> {
        match self.uv {
            CubeUv::Box(corner) => Some(corner),
            CubeUv::PerFace(_) => None,
        }
    }

    /// What a face shows, in either kind of UV; `None` if it is not drawn.
    pub fn face(&self, face: Face) -> Option<FaceUv> {
        match &self.uv {
            CubeUv::Box(corner) => Some(self.box_face(*corner, face)),
            CubeUv::PerFace(faces) => faces[face as usize].clone(),
        }
    }

    fn box_face(&self, corner: Vec2, face: Face) -> FaceUv {
        let face = match face {
            Face::East if self.is_mirrored => Face::West,
            Face::West if self.is_mirrored => Face::East,
            _ => face,
        };
        let [w, h, d] = self.size.floor().to_array();
        let (mut offset, mut size) = match face {
            Face::North => (vec2(d, d), vec2(w, h)),
            Face::East => (vec2(0.0, d), vec2(d, h)),
            Face::South => (vec2(2.0 * d + w, d), vec2(w, h)),
            Face::West => (vec2(d + w, d), vec2(d, h)),
            Face::Up => (vec2(d, 0.0), vec2(w, d)),
            Face::Down => (vec2(d + w, d), vec2(w, -d)),
        };
        if self.is_mirrored {
            offset.x += size.x;
            size.x = -size.x;
        }
        FaceUv {
            corner: corner + offset,
            size,
            quarter_turns: 0,
            texture: 0,
            material_instance: None,
        }
    }
}

/// A side of a cube. The axes are those of scene space, where X is the file's −X.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Face {
    /// Towards −Z, the model's front.
    North,
    /// Towards +X, the model's right.
    East,
    /// Towards +Z.
    South,
    /// Towards −X.
    West,
    /// Towards +Y.
    Up,
    /// Towards −Y.
    Down,
}

impl Face {
    /// All six.
    pub const ALL: [Face; 6] =
        [Self::North, Self::East, Self::South, Self::West, Self::Up, Self::Down];

    /// Its key in a file.
    pub fn name(self) -> &'static str {
        match self {
            Self::North => "north",
            Self::East => "east",
            Self::South => "south",
            Self::West => "west",
            Self::Up => "up",
            Self::Down => "down",
        }
    }

    /// Its width and height on a cube of the given size.
    pub(super) fn size_on(self, cube: Vec3) -> Vec2 {
        match self {
            Self::North | Self::South => cube.xy(),
            Self::East | Self::West => cube.zy(),
            Self::Up | Self::Down => cube.xz(),
        }
    }
}

/// The rectangle of the texture that a face shows, in the units of
/// [`Geometry::texture_size`](super::Geometry::texture_size), from the top left.
#[derive(Clone, Debug, PartialEq)]
pub struct FaceUv {
    pub(crate) corner: Vec2,
    pub(crate) size: Vec2,
    pub(crate) quarter_turns: u8,
    pub(crate) texture: u32,
    pub(crate) material_instance: Option<Arc<str>>,
}

impl FaceUv {
    /// The corner at which it starts: the file's `uv`.
    pub fn corner(&self) -> Vec2 {
        self.corner
    }

    /// Its extent. A negative component flips the picture.
    pub fn size(&self) -> Vec2 {
        self.size
    }

    /// How often the picture is turned by 90°, clockwise as seen from outside: 0 to 3.
    pub fn quarter_turns(&self) -> u8 {
        self.quarter_turns
    }

    /// Which of a [`Project`](crate::Project)'s textures it shows. It is 0 in a geometry file.
    pub fn texture(&self) -> usize {
        self.texture as usize
    }

    /// The material instance that a block's face names.
    pub fn material_instance(&self) -> Option<&str> {
        self.material_instance.as_deref()
    }
}
