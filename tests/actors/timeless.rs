//! An attachable that nothing moves skips its updates, which must never show.

use blockrig::EquipmentSlot::MainHand;
use blockrig::{Instance, Pack, Registry, query};
use serde_json::json;

use crate::{attachable, skin, support};

/// The height of the stick's bone above the holder's in each of six updates, for a clip that lifts it by
/// `expression`. `change` comes before the fourth, and the host's state counts the updates.
fn heights(expression: &str, change: impl Fn(&mut Instance)) -> Vec<f32> {
    let lift = json!({"loop": true, "bones": {"head": {"position": [0, expression, 0]}}});
    let stick = json!({"animations": {"lift": "animation.lift"}, "scripts": {"animate": ["lift"]}});
    let holder = json!({"enable_attachables": true, "scripts": {
        "variables": {"variable.size": "public"}, "hide_held_items": "q.is_sleeping",
    }});
    let others = [
        ("attachables/stick.json", attachable("test:stick", stick)),
        support::clips(json!({"animation.lift": lift})),
    ];
    let mut registry = Registry::<f32>::new();
    registry.register_number("updates", |updates, _| *updates).unwrap();
    let pack = Pack::builder().queries(&registry).load(support::files(holder, &others));
    let mut mob = pack.rig("test:x").unwrap().spawn();
    mob.equip(MainHand, "test:stick").unwrap();
    let height = |update: u8| {
        if update == 3 {
            change(&mut mob);
        }
        let dt = f32::from(update) * 0.25;
        let frame = mob.update_with(dt, &registry, &update.into()).unwrap();
        let own = frame.attachable(MainHand).unwrap().matrix("head");
        own.map_or(-1.0, |own| own.translation.y - frame.matrix("head").unwrap().translation.y)
    };
    (0..6).map(height).collect()
}

#[test]
fn it_follows_each_thing_that_it_reads() {
    type Change = fn(&mut Instance);
    let cases: [(&str, Change); 8] = [
        ("q.variant", |mob| mob.set(query::VARIANT, 2.0).unwrap()),
        ("q.property('a:b') == 'on' ? 2", |mob| {
            mob.set_keyed(query::PROPERTY, "a:b", "on").unwrap()
        }),
        ("q.property(v.key ?? 'a:b')", |mob| mob.set_keyed(query::PROPERTY, "a:b", 2).unwrap()),
        ("c.owning_entity->v.size", |mob| mob.set_named("v.size", 2).unwrap()),
        ("c.is_first_person * 2", |mob| mob.set_first_person(true).unwrap()),
        ("v.own ?? 0", |mob| mob.item_mut(MainHand).unwrap().set_variable("v.own", 2).unwrap()),
        ("q.get_root_locator_offset('hand', 1) == 9 ? 2", |mob| {
            mob.set_skin("default", &skin()).unwrap();
        }),
        ("q.is_item_equipped(1) * 2", |mob| {
            mob.equip(blockrig::EquipmentSlot::OffHand, "a").unwrap()
        }),
    ];
    for (expression, change) in cases {
        assert_eq!(heights(expression, change), [0.0, 0.0, 0.0, 2.0, 2.0, 2.0], "{expression}");
    }
    let swing = |mob: &mut Instance| mob.start_action("attack", 40.0);
    assert_eq!(heights("v.attack_time * 8", swing), [0.0, 0.0, 0.0, 0.0, 4.0, 0.0]);
    let hide = |mob: &mut Instance| mob.set(query::IS_SLEEPING, true).unwrap();
    assert_eq!(heights("3", hide), [3.0, 3.0, 3.0, -1.0, -1.0, -1.0]);
}

#[test]
fn one_that_changes_by_itself_never_skips() {
    for (expression, expected) in [
        ("q.updates", [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]),
        ("v.n = (v.n ?? -1) + 1; return v.n;", [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]),
        ("q.delta_time * 4", [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]),
        ("q.life_time * 4", [0.0, 1.0, 3.0, 6.0, 10.0, 15.0]),
        ("q.anim_time * 4", [0.0, 1.0, 3.0, 6.0, 10.0, 15.0]),
    ] {
        assert_eq!(heights(expression, |_| {}), expected, "{expression}");
    }
    assert!(heights("math.random(0, 1)", |_| {}).windows(2).all(|pair| pair[0] != pair[1]));
}
