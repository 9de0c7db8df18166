//! Input and expected output.

mod conformance;
mod corpus;
mod dialects;
mod entities;
mod hostile;
mod hosts;
mod isolation;
mod limits;
mod math;
mod members;
mod messages;
mod particles;
mod pitfalls;
mod printing;
mod refusals;
mod rules;
mod saving;
mod states;
mod storing;
mod structs;
mod surface;
mod time;

use molang::{Compiler, State, Value};

fn number(text: &str) -> f32 {
    molang::eval(text).unwrap().to_number()
}

/// Compiles and runs one more text.
fn run(compiler: &mut Compiler, state: &mut State, text: &str) -> Value<'static> {
    compiler.compile(text).unwrap().eval(state).into_owned()
}

fn fresh() -> (Compiler, State) {
    let compiler = Compiler::new();
    let state = compiler.state();
    (compiler, state)
}
