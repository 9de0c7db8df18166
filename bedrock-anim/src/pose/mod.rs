//! Poses: for each bone, deltas over its rest pose.

mod buffer;
mod crossfade;
mod edit;
mod layout;
mod mask;
pub(crate) mod matrices;
mod planes;
mod saved;
mod scratch;
mod skeleton;
pub(crate) mod transpose;

pub use self::buffer::MatrixBuffer;
pub use self::crossfade::{Crossfade, FadeSide, RotationPath};
pub(crate) use self::layout::column_of;
pub(crate) use self::mask::stacked;
pub use self::mask::{BlendMode, ChannelMask};
pub use self::planes::{BonePose, Pose};
pub use self::saved::SavedPose;
pub use self::scratch::Scratch;
pub use self::skeleton::Skeleton;
