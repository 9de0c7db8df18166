//! Models: bones, cubes, meshes and locators, from both of Bedrock's geometry formats.
//!
//! Everything here is in the file's coordinates and signs. Points are in model units, 16 to a
//! block, measured from the model's origin as if no bone were rotated.
//!
//! ```
//! use bedrock_anim::{Geometry, Source};
//!
//! let file = r#"{ "geometry.crab": { "bones": [
//!     { "name": "claw", "parent": "Body", "pivot": [4, 2, 0] },
//!     { "name": "body" }
//! ] } }"#;
//! let crab = Geometry::parse(&Source::new("crab.geo.json", file))?;
//! let claw = crab.bone("claw").unwrap();
//! assert_eq!(claw.parent(), crab.bone_id("body"));
//! assert_eq!(claw.pivot().x, 4.0);
//! # Ok::<(), bedrock_anim::Diagnostic>(())
//! ```
//!
//! A geometry may inherit from one in another file, so a whole pack goes through a [`GeometrySet`].

mod bone;
pub(crate) mod build;
pub(crate) mod cube;
mod definition;
mod inherit;
pub(crate) mod limits;
mod model;
mod poly_mesh;
mod read;
mod rest_pose;
mod set;
pub(crate) mod skipped;
mod texture_mesh;

pub use bone::{Bone, BoneId, Locator};
pub use cube::{Cube, Face, FaceUv};
pub use model::{Geometry, VisibleBounds};
pub(crate) use model::{Header, Radii};
pub use poly_mesh::{Corner, PolyMesh, Polygon};
pub(crate) use read::defines_geometry;
pub use set::GeometrySet;
pub(crate) use set::choose;
pub use texture_mesh::TextureMesh;
