//! A state machine that is built in code, is driven by parameters, and animates any typed property.
//!
//! A [`Machine`] is the shared definition, and an [`Animator`] runs it on a [`Target`]. All times
//! are in seconds, and names are case-sensitive.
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
//! let on = machine.state("on", Clip::new("on").track(Track::new("power", [(0.0, 60.0)])));
//! machine.transition(Transition::new(off, on).when(lit.is(true)).duration(2.0));
//!
//! let (mut lamp, mut claims) = (Lamp(0.0), Claims::new());
//! let mut animator = Animator::new(&machine.build()?);
//! animator.play(&mut lamp, &mut claims)?;
//! animator.set_boolean(lit, true)?;
//! animator.advance(0.0, &mut lamp, &claims)?; // The fade begins.
//! animator.advance(0.5, &mut lamp, &claims)?;
//! assert_eq!(lamp.0, 15.0);
//! # Ok::<(), bedrock_json::Diagnostic>(())
//! ```

mod bones;
mod builder;
mod claims;
mod clip;
mod clock;
pub mod codes;
mod condition;
mod events;
mod handle;
mod machine;
mod motion;
mod player;
mod sampling;
mod slerp;
mod stack;
mod state;
mod step;
mod system;
mod target;
mod track;
mod value;
mod values;

pub use bones::Bones;
pub use builder::MachineBuilder;
pub use claims::Claims;
pub use clip::{Clip, Event};
pub use condition::Condition;
pub use events::{Fired, ListenerId, Listeners, StateChange};
pub use handle::{BooleanId, NumberId, Ref, StateId, TriggerId};
pub use machine::{Channel, Machine};
pub use player::{Animator, Playback};
pub use stack::{Layer, Stack};
pub use state::{State, Transition};
pub use system::{Advanceable, Scene, System};
pub use target::{Target, TargetId};
pub use track::Track;
pub use value::{Kind, Value};

use std::fmt::Display;

use bedrock_json::Diagnostic;

/// What a number has to be.
#[derive(Clone, Copy)]
enum Must {
    BeFinite,
    NotBeNegative,
    BePositive,
}

impl Must {
    #[inline]
    fn check(self, what: impl Display, number: f32) -> Result<f32, Diagnostic> {
        let (holds, rule) = match self {
            Self::BeFinite => (true, "finite"),
            Self::NotBeNegative => (number >= 0.0, "finite and not negative"),
            Self::BePositive => (number > 0.0, "finite and above 0"),
        };
        if holds && number.is_finite() {
            return Ok(number);
        }
        let message = format!("{what} must be {rule}, but is {number}");
        Err(Diagnostic::new(codes::BAD_ANIMATOR_NUMBER, message))
    }
}

fn out_of_range(what: &str, index: usize, count: usize) -> Diagnostic {
    Diagnostic::new(codes::OUT_OF_RANGE, format!("there is no {what} {index}, of {count}"))
}
