//! Playing rigs. One update is written once, in [`update`], for one entity and for many.

mod batch;
mod crowd;
mod frame;
mod host;
mod inputs;
mod instance;
mod member;
mod overlay;
mod update;
mod wearing;
mod workspace;

pub use self::crowd::{Crowd, GeometryBuffer, Herd, HerdMut, MemberMut};
pub use self::frame::{Draw, Effect, Frame, HitBox, Worn};
pub use self::instance::Instance;
pub use self::member::Member;
pub(crate) use self::update::check_dt;
pub use self::wearing::AttachmentMut;
