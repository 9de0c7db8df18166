use bevy::prelude::*;
use bevy_blockrig::prelude::*;
use blockrig::glam::{Affine3, Affine3A};
use blockrig::layers::Layer;
use blockrig::{EffectKind, Instance};

use crate::support::{DINO, DT, Game, archive, crab};

pub const MAIN: &str = "controller.animation.triceratops.main";

pub fn somewhere() -> Transform {
    Transform::from_xyz(3.0, 1.0, -2.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(2.0))
}

/// The library's own walking triceratops, after its first update.
pub fn walker() -> Instance {
    let mut walker = blockrig::demo::pack().rig(DINO).unwrap().spawn();
    walker.set(query::IS_MOVING, true).unwrap();
    walker.update(0.0).unwrap();
    walker
}

pub fn walking() -> (Transform, Queries) {
    (somewhere(), Queries::default().with(query::IS_MOVING, true))
}

/// Holds a place in the world to a matrix of the library's, for a creature that is `somewhere`.
#[track_caller]
pub fn assert_at(placed: &GlobalTransform, matrix: Affine3) {
    let local = Affine3A::from_mat3_translation(matrix.matrix3, matrix.translation / 16.0);
    let expected = somewhere().compute_affine() * local;
    assert!(placed.affine().abs_diff_eq(expected, 1e-4), "{placed:?} is not {expected}");
}

#[test]
fn sockets_are_where_the_library_puts_bones_and_locators() {
    let (mut game, dino) = Game::new().with_dino(walking());
    let mut walker = walker();
    let names: Vec<_> =
        walker.frame().geometry().unwrap().bones().iter().map(|bone| bone.name()).collect();
    let bones: Vec<_> = names
        .iter()
        .map(|name| game.world().spawn((Socket::bone(name), ChildOf(dino))).id())
        .collect();
    let ahead = Socket::locator("mouth").with_offset(Transform::from_xyz(0.0, 0.0, -1.0));
    let ahead = game.world().spawn((ahead, ChildOf(dino))).id();
    for _ in 0..30 {
        game.run(1);
        let frame = walker.update(DT).unwrap();
        assert_eq!(game.get::<Playback>(dino).frame().matrices(), frame.matrices());
        for (&bone, &matrix) in bones.iter().zip(frame.matrices()) {
            assert_at(game.get(bone), matrix);
        }
        assert_at(
            game.get(ahead),
            frame.locator("mouth").unwrap() * Affine3::from_translation(Vec3::Z * -16.0),
        );
    }
}

#[test]
fn it_stands_in_blocks_and_faces_forward() {
    let (game, dino) = Game::new().with_dino(());
    let at = |name| game.get::<Playback>(dino).locator(name).unwrap().translation();
    assert!(at("mouth").abs_diff_eq(Vec3::new(0.0, 0.9, -2.4), 0.4), "{}", at("mouth"));
    assert!(at("horn_tip_left").dot(*Transform::IDENTITY.left()) > 0.2);
}

