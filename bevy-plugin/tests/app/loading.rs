use std::path::Path;

use bevy::asset::LoadState;
use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetReader, AssetReaderError, AssetSourceBuilder, PathStream, Reader};
use bevy::prelude::*;
use bevy_blockrig::PackSettings;
use bevy_blockrig::prelude::*;
use futures_lite::StreamExt;

use crate::support::{DINO, Game, archive, clip, crab, logged, project};

#[test]
fn a_folder_an_archive_and_a_project_all_play() {
    let mut game = Game::new();
    for (path, text) in crab("1") {
        game.write(&format!("packs/crab/{path}"), text);
    }
    game.write("crab.mcpack", archive(&crab("2")));
    game.write("crab.zip", archive(&crab("3")));
    game.write("models/crab.bbmodel", project(4.0));

    let creatures = [
        Creature::new(game.load("packs/crab/manifest.json"), "test:crab"),
        Creature::new(game.load("crab.mcpack"), "test:crab"),
        Creature::new(game.load("crab.zip"), "test:crab"),
        Creature::new(game.load("models/crab.bbmodel"), "crab").playing("rise"),
    ];
    let entities = creatures.map(|creature| game.spawn(creature));
    assert_eq!(entities.map(|entity| game.lift(entity)), [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn a_geckolib_model_plays_with_no_client_entity() {
    let mut game = Game::new();
    let model = r#"{"minecraft:geometry": [{"description": {"identifier": "geometry.unknown"}, "bones": [{"name": "body"}]}]}"#;
    let clips = r#"{"animations": {"rise": {"loop": true, "bones": {"body": {"position": [0, "2 ^ 3", 0]}}}}}"#;
    game.write("zoo/fabric.mod.json", "{}");
    game.write("zoo/assets/zoo/geo/entity/crab.geo.json", model);
    game.write("zoo/assets/zoo/animations/entity/crab.animation.json", clips);
    let creature = Creature::new(game.load("zoo/fabric.mod.json"), "zoo:crab").playing("rise");
    let entity = game.spawn(creature);
    assert_eq!(game.lift(entity), 8.0);
}

#[test]
fn worlds_and_templates_are_known_by_their_extensions() {
    let mut game = Game::new();
    let server = game.world().resource::<AssetServer>().clone();
    for extension in ["mcworld", "mctemplate"] {
        let path = format!("crab.{extension}");
        game.write(&path, archive(&crab("2")));
        let pack = bevy::tasks::block_on(server.load_builder().load_untyped_async(path)).unwrap();
        let entity = game.spawn(Creature::new(pack.typed(), "test:crab"));
        assert_eq!(game.lift(entity), 2.0);
    }
}

/// A reader whose listings have only the entries that pass a test.
struct Filtered(MemoryAssetReader, fn(&Path) -> bool);

impl AssetReader for Filtered {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.0.read(path).await
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        self.0.read_meta(path).await
    }

    async fn read_directory<'a>(
        &'a self,
        path: &'a Path,
    ) -> Result<Box<PathStream>, AssetReaderError> {
        let is_listed = self.1;
        Ok(Box::new(self.0.read_directory(path).await?.filter(move |entry| is_listed(entry))))
    }

    async fn is_directory<'a>(&'a self, path: &'a Path) -> Result<bool, AssetReaderError> {
        self.0.is_directory(path).await
    }
}

