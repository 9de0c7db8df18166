//! Playing rigs. One update is written once, in [`cohort`], for one entity and for many.

mod cohort;
mod crowd;
mod frame;
mod host;
mod inputs;
mod instance;
mod workspace;

pub(crate) use self::cohort::check_dt;
pub use self::crowd::{Crowd, GeometryBuffer, Herd, HerdMut, Member, MemberMut};
pub use self::frame::{Effect, Frame};
pub use self::instance::Instance;
