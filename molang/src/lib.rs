#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod compile;
mod declaration;
mod dialect;
mod environment;
mod error;
mod lanes;
mod math;
mod name;
mod owner;
mod rules;
mod run;
mod span;
mod stored;
pub mod syntax;
pub mod time;
mod value;
mod version;

pub use compile::{Compiler, Part};
pub use declaration::{Declaration, FunctionId};
pub use dialect::Dialect;
pub use environment::Environment;
pub use error::{Error, ErrorKind};
pub use lanes::Lanes;
pub use rules::Rules;
pub use run::{
    Batch, Call, DEFAULT_BUDGET, Entity, EntityCall, EntityMut, Host, Population, Program,
    SavedState, Slot, State, Warning, WarningKind,
};
pub use syntax::Expression;
pub use value::{EntityId, Value};
pub use version::{EngineVersion, ParseVersionError};

/// What the other crates of blockrig share with this one. Like every hidden item, it is outside the
/// stability promise, and may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::compile::{Module, ModuleBuilder};
    pub use crate::error::{quoted, refusal};
    pub use crate::lanes::{Columns, Level, check_lane, column, prefetch, simd_levels, vectorised};
    pub use crate::math::{atan2, clamp, finite, max, min, near_wrap, sin_cos_columns, wrap};
    pub use crate::name::is_word;
    pub use crate::owner::OwnerId;
    pub use crate::run::{
        DerivedName, IsolatedCondition, LinkedModule, Mirror, ProgramId, Scope, SlotCell,
    };

    /// The pieces of stored formats.
    pub mod stored {
        pub use crate::stored::{Exact, Finite, List, Random, Time};
    }
}

/// Evaluates a text once, with nothing set. It fails if the text does not compile.
///
/// ```
/// assert_eq!(molang::eval("math.max(1 + 2, 2)")?.to_number(), 3.0);
/// # Ok::<(), molang::Error>(())
/// ```
pub fn eval(text: &str) -> Result<Value<'static>, Error> {
    let (program, mut state) = compile(text)?;
    Ok(program.eval(&mut state).into_owned())
}

/// Compiles a text, and gives a state to run it on. It fails at the text's first error. For texts
/// that share their variables, use a [`Compiler`].
///
/// ```
/// let (bob, mut state) = molang::compile("math.sin(q.anim_time * 90) * 5")?;
/// state.set("q.anim_time", 1.0)?;
/// assert_eq!(bob.eval(&mut state).to_number(), 5.0);
/// # Ok::<(), molang::Error>(())
/// ```
pub fn compile(text: &str) -> Result<(Program, State), Error> {
    let mut compiler = Compiler::new();
    Ok((compiler.compile(text)?, compiler.state()))
}

/// Reads and checks a text, without compiling it, and fails at the first error.
/// [`Environment::parse`] does so with options.
pub fn parse(text: &str) -> Result<Expression, Error> {
    text.parse()
}

/// `number`, or 0 if it is NaN or infinite. Every result and every supplied number goes through this
/// rule, and a host can apply it to what it works out from them, as before writing JSON.
///
/// ```
/// assert_eq!([1.5, f32::NAN, f32::INFINITY].map(molang::finite_or_zero), [1.5, 0.0, 0.0]);
/// ```
#[inline]
pub fn finite_or_zero(number: f32) -> f32 {
    math::finite(number)
}
