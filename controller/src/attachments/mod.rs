//! Attachments: small worn models, such as a tail, whose clips are switched on by states, conditions
//! and an idle pool.
//!
//! A pack of the `blockrig` crate loads an [`Attachment`] with a registry of [`Conditions`], and its
//! entities wear it. Each of those has a [`Bearer`] that the host fills in, and the triggers read.

mod bearer;
mod built_in;
pub mod codes;
pub(crate) mod composition;
mod condition;
mod conditions;
mod definition;
mod fields;
pub(crate) mod file_cache;
mod hint;
pub(crate) mod link;
pub(crate) mod load;
pub(crate) mod player;
mod reference;
mod rng;

pub use self::bearer::{Bearer, BearerState, Fact, FactValue, Mood};
pub use self::composition::Motion;
pub use self::condition::Condition;
pub use self::conditions::{ConditionReader, Conditions};
pub use self::definition::Attachment;
pub use self::player::EntryStatus;
