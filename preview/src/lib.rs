#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod codes;
pub mod export;
pub mod graph;
mod material;
pub mod plot;
mod recording;
mod render;
mod text;
mod texture;

pub use self::material::Material;
pub use self::recording::{MAX_FRAMES, Model, RecordedDraw, RecordedFrame, Recorder, Recording};
pub use self::render::{GifEncoder, MAX_PICTURE_SIDE, Picture, Renderer, Style, View};
pub use self::texture::{MAX_TEXTURE_SIDE, Texture};
