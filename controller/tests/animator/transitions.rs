//! Conditions, the order of a step, fades and interruptions.

use crate::*;

fn pair(transition: Transition) -> Rig {
    let mut machine = lone(ramp(0.0));
    machine.state("b", ramp(100.0));
    machine.number("n", 2.0);
    machine.boolean("on", true);
    machine.trigger("go");
    machine.transition(transition);
    Rig::new(machine)
}

#[test]
fn typed_and_text_conditions_agree() {
    let holds = |condition: Condition| {
        pair(Transition::new("a", "b").when(condition)).update(0.0).current_state() == "b"
    };
    let machine = pair(Transition::new("a", "b")).animator.machine().clone();
    let (n, on) = (machine.number("n").unwrap(), machine.boolean("on").unwrap());
    type Typed = fn(NumberId, f32) -> Condition;
    let cases: [(_, Typed, _); 8] = [
        (">", NumberId::greater, [true, false, false]),
        (">=", NumberId::greater_or_equal, [true, true, false]),
        ("<", NumberId::less, [false, false, true]),
        ("<=", NumberId::less_or_equal, [false, true, true]),
        ("==", NumberId::equal, [false, true, false]),
        ("===", NumberId::equal, [false, true, false]),
        ("!=", NumberId::not_equal, [true, false, true]),
        ("!==", NumberId::not_equal, [true, false, true]),
    ];
    for (operator, typed, expected) in cases {
        let constants = [-1.5, 2.0, 3.0];
        assert_eq!(constants.map(|x| holds(typed(n, x))), expected);
        assert_eq!(constants.map(|x| holds((*format!(" n {operator}{x} ")).into())), expected);
    }
    assert_eq!([true, false].map(|value| holds(on.is(value))), [true, false]);
    let texts = ["on", "on == true", "on !== false", "on != true", "go"];
    assert_eq!(texts.map(|text| holds(text.into())), [true, true, true, false, false]);
}

#[test]
fn a_trigger_waits_until_it_is_used_or_reset() {
    let mut rig = pair(Transition::new("a", "b").when("go").when("n > 5"));
    assert!(rig.raise("go").update(1.0).is_trigger_set("go").unwrap());
    rig.animator.reset_trigger("go").unwrap();
    rig.animator.set_number("n", 6.0).unwrap();
    assert_eq!(rig.update(1.0).current_state(), "a");
    let animator = rig.raise("go").update(1.0);
    assert_eq!((animator.current_state(), animator.is_trigger_set("go").unwrap()), ("b", false));
    assert_eq!((animator.number("n").unwrap(), animator.boolean("on").unwrap()), (6.0, true));
}

#[test]
fn an_exit_time_is_met_in_the_step_that_reaches_it() {
    let mut rig = pair(Transition::new("a", "b").with_exit_time(0.3));
    assert_eq!([0.1; 3].map(|dt| rig.x(dt)), [0.1, 0.2, 100.0]);
}

#[test]
fn only_the_first_ready_transition_fires() {
    let mut machine = switchboard([0.0, 1.0, 2.0].map(still));
    machine.initial("c").transition(Transition::new("a", "b"));
    let mut rig = Rig::new(machine);
    let animator = rig.raise("b").raise("a").update(0.0);
    assert_eq!((animator.current_state(), animator.is_trigger_set("b").unwrap()), ("a", true));
}

#[test]
fn self_transitions() {
    assert_eq!(pair(Transition::from_any("a")).x(1.0), 1.0);
    assert_eq!(pair(Transition::new("*", "a").allow_self()).x(1.0), 0.0);
    let mut rig = pair(Transition::new("a", "a").when("go").with_duration(2.0));
    assert_eq!([rig.raise("go").x(4.0), rig.x(1.0)], [4.0, 3.0]);
    assert_eq!(rig.animator.previous_state(), Some("a"));
}

#[test]
fn a_fade_starts_at_the_advanced_source_and_ends_on_time() {
    let mut rig = pair(Transition::new("a", "b").with_duration(4.0));
    let seen = [1.0, 1.0, 3.0].map(|dt| {
        let (x, animator) = (rig.x(dt), &rig.animator);
        (x, animator.transition_weight(), animator.is_transitioning())
    });
    assert_eq!(seen, [(1.0, 0.0, true), (26.75, 0.25, true), (104.0, 1.0, false)]);
    assert_eq!(rig.animator.previous_state(), None);
}

#[test]
fn a_states_speed_leaves_the_fade_alone() {
    let mut rig =
        Rig::new(switchboard([State::new(still(0.0)), State::new(ramp(0.0)).with_speed(3.0)]));
    rig.raise("b").update(0.0);
    rig.animator.set_speed(2.0).unwrap();
    let animator = rig.update(0.5);
    assert_eq!(
        [animator.state_time(), animator.transition_weight(), animator.speed()],
        [3.0, 0.25, 2.0]
    );
}

#[test]
fn a_state_holds_its_end_after_its_last_play() {
    let mut rig = Rig::new(lone(State::new(ramp(0.0)).with_plays(2)));
    let seen = [8.0, 1.0, 7.0, 5.0]
        .map(|dt| [rig.x(dt), rig.animator.state_time(), rig.animator.state_local_time()]);
    assert_eq!(seen, [[0.0, 8.0, 0.0], [1.0, 9.0, 1.0], [8.0, 16.0, 8.0], [8.0, 16.0, 8.0]]);
    assert_eq!(Rig::new(lone(still(1.0))).update(3.0).state_time(), 0.0);
}

#[test]
fn an_uninterruptible_fade_blocks_until_the_step_that_ends_it() {
    let mut machine = switchboard([0.0, 1.0, 2.0].map(still));
    machine.transition(Transition::new("a", "b").with_duration(2.0).uninterruptible());
    let mut rig = Rig::new(machine);
    rig.update(0.0);
    assert_eq!(rig.raise("c").update(1.0).current_state(), "b");
    assert_eq!(rig.update(1.0).previous_state(), Some("b"));
}

#[test]
fn an_instant_transition_ends_a_fade() {
    let mut machine = switchboard([0.0, 1.0, 2.0].map(still));
    machine.transition(Transition::new("b", "c"));
    let mut rig = Rig::new(machine);
    rig.raise("b").update(0.0);
    assert_eq!((rig.x(1.0), rig.animator.is_transitioning()), (2.0, false));
}

#[test]
fn an_interruption_freezes_the_pose_unless_it_is_the_first_live_one() {
    for (is_live, previous, later) in [(false, None, 26.0), (true, Some("b"), 27.0)] {
        let mut machine = switchboard([ramp(0.0), ramp(100.0), still(0.0), still(0.0)]);
        if is_live {
            machine.live_interrupt();
        }
        let mut rig = Rig::new(machine);
        rig.raise("b").update(0.0);
        assert_eq!((rig.raise("c").x(2.0), rig.animator.previous_state()), (52.0, previous));
        assert_eq!((rig.raise("d").x(2.0), rig.animator.previous_state()), (later, None));
        assert_eq!(rig.x(2.0), later / 2.0);
    }
}
