//! A sampler with clocks. The expectations are model-labelled.

use bedrock_anim::{Clip, Laps, Sampler};
use serde_json::{Value, json};

use crate::{assert_near, clip};

/// One whose bone is as far along X as its clip time, for 1 s.
fn ramp(mut fields: Value) -> Clip {
    fields["bones"] = json!({"b": {"position": {"0": [0, 0, 0], "1": [1, 0, 0]}}});
    clip(fields)
}

fn x(sampler: &mut Sampler, time: f32) -> f32 {
    sampler.sample(time).bone("b").unwrap().position.x
}

#[test]
fn each_clip_follows_its_own_clock() {
    let twice = "q.anim_time + 2 * q.delta_time";
    for (fields, laps, duration, expected) in [
        (json!({"loop": true}), Laps::Endless, 1.0, [0.2, 1.0, 0.3]),
        (json!({"loop": true}), Laps::One, 1.0, [0.2, 1.0, 1.0]),
        (json!({}), Laps::Endless, 1.0, [0.2, 1.0, 1.0]),
        (json!({"loop": true, "timeline": {"0": "v.a = 1;"}}), Laps::Endless, 1.0, [0.2, 1.0, 0.3]),
        (json!({"anim_time_update": twice}), Laps::Endless, 0.5, [0.4, 1.0, 1.0]),
        (
            json!({"loop": true, "anim_time_update": "q.life_time * 0.7"}),
            Laps::Endless,
            1.0 / 0.7,
            [0.14, 0.7, 0.61],
        ),
        (
            json!({"loop": true, "anim_time_update": "q.modified_distance_moved"}),
            Laps::Endless,
            1.0,
            [0.2, 1.0, 0.3],
        ),
        (json!({"start_delay": 0.5}), Laps::Endless, 1.5, [0.0, 0.5, 1.0]),
        (json!({"loop": true, "loop_delay": 0.5}), Laps::Endless, 1.5, [0.2, 0.0, 0.8]),
    ] {
        let mut sampler =
            Sampler::without_geometry([&ramp(fields.clone())]).unwrap().with_clocks(laps);
        println!("{fields}");
        assert_near([sampler.durations()[0]], [duration]);
        assert_near([0.2, 1.0, 2.3].map(|time| x(&mut sampler, time)), expected);
        // An earlier time starts over, and a jump gives what the steps gave.
        assert_near(
            [2.3, 0.2, 2.3].map(|time| x(&mut sampler, time)),
            [2, 0, 2].map(|at| expected[at]),
        );
    }
}

#[test]
fn a_short_loop_goes_on_beneath_a_long_one() {
    let clips = [ramp(json!({"loop": true})), clip(json!({"loop": true, "animation_length": 9}))];
    let mut sampler = Sampler::without_geometry(&clips).unwrap().with_clocks(Laps::Endless);
    assert_eq!((sampler.durations(), x(&mut sampler, 7.25)), (vec![1.0, 9.0], 0.25));
}

#[test]
fn the_timeline_runs_and_a_driven_clock_reads_what_is_set() {
    let scripted =
        clip(json!({"timeline": {"0": "v.x = 1;", "0.5": "v.x = 5;"}, "animation_length": 1,
        "bones": {"b": {"position": ["v.x", 0, 0]}}}));
    let mut sampler = Sampler::without_geometry([&scripted]).unwrap().with_clocks(Laps::One);
    assert_eq!([0.0, 0.6].map(|time| x(&mut sampler, time)), [1.0, 5.0]);

    let mut sampler =
        Sampler::without_geometry([&ramp(json!({"anim_time_update": "v.at"}))]).unwrap();
    sampler.molang_mut().set("v.at", 0.75).unwrap();
    assert_near([x(&mut sampler.with_clocks(Laps::One), 0.1)], [0.75]);
}

#[test]
fn a_clip_is_still_after_its_last_key_unless_it_has_molang() {
    let still_from = |fields| ramp(fields).still_from();
    assert_eq!(still_from(json!({"animation_length": 1000, "blend_weight": 0.5})), Some(1.0));
    assert_eq!(still_from(json!({"blend_weight": "q.anim_time"})), None);
}
