//! How large a geometry may be, inheritance included.

use bedrock_json::{Diagnostic, Place, codes};

use crate::codes::located;

/// The most bones in a geometry.
pub const MAX_BONES: usize = 16_384;

/// The most bones on the way from a root to a leaf.
pub const MAX_BONE_DEPTH: usize = 1_024;

/// The most cubes in a geometry.
pub const MAX_CUBES: usize = 262_144;

/// The most polygons in the poly meshes of a geometry.
pub const MAX_POLYGONS: usize = 262_144;

/// The most texture meshes in a geometry.
pub const MAX_TEXTURE_MESHES: usize = 4_096;

/// The most faces that the texture meshes of a geometry may have together.
pub const MAX_TEXTURE_MESH_FACES: usize = 262_144;

/// The most geometries that one may inherit from, through its base and its base's bases.
pub const MAX_BASES: usize = 64;

/// Fails if a geometry has more than `limit` of `what`.
pub(crate) fn check(
    count: usize,
    limit: usize,
    what: &str,
    place: Option<&Place>,
) -> Result<(), Diagnostic> {
    if count <= limit {
        return Ok(());
    }
    let message = format!("the geometry has more than {limit} {what}");
    Err(located(Diagnostic::new(codes::LIMIT, message), place))
}
