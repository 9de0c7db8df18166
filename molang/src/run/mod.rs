//! The bytecode, and the machine that runs it for one entity or for many.
//!
//! The machine knows only columns of `f32`, called cells. A value that may be more than a number
//! takes two: its number, which is then 0, and a [`Tag`](tag::Tag). Branches are selects, and
//! effects take a predicate, so the same instructions serve any number of lanes.

mod call;
pub(crate) mod code;
mod derived;
mod entity;
mod entity_mut;
pub(crate) mod handlers;
mod heap;
mod inherit;
pub(crate) mod instruction;
mod isolated;
pub(crate) mod layout;
mod linked;
mod machine;
mod member_slots;
mod members;
mod mirror;
mod overflow;
mod population;
mod program;
mod quota;
pub(crate) mod routine;
mod saved;
mod scope;
mod single;
mod slot;
mod state;
pub(crate) mod symbols;
pub(crate) mod tag;
pub(crate) mod threaded;
mod transfer;
mod unset;
mod view;
pub(crate) mod warning;

pub use call::{Call, EntityCall, Host};
pub use derived::DerivedName;
pub use entity::Entity;
pub use entity_mut::EntityMut;
pub use isolated::IsolatedCondition;
pub(crate) use linked::Summary;
pub use linked::{LinkedModule, ProgramId};
pub use mirror::Mirror;
pub(crate) use mirror::NewSlots;
pub use population::Population;
pub use program::Program;
pub use saved::SavedState;
pub use scope::Scope;
pub use slot::{Slot, SlotCell};
pub use state::{Batch, DEFAULT_BUDGET, State};
pub use warning::{Warning, WarningKind};
