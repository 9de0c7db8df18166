//! The start offset, freeze tick, repeat count and direction, and the modes that use them. The
//! expectations are model-labelled.

use bedrock_controller::layers::PlayMode::{
    self, AsAuthored, FreezeOnFrame, HoldOnLastFrame, PingPong, RepeatXTimes,
};
use bedrock_controller::layers::StageMode;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const MODES: [PlayMode; 6] =
    [PlayOnce, Loop, HoldOnLastFrame, RepeatXTimes, PingPong, FreezeOnFrame];

/// A layer `a` that plays stages of `ramp` with these further fields. That turns the arm from 10 to 50
/// in four ticks, and has the sounds `a`, `b` and `z` at ticks 0, 1 and 4.
fn staged(layer: LayerBuilder, mut fields: Value, modes: &[StageMode]) -> LayerPlayer {
    let turn = json!({"0": [10, 0, 0], "0.2": [50, 0, 0]});
    fields["bones"] = json!({"arm": {"rotation": turn, "position": ["q.anim_time * 20", 0, 0]}});
    fields["sound_effects"] =
        json!({"0": {"effect": "a"}, "0.05": {"effect": "b"}, "0.2": {"effect": "z"}});
    let mut player = player([layer]);
    player.layers_mut().set_bone_reset_time(0.0).unwrap();
    player.layers_mut().add_clips(&clips(json!({"ramp": fields}))).unwrap();
    a(&mut player)
        .play_sequence(&Vec::from_iter(modes.iter().map(|&mode| ("ramp", mode))))
        .unwrap();
    player
}

fn ramp(layer: LayerBuilder, mode: impl Into<StageMode>) -> LayerPlayer {
    staged(layer, json!({}), &[mode.into()])
}

fn layer() -> LayerBuilder {
    Layer::builder("a")
}

fn a(player: &mut LayerPlayer) -> &mut Layer {
    player.layers_mut().layer_mut("a").unwrap()
}

fn sounds(player: &LayerPlayer) -> String {
    player.layers().keyframes().map(|key| key.effect.name()).collect()
}

/// The arm's turn and the sounds, after each of these steps in ticks.
fn trace(player: &mut LayerPlayer, ticks: &[f32]) -> String {
    let step = |&ticks| format!("{}{}", turns(player, [ticks])[0], sounds(player));
    Vec::from_iter(ticks.iter().map(step)).join(" ")
}

#[test]
fn each_stage_and_lap_begins_at_the_offset_times_the_speed() {
    let late = || layer().start_offset(1.0);
    assert_eq!(trace(&mut ramp(late(), Loop), &[0.0, 2.0, 1.0, 1.0]), "20b 40 20zb 30");
    assert_eq!(trace(&mut ramp(late().speed(2.0), Loop), &[0.0, 0.5, 0.75]), "30 40 35z");
    assert_eq!(trace(&mut ramp(late(), Loop.reversed()), &[0.0, 2.0, 1.5]), "40 20b 35a");
    let mut twice = staged(late(), json!({}), &[PlayOnce.into(); 2]);
    assert_eq!(trace(&mut twice, &[0.0, 4.0, 2.0]), "20b 30zb 0z");
}

#[test]
fn a_transition_heads_for_the_first_pose() {
    let slow = || layer().transition_length(2.0);
    assert_eq!(trace(&mut ramp(slow().start_offset(2.0), Loop), &[1.0; 4]), "0 15 30 40");
    assert_eq!(trace(&mut ramp(slow().reverse(true), Loop), &[1.0; 4]), "0 25 50z 40");
}

#[test]
fn a_transition_whose_goal_moves_ends_on_time_with_no_jump() {
    let mut player = ramp(layer().transition_length(4.0), Loop);
    assert_eq!(trace(&mut player, &[0.0, 2.0]), "0 5");
    a(&mut player).set_reverse(true);
    assert_eq!(trace(&mut player, &[0.0, 1.0, 1.0, 1.0]), "5 27.5 50z 40");
}

