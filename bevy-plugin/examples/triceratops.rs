//! The demo triceratops under keyboard control. Edit the files in `demo/` while it runs.
//!
//! `cargo run --example triceratops --features window`

mod scenery;

use bevy::prelude::*;
use bevy_blockrig::prelude::*;

const KEYS: &str =
    "W walks, A and D turn, G grazes, R roars, Space attacks, K falls, V changes its hide";
/// In blocks a second.
const PACE: f32 = 0.8;

fn main() {
    App::new()
        .add_plugins((scenery::plugin(KEYS, Vec3::new(-4.5, 3.0, -4.5)), BlockrigPlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, (steer, hear))
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let ember = PointLight { color: Color::srgb(1.0, 0.6, 0.2), intensity: 8_000.0, ..default() };
    commands.spawn((
        Creature::new(assets.load("manifest.json"), "demo:triceratops"),
        children![(Socket::locator("horn_tip_left"), ember)],
    ));
}

fn steer(
    keys: Res<ButtonInput<KeyCode>>,
    time: Res<Time>,
    dino: Single<(&mut Queries, &mut Transform)>,
) {
    let (mut queries, mut transform) = dino.into_inner();
    let held = |key| f32::from(keys.pressed(key));
    queries.set(query::IS_MOVING, keys.pressed(KeyCode::KeyW));
    queries.set(query::IS_GRAZING, keys.pressed(KeyCode::KeyG));
    queries.set(query::HAS_TARGET, keys.pressed(KeyCode::Space));
    queries.set(query::IS_ALIVE, !keys.pressed(KeyCode::KeyK));
    queries.set(query::VARIANT, keys.pressed(KeyCode::KeyV));
    if keys.just_pressed(KeyCode::KeyR) {
        queries.start_action("roar", 10.0);
    }

    transform.rotate_y((held(KeyCode::KeyA) - held(KeyCode::KeyD)) * time.delta_secs());
    let step = transform.forward() * held(KeyCode::KeyW) * PACE * time.delta_secs();
    transform.translation += step;
}

fn hear(mut effects: MessageReader<EffectFired>) {
    for effect in effects.read() {
        let (id, place) =
            (effect.id.as_ref().unwrap_or(&effect.name), effect.transform.translation());
        info!("{:?} {id} at {place:.2}", effect.kind);
    }
}
