//! One entity, through the documented API alone.

use bedrock_anim::{ClipPlayer, Diagnostic, Loader, LoopMode, Pose, Project, Sampler, Skeleton};
use serde_json::{Value, json};

use crate::{assert_near, clip, geometry, sampler};

/// A second long, in which X goes from 2 to 10.
fn slide(mut body: Value) -> ClipPlayer {
    body["bones"] = json!({"b": {"position": {"0": [2, 0, 0], "1": [10, 0, 0]}}});
    body["sound_effects"] = json!({"0": {"effect": "go"}, "0.5": {"effect": "half"}});
    ClipPlayer::without_geometry(&clip(body)).unwrap()
}

/// For each step: X, `!` once finished, and the effects.
fn play(playback: &mut ClipPlayer, steps: &[f32]) -> Vec<String> {
    let each = |&dt| {
        let x = playback.update(dt).bone("b").unwrap().position.x.round();
        let line = format!("{x}{}", if playback.is_finished() { "!" } else { "" });
        playback.effects().fold(line, |line, effect| line + " " + effect.name())
    };
    steps.iter().map(each).collect()
}

#[test]
fn a_clip_plays_once_and_can_be_restarted() {
    let mut playback = slide(json!({}));
    assert_eq!(play(&mut playback, &[9.0, 0.5, 0.25, 0.25]), ["2 go", "6 half", "8", "0!"]);
    playback.restart();
    assert_eq!(play(&mut playback, &[0.5, 0.5]), ["2 go", "6 half"]);
}

#[test]
fn azurelibs_modes_play_with_no_layer() {
    let steps = [0.0, 1.25, 0.5, 0.5];
    for (fields, expected) in [
        (json!({"loop": "ping_pong"}), ["2 go", "8! half", "4! half", "4! go"]),
        (
            json!({"loop": "repeat_x_times", "repeat_times": 2}),
            ["2 go", "4 half go", "8 half", "0!"],
        ),
        (json!({"loop": "freeze_on_frame", "freeze_at": 0.5}), ["2 go", "6! half", "6!", "6!"]),
    ] {
        assert_eq!(play(&mut slide(fields), &steps), expected);
    }
}

#[test]
fn a_sampler_with_clocks_follows_azurelibs_modes() {
    for (mode, duration, expected) in [
        ("ping_pong", 2.0, [6.0, 8.0]),
        ("repeat_x_times", 3.0, [2.0, 8.0]),
        ("freeze_on_frame", 1.0, [4.0; 2]),
    ] {
        let bones = json!({"b": {"position": {"0": [0, 0, 0], "1": [8, 0, 0]}}});
        let sampler =
            sampler(json!({"loop": mode, "repeat_times": 3, "freeze_at": 0.5, "bones": bones}));
        let mut sampler = sampler.with_clocks(bedrock_anim::Laps::Endless);
        assert_eq!(sampler.durations(), [duration]);
        assert_near(
            [1.25, 5.0].map(|time| sampler.sample(time).bone("b").unwrap().position.x),
            expected,
        );
    }
}

#[test]
fn the_loop_mode_is_the_clips_unless_replaced() {
    let looping = || slide(json!({"loop": true}));
    assert_eq!(play(&mut looping(), &[0.0, 1.75]), ["2 go", "8! half go half"]);
    assert_eq!(
        play(&mut looping().with_loop_mode(LoopMode::Hold), &[0.0, 1.75]),
        ["2 go", "10! half"]
    );
}

#[test]
fn a_delay_rests_and_bad_steps_are_nothing() {
    let steps = [0.0, f32::NAN, -1.0, f32::INFINITY, 0.75];
    assert_eq!(play(&mut slide(json!({"start_delay": 0.5})), &steps), ["0", "0", "0", "0", "4 go"]);
}

#[test]
fn clones_are_driven_apart() {
    let mut first = slide(json!({"anim_time_update": "q.distance"}));
    let mut second = first.clone();
    first.molang_mut().set("q.distance", 0.25).unwrap();
    assert_eq!([play(&mut first, &[0.0]), play(&mut second, &[0.0])], [["4 go"], ["2 go"]]);
    assert_eq!([first.time(), second.time()], [0.25, 0.0]);
}

#[test]
fn life_time_goes_on_through_laps_and_restarts() {
    let bones = json!({"b": {"position": ["q.life_time", "q.anim_time", "q.delta_time"]}});
    let body = json!({"loop": true, "animation_length": 1, "bones": bones});
    let mut playback = ClipPlayer::without_geometry(&clip(body)).unwrap();
    let step = |playback: &mut ClipPlayer, dt| playback.update(dt).bone("b").unwrap().position;
    assert_near(step(&mut playback, 5.0), [0.0, 0.0, 0.0]);
    assert_near(step(&mut playback, 1.25), [1.25, 0.25, 1.25]);
    playback.restart();
    assert_near(step(&mut playback, 0.5), [1.75, 0.0, 0.5]);
}

