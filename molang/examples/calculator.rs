//! Evaluates each argument in turn, for one entity:
//!
//! `cargo run -p molang --example calculator -- 'v.angle = 30;' 'math.sin(v.angle) * 8'`

use molang::Compiler;

fn main() {
    let mut compiler = Compiler::new();
    let mut state = compiler.state();
    for text in std::env::args().skip(1) {
        let compiled = molang::parse(&text).and_then(|expression| {
            expression.lints().iter().for_each(|lint| eprintln!("lint: {lint}"));
            compiler.compile_expression(&expression)
        });
        match compiled {
            Ok(program) => {
                let value = program.eval(&mut state).to_string();
                println!("{}", value.replace(char::is_control, " "));
            }
            Err(error) => eprintln!("error: {error}"),
        }
    }
    state.warnings().for_each(|warning| eprintln!("warning: {warning}"));
}
