#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod export;
pub mod graph;
pub mod plot;
mod recording;
mod render;
mod text;

pub use self::recording::{MAX_FRAMES, Model, RecordedDraw, RecordedFrame, Recorder, Recording};
pub use self::render::{GifEncoder, MAX_PICTURE_SIDE, Picture, Renderer, Style, View};
