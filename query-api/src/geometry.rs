//! The functions behind the queries that read a geometry. Whoever knows the geometry answers them.
//!
//! Each is given a name and an axis, and no [`Registry`](crate::Registry) uses their numbers.

use molang::FunctionId;

/// That of `query.get_default_bone_pivot`.
pub const BONE_PIVOT: FunctionId = FunctionId::new(u32::MAX);
/// That of `query.get_locator_offset`.
pub const LOCATOR_OFFSET: FunctionId = FunctionId::new(u32::MAX - 0x100);
/// That of `query.bone_origin`. It gives 1 for axis 3 of a known bone, and nothing if there is no axis.
pub const BONE_ORIGIN: FunctionId = FunctionId::new(u32::MAX - 0x101);
/// As [`BONE_ORIGIN`], for `query.bone_rotation`.
pub const BONE_ROTATION: FunctionId = FunctionId::new(u32::MAX - 0x102);
/// That of `query.get_root_locator_offset`, which reads the geometry of an attachable's holder.
pub const ROOT_LOCATOR_OFFSET: FunctionId = FunctionId::new(u32::MAX - 0x103);