#[test]
fn scripts_scale_it_and_a_bone_of_no_size_has_a_finite_socket() {
    let (mut game, mut files) = (Game::new(), crab("16"));
    files[1].1 = files[1].1.replace(r#""animate""#, r#""scale":"q.variant","animate""#);
    game.write("crab.mcpack", archive(&files));
    let crab = game.spawn(Creature::new(game.load("crab.mcpack"), "test:crab"));
    let socket = game.world().spawn((Socket::bone("body"), ChildOf(crab))).id();
    for scale in [2.0, 0.0] {
        game.queries(crab).set(query::VARIANT, scale);
        game.run(1);
        let expected = Transform::from_xyz(0.0, scale, 0.0).with_scale(Vec3::splat(scale));
        assert_eq!(*game.get::<Transform>(socket), expected);
    }
}

#[test]
fn queries_drive_the_controller() {
    let (mut game, dino) = Game::new().with_dino(());
    let mut state_after = |change: fn(&mut Queries)| {
        change(&mut game.queries(dino));
        game.run(2);
        game.get::<Playback>(dino).frame().state(MAIN).unwrap().to_owned()
    };
    assert_eq!(state_after(|queries| queries.set(query::IS_MOVING, true)), "walk");
    assert_eq!(state_after(|queries| queries.unset(query::IS_MOVING)), "idle");
    assert_eq!(state_after(|queries| queries.start_action("roar", 5.0)), "roar");
    assert_eq!(state_after(|queries| queries.set_named("q.is_alive", false)), "die");
}

#[test]
fn a_layer_lies_on_the_controller() {
    let (mut game, dino) = Game::new().with_dino(walking());
    let mut walker = walker();
    for instance in [&mut walker, &mut game.world().get_mut::<Playback>(dino).unwrap()] {
        instance.layers_mut().add([Layer::builder("top").build().unwrap()]).unwrap();
        instance.layers_mut().layer_mut("top").unwrap().play("graze").unwrap();
    }
    for _ in 0..10 {
        game.run(1);
        assert_eq!(
            game.get::<Playback>(dino).frame().matrices(),
            walker.update(DT).unwrap().matrices()
        );
    }
}

#[test]
fn each_effect_arrives_once_with_its_place_in_the_world() {
    let (mut game, dino) = Game::new().with_dino(walking());
    let (mut walker, mut steps) = (walker(), 0);
    game.messages::<EffectFired>();
    for _ in 0..60 {
        game.run(1);
        let (sent, frame) = (game.messages::<EffectFired>(), walker.update(DT).unwrap());
        assert_eq!(sent.len(), frame.effects().count());
        for (sent, fired) in sent.iter().zip(frame.effects()) {
            assert_eq!(
                (sent.creature, &*sent.name, sent.id.as_deref()),
                (dino, fired.name(), fired.id())
            );
            assert_at(&sent.transform, fired.transform().unwrap_or(Affine3::IDENTITY));
            steps += usize::from(sent.kind == EffectKind::Sound && sent.locator.is_some());
        }
        game.world().resource_mut::<Time<Virtual>>().pause();
        game.run(1);
        assert_eq!(game.messages::<EffectFired>(), []);
        game.world().resource_mut::<Time<Virtual>>().unpause();
    }
    assert!(steps >= 4, "{steps}");
}

#[test]
fn it_follows_virtual_time() {
    let (mut game, dino) = Game::new().with_dino(());
    let ticks = |game: &Game, entity| (game.get::<Playback>(entity).frame().time() / 0.05).round();
    game.world().resource_mut::<Time<Virtual>>().set_relative_speed(2.0);
    game.run(5);
    assert_eq!(ticks(&game, dino), 10.0);

    game.world().resource_mut::<Time<Virtual>>().pause();
    let newcomer = game.spawn(game.get::<Creature>(dino).clone());
    game.run(5);
    assert_eq!([ticks(&game, dino), ticks(&game, newcomer)], [10.0, 0.0]);
    assert!(game.get::<Playback>(newcomer).bone("head").is_some());
}

#[test]
fn a_creature_can_be_replaced_and_removed() {
    let (mut game, entity) = Game::new().with_dino(());
    game.write("crab.mcpack", archive(&crab("1")));
    let crab = Creature::new(game.load("crab.mcpack"), "test:crab");
    game.world().entity_mut(entity).insert(crab);
    game.until(|world| world.get::<Playback>(entity).is_some());
    assert_eq!(game.get::<Playback>(entity).rig().identifier(), "test:crab");

    game.world().entity_mut(entity).remove::<Creature>();
    game.run(1);
    assert!(game.world().get::<Playback>(entity).is_none());
}

#[test]
fn queries_can_be_replaced_whole() {
    let (mut game, walker) = Game::new().with_dino(walking());
    let idler = game.spawn(game.get::<Creature>(walker).clone());
    let copy = game.get::<Queries>(walker).clone();
    game.world().entity_mut(idler).insert(copy);
    game.world().entity_mut(walker).insert(Queries::default());
    game.run(1);
    let states = [walker, idler].map(|dino| game.get::<Playback>(dino).frame().state(MAIN));
    assert_eq!(states, [Some("idle"), Some("walk")]);
}
