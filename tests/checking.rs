//! The checker.

mod support;

use std::collections::BTreeMap;

use blockrig::{Checker, Diagnostics, Files, Pack, Severity};
use serde_json::{Value as Json, json};
use support::{clips, controllers, files, render_controllers};

/// Each diagnostic as `severity code: the text that it points at`.
fn listed(diagnostics: &Diagnostics) -> Vec<String> {
    diagnostics
        .iter()
        .map(|found| {
            format!("{} {}: {}", found.severity(), found.code(), found.place().unwrap().text())
        })
        .collect()
}

fn with_texture(mut files: Files) -> Files {
    files.insert("textures/x.png", support::PIXEL);
    files
}

fn check(description: Json, others: &[(&str, Json)]) -> Vec<String> {
    listed(&Checker::default().check(&with_texture(files(description, others))))
}

fn check_states(states: Json) -> Vec<String> {
    check(json!({}), &[controllers(json!({"c": {"states": states}}))])
}

#[test]
fn sound_packs_have_no_finding() {
    assert_eq!(check(json!({}), &[]), [""; 0]);
    assert_eq!(
        listed(&Checker::default().check(&blockrig::demo::files())),
        [
            "note unknown-particle: \"minecraft:basic_smoke_particle\"",
            "note unknown-particle: \"minecraft:knockback_roar_particle\""
        ]
    );
}

#[test]
fn queries_are_checked_in_every_script_at_their_own_place() {
    let script = json!({"scripts": {"pre_animation": ["v.a = q.health;", "v.b = q.helth + q.is_running + q.all(1, 1, 1);"]}});
    assert_eq!(
        check(script, &[]),
        ["warning unknown-query: q.helth", "warning not-in-game: q.is_running"]
    );
}

#[test]
fn what_the_game_refuses_is_a_warning_but_not_in_a_mods_file() {
    let bones = json!({"a": {"bones": {"head": {"rotation": {"0": {"post": ["+1", "q.action == 'x'", 0], "lerp_mode": "step"}, "1": {"vector": [0, 0, 0]}}}}}});
    let mut found = check(json!({}), &[clips(bones.clone())]);
    found.sort();
    let wanted = [
        "warning lenient-molang: +1",
        "warning not-in-game: \"step\"",
        "warning not-in-game: \"vector\"",
        "warning not-in-game: q.action",
    ];
    assert_eq!(found, wanted);
    let modded = ("animations/x.json", json!({"geckolib_format_version": 2, "animations": bones}));
    assert_eq!(check(json!({}), &[modded]), ["note lenient-molang: +1"]);
}

#[test]
fn transitions_that_cannot_fire_leave_states_unreached() {
    let transitions = json!([{"a": "q.is_baby"}, {"b": "q.is_baby"}, {"c": "2 < 1"}, {"d": "1 || q.is_alive"}, {"e": "q.is_moving"}]);
    let found = check_states(
        json!({"default": {"transitions": transitions}, "a": {}, "b": {}, "c": {}, "d": {}, "e": {}}),
    );
    let unreached = ["b", "c", "e"].map(|state| format!("warning unreachable-state: \"{state}\""));
    let dead = ["q.is_baby", "2 < 1", "q.is_moving"]
        .map(|condition| format!("warning dead-transition: \"{condition}\""));
    assert_eq!(found, [&unreached[..2], &dead, &unreached[2..]].concat());
}

#[test]
fn chance_and_other_entities_may_hold_at_any_time() {
    let coin = "math.random(0, 1) < 0.5";
    let transitions = json!([{"a": coin}, {"b": coin}, {"c": "c.owner->q.is_baby"}]);
    assert_eq!(
        check_states(json!({"default": {"transitions": transitions}, "a": {}, "b": {}, "c": {}})),
        [""; 0]
    );
}

