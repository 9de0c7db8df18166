//! Plays the demo triceratops from the three lower crates, with queries of the game's own.
//!
//! `bedrock-anim` reads and poses, `bedrock-controller` decides what plays, and `bedrock-query-api`
//! answers the queries. Give it the folder of the demo pack, or run it in the repository.

use std::error::Error;
use std::path::PathBuf;

use bedrock_controller::molang::{Compiler, Environment};
use bedrock_controller::{Loader, Runner, Source};
use bedrock_query_api::{Bindings, Clocks, ROAR_TICKS, Registry, query};

/// The game's own state for one creature.
struct Dino {
    hit_points: f32,
}

/// A controller over the demo's own, and a clip for it. Both read the game's queries.
const MOODS: &str = r#"{
    "animation_controllers": { "controller.animation.moods": { "states": {
        "default": { "animations": ["main"], "transitions": [{ "afraid": "query.mood == 'afraid'" }] },
        "afraid": { "animations": ["main", "animation.cower"] }
    } } },
    "animations": { "animation.cower": {
        "loop": true, "bones": { "head": { "rotation": ["query.fear * 40", 0, 0] } }
    } }
}"#;

fn main() -> Result<(), Box<dyn Error>> {
    let in_repository = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../demo");
    let demo = std::env::args_os().nth(1).map_or_else(in_repository, PathBuf::from);
    let read =
        |path: &str| std::fs::read(demo.join(path)).map(|bytes| Source::from_bytes(path, bytes));

    // 1. Register the game's queries, and declare them with the built-in ones.
    let mut registry = Registry::<Dino>::new();
    registry.register_string(
        "mood",
        |dino, _| if dino.hit_points < 10.0 { "afraid" } else { "calm" },
    )?;
    registry.register_number("fear", |dino, _| 1.0 - dino.hit_points / 20.0)?;
    let catalog = registry.catalog();
    let mut environment = Environment::new();
    catalog.declare(&mut environment);

    // 2. Read the files.
    let (mut loader, moods) = (Loader::new(), Source::new("moods.json", MOODS));
    let geometry = loader.geometry(&read("models/entity/triceratops.geo.json")?);
    let clips = loader.clips(&read("animations/triceratops.animation.json")?);
    let controllers =
        loader.controllers(&read("animation_controllers/triceratops.animation_controllers.json")?);
    let (mood_clips, mood_controllers) = (loader.clips(&moods), loader.controllers(&moods));
    loader.diagnostics().iter().for_each(|diagnostic| eprintln!("{diagnostic}"));
    let root = mood_controllers.get("controller.animation.moods").ok_or("no controller")?;

    // 3. Make the bindings, then hand the compiler to the runner.
    let mut compiler = Compiler::with_environment(environment);
    let bindings = Bindings::new(&catalog, &mut compiler)?;
    let mut builder = Runner::builder(root)
        .compiler(compiler)
        .geometry(&geometry.ok_or("no geometry")?)
        .clips(clips.values().chain(mood_clips.values()))
        .controllers(controllers.values())
        .alias("main", "controller.animation.triceratops.main");
    for short in ["idle", "walk", "graze", "roar", "attack", "die"] {
        builder = builder.alias(short, &format!("animation.triceratops.{short}"));
    }
    let (mut runner, mut clocks) = (builder.build()?, Clocks::default());

    // 4. In each tick: supply queries, advance the clocks, and update with the registry as host.
    let mut dino = [Dino { hit_points: 20.0 }];
    for tick in 0..120 {
        match tick {
            10 => bindings.set(runner.molang_mut(), 0, query::IS_MOVING, true)?,
            30 => clocks.start_action(runner.molang_mut(), &bindings, 0, "roar", ROAR_TICKS)?,
            90 => dino[0].hit_points = 5.0,
            _ => {}
        }
        clocks.advance(runner.molang_mut(), &bindings, &[0.05])?;
        let sample = runner.update_with(0.05, &registry.host(&bindings, &dino));
        let pitch = sample.bone("head").ok_or("no head")?.rotation.x;
        if tick % 20 == 0 {
            let states: Vec<_> = runner.states().map(|(_, state)| state.name()).collect();
            println!("tick {tick:3}: {:16} head at {pitch:5.1}°", states.join("/"));
        }
    }
    Ok(())
}
