//! Attachments: small worn models, such as a tail, whose clips are switched on by states, conditions
//! and an idle pool.
//!
//! A [`Loader`](crate::Loader) reads an [`Attachment`] with a registry of [`Conditions`]. An
//! [`AttachmentPlayer`] plays it at some [`Mount`]s, and so does an entity of the `blockrig` crate.
//! Those are the host's own, or the [`Points`] that it targets. Its triggers read a [`Bearer`], which the host fills in.

mod appearance;
mod bearer;
mod built_in;
mod canonical_json;
pub mod codes;
mod condition;
mod conditions;
mod definition;
mod doctor;
mod entries;
mod fields;
pub(crate) mod file_cache;
mod hiding;
mod hint;
mod known_bones;
pub(crate) mod load;
pub(crate) mod mount;
pub(crate) mod mounted;
mod named;
mod placement;
mod player;
mod points;
mod pose_angles;
mod poses;
mod reference;
pub(crate) mod saved_bearer;
pub(crate) mod state;
mod stock;
mod stock_conditions;
mod worn;

pub use self::appearance::AttachmentTint;
pub use self::bearer::{Bearer, BearerState, Fact, FactValue, Mood, TintSource};
pub use self::condition::Condition;
pub use self::conditions::{ConditionReader, Conditions};
pub use self::definition::Attachment;
pub use self::entries::EntryStatus;
pub use self::mount::Mount;
pub use self::player::{AttachmentPlayer, SavedAttachmentPlayer};
pub use self::points::Points;
pub use self::state::{AttachmentMut, Motion};
pub use self::stock::{Stock, StockFact};
pub use self::worn::Worn;
