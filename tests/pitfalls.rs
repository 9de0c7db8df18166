//! Faults that users have met in other runtimes, editors and checkers for these formats.

mod support;

use blockrig::anim::Project;
use blockrig::{Files, Instance, Pack, Sampler, Source};
use serde_json::{Value as Json, json};
use support::motion::{arm_after, diagnostics, effects_after, playing, started, turning};
use support::{clips, codes, controllers, files};

/// The value of a channel at a time.
fn value(channel: Json, time: f32) -> f32 {
    let mut clip = turning(channel);
    clip["animation_length"] = 9.into();
    arm_after(&mut started(playing(clip)), time)
}

/// The text that the one error in a key points to.
fn blamed(key: &str) -> String {
    let found = diagnostics(&playing(turning(key.into())));
    let [error] = Vec::from_iter(found.errors())[..] else { panic!("{found}") };
    let place = error.place().unwrap();
    place.source().text()[place.span()].into()
}

fn smooth(value: f32) -> Json {
    json!({"post": value, "lerp_mode": "catmullrom"})
}

fn ramp(mode: Json) -> Instance {
    let mut clip = turning(json!({"0": 0, "1": 10}));
    clip["loop"] = mode;
    let description =
        json!({"scripts": {"animate": ["main"], "pre_animation": "v.is_done = v.is_done ?? 0;"}});
    let state = json!({"animations": ["a"], "transitions": [{"default": "v.is_done = q.all_animations_finished; return 0;"}]});
    let main = controllers(json!({"main": {"states": {"default": state}}}));
    started(files(description, &[clips(json!({"a": clip})), main]))
}

/// An entity whose one controller has these states.
fn controlled(states: Json, all: Json) -> Instance {
    let main = controllers(json!({"main": {"states": states}}));
    started(files(json!({"scripts": {"animate": ["main"]}}), &[clips(all), main]))
}

/// An entity that is about to leave a state with these fields, which plays `from`, for one at 0.
fn leaving(mut state: Json, from: Json) -> Instance {
    state["animations"] = json!(["from"]);
    state["transitions"] = json!([{"next": "q.state_time >= 0.5"}]);
    let states = json!({"default": state, "next": {"animations": ["to"]}});
    controlled(states, json!({"from": from, "to": turning(0.into())}))
}

fn with_bones(bones: Json) -> Files {
    let mut files = files(json!({}), &[]);
    files.insert("models/x.json", json!({"geometry.x": {"bones": bones}}).to_string());
    files
}

fn sound_at_half() -> Files {
    playing(json!({"animation_length": 1, "sound_effects": {"0.5": {"effect": "a"}}}))
}

#[test]
fn a_minus_after_an_operator_is_a_sign() {
    assert_eq!(value("-3 - -8".into(), 0.0), 5.0);
}

#[test]
fn there_is_no_implied_product() {
    assert_eq!(blamed("4(2 + 1)"), "(2 + 1)");
}

#[test]
fn names_ignore_case() {
    assert_eq!(value("MATH.Abs(-2) + Query.Anim_Time".into(), 1.0), 3.0);
}

#[test]
fn a_number_may_start_with_its_point() {
    assert_eq!(value(".25 + -.5".into(), 0.0), -0.25);
}

#[test]
fn dots_and_underscores_do_not_change_the_grouping() {
    let text = "v.my_age = 2; return 10 - (v.my_age == 0 ? 0 : math.pow(3, v.my_age));";
    assert_eq!(value(text.into(), 0.0), 1.0);
}

#[test]
fn a_key_may_have_statements_and_is_0_without_return() {
    assert_eq!(value("t.a = q.anim_time + 1; return t.a * 3;".into(), 1.0), 6.0);
    let lost = json!("t.a = q.anim_time + 1; t.a * 3;");
    assert_eq!(codes(&diagnostics(&playing(turning(lost.clone())))), ["doubtful-molang"]);
    assert_eq!(value(lost, 1.0), 0.0);
}

#[test]
fn a_negated_script_is_an_error() {
    assert_eq!(blamed("-v.a = 5; return v.a;"), "-v.a");
}

#[test]
fn a_call_on_a_missing_entity_is_0() {
    assert_eq!(value("v.h = v.pet->q.position(1); return v.h + 4;".into(), 0.0), 4.0);
}

#[test]
fn a_missing_pre_means_post() {
    assert_eq!(value(json!({"0": 6, "1": smooth(6.0)}), 0.5), 6.0);
}

#[test]
fn a_looping_spline_has_no_kink_at_the_seam() {
    for (loops, expected) in [(true, 4.0), (false, 4.5)] {
        let mut clip = turning(json!({"0": smooth(0.0), "1": smooth(8.0), "2": smooth(0.0)}));
        clip["loop"] = loops.into();
        assert_eq!(arm_after(&mut started(playing(clip)), 0.5), expected);
    }
}

