//! Four animals share one program, and are evaluated together.

use bedrock_query_api::{Bindings, Clocks, GRAZE_TICKS, Registry, query};
use molang::{Compiler, Environment, Lanes, Part};

struct Animal {
    shyness: f32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut registry = Registry::<Animal>::new();
    registry.register_number("shyness", |animal, _| animal.shyness)?;
    let catalog = registry.catalog();

    let mut environment = Environment::new();
    catalog.declare(&mut environment);
    let pitch =
        environment.parse("q.is_grazing ? 60 : q.is_distressed * q.shyness * -20 + q.life_time")?;
    let mut compiler = Compiler::with_environment(environment);
    let program = compiler.compile_parts(&[Part::Number(&pitch)])?;
    let bindings = Bindings::new(&catalog, &mut compiler)?;

    let herd = [0.0, 0.5, 1.0, 1.5].map(|shyness| Animal { shyness });
    let (mut state, mut clocks) = (compiler.batch::<4>(), Clocks::default());
    clocks.start_action(&mut state, &bindings, 0, "graze", GRAZE_TICKS)?;
    bindings.set(&mut state, 2, query::COMFORT, 10.0)?;

    for second in 0..6 {
        let dt = if second == 0 { 0.0 } else { 1.0 };
        clocks.advance(&mut state, &bindings, &[dt; 4])?;
        let mut pitches = [0.0; 4];
        let host = registry.host(&bindings, &herd);
        program.run_with(&mut state, Lanes::first(4), &host, &mut pitches);
        println!("{second} s: the heads are pitched {pitches:?}");
    }
    Ok(())
}
