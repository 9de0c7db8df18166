//! Attachments: small worn models, such as a tail, whose clips are switched on by states, conditions
//! and an idle pool.
//!
//! An [`Attachment`] is loaded with a registry of [`Conditions`], and linked once into a
//! [`LinkedAttachment`]. Each wearer has a [`Bearer`] that the host fills in, and an
//! [`AttachmentPlayer`]. A [`Composition`] puts the clips' pose among the host's own motion.

mod bearer;
mod built_in;
pub mod codes;
mod composition;
mod condition;
mod conditions;
mod definition;
mod dice;
mod fields;
mod hint;
mod link;
mod load;
mod player;
mod reference;
mod shelf;

pub use self::bearer::{Bearer, BearerState, Fact, FactValue, Mood};
pub use self::composition::{Composition, Motion, Side};
pub use self::condition::Condition;
pub use self::conditions::{ConditionReader, Conditions};
pub use self::definition::Attachment;
pub use self::link::LinkedAttachment;
pub use self::player::{AttachmentPlayer, EntryStatus};
