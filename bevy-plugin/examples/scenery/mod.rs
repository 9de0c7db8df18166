//! A window, a meadow and a sun, with the demo pack as the folder of assets.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;

pub fn plugin(title: &'static str, eye: Vec3) -> impl Plugin {
    move |app: &mut App| {
        let assets = AssetPlugin { file_path: "../demo".into(), ..default() };
        let primary_window = Some(Window { title: title.into(), ..default() });
        let camera = Transform::from_translation(eye).looking_at(Vec3::Y, Vec3::Y);
        app.add_plugins(
            DefaultPlugins.set(assets).set(WindowPlugin { primary_window, ..default() }),
        )
        .insert_resource(ClearColor(Color::srgb(0.6, 0.78, 0.95)))
        .insert_resource(GlobalAmbientLight { brightness: 500.0, ..default() })
        .add_systems(Startup, meadow)
        .add_systems(Startup, move |mut commands: Commands| {
            commands.spawn((Camera3d::default(), Tonemapping::None, camera));
        });
    }
}

fn meadow(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let grass =
        StandardMaterial { perceptual_roughness: 1.0, ..Color::srgb(0.55, 0.6, 0.35).into() };
    commands.spawn((
        Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(100.0)))),
        MeshMaterial3d(materials.add(grass)),
    ));
    commands.spawn((
        DirectionalLight { illuminance: 2_500.0, shadow_maps_enabled: true, ..default() },
        Transform::from_xyz(-1.0, 3.0, -2.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}
