//! Entries, transitions, scripts, effects and variables.

use bedrock_controller::TransitionLimit;
use serde_json::json;

use crate::{Entity, log};

#[test]
fn entries_stack_in_order_with_their_weights() {
    for (entries, line) in [
        (r#"["ten", "ten", {"fifty": 2}]"#, "default 120"),
        (
            r#"[{"ten": "q.x / 2"}, {"fifty": -1}, {"fifty": "'text'"}, {"fifty": false}]"#,
            "default 5",
        ),
        (r#"[{"ten": 1, "over": 1}]"#, "default 30"),
        (r#"[{"over": 1, "ten": 1}]"#, "default 40"),
        (r#"["TEN", "unknown"]"#, "default 10"),
    ] {
        let file =
            format!(r#"{{"main": {{"states": {{"default": {{"animations": {entries}}}}}}}}}"#);
        assert_eq!(Entity::among(file).play(&[1]), [line], "{entries}");
    }
}

#[test]
fn an_override_resets_only_its_own_bones() {
    let mut entity = Entity::new(json!({"default": {"animations": ["both", "over"]}}));
    assert_eq!(["arm", "leg"].map(|bone| entity.update(0.0, bone).rotation.x), [30.0, 5.0]);
}

#[test]
fn each_entry_has_a_clock_of_its_own() {
    let mut twice = Entity::new(json!({"default": {"animations": ["clock", {"clock": "q.x"}]}}));
    let lines = twice.play(&[0, 1, 1, 0, 1]);
    assert_eq!(
        lines,
        ["default 0", "default 0.25", "default 0.75", "default 0.75", "default 1.75"]
    );
    let mut driven = Entity::new(json!({"default": {"animations": ["triple"]}}));
    assert_eq!(driven.play(&[0; 3])[2], "default 1.5");
}

#[test]
fn the_first_transition_that_is_not_zero_wins() {
    let states =
        json!({"default": {"transitions": [{"a": "q.x > 1"}, {"B": "q.x"}]}, "a": {}, "b": {}});
    for (x, line) in [(0, "default 0"), (1, "b 0"), (-1, "b 0"), (2, "a 0")] {
        assert_eq!(Entity::new(states.clone()).play(&[x]), [line]);
    }
    let later = format!("{} return 1;", log(1));
    let mut entity =
        Entity::new(json!({"default": {"transitions": [{"a": 1}, {"a": later}]}, "a": {}}));
    entity.play(&[0]);
    assert_eq!(entity.variable("v.log"), None);
}

#[test]
fn a_transition_to_the_current_state_holds_it() {
    let mut entity = Entity::new(json!({"a": {}, "default": {"animations": ["clock"],
        "on_entry": log(1), "on_exit": log(2), "transitions": [{"default": 1}, {"a": 1}]}}));
    assert_eq!(entity.play(&[0, 0]), ["default 0", "default 0.25"]);
    assert_eq!(entity.variable("v.log"), Some(1.0));
}

#[test]
fn states_passed_through_run_scripts_and_effects_but_no_entries() {
    let mut entity = Entity::new(json!({
        "default": {"on_entry": [log(1)], "on_exit": log(2), "transitions": [{"a": "q.x"}]},
        "a": {"on_entry": [log(3), "/say hi"], "on_exit": log(6), "animations": ["lap"],
            "particle_effects": [{"effect": "dust", "pre_effect_script": log(4)}],
            "sound_effects": [{"effect": "thud"}],
            "transitions": [{"b": format!("{} return 1;", log(5))}]},
        "b": {"on_entry": log(7), "animations": ["lap"]},
    }));
    assert_eq!(entity.play(&[0, 1, 1]), ["default 0", "b 0 /say hi thud dust start", "b 25"]);
    assert_eq!(entity.variable("v.log"), Some(1234567.0));
}

fn ring() -> Entity {
    let state = |digit, next: &str| json!({"on_entry": log(digit), "transitions": [{next: 1}]});
    Entity::new(json!({"default": state(1, "a"), "a": state(2, "default"), "unused": {}}))
}

#[test]
fn a_chain_takes_as_many_transitions_as_there_are_states() {
    let mut entity = ring();
    assert_eq!(entity.play(&[0, 0]), ["a 0", "default 0"]);
    assert_eq!(entity.variable("v.log"), Some(1212121.0));
}

#[test]
fn or_one_as_in_the_game() {
    let mut entity = ring();
    entity.0.set_transition_limit(TransitionLimit::One);
    assert_eq!(entity.play(&[0, 0]), ["a 0", "default 0"]);
    assert_eq!(entity.variable("v.log"), Some(121.0));
}

#[test]
fn entering_a_state_again_restarts_it() {
    let mut entity = Entity::new(json!({
        "default": {"animations": ["lap"], "transitions": [{"a": "q.x"}]},
        "a": {"transitions": [{"default": "!q.x"}]},
    }));
    let lines = entity.play(&[0, 0, 1, 0]);
    assert_eq!(lines, ["default 0 start", "default 25", "a 0 half", "default 0 start"]);
}

#[test]
fn a_states_own_expressions_read_its_time() {
    let mut entity = Entity::new(json!({
        "default": {"animations": ["triple", {"ten": "q.anim_time"}],
            "transitions": [{"a": "q.anim_time >= 0.5"}], "on_exit": "v.left = q.anim_time + q.state_time;"},
        "a": {"on_entry": "v.came = q.anim_time + q.state_time;", "animations": [{"state_clock": "q.x"}]},
    }));
    assert_eq!(entity.play(&[0, 0, 0, 0, 1]), ["default 0", "default 3.25", "a 0", "a 0", "a 0.5"]);
    let read = ["v.left", "v.came", "q.state_time"].map(|name| entity.variable(name).unwrap());
    assert_eq!(read, [1.0, 0.0, 0.0]);
}

#[test]
fn a_variable_is_remapped_and_sees_those_before_it() {
    let mut entity = Entity::among(
        r#"{"main": {"states": {"default": {"animations": ["show_a"], "variables": {
            "z": {"input": "q.x", "remap_curve": {"4": 0, "0": 10, "2": 30}},
            "A": {"input": "v.z + 1"}}}}}}"#,
    );
    assert_eq!(
        entity.play(&[-5, 1, 3, 9]),
        ["default 11", "default 21", "default 16", "default 1"]
    );
    assert_eq!(entity.variable("v.a"), None);
}

