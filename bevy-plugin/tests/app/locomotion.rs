use bevy::prelude::*;
use bevy_blockrig::prelude::*;
use blockrig::glam::Affine3A;

use crate::playing::MAIN;
use crate::support::{DINO, DT, Game, logged};

fn state(game: &Game, dino: Entity) -> &str {
    game.get::<Playback>(dino).frame().state(MAIN).unwrap()
}

fn motion(game: &Game, dino: Entity) -> Motion {
    game.get::<Playback>(dino).frame().motion().unwrap()
}

#[test]
fn it_walks_when_an_ancestor_moves_and_rests_without_the_component() {
    let mut game = Game::new();
    let cart = game.world().spawn(Transform::from_xyz(3.0, 0.0, 0.0).looking_to(Vec3::X, Vec3::Y));
    let cart = cart.id();
    let (mut game, dino) = game.with_dino((Locomotion::default(), ChildOf(cart)));
    let roll = |game: &mut Game| {
        for _ in 0..4 {
            game.get_mut::<Transform>(cart).translation.x += 0.125;
            game.run(1);
        }
    };
    game.run(1);
    assert_eq!(state(&game, dino), "idle");
    roll(&mut game);
    assert_eq!((state(&game, dino), motion(&game, dino).position()), ("walk", [3.5, 0.0, 0.0]));
    assert!((motion(&game, dino).yaw() + 90.0).abs() < 1e-3);

    game.world().entity_mut(dino).remove::<Locomotion>();
    roll(&mut game);
    assert_eq!(state(&game, dino), "idle");
    game.world().entity_mut(dino).insert(Locomotion::default());
    game.run(1);
    assert_eq!(state(&game, dino), "idle", "it took the gap for a step");
}

#[test]
fn a_given_motion_places_it_as_the_library_would() {
    let at = |step: u8| {
        let step = f32::from(step);
        Motion::at([f64::from(step) / 8.0, 64.0, 2.0]).with_yaw(step * 40.0).with_pitch(-10.0)
    };
    let (mut game, dino) = Game::new().with_dino(Locomotion::from(at(0)));
    let socket = game.world().spawn((Socket::bone("head"), ChildOf(dino))).id();
    let mut twin = blockrig::demo::pack().rig(DINO).unwrap().spawn();
    twin.set_motion(at(0)).unwrap();
    twin.update(0.0).unwrap();
    for step in 1..20 {
        game.get_mut::<Locomotion>(dino).set_motion(at(step));
        game.run(1);
        twin.set_motion(at(step)).unwrap();
        let frame = twin.update(DT).unwrap();
        let world = Affine3A::from(frame.placement().unwrap().transform().as_affine3());
        let head = world * Affine3A::from(frame.in_blocks(frame.matrix("head").unwrap()));
        assert!(game.get::<GlobalTransform>(socket).affine().abs_diff_eq(head, 1e-3), "{step}");
    }
}

#[test]
fn it_looks_in_a_direction_of_the_world() {
    let (mut game, dino) = Game::new().with_dino(Locomotion::default());
    for (direction, expected) in [
        (Vec3::new(-2.0, 2.0, 0.0), [90.0, -45.0]),
        (Vec3::NEG_Y, [180.0, 90.0]),
        (Vec3::ZERO, [180.0, 0.0]),
    ] {
        game.get_mut::<Locomotion>(dino).set_look(direction);
        game.run(1);
        let motion = motion(&game, dino);
        assert_eq!([motion.head_yaw().abs(), motion.pitch()].map(f32::round), expected);
    }
}

#[test]
fn events_wait_for_the_pack_and_happen_once() {
    let mut locomotion = Locomotion::default();
    locomotion.trigger(MotionEvent::Hurt);
    locomotion.trigger(MotionEvent::Death);
    let (mut game, dino) = Game::new().with_dino(locomotion);
    game.run(4);
    assert_eq!((state(&game, dino), game.number(dino, "q.hurt_time")), ("die", 7.0));
}

#[test]
fn a_number_that_is_not_finite_is_logged_once_and_changes_nothing() {
    let good = Motion::at([1.0, 2.0, 3.0]);
    let (mut game, dino) = Game::new().with_dino(Locomotion::from(good));
    let before = (*game.get::<Transform>(dino), motion(&game, dino));
    game.get_mut::<Locomotion>(dino).set_motion(Motion::at([0.0, f64::NAN, 0.0]));
    game.run(3);
    let mut locomotion = game.get_mut::<Locomotion>(dino);
    locomotion.set_motion(good);
    locomotion.set_look(Vec3::INFINITY);
    game.run(3);
    assert_eq!((*game.get::<Transform>(dino), motion(&game, dino)), before);
    assert_eq!([logged("y position").len(), logged("creature looks").len()], [1, 1]);
}

#[test]
fn without_it_nothing_is_derived() {
    let (game, dino) = Game::new().with_dino(());
    assert_eq!(game.get::<Playback>(dino).frame().motion(), None);
}