#[test]
fn from_the_length_on_a_loop_holds_and_a_clip_that_ends_is_over() {
    let from = |ticks: f32, mode| trace(&mut ramp(layer().start_offset(ticks), mode), &[1.0; 3]);
    assert_eq!(from(4.0, Loop), "50z 50 50");
    for ticks in [5.0, f32::MAX] {
        assert_eq!(from(ticks, Loop), "50 50 50");
        assert_eq!([from(ticks, PlayOnce), from(ticks, RepeatXTimes)], ["0 0 0"; 2]);
        assert_eq!(from(ticks, PingPong), "50 40 30");
    }
}

#[test]
fn progress_stops_at_the_freeze_tick_and_goes_on_once_that_is_cleared() {
    for mode in &MODES[..5] {
        let mut player = ramp(layer().freeze_tick(1.0), *mode);
        assert_eq!(trace(&mut player, &[0.0, 9.0, 9.0]), "10a 20b 20", "{mode:?}");
        a(&mut player).set_freeze_tick(0.0).unwrap();
        assert_eq!(trace(&mut player, &[0.0, 1.0]), "20 30", "{mode:?}");
    }
    assert_eq!(trace(&mut ramp(layer().freeze_tick(1.0), Loop.reversed()), &[9.0; 2]), "50z 40");
    assert_eq!(trace(&mut ramp(layer().freeze_tick(4.0), PlayOnce), &[9.0; 3]), "10a 50bz 50");
    assert_eq!(trace(&mut ramp(layer().freeze_tick(5.0), Loop), &[6.0; 2]), "10a 30bzab");
    let past = layer().freeze_tick(1.0).start_offset(3.0);
    assert_eq!(trace(&mut ramp(past, Loop), &[1.0; 2]), "20 20");
}

#[test]
fn a_freeze_tick_that_has_passed_takes_the_clip_back_and_a_turn_leaves_it_there() {
    let mut player = ramp(layer(), Loop);
    trace(&mut player, &[0.0, 3.5]);
    a(&mut player).set_freeze_tick(3.0).unwrap();
    assert_eq!(trace(&mut player, &[1.0]), "40");
    a(&mut player).set_reverse(true);
    assert_eq!(trace(&mut player, &[1.0]), "40");
    a(&mut player).set_freeze_tick(0.0).unwrap();
    assert_eq!(trace(&mut player, &[1.0]), "30");
}

#[test]
fn freeze_on_frame_takes_the_layers_tick_then_the_clips_then_the_start() {
    let held = |layer, fields| trace(&mut staged(layer, fields, &[AsAuthored.into()]), &[9.0; 3]);
    let at = |seconds: f32| json!({"loop": "freeze_on_frame", "freeze_at": seconds});
    assert_eq!(held(layer().freeze_tick(3.0), at(0.1)), "10a 40b 40");
    assert_eq!(held(layer(), at(0.1)), "10a 30b 30");
    assert_eq!(held(layer(), at(7.0)), "10a 50bz 50");
    assert_eq!(held(layer(), at(-1.0)), "10a 10 10");
    assert_eq!(held(layer().start_offset(2.0), at(0.0)), "30 30 30");
}

#[test]
fn a_repeat_counts_total_plays_with_no_transition_between() {
    for (count, in_file, plays) in [(3, 2, 3), (0, 2, 2), (1, 2, 2), (0, 0, 1), (0, -4, 1)] {
        let fields = json!({"loop": "repeat_x_times", "repeat_times": in_file});
        let mut player = staged(layer().repeat_count(count), fields, &[AsAuthored.into()]);
        let expected = format!("10a 0bz{}", "abz".repeat(plays - 1));
        assert_eq!(trace(&mut player, &[0.0, 99.0]), expected);
    }
    let layer = layer().repeat_count(2).transition_length(2.0);
    let mut player = staged(layer, json!({}), &[RepeatXTimes.into(), Loop.into()]);
    assert_eq!(trace(&mut player, &[0.0, 2.0, 5.0, 2.0, 2.0, 2.0]), "0 10a 20bzab 40 25z 20ab");
}

