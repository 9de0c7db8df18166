#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod availability;
mod bindings;
mod catalog;
mod clocks;
mod defaults;
mod equipment;
mod error;
mod geometry;
mod info;
mod motion;
mod properties;
pub mod query;
mod registry;
mod table;

pub use availability::{Restriction, Side};
pub use bindings::Bindings;
pub use catalog::Catalog;
pub use clocks::{ATTACK_TICKS, Clocks, GRAZE_TICKS, ROAR_TICKS, SavedClocks};
pub use equipment::{EquipmentSlot, ItemId};
pub use error::RegisterError;
pub use info::{Arity, Info, Kind, Origin, Query};
pub use molang;
pub use molang::time::TICKS_PER_SECOND;
pub use motion::{
    BodyRule, Motion, MotionBindings, MotionEvent, MotionRule, MotionState, SavedMotion,
};
pub use properties::{Properties, Property, PropertyId, PropertyType};
pub use registry::{Ask, Registry};

/// What the other crates of blockrig share with this one. Like every hidden item, it is outside the
/// stability promise, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::catalog::{ACTION_PROGRESS, AGE};
    pub use crate::equipment::{ATTACHABLE_CONTEXT, HOLDER};
    pub use crate::geometry::{
        BONE_ORIGIN, BONE_PIVOT, BONE_ROTATION, LOCATOR_OFFSET, ROOT_LOCATOR_OFFSET,
    };
}
