use bevy::prelude::*;
use bevy_blockrig::Item;
use bevy_blockrig::prelude::*;
use blockrig::EquipmentSlot::{Chest, MainHand};

use crate::knight::entity;
use crate::support::{Game, logged};

pub fn torch() -> Equipment {
    Equipment::default().with(MainHand, "test:torch")
}

/// Each attachable, with the updates since its first.
fn worn(game: &Game, knight: Entity) -> Vec<(&str, f64)> {
    let equipment = game.get::<Playback>(knight).frame().equipment();
    equipment.map(|(_, own)| (own.identifier(), (own.time() / 0.05).round())).collect()
}

#[test]
fn a_change_shows_in_the_next_update_and_resets_nothing_else() {
    let (mut game, knight) = Game::new().with_knight(torch());
    assert_eq!(worn(&game, knight), [("test:torch", 0.0)]);
    game.get_mut::<Equipment>(knight).set(Chest, "test:mail");
    game.run(1);
    assert_eq!(worn(&game, knight), [("test:torch", 1.0), ("test:mail", 0.0)]);

    game.world().entity_mut(knight).remove::<Equipment>().insert(torch());
    game.run(1);
    assert_eq!(worn(&game, knight), [("test:torch", 2.0)]);

    game.world().entity_mut(knight).remove::<Equipment>();
    game.run(1);
    assert_eq!((worn(&game, knight), game.number(knight, "v.updates")), (vec![], 4.0));
}

#[test]
fn a_plain_item_answers_queries_and_a_bad_id_changes_nothing() {
    let (mut game, knight) = Game::new().with_knight(Equipment::default());
    for (id, held) in [("stick", "stick"), ("no such thing", "stick"), ("test:torch", "torch")] {
        for other in ["test:mail", "test:apron"] {
            let equipment = Equipment::default().with(MainHand, id).with(Chest, other);
            game.world().entity_mut(knight).insert(equipment);
            game.run(1);
            assert_eq!(game.get::<Playback>(knight).frame().get("v.item"), Some(held.into()));
        }
    }
    assert_eq!(logged("no such thing").len(), 1);
}

#[test]
fn first_person_comes_and_goes_with_the_component() {
    let (mut game, knight) = Game::new().with_knight(torch().with_first_person(true));
    assert!(game.get::<Playback>(knight).frame().is_first_person());
    game.world().entity_mut(knight).remove::<Equipment>();
    game.run(1);
    assert!(!game.get::<Playback>(knight).frame().is_first_person());
}

#[test]
fn a_paused_creature_is_updated_once_for_a_change() {
    let (mut game, knight) = Game::new().with_knight(());
    game.world().resource_mut::<Time<Virtual>>().pause();
    for _ in 0..3 {
        game.world().entity_mut(knight).insert(torch());
        game.run(1);
        assert_eq!(worn(&game, knight), [("test:torch", 0.0)]);
        assert_eq!(game.number(knight, "v.updates"), 2.0);
    }
}

#[test]
fn its_effects_arrive_with_their_slot_and_stop_when_it_is_taken_off() {
    let (mut game, knight) = Game::new().with_knight((torch(), Transform::from_xyz(5.0, 0.0, 0.0)));
    let fired = game.messages::<EffectFired>();
    assert!(fired.len() == 2 && fired.iter().all(|own| own.slot == Some(MainHand)), "{fired:?}");
    assert!(fired.iter().any(|own| own.entity_event.as_deref() == Some("test:lit")));
    let flame = fired.iter().find(|own| own.id.as_deref() == Some("test:flame")).unwrap();
    assert_eq!(flame.variables, [("heat".into(), 3.0.into())]);
    assert_eq!(flame.transform.translation(), Vec3::new(5.0, 2.0, 0.0));

    game.run(3);
    assert_eq!(game.messages::<EmitterStopped>(), []);
    game.get_mut::<Equipment>(knight).unset(MainHand);
    game.run(1);
    let [stopped] = game.messages::<EmitterStopped>().try_into().unwrap();
    assert_eq!((stopped.creature, Some(stopped.emitter)), (knight, flame.emitter));
    game.run(1);
    assert_eq!(game.messages::<EmitterStopped>(), []);
}

#[test]
fn it_carries_on_over_a_reload_and_follows_what_the_entity_enables() {
    let (mut game, knight) = Game::new().with_knight(torch());
    game.messages::<EffectFired>();
    game.edit("manifest.json", "{ }");
    assert_eq!(
        worn(&game, knight),
        [("test:torch", f64::from(game.number(knight, "v.updates")) - 1.0)]
    );
    assert_eq!(game.messages::<EffectFired>(), []);

    game.edit("entity/knight.json", entity(false));
    let equipment = Equipment::default().with(MainHand, Item::new("test:torch").forced());
    game.world().entity_mut(knight).insert(equipment.with(Chest, "test:mail"));
    game.run(1);
    assert_eq!(worn(&game, knight), [("test:torch", 0.0)]);
    game.edit("entity/knight.json", entity(true));
    assert_eq!(worn(&game, knight).len(), 2);
}

#[test]
fn a_creature_that_replaces_another_gets_its_equipment() {
    let (mut game, knight) = Game::new().with_knight(torch());
    let again = game.get::<Creature>(knight).clone();
    game.world().entity_mut(knight).insert(again);
    game.run(1);
    assert_eq!(worn(&game, knight), [("test:torch", 0.0)]);
}