#[test]
fn a_change_of_direction_turns_about_and_fires_no_key_twice() {
    let mut player = ramp(layer(), PlayOnce);
    assert_eq!(trace(&mut player, &[0.0, 1.0]), "10a 20b");
    a(&mut player).set_reverse(true);
    assert_eq!(trace(&mut player, &[0.0, 0.5]), "20 15");
    assert_eq!(player.sample().bone("arm").unwrap().position.x, 0.5, "`q.anim_time` is reversed");
    a(&mut player).set_reverse(false);
    assert_eq!(trace(&mut player, &[1.5, 2.0]), "30b 0z");

    let mut door = ramp(layer(), HoldOnLastFrame);
    assert_eq!(trace(&mut door, &[0.0, 9.0, 9.0]), "10a 50bz 50");
    a(&mut door).set_reverse(true);
    assert_eq!(trace(&mut door, &[1.0, 9.0, 9.0]), "40 10ba 10");
}

#[test]
fn a_stages_own_direction_wins() {
    let stages = [PlayOnce.forwards(), PlayOnce.into(), Loop.reversed()];
    let mut player = staged(layer().reverse(true), json!({}), &stages);
    assert_eq!(trace(&mut player, &[0.0, 1.0, 4.0, 4.0]), "10a 20b 40zz 40baz");
    a(&mut player).set_reverse(false);
    assert_eq!(trace(&mut player, &[1.0]), "30");
    a(&mut player).play_sequence(&stages.map(|mode| ("ramp", mode))).unwrap();
    assert_eq!(trace(&mut player, &[0.5]), "25", "asking for what is playing changes nothing");
    a(&mut player).play_sequence(&[("ramp", Loop.reversed())]).unwrap();
    trace(&mut player, &[0.0, 1.0]);
    a(&mut player).play_sequence(&[("ramp", Loop.forwards())]).unwrap();
    assert_eq!(trace(&mut player, &[1.0]), "10a", "another direction is another request");
}

#[test]
fn ping_pong_fires_a_key_at_an_end_once_a_turn() {
    let mut player = ramp(layer(), PingPong);
    assert_eq!(
        trace(&mut player, &[0.0, 4.0, 1.0, 3.0, 0.0, 17.0]),
        "10a 50bz 40 10ba 10 20bzbabzbab"
    );
    a(&mut player).set_reverse(true);
    assert_eq!(trace(&mut player, &[0.5, 1.0]), "15 15a");
}

#[test]
fn events_at_one_time_keep_their_order_in_reverse() {
    let fields = json!({"particle_effects": {"0.05": [{"effect": "c"}, {"effect": "d"}]}});
    assert_eq!(trace(&mut staged(layer(), fields, &[PlayOnce.reversed()]), &[9.0; 2]), "50z 0bcda");
}

#[test]
fn delays_and_driven_time_count_in_progress() {
    let delayed = json!({"start_delay": 0.05, "loop_delay": 0.1});
    let mut player = staged(layer().start_offset(1.0), delayed, &[Loop.reversed()]);
    assert_eq!(trace(&mut player, &[0.0, 2.0, 3.0, 2.0]), "0 30 0ba 30");

    let doubled = || json!({"anim_time_update": "q.anim_time + 2 * q.delta_time"});
    let mut player = staged(layer(), doubled(), &[Loop.into()]);
    assert_eq!(trace(&mut player, &[0.0, 1.5]), "10a 40b");
    a(&mut player).set_reverse(true);
    assert_eq!(trace(&mut player, &[0.0, 0.5, 1.5]), "40 30 40baz");

    let absolute = || json!({"anim_time_update": "q.life_time"});
    let mut player = staged(layer(), absolute(), &[PingPong.into()]);
    assert_eq!(trace(&mut player, &[0.0, 3.0, 2.0, 1.0, 3.5]), "10a 40b 40z 30 25bab");
    let mut player = staged(layer().repeat_count(2), absolute(), &[RepeatXTimes.into()]);
    assert_eq!(trace(&mut player, &[0.0, 3.0, 2.5, 1.0, 2.0]), "10a 40b 25zab 35 0z");
}

#[test]
fn at_speed_0_nothing_moves() {
    for mode in MODES {
        let mut player = ramp(layer().speed(0.0).start_offset(2.0).reverse(true), mode);
        assert_eq!(trace(&mut player, &[9.0; 3]), "50z 50 50", "{mode:?}");
    }
}

#[test]
fn a_clip_with_no_length_is_a_still_pose_in_every_mode() {
    for mode in MODES {
        let mut player = player([layer().reverse(true).start_offset(1.0).repeat_count(u32::MAX)]);
        a(&mut player).play_sequence(&[("10", RepeatXTimes), ("20", mode)]).unwrap();
        assert_eq!(turns(&mut player, [0.0, 1.0, 1e30]), [20.0; 3], "{mode:?}");
    }
}

