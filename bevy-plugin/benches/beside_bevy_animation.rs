//! A whole app update of 1,024 skeletons that blend two clips, here and in `bevy_animation`.
//!
//! Both apps end each update with a `GlobalTransform` on an entity for every bone.

use std::time::Duration;

use anyhow::Result;
use bevy::animation::animation_curves::{AnimatableCurve, AnimatableKeyframeCurve};
use bevy::animation::{AnimatedBy, AnimationPlugin, AnimationTargetId, animated_field};
use bevy::mesh::MeshPlugin;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_blockrig::Joint;
use bevy_blockrig::prelude::*;
use blockrig::UNITS_PER_BLOCK;
use blockrig_bench::skeleton::{
    BONES, DT, ENTITY, INSTANCES, Matrix, Skeleton, WEIGHT, start_time,
};
use blockrig_bench::timing::{race, time};

/// From a file's points to the scene's.
const MIRROR: Vec3 = Vec3::new(-1.0, 1.0, 1.0);
const TARGET: f64 = 3.0;

/// An app, and the entities of each skeleton's bones.
struct Scene {
    app: App,
    skeletons: Vec<Vec<Entity>>,
}

fn main() -> Result<()> {
    let skeleton = Skeleton::default();
    let (mut ours, mut theirs) = (blockrig(&skeleton)?, bevy_animation(&skeleton)?);
    let mut gap = 0.0_f32;
    for index in 0..INSTANCES {
        gap = gap.max(skeleton.check(&ours.matrices(index), &theirs.matrices(index))?);
    }
    let [ours, theirs] = race(INSTANCES * BONES, [&mut || ours.update(), &mut || theirs.update()])?;

    let (ratio, threads) = (theirs / ours, bevy::tasks::ComputeTaskPool::get().thread_num());
    println!("every pose is within {:.1}% of bevy_animation's motion", gap * 100.0);
    println!("compute threads  {threads:6}");
    println!("bevy_blockrig    {ours:6.1} ns/bone\nbevy_animation   {theirs:6.1} ns/bone");
    println!(
        "ratio            {ratio:6.1} >= {TARGET} {}",
        if ratio >= TARGET { "met" } else { "MISSED" }
    );
    Ok(())
}

impl Scene {
    fn update(&mut self) -> Result<Duration> {
        time(|| {
            self.app.update();
            Ok(())
        })
    }

    fn matrices(&self, skeleton: usize) -> Vec<Matrix> {
        let placed = self.skeletons[skeleton].iter().filter_map(|&bone| self.app.world().get(bone));
        let in_units = |placed: &GlobalTransform| {
            let mut affine = placed.affine();
            affine.translation *= UNITS_PER_BLOCK;
            affine.to_cols_array()
        };
        placed.map(in_units).collect()
    }
}

/// Its first update takes no time, and each later one `DT`.
fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), TransformPlugin, MeshPlugin))
        .init_asset::<Image>()
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(DT)));
    app
}

fn blockrig(skeleton: &Skeleton) -> Result<Scene> {
    let mut app = app();
    let world = app.add_plugins(BlockrigPlugin).world_mut();
    let pack = world.resource_mut::<Assets<PackAsset>>().add(skeleton.pack());
    let creatures: Vec<_> =
        world.spawn_batch(vec![Creature::new(pack, ENTITY); INSTANCES]).collect();
    app.update();

    let world = app.world_mut();
    let mut skeletons = Vec::new();
    for (index, &creature) in creatures.iter().enumerate() {
        world.query::<&mut Playback>().get_mut(world, creature)?.update(start_time(index))?;
        let mut joints: Vec<_> = (world.query::<(&Joint, Entity)>().iter(world))
            .filter(|(joint, _)| joint.creature() == creature)
            .map(|(joint, entity)| (joint.bone(), entity))
            .collect();
        joints.sort();
        skeletons.push(joints.into_iter().map(|(_, entity)| entity).collect());
    }
    app.update();
    Ok(Scene { app, skeletons })
}

fn bevy_animation(skeleton: &Skeleton) -> Result<Scene> {
    let mut app = app();
    let world = app.add_plugins(AnimationPlugin).world_mut();
    let targets: Vec<_> = skeleton
        .bones
        .iter()
        .map(|bone| AnimationTargetId::from_name(&bone.name.as_str().into()))
        .collect();
    let (mut graph, mut nodes) = (AnimationGraph::new(), Vec::new());
    for keys in &skeleton.clips {
        let mut clip = AnimationClip::default();
        for ((bone, tracks), &target) in skeleton.bones.iter().zip(&keys.tracks).zip(&targets) {
            let turns = tracks.rotation.iter().map(|key| {
                let [x, y, z] = key.value.map(f32::to_radians);
                (key.time, Quat::from_euler(EulerRot::ZYX, z, -y, -x))
            });
            let moves = tracks.position.iter().map(|key| {
                (
                    key.time,
                    (Vec3::from(bone.offset) + Vec3::from(key.value)) * MIRROR / UNITS_PER_BLOCK,
                )
            });
            let (turns, moves) =
                (AnimatableKeyframeCurve::new(turns)?, AnimatableKeyframeCurve::new(moves)?);
            clip.add_curve_to_target(
                target,
                AnimatableCurve::new(animated_field!(Transform::rotation), turns),
            );
            clip.add_curve_to_target(
                target,
                AnimatableCurve::new(animated_field!(Transform::translation), moves),
            );
        }
        let clip = world.resource_mut::<Assets<AnimationClip>>().add(clip);
        nodes.push((graph.add_clip(clip, WEIGHT, graph.root), keys.length));
    }
    let graph = AnimationGraphHandle(world.resource_mut::<Assets<AnimationGraph>>().add(graph));

    let mut spawn = |index| {
        let mut player = AnimationPlayer::default();
        for &(node, length) in &nodes {
            player.play(node).repeat().set_seek_time(start_time(index) % length);
        }
        let root = world.spawn((player, graph.clone(), Transform::default())).id();
        let mut bones = Vec::new();
        for (bone, &target) in skeleton.bones.iter().zip(&targets) {
            let parent = ChildOf(bone.parent.map_or(root, |parent| bones[parent]));
            bones.push(world.spawn((target, AnimatedBy(root), Transform::default(), parent)).id());
        }
        bones
    };
    let skeletons = (0..INSTANCES).map(&mut spawn).collect();
    app.update();
    app.update();
    Ok(Scene { app, skeletons })
}
