//! Poses: for each bone, deltas over its rest pose.

mod access;
mod binding;
mod buffer;
mod crossfade;
mod edits;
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
pub(crate) use self::mask::stacked;
pub use self::mask::{BlendMode, ChannelMask};
pub use self::planes::{BonePose, Pose};
pub use self::saved::{SavedEdits, SavedPose};
pub use self::scratch::Scratch;
pub use self::skeleton::Skeleton;
pub use self::skin::SkinMap;