#[test]
fn an_exported_step_is_no_slope() {
    let track = json!({"0": 2, "1": {"pre": 2, "post": 9}});
    assert_eq!([0.9, 1.1].map(|time| value(track.clone(), time)), [2.0, 9.0]);
}

#[test]
fn pre_holds_before_the_first_key_and_post_leaves_it() {
    let track = json!({"0.5": {"pre": 1, "post": 5}, "1.5": 7});
    assert_eq!([0.25, 0.51, 1.0].map(|time| value(track.clone(), time)), [1.0, 5.02, 6.0]);
}

#[test]
fn a_loop_of_no_length_keeps_counting() {
    let mut clip = turning("q.anim_time * 10".into());
    clip["loop"] = true.into();
    assert_eq!(arm_after(&mut started(playing(clip)), 7.0), 70.0);
}

#[test]
fn a_loop_carries_its_remainder_over() {
    let mut mob = ramp(true.into());
    assert_eq!([0.3; 4].map(|dt| arm_after(&mut mob, dt)), [3.0, 6.0, 9.0, 2.0]);
}

#[test]
fn a_held_clip_stays_a_plain_one_goes_and_both_finish() {
    for (mode, expected) in [(json!("hold_on_last_frame"), 10.0), (json!(false), 0.0)] {
        let mut mob = ramp(mode);
        let is_done = |mob: &Instance| mob.frame().get("v.is_done").unwrap().is_true();
        assert_eq!((arm_after(&mut mob, 0.5), is_done(&mob)), (5.0, false));
        assert_eq!([2.5, 0.25].map(|dt| arm_after(&mut mob, dt)), [expected; 2]);
        assert!(is_done(&mob));
    }
}

#[test]
fn a_clip_in_a_state_keeps_its_own_clock() {
    let mut clip = turning("q.anim_time".into());
    clip["anim_time_update"] = "q.anim_time + q.delta_time * 3".into();
    let mut mob = controlled(json!({"default": {"animations": ["a"]}}), json!({"a": clip}));
    assert_eq!([0.25; 2].map(|dt| arm_after(&mut mob, dt)), [0.75, 1.5]);
}

#[test]
fn an_override_in_a_controller_resets_only_its_own_bones() {
    for (overrides, expected) in [(true, 30.0), (false, 50.0)] {
        let all = json!({
            "a": {"bones": {"arm": {"rotation": 20}, "head": {"rotation": 5}}},
            "b": {"override_previous_animation": overrides, "bones": {"arm": {"rotation": 30}}},
        });
        let mut mob = controlled(json!({"default": {"animations": ["a", "b"]}}), all);
        assert_eq!(arm_after(&mut mob, 0.1), expected);
        assert_eq!(mob.frame().bone_pose("head").unwrap().rotation.x, 5.0);
    }
}

#[test]
fn there_is_no_hidden_fade() {
    for state in [json!({}), json!({"blend_transition": 0})] {
        let lap = json!({"loop": true, "bones": {"arm": {"rotation": {"0": 0, "2": 80}}}});
        let mut mob = leaving(state, lap);
        assert_eq!([0.25; 2].map(|dt| arm_after(&mut mob, dt)), [10.0, 0.0]);
    }
}

#[test]
fn a_fade_by_the_shortest_path_does_not_spin_back() {
    for (is_short, expected) in [(true, 0.0), (false, 180.0)] {
        let state = json!({"blend_transition": 1, "blend_via_shortest_path": is_short});
        let mut mob = leaving(state, turning(360.into()));
        assert_eq!(arm_after(&mut mob, 0.5), 360.0);
        assert_eq!(arm_after(&mut mob, 0.5) % 360.0, expected);
    }
}

#[test]
fn sounds_fire_in_the_order_of_time() {
    let clip = r#"{"animation_length": 1, "sound_effects":
        {"0.9": {"effect": "c"}, "0.0": {"effect": "a"}, "0.4": {"effect": "b"}}}"#;
    let mut mob = Pack::from_files(playing(clip)).rig("test:x").unwrap().spawn();
    assert_eq!([0.25; 8].map(|dt| effects_after(&mut mob, dt)).concat(), ["a", "b", "c"]);
}

#[test]
fn each_entity_hears_a_shared_clip_once() {
    let rig = Pack::from_files(sound_at_half()).rig("test:x").unwrap();
    let (mut early, mut late) = (rig.spawn(), rig.spawn());
    effects_after(&mut early, 0.2);
    let heard = [0.2; 5].map(|dt| [&mut early, &mut late].map(|mob| effects_after(mob, dt).len()));
    assert_eq!(heard, [[0, 0], [0, 0], [1, 0], [0, 1], [0, 0]]);
}

