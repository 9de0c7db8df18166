//! Saving an animator or a stack by name, and going on from there.

use bedrock_anim::codes::NOT_RESTORED;
use bedrock_anim::glam::{Quat, Vec3};
use bedrock_json::{Diagnostics, Source};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::*;

/// Its keys count their evaluations, draw random numbers and read the life time.
const JITTER: &str = r#"{"format_version": "1.8.0", "animations": {"jitter": {
    "animation_length": 1.3,
    "bones": {"arm": {"rotation": [
        "v.count = (v.count ?? 0) + 1; return v.count;", "math.random(0, 9)", "q.life_time + q.delta_time"
    ]}}
}}}"#;

const STATES: [&str; 4] = ["a", "b", "c", "d"];

/// Every feature at once. Declaring it backwards changes every index, and nothing else.
fn busy(is_live: bool, is_backwards: bool) -> Machine {
    let jitter = bedrock_anim::Clip::parse_all(&Source::new("clips", JITTER)).unwrap();
    let clip = |x: f32| {
        Clip::new("busy")
            .with_track(Track::new("x", [(0.0, x), (0.3, -x), (x, 1.0)]).cubic())
            .with_track(Track::new("q", [(0.0, Quat::IDENTITY), (x, Quat::from_rotation_x(x))]))
            .with_track(Track::new("mode", [(0.0, x), (0.2, -x)]).discrete())
            .with_event(Event::new(0.0, "start"))
            .with_event(Event::new(0.25, "later"))
    };
    let mut states = Vec::from_iter(STATES.into_iter().zip([
        State::new(jitter.get("jitter").unwrap()).with_speed(1.3),
        State::new(clip(0.7)).with_plays(2),
        State::blend_1d("u", [0.5, 2.0].map(|x| (x, clip(x)))),
        State::new(holding("lit", true)),
    ]));
    let mut machine = Machine::builder();
    if is_backwards {
        states.reverse();
    }
    for (name, state) in states {
        machine.state(name, state);
        machine.trigger(name);
    }
    for name in STATES {
        let transition = Transition::from_any(name).when(name).with_duration(1.1);
        machine.transition(if name == "d" { transition.uninterruptible() } else { transition });
    }
    machine.transition(Transition::new("b", "a").with_exit_time(1.4).with_duration(0.4));
    machine.initial("a").number("u", 0.0);
    if is_live {
        machine.live_interrupt();
    }
    machine.build().unwrap()
}

/// A target for that machine, with baselines that depend on `x`.
fn scene(x: f32) -> (Bag, Claims) {
    let bag = Bag::of([
        ("x", x.into()),
        ("q", Quat::from_rotation_y(x).into()),
        ("mode", x.into()),
        ("lit", (x > 5.0).into()),
        ("arm.rotation", Vec3::splat(x).into()),
    ]);
    (bag, Claims::new())
}

#[derive(Clone, Copy, Debug)]
struct Action {
    choice: usize,
    number: f32,
    dt: f32,
}

fn actions() -> impl Strategy<Value = Vec<Action>> {
    let action = (0..12_usize, 0.1..3.0_f32, 0.0..0.6_f32);
    vec(action.prop_map(|(choice, number, dt)| Action { choice, number, dt }), 0..25)
}

fn steer(animator: &mut Animator, Action { choice, number, .. }: Action) {
    match choice {
        0..4 => animator.set_trigger(STATES[choice]).unwrap(),
        4 => animator.set_number("u", number).unwrap(),
        5 => animator.set_speed(number).unwrap(),
        6 => animator.pause(),
        _ => animator.resume(),
    }
}

