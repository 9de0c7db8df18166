//! Poses: for each bone, deltas over its rest pose.

mod channels;
mod crossfade;
mod edit;
mod layout;
pub(crate) mod matrices;
mod planes;
mod scratch;
mod skeleton;
pub(crate) mod transpose;

pub(crate) use self::channels::stacked;
pub use self::channels::{BlendMode, Channels};
pub use self::crossfade::{Crossfade, FadeSide, RotationPath};
pub(crate) use self::layout::column_of;
pub use self::planes::{BonePose, Pose};
pub use self::scratch::Scratch;
pub use self::skeleton::Skeleton;
