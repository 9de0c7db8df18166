//! Clip events and listeners.

use crate::*;

fn marked(events: &[(f32, &str)]) -> Clip {
    let clip = Clip::new("marked").with_duration(1.0);
    events.iter().fold(clip, |clip, &(time, name)| clip.with_event(Event::new(time, name)))
}

#[test]
fn events_fire_in_order_on_every_lap() {
    let clip = marked(&[(1.0, "z"), (0.5, "m"), (0.0, "a"), (0.5, "n"), (1.5, "!")]);
    let mut rig = Rig::new(lone(State::new(clip).with_plays(3)));
    assert_eq!(rig.animator.events().count(), 0);
    let fired = [0.0, 0.0, 0.5, 0.5, 9.0, 1.0].map(|dt| rig.fired(dt));
    assert_eq!(fired, ["a", "", "mn", "za", "mnzamnz", ""]);
    let mut instant = Rig::new(lone(marked(&[(0.0, "a")]).with_duration(0.0)));
    assert_eq!([1.0; 2].map(|dt| instant.fired(dt)), ["a", ""]);
}

#[test]
fn playing_states_fire_newest_first_and_frozen_ones_never() {
    let mut machine = switchboard(["a", "b", "c", "d"].map(|name| marked(&[(0.5, name)])));
    machine.live_interrupt();
    let mut rig = Rig::new(machine);
    assert_eq!(["b", "c", "d", "d"].map(|to| rig.raise(to).fired(1.0)), ["a", "ba", "cba", "d"]);
}

#[test]
fn a_trees_children_fire_if_they_have_weight() {
    let points = [(0.0, "a"), (1.0, "b"), (2.0, "c")].map(|(u, e)| (u, marked(&[(0.5, e)])));
    for (u, expected) in [(0.0, "a"), (0.5, "ab"), (1.0, "b"), (3.0, "c")] {
        let mut machine = lone(State::blend_1d("u", points.clone()));
        machine.number("u", u);
        assert_eq!(Rig::new(machine).fired(1.0), expected);
    }
}

#[test]
fn seeking_drops_events_for_good_and_does_all_else() {
    let mut rig = Rig::new(switchboard([ramp(0.0).with_event(Event::new(0.0, "e")), still(0.0)]));
    rig.raise("b");
    rig.animator.seek(2.0, &mut rig.bag, &rig.claims).unwrap();
    assert_eq!((rig.animator.events().count(), rig.bag.number(0)), (0, 2.0));
    assert_eq!(rig.animator.state_change().map(|change| change.to), Some("b"));
    assert_eq!(rig.fired(1.0), "");
}

#[test]
fn listeners_hear_of_a_step_until_they_are_removed() {
    let clip = marked(&[(0.0, "a")]).with_event(Event::new(0.5, "b").with_payload(true));
    let (mut rig, mut log) = (Rig::new(switchboard([clip.clone(), clip])), Vec::new());
    let mut listeners = Listeners::<Vec<String>>::new();
    let id = listeners.on_event(|log, Fired { event, index, .. }| {
        log.push(format!("{index} {:?}", event.payload()));
    });
    listeners.on_state_change(|log, change| log.push(format!("{} to {}", change.from, change.to)));
    assert!(listeners.dispatch(&mut log, &rig.animator));
    listeners.dispatch(&mut log, rig.raise("b").update(0.5));
    rig.animator.pause();
    listeners.dispatch(&mut log, rig.update(1.0));
    rig.animator.resume();
    assert_eq!([listeners.remove(id), listeners.remove(id)], [true, false]);
    listeners.dispatch(&mut log, rig.raise("a").update(1.0));
    assert_eq!(log, ["0 None", "1 Some(Boolean(true))", "a to b", "b to a"]);
}

#[test]
fn a_huge_step_neither_hangs_nor_allocates_nor_stops_the_clock() {
    let (mut listeners, mut count) = (Listeners::<usize>::new(), 0);
    listeners.on_event(|count, _| *count += 1);
    let mut loud = Rig::new(lone(marked(&[(0.5, "e")])));
    let mut quiet = Rig::new(lone(marked(&[(0.5, "e")]).with_duration(1e-30)));
    let used = allocation_counter::measure(|| {
        assert!(!listeners.dispatch(&mut count, loud.update(f32::MAX)));
        assert_eq!(loud.update(0.5).events().count(), 1);
        assert_eq!(quiet.update(f32::MAX).events().count(), 0);
    });
    assert_eq!((used.count_total, count), (0, 65_536));
}
