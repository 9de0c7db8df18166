#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod codes;
mod machine;
mod polyline;
mod runner;

pub use machine::{
    Animation, Controller, Entry, Player, Playlist, State, Transition, TransitionLimit,
};
pub use runner::Runner;