#[test]
fn dangling_references_are_found() {
    let description = json!({"textures": {"default": "textures/y"}, "particle_effects": {"p": "fx:sprak"},
        "scripts": {"animate": ["a"]}, "render_controllers": ["r"]});
    let clip = json!({"a": {"bones": {"tail": {"scale": 2}}, "particle_effects": {"0": {"effect": "p", "locator": "hnad"}}}});
    let particle = (
        "particles/spark.json",
        json!({"particle_effect": {"description": {"identifier": "fx:spark"}}}),
    );
    let found = check(
        description,
        &[
            clips(clip),
            particle,
            render_controllers(json!({"r": {"part_visibility": [{"leg*": false}]}})),
        ],
    );
    let wanted = [
        "note missing-bone: \"tail\"",
        "warning unknown-locator: \"hnad\"",
        "warning unknown-particle: \"fx:sprak\"",
        "warning missing-texture: \"textures/y\"",
        "note unmatched-pattern: false",
    ];
    assert_eq!(found, wanted);
}

#[test]
fn a_name_defined_twice_is_found_but_replacing_a_bases_is_fine() {
    let again = ("animations/y.json", json!({"animations": {"A": {"loop": true}}}));
    assert_eq!(
        check(json!({}), &[clips(json!({"a": {}})), again.clone()]),
        ["warning duplicate-definition: \"A\""]
    );
    let base = Pack::from_files(with_texture(files(
        json!({}),
        &[clips(json!({"a": {"bones": {"head": {"scale": "+1"}}}}))],
    )));
    let checker = Checker::new(Pack::builder().base(&base));
    assert_eq!(listed(&checker.check(&files(json!({}), &[again]))), [""; 0]);
}

#[test]
fn codes_have_distinct_names() {
    assert!(Checker::codes().windows(2).all(|pair| pair[0].name() < pair[1].name()));
}

#[corpus::test]
fn vanilla_has_just_its_known_faults() {
    let path = support::corpus("vanilla");
    let mut counts = BTreeMap::new();
    for found in Checker::default()
        .check(&Files::open(path).unwrap())
        .iter()
        .filter(|found| found.severity() > Severity::Note)
    {
        assert_eq!(found.severity(), Severity::Warning, "{found}");
        *counts.entry(found.code().name()).or_insert(0) += 1;
    }
    let wanted = [
        ("bone-cycle", 1),
        ("duplicate-bone", 1),
        ("duplicate-definition", 9),
        ("duplicate-key", 1),
        ("missing-texture", 11),
        ("unknown-animation", 39),
        ("unknown-geometry", 2),
        ("unknown-particle", 1),
        ("unknown-render-controller", 1),
        ("unmapped-effect", 1),
        ("unreachable-state", 1),
    ];
    assert_eq!(counts, BTreeMap::from(wanted));
}

#[test]
fn a_name_that_replaces_another_of_its_file_is_reported() {
    let states =
        json!({"default": {"transitions": [{"walk": "q.is_moving"}]}, "Walk": {}, "walk": {}});
    assert_eq!(check_states(states), ["warning duplicate-key: \"walk\""]);
    let materials = json!({"materials": {"Default": "a", "default": "entity"}});
    assert_eq!(check(materials, &[]), ["warning duplicate-key: \"default\""]);
    let arrays = json!({"r": {"arrays": {"textures": {"Array.a": [], "array.a": []}}}});
    assert_eq!(
        check(json!({}), &[render_controllers(arrays)]),
        ["warning duplicate-key: \"array.a\""]
    );

    let alone = |path, text| listed(&Checker::default().check(&Files::from_iter([(path, text)])));
    let export = r#"{"animations": {"Walk": {}, "walk": {}}}"#;
    assert_eq!(alone("a.animation.json", export), ["warning duplicate-definition: \"walk\""]);
    let project = r#"{"meta": {"format_version": "4.10"}, "animations": [{"name": "Walk"}, {"name": "walk"}]}"#;
    assert_eq!(alone("a.bbmodel", project), ["note renamed-clip: \"walk\""]);
}
