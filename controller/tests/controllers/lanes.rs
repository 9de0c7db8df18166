//! 32 entities together get the bits that each gets alone.

use bedrock_anim::glam::Affine3;
use bedrock_anim::internal::{BoundSkeleton, EffectQueue, Library, Scratch, UpdateContext};
use bedrock_controller::TransitionLimit;
use bedrock_controller::internal::{Player, Playlist};
use molang::internal::simd_levels;
use molang::{Lanes, State};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::link;

const WIDE: usize = 32;
const STATES: &[&str] = &["default", "b", "c"];
const CLIPS: &[&str] = &[
    "fifty",
    "whole_turn",
    "over",
    "aim",
    "triple",
    "state_clock",
    "show_a",
    "show_done",
    "jitter",
    "short",
    "lap",
];
const VALUES: &[&str] = &[
    "1",
    "q.x",
    "q.x == 1",
    "q.x > 1",
    "q.anim_time > 0.4",
    "q.state_time",
    "q.all_animations_finished",
    "q.any_animation_finished",
    "(v.a ?? 0) > 1",
    "math.random(0, 1) < 0.3",
];

/// The seconds that pass, `q.x`, and whether the entity is updated at all.
type Input = (f32, u8, bool);

fn controller(nested: &'static [&str]) -> impl Strategy<Value = Value> {
    let pair = |names: Vec<&'static str>| {
        (select(names), select(VALUES)).prop_map(|(name, value)| json!({name: value}))
    };
    let script =
        || select(&["", "v.a = q.x;", "v.n = (v.n ?? 0) / 2 + (v.a ?? 0) + q.state_time;"][..]);
    let state = (
        vec(pair([CLIPS, nested, nested, nested].concat()), 0..4),
        vec(pair(STATES.into()), 0..3),
        select(vec![json!(0), json!(0.6), json!({"0.1": 0.9, "0.4": 0.5, "1": 0})]),
        any::<bool>(),
        [script(), script()],
        prop::option::of(select(VALUES)),
    )
        .prop_map(|(entries, transitions, fade, is_short, [on_entry, on_exit], input)| {
            let variables =
                input.map(|input| json!({"a": {"input": input, "remap_curve": {"0": 0, "2": 3}}}));
            json!({"animations": entries, "transitions": transitions, "blend_transition": fade,
                "blend_via_shortest_path": is_short, "on_entry": on_entry, "on_exit": on_exit,
                "variables": variables, "sound_effects": [{"effect": "enter"}]})
        });
    vec(state, STATES.len())
        .prop_map(|states| json!({"states": Value::from_iter(STATES.iter().copied().zip(states))}))
}

/// All that can be seen of each entity on each frame. `{:?}` tells any two numbers apart.
fn play<const N: usize>(
    (playlist, library, skeleton): (&Playlist, &Library, &BoundSkeleton),
    mut state: State<N>,
    frames: &[Vec<Input>],
    first: usize,
) -> [Vec<String>; N] {
    let (mut player, mut scratch) = (Player::<N>::new(playlist), Scratch::default());
    let mut seen = [const { Vec::new() }; N];
    (0..N).for_each(|lane| state.entity_mut(lane).set_seed((first + lane) as u64).unwrap());
    let stepwise = Lanes::matching::<N>(|lane| (first + lane).is_multiple_of(3));
    player.set_transition_limit(stepwise, TransitionLimit::One);
    for frame in frames {
        let (input, mut fired) = (&frame[first..], EffectQueue::default());
        (0..N)
            .for_each(|lane| state.entity_mut(lane).set("q.x", f32::from(input[lane].1)).unwrap());
        let lanes = Lanes::matching::<N>(|lane| input[lane].2);
        let context = &mut UpdateContext::new(library, &mut state, &mut scratch, &mut fired)
            .with_dt(std::array::from_fn(|lane| input[lane].0.into()));
        let (mut pose, mut matrices) = (library.rest_pose(skeleton), [[Affine3::ZERO; 2]; N]);
        player.advance(playlist, lanes, context);
        player.pose(playlist, skeleton, lanes, context, &mut pose);
        skeleton.write_lane_matrices(
            state.simd_level(),
            &pose,
            lanes,
            &mut scratch,
            matrices.as_flattened_mut(),
        );
        for (lane, seen) in seen.iter_mut().enumerate() {
            let states =
                Vec::from_iter(player.states(playlist, lane).iter().map(|(_, s)| s.name()));
            let own = fired.fired().iter().filter(|fired| usize::from(fired.lane) == lane);
            let effects = Vec::from_iter(own.map(|fired| fired.effect));
            let variables = ["v.a", "v.n"].map(|name| state.entity(lane).get(name));
            assert!(matrices[lane].iter().all(Affine3::is_finite));
            seen.push(format!("{states:?} {effects:?} {variables:?} {:?}", matrices[lane]));
        }
        // A player that is moved lane by lane, by position or by name, must lose nothing.
        if N > 1 {
            let old = std::mem::replace(&mut player, Player::new(playlist));
            for lane in 0..N {
                if lane % 2 == 0 {
                    player.copy_lane(lane, &old, lane);
                } else {
                    assert!(player.restore(playlist, lane, &old.save(playlist, lane)).is_empty());
                }
            }
        }
    }
    seen
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(32, |text| text.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn together_is_as_alone(
        (top, middle, leaf) in (controller(&["middle", "leaf"]), controller(&["leaf"]), controller(&[])),
        frames in vec(vec((prop_oneof![30 => 0.0..0.5_f32, 1 => Just(f32::MAX)], 0..3_u8, prop::bool::weighted(0.9)), WIDE), 10),
    ) {
        let all = json!({"top": top, "middle": middle, "leaf": leaf});
        let (playlist, library, skeleton, _) = link(all, &["top", "show_a", "middle"]);
        let (linked, mut state) = ((&playlist, &library, &skeleton), library.state());
        let alone: [_; WIDE] = std::array::from_fn(|lane| play::<1>(linked, state.fresh(), &frames, lane));
        for level in simd_levels() {
            state.set_simd_level(level);
            for (together, [alone]) in play::<WIDE>(linked, state.fresh(), &frames, 0).iter().zip(&alone) {
                prop_assert_eq!(together, alone, "{:?}", level);
            }
        }
    }
}
