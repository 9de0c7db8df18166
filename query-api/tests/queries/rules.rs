//! Defaults, aliases and derived values.

use bedrock_query_api::{Catalog, Origin, query};
use molang::{Value, WarningKind};

use crate::Mob;

/// Each case is `text | name = value, ... | expected`, the values being Molang.
fn check(cases: &str) {
    for case in cases.trim().lines() {
        let [text, supplied, expected] = case.split('|').collect::<Vec<_>>()[..] else {
            panic!("malformed case: {case}")
        };
        let mut mob = Mob::new(text);
        for (name, value) in supplied.split(',').filter_map(|pair| pair.split_once('=')) {
            mob.state.set(name, molang::eval(value).unwrap()).unwrap();
        }
        assert_eq!(mob.read(), molang::eval(expected).unwrap(), "{case}");
        let is_function = case.contains("get_default_bone_pivot");
        assert_eq!(mob.state.warnings().count(), usize::from(is_function), "{case}");
    }
}

#[test]
fn every_query_has_its_default_and_never_warns() {
    let catalog = Catalog::default();
    for query in catalog.iter().filter(|&query| catalog.info(query).origin != Origin::Language) {
        let name = catalog.name(query);
        let expected = match name {
            "scale" | "is_alive" | "moon_brightness" | "controller_speed" | "in_air" => "1",
            "base_swing_duration" | "modified_swing_duration" => "0.3",
            // Their arguments are distances, and so are not surplus.
            "lod_index" | "camera_distance_range_lerp" => continue,
            "comfort" => "100",
            "action" => "'none'",
            "fuse_time" => "-1",
            "tail_angle" => "0.63",
            "model_scale" => "0.0625",
            "variant_name" | "species" | "get_name" | "get_equipped_item_name" => "''",
            "item_slot_to_bone_name" | "owner_identifier" => "''",
            _ => "0",
        };
        check(&format!("q.{name} | | {expected}\nq.{name}(7, 'surplus') | | {expected}"));
    }
}

#[test]
fn azurelibs_names_follow_mojangs() {
    check(
        "q.in_air | q.is_on_ground = 1 | 0
        q.is_blocking | q.blocking = 1 | 1
        q.item_is_enchanted | q.is_enchanted = 1 | 1",
    );
}

#[test]
fn an_alias_reads_its_main_name_until_it_is_supplied() {
    let aliases = [
        ("limb_swing", "modified_distance_moved"),
        ("limb_swing_amount", "modified_move_speed"),
        ("target_y_rotation", "head_y_rotation"),
        ("head_yaw", "head_y_rotation"),
        ("target_x_rotation", "head_x_rotation"),
        ("head_pitch", "head_x_rotation"),
        ("is_running", "is_sprinting"),
        ("is_flying", "is_gliding"),
        ("is_onfire", "is_on_fire"),
        ("is_attacking", "has_target"),
        ("is_angry", "has_target"),
        ("is_grazing", "is_eating"),
        ("mark_variant", "variant"),
        ("skin_id", "variant"),
    ];
    for (alias, main) in aliases {
        check(&format!(
            "q.{alias}    | q.{main} = 1                | 1
             q.{alias}(0) | q.{main} = 1                | 1
             q.{alias}    | q.{main} = 1, q.{alias} = 0 | 0
             q.{main}     | q.{alias} = 1               | 0"
        ));
    }
}

#[test]
fn derived_values_follow_their_rule_until_they_are_supplied() {
    check(
        "q.is_dead         | q.is_alive = 0                       | 1
         q.is_dead         | q.is_alive = 0, q.is_dead = 0        | 0
         q.is_hurt         | q.hurt_time = 0.5                    | 1
         q.is_hurt         | q.hurt_time = 9, q.is_hurt = 0       | 0
         q.is_eating       | q.action = 'graze'                   | 1
         q.is_grazing      | q.action = 'eat'                     | 1
         q.is_eating       | q.action = 'roar'                    | 0
         q.is_eating       | q.action = 'eat', q.is_eating = 0    | 0
         q.is_roaring      | q.action = 'roar'                    | 1
         q.is_roaring      | q.action = 'attack'                  | 0
         q.is_distressed   | q.comfort = 29.5                     | 1
         q.is_distressed   | q.comfort = 30                       | 0
         q.is_hungry       | q.hunger = -5                        | 0
         q.is_hungry       | q.hunt_threshold = 0                 | 1
         q.is_hungry       | q.hunger = 8, q.hunt_threshold = 8   | 1
         q.is_hungry       | q.hunger = 9, q.hunt_threshold = 8   | 0
         q.is_hungry       | q.is_hungry = 1                      | 1
         q.hunt_threshold  | q.hunt_threshold = 8                 | 8
         q.is_first_person | q.is_first_person = 1                | 0",
    );
}

