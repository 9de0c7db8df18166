//! Every mistake is returned, with the name of what is wrong.

use bedrock_anim::glam::Quat;
use bedrock_controller::animator::codes::*;
use bedrock_controller::codes::UNKNOWN_STATE;
use bedrock_json::{Code, Diagnostic};

use crate::*;

#[track_caller]
fn assert_error<T: std::fmt::Debug>(result: Result<T, Diagnostic>, code: Code, name: &str) {
    let error = result.unwrap_err();
    assert!(error.code() == code && error.message().contains(name), "{error}");
}

fn base() -> MachineBuilder {
    let mut machine = Machine::builder();
    machine.state("rest", still(0.0));
    machine.number("pace", 1.0);
    machine.boolean("armed", false);
    machine.trigger("jump");
    machine
}

fn with<T>(change: impl FnOnce(&mut MachineBuilder) -> T) -> Result<Machine, Diagnostic> {
    let mut machine = base();
    change(&mut machine);
    machine.build()
}

#[test]
fn bad_states() {
    let odd = |state: State| with(|machine| machine.state("odd", state));
    assert_error(Machine::builder().build(), BAD_STATE, "at least one");
    for name in ["*", "rest"] {
        assert_error(with(|machine| machine.state(name, still(0.0))), BAD_STATE, name);
    }
    assert_error(with(|machine| _ = machine.initial("Rest")), UNKNOWN_STATE, "Rest");
    for speed in [0.0, -1.0, f32::INFINITY, f32::NAN] {
        assert_error(odd(State::new(still(0.0)).with_speed(speed)), BAD_ANIMATOR_NUMBER, "odd");
    }
    assert_error(odd(State::new(still(0.0)).with_plays(0)), BAD_STATE, "odd");
    assert_error(odd(State::blend_1d::<Clip>("pace", [])), BAD_STATE, "odd");
    let tree = |parameter, at| odd(State::blend_2d("pace", parameter, [([0.0, at], still(0.0))]));
    assert_error(tree("pace", f32::NAN), BAD_ANIMATOR_NUMBER, "odd");
    assert_error(tree("armed", 0.0), WRONG_PARAMETER_KIND, "armed");
    assert_error(tree("gone", 0.0), UNKNOWN_PARAMETER, "gone");
    assert_error(odd(holding("x", true).into()), KIND_MISMATCH, "x");
    assert_error(with(|machine| machine.trigger("pace")), DUPLICATE_PARAMETER, "pace");
    assert_error(with(|machine| machine.number("odd", f32::NAN)), BAD_ANIMATOR_NUMBER, "odd");
}

#[test]
fn bad_clips() {
    let keys = |times: &[f32]| Track::new("lamp", times.iter().map(|&time| (time, 0.0)));
    for track in [
        keys(&[]),
        keys(&[0.0, 0.0]),
        keys(&[1.0, 0.0]),
        keys(&[0.0, f32::INFINITY]),
        keys(&[0.0, 1.0]).hermite([(0.0, 0.0)]),
        keys(&[0.0]).hermite([(true, true)]),
        keys(&[0.0]).discrete().cubic(),
        Track::new("lamp", [(0.0, Quat::IDENTITY)]).cubic(),
        Track::new("lamp", [(0.0, f32::NAN)]),
        Track::new("lamp", [(0.0, Value::Number(0.0)), (1.0, true.into())]),
    ] {
        assert_error(lone(Clip::new("c").with_track(track)).build(), BAD_PROPERTY_CLIP, "lamp");
    }
    assert_error(lone(Clip::new("")).build(), BAD_PROPERTY_CLIP, "no name");
    assert_error(lone(ramp(0.0).with_duration(-1.0)).build(), BAD_ANIMATOR_NUMBER, "ramp");
    let late = ramp(0.0).with_event(Event::new(f32::NAN, "late"));
    assert_error(lone(late).build(), BAD_ANIMATOR_NUMBER, "late");
}

#[test]
fn bad_transitions() {
    let build = |transition| with(|machine| _ = machine.transition(transition));
    let again = || Transition::new("rest", "rest");
    assert_error(build(Transition::new("gone", "rest")), UNKNOWN_STATE, "gone");
    assert_error(build(Transition::new("rest", "*")), UNKNOWN_STATE, "*");
    for seconds in [-1.0, f32::INFINITY, f32::NAN] {
        assert_error(build(again().with_duration(seconds)), BAD_ANIMATOR_NUMBER, "rest");
        assert_error(build(again().with_exit_time(seconds)), BAD_ANIMATOR_NUMBER, "rest");
    }
    for text in ["", "!armed", "pace = 1", "pace >", "pace > inf", "armed > true", "armed && jump"]
    {
        assert_error(build(again().when(text)), BAD_CONDITION_TEXT, text);
    }
    for text in ["pace", "pace == true", "armed == 1", "jump == true"] {
        assert_error(build(again().when(text)), WRONG_PARAMETER_KIND, &text[..4]);
    }
    assert_error(build(again().when("Pace > 1")), UNKNOWN_PARAMETER, "Pace");
    let pace = base().build().unwrap().number("pace").unwrap();
    assert_error(build(again().when(pace.less(f32::NAN))), BAD_ANIMATOR_NUMBER, "pace");
}

