//! Four hundred triceratopses, each walking and grazing in its own time.
//!
//! `cargo run --release --example herd --features window`

mod scenery;

use std::f32::consts::{GOLDEN_RATIO, TAU};

use bevy::prelude::*;
use bevy_blockrig::prelude::*;

const SIDE: u16 = 20;
/// In blocks.
const SPACING: f32 = 6.0;

/// Where in its day an animal starts, from 0 to 1.
#[derive(Component)]
struct Phase(f32);

fn main() {
    App::new()
        .add_plugins((scenery::plugin("A herd", Vec3::new(-22.0, 12.0, -22.0)), BlockrigPlugin))
        .add_systems(Startup, spawn)
        .add_systems(Update, roam)
        .run();
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let dino = Creature::new(assets.load("manifest.json"), "demo:triceratops");
    for index in 0..SIDE * SIDE {
        let [x, z] = [index % SIDE, index / SIDE].map(|at| f32::from(at) - f32::from(SIDE) / 2.0);
        let phase = (f32::from(index) * GOLDEN_RATIO).fract();
        commands.spawn((
            dino.clone(),
            Queries::default().with(query::VARIANT, index % 3 == 0),
            Transform::from_xyz(x * SPACING, 0.0, z * SPACING)
                .with_rotation(Quat::from_rotation_y(phase * TAU)),
            Phase(phase),
        ));
    }
}

fn roam(time: Res<Time>, mut herd: Query<(&Phase, &mut Queries, &mut Transform)>) {
    for (Phase(phase), mut queries, mut transform) in &mut herd {
        let hour = (time.elapsed_secs() / 20.0 + phase).fract();
        let is_moving = hour < 0.5;
        queries.set(query::IS_MOVING, is_moving);
        queries.set(query::IS_GRAZING, hour > 0.6);
        if is_moving {
            transform.rotate_y(0.4 * time.delta_secs());
            let step = transform.forward() * 0.8 * time.delta_secs();
            transform.translation += step;
        }
    }
}
