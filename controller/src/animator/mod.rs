//! A state machine that is built in code, is driven by parameters, and animates any typed property.
//!
//! A [`Machine`] is the shared definition, and an [`Animator`] runs it on a [`Target`]. A time
//! is in seconds or a `Duration`, and names are case-sensitive.
//!
//! ```
//! use bedrock_controller::animator::*;
//!
//! struct Lamp(f32);
//!
//! impl Target for Lamp {
//!     fn resolve(&self, path: &str) -> Option<usize> {
//!         (path == "power").then_some(0)
//!     }
//!     fn get(&self, _: usize) -> Value {
//!         self.0.into()
//!     }
//!     fn set(&mut self, _: usize, value: Value) {
//!         if let Value::Number(power) = value {
//!             self.0 = power;
//!         }
//!     }
//! }
//!
//! let mut machine = Machine::builder();
//! let lit = machine.boolean("lit", false);
//! let off = machine.state("off", Clip::new("off"));
//! let on = machine.state("on", Clip::new("on").with_track(Track::new("power", [(0.0, 60.0)])));
//! machine.transition(Transition::new(off, on).when(lit.is(true)).with_duration(2.0));
//!
//! let (mut lamp, mut claims) = (Lamp(0.0), Claims::new());
//! let mut animator = Animator::new(&machine.build()?);
//! animator.play(&mut lamp, &mut claims)?;
//! animator.set_boolean(lit, true)?;
//! animator.update(0.0, &mut lamp, &claims)?; // The fade begins.
//! animator.update(0.5, &mut lamp, &claims)?;
//! assert_eq!(lamp.0, 15.0);
//! # Ok::<(), bedrock_controller::Diagnostic>(())
//! ```

mod bedrock;
mod binding;
mod bones;
mod builder;
mod channel;
mod claims;
mod clip;
mod clock;
pub mod codes;
mod condition;
mod events;
mod handle;
mod lifecycle;
mod linked_state;
mod listeners;
mod machine;
mod mixer;
mod parameters;
mod player;
mod sampling;
mod saved;
mod slerp;
mod stack;
mod state;
mod step;
mod system;
mod target;
mod timelines;
mod track;
mod value;
mod values;

pub use bones::Bones;
pub use builder::MachineBuilder;
pub use channel::Channel;
pub use claims::Claims;
pub use clip::{Clip, Event};
pub use condition::Condition;
pub use events::{Fired, StateChange};
pub use handle::{BooleanId, NumberId, Ref, StateId, TriggerId};
pub use lifecycle::Playback;
pub use listeners::{ListenerId, Listeners};
pub use machine::Machine;
pub use mixer::Layer;
pub use player::Animator;
pub use saved::{SavedAnimator, SavedStack};
pub use stack::Stack;
pub use state::{State, Transition};
pub use system::{Scene, System, Updatable};
pub use target::{Target, TargetId};
pub use track::Track;
pub use value::{Kind, Value};
