//! A geometry as its file gives it. What is `None` here may still be inherited.

use bedrock_json::Place;
use glam::Vec3;

use super::build::LocatorData;
use super::cube::Cube;
use super::model::Header;
use super::poly_mesh::PolyMesh;
use super::texture_mesh::TextureMesh;

#[derive(Debug)]
pub(super) struct Definition {
    pub header: Header,
    /// The geometry that it inherits from.
    pub base: Option<Reference>,
    pub bones: Vec<BoneDefinition>,
}

/// A name that is still to be looked up.
#[derive(Debug)]
pub(super) struct Reference {
    pub name: String,
    pub place: Place,
}

#[derive(Debug, Default)]
pub(super) struct BoneDefinition {
    pub name: String,
    pub parent: Option<Reference>,
    pub pivot: Option<Vec3>,
    pub rotation: Option<Vec3>,
    pub bind_pose_rotation: Option<Vec3>,
    pub mirror: Option<bool>,
    pub inflate: Option<f32>,
    pub never_render: Option<bool>,
    pub binding: Option<String>,
    /// Whether it discards the cubes and meshes that it inherits.
    pub reset: bool,
    pub cubes: Vec<CubeDefinition>,
    pub poly_mesh: Option<Box<PolyMesh>>,
    pub texture_meshes: Box<[TextureMesh]>,
    pub locators: Option<Vec<LocatorData>>,
}

#[derive(Debug)]
pub(super) struct CubeDefinition {
    /// All but the two fields below, for which its bone has the default.
    pub shape: Cube,
    pub mirror: Option<bool>,
    pub inflate: Option<f32>,
}
