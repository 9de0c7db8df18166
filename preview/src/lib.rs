#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod export;
pub mod graph;
pub mod plot;
mod recording;
mod render;
mod text;

pub use self::recording::{Recorder, Recording, frame_times};
pub use self::render::{ContactSheet, Picture, Renderer, Style, View};
