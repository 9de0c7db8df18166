//! The queries about what an entity holds and wears.

use bedrock_query_api::EquipmentSlot::{Body, Feet, MainHand, OffHand};
use bedrock_query_api::query;
use molang::Value;

use crate::Mob;

fn dressed(text: &str) -> Mob {
    let mut mob = Mob::new(text);
    for (slot, item) in [(OffHand, "Mod:Lamp"), (Feet, "iron_boots"), (Body, "mod:coat")] {
        slot.set_item(&mut mob.state, 0, Some(&item.parse().unwrap())).unwrap();
    }
    OffHand.mark_attachable(&mut mob.state, 0).unwrap();
    mob
}

#[test]
fn the_item_queries_answer_for_the_slots() {
    let cases: [(&str, Value<'_>); 14] = [
        ("q.is_item_equipped + q.is_item_equipped('main_hand') + v.is_holding_right", 0.into()),
        ("q.is_item_equipped(1) + q.is_item_equipped('off_hand') + v.is_holding_left", 3.into()),
        ("t.hand = 1; return q.get_equipped_item_name(t.hand);", "lamp".into()),
        ("q.get_equipped_item_name", "".into()),
        ("q.equipped_item_is_attachable(1) * 10 + q.equipped_item_is_attachable(0)", 10.into()),
        ("q.is_item_name_any('slot.armor.feet', 'a:b', 'minecraft:iron_boots')", 1.into()),
        ("q.is_item_name_any('slot.weapon.offhand', 0, 'lamp')", 0.into()),
        ("q.is_item_name_any('slot.armor.head', 0, 'a:b')", 0.into()),
        ("q.is_item_name_any('slot.armor.head', '')", 1.into()),
        ("q.has_armor_slot(3) * 10 + q.has_armor_slot(4) + q.has_head_gear", 10.into()),
        ("q.equipment_count", 2.into()),
        ("q.is_attached + q.is_owner_identifier_any('a:b')", 0.into()),
        ("q.item_slot_to_bone_name('off_hand')", "leftitem".into()),
        ("q.item_slot_to_bone_name('feet')", "".into()),
    ];
    for (text, expected) in cases {
        assert_eq!(dressed(text).read(), expected, "{text}");
    }
}

#[test]
fn a_supplied_value_wins_and_an_emptied_slot_answers_for_nothing() {
    let mut mob = dressed("q.is_item_equipped(0) * 10 + q.equipped_item_is_attachable(1)");
    mob.bindings.set_keyed(&mut mob.state, 0, query::IS_ITEM_EQUIPPED, 0, true).unwrap();
    assert_eq!(mob.read(), 11.into());
    OffHand.set_item(&mut mob.state, 0, None).unwrap();
    assert_eq!(mob.read(), 10.into());
    assert!(MainHand.set_item(&mut mob.state, 1, None).is_err());
}
