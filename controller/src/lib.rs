#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

pub mod codes;
mod machine;
mod polyline;

pub use machine::{
    Animation, Controller, Entry, Player, Playlist, State, Transition, TransitionLimit,
};
