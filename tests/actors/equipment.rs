//! What the program's cases do not reach: the host's own calls, and holders in odd states.

use blockrig::EquipmentSlot::{Head, MainHand, OffHand};
use blockrig::glam::Vec3;
use blockrig::{Crowd, Dyes, EntityId, Owner, Pack, Registry, Value, query};
use serde_json::json;

use crate::{attachable, rig, support};

fn with_stick(holder: serde_json::Value, stick: serde_json::Value) -> blockrig::Files {
    support::files(holder, &[("attachables/stick.json", attachable("test:stick", stick))])
}

#[test]
fn a_holder_that_draws_nothing_still_carries_its_equipment() {
    let mut crowd = Crowd::new();
    let [plain, invisible] = [(); 2].map(|()| crowd.spawn(&rig()));
    for member in [plain, invisible] {
        let mut mob = crowd.member_mut(member).unwrap();
        mob.equip(Head, "test:hat").unwrap();
        mob.set(query::IS_INVISIBLE, member == invisible).unwrap();
    }
    crowd.update(0.05).unwrap();
    let hat = |member| crowd.frame(member).unwrap().attachable(Head).unwrap().matrix("head");
    assert_eq!(hat(invisible).unwrap().translation, Vec3::new(0.0, 16.0, 0.0));
    assert_eq!(hat(invisible), hat(plain));
    assert_eq!(crowd.buffers().flat_map(|buffer| buffer.posed_rows()).count(), 1);
}

#[test]
fn a_host_can_force_an_attachable_and_say_how_it_looks() {
    let stick = json!({"scripts": {"pre_animation": "v.seen = v.is_enchanted;"}});
    let mut mob = Pack::from_files(with_stick(json!({}), stick)).rig("test:x").unwrap().spawn();
    mob.equip(MainHand, "test:stick").unwrap();
    assert_eq!(mob.update(0.0).unwrap().equipment().count(), 0);

    mob.force_equip(MainHand, "Test:Stick").unwrap();
    let red = Dyes { first: [255, 0, 0, 255], ..Dyes::default() };
    for value in [1, 2] {
        let mut item = mob.item_mut(MainHand).unwrap();
        item.set_dyes(red);
        item.set_variable("v.is_enchanted", value).unwrap();
        assert!(item.set_variable("q.health", 1).is_err());
        let held = mob.update(0.05).unwrap().attachable(MainHand).unwrap();
        assert_eq!((held.get("v.seen"), held.dyes()), (Some(value.into()), red));
    }
    assert!(mob.item_mut(OffHand).is_err());
}

#[test]
fn a_refused_item_changes_nothing() {
    let broken = json!({"scripts": 5});
    let pack = Pack::from_files(with_stick(json!({"enable_attachables": true}), broken));
    let mut mob = pack.rig("test:x").unwrap().spawn();
    mob.equip(MainHand, "pebble").unwrap();
    for item in ["", "a b", "test:", &"x".repeat(300), "test:stick"] {
        assert!(mob.equip(MainHand, item).is_err(), "{item}");
    }
    assert_eq!(mob.update(0.0).unwrap().item(MainHand).unwrap().as_str(), "minecraft:pebble");
}

#[test]
fn an_attachables_own_scale_leaves_it_in_place() {
    let holder = json!({"enable_attachables": true, "scripts": {"scale": 0.5}});
    let files = with_stick(holder, json!({"scripts": {"scale": 3}}));
    let mut mob = Pack::from_files(files).rig("test:x").unwrap().spawn();
    mob.equip(Head, "test:stick").unwrap();
    let held = mob.update(0.0).unwrap().attachable(Head).unwrap();
    let (scale, _, place) = held.matrix("head").unwrap().to_scale_rotation_translation();
    assert_eq!((scale, place, held.scale()), (Vec3::splat(3.0), Vec3::Y * 16.0, Vec3::splat(0.5)));
}