#[test]
fn a_variable_is_visible_only_within_its_state() {
    let mut entity = Entity::among(json!({
        "main": {"states": {"default": {"animations": ["inner", "show_a"], "on_entry": "v.a = 100;"}}},
        "inner": {"states": {
            "default": {"variables": {"a": {"input": "q.x"}}, "animations": [{"ten": "v.a"}, "leaf"],
                "on_entry": "v.came = v.a;", "on_exit": "v.left = v.a; v.a = 7;",
                "transitions": [{"next": "v.a == 2"}]},
            "next": {"animations": ["show_a"]}}},
        "leaf": {"states": {"default": {"animations": ["show_a"]}}},
    }));
    assert_eq!(entity.play(&[1, 2]), ["default/default/default 111", "default/next 200"]);
    let read = ["v.came", "v.left", "v.a"].map(|name| entity.variable(name).unwrap());
    assert_eq!(read, [100.0, 2.0, 100.0]);
}

#[test]
fn a_state_in_a_chain_has_its_variables() {
    let mut entity = Entity::new(json!({
        "default": {"transitions": [{"a": 1}]},
        "a": {"variables": {"a": {"input": 3}}, "transitions": [{"b": "v.a == 3"}]},
        "b": {"variables": {"a": {"input": 4}}, "animations": ["show_a"]},
    }));
    entity.0.molang_mut().set("v.a", "text").unwrap();
    assert_eq!(entity.play(&[0]), ["b 4"]);
    assert_eq!(entity.0.molang().get("v.a").unwrap().as_str(), Some("text"));
}

#[test]
fn no_time_passes_for_a_dt_that_is_none() {
    let mut entity = Entity::new(json!({"default": {"animations": ["clock", "state_clock"]}}));
    let angles = [9.0, 1.0, -1.0, f32::NAN, f32::INFINITY]
        .map(|dt| entity.0.update(dt).bone("arm").unwrap().rotation.x);
    assert_eq!(angles, [0.0, 2.0, 2.0, 2.0, 2.0]);
    assert_eq!(entity.variable("q.life_time"), Some(1.0));
}

#[test]
fn a_clip_of_length_0_still_has_a_time_for_a_split_key_or_a_default_rule() {
    let file = r#"{"animations": {
        "split": {"bones": {"arm": {"rotation": {"0": {"pre": [1, 0, 0], "post": [2, 0, 0]}}}}},
        "ruled": {"bones": {"arm": {"rotation": ["q.clock", 0, 0]}}}
    }}"#;
    let clips = bedrock_anim::Clip::parse_all(&bedrock_json::Source::new("clips", file)).unwrap();
    let mut environment = molang::Environment::new();
    let rule = environment.parse("q.anim_time * 40").unwrap();
    environment.declare("q.clock", molang::Declaration::number().with_default_rule(rule)).unwrap();
    let all =
        crate::parse(json!({"main": {"states": {"default": {"animations": ["split", "ruled"]}}}}));
    let runner = bedrock_controller::Runner::builder(all.get("main").unwrap())
        .clips(clips.values())
        .compiler(molang::Compiler::with_environment(environment));
    assert_eq!(
        Entity(runner.build().unwrap()).play(&[0, 0, 0]),
        ["default 1", "default 12", "default 22"]
    );
}