#[test]
fn one_update_may_span_several_laps_but_not_endless_ones() {
    let mut mob = started(playing(json!({
        "loop": true, "animation_length": 0.5, "sound_effects": {"0.25": {"effect": "a"}},
        "bones": {"arm": {"rotation": "q.anim_time"}},
    })));
    assert_eq!(effects_after(&mut mob, 1.6).len(), 3);
    assert_eq!(arm_after(&mut mob, 0.0), 0.1);
    assert!((3..=65).contains(&effects_after(&mut mob, 1e30).len()));
}

#[test]
fn advancing_fires_an_event_and_sampling_does_not() {
    let pack = Pack::from_files(playing(json!({
        "animation_length": 1, "timeline": {"0.5": "v.count = (v.count ?? 0) + 1;"},
        "bones": {"arm": {"rotation": "v.count ?? 0"}},
    })));
    let mut mob = pack.rig("test:x").unwrap().spawn();
    assert_eq!([0.0, 0.4, 0.2, 0.2].map(|dt| arm_after(&mut mob, dt)), [0.0, 0.0, 1.0, 1.0]);
    let mut sampler = Sampler::without_geometry(pack.clip("a")).unwrap();
    let sampled = [0.4, 0.6].map(|time| sampler.sample(time).bone("arm").unwrap().rotation.x);
    assert_eq!(sampled, [0.0; 2]);
}

#[test]
fn a_half_typed_value_costs_only_its_clip() {
    let all = clips(json!({"a": turning("-".into()), "b": turning(7.into())}));
    let files = files(json!({"scripts": {"animate": ["b"]}}), &[all]);
    assert_eq!(codes(&diagnostics(&files)), ["bad-molang"]);
    assert_eq!(arm_after(&mut started(files), 0.1), 7.0);
}

#[test]
fn an_error_among_hundreds_of_files_says_where_it_is() {
    let mut files = Files::from_iter((0..300).map(|index| {
        (format!("animations/{index}.json"), format!(r#"{{"animations": {{"{index}": {{}}}}}}"#))
    }));
    let file = r#"{"animations": {"trot": {"bones": {"hoof": {"position": {
"0.75": [0, "math.sin(", 0]}}}}}}"#;
    files.insert("animations/150.json", file);
    let message = diagnostics(&files).to_string();
    for part in ["animations/150.json:2:22", "trot", "hoof", "position", "0.75"] {
        assert!(message.contains(part), "{part} is not in {message}");
    }
}

#[test]
fn a_parent_is_found_in_any_case() {
    let files = with_bones(json!([{"name": "claw", "parent": "ForeLeg"}, {"name": "foreleg"}]));
    assert_eq!(codes(&diagnostics(&files)), [""; 0]);
    let geometry = Pack::from_files(files).geometry("geometry.x").unwrap();
    assert_eq!(
        geometry.bone("claw").unwrap().parent().unwrap(),
        geometry.bone_id("foreleg").unwrap()
    );
}

#[test]
fn a_bone_that_is_its_own_parent_is_reported() {
    let files = with_bones(json!([{"name": "Tail", "parent": "tail"}]));
    assert!(diagnostics(&files).to_string().contains("its own parent"), "{}", diagnostics(&files));
    assert_eq!(started(files).frame().geometry().unwrap().bones()[0].parent(), None);
}

#[test]
fn projects_of_both_versions_mean_the_same_motion() {
    for (version, x, y) in [("4.10", "10", "q.anim_time"), ("5.0", "-10", "-q.anim_time")] {
        let keys = ["rotation", "position", "scale"].map(|channel| {
            let point = match channel {
                "rotation" => json!({"x": x, "y": y, "z": 30}),
                "position" => json!({"x": x, "y": 20, "z": 30}),
                _ => json!({"x": 10, "y": 20, "z": 30}),
            };
            json!({"channel": channel, "time": 0, "data_points": [point]})
        });
        let file = json!({
            "meta": {"format_version": version},
            "outliner": [{"uuid": "u", "name": "arm"}],
            "animations": [{"name": "a", "animators": {"u": {"name": "arm", "keyframes": keys}}}],
        });
        let project = Project::parse(&Source::new("x.bbmodel", file.to_string())).unwrap();
        let mut sampler = Sampler::new(project.clips().values(), project.geometry()).unwrap();
        let arm = sampler.sample(20.0).bone("arm").unwrap();
        let channels = [arm.rotation, arm.position, arm.scale].map(|channel| channel.to_array());
        assert_eq!(channels, [[10.0, 20.0, 30.0]; 3], "{version}");
    }
}

#[test]
fn a_script_needs_no_return() {
    let files = playing(json!({
        "timeline": {"0": "v.step = 1;"},
        "sound_effects": {"0": {"effect": "a", "pre_effect_script": "v.size = 2;"}},
    }));
    assert_eq!(codes(&diagnostics(&files)), [""; 0]);
}

#[test]
fn a_variable_may_be_the_games_to_set() {
    assert_eq!(codes(&diagnostics(&playing(turning("v.attack_time * 90".into())))), [""; 0]);
}
