//! A runner's state, saved by name and restored in another.

use bedrock_anim::Geometry;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{Entity, log};

fn controllers() -> Value {
    json!({
        "main": {"states": {
            "default": {"animations": ["lap", "jitter"], "blend_transition": 0.6,
                "transitions": [{"busy": "q.x == 1"}]},
            "busy": {"animations": ["inner", "triple"], "blend_transition": 0.4, "on_entry": [log(1)],
                "transitions": [{"default": "q.x == 2"}]},
        }},
        "inner": {"states": {
            "default": {"animations": ["short", "state_clock"], "blend_transition": 0.5,
                "transitions": [{"rest": "q.any_animation_finished"}]},
            "rest": {"animations": ["show_a"], "transitions": [{"default": "q.state_time > 0.5"}]},
        }},
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_restored_runner_plays_on_as_the_saved_one(
        before in prop::collection::vec(0..4_i8, 0..12),
        after in prop::collection::vec(0..4_i8, 12),
    ) {
        let (mut original, mut twin) = (Entity::among(controllers()), Entity::among(controllers()));
        original.play(&before);
        twin.play(&[1, 0, 2]);
        prop_assert!(twin.0.restore(&original.0.save()).is_empty());
        prop_assert_eq!(twin.play(&after), original.play(&after));
        prop_assert_eq!(twin.0.save(), original.0.save());
    }
}

#[test]
fn states_are_found_by_name_and_a_lost_one_is_reported() {
    let mut original = Entity::new(json!({
        "default": {"transitions": [{"busy": 1}]},
        "busy": {"animations": ["clock"]},
    }));
    original.play(&[0, 0, 0]);
    let saved = original.0.save();

    let mut grown = Entity::new(json!({
        "another": {}, "default": {}, "BUSY": {"animations": ["ten", "clock"]},
    }));
    assert!(grown.0.restore(&saved).is_empty());
    assert_eq!(grown.play(&[0]), ["BUSY 10.75"]);

    let mut shrunk = Entity::new(json!({"default": {"animations": ["ten"]}}));
    let losses = shrunk.0.restore(&saved);
    assert_eq!(Vec::from_iter(losses.iter().map(|loss| loss.code().name())), ["not-restored"]);
    assert_eq!(shrunk.play(&[0]), ["default 10"]);
}

#[test]
fn another_geometry_keeps_states_and_clocks() {
    let mut entity = Entity::new(json!({"default": {"animations": ["lap", "both"]}}));
    assert_eq!(entity.play(&[0, 0]), ["default 20 start", "default 45"]);
    entity.0.set_geometry(&Geometry::from_bone_names(["tail", "ARM"]).unwrap());
    assert_eq!(entity.play(&[0]), ["default 70 half"]);
    assert!(entity.0.sample().bone("leg").is_none());
}
