#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod actor;
mod asset;
mod creature;
mod effect;
#[cfg(feature = "mesh")]
mod mesh;
mod outfit;
#[cfg(feature = "pbr")]
mod pbr;
mod playback;
mod plugin;
mod queries;
mod report;
mod schedule;
#[cfg(feature = "mesh")]
mod skin_textures;
mod socket;

pub use blockrig;

pub use self::actor::{Equipment, Item, Locomotion, Skin};
pub use self::asset::{PackAsset, PackSettings};
pub use self::creature::Creature;
pub use self::effect::{EffectFired, EmitterStopped};
#[cfg(feature = "mesh")]
pub use self::mesh::{Joint, Mirroring, Paint, Surface};
pub use self::playback::Playback;
pub use self::plugin::BlockrigPlugin;
pub use self::queries::Queries;
pub use self::schedule::BlockrigSystems;
pub use self::socket::Socket;

/// What most apps need.
pub mod prelude {
    pub use blockrig::{EquipmentSlot, Motion, MotionEvent, Registry, RuntimeAnimation, query};

    pub use crate::{
        BlockrigPlugin, BlockrigSystems, Creature, EffectFired, EmitterStopped, Equipment,
        Locomotion, PackAsset, Playback, Queries, Skin, Socket,
    };
}
