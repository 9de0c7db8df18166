//! Render controllers: which geometry is drawn, with what textures, and which parts show.

mod definition;
mod draw;
mod link;
pub(crate) mod pattern;
mod transparency;

pub(crate) use self::definition::RenderController;
pub use self::definition::Tint;
pub use self::draw::Draw;
pub(crate) use self::link::{DrawPlan, Looks, Reading, Readings};
pub use self::transparency::Transparency;