#[test]
fn an_attachable_asks_its_holder_for_keys_rules_and_registered_queries() {
    let script =
        "t.name = 'a:b'; v.keyed = q.property(t.name); v.swing = c.owning_entity->v.attack_time;
        v.own = q.charge; v.theirs = v.friend->q.health + c.owning_entity->q.charge;";
    let setup = "v.doubled = c.owning_entity->v.size * 2;";
    let stick = json!({"scripts": {"pre_animation": script, "parent_setup": setup}});
    let mut registry = Registry::<f32>::new();
    registry.register_number("charge", |charge, _| *charge).unwrap();
    registry.register_entities(|_, entity| entity.get() == 7, |_, _| Some(20.into()));
    let pack = Pack::builder()
        .queries(&registry)
        .load(with_stick(json!({"enable_attachables": true}), stick));

    let mut mob = pack.rig("test:x").unwrap().spawn();
    mob.equip(MainHand, "test:stick").unwrap();
    mob.item_mut(MainHand).unwrap().set_variable("v.friend", EntityId::new(7)).unwrap();
    mob.set_keyed(query::PROPERTY, "a:b", "warm").unwrap();
    mob.set_named("v.size", 4).unwrap();
    mob.start_action("attack", 4.0);
    mob.update_with(0.05, &registry, &3.0).unwrap();
    let frame = mob.update_with(0.05, &registry, &3.0).unwrap();
    let read = ["v.keyed", "v.swing", "v.own", "v.theirs"]
        .map(|name| frame.attachable(MainHand)?.get(name));
    assert_eq!(read, [Value::from("warm"), 0.25.into(), 3.into(), 23.into()].map(Some));
    assert_eq!(frame.get("v.doubled"), Some(8.into()));
}

#[test]
fn a_binding_that_names_no_bone_warns_once() {
    let rig = rig();
    let mut mob = rig.spawn();
    mob.equip(OffHand, "test:torch").unwrap();
    (0..3).for_each(|_| _ = mob.update(0.05).unwrap());
    let warnings = rig.warnings();
    assert_eq!(support::codes(&warnings).iter().filter(|&&code| code == "unbound-bone").count(), 1);
}

#[test]
fn in_first_person_only_what_the_hands_hold_is_to_be_drawn() {
    let mut mob = rig().spawn();
    mob.equip(Head, "test:hat").unwrap();
    mob.equip(MainHand, "test:torch").unwrap();
    let mut owners = |is_first_person| {
        mob.set_first_person(is_first_person).unwrap();
        let frame = mob.update(0.05).unwrap();
        assert_eq!(frame.get("q.is_first_person"), Some(is_first_person.into()));
        Vec::from_iter(frame.drawables().map(|drawable| drawable.owner()))
    };
    assert_eq!(owners(true), [Owner::Entity, Owner::Equipment(MainHand)]);
    assert_eq!(owners(false), [Owner::Entity, Owner::Equipment(MainHand), Owner::Equipment(Head)]);
}

#[test]
fn the_settings_of_a_file_are_reported() {
    let scripts = json!({"should_update_effects_offscreen": "q.is_baby", "should_update_bones_and_effects_offscreen": true});
    let holder =
        json!({"held_item_scale": 2.5, "held_item_ignores_lighting": true, "scripts": scripts});
    let mut mob = Pack::from_files(support::files(holder, &[])).rig("test:x").unwrap().spawn();
    for is_baby in [false, true] {
        mob.set(query::IS_BABY, is_baby).unwrap();
        let frame = mob.update(0.0).unwrap();
        assert_eq!((frame.held_item_scale(), frame.held_item_ignores_lighting()), (2.5, true));
        assert_eq!(
            (frame.updates_effects_offscreen(), frame.updates_bones_offscreen()),
            (is_baby, true)
        );
    }
    assert_eq!(rig().spawn().frame().held_item_scale(), 1.0);
}
