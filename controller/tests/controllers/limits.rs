//! Cycles, depth and size.

use bedrock_anim::internal::{EffectQueue, Scratch, UpdateContext};
use bedrock_controller::internal::Player;
use molang::Lanes;
use serde_json::{Value, json};

use crate::{Entity, geometry, link, runner};

fn playing(entries: Value) -> Value {
    json!({"states": {"default": {"animations": entries}}})
}

/// Controllers `0`, `1` and so on, each made from the name of the next. The last plays a clip.
fn tower(depth: usize, controller: impl Fn(String) -> Value) -> Value {
    let next = |level| if level + 1 == depth { "ten".into() } else { format!("{}", level + 1) };
    (0..depth).map(|level| (level.to_string(), controller(next(level)))).collect()
}

/// What is said on linking, as `code in definition`.
fn diagnostics(controllers: Value, root: &str) -> Vec<String> {
    let said = link(controllers, &[root]).3;
    said.iter()
        .map(|found| format!("{} in {}", found.code(), found.definition().unwrap()))
        .collect()
}

fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(test).unwrap().join().unwrap();
}

#[test]
fn the_controller_that_closes_a_cycle_is_left_out() {
    assert_eq!(diagnostics(json!({"a": playing(json!(["a"]))}), "a"), ["controller-cycle in a"]);
    let pair = json!({"a": playing(json!(["b", "ten"])), "b": playing(json!(["a"]))});
    assert_eq!(diagnostics(pair.clone(), "a"), ["controller-cycle in b"]);
    assert_eq!(Vec::from_iter(link(&pair, &["a"]).0.controllers().map(|c| c.name())), ["a"]);
    let error = runner(pair, "a").unwrap_err();
    assert_eq!(error.message(), "`a` is played from within itself");
}

#[test]
fn a_controller_may_be_played_twice() {
    let both = json!({"main": playing(json!(["a", "a"])), "a": playing(json!(["ten"]))});
    assert_eq!(Entity::among(both).play(&[0]), ["default/default/default 20"]);
}

#[test]
fn what_is_too_deep_or_too_many_is_left_out() {
    on_small_stack(|| {
        assert_eq!(diagnostics(tower(2000, |next| playing(json!([next]))), "0"), ["limit in 63"]);
        assert_eq!(
            diagnostics(tower(20, |next| playing(json!([next, next]))), "0"),
            ["limit in 6"]
        );
    });
}

/// The arm's angle after some updates.
fn angle<const N: usize>(controllers: &Value, frames: usize) -> f32 {
    let (playlist, library, skeleton, said) = link(controllers, &["0"]);
    assert!(said.is_empty(), "{said:?}");
    let (mut state, mut scratch, mut fired) =
        (library.state().fresh(), Scratch::default(), EffectQueue::default());
    let context = &mut UpdateContext::new(&library, &mut state, &mut scratch, &mut fired)
        .with_dt([0.25.into(); N]);
    let (mut player, mut pose) = (Player::new(&playlist), library.rest_pose(&skeleton));
    (0..frames).for_each(|_| player.advance(&playlist, Lanes::first(N), context));
    player.pose(&playlist, &skeleton, Lanes::first(N), context, &mut pose);
    pose.bone_in(N - 1, geometry().bone_id("arm").unwrap()).rotation.x
}

#[test]
fn the_deepest_nesting_plays_on_a_small_stack() {
    let deep = tower(64, |next| {
        json!({"states": {"default": {"animations": [{next: "1 + q.all_animations_finished * q.x"}],
            "variables": {"a": {"input": "q.state_time"}}}}})
    });
    // Every level is entered by a transition, which is the longest way down.
    let chained = tower(
        64,
        |next| json!({"states": {"default": {"transitions": [{"b": 1}]}, "b": {"animations": [next]}}}),
    );
    on_small_stack(move || {
        for controllers in [deep, chained] {
            assert_eq!([angle::<1>(&controllers, 2), angle::<64>(&controllers, 2)], [10.0; 2]);
        }
    });
}

#[test]
fn nested_controllers_that_never_settle_still_end_their_update() {
    let restless = tower(64, |next| {
        let state = |to: &str| json!({"animations": [next], "transitions": [{to: 1}]});
        json!({"states": {"default": state("b"), "b": state("default")}})
    });
    on_small_stack(move || {
        assert_eq!(angle::<1>(&restless, 2), 10.0);
        let mut runner = crate::runner(&restless, "0").unwrap();
        runner.update(0.25);
        let warnings = runner.warnings();
        assert_eq!(
            Vec::from_iter(warnings.iter().map(|warning| warning.message())),
            ["an update had more than 4096 transitions, so the rest were put off"]
        );
    });
}

#[test]
fn the_longest_list_may_ask_about_itself_in_every_entry() {
    let mut entries = vec![json!("show_done"); 16_000];
    entries.push(json!({"ten": "q.any_animation_finished"}));
    assert_eq!(angle::<1>(&json!({"0": playing(entries.into())}), 2), 16_010.0);
}