#[test]
fn game_defaults_yield_to_the_host_and_to_scripts() {
    check(
        "v.gliding_speed_value                    |                                    | 1
         v.gliding_speed_value                    | v.gliding_speed_value = 3          | 3
         v.attack_time ?? 5                       |                                    | 0
         v.attack_time                            | v.attack_time = 0.5                | 0.5
         v.has_target                             | q.has_target = 1                   | 1
         v.has_target                             | q.has_target = 1, v.has_target = 0 | 0
         v.has_target = 0; return v.has_target;   | q.has_target = 1                   | 0
         q.fuse_time                              | q.fuse_time = 0                    | 0",
    );
}

#[test]
fn any_axis_but_0_and_1_is_z() {
    for query in [query::POSITION, query::POSITION_DELTA] {
        let name = Catalog::default().name(query).to_owned();
        for (axis, expected) in [(0.0, 10), (1.0, 11), (2.0, 12), (3.0, 12), (-1.0, 12), (0.5, 12)]
        {
            for text in [format!("q.{name}({axis})"), format!("q.{name}(v.axis)")] {
                let mut mob = Mob::new(&text);
                mob.state.set("v.axis", axis).unwrap();
                for key in 0..3 {
                    if let Some(slot) = mob.bindings.keyed_slot(query, &key.into()) {
                        mob.state.write(slot, 10 + key).unwrap();
                    }
                }
                assert_eq!(mob.read(), expected.into(), "{text} at {axis}");
            }
        }
    }
    check("q.position(1) | q.position(2) = 5 | 0\nq.position | q.position(0) = 5 | 5");
}

#[test]
fn keys_belong_to_their_query_and_ignore_case() {
    let mut mob = Mob::new("q.is_item_equipped('a:c') ? 0 : q.property('A:b')");
    let slot = mob.bindings.keyed_slot(query::PROPERTY, &"a:B".into()).unwrap();
    mob.state.write(slot, "cold").unwrap();
    assert_eq!(mob.read(), "cold".into());
    for key in [Value::from("a:c"), 0.into()] {
        assert_eq!(mob.bindings.keyed_slot(query::PROPERTY, &key), None);
    }
}

#[test]
fn a_value_set_by_handle_can_be_taken_back() {
    let mut mob = Mob::new("q.comfort");
    mob.bindings.set(&mut mob.state, 0, query::COMFORT, 5).unwrap();
    mob.bindings.set(&mut mob.state, 0, query::HEALTH, 9).unwrap();
    assert_eq!(mob.read(), 5.into());
    mob.bindings.unset(&mut mob.state, 0, query::COMFORT).unwrap();
    assert_eq!(mob.read(), 100.into());
}

#[test]
fn only_what_is_read_has_a_slot() {
    let (catalog, mob) = (Catalog::default(), Mob::new("q.is_grazing"));
    let bound: Vec<_> =
        catalog.iter().filter(|&query| mob.bindings.slot(query).is_some()).collect();
    assert_eq!(bound, [query::ACTION, query::IS_EATING, query::IS_GRAZING]);
    assert_eq!(mob.state.slot("q.health"), None);
}

#[test]
fn an_unknown_query_reads_0_and_warns_once() {
    let mut mob = Mob::new("q.wing_beat + q.wing_beat(1)");
    assert_eq!([mob.read(), mob.read()], [0.into(), 0.into()]);
    let warnings: Vec<_> = mob.state.warnings().map(|one| (one.kind(), one.name())).collect();
    assert_eq!(warnings, [(WarningKind::UnknownQuery, "query.wing_beat")]);
}

#[test]
fn some_of_mojangs_queries_follow_from_others_unless_they_are_supplied() {
    for (text, input, number, expected) in [
        ("q.day", "q.time_stamp", 47_999.0, 1.0),
        ("q.day", "q.day", 5.0, 5.0),
        ("q.moon_brightness", "q.moon_phase", 7.0, 0.75),
        ("q.base_swing_duration + q.modified_swing_duration", "q.health", 0.0, 0.6),
        (
            "q.average_frame_time(5) + q.minimum_frame_time + q.maximum_frame_time",
            "q.delta_time",
            0.25,
            0.75,
        ),
        ("q.lod_index(10, 20, 30, 40, 50)", "q.distance_from_camera", 40.0, 4.0),
        ("q.lod_index", "q.distance_from_camera", 40.0, 0.0),
        ("q.lod_index(10, 20)", "q.lod_index", 9.0, 9.0),
        ("q.camera_distance_range_lerp(10, 30)", "q.distance_from_camera", 15.0, 0.25),
        ("q.camera_distance_range_lerp(30, 10)", "q.distance_from_camera", 15.0, 0.75),
        ("q.camera_distance_range_lerp(10, 30)", "q.distance_from_camera", 5.0, 0.0),
    ] {
        let mut mob = Mob::new(text);
        mob.state.set(input, number).unwrap();
        assert_eq!(mob.read().to_number(), expected, "{text}");
    }
}
