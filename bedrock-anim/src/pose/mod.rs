//! Poses: for each bone, deltas over its rest pose.

mod access;
mod binding;
mod buffer;
mod crossfade;
mod edits;
mod lanes;
mod layout;
mod mask;
pub(crate) mod matrices;
mod planes;
mod saved;
mod scratch;
mod skeleton;
mod skin;
pub(crate) mod transpose;

pub use self::binding::BoneBindings;
pub use self::buffer::MatrixBuffer;
pub use self::crossfade::{Crossfade, FadeSide, RotationPath};
pub use self::edits::PoseEdits;
pub(crate) use self::layout::column_of;
pub use self::mask::{BlendMode, ChannelMask};
pub(crate) use self::mask::{UNWEIGHTED, stack_vector, stacked};
pub use self::planes::{BonePose, Pose};
pub use self::saved::{SavedEdits, SavedPose};
pub use self::scratch::Scratch;
pub use self::skeleton::Skeleton;
pub use self::skin::SkinMap;
