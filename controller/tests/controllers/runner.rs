//! Building, cloning and reading a runner.

use bedrock_controller::{Runner, RunnerBuilder, animator, attachments, layers};
use serde_json::json;

use crate::{clips, parse};

/// Plays `ten`, and then `short_name` once `q.x` is set.
fn builder() -> RunnerBuilder {
    let all = parse(json!({"main": {"states": {
        "default": {"animations": ["ten"], "transitions": [{"next": "q.x"}]},
        "next": {"animations": ["short_name"], "on_entry": ["v.entered = 1;"]},
    }}}));
    Runner::builder(all.get("main").unwrap()).clips(clips().values())
}

fn arm(runner: &Runner) -> f32 {
    runner.sample().bone("arm").unwrap().rotation.x
}

#[test]
fn an_alias_resolves_a_short_name() {
    let unresolved = |builder: RunnerBuilder| {
        let runner = builder.build().unwrap();
        Vec::from_iter(runner.diagnostics().iter().map(|found| found.code().name()))
    };
    assert_eq!(unresolved(builder()), ["unknown-animation"]);
    assert_eq!(unresolved(builder().alias("short_name", "absent")), ["unknown-animation"]);
    assert!(unresolved(builder().alias("Short_Name", "FIFTY")).is_empty());
}

#[test]
fn with_no_geometry_the_clips_name_the_bones() {
    let mut runner = builder().build().unwrap();
    assert_eq!((arm(&runner), runner.states().count()), (0.0, 0));
    runner.update(0.0);
    assert_eq!((arm(&runner), runner.sample().matrices().len()), (10.0, 2));
}

#[test]
fn clones_go_their_own_ways() {
    let mut first = builder().alias("short_name", "fifty").build().unwrap();
    first.update(0.0);
    let mut second = first.clone();
    second.molang_mut().set("q.x", true).unwrap();
    let seen = [&mut first, &mut second].map(|runner| {
        runner.update(0.25);
        (arm(runner), runner.molang().get("v.entered").map(|value| value.to_number()))
    });
    assert_eq!(seen, [(10.0, None), (50.0, Some(1.0))]);
}

#[test]
fn a_state_tells_what_it_plays_and_where_it_leads() {
    let all = parse(json!({"main": {"states": {
        "default": {"animations": ["a", {"b": "q.y / 2"}], "transitions": [{"next": "q.x > 1"}]},
        "next": {},
    }}}));
    let runner = Runner::builder(all.get("main").unwrap()).build().unwrap();
    let state = runner.current_state();
    let entries = state.entries().iter().map(|entry| (entry.name(), entry.weight_text()));
    assert_eq!(Vec::from_iter(entries), [("a", None), ("b", Some("q.y / 2"))]);
    let transition = &state.transitions()[0];
    assert_eq!((transition.target(), transition.condition_text()), (1, "q.x > 1"));
}

const _: () = {
    const fn is_plain_data<T: Clone + Send + Sync + std::fmt::Debug + 'static>() {}
    is_plain_data::<Runner>();
    is_plain_data::<(animator::Machine, animator::Animator, animator::Stack, animator::Claims)>();
    is_plain_data::<(attachments::Attachment, attachments::Bearer, attachments::Conditions)>();
    is_plain_data::<(layers::LayerStack, layers::LayerConfig, layers::Command)>();
};

#[test]
fn a_record_has_each_transition_that_the_last_update_took() {
    // The exit script spoils both conditions, so they cannot be told apart afterwards.
    let all = parse(json!({"main": {"states": {
        "default": {"on_exit": ["v.x = 0;"], "transitions": [{"hall": "v.x == 1"}, {"hall": "v.x == 2"}]},
        "hall": {"transitions": [{"room": "1"}]},
        "room": {"transitions": [{"room": "1"}]},
    }}}));
    let taken = |runner: &Runner| {
        Vec::from_iter(runner.taken_transitions().iter().map(|own| {
            let condition = own.transition().condition_text();
            format!("{} to {} by {condition}", own.from().name(), own.to().name())
        }))
    };
    let mut silent = Runner::builder(all.get("main").unwrap()).build().unwrap();
    silent.molang_mut().set("v.x", 2).unwrap();
    let mut recorded = silent.clone();
    recorded.record_transitions(true);

    silent.update(0.0);
    recorded.update(0.0);
    assert!(taken(&silent).is_empty());
    assert_eq!(taken(&recorded), ["default to hall by v.x == 2", "hall to room by 1"]);
    recorded.update(0.1);
    assert!(taken(&recorded).is_empty(), "a state that leads to itself is not left");
}
