use bedrock_controller::attachments::BearerState::{Hurt, Moving};

use proptest::prelude::*;

use crate::{Wearer, assert_near};

/// A bearer that is hurt, after its first update.
fn hurt(clip: &str, transition: f32) -> Wearer {
    let mut wearer = Wearer::new(&format!(
        r#""hurt": {{"animation": "tail#{clip}", "transition": {transition}}}"#
    ));
    wearer.player.bearer_mut().set_state(Hurt, true);
    wearer.step(0.0);
    wearer
}

/// The tick at which each entry starts, with its index.
fn starts(wearer: &mut Wearer, ticks: usize) -> Vec<(usize, usize)> {
    let started = |tick| {
        wearer.step(1.0);
        let mut entries = wearer.worn().entries();
        Some((tick, entries.position(|entry| entry.is_playing && entry.time == 0.0)?))
    };
    (1..=ticks).filter_map(started).collect()
}

#[test]
fn a_clip_cycles_holds_or_ends() {
    for (clip, angle) in [("loop", 3.0), ("hold", 10.0), ("once", 0.0), ("molang", 26.0)] {
        assert_near(hurt(clip, 0.0).run(13), angle);
    }
}

#[test]
fn a_clip_that_ends_fades_on_its_final_frame_and_waits_for_a_new_trigger() {
    let mut wearer = hurt("once", 3.0);
    let angle = wearer.run(12);
    assert!(!wearer.entry(0).is_playing && angle > 0.1);
    assert_near(angle, 10.0 * wearer.entry(0).fade);
    assert_eq!(starts(&mut wearer, 50), []);
    wearer.player.bearer_mut().set_state(Hurt, false);
    wearer.step(1.0);
    wearer.player.bearer_mut().set_state(Hurt, true);
    assert_eq!(starts(&mut wearer, 50), [(1, 0)]);
}

