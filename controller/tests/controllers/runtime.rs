//! Runtime animations and emitters in a `Runner`.

use bedrock_controller::{Emitter, RuntimeAnimation, TransitionLimit};
use serde_json::json;

use crate::Entity;

fn idle() -> Entity {
    Entity::new(json!({"default": {"animations": ["ten"]}, "other": {"animations": ["fifty"]}}))
}

fn runtime_state(entity: &Entity) -> Option<&str> {
    entity.0.runtime_states().next().map(|(_, state)| state)
}

#[test]
fn it_plays_on_top_until_it_stops_and_then_fades() {
    let mut entity = idle();
    let lap = RuntimeAnimation::new("lap").with_stop_expression("q.x").with_blend_out_time(0.5);
    entity.0.play_animation(&lap).unwrap();
    let expected =
        ["default 10 start", "default 35", "default 60 half", "default 47.5", "default 10"];
    assert_eq!(entity.play(&[0, 0, 1, 0, 0]), expected);
    assert_eq!(runtime_state(&entity), Some("default"));
}

#[test]
fn it_takes_over_a_controller_and_hands_it_back_in_the_next_state() {
    let mut entity = idle();
    let over = RuntimeAnimation::new("both").with_stop_expression("q.x").with_controller("MAIN");
    entity.0.play_animation(&over.with_next_state("other")).unwrap();
    assert_eq!(entity.play(&[0, 1, 0]), [" 20", " 0", "other 50"]);
    assert_eq!(runtime_state(&entity), None);
}

#[test]
fn a_chain_of_states_follows_the_transition_limit() {
    for (limit, state) in [(TransitionLimit::Chain, "end"), (TransitionLimit::One, "both")] {
        let mut entity = idle();
        entity.0.set_transition_limit(limit);
        for (clip, next) in [("both", "end"), ("fifty", "both")] {
            let animation = RuntimeAnimation::new(clip).with_stop_expression("1");
            entity.0.play_animation(&animation.with_next_state(next)).unwrap();
        }
        entity.play(&[0]);
        assert_eq!(runtime_state(&entity), Some(state));
    }
}

#[test]
fn it_is_saved_in_the_middle_of_a_fade() {
    let (mut entity, mut twin) = (idle(), idle());
    let lap = RuntimeAnimation::new("lap").with_stop_expression("q.x").with_blend_out_time(1.0);
    entity.0.play_animation(&lap).unwrap();
    entity.play(&[0, 1, 0]);
    assert!(twin.0.restore(&entity.0.save()).is_empty());
    assert_eq!(twin.play(&[0; 4]), entity.play(&[0; 4]));
}

#[test]
fn a_states_emitters_are_numbered_and_end_when_it_is_left() {
    let smoke = json!({"effect": "smoke", "pre_effect_script": "v.size = 2;"});
    let mut entity = Entity::new(json!({
        "default": {"particle_effects": [smoke, {"effect": "spark"}], "transitions": [{"other": "q.x"}]},
        "other": {},
    }));
    entity.play(&[0]);
    let started = entity.0.particles().map(|(effect, emitter, variables)| {
        (effect.name(), emitter.get(), Vec::from_iter(variables))
    });
    assert_eq!(
        Vec::from_iter(started),
        [("smoke", 1, vec![("size", 2.into())]), ("spark", 2, vec![])]
    );
    entity.play(&[1]);
    assert_eq!(Vec::from_iter(entity.0.stopped_emitters().map(Emitter::get)), [1, 2]);
}
