//! The lives of particle effects.

use blockrig::{Emitter, Instance, RuntimeAnimation, Value, query};

use crate::rig;

/// The emitters that an update starts, and those that it stops.
fn step(mob: &mut Instance) -> (Vec<u32>, Vec<u32>) {
    let frame = mob.update(0.1).unwrap();
    let started = frame.effects().filter_map(|effect| effect.emitter()).map(Emitter::get);
    (started.collect(), frame.stopped_emitters().map(Emitter::get).collect())
}

fn angry() -> Instance {
    let mut mob = rig().spawn();
    mob.set(query::HAS_TARGET, true).unwrap();
    assert_eq!(step(&mut mob), (vec![1, 2], vec![]));
    mob
}

#[test]
fn a_nested_states_emitters_end_with_the_fade_of_the_state_around_it() {
    let mut mob = angry();
    mob.set(query::HAS_TARGET, false).unwrap();
    assert_eq!([(); 4].map(|()| step(&mut mob).1), [vec![1], vec![], vec![2], vec![]]);
}

#[test]
fn they_end_at_once_when_another_transition_cuts_the_fade_short() {
    let mut mob = angry();
    mob.set(query::HAS_TARGET, false).unwrap();
    step(&mut mob);
    mob.set(query::HAS_TARGET, true).unwrap();
    assert_eq!(step(&mut mob), (vec![3, 4], vec![2]));
}

#[test]
fn a_controller_that_is_taken_over_ends_its_emitters() {
    let mut mob = angry();
    mob.play_animation(&RuntimeAnimation::new("walk").with_controller("mood")).unwrap();
    assert_eq!([(); 2].map(|()| step(&mut mob).1), [vec![1, 2], vec![]]);
}

#[test]
fn an_effect_carries_members_and_strings() {
    let mut mob = rig().spawn();
    mob.set_named("v.size", 3).unwrap();
    mob.play_animation(&RuntimeAnimation::new("nod")).unwrap();
    mob.update(0.0).unwrap();
    let puff = mob.update(0.5).unwrap().effects().next().unwrap();
    assert_eq!(
        Vec::from_iter(puff.variables()),
        [("tint.r", Value::from(3)), ("word", "Hi".into())]
    );
}