#[test]
fn a_clip_with_no_length_lasts_a_tick() {
    let mut wearer = Wearer::new(r#""hurt": {"animation": "tail#blip", "transition": 0}"#);
    wearer.step(0.0);
    wearer.step(0.75);
    wearer.player.bearer_mut().set_state(Hurt, true);
    assert_eq!([0.75, 0.5, 1.0].map(|ticks| wearer.step(ticks)), [5.0, 5.0, 0.0]);
}

#[test]
fn triggers_are_tested_once_a_tick() {
    let mut wearer = hurt("loop", 0.0);
    wearer.player.bearer_mut().set_state(Hurt, false);
    for angle in [0.2, 0.4, 0.6, 0.8, 0.0] {
        assert_near(wearer.step(0.2), angle);
    }
}

#[test]
fn a_fade_is_exponential_and_survives_a_restart() {
    let (mut wearer, left) = (hurt("loop", 6.0), (-0.5_f32).exp());
    wearer.run(6);
    let fade = wearer.entry(0).fade;
    assert_near(fade, 0.9502);
    wearer.player.bearer_mut().set_state(Hurt, false);
    assert_near(wearer.step(1.0), 7.0 * fade * left);
    wearer.player.bearer_mut().set_state(Hurt, true);
    assert_near(wearer.step(1.0), 0.0);
    assert_near(wearer.entry(0).fade, 1.0 - (1.0 - fade * left) * left);
    wearer.player.bearer_mut().set_state(Hurt, false);
    wearer.run(8);
    assert!(wearer.entry(0).fade > 0.01);
    wearer.run(1);
    assert_eq!(wearer.entry(0).fade, 0.0);
}

#[test]
fn entries_stack_by_their_fades() {
    let mut wearer = Wearer::new(
        r#""hurt": {"animation": "tail#still", "transition": -1}, "moving": {"animation": "tail#still"}"#,
    );
    wearer.step(0.0);
    wearer.player.bearer_mut().set_state(Hurt, true);
    wearer.player.bearer_mut().set_state(Moving, true);
    let fade = 1.0 - (-1.0_f32).exp();
    assert_near(wearer.step(1.0), 10.0 + 10.0 * fade);
    assert_near(wearer.tail().position.y, 2.0 + 2.0 * fade);
    assert_near(wearer.tail().scale.z, 3.0 * (1.0 + 2.0 * fade));
}

#[test]
fn keys_are_joined_linearly_unless_the_easing_is_cleared() {
    for clip in ["curved", "stepped"] {
        let mut wearer = hurt(clip, 0.0);
        assert_near(wearer.run(5), 5.0);
        wearer.player.attachment_mut().set_easing(None);
        assert_near(wearer.step(0.0), 0.0);
    }
}

#[test]
fn the_seed_decides_the_first_roll() {
    let first = |seed| {
        let mut wearer = Wearer::new(r#""random_idle": [{"animation": "tail#once"}]"#);
        wearer.player.set_seed(seed);
        wearer.step(0.0);
        starts(&mut wearer, 120)[0].0
    };
    let ticks = Vec::from_iter((0..40).map(first));
    assert!((40..55).contains(ticks.iter().min().unwrap()) && ticks.iter().max() > Some(&105));
    assert_eq!(first(7), ticks[7]);
}

#[test]
fn idles_are_picked_by_weight_play_once_and_rest_the_whole_pool() {
    let mut wearer = Wearer::new(
        r#""random_idle": [{"animation": "tail#loop", "weight": 3, "cooldown": 0},
        {"animation": "tail#once", "weight": -5}, {"animation": "tail#hold"}]"#,
    );
    let starts = starts(&mut wearer, 40_000);
    let share =
        |index| starts.iter().filter(|start| start.1 == index).count() as f32 / starts.len() as f32;
    assert!((share(0) - 0.75).abs() < 0.08 && share(1) == 0.0);
    for pair in starts.windows(2) {
        let gaps = if pair[0].1 == 0 { 40..=120 } else { 210..=210 };
        assert!(gaps.contains(&(pair[1].0 - pair[0].0)), "{pair:?}");
    }
}

#[test]
fn a_pool_with_no_weight_plays_nothing() {
    let mut wearer = Wearer::new(r#""random_idle": [{"animation": "tail#once", "weight": 0}]"#);
    assert_eq!(starts(&mut wearer, 500), []);
}

#[test]
fn an_idle_waits_for_quiet_and_a_trigger_plays_on_top_of_it() {
    let mut wearer = Wearer::new(
        r#""hurt": {"animation": "tail#hold"}, "random_idle": [{"animation": "tail#once"}]"#,
    );
    wearer.player.bearer_mut().set_state(Hurt, true);
    assert_eq!(starts(&mut wearer, 300), [(1, 0)]);
    wearer.player.bearer_mut().set_state(Hurt, false);
    assert_eq!(starts(&mut wearer, 6), [(6, 1)]);
    wearer.player.bearer_mut().set_state(Hurt, true);
    wearer.run(2);
    assert!(wearer.entry(0).is_playing && wearer.entry(1).is_playing);
}

const BUSY: &str = r#""hurt": {"animation": "tail#molang", "transition": 1e-40},
    "when": [{"if": {"type": "pheno:chance", "chance": 0.02}, "animation": "tail#loop"}],
    "random_idle": [{"animation": "tail#curved", "weight": 3e38, "cooldown": -1}, {"animation": "tail#blip", "weight": 3e38}]"#;

#[test]
fn a_warm_update_allocates_nothing() {
    let mut wearer = Wearer::new(BUSY);
    wearer.step(0.0);
    let heap = allocation_counter::measure(|| {
        for tick in 0..1000 {
            wearer.player.bearer_mut().set_state(Hurt, tick % 300 < 20);
            wearer.step(1.0);
        }
    });
    assert_eq!(heap.count_total, 0);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_step_breaks_a_fade_or_stops_the_ticks(steps in prop::collection::vec((prop::num::f32::ANY, any::<bool>()), 0..40)) {
        let mut wearer = Wearer::new(BUSY);
        for (ticks, is_hurt) in steps {
            wearer.player.bearer_mut().set_state(Hurt, is_hurt);
            wearer.step(ticks);
            prop_assert!(wearer.worn().entries().all(|entry| (0.0..=1.0).contains(&entry.fade)));
            wearer.step(1.0);
            prop_assert_eq!(wearer.entry(0).is_playing, is_hurt);
        }
    }
}
