//! Attachments: small worn models, such as a tail, whose clips are switched on by states, conditions
//! and an idle pool.
//!
//! A [`Loader`](crate::Loader) reads an [`Attachment`] with a registry of [`Conditions`]. An
//! [`AttachmentPlayer`] plays it at some [`Mount`]s, and so does an entity of the `blockrig` crate.
//! Its triggers read a [`Bearer`], which the host fills in.

mod bearer;
mod built_in;
pub mod codes;

mod condition;
mod conditions;
mod definition;
mod entries;
mod fields;
pub(crate) mod file_cache;
mod hint;
pub(crate) mod load;
pub(crate) mod mount;
pub(crate) mod mounted;
mod player;
mod reference;
pub(crate) mod saved_bearer;
pub(crate) mod state;
mod worn;

pub use self::bearer::{Bearer, BearerState, Fact, FactValue, Mood};

pub use self::condition::Condition;
pub use self::conditions::{ConditionReader, Conditions};
pub use self::definition::Attachment;
pub use self::entries::EntryStatus;
pub use self::mount::Mount;
pub use self::player::{AttachmentPlayer, SavedAttachmentPlayer};
pub use self::state::{AttachmentMut, Motion};
pub use self::worn::Worn;
