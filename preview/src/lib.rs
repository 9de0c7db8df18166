#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod codes;
mod material;
mod recording;
mod texture;

pub use self::material::Material;
pub use self::recording::{MAX_FRAMES, Model, RecordedDraw, RecordedFrame, Recorder, Recording};
pub use self::texture::{MAX_TEXTURE_SIDE, Texture};
