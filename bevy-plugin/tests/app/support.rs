//! A headless app whose assets lie in memory, and are watched.

use std::path::Path;
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use bevy::asset::io::memory::{Dir, MemoryAssetReader};
use bevy::asset::io::{AssetSourceBuilder, AssetSourceEvent, AssetSourceId, AssetWatcher};
use bevy::ecs::component::Mutable;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_blockrig::prelude::*;
use serde_json::json;

/// The length of each update, and the same in seconds.
const STEP: Duration = Duration::from_millis(50);
pub const DT: f32 = 0.05;
pub const DINO: &str = blockrig::demo::ENTITY;

pub struct Game {
    pub app: App,
    assets: Dir,
    changes: async_channel::Sender<AssetSourceEvent>,
}

struct Watcher;

impl AssetWatcher for Watcher {}

/// How often any pack has been loaded.
#[derive(Resource, Default)]
struct Loads(usize);

impl Game {
    pub fn new() -> Self {
        Self::with_plugin(BlockrigPlugin)
    }

    pub fn with_plugin(blockrig: impl Plugin) -> Self {
        _ = log::set_logger(&LOG).map(|()| log::set_max_level(log::LevelFilter::Warn));
        let (assets, (watching, watched)) = (Dir::default(), mpsc::channel());
        let root = assets.clone();
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }))
                .with_watcher(move |changes| {
                    watching.send(changes).ok().map(|()| Box::new(Watcher) as _)
                });
        let plugin = AssetPlugin { watch_for_changes_override: Some(true), ..default() };
        let count = |mut events: MessageReader<AssetEvent<PackAsset>>, mut loads: ResMut<Loads>| {
            let is_load = |event: &&_| {
                matches!(event, AssetEvent::Added { .. } | AssetEvent::Modified { .. })
            };
            loads.0 += events.read().filter(is_load).count();
        };
        let mut app = App::new();
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((MinimalPlugins, plugin, TransformPlugin, blockrig))
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
            .init_resource::<Loads>()
            .add_systems(Last, count);
        Self { app, assets, changes: watched.recv().unwrap() }
    }

    /// With a triceratops that has had its first update.
    pub fn with_dino(mut self, extra: impl Bundle) -> (Self, Entity) {
        let pack = self.world().resource_mut::<Assets<PackAsset>>().add(blockrig::demo::pack());
        let dino = self.spawn((Creature::new(pack, DINO).with_seed(0), extra));
        (self, dino)
    }

    pub fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        self.assets.insert_asset(Path::new(path), bytes.as_ref().to_vec());
    }

    pub fn load(&self, path: &str) -> Handle<PackAsset> {
        self.app.world().resource::<AssetServer>().load(path.to_owned())
    }

    /// Changes a file, and waits for the pack's reload.
    pub fn edit(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        let before = self.world().resource::<Loads>().0;
        self.write(path, bytes);
        self.changes.try_send(AssetSourceEvent::ModifiedAsset(path.into())).unwrap();
        self.until(|world| world.resource::<Loads>().0 > before);
    }

    /// Spawns a creature, and waits for its first update.
    pub fn spawn(&mut self, creature: impl Bundle) -> Entity {
        let entity = self.world().spawn(creature).id();
        self.until(|world| world.get::<Playback>(entity).is_some());
        entity
    }

    pub fn until(&mut self, is_done: impl Fn(&World) -> bool) {
        let start = Instant::now();
        while !is_done(self.app.world()) {
            assert!(start.elapsed().as_secs() < 60, "it never happened: {:?}", LOG.0);
            self.app.update();
        }
    }

    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.app.update());
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub fn get_mut<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.world().get_mut(entity).unwrap()
    }

    /// Takes those that have been sent.
    pub fn messages<M: Message>(&mut self) -> Vec<M> {
        self.world().resource_mut::<Messages<M>>().drain().collect()
    }

    /// What a Molang name holds.
    pub fn number(&self, entity: Entity, name: &str) -> f32 {
        self.get::<Playback>(entity).frame().get(name).unwrap().to_number()
    }

    pub fn queries(&mut self, entity: Entity) -> Mut<'_, Queries> {
        self.get_mut(entity)
    }

    /// How far the `body` of a crab or a project is raised, in model units.
    pub fn lift(&self, entity: Entity) -> f32 {
        self.get::<Playback>(entity).frame().bone_pose("body").unwrap().position.y
    }
}

/// The files of `test:crab`, whose clip raises its body by `lift`.
pub fn crab(lift: &str) -> Vec<(&'static str, String)> {
    let entity = json!({"minecraft:client_entity": {"description": {
        "identifier": "test:crab",
        "geometry": {"default": "geometry.crab"},
        "animations": {"rise": "animation.rise"},
        "scripts": {"animate": ["rise"]},
    }}});
    let geometry = json!({"minecraft:geometry": [
        {"description": {"identifier": "geometry.crab"}, "bones": [{"name": "body"}]},
    ]});
    vec![
        ("manifest.json", "{}".into()),
        ("entity/crab.json", entity.to_string()),
        ("models/entity/crab.json", geometry.to_string()),
        ("animations/crab.json", clip(lift)),
    ]
}

pub fn clip(lift: &str) -> String {
    let rise = json!({"loop": true, "bones": {"body": {"position": [0, lift, 0]}}});
    format!("{:#}", json!({"animations": {"animation.rise": rise}}))
}

/// A project whose clip `rise` raises its body by `lift`.
pub fn project(lift: f32) -> String {
    let key =
        json!({"channel": "position", "time": 0, "data_points": [{"x": 0, "y": lift, "z": 0}]});
    let project = json!({
        "meta": {"format_version": "5.0", "model_format": "free"},
        "outliner": [{"name": "body", "uuid": "a", "origin": [0, 0, 0], "children": []}],
        "animations": [{"name": "rise", "loop": "loop", "animators": {
            "a": {"name": "body", "type": "bone", "keyframes": [key]},
        }}],
    });
    project.to_string()
}

/// A picture that is one pixel wide.
pub fn tga(column: &[[u8; 4]]) -> Vec<u8> {
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, column.len() as u8, 0, 32, 0x28];
    header.into_iter().chain(column.iter().flat_map(|&[r, g, b, a]| [b, g, r, a])).collect()
}

pub fn archive(files: &[(&str, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (path, text) in files {
        zip.start_file(*path, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// What all the tests have logged.
struct Log(Mutex<Vec<String>>);

static LOG: Log = Log(Mutex::new(Vec::new()));

/// The lines of the log that have `text`, which should be one test's own.
pub fn logged(text: &str) -> Vec<String> {
    LOG.0.lock().unwrap().iter().filter(|line| line.contains(text)).cloned().collect()
}

impl log::Log for Log {
    fn enabled(&self, _: &log::Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &log::Record<'_>) {
        self.0.lock().unwrap().push(format!("{} {}", record.level(), record.args()));
    }

    fn flush(&self) {}
}
