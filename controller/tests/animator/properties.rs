//! What holds for any input.

use bedrock_anim::glam::Quat;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

/// Every feature at once.
fn busy() -> Rig {
    let clip = |x: f32| {
        Clip::new("busy")
            .with_track(Track::new("x", [(0.0, x), (0.3, -x), (x, 1.0)]).cubic())
            .with_track(Track::new("q", [(0.0, Quat::IDENTITY), (x, Quat::from_rotation_x(x))]))
            .with_track(Track::new("any", [(0.0, Value::any(1)), (0.2, Value::any(2))]))
            .with_event(Event::new(0.1, "e"))
    };
    let mut machine = switchboard([
        State::new(clip(0.7)).with_speed(1.3),
        State::new(ramp(0.0)).with_plays(1),
        State::blend_1d("u", [0.5, 2.0].map(|x| (x, clip(x)))),
        State::blend_2d("u", "u", [0.4, 1.0, 2.5, 3.0].map(|x| ([x, 1.0], clip(x)))),
    ]);
    machine.live_interrupt().number("u", 0.0);
    Rig::on(
        machine,
        Bag::of([("x", 0.0.into()), ("q", Quat::IDENTITY.into()), ("any", true.into())]),
    )
}

fn act(rig: &mut Rig, (trigger, u, dt): (usize, f32, f32)) -> ([u32; 5], usize) {
    rig.animator.set_number("u", u).unwrap();
    if let Some(trigger) = ["a", "b", "c", "d"].get(trigger) {
        rig.raise(trigger);
    }
    let events = rig.update(dt).events().count();
    let Value::Quaternion(q) = rig.bag.get(1) else { panic!("not a quaternion") };
    ([rig.bag.number(0), q.x, q.y, q.z, q.w].map(f32::to_bits), events)
}

fn actions() -> impl Strategy<Value = Vec<(usize, f32, f32)>> {
    vec((0..8_usize, 0.0..3.0_f32, 0.0..2.0_f32), 1..40)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn equal_inputs_give_equal_bits(actions in actions()) {
        let (mut first, mut second) = (busy(), busy());
        for action in actions {
            second.animator = second.animator.clone();
            prop_assert_eq!(act(&mut first, action), act(&mut second, action));
        }
    }

    #[test]
    fn nothing_is_allocated_after_play(actions in actions()) {
        let mut rig = busy();
        let layers = [0, 1].map(|_| Layer::new(Animator::new(rig.animator.machine())).additive());
        let (mut stack, mut bag, mut claims) = (Stack::new(layers).unwrap(), rig.bag.clone(), Claims::new());
        stack.play(&mut bag, &mut claims).unwrap();
        let used = allocation_counter::measure(|| {
            for &action in &actions {
                act(&mut rig, action);
                stack.update(action.2, &mut bag, &claims).unwrap();
            }
            rig.animator.stop(&mut rig.claims);
            stack.stop(&mut claims);
        });
        prop_assert_eq!(used.count_total, 0);
    }

    /// In ticks of 1/64 s, which add up exactly, so that steps often end on an event.
    #[test]
    fn an_event_fires_once_for_each_crossing(
        length in 1..20_u16,
        mut times in vec(0..24_u16, 0..6),
        plays in 1..40_u16,
        steps in vec(0..50_u16, 1..20),
    ) {
        let seconds = |ticks| f32::from(ticks) / 64.0;
        times.sort_unstable();
        let clip = times.iter().fold(Clip::new("c"), |c, &at| c.with_event(Event::new(seconds(at), "e")));
        let mut rig = Rig::new(lone(State::new(clip.with_duration(seconds(length))).with_plays(plays.into())));
        let mut fired = Vec::new();
        for &step in &steps {
            fired.extend(rig.update(seconds(step)).events().map(|fired| fired.index));
        }
        let (total, times): (u16, _) = (steps.iter().sum(), &times);
        let is_passed = move |lap, i: usize| times[i] <= length && lap * length + times[i] <= total;
        let expected = (0..plays).flat_map(|lap| (0..times.len()).filter(move |&i| is_passed(lap, i)));
        prop_assert_eq!(fired, Vec::from_iter(expected));
    }

    #[test]
    fn steps_that_round_neither_repeat_nor_skip_an_event(
        length in 0.05..1.0_f32,
        steps in vec(0.0..2.0_f32, 1..40),
    ) {
        let events = [(0.0, "a"), (length / 3.0, "b"), (length, "c")];
        let clip = events.iter().fold(Clip::new("c"), |c, &(at, name)| c.with_event(Event::new(at, name)));
        let mut rig = Rig::new(lone(State::new(clip).with_plays(7)));
        let fired: String = steps.iter().chain(&[8.0]).map(|&dt| rig.fired(dt)).collect();
        prop_assert_eq!(fired, "abc".repeat(7));
    }
}
