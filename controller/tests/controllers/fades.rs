//! Fades between states.

use serde_json::{Value, json};

use crate::Entity;

/// Goes from `default` to `b` when `q.x` is set. `fields` are those of `default`.
fn leaving(mut fields: Value, to: &str) -> Entity {
    fields["transitions"] = json!([{"b": "q.x"}]);
    Entity::new(json!({"default": fields, "b": {"animations": [to], "blend_transition": 9}}))
}

fn ten_to_fifty(fade: Value) -> Entity {
    leaving(json!({"animations": ["ten"], "blend_transition": fade}), "fifty")
}

#[test]
fn without_a_fade_the_new_pose_comes_at_once() {
    for fade in [json!(null), json!(0), json!(-1), json!({}), json!({"0": 1})] {
        assert_eq!(ten_to_fifty(fade).play(&[0, 1]), ["default 10", "b 50"]);
    }
}

#[test]
fn a_timed_fade_is_linear_on_every_channel() {
    let mut entity = ten_to_fifty(json!(1));
    assert_eq!(entity.play(&[0, 1, 1]), ["default 10", "b 10", "b 20"]);
    assert_eq!(entity.update(1.0, "arm").scale.x, 2.0);
    assert_eq!(entity.play(&[1; 3]), ["b 40", "b 50", "b 50"]);
}

#[test]
fn a_curve_gives_the_outgoing_weight_which_starts_at_1_unless_it_says_otherwise() {
    let mut entity = ten_to_fifty(json!({"1": 0.5, "0.25": 0.75, "0.75": 0.25}));
    assert_eq!(entity.play(&[0, 1, 1, 1, 1, 1])[1..], ["b 10", "b 20", "b 30", "b 40", "b 50"]);
    let mut entity = ten_to_fifty(json!({"0": 0.5, "0.5": 0}));
    assert_eq!(entity.play(&[0, 1, 1, 1])[1..], ["b 30", "b 40", "b 50"]);
}

#[test]
fn the_first_update_never_fades() {
    assert_eq!(ten_to_fifty(json!(1)).play(&[1]), ["b 50"]);
}

#[test]
fn the_outgoing_state_keeps_its_clocks_events_and_variables() {
    let mut entity = leaving(json!({"animations": ["lap"], "blend_transition": 1}), "short");
    assert_eq!(
        entity.play(&[0, 1, 1, 1, 1, 1])[1..],
        ["b 25", "b 37.5 half", "b 37.5", "b 0 start", "b 0"]
    );
    let fields = json!({"animations": ["show_a"], "blend_transition": 1,
        "variables": {"a": {"input": "q.state_time * 100"}}});
    assert_eq!(leaving(fields, "show_a").play(&[0, 1, 1])[1..], ["b 25", "b 37.25"]);
}

#[test]
fn the_shortest_path_bends_rotations_alone() {
    for (is_short, rotation) in [(true, 360.0), (false, 180.0)] {
        let fields = json!({"animations": ["whole_turn"], "blend_transition": 0.5,
            "blend_via_shortest_path": is_short});
        let mut entity = leaving(fields, "short");
        entity.play(&[0, 1]);
        let arm = entity.update(1.0, "arm");
        assert_eq!((arm.rotation.x, arm.position.x), (rotation, 180.0));
    }
    let half_turn = json!({"animations": [{"ten": 19}], "blend_transition": 0.5,
        "blend_via_shortest_path": true});
    assert_eq!(leaving(half_turn, "ten").play(&[0, 1, 1])[2], "b 100");
}

#[test]
fn each_side_works_on_its_own_copy_of_the_pose() {
    let mut entity = Entity::among(json!({
        "main": {"states": {"default": {"animations": ["ten", "inner"]}}},
        "inner": {"states": {
            "default": {"animations": ["over"], "blend_transition": 0.5, "transitions": [{"b": "q.x"}]},
            "b": {"animations": ["aim"]}}},
    }));
    assert_eq!(entity.play(&[0, 1, 1, 1])[1..], ["default/b 30", "default/b 60", "default/b 90"]);
}

fn three(middle_fade: f32) -> Entity {
    Entity::new(json!({
        "default": {"animations": ["ten"], "blend_transition": 1, "transitions": [{"b": "q.x"}]},
        "b": {"animations": ["fifty"], "blend_transition": middle_fade, "transitions": [{"c": "q.x > 1"}]},
        "c": {},
    }))
}

#[test]
fn an_interrupted_state_fades_out_from_full_weight() {
    assert_eq!(three(0.5).play(&[0, 1, 1, 2, 2, 2])[2..], ["b 20", "c 50", "c 25", "c 0"]);
}

#[test]
fn a_hard_cut_ends_a_fade() {
    assert_eq!(three(0.0).play(&[0, 1, 2])[1..], ["b 10", "c 0"]);
}

#[test]
fn a_chain_fades_as_its_first_state_says() {
    assert_eq!(three(0.0).play(&[0, 2, 2])[1..], ["c 10", "c 7.5"]);
}

#[test]
fn a_chain_back_to_its_start_fades_between_two_clocks() {
    let mut entity = Entity::new(json!({
        "default": {"animations": ["lap"], "blend_transition": 1, "transitions": [{"a": "q.x"}]},
        "a": {"transitions": [{"default": 1}]},
    }));
    let lines = entity.play(&[0, 1, 0, 1, 0]);
    assert_eq!(lines[1..3], ["default 25 start", "default 43.75 half"]);
    // Again, while it fades: the oldest clock is dropped.
    assert_eq!(lines[3..], ["default 50 half start", "default 62.5"]);
}