#[test]
fn a_huge_step_stops_at_the_limit_on_laps_and_warns() {
    for mode in [Loop, RepeatXTimes, PingPong] {
        let mut player = ramp(layer().reverse(true).repeat_count(u32::MAX).speed(f32::MAX), mode);
        turns(&mut player, [0.0, f32::MAX]);
        assert_eq!(sounds(&player).matches('b').count(), 64, "{mode:?}");
        assert_eq!(player.warnings().iter().next().unwrap().code().name(), "update-limit");
    }
}

#[test]
fn what_is_out_of_range_is_refused() {
    let mut player = ramp(layer().start_offset(1.0).freeze_tick(2.0), Loop);
    for bad in [-1.0, f32::NAN, f32::INFINITY] {
        let built = [layer().start_offset(bad), layer().freeze_tick(bad)];
        let set = [a(&mut player).set_start_offset(bad), a(&mut player).set_freeze_tick(bad)];
        for result in built.map(|own| own.build().map(drop)).into_iter().chain(set) {
            assert_eq!(result.unwrap_err().code().name(), "bad-layer-number");
        }
    }
    assert_eq!([a(&mut player).start_offset(), a(&mut player).freeze_tick()], [1.0, 2.0]);
    for endless in [PingPong, FreezeOnFrame] {
        let error = a(&mut player).play_sequence(&[("ramp", endless), ("10", Loop)]).unwrap_err();
        assert_eq!(error.code().name(), "endless-stage");
    }
}

/// A layer with any settings, on a grid of quarter ticks, and its stages.
fn any_player() -> impl Strategy<Value = LayerPlayer> {
    let quarters = |most: u8| prop_oneof![Just(0.0), (0..most).prop_map(|n| f32::from(n) / 4.0)];
    let settings = (quarters(20), quarters(24), quarters(8), 0..4_u32, any::<bool>(), 1..4_u8);
    (settings, 0..MODES.len(), any::<bool>()).prop_map(|(settings, mode, is_delayed)| {
        let (offset, freeze, transition, count, is_reversed, halves) = settings;
        let layer = layer().start_offset(offset).freeze_tick(freeze).transition_length(transition);
        let layer = layer.repeat_count(count).reverse(is_reversed).speed(f32::from(halves) / 2.0);
        let fields =
            if is_delayed { json!({"start_delay": 0.05, "loop_delay": 0.025}) } else { json!({}) };
        staged(layer, fields, &[RepeatXTimes.forwards(), MODES[mode].into()])
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_frame_rate_changes_neither_time_nor_keys(player in any_player(), ticks in 1..6_u8) {
        let [slow, middling, fast] = [1, 3, 12].map(|frames| {
            let (mut player, mut seen) = (player.clone(), Vec::new());
            player.update(0.0);
            for round in 0..5 {
                let mut heard = String::new();
                for _ in 0..frames {
                    player.update(Duration::from_millis(50) * ticks.into() / frames);
                    heard += &sounds(&player);
                }
                let layer = a(&mut player);
                seen.push((heard, layer.time(), layer.is_transitioning()));
                if round == 2 {
                    layer.set_reverse(!layer.is_reversed());
                    layer.set_freeze_tick(0.0).unwrap();
                }
            }
            seen
        });
        prop_assert_eq!(&slow, &middling);
        prop_assert_eq!(&slow, &fast);
    }

    #[test]
    fn a_restored_player_goes_on_alike(
        mut original in any_player(),
        steps in prop::collection::vec((0.0..3.0_f32, 0..8_u8), 1..16),
    ) {
        let blank = original.clone();
        for (ticks, action) in steps {
            let layer = a(&mut original);
            match action {
                0 | 1 => layer.set_reverse(action == 0),
                2 => layer.set_freeze_tick(ticks).unwrap(),
                3 => layer.set_start_offset(ticks).unwrap(),
                _ => {}
            }
            let mut twin = blank.clone();
            prop_assert!(twin.restore(&original.save()).is_empty());
            prop_assert_eq!(trace(&mut twin, &[ticks; 2]), trace(&mut original, &[ticks; 2]));
        }
    }
}
