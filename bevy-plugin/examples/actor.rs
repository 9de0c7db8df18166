//! Two triceratopses that walk by their movement alone: one by its transform, with equipment, and one
//! as a server would send it, in a skin.
//!
//! `cargo run --example actor --features window`

mod scenery;

use bevy::prelude::*;
use bevy_blockrig::prelude::*;

const KEYS: &str = "S saddles, F feeds, V changes a skin, L looks at you, R roars, H hurts";
const EYE: Vec3 = Vec3::new(-6.0, 4.5, -7.5);
/// That of the circle which they walk, in blocks.
const RADIUS: f32 = 3.0;
/// In radians a second.
const PACE: f32 = 0.3;
const GEAR: [(KeyCode, EquipmentSlot, &str); 2] = [
    (KeyCode::KeyS, EquipmentSlot::Body, "demo:saddle"),
    (KeyCode::KeyF, EquipmentSlot::MainHand, "demo:fern"),
];

/// Marks the one whose motion is given.
#[derive(Component)]
struct Remote;

fn main() {
    App::new()
        .add_plugins((scenery::plugin(KEYS, EYE), BlockrigPlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, (walk, receive, equip, change_skin, act))
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let dino = Creature::new(assets.load("manifest.json"), "demo:triceratops");
    let gear = GEAR.iter().fold(Equipment::default(), |all, &(_, slot, item)| all.with(slot, item));
    commands.spawn((dino.clone(), Locomotion::default(), gear));
    commands.spawn((dino, Locomotion::default(), dusk(&assets), Remote));
}

fn dusk(assets: &AssetServer) -> Skin {
    Skin::default().with_texture("default", assets.load("textures/entity/triceratops_dusk.png"))
}

fn walk(time: Res<Time>, mut transform: Single<&mut Transform, With<Equipment>>) {
    transform.rotation = Quat::from_rotation_y(time.elapsed_secs() * PACE);
    transform.translation = transform.right() * RADIUS;
}

/// Stands in for the network.
fn receive(time: Res<Time>, mut locomotion: Single<&mut Locomotion, With<Remote>>) {
    let angle = time.elapsed_secs() * PACE;
    let position = Vec3::new(-angle.cos(), 0.0, angle.sin()) * RADIUS;
    locomotion.set_motion(Motion::at(position.as_dvec3()).with_yaw(-angle.to_degrees()));
}

fn equip(keys: Res<ButtonInput<KeyCode>>, mut equipment: Single<&mut Equipment>) {
    for (key, slot, item) in GEAR {
        if keys.just_pressed(key) && equipment.unset(slot).is_none() {
            equipment.set(slot, item);
        }
    }
}

fn change_skin(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    assets: Res<AssetServer>,
    remote: Single<(Entity, Has<Skin>), With<Remote>>,
) {
    if keys.just_pressed(KeyCode::KeyV) {
        let (entity, has_skin) = *remote;
        commands.entity(entity).remove::<Skin>().insert_if(dusk(&assets), || !has_skin);
    }
}

fn act(
    keys: Res<ButtonInput<KeyCode>>,
    mut dinos: Query<(&mut Locomotion, &mut Playback, &GlobalTransform)>,
) -> Result {
    for (mut locomotion, mut playback, place) in &mut dinos {
        let to_camera = EYE - place.translation();
        locomotion.set_look(if keys.pressed(KeyCode::KeyL) { to_camera } else { Vec3::ZERO });
        if keys.just_pressed(KeyCode::KeyH) {
            locomotion.trigger(MotionEvent::Hurt);
        }
        if keys.just_pressed(KeyCode::KeyR) {
            playback.play_animation(&RuntimeAnimation::new("roar").with_blend_out_time(0.3))?;
        }
    }
    Ok(())
}
