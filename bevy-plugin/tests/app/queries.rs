//! Values that are set and unset, and the game's own queries.

use bevy::prelude::*;
use bevy_blockrig::prelude::*;
use blockrig::{Files, Pack};

use crate::support::{Game, clip, crab, logged};

/// Each input raises the body by a digit of its own.
const INPUTS: &str = "q.property('test:a') + 10 * q.property('test:b') + 100 * q.position(1) \
    + 1000 * (v.size ?? 0)";

fn crab_with(game: &mut Game, lift: &str, extra: impl Bundle) -> Entity {
    for (path, text) in crab(lift) {
        game.write(path, text);
    }
    game.spawn((Creature::new(game.load("manifest.json"), "test:crab"), extra))
}

fn all_set() -> Queries {
    let mut queries = Queries::default();
    queries.set_keyed(query::PROPERTY, "test:a", 1.0);
    queries.set_named("q.property('test:b')", 2.0);
    queries.set_named("q.position(1)", 3.0);
    queries.set_named("v.size", 4.0);
    queries
}

#[test]
fn what_is_unset_stays_unset_through_a_reload() {
    type Change = fn(&mut Queries);
    let cases: [(Change, f32); 7] = [
        (|queries| queries.unset(query::PROPERTY), 4300.0),
        (|queries| queries.unset_keyed(query::PROPERTY, "test:b"), 4301.0),
        (|queries| queries.unset_named("q.property('test:a')"), 4320.0),
        (|queries| queries.unset_named("v.size"), 321.0),
        (|queries| queries.unset(query::POSITION), 4021.0),
        (
            |queries| {
                queries.unset(query::PROPERTY);
                queries.set_keyed(query::PROPERTY, "test:a", 5.0);
            },
            4305.0,
        ),
        (
            |queries| {
                queries.unset(query::PROPERTY);
                queries.set(query::PROPERTY, 0.0);
            },
            4300.0,
        ),
    ];
    for (case, (change, expected)) in cases.into_iter().enumerate() {
        let mut game = Game::new();
        let crab = crab_with(&mut game, INPUTS, all_set());
        assert_eq!(game.lift(crab), 4321.0);
        change(&mut game.queries(crab));
        game.run(1);
        assert_eq!(game.lift(crab), expected, "case {case}");
        game.edit("animations/crab.json", clip(&format!("{INPUTS} + 0.5")));
        assert_eq!(game.lift(crab), expected + 0.5, "case {case}, reloaded");
    }
}

#[test]
fn replacing_or_removing_the_component_unsets_keyed_and_named_values() {
    let mut game = Game::new();
    let [replaced, removed] = [(); 2].map(|()| crab_with(&mut game, INPUTS, all_set()));
    assert_eq!([game.lift(replaced), game.lift(removed)], [4321.0; 2]);
    game.world().entity_mut(replaced).insert(Queries::default());
    game.world().entity_mut(removed).remove::<Queries>();
    game.run(1);
    assert_eq!([game.lift(replaced), game.lift(removed)], [0.0; 2]);
}

#[test]
fn get_gives_the_last_value_until_it_is_unset() {
    let mut queries = Queries::default().with(query::VARIANT, 1.0);
    queries.unset(query::VARIANT);
    assert_eq!(queries.get(query::VARIANT), None);
    queries.set(query::VARIANT, 2.0);
    assert_eq!(queries.get(query::VARIANT), Some(&2.0.into()));
}

#[test]
fn a_refused_value_is_logged_once_and_the_rest_is_set() {
    let mut game = Game::new();
    let crabs = [(); 2].map(|()| crab_with(&mut game, "q.moon_phase + q.variant", ()));
    for _ in 0..3 {
        for crab in crabs {
            game.queries(crab).set(query::MOON_PHASE, "a lot");
            game.queries(crab).set(query::VARIANT, 2.0);
        }
        game.run(1);
    }
    assert_eq!(crabs.map(|crab| game.lift(crab)), [2.0; 2]);
    assert_eq!(logged("moon_phase").len(), 1, "{:?}", logged("moon_phase"));
}

#[derive(Component)]
struct Mood {
    name: &'static str,
    energy: f32,
}

fn game_with_registry() -> Game {
    let mut registry = Registry::<Mood>::new();
    registry.register_string("mood", |mood, _| mood.name).unwrap();
    registry
        .register_number("energy", |mood, ask| mood.energy * ask.argument(0).to_number())
        .unwrap();
    Game::with_plugin(BlockrigPlugin::with_registry(registry))
}

#[test]
fn a_registry_answers_from_each_creatures_component_and_outlives_a_reload() {
    const LIFT: &str = "(q.mood == 'afraid' ? 100 : 0) + q.energy(2)";
    let mut game = game_with_registry();
    assert!(game.app.is_plugin_added::<BlockrigPlugin>());
    let afraid = crab_with(&mut game, LIFT, Mood { name: "afraid", energy: 1.0 });
    let calm = crab_with(&mut game, LIFT, Mood { name: "calm", energy: 3.0 });
    let plain = crab_with(&mut game, LIFT, ());
    let lifts = |game: &Game| [afraid, calm, plain].map(|crab| game.lift(crab));
    assert_eq!(lifts(&game), [102.0, 6.0, 0.0]);

    game.world().get_mut::<Mood>(calm).unwrap().name = "afraid";
    game.run(1);
    assert_eq!(lifts(&game), [102.0, 106.0, 0.0]);

    game.edit("animations/crab.json", clip("q.energy(5) + 1"));
    assert_eq!(lifts(&game), [6.0, 16.0, 1.0]);
}

#[test]
fn a_pack_loaded_without_the_registry_is_logged_once_and_plays() {
    let mut game = game_with_registry();
    let files = crab("7").into_iter().map(|(path, text)| (path, text.replace(":crab", ":stray")));
    let pack = Pack::from_files(Files::from_iter(files));
    let pack = game.world().resource_mut::<Assets<PackAsset>>().add(pack);
    let crabs = [(); 2].map(|()| {
        game.spawn((Creature::new(pack.clone(), "test:stray"), Mood { name: "calm", energy: 0.0 }))
    });
    game.run(3);
    assert_eq!(crabs.map(|crab| game.lift(crab)), [7.0; 2]);
    let lines = logged("test:stray");
    assert!(lines.len() == 1 && lines[0].contains("registry"), "{lines:?}");
}