/// All that a host can see of an animator. `Debug` prints a number exactly.
fn observed(animator: &Animator) -> String {
    let events = Vec::from_iter(animator.events().map(|fired| (fired.state, fired.index)));
    let states = (animator.current_state(), animator.previous_state(), animator.state_change());
    let times = [animator.state_time(), animator.state_local_time(), animator.transition_weight()];
    format!("{:?} {events:?} {states:?} {times:?}", animator.playback())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_restored_animator_goes_on_with_the_same_bits(
        before in actions(),
        after in actions(),
        is_live: bool,
        is_used: bool,
    ) {
        let act = |animator: &mut Animator, (bag, claims): &mut (Bag, Claims), action: Action| {
            steer(animator, action);
            animator.update(action.dt, bag, claims).unwrap();
            format!("{bag:?} {}", observed(animator))
        };
        let (mut original, mut ours) = (Animator::new(&busy(is_live, false)), scene(1.0));
        original.play(&mut ours.0, &mut ours.1).unwrap();
        for &action in &before {
            act(&mut original, &mut ours, action);
        }
        let (mut copy, mut theirs) = (Animator::new(&busy(is_live, true)), scene(7.0));
        if is_used {
            copy.play(&mut theirs.0, &mut theirs.1).unwrap();
            for &action in &after {
                act(&mut copy, &mut theirs, action);
            }
        }
        let losses = copy.restore(&original.save(), &mut theirs.0, &mut theirs.1).unwrap();
        prop_assert!(losses.is_empty() && theirs.1.warnings().is_empty());
        prop_assert_eq!(&theirs.0, &ours.0);
        for &action in &after {
            prop_assert_eq!(act(&mut copy, &mut theirs, action), act(&mut original, &mut ours, action));
        }
    }

    #[test]
    fn a_restored_stack_goes_on_with_the_same_bits(before in actions(), after in actions()) {
        let stack = |is_backwards| {
            let layer = |is_live| Layer::new(Animator::new(&busy(is_live, is_backwards)));
            Stack::new([layer(false), layer(true).with_weight(0.5), layer(false).additive()]).unwrap()
        };
        let act = |stack: &mut Stack, (bag, claims): &mut (Bag, Claims), action: Action| {
            let layer = action.dt.to_bits() as usize % 3;
            steer(stack.animator_mut(layer).unwrap(), action);
            if action.choice == 11 {
                stack.set_weight(layer, action.number / 2.0).unwrap();
            }
            stack.update(action.dt, bag, claims).unwrap();
            format!("{bag:?} {:?}", Vec::from_iter(stack.animators().map(observed)))
        };
        let (mut original, mut ours) = (stack(false), scene(1.0));
        original.play(&mut ours.0, &mut ours.1).unwrap();
        for &action in &before {
            act(&mut original, &mut ours, action);
        }
        let saved = original.save();
        let (mut copy, mut theirs) = (stack(true), scene(7.0));
        prop_assert!(copy.restore(&saved, &mut theirs.0, &mut theirs.1).unwrap().is_empty());
        prop_assert_eq!(&theirs.0, &ours.0);
        for &action in &after {
            prop_assert_eq!(act(&mut copy, &mut theirs, action), act(&mut original, &mut ours, action));
        }
        original.restore(&saved, &mut ours.0, &mut ours.1).unwrap();
        prop_assert_eq!(original.save(), saved);
    }
}

impl Rig {
    fn restore(&mut self, saved: &SavedAnimator) -> Vec<String> {
        messages(self.animator.restore(saved, &mut self.bag, &mut self.claims).unwrap())
    }
}

fn messages(losses: Diagnostics) -> Vec<String> {
    assert!(losses.iter().all(|loss| loss.code() == NOT_RESTORED));
    losses.iter().map(|loss| loss.message().to_owned()).collect()
}

#[test]
fn on_a_changed_machine_what_exists_goes_on_and_the_rest_is_reported() {
    let mut machine = switchboard([holding("y", 3.0), ramp(0.0)]);
    machine.number("pace", 0.0);
    let mut old = Rig::new(machine);
    old.animator.set_number("pace", 2.0).unwrap();
    old.raise("b").update(0.0);
    let saved = old.update(1.0).save();

    let mut machine = Machine::builder();
    machine.state("b", ramp(10.0));
    machine.boolean("a", false);
    machine.trigger("b");
    machine.number("pace", 0.0);
    let mut new = Rig::new(machine);
    assert_eq!(
        new.restore(&saved),
        ["trigger parameter `a`", "state `a`", "number channel `y`"]
            .map(|what| format!("the saved {what} no longer exists"))
    );
    assert_eq!((new.x(1.0), new.animator.number("pace").unwrap()), (12.0, 2.0));

    let mut unrelated = Rig::new(lone(ramp(20.0)));
    unrelated.update(5.0);
    assert!(unrelated.restore(&saved).contains(&"the saved state `b` no longer exists".into()));
    assert_eq!(unrelated.x(1.0), 21.0);
}

