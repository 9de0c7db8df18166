//! The crate as a host uses it.

mod bindings;
mod catalog;
mod clocks;
mod docs;
mod equipment;
mod motion;
mod properties;
mod registry;
mod rules;

use bedrock_query_api::{Bindings, Catalog, Clocks};
use molang::{Compiler, Environment, Host, Program, State, Value};
use proptest::test_runner::{Config, RngSeed};

fn compiler(catalog: &Catalog) -> Compiler {
    let mut environment = Environment::new();
    catalog.declare(&mut environment);
    catalog.declare_game_defaults(&mut environment);
    Compiler::with_environment(environment)
}

fn seeded() -> Config {
    Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// One entity with one program.
struct Mob {
    program: Program,
    bindings: Bindings,
    state: State,
    clocks: Clocks,
}

impl Mob {
    fn new(text: &str) -> Self {
        Self::with_catalog(&Catalog::default(), text)
    }

    fn with_catalog(catalog: &Catalog, text: &str) -> Self {
        let mut compiler = compiler(catalog);
        let program = compiler.compile(text).unwrap();
        let bindings = Bindings::new(catalog, &mut compiler).unwrap();
        Self { program, bindings, state: compiler.state(), clocks: Clocks::default() }
    }

    fn read(&mut self) -> Value<'static> {
        self.read_with(&())
    }

    fn read_with(&mut self, host: &dyn Host) -> Value<'static> {
        self.program.eval_with(&mut self.state, host).into_owned()
    }

    fn update(&mut self, dt: f32) -> Value<'static> {
        self.clocks.advance(&mut self.state, &self.bindings, &[dt]).unwrap();
        self.read()
    }

    fn act(&mut self, name: &str, ticks: f32) {
        self.clocks.start_action(&mut self.state, &self.bindings, 0, name, ticks).unwrap();
    }
}
