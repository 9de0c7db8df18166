//! The layer stack and the system.

use bedrock_anim::glam::Quat;
use bedrock_json::Diagnostic;

use crate::*;

fn layer(state: impl Into<State>) -> Layer {
    Layer::new(idle(state))
}

fn played(layers: impl IntoIterator<Item = Layer>, bag: Bag) -> (Stack, (Bag, Claims)) {
    let (mut stack, mut scene) = (Stack::new(layers).unwrap(), (bag, Claims::new()));
    stack.play(&mut scene.0, &mut scene.1).unwrap();
    (stack, scene)
}

#[test]
fn the_first_layer_sets_a_channel_and_later_ones_mix() {
    let layers = [
        layer(ramp(10.0)).with_weight(0.0),
        layer(still(20.0)).with_weight(0.5),
        layer(still(1.0).with_track(Track::new("y", [(0.0, 2.0)]))).additive().with_weight(-3.0),
    ];
    let (mut stack, (mut bag, mut claims)) = played(layers, Bag::numbers());
    assert_eq!([bag.number(0), bag.number(1)], [12.0, 2.0]);
    assert!(claims.take_warnings().is_empty());
    stack.set_weight(1, 2.0).unwrap();
    stack.update(1.0, &mut bag, &claims).unwrap();
    assert_eq!((bag.number(0), stack.weight(1).unwrap(), stack.animators().len()), (26.0, 2.0, 3));

    stack.animator_mut(0).unwrap().update(1.0, &mut bag, &claims).unwrap();
    assert_eq!(bag.number(0), 26.0, "an adopted animator does not write");
}

#[test]
fn a_missing_additive_track_adds_nothing() {
    let turn = Quat::from_rotation_z(1.0);
    let all = holding("y", 1.0)
        .with_track(Track::new("q", [(0.0, turn)]))
        .with_track(Track::new("on", [(0.0, true)]));
    let top = Animator::new(&switchboard([Clip::new("none"), all.clone()]).build().unwrap());
    let bag = Bag::of([("y", 7.0.into()), ("q", turn.into()), ("on", false.into())]);
    let (_, (bag, _)) = played([layer(all), Layer::new(top).additive()], bag);
    assert_eq!([bag.get(0), bag.get(2)], [1.0.into(), true.into()]);
    assert_turn(&bag.get(1), turn);
}

#[test]
fn a_stack_passes_calls_down() {
    let clip = ramp(0.0).with_event(Event::new(0.5, "e"));
    let (mut stack, (mut bag, mut claims)) = played([layer(clip)], Bag::numbers());
    let both = |stack: &Stack| [stack.playback(), stack.animators().next().unwrap().playback()];
    stack.pause();
    stack.update(1.0, &mut bag, &claims).unwrap();
    assert_eq!((both(&stack), bag.number(0)), ([Playback::Paused; 2], 0.0));
    stack.resume();
    stack.seek(1.0, &mut bag, &claims).unwrap();
    assert_eq!((stack.animators().flat_map(Animator::events).count(), bag.number(0)), (0, 1.0));
    stack.stop(&mut claims);
    idle(still(0.0)).play(&mut bag, &mut claims).unwrap();
    assert_eq!((both(&stack), claims.take_warnings().len()), ([Playback::Stopped; 2], 0));
}

#[test]
fn a_stack_refuses_bad_layers() {
    assert_eq!(Stack::new([]).unwrap_err().code(), codes::BAD_STACK);
    assert!(Stack::new([layer(still(0.0)).with_weight(f32::NAN)]).is_err());
    for (second, code) in [
        (layer(holding("x", true)), codes::KIND_MISMATCH),
        (layer(holding("z", 0.0)), codes::UNRESOLVED_PATH),
        (Layer::new(Rig::new(lone(still(0.0))).animator), codes::BAD_STACK),
    ] {
        let mut stack = Stack::new([layer(still(1.0)), second]).unwrap();
        assert_eq!(stack.play(&mut Bag::numbers(), &mut Claims::new()).unwrap_err().code(), code);
        assert_eq!(stack.animators().next().unwrap().playback(), Playback::Idle);
    }
    let (mut stack, (mut bag, claims)) = played([layer(still(1.0))], Bag::numbers());
    assert!(stack.weight(1).is_err() && stack.set_weight(1, 0.0).is_err());
    assert!(stack.set_weight(0, f32::INFINITY).is_err());
    assert!(stack.update(-1.0, &mut bag, &claims).is_err());
    *stack.animator_mut(0).unwrap() = idle(Clip::new("other"));
    assert_eq!(stack.update(0.0, &mut bag, &claims).unwrap_err().code(), codes::BAD_STACK);
}

/// Doubles `x`, once.
struct Doubler(bool);

impl Updatable<(Bag, Claims)> for Doubler {
    fn playback(&self) -> Playback {
        Playback::Running
    }

    fn is_finished(&self) -> bool {
        self.0
    }

    fn update(&mut self, _: f32, (bag, _): &mut (Bag, Claims)) -> Result<(), Diagnostic> {
        bag.set(0, (bag.number(0) * 2.0).into());
        self.0 = true;
        Ok(())
    }
}

#[test]
fn the_system_advances_in_order_and_drops_what_has_ended() {
    let (stack, mut scene) = played([layer(ramp(1.0))], Bag::numbers());
    let mut stopped = Rig::new(lone(still(9.0)));
    stopped.animator.stop(&mut stopped.claims);
    let mut system = System::<_, dyn Updatable<(Bag, Claims)>>::new(0.5).unwrap();
    assert!(system.track("stack", Box::new(stack)).is_none());
    assert!(system.track("stack", Box::new(Doubler(false))).is_some());
    system.track("doubler", Box::new(Doubler(false)));
    system.track("stopped", Box::new(stopped.animator));
    system.track("idle", Box::new(idle(still(0.0))));
    let used = allocation_counter::measure(|| system.step(&mut scene).unwrap());
    assert_eq!((scene.0.number(0), system.len(), used.count_total), (3.0, 2, 0));
    scene.0.1 = TargetId::new(5);
    assert_eq!(system.step(&mut scene).unwrap_err().code(), codes::WRONG_TARGET);
    assert!(system.untrack(&"stack").is_some() && !system.contains(&"stack"));
    assert!(system.iter().map(|(key, _)| *key).eq(["idle"]));
    system.clear();
    assert!(system.is_empty() && System::<u8>::new(-1.0).is_err());
}