#[test]
fn a_state_that_has_become_shorter_fires_nothing_twice() {
    let clip = ramp(0.0).with_event(Event::new(0.5, "e"));
    let saved = Rig::new(lone(clip.clone())).update(7.0).save();
    let mut rig = Rig::new(lone(clip.with_duration(1.0)));
    assert!(rig.restore(&saved).is_empty());
    assert_eq!([0.25, 0.25].map(|dt| rig.fired(dt)), ["", "e"]);
}

#[test]
fn restoring_takes_the_saved_playback_state_with_its_claims() {
    let mut rig = Rig::new(lone(ramp(0.0)));
    let running = rig.update(2.0).save();
    rig.animator.stop(&mut rig.claims);
    let stopped = rig.animator.save();
    let takeovers = |rig: &mut Rig| {
        let mut claims = rig.claims.clone();
        idle(still(0.0)).play(&mut rig.bag.clone(), &mut claims).unwrap();
        claims.warnings().len()
    };
    for (saved, playback, x, claimed) in [
        (&running, Playback::Running, 3.0, 1),
        (&stopped, Playback::Stopped, 3.0, 0),
        (&running, Playback::Running, 3.0, 1),
        (&idle(ramp(0.0)).save(), Playback::Idle, 3.0, 0),
    ] {
        assert!(rig.restore(saved).is_empty());
        assert_eq!(rig.animator.save(), *saved);
        assert_eq!(
            (rig.animator.playback(), rig.x(1.0), takeovers(&mut rig)),
            (playback, x, claimed)
        );
    }
}

#[test]
fn a_failed_restore_changes_nothing() {
    let saved = Rig::new(lone(ramp(0.0))).update(2.0).save();
    let mut rig = Rig::new(lone(ramp(0.0)));
    let before = rig.animator.save();
    let error = rig.animator.restore(&saved, &mut rig.bag, &mut Claims::new()).unwrap_err();
    assert_eq!((error.code(), rig.animator.save()), (codes::WRONG_TARGET, before));

    let mut unbound = idle(holding("z", 0.0));
    let error = unbound.restore(&saved, &mut rig.bag, &mut rig.claims).unwrap_err();
    assert_eq!((error.code(), unbound.playback()), (codes::UNRESOLVED_PATH, Playback::Idle));

    let mut stack = Stack::new([Layer::new(idle(ramp(0.0)))]).unwrap();
    stack.play(&mut rig.bag, &mut rig.claims).unwrap();
    let error = stack.animator_mut(0).unwrap().restore(&saved, &mut rig.bag, &mut rig.claims);
    assert_eq!(error.unwrap_err().code(), codes::BAD_STACK);
}

#[test]
fn a_stack_finds_its_layers_by_name() {
    let stack = |names: [&str; 2]| {
        Stack::new(names.map(|name| Layer::new(idle(ramp(0.0)).with_name(name)).additive()))
            .unwrap()
    };
    let (mut old, mut bag, mut claims) = (stack(["legs", "arms"]), Bag::numbers(), Claims::new());
    old.play(&mut bag, &mut claims).unwrap();
    old.set_weight(1, 0.5).unwrap();
    old.update(2.0, &mut bag, &claims).unwrap();
    let saved = old.save();
    old.stop(&mut claims);

    let mut new = stack(["arms", "head"]);
    let losses = new.restore(&saved, &mut bag, &mut claims).unwrap();
    assert_eq!(messages(losses), ["the saved layer `legs` no longer exists"]);
    new.update(1.0, &mut bag, &claims).unwrap();
    assert_eq!(Vec::from_iter(new.animators().map(Animator::state_time)), [3.0, 1.0]);
    assert_eq!((new.weight(0).unwrap(), bag.number(0)), (0.5, 4.0));
}
