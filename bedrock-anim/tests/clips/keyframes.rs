//! The value of one track at a time.

use serde_json::{Value, json};

use crate::{assert_near, clip, sampler};

#[track_caller]
fn check(loops: bool, track: Value, expected: &[(f32, f32)]) {
    let mut sampler = sampler(json!({"loop": loops, "bones": {"b": {"position": track}}}));
    for &(time, value) in expected {
        assert_near(sampler.sample(time).bone("b").unwrap().position, [value; 3]);
    }
}

fn smooth(value: f32) -> Value {
    json!({"post": value, "lerp_mode": "catmullrom"})
}

#[test]
fn a_channel_may_be_one_value_in_any_form() {
    for value in [json!(2), json!([2]), json!("1 + 1"), json!([2, "2", 2.0]), json!({"post": 2})] {
        check(false, value, &[(0.0, 2.0), (9.0, 2.0)]);
    }
    check(false, json!(true), &[(0.0, 1.0)]);
    check(false, json!({"pre": 1, "post": 2}), &[(0.0, 1.0), (0.1, 2.0)]);
    assert_near(
        sampler(r#"{"bones": {"b": {"scale": ""}}}"#).sample(0.0).bone("b").unwrap().scale,
        [1.0; 3],
    );
}

#[test]
fn a_missing_pre_is_post() {
    check(false, json!({"0": 6, "1": smooth(6.0)}), &[(0.5, 6.0)]);
    check(false, json!({"0": 0, "1": {"pre": 4}}), &[(0.5, 2.0), (2.0, 4.0)]);
}

#[test]
fn a_looping_spline_takes_neighbours_from_the_other_end() {
    let track = json!({"0": smooth(0.0), "1": smooth(8.0), "2": smooth(0.0)});
    check(true, track.clone(), &[(0.5, 4.0), (1.5, 4.0)]);
    check(false, track, &[(0.5, 4.5), (1.5, 4.5)]);
}

#[test]
fn a_spline_does_not_look_past_a_split_key() {
    check(false, json!({"0": 99, "1": {"pre": 7, "post": 0}, "2": smooth(8.0)}), &[(1.25, 1.625)]);
}

#[test]
fn a_repeated_pre_is_a_step() {
    let track = json!({"0": 2, "1": {"pre": 2, "post": 9}});
    check(false, track, &[(0.9, 2.0), (1.0, 9.0), (1.1, 9.0)]);
    // Values are compared as written, so this key stays split.
    check(false, json!({"0": 2, "1": {"pre": "1 + 1", "post": 9}}), &[(1.0, 2.0)]);
}

#[test]
fn a_split_key_jumps_just_after_its_time() {
    let track = json!({"0.5": {"pre": 1, "post": 5}, "1.5": 7});
    check(false, track, &[(0.25, 1.0), (0.5008, 1.0), (0.51, 5.02), (1.0, 6.0)]);
}

#[test]
fn of_two_close_keys_the_earlier_wins_at_the_later_ones_time() {
    check(false, json!({"1": 1, "1.0005": 2}), &[(1.0005, 1.0), (1.0006, 2.0)]);
}

#[test]
fn rotations_do_not_take_the_short_way() {
    let mut sampler = sampler(r#"{"bones": {"b": {"rotation": {"0": 350, "1": 10}}}}"#);
    assert_near(sampler.sample(0.5).bone("b").unwrap().rotation, [180.0; 3]);
}

#[test]
fn molang_reads_the_time_of_the_sample() {
    check(false, json!({"0": "q.anim_time", "2": "q.anim_time * 3"}), &[(1.0, 2.0)]);
    check(false, json!("t.a = q.anim_time + 1; return t.a * 3;"), &[(1.0, 6.0)]);
}

#[test]
fn key_frame_lerp_time_is_the_progress_between_keys() {
    let progress = "q.key_frame_lerp_time";
    check(false, json!({"1": progress, "3": progress}), &[(0.5, 0.0), (1.5, 0.25), (4.0, 0.0)]);
    check(false, json!({"0": {"post": progress, "lerp_mode": "step"}, "1": 5}), &[(0.5, 0.0)]);
    let bone = json!({"rotation": {"0": progress, "1": 0}, "position": progress});
    let mut sampler = sampler(json!({"bones": {"b": bone}}));
    assert_near(sampler.sample(0.5).bone("b").unwrap().position, [0.0; 3]);
}

#[test]
fn the_length_defaults_to_the_last_key_or_event() {
    let bones = json!({"b": {"scale": {"0": 1, "2": 3}}});
    for (body, length) in [
        (json!({"bones": bones}), 2.0),
        (json!({"bones": bones, "animation_length": 1}), 1.0),
        (json!({"bones": bones, "animation_length": -1}), 2.0),
        (json!({"bones": bones, "timeline": {"3": "v.a = 1;"}}), 3.0),
        (json!({"bones": {"b": {"scale": 2}}}), 0.0),
    ] {
        assert_eq!(clip(&body).length(), length, "{body}");
    }
}
