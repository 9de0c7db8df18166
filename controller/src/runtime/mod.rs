//! Runtime animations: the clips that `/playanimation` and its packet start on a running entity.

mod controller;
mod controllers;
mod playing;
mod request;
mod saved;

pub use self::controllers::{RuntimeControllers, RuntimeScope};
pub use self::request::RuntimeAnimation;
pub use self::saved::SavedRuntime;
