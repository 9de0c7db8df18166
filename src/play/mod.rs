//! Playing rigs. One update is written once, in [`update`], for one entity and for many.

mod attachments;
mod batch;
mod crowd;
mod entity_target;
mod equipment;
mod frame;
mod geometry_queries;
mod host;
mod inputs;
mod inspect;
mod instance;
mod member;
mod motion;
mod overlays;
mod properties;
mod snapshot;
mod target;
mod update;
mod workspace;

pub use self::crowd::{Cast, Crowd, GeometryBuffer, Herd, HerdMut, MemberMut};
pub use self::entity_target::EntityTarget;
pub use self::equipment::ItemMut;
pub use self::frame::{Draw, Drawable, Effect, Frame, Owner};
pub use self::instance::Instance;
pub use self::member::Member;
pub use self::snapshot::Snapshot;
pub(crate) use self::update::check_dt;
