use bevy_blockrig::prelude::*;

use crate::support::{Game, archive, clip, crab, logged, project};

fn crab_in(folder: &str, lift: &str) -> (Game, Creature) {
    let game = Game::new();
    for (path, text) in crab(lift) {
        game.write(&format!("{folder}/{path}"), text);
    }
    let creature = Creature::new(game.load(&format!("{folder}/manifest.json")), "test:crab");
    (game, creature)
}

#[test]
fn an_edit_shows_and_queries_outlive_it() {
    let (mut game, creature) = crab_in("crab", "q.variant");
    let queries = Queries::default().with(query::VARIANT, 2.0).with(query::MARK_VARIANT, 30.0);
    let entity = game.spawn((creature, queries));
    assert_eq!(game.lift(entity), 2.0);

    game.edit("crab/animations/crab.json", clip("q.variant + q.mark_variant"));
    assert_eq!(game.lift(entity), 32.0);
}

#[test]
fn a_broken_file_is_logged_and_the_last_good_version_plays_on() {
    let (mut game, creature) = crab_in("broken", "1");
    let entity = game.spawn(creature.clone());
    game.run(10);

    game.edit("broken/animations/crab.json", clip("math.sinn(2)"));
    let lines = logged("broken/animations/crab.json:");
    assert!(
        lines.len() == 1 && lines[0].starts_with("ERROR") && lines[0].contains("sinn"),
        "{lines:?}"
    );
    let newcomer = game.spawn(creature);
    assert_eq!([game.lift(entity), game.lift(newcomer)], [1.0, 1.0]);
    assert!(game.get::<Playback>(entity).frame().time() > 0.5, "it has started over");

    game.edit("broken/animations/crab.json", clip("2"));
    assert_eq!([game.lift(entity), game.lift(newcomer)], [2.0, 2.0]);
}

#[test]
fn an_old_error_does_not_hold_back_an_edit() {
    let mut game = Game::new();
    for (path, text) in crab("1").into_iter().chain([("animations/other.json", "{ oops".into())]) {
        game.write(path, text);
    }
    let entity = game.spawn(Creature::new(game.load("manifest.json"), "test:crab"));
    game.edit("animations/crab.json", clip("2"));
    assert_eq!(game.lift(entity), 2.0);
}

#[test]
fn half_an_archive_leaves_the_whole_one_playing() {
    let (mut game, next) = (Game::new(), archive(&crab("2")));
    game.write("half.mcpack", archive(&crab("1")));
    let entity = game.spawn(Creature::new(game.load("half.mcpack"), "test:crab"));
    game.edit("half.mcpack", &next[..next.len() / 2]);
    assert_eq!((game.lift(entity), logged("cannot read `half.mcpack`").len()), (1.0, 1));
    game.edit("half.mcpack", next);
    assert_eq!(game.lift(entity), 2.0);
}

#[test]
fn layers_outlive_a_reload() {
    let mut game = Game::new();
    game.write("crab.bbmodel", project(4.0));
    let entity = game.spawn(Creature::new(game.load("crab.bbmodel"), "crab").playing("rise"));
    let mut playback = game.world().get_mut::<Playback>(entity).unwrap();
    playback.layers_mut().layer_mut(Creature::BASE_LAYER).unwrap().set_weight(0.5);
    game.run(1);
    assert_eq!(game.lift(entity), 2.0);

    game.edit("crab.bbmodel", project(10.0));
    assert_eq!(game.lift(entity), 5.0);
}

#[test]
fn a_repair_is_taken_though_it_brings_out_another_error() {
    let mut game = Game::new();
    for (path, text) in crab("1").into_iter().chain([("animations/crab.json", "{ oops".into())]) {
        game.write(path, text);
    }
    let entity = game.spawn(Creature::new(game.load("manifest.json"), "test:crab"));
    let flawed = r#""animations": {"animation.other": {"blend_weight": "1 +"},"#;
    game.edit("animations/crab.json", clip("2").replace(r#""animations": {"#, flawed));
    assert_eq!(game.lift(entity), 2.0);
}
