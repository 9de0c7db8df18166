//! Playback states, channels, baselines and claims.

use crate::*;

#[test]
fn calls_that_do_not_fit_the_state_do_nothing() {
    let mut rig = Rig { animator: idle(ramp(1.0)), bag: Bag::numbers(), claims: Claims::new() };
    type Call = fn(&mut Rig);
    let play: Call = |rig| rig.animator.play(&mut rig.bag, &mut rig.claims).unwrap();
    let stop: Call = |rig| rig.animator.stop(&mut rig.claims);
    let (pause, resume): (Call, Call) = (|rig| rig.animator.pause(), |rig| rig.animator.resume());
    for (calls, playback, x) in [
        (&[pause, resume, stop][..], Playback::Idle, 0.0),
        (&[play], Playback::Running, 2.0),
        (&[play, resume], Playback::Running, 3.0),
        (&[pause, play], Playback::Paused, 3.0),
        (&[resume], Playback::Running, 4.0),
        (&[pause, stop, play, resume], Playback::Stopped, 4.0),
    ] {
        calls.iter().for_each(|call| call(&mut rig));
        assert_eq!((rig.animator.playback(), rig.x(1.0)), (playback, x));
    }
}

#[test]
fn channels_are_known_before_play() {
    let machine = switchboard([holding("y", true), still(0.0)]).build().unwrap();
    let channels = Vec::from_iter(machine.channels().iter().map(|c| (c.path(), c.kind())));
    assert_eq!(channels, [("y", Kind::Boolean), ("x", Kind::Number)]);
    assert_eq!(["x", "X"].map(|path| machine.channel_index(path)), [Some(1), None]);
    let animator = Animator::new(&machine);
    assert_eq!((animator.evaluated(1).unwrap(), animator.target()), (None, None));
    assert!(animator.is_in(machine.state("a").unwrap()));
}

#[test]
fn a_missing_track_gives_the_baseline_in_every_step() {
    let mut rig = Rig::new(switchboard([still(4.0), holding("y", 3.0)]));
    assert_eq!(rig.bag.number(0), 4.0);
    rig.bag.set(1, 99.0.into());
    rig.raise("b").update(0.0);
    assert_eq!(rig.bag.number(1), 7.0);
    assert_eq!([rig.x(1.0), rig.bag.number(1)], [3.0, 6.0]);
}

#[test]
fn the_newer_writer_takes_only_the_property_that_it_claims() {
    let mut old = Rig::new(lone(ramp(0.0).with_track(Track::new("y", [(0.0, 0.0), (8.0, 16.0)]))));
    let mut new = idle(still(50.0)).with_name("new");
    new.play(&mut old.bag, &mut old.claims).unwrap();
    assert_eq!([old.x(1.0), old.bag.number(1)], [50.0, 2.0]);
    assert_eq!(old.animator.evaluated(0).unwrap(), Some(1.0.into()));
    let warnings = Vec::from_iter(old.claims.take_warnings());
    let [warning] = &warnings[..] else { panic!("{warnings:?}") };
    assert!(["new", "x", "animator"].iter().all(|name| warning.message().contains(name)));

    old.animator.stop(&mut old.claims);
    idle(holding("y", 1.0)).play(&mut old.bag, &mut old.claims).unwrap();
    old.bag.set(0, 0.0.into());
    new.update(0.0, &mut old.bag, &old.claims).unwrap();
    assert_eq!((old.bag.number(0), old.claims.take_warnings().len()), (50.0, 0));
}

#[test]
fn targets_with_different_ids_share_a_registry() {
    let (mut rig, mut other) = (Rig::new(lone(ramp(0.0))), Bag(Bag::numbers().0, TargetId::new(1)));
    idle(still(5.0)).play(&mut other, &mut rig.claims).unwrap();
    assert_eq!((rig.x(1.0), rig.claims.take_warnings().len()), (1.0, 0));
    let error = rig.animator.update(1.0, &mut other, &rig.claims).unwrap_err();
    assert_eq!((error.code(), rig.animator.state_time()), (codes::WRONG_TARGET, 1.0));
}

#[test]
fn machines_cross_threads() {
    let mut rig = Rig::new(lone(ramp(0.0)));
    assert_eq!(std::thread::spawn(move || rig.x(1.0)).join().unwrap(), 1.0);
}