#[test]
fn a_failed_play_claims_nothing() {
    for (path, code) in [("", UNRESOLVED_PATH), ("a.b", UNRESOLVED_PATH), ("y", KIND_MISMATCH)] {
        let mut rig = Rig::new(lone(ramp(0.0)));
        rig.bag.0.push(("", true.into()));
        let mut animator = idle(still(9.0).with_track(Track::new(path, [(0.0, true)])));
        assert_error(animator.play(&mut rig.bag, &mut rig.claims), code, path);
        assert_eq!(
            (animator.playback(), rig.bag.number(0), rig.x(1.0)),
            (Playback::Idle, 0.0, 1.0)
        );
    }
}

#[test]
fn failed_calls_change_nothing() {
    let Rig { mut animator, mut bag, claims } = Rig::new(base());
    let before = format!("{animator:?}");
    assert_error(animator.set_number("gone", 0.0), UNKNOWN_PARAMETER, "gone");
    assert_error(animator.set_trigger(base().trigger("foreign")), UNKNOWN_PARAMETER, "another");
    assert_error(animator.set_boolean("jump", true), WRONG_PARAMETER_KIND, "jump");
    assert_error(animator.set_number("pace", f32::NAN), BAD_ANIMATOR_NUMBER, "pace");
    assert_error(animator.set_speed(0.0), BAD_ANIMATOR_NUMBER, "speed");
    assert_error(animator.evaluated(1), OUT_OF_RANGE, "channel 1");
    for dt in [-1.0, f32::INFINITY, f32::NAN] {
        assert_error(animator.update(dt, &mut bag, &claims), BAD_ANIMATOR_NUMBER, "dt");
        assert_error(idle(still(0.0)).seek(dt, &mut bag, &claims), BAD_ANIMATOR_NUMBER, "dt");
    }
    assert_eq!(format!("{animator:?}"), before);
}

#[test]
fn the_handles_of_another_machine_are_refused() {
    // Each has the position and the kind of one that `base` declares.
    let mut other = Machine::builder();
    let fly = other.state("fly", still(0.0));
    let height = other.number("height", 0.0);
    let (wet, dive) = (other.boolean("wet", true), other.trigger("dive"));

    let build = |transition| with(|machine| _ = machine.transition(transition));
    assert_error(with(|machine| _ = machine.initial(fly)), UNKNOWN_STATE, "another");
    assert_error(build(Transition::new(fly, "rest")), UNKNOWN_STATE, "another");
    assert_error(build(Transition::from_any(fly)), UNKNOWN_STATE, "another");
    for condition in [height.less(1.0), wet.is(true), dive.into()] {
        let transition = Transition::from_any("rest").when(condition);
        assert_error(build(transition), UNKNOWN_PARAMETER, "another");
    }
    let tree = State::blend_1d(height, [(0.0, still(0.0))]);
    assert_error(with(|machine| machine.state("odd", tree)), UNKNOWN_PARAMETER, "another");

    let mut animator = Rig::new(base()).animator;
    assert_error(animator.set_number(height, 5.0), UNKNOWN_PARAMETER, "another");
    assert_error(animator.boolean(wet), UNKNOWN_PARAMETER, "another");
    assert_error(animator.set_trigger(dive), UNKNOWN_PARAMETER, "another");
    assert!(!animator.is_in(fly));

    let rebuilt = base().build().unwrap();
    assert!(animator.is_in(rebuilt.state("rest").unwrap()));
    assert_eq!(animator.number(rebuilt.number("pace").unwrap()).unwrap(), 1.0);
}

#[test]
fn a_listener_is_not_removed_by_the_id_of_another() {
    let (mut ours, mut theirs) = (Listeners::<()>::new(), Listeners::<()>::new());
    let (own, foreign) = (ours.on_event(|_, _| {}), theirs.on_event(|_, _| {}));
    assert!(!ours.remove(foreign));
    assert!(ours.remove(own));
}

#[test]
fn the_claims_of_another_writer_are_refused_and_left_alone() {
    let (mut ours, mut theirs) = (Rig::new(lone(ramp(0.0))), Rig::new(lone(ramp(0.0))));
    assert_error(ours.animator.update(1.0, &mut ours.bag, &theirs.claims), WRONG_TARGET, "claims");
    ours.claims = ours.claims.clone();
    assert_eq!(ours.x(1.0), 1.0);
    ours.animator.stop(&mut theirs.claims);
    assert_eq!(theirs.x(2.0), 2.0);
}
