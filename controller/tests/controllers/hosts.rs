//! Each front end with `bedrock-query-api`, and no facade.

use bedrock_anim::{Clip, ClipPlayer, Sample, Sampler};
use bedrock_controller::Runner;
use bedrock_controller::layers::{Layer, LayerPlayer};
use bedrock_json::Source;
use bedrock_query_api::{Bindings, Clocks, Registry, query};
use molang::{Compiler, Environment, Host, State};
use serde_json::json;

use crate::{geometry, parse};

/// The game's state is its hit points.
fn registry() -> Registry<f32> {
    let mut registry = Registry::new();
    registry.register_number("fear", |&health, _| 20.0 - health).unwrap();
    registry
        .register_string("mood", |&health, _| if health < 10.0 { "afraid" } else { "calm" })
        .unwrap();
    registry
}

fn compiler(registry: &Registry<f32>) -> (Compiler, Bindings) {
    let (catalog, mut environment) = (registry.catalog(), Environment::new());
    catalog.declare(&mut environment);
    let mut compiler = Compiler::with_environment(environment);
    let bindings = Bindings::new(&catalog, &mut compiler).unwrap();
    (compiler, bindings)
}

fn cower() -> Clip {
    let turn = ["q.fear", "q.mood == 'afraid'", "q.is_moving"];
    let file =
        json!({"animations": {"cower": {"loop": true, "bones": {"arm": {"rotation": turn}}}}});
    Clip::parse_named(&Source::new("clips", file.to_string()), "cower").unwrap()
}

trait FrontEnd {
    fn state(&mut self) -> &mut State;
    fn step(&mut self, host: &dyn Host) -> Sample<'_>;
}

macro_rules! front_ends {
    ($($player:ty: $step:ident),*) => {$(
        impl FrontEnd for $player {
            fn state(&mut self) -> &mut State {
                self.molang_mut()
            }

            fn step(&mut self, host: &dyn Host) -> Sample<'_> {
                self.$step(0.05, host)
            }
        }
    )*};
}
front_ends!(Sampler: sample_with, ClipPlayer: update_with, Runner: update_with, LayerPlayer: update_with);

/// Each front end, playing `cower`, with bindings that were made before it.
fn all(registry: &Registry<f32>) -> Vec<(Box<dyn FrontEnd>, Bindings)> {
    let builders: [fn(Compiler) -> Box<dyn FrontEnd>; 4] = [
        |compiler| Box::new(Sampler::with_compiler([&cower()], &geometry(), compiler).unwrap()),
        |compiler| Box::new(ClipPlayer::with_compiler(&cower(), &geometry(), compiler).unwrap()),
        |compiler| {
            let all = parse(json!({"main": {"states": {"default": {"animations": ["cower"]}}}}));
            let builder = Runner::builder(all.get("main").unwrap()).clips([&cower()]);
            Box::new(builder.compiler(compiler).build().unwrap())
        },
        |compiler| {
            let builder = LayerPlayer::builder(&geometry()).clips([&cower()]);
            let mut player = builder.compiler(compiler).build().unwrap();
            player.layers_mut().add([Layer::builder("base").build().unwrap()]).unwrap();
            player.layers_mut().layer_mut("base").unwrap().play("cower").unwrap();
            Box::new(player)
        },
    ];
    let build = |builder: fn(Compiler) -> _| {
        let (compiler, bindings) = compiler(registry);
        (builder(compiler), bindings)
    };
    builders.map(build).into()
}

#[test]
fn registered_and_supplied_queries_reach_the_pose() {
    let registry = registry();
    for (mut player, bindings) in all(&registry) {
        for (health, is_moving, expected) in
            [(18.0, false, [2.0, 0.0, 0.0]), (5.0, true, [15.0, 1.0, 1.0])]
        {
            bindings.set(player.state(), 0, query::IS_MOVING, is_moving).unwrap();
            let arm = player.step(&registry.host(&bindings, &[health])).bone("arm").unwrap();
            assert_eq!(arm.rotation.to_array(), expected);
        }
        assert_eq!(player.state().warnings().count(), 0);
    }
}

#[test]
fn a_function_query_with_no_host_warns() {
    for (mut player, _) in all(&registry()) {
        assert_eq!(player.step(&()).bone("arm").unwrap().rotation.x, 0.0);
        let warnings = Vec::from_iter(player.state().warnings().map(|each| each.to_string()));
        for name in ["query.fear", "query.mood"] {
            assert!(warnings.iter().any(|warning| warning.contains(name)), "{warnings:?}");
        }
    }
}

#[test]
fn a_runner_takes_transitions_on_registered_queries_and_timed_actions() {
    let all = parse(json!({"main": {"states": {
        "default": {"transitions": [{"roaring": "q.action == 'roar'"}, {"afraid": "q.mood == 'afraid'"}]},
        "roaring": {"transitions": [{"default": "q.action != 'roar'"}]},
        "afraid": {},
    }}}));
    let registry = registry();
    let (compiler, bindings) = compiler(&registry);
    let mut runner = Runner::builder(all.get("main").unwrap()).compiler(compiler).build().unwrap();
    let mut clocks = Clocks::default();
    clocks.start_action(runner.molang_mut(), &bindings, 0, "roar", 2.0).unwrap();
    let states = [20.0, 20.0, 20.0, 20.0, 5.0].map(|health| {
        clocks.advance(runner.molang_mut(), &bindings, &[0.05]).unwrap();
        runner.update_with(0.05, &registry.host(&bindings, &[health]));
        runner.current_state().name().to_owned()
    });
    assert_eq!(states, ["roaring", "roaring", "default", "default", "afraid"]);
}
