//! Finds the point of the model that each texel of a box UV layout covers.

use std::fs;
use std::path::Path;

use anyhow::Result;
use serde::Deserialize;

#[derive(Deserialize)]
struct GeometryFile {
    #[serde(rename = "minecraft:geometry")]
    geometries: [Geometry; 1],
}

#[derive(Deserialize)]
pub struct Geometry {
    description: Description,
    pub bones: Vec<Bone>,
}

#[derive(Deserialize)]
struct Description {
    texture_width: u32,
    texture_height: u32,
}

#[derive(Deserialize)]
pub struct Bone {
    pub name: String,
    #[serde(default)]
    pub cubes: Vec<Cube>,
}

#[derive(Deserialize)]
pub struct Cube {
    origin: [f32; 3],
    size: [u32; 3],
    uv: [u32; 2],
    #[serde(default)]
    pub mirror: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Face {
    Top,
    Bottom,
    Front,
    Back,
    Side,
}

pub struct Texel {
    pub uv: [u32; 2],
    pub face: Face,
    /// The size of its cube.
    pub size: [u32; 3],
    /// Its block of the cube, counted from the origin.
    pub cell: [u32; 3],
    /// The centre of that block in file coordinates, with nothing rotated.
    pub point: [f32; 3],
}

impl Geometry {
    pub fn read(path: &Path) -> Result<Self> {
        let GeometryFile { geometries: [geometry] } = serde_json::from_slice(&fs::read(path)?)?;
        Ok(geometry)
    }

    pub fn texture_size(&self) -> [u32; 2] {
        [self.description.texture_width, self.description.texture_height]
    }
}

impl Cube {
    pub fn texels(&self) -> Vec<Texel> {
        let [width, height, depth] = self.size;
        let mut texels = Vec::new();
        for (x, y, z) in cells(self.size) {
            let row = depth + height - 1 - y;
            let from_back = depth - 1 - z;
            let faces = [
                (y == height - 1, Face::Top, depth + x, from_back),
                (y == 0, Face::Bottom, depth + width + x, from_back),
                (x == 0, Face::Side, from_back, row),
                (z == 0, Face::Front, depth + x, row),
                (x == width - 1, Face::Side, depth + width + z, row),
                (z == depth - 1, Face::Back, 2 * (depth + width) - 1 - x, row),
            ];
            let cell = [x, y, z];
            let point = [0, 1, 2].map(|axis| self.origin[axis] + cell[axis] as f32 + 0.5);
            for (_, face, u, v) in faces.into_iter().filter(|&(exposed, ..)| exposed) {
                let uv = [self.uv[0] + u, self.uv[1] + v];
                texels.push(Texel { uv, face, size: self.size, cell, point });
            }
        }
        texels
    }
}

fn cells([width, height, depth]: [u32; 3]) -> impl Iterator<Item = (u32, u32, u32)> {
    (0..width).flat_map(move |x| (0..height).flat_map(move |y| (0..depth).map(move |z| (x, y, z))))
}
