//! Clocks keep their rate, and what is due at a whole step happens in that step.

use std::time::Duration;

use crate::*;

const RATES: [u32; 5] = [20, 30, 50, 60, 144];
const YEAR: u32 = 365 * 24 * 3600;

fn step(rate: u32) -> f32 {
    1.0 / rate as f32
}

/// The numbers of those of so many updates, from 1, after which `test` holds.
fn updates_where(rig: &mut Rig, rate: u32, count: u32, test: fn(&Animator) -> bool) -> Vec<u32> {
    (1..=count).filter(|_| test(rig.update(step(rate)))).collect()
}

fn has_events(animator: &Animator) -> bool {
    animator.events().next().is_some()
}

#[test]
fn events_wraps_and_last_plays_come_in_the_step_that_reaches_them() {
    for rate in RATES {
        for steps in 1..=3 * rate {
            let length = steps as f32 / rate as f32;
            let clip = Clip::new("c").with_event(Event::new(length, "end"));
            let mut rig = Rig::new(lone(State::new(clip).with_plays(3)));
            let fired = updates_where(&mut rig, rate, 4 * steps, has_events);
            assert_eq!(fired, [steps, 2 * steps, 3 * steps], "{length} s at {rate} Hz");
            assert_eq!(rig.animator.state_local_time(), length);
        }
    }
}

#[test]
fn exit_times_and_fades_end_in_the_step_that_reaches_them() {
    for rate in RATES {
        for steps in 1..=2 * rate {
            let length = steps as f32 / rate as f32;
            let mut machine = lone(ramp(0.0).with_duration(0.3));
            machine.state("b", still(0.0));
            machine
                .transition(Transition::new("a", "b").with_exit_time(length).with_duration(length));
            let fading =
                updates_where(&mut Rig::new(machine), rate, 3 * steps, Animator::is_transitioning);
            assert_eq!(fading, Vec::from_iter(steps..2 * steps), "{length} s at {rate} Hz");
        }
    }
}

#[test]
fn speeds_keep_whole_steps_whole() {
    for rate in [20, 60, 144] {
        let clip = Clip::new("c").with_event(Event::new(0.91, "end"));
        let mut rig = Rig::new(lone(State::new(clip).with_speed(1.3)));
        rig.animator.set_speed(0.7).unwrap();
        let fired = updates_where(&mut rig, rate, 50 * rate, has_events);
        assert_eq!(fired, Vec::from_iter((1..=50).map(|second| second * rate)));
    }
}

#[test]
fn the_end_of_the_last_play_reaches_an_exit_time_however_that_was_rounded() {
    for (length, exit_time) in [(0.9, 2.7), (0.9, 0.9_f32 * 3.0), (1.1, 3.3), (1.1, 1.1_f32 * 3.0)]
    {
        let mut machine = lone(State::new(ramp(0.0).with_duration(length)).with_plays(3));
        machine.state("b", still(0.0));
        machine.transition(Transition::new("a", "b").with_exit_time(exit_time));
        let left = updates_where(&mut Rig::new(machine), 20, 99, |a| a.state_change().is_some());
        assert_eq!(left, [(length * 60.0_f32).round() as u32]);
    }
}

#[test]
fn a_year_old_state_keeps_its_rate_and_its_phase() {
    for rate in RATES {
        let clip = ramp(0.0).with_event(Event::new(1.5, "e")).with_duration(2.0);
        let mut rig = Rig::new(lone(clip));
        rig.animator.seek(Duration::from_secs(YEAR.into()), &mut rig.bag, &rig.claims).unwrap();
        let fired = updates_where(&mut rig, rate, 200 * rate, has_events);
        assert_eq!(fired, Vec::from_iter((0..100).map(|lap| (4 * lap + 3) * rate / 2)));
        assert_eq!(rig.animator.state_local_time(), 0.0);
        assert_eq!(rig.animator.state_time(), (YEAR + 200) as f32);
    }
}

#[test]
fn durations_serve_wherever_seconds_do() {
    let millis = Duration::from_millis;
    let clip = Clip::new("c")
        .with_track(Track::new("x", [(millis(0), 0.0), (millis(2000), 2.0)]))
        .with_event(Event::new(millis(500), "e"))
        .with_duration(millis(1500));
    assert_eq!((clip.events()[0].time(), clip.duration()), (0.5, 1.5));
    let mut machine = lone(clip);
    machine.state("b", still(9.0));
    let leave = Transition::new("a", "b").with_exit_time(millis(1000)).with_duration(millis(500));
    machine.transition(leave);
    let mut stack = Stack::new([Layer::new(Animator::new(&machine.build().unwrap()))]).unwrap();
    let mut scene = (Bag::numbers(), Claims::new());
    stack.play(&mut scene.0, &mut scene.1).unwrap();
    stack.update(millis(500), &mut scene.0, &scene.1).unwrap();
    assert_eq!(scene.0.number(0), 0.5);

    let mut system = System::new(Duration::from_secs(1) / 144).unwrap();
    system.track((), Box::new(stack));
    let fading = (1..=200).filter(|_| {
        system.step(&mut scene).unwrap();
        system.get(&()).unwrap().animator(0).unwrap().is_transitioning()
    });
    assert_eq!(Vec::from_iter(fading), Vec::from_iter(72..144));
}
