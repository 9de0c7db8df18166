#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod animator;
pub mod attachments;
pub mod codes;
pub mod layers;
mod machine;
mod numbers;
mod polyline;
mod runner;

pub use machine::{
    Animation, Controller, Entry, Player, Playlist, State, Transition, TransitionLimit,
};
pub use runner::Runner;
