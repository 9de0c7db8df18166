use bevy::prelude::*;
use bevy_blockrig::prelude::*;
use serde_json::json;

use crate::support::{DINO, Game, archive, clip, crab, logged, project};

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

#[test]
fn a_reload_leaves_no_trace_in_the_pose() {
    let mut game = Game::new();
    let files = blockrig::demo::files();
    files.paths().for_each(|path| game.write(path, files.read(path).unwrap()));
    let steady = game.world().add_asset(blockrig::demo::pack());
    let reloaded = game.load("manifest.json");
    game.until(|world| world.resource::<AssetServer>().is_loaded(&reloaded));
    // A script moves this variable on, so setting it again would show.
    let mut queries = Queries::default();
    queries.set_named("variable.look_yaw", 30.0);
    let dinos = [steady, reloaded].map(|pack| {
        let creature = Creature::new(pack, DINO).with_seed(1);
        game.world().spawn((creature, queries.clone(), Locomotion::default())).id()
    });
    game.app.add_systems(Update, |mut all: Query<&mut Transform, With<Creature>>| {
        for mut transform in &mut all {
            transform.rotate_y(0.6);
            transform.translation.x += 0.1;
        }
    });
    game.run(3);
    for dino in dinos {
        let mut playback = game.get_mut::<Playback>(dino);
        playback.play_animation(&RuntimeAnimation::new("roar").with_stop_expression("0")).unwrap();
    }
    game.run(2);
    game.edit("manifest.json", files.read("manifest.json").unwrap());
    for _ in 0..10 {
        let [steady, reloaded] = dinos.map(|dino| game.get::<Playback>(dino));
        assert_eq!(steady.frame().matrices(), reloaded.frame().matrices());
        assert_eq!(steady.bone("head"), reloaded.bone("head"));
        assert_eq!(reloaded.frame().runtime_states().count(), 1);
        game.run(1);
    }
}

#[test]
fn what_is_gone_is_logged_once_and_the_rest_carries_on() {
    let mut game = Game::new();
    game.write("crab.bbmodel", project(4.0).replace("rise", "scuttle"));
    let creature = Creature::new(game.load("crab.bbmodel"), "crab").playing("scuttle");
    let crabs = [creature.clone(), creature].map(|creature| game.spawn(creature));
    game.run(10);
    game.edit("crab.bbmodel", project(4.0));
    let lines = logged("scuttle");
    assert!(lines.len() == 1 && lines[0].starts_with("WARN"), "{lines:?}");
    assert!(crabs.iter().all(|&crab| game.get::<Playback>(crab).frame().time() > 0.5));
}

#[test]
fn a_query_that_only_the_new_version_reads_gets_its_value() {
    let (mut game, creature) = crab_in("crab", "1");
    let mut queries = Queries::default();
    queries.set_named("query.shell_height", 7.0);
    let entity = game.spawn((creature, queries));
    game.edit("crab/animations/crab.json", clip("q.shell_height"));
    assert_eq!(game.lift(entity), 7.0);
}

#[test]
fn a_change_to_the_behaviour_pack_alone_disturbs_nothing() {
    let addon = |most: u8| {
        let size = json!({"type": "int", "range": [0, most], "default": 1, "client_sync": true});
        let description = json!({"identifier": "test:crab", "properties": {"test:size": size}});
        let mut files = vec![
            ("bp/manifest.json".into(), json!({"modules": [{"type": "data"}]}).to_string()),
            (
                "bp/entities/crab.json".into(),
                json!({"minecraft:entity": {"description": description}}).to_string(),
            ),
        ];
        let resources = crab("q.property('test:size')").into_iter();
        files.extend(resources.map(|(path, text)| (format!("rp/{path}"), text)));
        archive(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, text.clone()))))
    };
    let mut game = Game::new();
    game.write("crab.mcaddon", addon(9));
    let entity = game.spawn(Creature::new(game.load("crab.mcaddon"), "test:crab"));
    game.get_mut::<Playback>(entity).set_property_named("test:size", 5.0).unwrap();
    game.run(10);
    for (most, lift) in [(8, 5.0), (3, 3.0)] {
        game.edit("crab.mcaddon", addon(most));
        assert_eq!(game.lift(entity), lift);
        assert!(game.get::<Playback>(entity).frame().time() > 0.5);
    }
}