#[test]
fn a_folder_that_is_not_listed_whole_is_an_error() {
    let root = Dir::default();
    for (path, text) in crab("1") {
        root.insert_asset_text(&Path::new("crab").join(path), &text);
    }
    root.insert_asset_text(Path::new("flat/a.animation.json"), &clip("1"));
    let state = |path: &'static str, is_listed: fn(&Path) -> bool| {
        let root = root.clone();
        let reader =
            move || Box::new(Filtered(MemoryAssetReader { root: root.clone() }, is_listed)) as _;
        let mut app = App::new();
        app.register_asset_source("test", AssetSourceBuilder::new(reader));
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), BlockrigPlugin));
        let server = app.world().resource::<AssetServer>().clone();
        let pack: Handle<PackAsset> = server.load(path);
        while matches!(server.load_state(&pack), LoadState::NotLoaded | LoadState::Loading) {
            app.update();
        }
        format!("{:?}", server.load_state(&pack))
    };
    let as_android = |entry: &Path| entry.extension().is_some();
    assert!(state("test://crab/manifest.json", as_android).contains("use an archive"));
    assert!(state("test://flat/a.animation.json", |_| false).contains("use an archive"));
    assert_eq!(state("test://flat/a.animation.json", as_android), "Loaded");
    assert_eq!(state("test://crab/manifest.json", |_| true), "Loaded");
}

#[test]
fn an_add_on_lies_on_its_base_and_follows_it() {
    let mut game = Game::new();
    game.write("base.mcpack", archive(&crab("1")));
    game.write("addon/manifest.json", "{}");
    game.write("addon/animations/crab.json", clip("5 + ysm.extra"));
    let settings = |settings: &mut PackSettings| {
        settings.bases.push("base.mcpack".into());
        settings.namespaces.push("ysm".into());
    };
    let server = game.world().resource::<AssetServer>();
    let pack = server.load_builder().with_settings(settings).load("addon/manifest.json");
    let entity = game.spawn(Creature::new(pack, "test:crab"));
    assert_eq!(game.lift(entity), 5.0);

    let mut still = crab("1");
    still[1].1 = still[1].1.replace(r#"["rise"]"#, "[]");
    game.edit("base.mcpack", archive(&still));
    assert_eq!(game.lift(entity), 0.0);
}

#[test]
fn what_cannot_be_read_fails_to_load() {
    let mut game = Game::new();
    game.write("text.mcpack", "no archive");
    game.write("own.mcpack", archive(&crab("1")));
    let server = game.world().resource::<AssetServer>().clone();
    let on_itself = |settings: &mut PackSettings| settings.bases.push("own.mcpack".into());
    let packs = [
        server.load("text.mcpack"),
        server.load_builder().with_settings(on_itself).load("own.mcpack"),
    ];
    game.until(|_| {
        packs.iter().all(|pack: &Handle<PackAsset>| server.load_state(pack).is_failed())
    });

    let [text, own] = packs.map(|pack| format!("{:?}", server.load_state(&pack)));
    assert!(text.contains("cannot read `text.mcpack`"), "{text}");
    assert!(own.contains("is that pack"), "{own}");
}

#[test]
fn a_pack_with_errors_plays_what_is_sound_and_logs_the_rest() {
    let mut game = Game::new();
    for (path, text) in crab("1") {
        game.write(&format!("flawed/{path}"), text);
    }
    game.write("flawed/animations/other.json", "{\n  oops");
    let entity = game.spawn(Creature::new(game.load("flawed/manifest.json"), "test:crab"));
    assert_eq!(game.lift(entity), 1.0);
    assert_eq!(logged("flawed/animations/other.json:2:3").len(), 1);
}

#[test]
fn a_misspelt_name_is_logged_once_with_the_nearest() {
    let (mut game, dino) = Game::new().with_dino(children![Socket::bone("haed")]);
    let typo = Creature::new(game.get::<Creature>(dino).pack().clone(), "demo:triceratop");
    let herd: Vec<_> = game.world().spawn_batch(vec![typo; 3]).collect();
    for _ in 0..5 {
        game.queries(dino).set_named("is_movving", true);
        game.run(1);
    }
    assert!(game.world().get::<Playback>(herd[0]).is_none());
    for (typo, nearest) in
        [("`demo:triceratop`", DINO), ("`haed`", "head"), ("`is_movving`", "is_moving")]
    {
        let lines = logged(typo);
        assert!(lines.len() == 1 && lines[0].contains(&format!("`{nearest}`")), "{lines:?}");
    }
}