#[test]
fn before_any_update_the_matrices_are_at_rest() {
    let model = geometry(json!([{"name": "b", "pivot": [1, 2, 3]}]));
    let playback = ClipPlayer::new(&clip(json!({"bones": {"c": {"scale": 2}}})), &model).unwrap();
    assert_near(playback.sample().matrix("b").unwrap().translation, [-1.0, 2.0, 3.0]);
    assert_eq!(playback.diagnostics().len(), 1);
}

#[test]
fn a_warm_update_allocates_nothing() {
    let mut playback = slide(json!({"loop": true}));
    play(&mut playback, &[0.0, 1.0]);
    let warm = allocation_counter::measure(|| (0..9).for_each(|_| _ = playback.update(0.4)));
    assert_eq!(warm.count_total, 0);
}

#[test]
fn the_state_of_another_sampler_does_no_harm() {
    let position = ["v.a = q.b * q.c; return v.a;", "q.d + q.anim_time", "math.random(0, 1)"];
    let mut busy = sampler(json!({"bones": {"b": {"position": position}}}));
    *busy.molang_mut() = bedrock_anim::molang::Compiler::new().state();
    assert!(busy.sample(1.0).bone("b").unwrap().position.is_finite());
}

const _: () = {
    const fn is_shareable<T: Clone + Send + Sync + 'static>() {}
    is_shareable::<(ClipPlayer, Sampler, Loader, Project, Pose, Skeleton, Diagnostic)>();
};

#[test]
fn a_loop_fires_on_the_same_step_of_every_lap_for_an_hour() {
    for (rate, step) in [(20, 0.05), (60, 1.0 / 60.0), (144, 1.0 / 144.0)] {
        let mut player = slide(json!({"loop": true}));
        // Whole laps are skipped in between, to keep the test short.
        for _ in 0..3 {
            for frame in 0..2 * rate {
                player.update(step);
                assert_eq!(player.effects().len(), usize::from(frame % (rate / 2) == 0), "{rate}");
            }
            (0..36).for_each(|_| _ = player.update(std::time::Duration::from_secs(50)));
        }
    }
}

#[test]
fn another_clip_and_another_geometry_keep_the_variables() {
    let mut player = slide(json!({"timeline": {"0": "v.size = 3;"}}));
    assert_eq!(play(&mut player, &[0.0, 0.25]), ["2 go", "4"]);
    player.set_geometry(&bedrock_anim::Geometry::from_bone_names(["a", "B"]).unwrap());
    assert_eq!(play(&mut player, &[0.25]), ["6 half"]);

    let x = "v.size + q.anim_time * 4 + q.life_time * 100";
    player.play(&clip(json!({"loop": true, "bones": {"b": {"position": [x, 0, 0]}}}))).unwrap();
    assert_eq!(play(&mut player, &[0.25, 0.25]), ["78!", "104!"]);
}

#[test]
fn a_saved_player_goes_on_in_another() {
    let delayed = || slide(json!({"loop": true, "loop_delay": "math.random(0.2, 0.6)"}));
    for cut in 0..12 {
        let (mut original, mut twin) = (delayed(), delayed());
        original.molang_mut().set_seed(7);
        play(&mut original, &vec![0.25; cut]);
        assert!(twin.restore(&original.save()).is_empty());
        assert_eq!(play(&mut twin, &[0.25; 16]), play(&mut original, &[0.25; 16]));
    }
}

#[test]
fn each_limit_on_an_update_warns_once() {
    let warnings = |body, dt: f32| {
        let mut player = ClipPlayer::without_geometry(&clip(body)).unwrap();
        (0..3).for_each(|_| _ = player.update(dt));
        Vec::from_iter(player.warnings().iter().map(|warning| warning.message().to_owned()))
    };
    let lap = json!({"loop": true, "animation_length": 1});
    assert!(warnings(lap.clone(), 64.0).is_empty());
    assert_eq!(
        warnings(lap, 70.5),
        ["an update had more than 64 laps of one clip, so the rest of its step was dropped"]
    );
    for (field, event, expected) in [
        ("timeline", json!("v.a = 1;"), "4096 scripts, so the rest were not run"),
        ("sound_effects", json!({"effect": "a"}), "4096 effects, so the rest were dropped"),
    ] {
        let events = (1..=100).map(|key| ((f64::from(key) / 100.0).to_string(), event.clone()));
        let busy = json!({"loop": true, field: Value::Object(events.collect())});
        assert!(warnings(busy.clone(), 40.0).is_empty());
        assert_eq!(warnings(busy, 41.0), [format!("an update had more than {expected}")]);
    }
}
