//! Bedrock's animation controllers: state machines whose states play lists of weighted entries.

mod advance;
mod definition;
mod emitters;
mod finished;
mod link;
mod player;
mod polyline;
mod pose;
mod read;
mod read_project;
mod saved;
mod status;
mod taken;
mod takeover;

pub use definition::{Animation, Controller, Entry, State, Transition};
pub use link::Playlist;
pub(crate) use link::StateQuerySlots;
pub(crate) use player::Takeover;
pub use player::{Player, TransitionLimit};
pub use saved::SavedPlayer;
pub use status::ControllerStatus;
pub use taken::TakenTransition;
