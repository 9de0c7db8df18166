//! Playing rigs. One update is written once, in [`update`], for one entity and for many.

mod cohort;
mod crowd;
mod frame;
mod host;
mod inputs;
mod instance;
mod overlay;
mod update;
mod workspace;

pub use self::crowd::{Crowd, GeometryBuffer, Herd, HerdMut, Member, MemberMut};
pub use self::frame::{Effect, Frame};
pub use self::instance::Instance;
pub use self::overlay::{AttachmentMut, Worn};
pub(crate) use self::update::check_dt;
