//! Controllers within controllers, and the finished queries.

use serde_json::{Value, json};

use crate::Entity;

#[test]
fn weights_multiply_and_weight_0_suspends() {
    let mut entity = Entity::among(json!({
        "main": {"states": {"default": {"animations": [{"inner": "q.x"}]}}},
        "inner": {"initial_state": "a", "states": {"b": {}, "a": {"animations": [{"lap": 0.5}],
            "transitions": [{"b": "q.x == 0"}]}}},
    }));
    let lines = entity.play(&[0, 1, 4, 0, 0, 1]);
    assert_eq!(lines[..3], ["default 0", "default/a 0 start", "default/a 50"]);
    assert_eq!(lines[3..], ["default/a 0", "default/a 0", "default/a 25 half"]);
}

#[test]
fn a_nested_controller_fades_out_with_its_state_and_starts_over() {
    let mut entity = Entity::among(json!({
        "main": {"states": {
            "default": {"animations": ["inner"], "blend_transition": 1, "transitions": [{"away": "q.x"}]},
            "away": {"transitions": [{"default": "!q.x"}]}}},
        "inner": {"states": {
            "default": {"animations": ["ten"], "blend_transition": 0.5,
                "transitions": [{"late": "q.state_time >= 0.5"}]},
            "late": {"animations": ["fifty"]}}},
    }));
    let lines = entity.play(&[0, 1, 1, 1, 1, 0]);
    assert_eq!(lines[1..], ["away 10", "away 7.5", "away 15", "away 12.5", "default/default 10"]);
}

#[test]
fn an_expression_belongs_to_the_innermost_state() {
    let mut entity = Entity::among(json!({
        "main": {"states": {"default": {"animations": [{"inner": "q.x"}, {"state_clock": 100}]}}},
        "inner": {"states": {"default": {"animations": ["state_clock"]}}},
    }));
    assert_eq!(entity.play(&[0, 1, 1])[2], "default/default 50.25");
}

/// On each frame: 2 if all entries have finished, plus 1 if any has.
fn finished(entries: Value) -> [f32; 5] {
    let probe = "v.seen = q.all_animations_finished * 2 + q.any_animation_finished; return 0;";
    let mut entity = Entity::among(json!({
        "main": {"states": {"default": {"animations": entries, "transitions": [{"default": probe}]}}},
        "pair": {"states": {"default": {"animations": ["short", "lap"]}}},
        "empty": {"states": {"default": {}}},
    }));
    [(); 5].map(|()| {
        entity.play(&[0]);
        entity.variable("v.seen").unwrap()
    })
}

#[test]
fn the_finished_queries_look_at_the_states_entries() {
    for (entries, expected) in [
        (json!([]), [2, 2, 2, 2, 2]),
        (json!(["ten"]), [3, 3, 3, 3, 3]),
        (json!(["short", "lap"]), [0, 0, 1, 1, 3]),
        (json!(["short", "unknown"]), [0, 0, 3, 3, 3]),
        (json!(["short", {"ten": 0}]), [0, 0, 1, 1, 1]),
        (json!(["pair"]), [0, 0, 1, 1, 3]),
        (json!(["empty"]), [2, 2, 2, 2, 2]),
        (json!([{"empty": 0}]), [0, 0, 0, 0, 0]),
    ] {
        assert_eq!(finished(entries.clone()), expected.map(|n| n as f32), "{entries}");
    }
}

#[test]
fn a_weight_sees_the_entries_before_it_as_they_are_now() {
    let waiting = json!({"ten": "q.any_animation_finished"});
    for (entries, frame) in [(json!(["short", waiting]), 2), (json!([waiting, "short"]), 3)] {
        let lines = Entity::new(json!({"default": {"animations": entries}})).play(&[0; 4]);
        assert_eq!(lines.iter().position(|line| line == "default 10"), Some(frame));
    }
}

#[test]
fn keyframes_see_them_too_and_outside_they_are_0() {
    let mut entity = Entity::new(json!({"default": {"animations": ["show_done", "short"]}}));
    assert_eq!(entity.play(&[0; 3]), ["default 0", "default 0", "default 1"]);
    assert_eq!(entity.variable("q.all_animations_finished"), Some(0.0));
}
